"""What a continuity check finds."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Citation, Named
from kg.model.style import Breach

# Under this, a slip is only worth a look.
DEFAULT_CONFIDENCE = 0.6
# Under this, it is not even that.
LEAST_CONFIDENCE = 0.3
# The scene id in quotes of a passage that is checked without being saved.
PASSAGE_SCENE = "(new passage)"


class SlipKind(StrEnum):
    FACTS = "facts"
    DEAD = "dead"
    ITEM = "item"
    KNOWLEDGE = "knowledge"
    SPELLING = "spelling"
    NOTES = "notes"
    DEPENDENCY = "dependency"
    # Something said in dialogue clashes, which may be the speaker's doing and not the author's.
    LIE = "lie"


class SlipStatus(StrEnum):
    OPEN = "open"
    INTENTIONAL = "intentional"
    SETTLED = "settled"
    VARIES = "varies"


@dataclass(frozen=True, slots=True)
class SlipSide:
    # What this side states: "Mara has green eyes".
    text: str
    # Empty for the author's own word.
    evidence: tuple[Citation, ...]
    fact: str | None


@dataclass(frozen=True, slots=True)
class Slip:
    """One cause, with all the passages that it touches."""

    id: str
    kind: SlipKind
    summary: str
    entity: Named | None
    # What differs, where the author may rule that it varies: "eye colour".
    attribute: str | None
    confidence: float
    sides: tuple[SlipSide, ...]
    status: SlipStatus
    # Why the author ruled as they did.
    reason: str | None

    @property
    def place(self) -> Citation | None:
        """Where to look first: the last side that has a quote."""
        return next((side.evidence[0] for side in reversed(self.sides) if side.evidence), None)


@dataclass(frozen=True, slots=True)
class Settlement:
    """The side of a slip that the author picked as true, and the others."""

    true_side: str
    false_sides: tuple[str, ...]
    reason: str | None


@dataclass(frozen=True, slots=True)
class CheckReport:
    """What `kg check` lists. Only `slips` and `breaches` fail the check."""

    # In reading order, as are `lies` and `dismissed`.
    slips: tuple[Slip, ...]
    # "Lie or slip?"
    lies: tuple[Slip, ...]
    # What the author has ruled on, and the text still has.
    dismissed: tuple[Slip, ...]
    # How many open slips are under the confidence that was asked for.
    unsure: int
    # The likeliest few of those, the likeliest first.
    worth_a_look: tuple[Slip, ...]
    # Where the text breaks the author's style rules, in reading order.
    breaches: tuple[Breach, ...] = ()
    # The slips that are no longer found because the author picked a true side, in the order ruled.
    settled: tuple[Settlement, ...] = ()
