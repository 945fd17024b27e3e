"""The classes that the network tells apart. Their order is that of its outputs."""

from enum import IntEnum, StrEnum, auto

from kg.model.vocabulary import EntityType

TYPES = (
    EntityType.CHARACTER,
    EntityType.LOCATION,
    EntityType.ITEM,
    EntityType.FACTION,
    EntityType.EVENT,
    EntityType.LORE,
)


class StatementKind(StrEnum):
    """What a statement in the text's own words is about. training/GUIDE.md defines each."""

    LOOKS = auto()
    AGE = auto()
    TRAIT = auto()
    ABILITY = auto()
    ROLE = auto()
    MEMBER = auto()
    HOME = auto()
    BORN = auto()
    OWNS = auto()
    BOND = auto()
    FOE = auto()
    WANTS = auto()
    PAST = auto()
    EVENT = auto()
    PLACE = auto()
    THING = auto()
    RULE = auto()


class ChangeKind(StrEnum):
    """A family tie or a change of state. The network marks one word, and the reader supplies the wording."""

    KIN = auto()
    MARRIED = auto()
    DEAD = auto()
    ALIVE = auto()
    AT = auto()
    LEFT = auto()
    HOLDS = auto()
    LOST = auto()
    DESTROYED = auto()
    SAME = auto()


class PredicateStart(StrEnum):
    """What goes before the kept words to make a predicate of them."""

    NONE = ""
    BE = "is"
    BE_A = "is a"
    BE_THE = "is the"
    HAVE = "has"
    HAVE_A = "has a"
    WEAR = "wears"
    # The kept words are a clause about a part or a belonging of the subject.
    POSSESSIVE = "'s"


class Grade(StrEnum):
    """How much a statement matters, or that it is only good enough for an excerpt."""

    MAJOR = "!"
    ORDINARY = ""
    EXCERPT = "~"


class Stance(StrEnum):
    """How the text presents a statement: as plain fact, as a report or belief, or as unreal."""

    PLAIN = auto()
    REPORTED = auto()
    BELIEVED = auto()
    SUSPECTED = auto()
    KNOWN = auto()
    RUMOUR = auto()
    SUPPOSED = auto()
    FIGURATIVE = auto()


class Pointer(IntEnum):
    """A question about a word that the network answers by pointing at another word."""

    # Another mention of the same entity, for a pronoun or a description.
    ANTECEDENT = 0
    # For a name: another name of the same entity, or the narrator's "I".
    ALIAS = 1
    # For the first word of a quoted span.
    SPEAKER = 2
    LISTENER = 3
    # For the head word of a statement or a change.
    SUBJECT = 4
    OTHER = 5
    # Who believes, knows or is told it, and who tells it.
    HOLDER = 6
    SOURCE = 7
    # Each word of the statement's wording.
    WORDING = 8


KINDS, CHANGES, LEADS, GRADES, STANCES = (
    tuple(StatementKind),
    tuple(ChangeKind),
    tuple(PredicateStart),
    tuple(Grade),
    tuple(Stance),
)

TAKEN_AS_TRUE = (Stance.PLAIN, Stance.KNOWN)
UNREAL = (Stance.SUPPOSED, Stance.FIGURATIVE)

# The size of each group of a word's outputs. The last class of "name" and "noun" is "none".
WORD_OUTPUTS = {
    "name": len(TYPES) + 1,
    "noun": len(TYPES) + 1,
    "speech": 1,
    "statement": 1,
    "kind": len(KINDS),
    "lead": len(LEADS),
    "grade": len(GRADES),
    "change": len(CHANGES),
}


def topic_of(change: ChangeKind | None) -> int:
    """The network's input id for a change. 0 stands for a statement in the text's own words, or for none."""
    return 0 if change is None else CHANGES.index(change) + 1
