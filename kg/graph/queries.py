"""Load the named queries in cypher/."""

from functools import cache
from pathlib import Path

from kg.runtime import folders

# The saved queries and the style sheet for Neo4j Browser.
BROWSER_FILES = Path(__file__).with_name("browser")


@cache
def cypher(name: str) -> str:
    """The text of cypher/<name>.cypher."""
    return (folders.shipped("cypher") / f"{name}.cypher").read_text(encoding="utf-8")
