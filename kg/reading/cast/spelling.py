"""Compare names by their letters alone."""

import re

from rapidfuzz.distance import OSA

from kg.reading.cast import lexicon
from kg.reading.cast.sighting import Name

_PET_ENDINGS = ("ie", "ey", "y", "i", "s")
_MIN_STEM = 3
_MIN_MISSPELT_LENGTH = 5
_FILLERS = lexicon.PARTICLES.difference(lexicon.GIVEN_NAMES)
_SAINT = re.compile(r"\b(?:st|saint) ")


def core(name: Name) -> list[str]:
    """The words that tell one person from another: no initials, particles or epithet."""
    for link in ("of", "the"):
        if link in name.words:
            return list(name.words[: name.words.index(link)]) or [" ".join(name.words)]
    words = _SAINT.sub("st-", " ".join(name.words)).split()
    return [word for word in words if len(word) > 1 and word not in _FILLERS] or words


def is_same_full_name(words: list[str], longer: list[str]) -> bool:
    if len(longer) < 2:
        return False
    if set(words) <= set(longer):
        return True
    if words[0] == longer[0]:
        return is_misspelt(words[-1], longer[-1])
    pairs = ((words[0], longer[0]), (longer[0], words[0]))
    return words[-1] == longer[-1] and any(is_listed_pet_name(*pair) or is_clipped(*pair) for pair in pairs)


def is_misspelt(one: str, other: str) -> bool:
    return len(one) >= _MIN_MISSPELT_LENGTH and OSA.distance(one, other, score_cutoff=1) == 1


def is_listed_pet_name(short: str, full: str) -> bool:
    return full in lexicon.FULL_NAMES.get(short, ())


def is_clipped(short: str, full: str) -> bool:
    """As "Tes" or "Tessie" is from "Tesmeralda"."""
    if len(short) >= len(full) or (short in lexicon.GIVEN_NAMES and short not in lexicon.FULL_NAMES):
        return False
    stems = [short.removesuffix(ending) for ending in _PET_ENDINGS if short.endswith(ending)]
    stems += [stem[:-1] for stem in stems if stem[-2:-1] == stem[-1:]]
    stems = [short, *(stem for stem in stems if len(stem) >= _MIN_STEM)]
    return any(full.startswith(stem) and len(full) > len(stem) + 1 for stem in stems)
