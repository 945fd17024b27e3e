"""Infer the entity type of a lore entry."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from kg.model.names import GIVEN_NAMES, TITLES
from kg.model.text import words
from kg.model.vocabulary import EntityType

_TYPE_WORDS = {
    word: kind
    for kind, text in {
        EntityType.CHARACTER: "character char npc pc person people cast protagonist antagonist villain deity",
        EntityType.LOCATION: "location place setting region geography city town country landmark",
        EntityType.ITEM: "item object artifact artefact weapon thing equipment vehicle",
        EntityType.FACTION: "faction organization organisation group institution guild family",
        EntityType.EVENT: "event history moment battle timeline quest",
        EntityType.LORE: "lore concept rule magic myth religion species race creature culture worldbuilding",
    }.items()
    for word in text.split()
}
_IS = r"(?:is|was|are|were)"
# The words that say what it is end where these begin.
_AFTER_NOUN = re.compile(
    r"[.;:!?(\n]|\b(?:of|in|on|at|to|by|for|from|with|that|who|which|where|whose|near|between|under|"
    r"beneath|above|built|made|known|located|situated|founded|forged|led|ruled|owned|held|used|called)\b"
)
_OPENING_CHARACTERS = 400
_MOST_WORDS_IN_A_NAME = 3
_NOT_IN_A_NAME = re.compile(r"^The |['’]s |: | [-–—|] ")
_PERSONAL_PRONOUN = re.compile(
    r"(?:^|[.!?]\s+)(?:he|she|his|her)\b|\b(?:age|gender|personality)\s*[:(=]", re.I
)


def named_type(label: str) -> EntityType | None:
    """The type that a label such as "Supporting Characters" or "NPC" stands for."""
    forms = (form for word in words(label) for form in _singulars(word))
    return next(filter(None, map(_TYPE_WORDS.get, forms)), None)


def is_type_word(label: str) -> bool:
    return len(words(label)) == 1 and named_type(label) is not None


def described_type(name: str, text: str, keys: Sequence[str]) -> EntityType | None:
    """By what the text calls it, else by its name, its pronouns or its keys."""
    opening = text.strip()[:_OPENING_CHARACTERS]
    if kind := _defined_as(name, opening):
        return kind
    if _is_proper(name) and _PERSONAL_PRONOUN.search(opening):
        return EntityType.CHARACTER
    head = words(name.split(" of ")[0])
    # "Tom Hill" is a man, and "Tom's Hill" is not.
    if len(head) > 1 and (head[0] in TITLES or head[0] in GIVEN_NAMES) and "s" not in head:
        return EntityType.CHARACTER
    if kind := _noun_type(head[-1:]):
        return kind
    votes = Counter(_noun_type(words(key)[-1:]) for key in keys if key.islower())
    del votes[EntityType.CHARACTER]
    return next((kind for kind, count in votes.items() if count > len(keys) / 2), None)


def guessed_type(name: str) -> EntityType:
    return EntityType.CHARACTER if _is_proper(name) else EntityType.LORE


def _is_proper(name: str) -> bool:
    parts = name.split()
    is_short = len(parts) <= _MOST_WORDS_IN_A_NAME
    return is_short and not _NOT_IN_A_NAME.search(name) and not any(map(str.islower, parts))


def _defined_as(name: str, opening: str) -> EntityType | None:
    """From "Karn is a walled city of the north", or "A walled city"."""
    own = "|".join(map(re.escape, dict.fromkeys([name, *name.split()[:1], "it", "he", "she"])))
    subject = rf"(?:the )?(?:{own})(?:,[^.\n]{{0,60}}?,)?(?: {_IS}|[,:]| [-–—])"
    starts = rf"(?:^|[.\n] *)(?:{subject}) (?:an? |the )?|^(?:an?|the) (?![^.\n]*\b{_IS}\b)"
    for found in re.finditer(starts, opening, re.IGNORECASE):
        described = words(_AFTER_NOUN.split(opening[found.end() :])[0])
        if kind := _noun_type(reversed(described)):
            # "Orcs are warriors" is about a people.
            is_plural = kind is EntityType.CHARACTER and found[0].endswith((" are ", " were "))
            return EntityType.LORE if is_plural else kind
    return None


def _noun_type(candidates: Iterable[str]) -> EntityType | None:
    # The reader's word lists are loaded only when an entry needs them.
    from kg.reading.cast import lexicon

    nouns = {
        EntityType.CHARACTER: lexicon.PERSON_NOUNS,
        EntityType.LOCATION: lexicon.PLACE_NOUNS,
        EntityType.ITEM: lexicon.ITEM_NOUNS | lexicon.VESSELS,
        EntityType.FACTION: lexicon.FACTION_NOUNS,
        EntityType.EVENT: lexicon.EVENT_NOUNS,
        EntityType.LORE: lexicon.LORE_NOUNS,
    }
    for form in (form for word in candidates for form in _singulars(word)):
        if kind := next((kind for kind, known in nouns.items() if form in known), _TYPE_WORDS.get(form)):
            return kind
    return None


def _singulars(word: str) -> tuple[str, ...]:
    return word, word.removesuffix("s"), re.sub("ies$", "y", word)
