"""Read news.txt: what the characters of some stories learn, and from which words."""

from dataclasses import dataclass
from pathlib import Path

STORIES = Path(__file__).parents[2] / "bench/data/stories/tuning"


@dataclass(frozen=True, slots=True)
class News:
    knower: str
    about: str
    # Empty if they never learn it.
    quotes: tuple[str, ...]


def read_news() -> dict[Path, list[News]]:
    """By the story's file."""
    found: dict[Path, list[News]] = {}
    for line in Path(__file__).with_name("news.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("="):
            news = found[STORIES / f"{line[2:]}.md"] = []
        elif line and not line.startswith("#"):
            knower, about, *quotes = line.replace("*", "").split(" | ")
            news.append(News(knower, about, tuple(quotes)))
    return found


def plain(text: str) -> str:
    return text.replace("*", "").replace("’", "'")
