"""The author's rulings on what was read. With entries, they are the decisions that outlive every draft."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, TypeAdapter

from kg.model.bible import Need
from kg.model.entries import Anchor, AnyEntry, EntityRef, Model, Name, Text, Where, Who
from kg.model.findings import ContinuityFinding, EntityFinding, FactFinding, SceneFinding
from kg.model.likeness import DEFAULT_THRESHOLD
from kg.model.lore import LoreRecord, LoreSettings
from kg.model.slips import SlipKind
from kg.model.threads import ThreadKind
from kg.model.verdicts import Certainty
from kg.model.vocabulary import Category, EntityType

SPLIT_ID_PREFIX = "split"


class EntityEdit(Model):
    kind: Literal["entity_edit"] = "entity_edit"
    entity: Who
    name: Name | None = None
    type: EntityType | None = None
    add_aliases: tuple[Name, ...] = ()
    remove_aliases: tuple[Name, ...] = ()
    synopsis: str | None = None
    properties: dict[Name, str | None] = Field(default_factory=dict, description="Null removes one.")


class EntityRemoval(Model):
    kind: Literal["entity_removal"] = "entity_removal"
    entity: Who


class EntryRemoval(Model):
    """Keeps an entry out, though the story file that brought it is imported again."""

    kind: Literal["entry_removal"] = "entry_removal"
    entry: Name


class Wording(Model):
    """A statement that was read, as the author saw it. With a quote, only where that quote says it."""

    entity: Who
    text: Text
    quote: Text | None = None


class Removal(Model):
    """Statements that were misread, or excerpts that are not wanted. For beliefs, `holder` says whose."""

    kind: Literal["removal"] = "removal"
    what: Literal["fact", "claim", "belief", "excerpt"]
    wordings: tuple[Wording, ...]
    holder: Who | None = None


class Assumption(Model):
    """A dependency, as the author saw it. The ruling stops applying once the quote is rewritten."""

    scene: Name
    assumption: Text
    quote: Text | None = None


class DependencyRemoval(Model):
    kind: Literal["dependency_removal"] = "dependency_removal"
    dependency: Assumption


class LineToRewrite(Model):
    """It is on the to-do list for as long as its scene has exactly this sentence."""

    scene: Name
    sentence: Text
    reason: Text


class AppliedRetcon(Model):
    kind: Literal["retcon"] = "retcon"
    description: Text
    broken: tuple[Assumption, ...]
    lines: tuple[LineToRewrite, ...] = ()


class Quoted(Model):
    """Where a statement was read, and the words of that quote that state it."""

    scene: Name | None = None
    quote: Text
    words: Text | None = None


class Basis(Model):
    """The statement behind a generated wording, assumption or id, saved when a decision refers to it.

    It lets the decision find the same statement after a new reader words it differently.
    """

    kind: Literal["basis"] = "basis"
    key: Text = Field(description="The wording, assumption or id, as the decision has it.")
    entity: Who
    text: Text
    category: Category | None = None
    attribute: str | None = None
    value: str | None = None
    other: Who | None = None
    holder: Who | None = Field(default=None, description="Whose belief it was.")
    need: Need | None = Field(default=None, description="For an assumption, what kind of thing was needed.")
    quotes: tuple[Quoted, ...] = ()
    beside: tuple[Text, ...] = Field(default=(), description="Statements close to it that were not meant.")
    reader: str | None = Field(default=None, description="The version of the reader that worded it.")


class WorldTime(Model):
    """The scene happens just before or just after another. With neither, it happens where it is read."""

    kind: Literal["world_time"] = "world_time"
    scene: Where
    before: Where | None = None
    after: Where | None = None


class Viewpoint(Model):
    kind: Literal["viewpoint"] = "viewpoint"
    scene: Where
    character: Who


class Speaker(Model):
    kind: Literal["speaker"] = "speaker"
    line: Anchor
    character: Who


class Attendance(Model):
    kind: Literal["presence"] = "presence"
    scene: Where
    character: Who
    present: bool = True


class Summary(Model):
    """The author's own summary of a scene."""

    kind: Literal["summary"] = "summary"
    scene: Where
    text: Text
    digest: str | None = Field(default=None, description="Of the scene's text when the summary was written.")


class Signed(Model):
    """A ruling that is shown with who made it, when and why."""

    by: str | None = None
    # Always in one zone, or its node would look changed once the ruling had been stored and loaded.
    at: Annotated[datetime, AfterValidator(lambda at: at.astimezone(UTC))] | None = None
    reason: str | None = None


class Merge(Signed):
    kind: Literal["merge"] = "merge"
    entity: Who
    into: Who
    reveal: Where | None = Field(default=None, description="Until here, the reader sees two entities.")


class Rejection(Signed):
    """Two entities are not one, and are never proposed or joined again."""

    kind: Literal["rejection"] = "rejection"
    entity: Who
    other: Who


class Split(Model):
    """Some names of an entity, or its mentions in some scenes, or both at once, are somebody else."""

    kind: Literal["split"] = "split"
    entity: Who
    # Those merged into it.
    members: tuple[EntityRef, ...] = ()
    new_id: Name
    name: Name | None = None
    aliases: tuple[Name, ...] = ()
    scenes: tuple[Anchor, ...] = ()


class FactRuling(Signed):
    """Two wordings are one fact, or are not."""

    kind: Literal["fact_ruling"] = "fact_ruling"
    a: Wording
    b: Wording
    same: bool


class SlipRuling(Signed):
    """A slip, as the author saw it, is intentional or has one true side."""

    kind: Literal["slip_ruling"] = "slip_ruling"
    slip: SlipKind
    entity: Who | None = None
    topic: Text
    sides: tuple[Text, ...] = ()
    quotes: tuple[Text, ...] = ()
    true: Text | None = Field(default=None, description="The true side. Null if the clash is intentional.")


class Variation(Signed):
    """An attribute of this entity changes, so that two values of it are no slip."""

    kind: Literal["variation"] = "variation"
    entity: Who
    attribute: Name


class TermRule(Model):
    """The book uses `preferred` and none of `banned`. With no preferred term, they are simply banned."""

    kind: Literal["term_rule"] = "term_rule"
    preferred: Name | None = None
    banned: tuple[Name, ...] = ()
    narration_only: bool = Field(default=False, description="Characters may say the banned terms.")
    reason: str | None = None


class VoiceRule(Model):
    """What a character says or does not say."""

    kind: Literal["voice_rule"] = "voice_rule"
    character: Who
    how: Literal["only", "never", "always"] = Field(
        description="Only they use the words, they never do, or they always address `other` by them."
    )
    words: Name | None = Field(default=None, description="Null stands for contractions.")
    calls: bool = Field(default=False, description="The words are what somebody is called.")
    other: Who | None = Field(default=None, description="Who is called so. Null stands for anyone.")
    reason: str | None = None


class ThreadDismissal(Model):
    """A loose thread is intended, or was misread."""

    kind: Literal["thread_dismissal"] = "thread_dismissal"
    thread: ThreadKind
    entity: Who
    quote: Text | None = Field(default=None, description="The words that state the aim, or use it early.")


class Confirmation(Model):
    """One character has all these names. First look asks again if a later draft adds another."""

    kind: Literal["confirmation"] = "confirmation"
    entity: Who
    names: tuple[Name, ...]


class ImportOptions(Model):
    """How a source's notes were imported, for their next import."""

    kind: Literal["import_options"] = "import_options"
    background: bool = False
    folder: str | None = Field(default=None, description="A digest of the folder that the file was in.")


class ScanOptions(Model):
    kind: Literal["scan_options"] = "scan_options"
    threshold: Annotated[float, Field(gt=0, le=1)] = DEFAULT_THRESHOLD
    limit: Annotated[int, Field(ge=0)] = 50
    merge_from: Certainty = Certainty.MEDIUM


Ruling = (
    EntityEdit
    | EntityRemoval
    | EntryRemoval
    | Removal
    | DependencyRemoval
    | AppliedRetcon
    | Basis
    | WorldTime
    | Viewpoint
    | Speaker
    | Attendance
    | Summary
    | Merge
    | Rejection
    | Split
    | FactRuling
    | SlipRuling
    | Variation
    | TermRule
    | VoiceRule
    | ThreadDismissal
    | Confirmation
    | ScanOptions
    | ImportOptions
    | LoreRecord
    | LoreSettings
)
AnyFinding = SceneFinding | EntityFinding | FactFinding | ContinuityFinding
Body = Annotated[AnyEntry | Ruling | AnyFinding, Field(discriminator="kind")]


@dataclass(frozen=True, slots=True)
class Decision:
    """One stored entry, ruling or model finding."""

    id: str
    body: Body
    # The source whose story file brought it. That file's next version replaces such a decision, and
    # one made by hand overrides it.
    source: str | None = None


def topic_of(finding: AnyFinding) -> Hashable:
    """A story has at most one finding on each topic."""
    if isinstance(finding, SceneFinding):
        return finding.digest
    if isinstance(finding, ContinuityFinding):
        return finding.kind, finding.part
    sides = (finding.a.id, finding.b.id) if isinstance(finding, EntityFinding) else (finding.a, finding.b)
    return finding.kind, frozenset(sides)


def dump_body(body: Body) -> str:
    return body.model_dump_json()


def load_body(stored: str) -> Body:
    return _adapter().validate_json(stored)


@cache
def _adapter() -> TypeAdapter[Body]:
    return TypeAdapter(Body)
