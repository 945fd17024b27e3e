"""Which of a story's entities a new entry describes."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Change, Named
from kg.model.entries import Model, Name
from kg.model.likeness import Signal
from kg.model.vocabulary import EntityType


class IncomingEntry(Model):
    """An entry as a lorebook or an app has it."""

    name: Name
    type: EntityType | None = None
    # The words that call the entry up, which need not be names of its subject.
    keys: tuple[Name, ...] = ()
    text: str = ""
    # What the author knows: it describes this entity, or a new one.
    into: Name | None = None
    new: bool = False


class Outcome(StrEnum):
    SAME = "same"
    UNSURE = "unsure"
    NEW = "new"


@dataclass(frozen=True, slots=True)
class PossibleEntity:
    entity: Named
    score: float
    signals: tuple[Signal, ...]


@dataclass(frozen=True, slots=True)
class Resolution:
    outcome: Outcome
    # The entity that the entry is: the known one, or once the entry is applied, the new one.
    entity: Named | None
    # Those with a name like one of the entry's, the likeliest first, with what speaks for and against.
    candidates: tuple[PossibleEntity, ...]
    # The entity's synopsis with what the entry adds to it.
    synopsis: str
    # None unless applying the entry changed the story.
    change: Change | None = None
