"""The status of a language model's job on a story."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class JobStage(StrEnum):
    SCENES = "scenes"
    ENTITIES = "entities"
    FACTS = "facts"


class JobStatus(StrEnum):
    RUNNING = "running"
    DONE = "done"
    # It ran to its end, but some questions got no usable reply.
    INCOMPLETE = "incomplete"
    CANCELLED = "cancelled"
    # Its process was stopped or killed.
    INTERRUPTED = "interrupted"


@dataclass(frozen=True, slots=True)
class Job:
    """The counts are those of its latest run. Any job that is not running or done can be resumed."""

    id: str
    story: str
    model: str
    status: JobStatus
    stages: tuple[JobStage, ...]
    stage: JobStage
    # Of the stage's scenes or batches.
    done: int
    total: int
    calls: int
    failures: int
    # Statements, verdicts and synopses that did not pass the checks.
    refused: int
    findings: int
    warning: str | None
    started: datetime
