"""The closed sets of words that the graph, the story file and the API share."""

from enum import StrEnum
from typing import Self

from kg.model.errors import BadInputError
from kg.model.text import listed


class Term(StrEnum):
    """An enum that also accepts its `SYNONYMS`, in any case: `EntityType("Place")` is `LOCATION`."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        word = str(value).strip().lower()
        meant = SYNONYMS[cls].get(word, word)
        return next((member for member in cls if member == meant), None)

    @classmethod
    def parse(cls, word: str) -> Self:
        try:
            return cls(word)
        except ValueError:
            raise BadInputError(f'"{word}" is not one of {listed(cls, "or")}.') from None


class EntityType(Term):
    CHARACTER = "character"
    LOCATION = "location"
    ITEM = "item"
    FACTION = "faction"
    EVENT = "event"
    LORE = "lore"


class Origin(StrEnum):
    READ = "read"
    MODEL = "model"
    AUTHOR = "author"


class Category(Term):
    LOOKS = "looks"
    AGE = "age"
    KINSHIP = "kinship"
    RELATIONSHIP = "relationship"
    ROLE = "role"
    ORIGIN = "origin"
    TRAIT = "trait"
    ABILITY = "ability"
    POSSESSION = "possession"
    WHEREABOUTS = "whereabouts"
    LIFE = "life"
    MEMBERSHIP = "membership"
    EVENT = "event"
    PAST = "past"
    AIM = "aim"
    # What a place, an object or a group is like.
    DESCRIPTION = "description"
    RULE = "rule"
    OTHER = "other"


class Attribute(StrEnum):
    """Attributes that the rest of the product reasons about. A fact may name any other as well."""

    # States: the latest one holds. `location` and `holder` replace each other.
    LOCATION = "location"  # other: the place or container; value "unknown" once it has left or is lost
    HOLDER = "holder"  # subject: an item; other: who has it
    LIFE = "life"  # value: alive, dead, ghost, returned; for an item or a place, destroyed
    # Relationships: the subject is the `value` of `other`.
    KIN = "kin"  # value: father, mother, son, sister, wife, cousin...
    ALLY = "ally"  # value: friend, servant, mentor, lover...
    ENEMY = "enemy"  # value: enemy, rival...
    MEMBER = "member"
    OWNS = "owns"
    HOME = "home"
    # Lasting, with one value each.
    EYE_COLOUR = "eye colour"
    HAIR_COLOUR = "hair colour"
    HEIGHT = "height"
    HANDEDNESS = "handedness"
    BIRTHPLACE = "birthplace"
    KILLER = "killer"  # subject: the one who died; other: who killed them
    # Changes over time, but a later value does not end an earlier one.
    AGE = "age"  # value: years, in digits


# The reader's attribute for a relationship whose role does not make an ally: heir, tenant, neighbour...
BOND = "bond"
WHEREABOUTS_ATTRIBUTES = (Attribute.LOCATION, Attribute.HOLDER)
STATE_ATTRIBUTES = (*WHEREABOUTS_ATTRIBUTES, Attribute.LIFE)
BOND_CATEGORIES = (Category.KINSHIP, Category.RELATIONSHIP, Category.MEMBERSHIP)


def is_relationship(category: Category, attribute: str | None) -> bool:
    """Whether a fact of this kind, if it names another entity, is a relationship with that one."""
    is_bond = category in (*BOND_CATEGORIES, Category.OTHER) or attribute in (Attribute.OWNS, Attribute.HOME)
    return is_bond and attribute not in STATE_ATTRIBUTES


class Learned(Term):
    """How a character came by a belief."""

    SAW = "saw"
    TOLD = "told"
    READ = "read"
    INFERRED = "inferred"
    RUMOUR = "rumour"
    UNKNOWN = "unknown"


# Other words that a writer may give. They are accepted as input, and never stored or shown.
SYNONYMS: dict[type[Term], dict[str, Term]] = {
    EntityType: {
        **dict.fromkeys(("person", "people", "characters"), EntityType.CHARACTER),
        **dict.fromkeys(("place", "places", "setting", "locations"), EntityType.LOCATION),
        **dict.fromkeys(("object", "objects", "thing", "things", "items"), EntityType.ITEM),
        **dict.fromkeys(("group", "groups", "organisation", "organization", "factions"), EntityType.FACTION),
        "events": EntityType.EVENT,
    },
    Category: {
        "appearance": Category.LOOKS,
        "family": Category.KINSHIP,
        "personality": Category.TRAIT,
        "job": Category.ROLE,
        "skill": Category.ABILITY,
        "fate": Category.LIFE,
        "backstory": Category.PAST,
        "goal": Category.AIM,
    },
    Learned: {"heard": Learned.TOLD, "guessed": Learned.INFERRED, "rumor": Learned.RUMOUR},
}
