"""The closed sets of words that the graph, the story file and the API share."""

from enum import StrEnum


class EntityType(StrEnum):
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


class Category(StrEnum):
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


WHEREABOUTS_ATTRIBUTES = (Attribute.LOCATION, Attribute.HOLDER)
STATE_ATTRIBUTES = (*WHEREABOUTS_ATTRIBUTES, Attribute.LIFE)
BOND_CATEGORIES = (Category.KINSHIP, Category.RELATIONSHIP, Category.MEMBERSHIP)


class Learned(StrEnum):
    """How a character came by a belief."""

    SAW = "saw"
    TOLD = "told"
    READ = "read"
    INFERRED = "inferred"
    RUMOUR = "rumour"
    UNKNOWN = "unknown"
