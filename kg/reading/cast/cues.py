"""What the words around one sighting say about the type of the thing named."""

from collections.abc import Iterator

from kg.model.names import ENDEARMENTS, TITLES
from kg.model.vocabulary import EntityType
from kg.reading.cast import lexicon
from kg.reading.cast.sighting import Sighting
from kg.reading.tokens import Token

CHARACTER, LOCATION, ITEM = EntityType.CHARACTER, EntityType.LOCATION, EntityType.ITEM
FACTION, EVENT, LORE = EntityType.FACTION, EntityType.EVENT, EntityType.LORE

# A type, and how strongly it is suggested.
Cue = tuple[EntityType, float]

_PLACE_PREPOSITIONS = {
    **dict.fromkeys(("in", "near", "throughout", "across", "into", "outside", "inside", "via"), 2.0),
    **dict.fromkeys(("at", "through", "beyond", "around", "within"), 1.5),
    **dict.fromkeys(("from", "towards", "toward", "round"), 0.5),
    **dict.fromkeys(("on", "off"), 0.9),
}
_TOWARDS_PEOPLE = frozenset(
    """look stare glance smile laugh gaze nod glare grin frown shout point wink believe confide call depend
    rely""".split()
)
_BOUNDS = frozenset(["", '"', "'", ",", ".", "!", "?", ";", "--", "—", "oh", "dear"])
_NOUN_TYPES = (
    (lexicon.PLACE_NOUNS, LOCATION),
    (lexicon.PERSON_NOUNS, CHARACTER),
    (lexicon.ITEM_NOUNS | lexicon.VESSELS, ITEM),
    (lexicon.FACTION_NOUNS, FACTION),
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
    return head.dep == "nsubj" or (
        verb.tag in ("VBD", "VBZ") and verb.child("nsubj") is None and head is not verb
    )


def is_vocative(sighting: Sighting) -> bool:
    return sighting.spoken and sighting.before() in _BOUNDS and sighting.after() in _BOUNDS


def type_cues(sighting: Sighting) -> Iterator[Cue]:
    head = sighting.head
    while head.dep == "conj":
        head = head.head
    if (speaks(head) and not sighting.spoken) or sighting.before() in (
        "said",
        "says",
        "asked",
        "replied",
        "cried",
    ):
        yield CHARACTER, 4
    elif head.dep == "nsubj":
        yield CHARACTER, 2.5 if head.head.lemma in lexicon.LIVING else 0.6 if head.head.lemma == "be" else 0.8
    elif head.dep == "pobj":
        yield from _preposition_cues(head.head)
    elif head.dep in ("dobj", "dative"):
        yield from _object_cues(head.head.lemma, sighting.before() == "the")
    if sighting.after() == "'s" and sighting.head.dep == "poss":
        yield CHARACTER, 1.5
    if sighting.before() in ENDEARMENTS or "who" in (sighting.after(), sighting.after(2)):
        yield CHARACTER, 1
    if is_vocative(sighting):
        yield CHARACTER, 0.5
    for noun in describing_nouns(sighting):
        if kind := noun_type(noun):
            yield kind, 3


def _preposition_cues(preposition: Token) -> Iterator[Cue]:
    word, governor = preposition.lower, preposition.head.lemma
    if word in ("at", "in", "on") and governor in _TOWARDS_PEOPLE:
        yield CHARACTER, 1
    elif word in ("to", "from", "for") and governor in lexicon.GOING:
        yield LOCATION, 1.5
    elif word in _PLACE_PREPOSITIONS:
        yield LOCATION, _PLACE_PREPOSITIONS[word]
    elif word == "of" and governor in lexicon.PLACE_NOUNS | {"north", "south", "east", "west"}:
        yield LOCATION, 2.5
    elif word == "of" and governor == "member":
        yield FACTION, 3
    elif word == "of" and (governor.istitle() or governor in TITLES):
        yield LOCATION, 1.2
    elif word == "aboard":
        yield ITEM, 3
    elif word in ("with", "by") or (word == "to" and governor in lexicon.SPEAKING | {"turn", "write"}):
        yield CHARACTER, 1
    elif word == "to":
        yield LOCATION, 0.5


def _object_cues(verb: str, has_article: bool) -> Iterator[Cue]:
    if verb in lexicon.ENTERING:
        yield LOCATION, 1.2
    elif verb in lexicon.SPEAKING or verb in ("marry", "meet", "kiss", "thank", "kill", "help"):
        yield CHARACTER, 1.5
    elif verb in ("wield", "sheathe", "unsheathe", "forge") or (has_article and verb in lexicon.HANDLING):
        yield ITEM, 2
    elif verb == "join" and has_article:
        yield FACTION, 2
    elif verb in ("study", "learn", "cast", "practise", "practice"):
        yield LORE, 1.5


def describing_nouns(sighting: Sighting) -> Iterator[str]:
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
