"""Tell a change from a slip. The fact judge does not see which statement came first, or what lay between."""

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.timeline import TimedSpan
from kg.judges.statements import parse_statement
from kg.model.details import Aspect, Cue
from kg.model.vocabulary import Attribute, Category, Origin

NO_SLIP = 0.0
_MAY_HAVE_CHANGED = 0.5
_SELDOM_CHANGES = 0.75

# These can rise in the course of a life, but not fall.
_ONLY_RISING = (
    "marital history",
    "number of children",
    "number of sons",
    "number of daughters",
    "parents' fate",
)
_FIXED = (Category.LOOKS, Category.ORIGIN, Category.KINSHIP)
_OF_FAMILY = ("number of", "order of birth")
_HAIR_OF_AGE = ("grey", "white", "silver")


def chance_unexplained(story: CheckedStory, one: Assertion, other: Assertion, topic: str) -> float:
    """From 1, where the order of events explains nothing, down to `NO_SLIP`."""
    earlier, later = sorted((one, other), key=lambda assertion: assertion.when)
    if is_changing(story, earlier) or is_changing(story, later):
        return NO_SLIP
    # The author ends an entry that stops holding, so two with no end are meant to hold at once.
    if not earlier.span or not later.span or one.origin is other.origin is Origin.AUTHOR:
        return 1.0
    denies, said_later = parse_statement(earlier.statement).denies, parse_statement(later.statement)
    if topic in _ONLY_RISING:
        is_fewer = said_later.denies or "never" in said_later.words
        return 1.0 if is_fewer and topic != "parents' fate" else _MAY_HAVE_CHANGED * (not denies)
    years_pass = _years_pass(story, earlier.span, later.span)
    is_fixed = earlier.statement.category in _FIXED or topic.startswith(_OF_FAMILY)
    if denies and not is_fixed and {"always", "since"}.isdisjoint(said_later.words):
        is_skill = Category.ABILITY in (earlier.statement.category, later.statement.category)
        return _SELDOM_CHANGES if is_skill and not years_pass else NO_SLIP
    greys = later.statement.attribute == Attribute.HAIR_COLOUR and later.statement.value in _HAIR_OF_AGE
    grows = later.statement.attribute == Attribute.HEIGHT and later.statement.value == "tall"
    if greys or grows:
        return NO_SLIP if years_pass else _SELDOM_CHANGES
    return 1.0


def is_changing(story: CheckedStory, assertion: Assertion) -> bool:
    """Its sentence gives a colour as new or as passing."""
    if assertion.statement.category is not Category.LOOKS or not assertion.span:
        return False
    return any(one.has(Cue.CHANGING) for one in story.details.within(assertion.span, Aspect.COLOUR))


def _years_pass(story: CheckedStory, earlier: TimedSpan, later: TimedSpan) -> bool:
    # A flashback may be any time ago.
    is_flashback = earlier.scene.world_order != earlier.scene.order
    return is_flashback or story.details.years_between(earlier.when, later.when + later.end - later.start) > 0
