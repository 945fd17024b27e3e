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
# What a land has, what is done to one, and what only one does.
_OF_A_LAND = frozenset(
    """border frontier coast shore harbour harbor capital fleet navy colony province territory throne
    ambassador king queen emperor ruler citizen inhabitant native population street map north south
    east west""".split()
)
_DONE_TO_A_LAND = frozenset("invade conquer annex besiege colonise colonize govern rule blockade".split())
_DONE_BY_A_LAND = frozenset("annex secede export import border".split())
_ON_AN_ISLAND = frozenset(
    "live bear grow stay settle nobody anybody everybody anyone everyone man woman child life year".split()
)
_OF_AN_INN = frozenset(
    "landlord landlady innkeeper taproom bar parlour parlor yard cellar kitchen door window porch".split()
)
_DONE_AT_AN_INN = frozenset(
    "stay lodge sleep dine sup drink eat meet stop arrive gather room bed supper dinner night pint".split()
)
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


def is_vocative(sighting: Sighting) -> bool:
    return sighting.spoken and sighting.before() in _BOUNDS and sighting.after() in _BOUNDS


def is_byname(sighting: Sighting) -> bool:
    """The "baker" of "Ash the baker", which the parser seldom ties to the name."""
    tokens, at = sighting.scene.parsed.tokens, sighting.last.index
    follows_name = at > 1 and tokens[at - 1].text == "the" and tokens[at - 2].text.istitle()
    return follows_name and sighting.last.lower in lexicon.PERSON_NOUNS and sighting.after() in _BOUNDS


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
    elif _is_a_land(head):
        yield LOCATION, 2.5
        return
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


def _is_a_land(head: Token) -> bool:
    governor = head.head
    if head.dep == "poss":
        return governor.lemma in _OF_A_LAND
    if head.dep == "nsubj":
        thing = governor.child("dobj")
        declares_war = governor.lemma == "declare" and thing is not None and thing.lower == "war"
        return declares_war or governor.lemma in _DONE_BY_A_LAND
    return head.dep in ("dobj", "nsubjpass") and governor.lemma in _DONE_TO_A_LAND


def is_visited(sighting: Sighting) -> bool:
    """As an inn is, whatever its sign shows: "supped at the Crown", "the landlord of the Crown"."""
    head = sighting.head
    if head.dep != "pobj":
        return head.dep == "dobj" and head.head.lemma in ("enter", "reach")
    word, governor = head.head.lower, head.head.head.lemma
    if word == "of":
        return governor in _OF_AN_INN
    if word == "to":  # One also goes to a person.
        return governor in lexicon.GOING and noun_type(sighting.last.lower) is ITEM
    return (word in ("at", "in") and governor in _DONE_AT_AN_INN) or (
        word in ("into", "outside") and governor in lexicon.GOING
    )


def _preposition_cues(preposition: Token) -> Iterator[Cue]:
    word, governor = preposition.lower, preposition.head.lemma
    if word in ("at", "in", "on") and governor in _TOWARDS_PEOPLE:
        yield CHARACTER, 1
    elif word in ("to", "from", "for") and governor in lexicon.GOING:
        yield LOCATION, 1.5
    elif word == "on" and governor in _ON_AN_ISLAND:
        yield LOCATION, 2
    elif word == "of" and governor == "people":
        yield LOCATION, 2.5
    elif word in _PLACE_PREPOSITIONS:
        yield LOCATION, _PLACE_PREPOSITIONS[word]
    elif word == "of" and (governor in lexicon.PLACE_NOUNS or governor in _OF_A_LAND):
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
    elif verb in ("keep", "run") and has_article:  # an inn or a shop
        yield LOCATION, 2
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
