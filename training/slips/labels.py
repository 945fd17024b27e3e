"""Read the three kinds of labels: plants, continuations of stories, and pairs of sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FINE = "fine"
_FOLDER = Path(__file__).parent
_CHOICE = re.compile(r"\{(.*?)\}")


@dataclass(frozen=True, slots=True)
class Plant:
    """Passages about people of their own, which can be added to any story."""

    label: str
    noun: str | None
    passages: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Continuation:
    """A sentence to add to one story. Its first wording contradicts the sentence that has `earlier`."""

    earlier: str
    wordings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SentencePair:
    earlier: str
    later: str
    is_slip: bool
    # The label holds for the two sentences in either order.
    is_symmetric: bool = False


def read_plants() -> Iterator[Plant]:
    for line in _lines("plants.txt"):
        head, *passages = line.split(" | ")
        label, _, noun = head.partition(" ")
        yield Plant(label.replace("_", " "), noun or None, tuple(passages))


def read_continuations() -> dict[str, list[Continuation]]:
    """By the name of the story's file, without its suffix."""
    found, story = defaultdict(list), ""
    for line in _lines("continuations.txt"):
        if line.startswith("@ "):
            story = line.removeprefix("@ ")
        else:
            earlier, later = line.split(" | ")
            found[story].append(Continuation(earlier, _wordings(later)))
    return dict(found)


def read_pairs() -> Iterator[SentencePair]:
    for line in _lines("pairs.txt"):
        earlier, later = line.lstrip("~< ").split(" | ")
        for number, wording in enumerate(_wordings(later)):
            yield SentencePair(earlier, wording, number == 0 and line[0] != "~", line[0] not in "~<")


def _wordings(text: str) -> tuple[str, ...]:
    if not (choice := _CHOICE.search(text)):
        return (text,)
    return tuple(text.replace(choice[0], words) for words in choice[1].split("|"))


def _lines(name: str) -> list[str]:
    lines = (_FOLDER / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
