"""Take a name apart, and say how two names are alike."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from kg.judges.numbers import CARDINALS, ORDINALS, ROMANS
from kg.model import names
from kg.model.text import name_key

# Larger Roman numerals spell names: Li, Xi.
_SMALL_ROMANS = {numeral: number for numeral, number in ROMANS.items() if number <= 10}
_MARKS = {word: str(number) for word, number in (ORDINALS | CARDINALS | _SMALL_ROMANS).items() if number}
_MARKS |= dict.fromkeys(("jr", "junior", "younger"), "junior")
_MARKS |= dict.fromkeys(("sr", "senior", "elder"), "senior")
_NUMBERED = re.compile(r"\d|^[a-z]$|^[xvi]+$")
# A woman may hold both in turn, but a story that uses both mostly means a mother and a daughter.
_EXCLUSIVE_TITLES = ({"mrs", "miss"}, {"lady", "miss"}, {"king", "prince"}, {"queen", "princess"})
_PLACE_QUALIFIERS = frozenset("north south east west upper lower inner outer new old great little".split())


class NameMatch(Enum):
    SAME = auto()
    # The same but for a title, an epithet or a middle name.
    STYLED = auto()
    GIVEN_NAME = auto()
    SURNAME = auto()
    PET_NAME = auto()
    CLIPPED = auto()
    MISSPELT = auto()
    # A letter apart, but too short or too usual to be taken for a typo.
    NEAR = auto()
    # Of a place or a thing: "the Guild" for "the Salvage Guild".
    SHORTENED = auto()


TYPOS = (NameMatch.MISSPELT, NameMatch.NEAR)


@dataclass(frozen=True, slots=True)
class ComparedName:
    text: str
    key: str
    words: tuple[str, ...]
    # What distinguishes namesakes: a number, "junior".
    marks: frozenset[str]
    is_personal: bool
    title: names.Title | None = None
    # "of Karn", "the Bold"
    epithet: tuple[str, ...] = ()


@lru_cache(maxsize=65_536)
def parse(text: str, *, is_personal: bool) -> ComparedName:
    key = name_key(text)
    words, marks = _without_marks(key.split() or [key])
    if not is_personal:
        return ComparedName(text, key, tuple(words), marks, is_personal)
    title = None
    while len(words) > 1 and words[0] in names.TITLES and words[1] not in ("of", "the"):
        title = title or names.TITLES[words[0]]
        words = words[1:]
    end = next((at for at, word in enumerate(words) if at and word in ("of", "the")), len(words))
    if words[0] in names.TITLES:
        return ComparedName(text, key, tuple(words), marks, is_personal, title or names.TITLES[words[0]])
    core = [word for word in words[:end] if word not in names.FILLERS] or words
    epithet = tuple(word for word in words[end:] if word not in ("of", "the"))
    return ComparedName(text, key, tuple(core), marks, is_personal, title, epithet)


def _without_marks(words: list[str]) -> tuple[list[str], frozenset[str]]:
    marked = [
        word
        for at, word in enumerate(words, 1)
        if word in ORDINALS
        or word[:1].isdigit()
        or (at == len(words) and (word in _MARKS or _NUMBERED.search(word)))
    ]
    rest = [word for word in words if word not in marked]
    return rest or words, frozenset(_MARKS.get(word, word) for word in marked)


def are_set_apart(one: ComparedName, other: ComparedName) -> bool:
    """Whether a title, a number or an epithet shows that the names are of different entities."""
    if one.marks != other.marks or (one.epithet and other.epithet and one.epithet != other.epithet):
        return True
    if not (one.title and other.title):
        return False
    genders = {one.title.gender, other.title.gender}
    return genders == {names.MALE, names.FEMALE} or {one.title.word, other.title.word} in _EXCLUSIVE_TITLES


def likeness(short: ComparedName, full: ComparedName) -> NameMatch | None:
    """How `short` may stand for `full`."""
    if short.key == full.key:
        return NameMatch.SAME
    if are_set_apart(short, full):
        return None
    if short.words == full.words:
        return _match_ignoring_title(short, full)
    if "".join(short.words) == "".join(full.words):
        return NameMatch.MISSPELT if short.is_personal else NameMatch.STYLED
    shortening = _personal_shortening if short.is_personal else _shortening
    return shortening(short.words, full.words) or _typo(short.words, full.words)


def _match_ignoring_title(short: ComparedName, full: ComparedName) -> NameMatch | None:
    if (short.title and not full.title) or (short.epithet and not full.epithet):
        return None  # `short` has a title or an epithet that `full` lacks.
    is_surname = len(short.words) == 1 and (full.title or short.words[0] not in names.GIVEN_NAMES)
    return NameMatch.SURNAME if is_surname and short.title and short.title != full.title else NameMatch.STYLED


def _personal_shortening(short: tuple[str, ...], full: tuple[str, ...]) -> NameMatch | None:
    if len(short) == 1 and short[0] in (full[0], full[-1]):
        return NameMatch.GIVEN_NAME if short[0] == full[0] else NameMatch.SURNAME
    if len(short) > 1 and len(full) > 1 and short[-1] != full[-1]:
        return NameMatch.GIVEN_NAME if short == full[: len(short)] else None
    if short[0] == full[0]:
        return NameMatch.STYLED if len(short) < len(full) and set(short) <= set(full) else None
    if names.is_listed_pet_name(short[0], full[0]):
        return NameMatch.PET_NAME
    is_initial = len(short) > 1 and len(full) > 1 and short[0] == full[0][:1]
    is_clipped = len(short[0]) >= names.MIN_STEM and names.is_clipped(short[0], full[0])
    return NameMatch.CLIPPED if is_initial or (is_clipped and len(short) <= len(full)) else None


def _shortening(short: tuple[str, ...], full: tuple[str, ...]) -> NameMatch | None:
    if len(short) >= len(full) or full[0] in _PLACE_QUALIFIERS:
        return None
    if short == full[-len(short) :] and "of" not in full:
        return NameMatch.SHORTENED
    # "The Order" is "the Order of the Ash", but "Karn" is not "Karn Road".
    return NameMatch.SHORTENED if (*short, "of") == full[: len(short) + 1] else None


def _typo(one: tuple[str, ...], other: tuple[str, ...]) -> NameMatch | None:
    if len(one) != len(other):
        return None
    differing = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1 or not names.is_one_letter_apart(*differing[0]):
        return None
    shorter, longer = sorted(differing[0], key=len)
    are_both_usual = shorter in names.GIVEN_NAMES and longer in names.GIVEN_NAMES
    is_typo = names.is_misspelt(longer, shorter) and shorter[0] == longer[0] and not are_both_usual
    return NameMatch.MISSPELT if is_typo else NameMatch.NEAR
