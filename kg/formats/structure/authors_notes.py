"""What an author says to their readers inside a chapter: "A/N: Sorry for the wait!"."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from kg.formats.structure.matter_titles import has_speech, is_about_the_book

# A note may go on for this many paragraphs after its first.
MAX_FURTHER_PARAGRAPHS = 5
MAX_UNLABELLED_WORDS = 80

_LABEL = r"(?:(?:author|translator|editor)['’]?s?['’]? (?:end ?)?notes?|a/n|t/n|tl note)"
_OPENS = re.compile(
    rf"[\W_]{{0,5}}(?:{_LABEL}(?: ?\d)?(?: ?[:;.)\]–—-]|$)|a/n |(?-i:AN|A\.N\.|TW|CW)(?: ?:| [-–—] )|"
    r"(?:disclaimer|(?:trigger|content) warnings?) ?:|"
    r"thank(?:s| you)(?: all| guys| so much){0,2} for reading(?:[!.,]|$| this (?:chapter|story|book))|"
    r"(?:please|don['’]?t forget to|remember to) (?:vote|comment|review|like)(?:,| and| &) "
    r"(?:vote|comment|review|share|follow|subscribe)|"
    r"(?:i )?hope (?:you|y['’]all)(?: all| guys)? (?:enjoy|like)(?:e?d)? (?:this|the) chapter|"
    r"this (?:work|book|novel|story) is (?:licensed|released) under)",
    re.I,
)
_INSIDE = re.compile(rf" ?(?:\({_LABEL}[: –—-][^()]{{0,1000}}\)|\[{_LABEL}[: –—-][^\[\]]{{0,1000}}\])", re.I)
# The Archive of Our Own's labels, as they are in its text and Word downloads and in a copied page.
_ARCHIVE_LABEL = re.compile(r"(?:Chapter )?(?:Summary|(?:End )?Notes):?")
_ARCHIVE_LINE = re.compile(r"Chapter Text|\(?See the end of the (?:chapter|work) for (?:more )?notes\.?\)?")
# An unlabelled note mentions at least two of these.
_SERIAL_TOPICS = re.compile(
    r"\b(?:((?:this|next|last|new|advance) chapters?)|((?:late|next|slow|the) updates?)|(patreon|ko-fi)|"
    r"(kudos|(?:please|leave a|your) (?:reviews?|comments?|votes?))|(i (?:don['’]?t|do not) own)|"
    r"((?:hey|hi|you) guys))\b",
    re.I,
)
_ONLY_A_LABEL = re.compile(rf"[\W_]{{0,5}}{_LABEL}[\W_]{{0,5}}", re.I)


def find_notes(paragraphs: Sequence[str]) -> Iterator[range]:
    """An empty paragraph stands for a heading or a scene break, which no note runs past."""
    is_archives = any(_ARCHIVE_LINE.fullmatch(text) or text == "Chapter End Notes" for text in paragraphs)
    index, follows_story = 0, False
    while index < len(paragraphs):
        text = paragraphs[index]
        following = paragraphs[index + 1 : index + MAX_FURTHER_PARAGRAPHS + 2]
        length = _note_length(text, following, follows_story, is_archives)
        if length:
            yield range(index, index + length)
        else:
            follows_story = bool(text)
        index += length or 1


def _note_length(text: str, following: Sequence[str], follows_story: bool, is_archives: bool) -> int:
    """In paragraphs, or 0 if no note starts with `text`."""
    if is_archives and _ARCHIVE_LINE.fullmatch(text):
        return 1
    is_label = bool(_ONLY_A_LABEL.fullmatch(text) or (is_archives and _ARCHIVE_LABEL.fullmatch(text)))
    if is_label or (_OPENS.match(text) and text[0] not in "\"“‘'«—" and not _is_only_an_aside(text)):
        rest = list(takewhile(bool, following))
        # A note in brackets may interrupt the story anywhere. Others run to the scene's end if it is near.
        closes = follows_story and text[0] not in "([" and len(rest) <= MAX_FURTHER_PARAGRAPHS
        if closes and not has_speech(rest):
            return 1 + len(rest)
        return 1 + _further(following[:MAX_FURTHER_PARAGRAPHS], is_label)
    is_at_an_edge = not follows_story or not any(following[:1])
    return int(is_at_an_edge and _is_serial_talk(text))


def without_notes_inside(text: str) -> str:
    return _INSIDE.sub("", text).strip()


def _is_only_an_aside(text: str) -> bool:
    """The note is in brackets, and the story goes on after it."""
    return bool(_INSIDE.match(text) and without_notes_inside(text))


def _is_serial_talk(text: str) -> bool:
    if text.count(" ") > MAX_UNLABELLED_WORDS or has_speech([text]):
        return False
    return len({topic.lastindex for topic in _SERIAL_TOPICS.finditer(text)}) > 1


def _further(following: Sequence[str], is_label: bool) -> int:
    """How many paragraphs belong to a note by their wording, or as the text under its label."""
    count = 0
    for text in following:
        if not text or has_speech([text]):
            break
        if not (is_about_the_book([text]) or (count == 0 and is_label)):
            break
        count += 1
    return count
