"""The status of a language model's job on a story."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class JobStage(StrEnum):
    SCENES = "scenes"
    ENTITIES = "entities"
    FACTS = "facts"
    CONTINUITY = "continuity"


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
    # By the server's count, or estimated if it gives none.
    prompt_tokens: int
    reply_tokens: int
    warning: str | None
    started: datetime


@dataclass(frozen=True, slots=True)
class StageEstimate:
    """What a stage has left to ask about the story as it stands. An earlier stage may add to it."""

    stage: JobStage
    model: str
    calls: int
    prompt_tokens: int
    # If every reply ran to its limit.
    most_reply_tokens: int


@dataclass(frozen=True, slots=True)
class ServerModels:
    """The models of one server that may be used."""

    server: str
    # As `llm=` takes them.
    models: tuple[str, ...]
    # Those of them that would take the story's text off this computer.
    remote: tuple[str, ...]
    # Why there are none.
    problem: str | None
