"""What the words around one sighting say of whoever or whatever it names."""

from collections.abc import Iterator

from kg.model.vocabulary import EntityType
from kg.reading.cast import lexicon
from kg.reading.cast.sighting import NameOccurrence
from kg.reading.tokens import Token

CHARACTER, LOCATION, ITEM = EntityType.CHARACTER, EntityType.LOCATION, EntityType.ITEM
FACTION, EVENT, LORE = EntityType.FACTION, EntityType.EVENT, EntityType.LORE

_BOUNDS = frozenset(["", '"', "'", ",", ".", "!", "?", ";", "--", "—", "oh", "dear"])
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
    """It is the subject of a verb of speaking. The parser often takes `said Ash` for verb and object."""
    verb = head.head
    if verb.lemma not in lexicon.SPEAKING:
        return False
    if verb.lemma in ("declare", "demand") and (thing := verb.child("dobj")) and thing.text.islower():
        return False  # war, or tribute
    return head.dep == "nsubj" or (
        verb.tag in ("VBD", "VBZ") and verb.child("nsubj") is None and head is not verb
    )


def is_vocative(sighting: NameOccurrence) -> bool:
    return sighting.spoken and sighting.before() in _BOUNDS and sighting.after() in _BOUNDS


def is_byname(sighting: NameOccurrence) -> bool:
    """The "baker" of "Ash the baker", which the parser seldom ties to the name."""
    tokens, at = sighting.scene.parsed.tokens, sighting.last.index
    follows_name = at > 1 and tokens[at - 1].text == "the" and tokens[at - 2].text.istitle()
    return follows_name and sighting.last.lower in lexicon.PERSON_NOUNS and sighting.after() in _BOUNDS


def describing_nouns(sighting: NameOccurrence) -> Iterator[str]:
    """As in "the sword Ash", "a town called Ash", "Ash, the baker" and "Ash was a ship"."""
    head = sighting.head
    if head.dep == "appos" and head.head.text.islower():
        yield head.head.lemma
    elif sighting.before() in ("called", "named"):
        yield sighting.before(2)
    if (noun := head.child("appos")) and noun.text.islower():
        yield noun.lemma
    if head.dep == "nsubj" and head.head.lemma == "be" and (noun := head.head.child("attr")):
        yield noun.lemma
