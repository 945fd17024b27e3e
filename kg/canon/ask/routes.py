"""The routes that a question can take. The router's training questions are in training/questions."""

from dataclasses import dataclass
from enum import Enum, auto

from kg.canon.ask import attributes, family, life, minds, people, places, story
from kg.canon.ask.asked import Answerer
from kg.model.answers import QuestionKind as Kind
from kg.model.vocabulary import Attribute, Category


class TextUse(Enum):
    """What part the text plays when the graph has an answer too."""

    NONE = auto()
    # The closest passages follow a graph answer that is not plain. They ignore the order of events.
    FOLLOWS = auto()
    # Over a graph answer that is not plain, an answer from the text leads.
    BEATS_DOUBT = auto()
    # The text has the detail that was asked for, so its answer leads.
    LEADS = auto()


@dataclass(frozen=True, slots=True)
class Route:
    kind: Kind
    answerer: Answerer
    # How many names a question may have.
    names: tuple[int, ...] = (1,)
    text_use: TextUse = TextUse.NONE
    # After those names comes what there is to know, which may have others in it.
    has_subject: bool = False


def _attribute(*filed_under: Attribute | Category, names: str) -> Route:
    return Route(Kind.ATTRIBUTE, attributes.answerer(filed_under, names), text_use=TextUse.BEATS_DOUBT)


def _description(*filed_under: Category, names: str) -> Route:
    """Its answer is a list, which a few words from the text cannot improve on."""
    return Route(Kind.ATTRIBUTE, attributes.answerer(filed_under, names))


RETCON_ROUTE = "retcon"
ROUTES = {
    "beliefs": Route(Kind.BELIEFS, minds.beliefs, (1, 2)),
    "reader_knows": Route(Kind.BELIEFS, minds.reader_knows, (0,)),
    "false_beliefs": Route(Kind.FALSE_BELIEFS, minds.false_beliefs, (1, 2)),
    "knows": Route(Kind.KNOWS, minds.knows, has_subject=True),
    "how_learned": Route(Kind.KNOWS, minds.knows, text_use=TextUse.LEADS, has_subject=True),
    "who_knows": Route(Kind.WHO_KNOWS, minds.who_knows, (0,), has_subject=True),
    "unknown_to": Route(Kind.UNKNOWN_TO, minds.unknown_to),
    "where_believed": Route(Kind.WHERE_BELIEVED, minds.where_believed, (2,)),
    "where": Route(Kind.WHERE, places.where, (1, 2), TextUse.FOLLOWS),
    "where_first": Route(Kind.WHERE_BEFORE, places.where_first),
    "where_before": Route(Kind.WHERE_BEFORE, places.where_before, (2,)),
    "holder": Route(Kind.HOLDER, places.holder, (1, 2), TextUse.FOLLOWS),
    "holding": Route(Kind.HOLDING, places.holding, text_use=TextUse.FOLLOWS),
    "occupants": Route(Kind.CAST, places.occupants, text_use=TextUse.BEATS_DOUBT),
    "life": Route(Kind.LIFE, life.is_alive, text_use=TextUse.FOLLOWS),
    "death": Route(Kind.LIFE, life.death, text_use=TextUse.LEADS),
    "killer": Route(Kind.LIFE, life.killer, text_use=TextUse.BEATS_DOUBT),
    "living": Route(Kind.CAST, life.living, (0,)),
    "dead": Route(Kind.CAST, life.dead, (0,)),
    "dying": Route(Kind.CAST, life.dying, (0,)),
    "profile": Route(Kind.PROFILE, people.profile),
    "identity": Route(Kind.IDENTITY, people.identity, (2,), TextUse.FOLLOWS),
    "looks": _description(
        Category.LOOKS, Category.DESCRIPTION, names="looks appearance description eyes hair"
    ),
    "eyes": _attribute(Attribute.EYE_COLOUR, names="eyes"),
    "hair": _attribute(Attribute.HAIR_COLOUR, names="hair"),
    "age": _attribute(Category.AGE, names="age"),
    "height": _attribute(Attribute.HEIGHT, names="height"),
    "origin": _attribute(Attribute.BIRTHPLACE, Category.ORIGIN, names="origin birthplace born"),
    "home": _attribute(Attribute.HOME, names="home address"),
    "role": _attribute(Category.ROLE, names="role job occupation profession rank title"),
    "personality": _description(Category.TRAIT, names="personality traits"),
    "ability": _description(Category.ABILITY, names="abilities powers skills"),
    "relative": Route(Kind.RELATIVE, family.relatives, text_use=TextUse.BEATS_DOUBT),
    "relationship": Route(Kind.RELATIONSHIP, family.relationship, (2,), TextUse.FOLLOWS),
    "present": Route(Kind.CAST, story.present, (0,)),
    "world": Route(Kind.WORLD, story.world, (0,)),
    "state": Route(Kind.STATE, story.state),
    "timeline": Route(Kind.TIMELINE, story.timeline),
    "first_appearance": Route(Kind.TIMELINE, story.first_appearance),
    "changes": Route(Kind.CHANGES, story.changes, (0, 1)),
    "changes_within": Route(Kind.CHANGES, story.changes_within, (0, 1)),
    "conflicts": Route(Kind.CONFLICTS, story.conflicts, (0, 1)),
}
# For any other question about one entity: the author's notes may have a property of that name.
PROPERTY_ROUTE = Route(Kind.ATTRIBUTE, attributes.named_property)
