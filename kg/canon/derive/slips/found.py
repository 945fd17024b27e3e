"""What a check reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.timeline import TimedSpan
from kg.model.moments import BACKGROUND
from kg.model.slips import SlipKind


@dataclass(frozen=True, slots=True)
class FoundSide:
    """One of the accounts that clash, with the passages that give it."""

    text: str
    spans: Sequence[TimedSpan] = ()
    fact: str | None = None
    # Where the sides are names: whose this one is.
    entity: str | None = None


@dataclass(frozen=True, slots=True)
class FoundSlip:
    """A slip before the author's rulings are applied."""

    kind: SlipKind
    entity: str | None
    topic: str
    summary: str
    confidence: float
    sides: Sequence[FoundSide]
    attribute: str | None = None
    # The ids of facts that cannot both be true.
    pairs: Sequence[tuple[str, str]] = ()
    # Where the reader learns that the sides are about one entity.
    told: int = BACKGROUND

    @property
    def cause(self) -> tuple[SlipKind, str | None, str]:
        """What identifies it in every draft."""
        return self.kind, self.entity, self.topic

    def cites(self, span: TimedSpan) -> bool:
        return any(
            own.scene is span.scene and own.start < span.end and span.start < own.end
            for side in self.sides
            for own in side.spans
        )

    def covers(self, other: "FoundSlip") -> bool:
        """It cites a passage of each of the other's sides."""
        return all(any(map(self.cites, side.spans)) for side in other.sides if side.spans)

    def joined(self, other: "FoundSlip") -> "FoundSlip":
        """With the other's passages too. Sides with the same words or the same passage are one."""
        sides = list(self.sides)
        for new in other.sides:
            same = (at for at, own in enumerate(sides) if own.text == new.text or own.spans == new.spans)
            if (at := next(same, None)) is None:
                sides.append(new)
            else:
                spans = sorted({*sides[at].spans, *new.spans}, key=lambda span: (span.told, span.end))
                sides[at] = replace(sides[at], spans=spans)
        return replace(self, sides=sides)


def spans_of(assertions: Iterable[Assertion]) -> list[TimedSpan]:
    spans = (one.span for one in assertions if one.span and one.span.quote)
    return list({span.told: span for span in spans}.values())
