"""A retcon, and what it would break."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Belief, Citation, Dependency, Fact, Named, Position


class RetconKind(StrEnum):
    DELETE_ENTITY = "delete_entity"
    KILL = "kill"
    CHANGE_STATE = "change_state"
    CHANGE_FACT = "change_fact"
    REMOVE_FACT = "remove_fact"
    CUT_SCENE = "cut_scene"
    MOVE_SCENE = "move_scene"
    RENAME = "rename"
    SUPPOSE = "suppose"


@dataclass(frozen=True, slots=True)
class Retcon:
    """A change to what has already been told."""

    kind: RetconKind
    # An entity's name, any thing in the text ("the brass key"), a fact's id, a position, or for SUPPOSE
    # a sentence: "Mara can swim".
    target: str
    # From the start of which position it applies. Without one, it always did.
    since: str | int | None = None
    # The new state, wording or name: "is in Karn", "has brown eyes", "Robin".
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
    """A dependency that no longer holds."""

    dependency: Dependency
    # The steps between the retcon and this. Empty for a direct effect.
    chain: tuple[str, ...]


class LineKind(StrEnum):
    """Why a line would have to change."""

    # It has a dependency that breaks.
    ASSUMES = "assumes"
    # It tells or shows the fact that changes.
    SHOWS = "shows"
    # It refers to a scene that is cut, or that now comes later.
    REFERS_BACK = "refers_back"
    # It mentions someone or something that is no longer introduced before it.
    INTRODUCES = "introduces"
    SPEAKS = "speaks"
    APPEARS = "appears"
    MENTIONS = "mentions"
    # It has the name that changes.
    NAMES = "names"


@dataclass(frozen=True, slots=True)
class AffectedLine:
    """A sentence that would have to change, with the hardest reason why."""

    kind: LineKind
    reason: str
    # None for a dependency that the author entered without a quote.
    evidence: Citation | None
    # It was found by meaning or by a shared word, or may be able to stand as it is.
    likely: bool = False
    chain: tuple[str, ...] = ()
    # The earlier sentence that it relies on.
    source: Citation | None = None
    # After a rename, the sentence with the new name.
    rewritten: str | None = None


@dataclass(frozen=True, slots=True)
class AffectedScene:
    position: Position
    breaks: tuple[Break, ...]
    # The hardest first. They include those of `breaks`.
    lines: tuple[AffectedLine, ...]


@dataclass(frozen=True, slots=True)
class NameForm:
    """One way that the text writes a name that changes."""

    old: str
    # None where the author has to choose, as for a nickname.
    new: str | None
    count: int
    # The other entity that the text seems to mean by it, such as a relative with the same surname.
    bearer: Named | None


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
    # How many of the scenes only mention the entity.
    mere_mentions: int
    # For a rename. The commonest first.
    forms: tuple[NameForm, ...] = ()
