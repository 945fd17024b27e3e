"""What a draft changes, and saving, moving and deleting single scenes."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from kg.api.features.merging import Side
from kg.api.ids import Identified
from kg.api.operation import Info
from kg.api.values import Evidence, Position, StoryName, Where, described
from kg.model import draft_changes as model

Revision = Annotated[int | None, argument(description="Refused with CONFLICT if the story is at another.")]
NewChapter = Annotated[str | None, argument(description="The title of a chapter to start with the scene.")]


@strawberry.type
class SceneChange:
    fate: model.SceneFate
    position: Position = field(description="In the new draft; for a removed scene, in the old.")


@strawberry.type(description="A fact, a conflict or an assumption, as a sentence with its quote.")
class Noted(Identified):
    text: str
    evidence: Evidence | None

    @staticmethod
    def of(noted: model.Noted) -> "Noted":
        return Noted(
            stored_id=ID(noted.id), variant=noted, text=noted.text, evidence=Evidence.maybe(noted.evidence)
        )


@strawberry.type
class ChangedFact:
    before: Noted
    after: Noted


@strawberry.type(description="An entity that has another name, and keeps its id and the author's decisions.")
class Renamed(Identified):
    before: str
    after: str

    @staticmethod
    def of(renamed: model.Renamed) -> "Renamed":
        return Renamed(stored_id=ID(renamed.id), variant=renamed, before=renamed.before, after=renamed.after)


@strawberry.type(description="A decision that the draft gives nothing to apply to. It is kept.")
class Lapse:
    what: str
    why: str

    @staticmethod
    def of(lapse: model.Lapse) -> "Lapse":
        return Lapse(what=lapse.what, why=lapse.why)


@strawberry.type(description="What a new draft changes for the story.")
class DraftChanges:
    scenes: list[SceneChange]
    entities_gained: list[Side]
    entities_lost: list[Side]
    entities_renamed: list[Renamed]
    entries_changed: list[Noted] = field(description="What a notes file changed, besides facts.")
    facts_gained: list[Noted]
    facts_lost: list[Noted]
    facts_changed: list[ChangedFact]
    new_conflicts: list[Noted] = field(description="The new slips and lies, which `check` lists.")
    unsupported: list[Noted] = field(
        description="What later scenes assume, though nothing tells it any more."
    )
    lapsed: list[Lapse]

    @staticmethod
    def of(changes: model.DraftChanges) -> "DraftChanges":
        return DraftChanges(
            scenes=[SceneChange(fate=one.fate, position=Position.of(one.position)) for one in changes.scenes],
            entities_gained=list(map(Side.of, changes.entities_gained)),
            entities_lost=list(map(Side.of, changes.entities_lost)),
            entities_renamed=list(map(Renamed.of, changes.entities_renamed)),
            entries_changed=list(map(Noted.of, changes.entries_changed)),
            facts_gained=list(map(Noted.of, changes.facts_gained)),
            facts_lost=list(map(Noted.of, changes.facts_lost)),
            facts_changed=[
                ChangedFact(before=Noted.of(c.before), after=Noted.of(c.after)) for c in changes.facts_changed
            ],
            new_conflicts=list(map(Noted.of, changes.new_conflicts)),
            unsupported=list(map(Noted.of, changes.unsupported)),
            lapsed=list(map(Lapse.of, changes.lapsed)),
        )


@strawberry.type(description="The story as an import left it, or after a dry run would leave it.")
class ImportReport:
    story: str
    revision: int
    changed: bool = field(description="False if the story already had exactly this.")
    sources: list[str]
    chapters: int
    scenes: int
    entities: int
    facts: int
    conflicts: int = field(description="Pairs of facts that clash. `story.conflicts` lists them.")
    slips: int = field(description="Breaks in continuity. `check.slips` lists them.")
    candidates: int = field(description="Pairs that may be one.")
    notices: list[str]
    changes: DraftChanges | None = field(description="Null for a story's first import.")

    @staticmethod
    def of(report: model.ImportReport) -> "ImportReport":
        return ImportReport(
            story=report.story,
            revision=report.revision,
            changed=report.changed,
            sources=list(report.sources),
            chapters=report.chapters,
            scenes=report.scenes,
            entities=report.entities,
            facts=report.facts,
            conflicts=report.conflicts,
            slips=report.slips,
            candidates=report.candidates,
            notices=list(report.notices),
            changes=DraftChanges.of(report.changes) if report.changes else None,
        )


@strawberry.type
class Queries:
    @described("Between the drafts at two revisions: by default the current one and the one before it.")
    async def diff(
        self, info: Info, story: StoryName = None, before: int | None = None, after: int | None = None
    ) -> DraftChanges | None:
        return DraftChanges.of(
            await info.context.read(lambda library: library.story(story).diff(before, after))
        )

    @described("The decisions that the current draft gives nothing to apply to.")
    async def lapsed(self, info: Info, story: StoryName = None) -> list[Lapse] | None:
        return list(map(Lapse.of, await info.context.read(lambda library: library.story(story).lapsed())))


@strawberry.type
class Mutations:
    @described("After an upgrade, read the text again with the new reader. Any other change does this first.")
    async def reread(self, info: Info, story: StoryName = None) -> ImportReport | None:
        return ImportReport.of(await info.context.change(story, lambda found: found.reread()))

    @described("Save a scene under your own id. A new one goes at the end, unless it is given a place.")
    async def save_scene(
        self,
        info: Info,
        id: ID,
        text: str,
        title: str | None = None,
        before: Where | None = None,
        after: Where | None = None,
        new_chapter: NewChapter = None,
        revision: Revision = None,
        story: StoryName = None,
    ) -> ImportReport | None:
        report = await info.context.change(
            story,
            lambda found: found.save_scene(
                id, text, title=title, before=before, after=after, new_chapter=new_chapter, revision=revision
            ),
        )
        return ImportReport.of(report)

    @field
    async def move_scene(
        self,
        info: Info,
        id: ID,
        before: Where | None = None,
        after: Where | None = None,
        new_chapter: NewChapter = None,
        revision: Revision = None,
        story: StoryName = None,
    ) -> ImportReport | None:
        report = await info.context.change(
            story,
            lambda found: found.move_scene(
                id, before=before, after=after, new_chapter=new_chapter, revision=revision
            ),
        )
        return ImportReport.of(report)

    @field
    async def delete_scene(
        self, info: Info, id: ID, revision: Revision = None, story: StoryName = None
    ) -> ImportReport | None:
        return ImportReport.of(
            await info.context.change(story, lambda found: found.delete_scene(id, revision=revision))
        )
