"""English personal names: titles, given names, pet forms and misspellings."""

import tomllib
from collections import defaultdict
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz.distance import OSA

MALE, FEMALE = "male", "female"
# What a first-person narrator is called until the text names them.
NARRATOR = "Narrator"
MIN_STEM = 3
_PET_ENDINGS = ("ie", "ey", "y", "i", "s")
_MIN_MISSPELT_LENGTH = 5


class Title(NamedTuple):
    word: str  # the spelling that stands for all of them: "mr" for "Monsieur"
    gender: str | None


def _rows(text: str) -> list[list[str]]:
    return [line.split() for line in text.splitlines()]


def _full_names() -> dict[str, set[str]]:
    found = defaultdict(set)
    for full, *pet_names in _rows(_lists["nicknames"]):
        for pet_name in pet_names:
            found[pet_name].add(full)
    return dict(found)


def _given_names() -> dict[str, str | None]:
    genders: dict[str, str | None] = {
        name: gender for gender in (FEMALE, MALE) for name in _lists[gender].split()
    }
    for pet_name, full_names in FULL_NAMES.items():
        options = {genders.get(name) for name in full_names}
        genders.setdefault(pet_name, options.pop() if len(options) == 1 else None)
    return genders


_lists = tomllib.loads((files(__package__) / "names.toml").read_text(encoding="utf-8"))

FULL_NAMES = _full_names()
GIVEN_NAMES = _given_names()
PARTICLES = frozenset(_lists["particles"].split())
# The particles that are never a name themselves, as "Ben" is.
FILLERS = PARTICLES.difference(GIVEN_NAMES)
ENDEARMENTS = frozenset(_lists["endearments"].split())
TITLES = {
    spelling: Title(row[0], None if gender == "either" else gender)
    for gender, text in _lists["titles"].items()
    for row in _rows(text)
    for spelling in row
}


def is_one_letter_apart(one: str, other: str) -> bool:
    return OSA.distance(one, other, score_cutoff=1) == 1


def is_misspelt(one: str, other: str) -> bool:
    return len(one) >= _MIN_MISSPELT_LENGTH and is_one_letter_apart(one, other)


def is_listed_pet_name(short: str, full: str) -> bool:
    return full in FULL_NAMES.get(short, ())


def is_clipped(short: str, full: str) -> bool:
    """As "Tes" or "Tessie" is from "Tesmeralda"."""
    return len(short) < len(full) and any(
        full.startswith(stem) and len(full) > len(stem) + 1 for stem in stems_of(short)
    )


def stems_of(short: str) -> list[str]:
    """How a name might begin if this one were clipped from it."""
    if short in GIVEN_NAMES and short not in FULL_NAMES:
        return []
    stems = [short.removesuffix(ending) for ending in _PET_ENDINGS if short.endswith(ending)]
    stems += [stem[:-1] for stem in stems if stem[-2:-1] == stem[-1:]]
    return [short, *(stem for stem in stems if len(stem) >= MIN_STEM)]
