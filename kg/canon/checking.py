"""List a story's continuity slips, and plan the author's rulings on them."""

import json

from kg.canon.lens import Lens
from kg.graph.store import Record
from kg.model.errors import BadInputError, NotFoundError
from kg.model.moments import END, moment
from kg.model.slips import CheckReport, Slip, SlipKind, SlipSide, SlipStatus


def check(lens: Lens, min_confidence: float) -> CheckReport:
    if not 0 <= min_confidence <= 1:
        raise BadInputError(f"The confidence is {min_confidence}. Give a number from 0 to 1.")
    found = sorted((_slip(lens, row) for row in stored_slips(lens)), key=lambda slip: place_of(lens, slip))
    standing = [slip for slip in found if slip.status is SlipStatus.OPEN]
    sure = [slip for slip in standing if slip.confidence >= min_confidence]
    return CheckReport(
        tuple(slip for slip in sure if slip.kind is not SlipKind.LIE),
        tuple(slip for slip in sure if slip.kind is SlipKind.LIE),
        tuple(slip for slip in found if slip.status is not SlipStatus.OPEN),
        len(standing) - len(sure),
    )


def place_of(lens: Lens, slip: Slip) -> tuple[int, str]:
    """A key for reading order."""
    if cited := slip.place:
        return moment(lens.outline.by_id[cited.position.scene].order, cited.start), slip.id
    return END, slip.id


def stored_slips(lens: Lens) -> list[Record]:
    rows = (row["slip"] for row in lens.read("check/slips"))
    return [row | {"sides": json.loads(row["sides"])} for row in rows]


def require_slip(lens: Lens, key: str) -> Record:
    # `kg conflicts` numbers the later pairs of one finding: x-1a2b.2
    found = next((row for row in stored_slips(lens) if row["id"] == key.partition(".")[0]), None)
    if found is None:
        raise NotFoundError(f'No finding has the id "{key}". `kg check` lists them.')
    return found


def _slip(lens: Lens, row: Record) -> Slip:
    return Slip(
        id=row["id"],
        kind=SlipKind(row["kind"]),
        summary=row["name"],
        entity=lens.roster.named(row.get("entity")),
        attribute=row.get("attribute"),
        confidence=row["confidence"],
        sides=tuple(
            SlipSide(side["text"], tuple(filter(None, map(lens.cite, side["evidence"]))), side["fact"])
            for side in row["sides"]
        ),
        status=SlipStatus(row["status"]),
        reason=row.get("reason"),
    )
