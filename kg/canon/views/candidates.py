"""Merge candidates. They draw on the whole book, so they are for the author's view only."""

import json

from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Named
from kg.model.likeness import ADVISED_ABOVE, Signal, SignalKind
from kg.model.merging import Candidate, CandidateKind, Status
from kg.model.verdicts import Certainty


def stored_candidates(
    view_filter: ViewFilter, status: Status | None = None, kind: CandidateKind | None = None
) -> list[Record]:
    rows = view_filter.read("view/candidates", status=status and status.value, kind=kind and kind.value)
    return [row["candidate"] for row in rows]


def candidates(
    view_filter: ViewFilter, status: Status | None = None, kind: CandidateKind | None = None
) -> list[Candidate]:
    return [_candidate(view_filter, row) for row in stored_candidates(view_filter, status, kind)]


def _candidate(view_filter: ViewFilter, row: Record) -> Candidate:
    ids, score = row.get("entities") or row["facts"], row.get("score")
    signals = json.loads(row.get("signals", "[]"))
    return Candidate(
        id=row["id"],
        kind=CandidateKind(row["kind"]),
        # Merged wordings are of one fact.
        a=Named(ids[0], row["sides"][0]),
        b=Named(ids[-1], row["sides"][1]),
        subject=view_filter.cast.named(row.get("subject")),
        score=score,
        signals=tuple(Signal(SignalKind(s["kind"]), round(s["strength"], 2), s["reason"]) for s in signals),
        certainty=Certainty(row["certainty"]) if "certainty" in row else None,
        advised=row["status"] == Status.PENDING and (score or 0) > ADVISED_ABOVE and "reason" not in row,
        status=Status(row["status"]),
        by=row.get("by"),
        at=row["at"].to_native() if "at" in row else None,
        reason=row.get("reason"),
    )
