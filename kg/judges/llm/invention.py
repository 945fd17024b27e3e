"""Detect names and numbers that a model wrote but was not given."""

import re
from collections.abc import Iterator, Set

from kg.model.text import words

_TOKEN = re.compile(r"(?P<stop>[.!?:\n])|[^\W_]+")
# They take a capital at the start of a sentence, and are nobody's name.
_OPENERS = frozenset(
    """a according after afterwards all also although an and apparently as at based because before both but by
    despite during each earlier either eventually everyone finally first for from he her here his how however
    if in initially instead it its later meanwhile most neither never no nobody none nor not nothing now on
    once one only or previously she since so some someone that the their then there these they this those
    though through to two unknown until we what when where whether which while who with yes yet you""".split()
)


def invents(written: str, given: str) -> bool:
    """Whether `written` has a name or a number that `given` lacks."""
    return any(inventions(written, set(words(given))))


def inventions(written: str, known: Set[str]) -> Iterator[str]:
    """The names and numbers in `written` that are not `known` words. Any capitalised word may be a name."""
    opening = True
    for token in _TOKEN.finditer(written):
        word = token[0]
        marked = word[0].isupper() or word[0].isdigit()
        if marked and not known >= set(words(word)) and not (opening and word.lower() in _OPENERS):
            yield word
        opening = bool(token["stop"])
