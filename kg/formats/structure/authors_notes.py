"""What an author says to their readers inside a chapter: "A/N: Sorry for the wait!"."""

import re
from collections.abc import Iterator, Sequence

from kg.formats.structure.matter_titles import has_speech, is_about_the_book

# A note may go on for this many paragraphs after its first.
MAX_FURTHER_PARAGRAPHS = 5

_LABEL = r"(?:(?:author|translator|editor)['’]?s?['’]? (?:end ?)?notes?|a/n|t/n|tl note)"
_OPENS = re.compile(
    rf"[\W_]{{0,5}}(?:{_LABEL}(?: ?\d)?(?: ?[:;.)\]–—-]|$)|a/n |(?-i:AN|A\.N\.|TW|CW) ?:|"
    r"(?:disclaimer|(?:trigger|content) warnings?) ?:|"
    r"thank(?:s| you)(?: all| guys| so much){0,2} for reading(?:[!.,]|$| this (?:chapter|story|book))|"
    r"(?:please|don['’]?t forget to|remember to) (?:vote|comment|review|like)(?:,| and| &) "
    r"(?:vote|comment|review|share|follow|subscribe)|"
    r"(?:i )?hope (?:you|y['’]all)(?: all| guys)? (?:enjoy|like)(?:e?d)? (?:this|the) chapter|"
    r"this (?:work|book|novel|story) is (?:licensed|released) under)",
    re.I,
)
_INSIDE = re.compile(rf" ?(?:\({_LABEL}[: –—-][^()]{{0,1000}}\)|\[{_LABEL}[: –—-][^\[\]]{{0,1000}}\])", re.I)
_ONLY_A_LABEL = re.compile(rf"[\W_]{{0,5}}{_LABEL}[\W_]{{0,5}}", re.I)


def find_notes(paragraphs: Sequence[str]) -> Iterator[range]:
    """An empty paragraph stands for a heading or a scene break, which no note runs past."""
    index = 0
    while index < len(paragraphs):
        text, stop = paragraphs[index], index + 1
        if _OPENS.match(text) and text[0] not in "\"“‘'«—" and not _is_only_an_aside(text):
            stop += _further(text, paragraphs[stop : stop + MAX_FURTHER_PARAGRAPHS])
            yield range(index, stop)
        index = stop


def without_notes_inside(text: str) -> str:
    return _INSIDE.sub("", text).strip()


def _is_only_an_aside(text: str) -> bool:
    """The note is in brackets, and the story goes on after it."""
    return bool(_INSIDE.match(text) and without_notes_inside(text))


def _further(first: str, following: Sequence[str]) -> int:
    count = 0
    for text in following:
        if not text or has_speech([text]):
            break
        if not (is_about_the_book([text]) or (count == 0 and _ONLY_A_LABEL.fullmatch(first))):
            break
        count += 1
    return count
