"""A retcon, and what it would break."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Belief, Dependency, Fact, Position


class RetconKind(StrEnum):
    DELETE_ENTITY = "delete_entity"
    KILL = "kill"
    CHANGE_STATE = "change_state"
    CHANGE_FACT = "change_fact"
    REMOVE_FACT = "remove_fact"
    CUT_SCENE = "cut_scene"
    MOVE_SCENE = "move_scene"


@dataclass(frozen=True, slots=True)
class Retcon:
    kind: RetconKind
    # An entity's name, a fact's id, or a position.
    target: str
    # From the start of which position it applies. Without one, it always did.
    since: str | int | None = None
    # The new state or wording: "is in Karn", "has brown eyes".
    to: str | None = None
    # Where a moved scene goes.
    before: str | int | None = None
    after: str | int | None = None


class Severity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True, slots=True)
class Break:
    dependency: Dependency
    # The steps between the retcon and this. Empty for a direct effect.
    chain: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AffectedScene:
    position: Position
    breaks: tuple[Break, ...]


@dataclass(frozen=True, slots=True)
class LostBelief:
    belief: Belief
    chain: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RetconReport:
    description: str
    severity: Severity
    advice: str
    # The hardest hit first.
    scenes: tuple[AffectedScene, ...]
    beliefs: tuple[LostBelief, ...]
    # Those left with no evidence at all.
    facts: tuple[Fact, ...]
    # Further scenes that only mention the entity.
    mere_mentions: int
