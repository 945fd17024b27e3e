"""What a new draft changes for the story."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Citation, Named, Position
from kg.model.jobs import Job


class SceneFate(StrEnum):
    ADDED = "added"
    EDITED = "edited"
    MOVED = "moved"
    REMOVED = "removed"


@dataclass(frozen=True, slots=True)
class SceneChange:
    fate: SceneFate
    # In the new draft; for a removed scene, in the old.
    position: Position


@dataclass(frozen=True, slots=True)
class Noted:
    """A fact, a conflict or an assumption, as a sentence with its quote."""

    id: str
    text: str
    evidence: Citation | None


@dataclass(frozen=True, slots=True)
class ChangedFact:
    before: Noted
    after: Noted


@dataclass(frozen=True, slots=True)
class Renamed:
    """An entity that has another name, and keeps its id and the author's decisions."""

    id: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Lapse:
    """A decision that the current draft gives nothing to apply to. It is kept, and may apply again."""

    decision: str
    what: str
    why: str


@dataclass(frozen=True, slots=True)
class DraftChanges:
    scenes: tuple[SceneChange, ...]
    entities_gained: tuple[Named, ...]
    entities_lost: tuple[Named, ...]
    entities_renamed: tuple[Renamed, ...]
    # What a notes file changed besides facts: aliases, synopses, properties, beliefs and dependencies.
    entries_changed: tuple[Noted, ...]
    facts_gained: tuple[Noted, ...]
    facts_lost: tuple[Noted, ...]
    facts_changed: tuple[ChangedFact, ...]
    new_conflicts: tuple[Noted, ...]
    # What later scenes still assume, though nothing before them tells it any more.
    unsupported: tuple[Noted, ...]
    lapsed: tuple[Lapse, ...]


@dataclass(frozen=True, slots=True)
class ImportReport:
    story: str
    revision: int
    changed: bool
    sources: tuple[str, ...]
    chapters: int
    scenes: int
    entities: int
    facts: int
    # Pairs of facts that clash, as `View.conflicts` lists them.
    conflicts: int
    # As `Story.check` lists them. One slip may cover several conflicts, or none.
    slips: int
    candidates: int
    notices: tuple[str, ...]
    # None for a story's first import, where everything is new.
    changes: DraftChanges | None = None
    dry_run: bool = False
    # What a language model did, if one was named.
    job: Job | None = None
