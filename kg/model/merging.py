"""Merge candidates, and what merging and scanning report."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from kg.model.bible import Change, Named
from kg.model.jobs import Job
from kg.model.likeness import Signal
from kg.model.verdicts import Certainty


class CandidateKind(StrEnum):
    ENTITY = "entity"
    FACT = "fact"


class Status(StrEnum):
    PENDING = "pending"
    MERGED = "merged"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    kind: CandidateKind
    # Entities with their names, or facts with their wordings. Approving merges `b` into `a`.
    a: Named
    b: Named
    # Whom two facts are about.
    subject: Named | None
    # Entities have a score and signals; facts have a certainty.
    score: float | None
    signals: tuple[Signal, ...]
    certainty: Certainty | None
    advised: bool
    status: Status
    # A person, a model's name, "the text" or "the rules".
    by: str | None
    at: datetime | None
    reason: str | None


@dataclass(frozen=True, slots=True)
class MergeReport:
    merged: Named
    into: Named
    # What moves to the survivor, by kind: aliases, mentions, speech, facts, beliefs…
    counts: dict[str, int]
    # None after a dry run.
    change: Change | None


@dataclass(frozen=True, slots=True)
class FactTally:
    # After exact matching alone, and after merging by meaning.
    before: int
    after: int
    verdicts: dict[Certainty, int]
    nli_calls: int


@dataclass(frozen=True, slots=True)
class ScanReport:
    candidates: tuple[Candidate, ...]
    auto_merged: tuple[Candidate, ...]
    facts: FactTally
    conflicts: int
    # What a language model did, if one was named.
    job: Job | None = None
