"""The word lists in words/, and a dictionary of English."""

import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from kg.model.names import FEMALE, MALE
from kg.runtime.models import spacy_model


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "words" / f"{name}.toml").read_text(encoding="utf-8"))


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


_nouns, _general = _load("nouns"), _load("general")

NOUN_GENDERS = {noun: gender for gender in (FEMALE, MALE) for noun in _nouns[gender].split()}
PERSON_NOUNS = _words(_nouns["person"] + _nouns["monster"]).union(NOUN_GENDERS)
MONSTERS = frozenset((noun,) for noun in _nouns["monster"].split())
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
PEOPLES = _words(_general["peoples"])
PLACES = _words(_general["places"])
SPEAKING = _words(_general["speaking"])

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
