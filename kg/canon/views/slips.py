"""List a story's continuity slips."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kg.canon.base.story_inputs import load_decisions
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.decisions import SlipRuling
from kg.model.errors import BadInputError, NotFoundError
from kg.model.moments import END, moment
from kg.model.slips import LEAST_CONFIDENCE, CheckReport, Settlement, Slip, SlipKind, SlipSide, SlipStatus

_WORTH_A_LOOK = 10


def check(view_filter: ViewFilter, min_confidence: float) -> CheckReport:
    require_confidence(min_confidence)
    rows = stored_slips(view_filter)
    return replace(report_of(view_filter, rows, min_confidence), settled=tuple(_settled(view_filter, rows)))


def _settled(view_filter: ViewFilter, rows: Iterable[Record]) -> Iterator[Settlement]:
    """Picking a side removes the facts of the others, so most such slips are left only in the ruling."""
    found = {
        (row["topic"], side["text"])
        for row in rows
        if row["status"] == SlipStatus.SETTLED
        for side in row["sides"]
    }
    for decision in load_decisions(view_filter.store, view_filter.story):
        ruling = decision.body
        if isinstance(ruling, SlipRuling) and ruling.true and (ruling.topic, ruling.true) not in found:
            false = tuple(view_filter.worded(side) for side in ruling.sides if side != ruling.true)
            yield Settlement(view_filter.worded(ruling.true), false, ruling.reason)


def require_confidence(confidence: float) -> None:
    if not 0 <= confidence <= 1:
        raise BadInputError(f"The confidence is {confidence}. Give a number from 0 to 1.")


def report_of(view_filter: ViewFilter, rows: Iterable[Record], min_confidence: float) -> CheckReport:
    found = sorted(
        (_slip(view_filter, row) for row in rows),
        key=lambda slip: place_of(view_filter, slip),
    )
    standing = [slip for slip in found if slip.status is SlipStatus.OPEN]
    sure = [slip for slip in standing if slip.confidence >= min_confidence]
    unsure = [slip for slip in standing if slip.confidence < min_confidence]
    doubtful = (slip for slip in unsure if slip.confidence >= LEAST_CONFIDENCE)
    return CheckReport(
        tuple(slip for slip in sure if slip.kind is not SlipKind.LIE),
        tuple(slip for slip in sure if slip.kind is SlipKind.LIE),
        tuple(slip for slip in found if slip.status is not SlipStatus.OPEN),
        len(unsure),
        tuple(sorted(doubtful, key=lambda slip: -slip.confidence)[:_WORTH_A_LOOK]),
    )


def place_of(view_filter: ViewFilter, slip: Slip) -> tuple[int, str]:
    """A key for reading order."""
    if cited := slip.place:
        return moment(view_filter.outline.by_id[cited.position.scene].order, cited.start), slip.id
    return END, slip.id


def stored_slips(view_filter: ViewFilter) -> list[Record]:
    rows = (row["slip"] for row in view_filter.read("check/slips"))
    return [row | {"sides": json.loads(row["sides"])} for row in rows]


def require_slip(view_filter: ViewFilter, key: str) -> Record:
    # `kg conflicts` numbers the later pairs of one slip: x-1a2b.2
    found = next((row for row in stored_slips(view_filter) if row["id"] == key.partition(".")[0]), None)
    if found is None:
        raise NotFoundError(f'No slip has the id "{key}". `kg check` lists them.')
    return found


def _slip(view_filter: ViewFilter, row: Record) -> Slip:
    return Slip(
        id=row["id"],
        kind=SlipKind(row["kind"]),
        summary=view_filter.worded(row["name"]),
        entity=view_filter.cast.named(row.get("entity")),
        attribute=row.get("attribute"),
        confidence=row["confidence"],
        sides=tuple(
            SlipSide(
                view_filter.worded(side["text"]),
                tuple(filter(None, map(view_filter.cite, side["evidence"]))),
                side["fact"],
            )
            for side in row["sides"]
        ),
        status=SlipStatus(row["status"]),
        reason=row.get("reason"),
    )
