"""Evidence about a name from the words around one occurrence of it."""

from collections.abc import Iterator

from kg.model.vocabulary import EntityType
from kg.reading.cast import lexicon
from kg.reading.cast.occurrence import NameOccurrence
from kg.reading.tokens import Token

CHARACTER, LOCATION, ITEM = EntityType.CHARACTER, EntityType.LOCATION, EntityType.ITEM
FACTION, EVENT, LORE = EntityType.FACTION, EntityType.EVENT, EntityType.LORE

_VOCATIVE_BOUNDARIES = frozenset(["", '"', "'", ",", ".", "!", "?", ";", "--", "—", "oh", "dear"])
_NOUN_TYPES = (
    (lexicon.PLACE_NOUNS, LOCATION),
    (lexicon.PERSON_NOUNS, CHARACTER),
    (lexicon.FACTION_NOUNS, FACTION),
    (lexicon.ITEM_NOUNS | lexicon.VESSELS, ITEM),
    (lexicon.EVENT_NOUNS, EVENT),
    (lexicon.LORE_NOUNS, LORE),
)


def noun_type(noun: str) -> EntityType | None:
    return next((kind for nouns, kind in _NOUN_TYPES if noun in nouns), None)


def speaks(head: Token) -> bool:
    """Whether it is the subject of a verb of speaking.

    The parser often reads `said Ash` as verb and object.
    """
    verb = head.head
    if verb.lemma not in lexicon.SPEAKING:
        return False
    if verb.lemma in ("declare", "demand") and (thing := verb.child("dobj")) and thing.text.islower():
        return False  # war, or tribute
    return head.dep == "nsubj" or (
        verb.tag in ("VBD", "VBZ") and verb.child("nsubj") is None and head is not verb
    )


def is_vocative(occurrence: NameOccurrence) -> bool:
    return (
        occurrence.spoken
        and occurrence.before() in _VOCATIVE_BOUNDARIES
        and occurrence.after() in _VOCATIVE_BOUNDARIES
    )


def is_trade_after_name(occurrence: NameOccurrence) -> bool:
    """Whether it is the "baker" of "Ash the baker", which the parser seldom attaches to the name."""
    tokens, at = occurrence.scene.parsed.tokens, occurrence.last.index
    follows_name = at > 1 and tokens[at - 1].text == "the" and tokens[at - 2].text.istitle()
    return (
        follows_name
        and occurrence.last.lower in lexicon.PERSON_NOUNS
        and occurrence.after() in _VOCATIVE_BOUNDARIES
    )


def describing_nouns(occurrence: NameOccurrence) -> Iterator[str]:
    """Nouns that say what the name is: "the sword Ash", "a town called Ash", "Ash was a ship"."""
    head = occurrence.head
    if head.dep == "appos" and head.head.text.islower():
        yield head.head.lemma
    elif occurrence.before() in ("called", "named"):
        yield occurrence.before(2)
    if (noun := head.child("appos")) and noun.text.islower():
        yield noun.lemma
    if head.dep == "nsubj" and head.head.lemma == "be" and (noun := head.head.child("attr")):
        yield noun.lemma
