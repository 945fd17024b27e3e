"""Load the named queries in cypher/."""

from functools import cache

from kg.runtime import folders


@cache
def cypher(name: str) -> str:
    """The text of cypher/<name>.cypher."""
    return (folders.shipped("cypher") / f"{name}.cypher").read_text(encoding="utf-8")
