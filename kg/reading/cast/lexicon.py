"""The word lists in words/, and a dictionary of English."""

import tomllib
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from kg.runtime.models import spacy_model

MALE, FEMALE = "male", "female"


class Title(NamedTuple):
    word: str  # the spelling that stands for all of them: "mr" for "Monsieur"
    gender: str | None


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "words" / f"{name}.toml").read_text(encoding="utf-8"))


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


def _rows(text: str) -> list[list[str]]:
    return [line.split() for line in text.splitlines()]


def _full_names(text: str) -> dict[str, set[str]]:
    found = defaultdict(set)
    for full, *pet_names in _rows(text):
        for pet_name in pet_names:
            found[pet_name].add(full)
    return dict(found)


def _given_names() -> dict[str, str | None]:
    genders: dict[str, str | None] = {
        name: gender for gender in (FEMALE, MALE) for name in _names[gender].split()
    }
    for pet_name, full_names in FULL_NAMES.items():
        options = {genders.get(name) for name in full_names}
        genders.setdefault(pet_name, options.pop() if len(options) == 1 else None)
    return genders


_names, _nouns, _general = _load("names"), _load("nouns"), _load("general")

FULL_NAMES = _full_names(_names["nicknames"])
GIVEN_NAMES = _given_names()
PARTICLES = _words(_names["particles"])
ENDEARMENTS = _words(_names["endearments"])
TITLES = {
    spelling: Title(row[0], None if gender == "either" else gender)
    for gender, text in _names["titles"].items()
    for row in _rows(text)
    for spelling in row
}

NOUN_GENDERS = {noun: gender for gender in (FEMALE, MALE) for noun in _nouns[gender].split()}
PERSON_NOUNS = _words(_nouns["person"]).union(NOUN_GENDERS)
ANYONE = _words(_nouns["anyone"])
UNNAMED = _words(_nouns["unnamed"])
PLACE_NOUNS = _words(_nouns["place"] + _nouns["room"])
ANYWHERE = _words(_nouns["anywhere"])
ITEM_NOUNS = _words(_nouns["item"])
VESSELS = _words(_nouns["vessel"])
FACTION_NOUNS = _words(_nouns["faction"])
EVENT_NOUNS = _words(_nouns["event"])
LORE_NOUNS = _words(_nouns["lore"])
INTANGIBLE = _words(_nouns["intangible"])
COLOURS = _words(_nouns["colour"])

FUNCTION_WORDS = _words(_general["function"])
NUMBERS = _words(_general["numbers"])
CALENDAR = _words(_general["calendar"])
INVOKED = _words(_general["invoked"])
PEOPLES = _words(_general["peoples"])
PLACES = _words(_general["places"])
SPEAKING = _words(_general["speaking"])
LIVING = _words(_general["living"])
GOING = _words(_general["going"])
ENTERING = _words(_general["entering"])
HANDLING = _words(_general["handling"])
TRANSFERRING = _words(_general["transferring"])

_ENDINGS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """The word without case, accents or a closing full stop."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("’", "'").rstrip("."))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def in_dictionary(word: str) -> bool:
    words = _dictionary()
    return any(word.endswith(end) and word.removesuffix(end) + stem in words for end, stem in _ENDINGS)


@cache
def _dictionary() -> frozenset[str]:
    """The words that the parser's lemmatiser knows, read without the cost of importing spaCy."""
    import srsly

    tables = srsly.read_msgpack(spacy_model() / "lemmatizer" / "lookups" / "lookups.bin")
    return frozenset().union(*tables["lemma_index"].values(), *tables["lemma_exc"].values())
