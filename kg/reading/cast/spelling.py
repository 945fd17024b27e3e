"""Compare names by their letters alone."""

import re
from collections.abc import Iterable

from kg.model.names import FILLERS, GIVEN_NAMES, TITLES, is_clipped, is_listed_pet_name, is_misspelt
from kg.reading.cast import lexicon
from kg.reading.cast.occurrence import FoldedName

_SAINT = re.compile(r"\b(?:st|saint) ")
# Letters that sound alike with a lisp, an "r" said as "w", or a dropped "h".
_SOUNDS = ((re.compile(r"th|z|c(?=[eiy])"), "s"), (re.compile("w"), "r"), (re.compile(r"^h|'"), ""))
_DOUBLED = re.compile(r"(.)\1")


def sound_of(word: str) -> str:
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return _DOUBLED.sub(r"\1", word)


def core(name: FoldedName) -> list[str]:
    """The words that tell one person from another: no post, initials, particles or epithet."""
    for link in ("of", "the"):
        if link in name.words:
            return list(name.words[: name.words.index(link)]) or [" ".join(name.words)]
    words = _SAINT.sub("st-", " ".join(without_post(name.words))).split()
    return [word for word in words if len(word) > 1 and word not in FILLERS] or words


def without_post(words: tuple[str, ...]) -> tuple[str, ...]:
    """Drop a post that stands before a full name, as in "Senior Constable Ann Vale"."""
    post, name = words[:-2], words[-2:]
    is_post = bool(post) and (post[-1] in TITLES or post[-1] in lexicon.PERSON_NOUNS)
    is_everyday = all(word not in GIVEN_NAMES and lexicon.in_dictionary(word) for word in post)
    return name if is_post and is_everyday and {"of", "the", *FILLERS}.isdisjoint(words) else words


def is_numeral(word: str) -> bool:
    return not word.strip("ivx")


def fits_initial(name: FoldedName, others: Iterable[FoldedName]) -> bool:
    """ "L. Ash" is not John Ash."""
    if len(name.words) != 2 or len(initial := name.words[0]) > 1 or initial in FILLERS:
        return True
    openings = {word[0] for other in others for word in other.words[:-1]}
    return not openings or initial in openings


def is_same_full_name(words: list[str], longer: list[str]) -> bool:
    if len(longer) < 2:
        return False
    if set(words) <= set(longer):
        return True
    if words[0] == longer[0]:
        return is_misspelt(words[-1], longer[-1])
    pairs = ((words[0], longer[0]), (longer[0], words[0]))
    return words[-1] == longer[-1] and any(is_listed_pet_name(*pair) or is_clipped(*pair) for pair in pairs)
