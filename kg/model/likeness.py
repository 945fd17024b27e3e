"""What goes into comparing two entities, and what comes out."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.reading import Statement
from kg.model.vocabulary import EntityType

DEFAULT_THRESHOLD = 0.75
ADVISED_ABOVE = 0.9


@dataclass(frozen=True, slots=True)
class EntityRecord:
    """All that is known of one entity."""

    id: str
    type: EntityType
    # The best first.
    names: tuple[str, ...]
    # It came as an entry (lore, a story file, the API), and not only from reading.
    entered: bool = False
    gender: str | None = None
    synopsis: str | None = None
    facts: tuple[Statement, ...] = ()
    mentions: int = 0
    mentioned_in: frozenset[str] = frozenset()
    present_in: frozenset[str] = frozenset()
    # (id, how many lines pass between the two)
    talks_to: tuple[tuple[str, int], ...] = ()
    # (role, id): ("sister", x) if it is x's sister, ("has sister", x) if x is its sister.
    bonds: frozenset[tuple[str, str]] = frozenset()
    # The ids of all that it has a relationship with, in either direction, other than as family.
    associates: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class IdentityClue:
    """A reason from the manuscript to think that two entities are one."""

    a: str
    b: str
    score: float
    reason: str
    # The text itself says so, in `reason`'s words. Otherwise the reader judged it from the names.
    stated: bool = False


class SignalKind(StrEnum):
    NAME = "name"
    ALIAS = "alias"
    EMBEDDING = "embedding"
    SCENES = "scenes"
    RELATIONSHIPS = "relationships"
    TEXT = "text"
    RULINGS = "rulings"


@dataclass(frozen=True, slots=True)
class Signal:
    kind: SignalKind
    # From -1, against, to 1, for.
    strength: float
    reason: str


@dataclass(frozen=True, slots=True)
class Match:
    a: str
    b: str
    score: float
    signals: tuple[Signal, ...]
    # Certain enough to merge without review.
    clear: bool = False
