"""See a statement as the answer to a question, so that facts, claims and beliefs can be compared."""

from dataclasses import dataclass
from functools import lru_cache

from kg.model.ids import content_id
from kg.model.reading import Statement
from kg.model.text import name_key, words
from kg.model.vocabulary import BOND, WHEREABOUTS_ATTRIBUTES, Attribute

WHEREABOUTS = "whereabouts"
LIFE = "life"
STATES = (WHEREABOUTS, LIFE)
UNKNOWN = "unknown"
YES = "yes"

ONE_VALUE = (
    Attribute.EYE_COLOUR,
    Attribute.HAIR_COLOUR,
    Attribute.HEIGHT,
    Attribute.HANDEDNESS,
    Attribute.BIRTHPLACE,
    Attribute.KILLER,
)
RELATIONSHIPS: dict[str, str] = {
    Attribute.KIN: "KIN_OF",
    Attribute.ALLY: "ALLY_OF",
    Attribute.ENEMY: "ENEMY_OF",
    BOND: "RELATED_TO",
    Attribute.MEMBER: "MEMBER_OF",
    Attribute.OWNS: "OWNS",
    Attribute.HOME: "LIVES_IN",
}
# Slots are indexed, and an index takes only short values.
_LONGEST_SLOT = 500
_PARENTS = {"male": "father", "female": "mother"}
PARENT_SLOTS = tuple(_PARENTS.values())
_ARTICLES = frozenset({"a", "an", "the"})


@dataclass(frozen=True, slots=True)
class Question:
    """Statements with the same `topic` (an entity) and `slot` agree if their `answer` is the same."""

    topic: str | None
    slot: str
    answer: str = YES


def question(subject: str | None, said: Statement, other: str | None, other_gender: str | None) -> Question:
    """ "Ned is Jon's father" and "Jon is Ned's son" both answer "Ned" to the question of Jon's father."""
    attribute, value = said.attribute, said.value
    answer = other or (value and name_key(value))
    if subject and answer and not said.former:
        if attribute in WHEREABOUTS_ATTRIBUTES:
            return Question(subject, WHEREABOUTS, UNKNOWN if value == UNKNOWN else answer)
        if attribute == Attribute.LIFE and value:
            return Question(subject, LIFE, value)
        if attribute in ONE_VALUE:
            return Question(subject, str(attribute), answer)
        if attribute == Attribute.KIN and other:
            if value in _PARENTS.values():
                return Question(other, str(value), subject)
            if value in ("son", "daughter", "child") and other_gender in _PARENTS:
                return Question(subject, _PARENTS[other_gender], other)
        if attribute in RELATIONSHIPS and other:
            return Question(subject, f"{attribute}:{value or ''}:{other}")
    wording = plain_wording(said.text, drop_negation=said.negated)
    return Question(
        subject, "that " + (wording if len(wording) <= _LONGEST_SLOT else content_id("w", wording))
    )


@lru_cache(maxsize=65_536)
def plain_wording(text: str, *, drop_negation: bool = False) -> str:
    dropped = _ARTICLES | {"not"} if drop_negation else _ARTICLES
    return " ".join(word for word in words(text) if word not in dropped) or text
