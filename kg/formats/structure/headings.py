"""What one line looks like, taken alone: a kind of heading, a title or a sentence."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from kg.formats.structure.letters import plain_letters
from kg.judges.numbers import NUMERAL, number_of

MAX_HEADING_LENGTH = 300
MAX_TITLE_WORDS = 14
MAX_SUBTITLE_WORDS = 25
# Above this, a number alone on a line is more likely a year.
MAX_BARE_NUMBER = 999


class HeadingKind(Enum):
    PART = auto()  # "Book the First"
    CHAPTER = auto()  # "Chapter 1: The Ford"
    TITLED_NUMERAL = auto()  # "I. The Ford", "Day 3"
    NUMERAL = auto()  # "I."
    UNNUMBERED = auto()  # "Prologue", "Letter 2"
    CONTENTS = auto()
    END = auto()  # "END OF THE FIRST BOOK"


@dataclass(frozen=True, slots=True)
class Heading:
    """A heading's words, taken apart."""

    kind: HeadingKind
    # In lower case: "book", "chapter", "epilogue"; empty for a numeral.
    label: str = ""
    number: int | None = None
    # The words after the label and the number.
    name: str = ""


PART_LABELS = "book|part|volume|vol|act|phase|epoch"
CHAPTER_LABELS = "chapter|chap|ch|stave|canto|episode|chapitre|kapitel|cap[ií]tulo|capitolo"
_UNNUMBERED_LABELS = (
    "prologue|prolog|epilogue|epilog|preface|foreword|afterword|introduction|prelude|interlude|intermission|"
    "postscript|coda|appendix|glossary|dedication|epigraph|acknowledge?ments?|about the author|"
    "dramatis person(?:ae|æ)|(?:author|translator|editor|transcriber)['’]?s (?:notes?|preface|introduction)"
)
_REST = r"(?P<rest>.*)"
_NUMBER = rf"(?P<number>{NUMERAL})"
_ANY_LABEL = rf"(?P<label>{PART_LABELS}|{CHAPTER_LABELS}|letter)"
_LABEL_FIRST = re.compile(rf"{_ANY_LABEL}(?:\.? (?:the |no\. |#)?|[.#_-]?(?=\d)){_NUMBER}{_REST}", re.I)
_NUMBER_FIRST = re.compile(rf"(?:the )?{_NUMBER}(?<=st|nd|rd|th) {_ANY_LABEL}\b{_REST}", re.I)
_LAST_CHAPTER = re.compile(rf"(?:chapter the last|(?:the )?(?:last|final) chapter)\b{_REST}", re.I)
_UNNUMBERED = re.compile(
    rf"(?:the |an? )?(?:{NUMERAL} )?(?P<label>{_UNNUMBERED_LABELS})\b"
    rf"(?: {_NUMBER}| [a-h]\b| to the [\w ]{{1,30}}edition)?{_REST}",
    re.I,
)
_NUMERAL = re.compile(rf"(?:[-–—~\[(#] ?)?{_NUMBER}(?: ?[-–—~\])]$)?{_REST}", re.I)
_OTHER_LABEL = re.compile(rf"(?P<label>[^\W\d_]{{3,12}}) (?:the )?{_NUMBER}{_REST}", re.I)
_CONTENTS = re.compile(r"(?:table of )?contents(?: of vol.{1,12})?[.:]?|list of illustrations\.?", re.I)
_END = re.compile(
    rf"(?:the end|finis|end|(?:the )?end of (?:the )?(?:{NUMERAL} )?"
    rf"(?:{PART_LABELS}|chapter|prologue)\b\.?(?: (?:the )?{NUMERAL})?)\.?",
    re.I,
)
_SEPARATOR = re.compile(r" ?(?:[.:)|·•]|[-–—]+)(?: ?[-–—]+)? ?")
_SENTENCE_END = re.compile(r"(?:[.!?…:—–]|--)[\"'”’»)\]*_ ]{0,4}$|[\"”’»][*_]{0,3}$")
_WORD = re.compile(r"[^\W\d_][\w'’]*")
_MINOR_WORDS = frozenset(
    "a an and as at but by de for from in into is nor of on or over the to under upon was with".split()
)
_OPENING_QUOTES = "\"'“‘«„—"


def parse_heading(text: str, *, marked: bool = False) -> Heading | None:
    """The heading that a line spells. One that its format has `marked` is accepted more readily."""
    if not text or len(text) > MAX_HEADING_LENGTH:
        return None
    text = plain_letters(text)
    if _CONTENTS.fullmatch(text):
        return Heading(HeadingKind.CONTENTS)
    if _END.fullmatch(text) and (marked or (text[0].isupper() and text not in ("End.", "The end."))):
        return Heading(HeadingKind.END)
    return _labelled(text, marked) or _unnumbered(text, marked) or _numeral(text, marked)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def is_title_case(text: str) -> bool:
    words = _WORD.findall(text)
    return not text[:1].islower() and all(not w[0].islower() or w in _MINOR_WORDS for w in words)


def is_title(text: str) -> bool:
    """Whether a line is written as titles are: "The Ford", "THE FORD.", "Who Goes There?", "1805"."""
    words = len(text.split(maxsplit=MAX_SUBTITLE_WORDS))
    if not text or len(text) > MAX_HEADING_LENGTH or text[-1] in ",;":
        return False
    if text.isupper():
        return words <= MAX_SUBTITLE_WORDS and not (text[0] in _OPENING_QUOTES and "!" in text)
    return words <= MAX_TITLE_WORDS and text[0] not in _OPENING_QUOTES and is_title_case(text)


def is_prose(text: str) -> bool:
    """Whether a paragraph reads as sentences, and not as a title, a label or a list entry."""
    return len(text) > MAX_HEADING_LENGTH or (ends_sentence(text) and not is_title(text))


def _labelled(text: str, marked: bool) -> Heading | None:
    if (last := _LAST_CHAPTER.match(text)) and (marked or is_title_case(text)):
        name = _name(last["rest"], marked)
        return None if name is None else Heading(HeadingKind.CHAPTER, "chapter", None, name)
    match = _LABEL_FIRST.match(text) or _NUMBER_FIRST.match(text)
    if not match:
        return None
    label, number, name = match["label"].lower(), number_of(match["number"]), _name(match["rest"], marked)
    if number is None or name is None:
        return None
    is_chapter = bool(re.fullmatch(CHAPTER_LABELS, label))
    # "Part two. She had dreaded it." is narration, but a chapter's title may well be a sentence.
    trusted = marked or (is_chapter and match.re is _LABEL_FIRST and text[0].isupper())
    if not trusted and is_prose(text) and not text[: match.start("rest")].isupper():
        return None
    if label == "letter":
        return Heading(HeadingKind.UNNUMBERED, label, number, name)
    return Heading(
        HeadingKind.CHAPTER if is_chapter else HeadingKind.PART, label.replace("volume", "vol"), number, name
    )


def _unnumbered(text: str, marked: bool) -> Heading | None:
    match = _UNNUMBERED.match(text)
    if not match or not (marked or (text[0].isupper() and not is_prose(text))):
        return None
    rest = match["rest"]
    name = _name(rest, marked) if not rest or _SEPARATOR.match(rest) else None
    number = number_of(match["number"]) if match["number"] else None
    return None if name is None else Heading(HeadingKind.UNNUMBERED, match["label"].lower(), number, name)


def _numeral(text: str, marked: bool) -> Heading | None:
    match = _NUMERAL.match(text) or _OTHER_LABEL.match(text)
    if not match or text[0].islower():
        return None
    numeral, rest, label = match["number"], match["rest"], match.groupdict().get("label", "").lower()
    number, name = number_of(numeral), _name(rest, marked)
    if number is None or number > MAX_BARE_NUMBER or name is None:
        return None
    # "I Go North" and "Two Promises" are titles; "2 The Mill" has a number.
    if name and not _SEPARATOR.match(rest) and not numeral.isdecimal():
        return None
    # "Three." is somebody counting.
    counted = not label and numeral[0].isalpha() and not numeral.isupper() and ends_sentence(text)
    # "Twenty-odd" and "C-Deck" are words.
    if (rest[:1] == "-" and rest[1:2].isalpha()) or (not marked and (counted or is_prose(text))):
        return None
    return Heading(HeadingKind.TITLED_NUMERAL if name or label else HeadingKind.NUMERAL, label, number, name)


def _name(rest: str, marked: bool) -> str | None:
    """The title in what follows a label and number, or None if a sentence runs on instead."""
    if separator := _SEPARATOR.match(rest):
        name = rest[separator.end() :]
        is_decimal = rest[0] in ".:-" and rest[1:2].isdecimal()
        runs_on = is_decimal or (name[:1].islower() and ends_sentence(name))
        return None if runs_on and not marked else name
    name = rest.lstrip(", ")
    if not rest or marked or (rest[0] in ", " and not name[:1].islower() and not is_prose(name)):
        return name
    return None
