"""Import a manuscript or a story file as a source's new draft."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kg.canon.base.drafts import Draft
from kg.canon.base.story_inputs import StoryInputs, load_inputs
from kg.canon.importing.incoming import Incoming
from kg.canon.importing.planning import ImportPlan
from kg.canon.jobs.queue import Jobs
from kg.canon.revisions.comparing import Snapshot, compare, is_reported
from kg.canon.revisions.writing import REREAD, Edit, Revision, revise
from kg.graph import nodes
from kg.graph.store import Store
from kg.graph.stories import StoryKey, checked_name, find_story
from kg.model.draft_changes import ImportReport
from kg.model.errors import ConflictError
from kg.model.merging import Status
from kg.model.progress import SILENT, Progress
from kg.model.slips import SlipKind, SlipStatus

if TYPE_CHECKING:
    from kg.judges.llm.settings import Profiles


def import_story(
    store: Store,
    story: str,
    incoming: Incoming,
    *,
    source: str | None = None,
    create: bool = True,
    force: bool = False,
    dry_run: bool = False,
    profiles: "Profiles | None" = None,
    progress: Progress = SILENT,
) -> ImportReport:
    story = checked_name("story", story)
    source = None if source is None else checked_name("source", source)
    before: list[Snapshot] = []
    notices: list[str] = []

    def plan(key: StoryKey, inputs: StoryInputs) -> Edit:
        planned = ImportPlan(store, key, inputs, incoming, source, progress)
        if not (force or dry_run):
            planned.refuse_likely_mistakes()
        notices[:] = planned.notices
        before[:] = [Snapshot.stored(store, key, inputs.drafts)] if key.revision else []
        return planned.edit

    revision = revise(store, story, plan, create=create, dry_run=dry_run, progress=progress)
    if revision.reread:
        before[:] = [_snapshot(revision.reread)]
    changed, job = revision.change is not None, None
    if profiles and not dry_run:
        revision, job = Jobs(store, story, progress).follow(revision, profiles)
    report = _report(revision, next(iter(before), None), [*incoming.notices, *notices])
    return replace(report, changed=changed or report.changed, dry_run=dry_run, job=job)


def change_scenes(
    store: Store,
    story: str,
    change: Callable[[Mapping[str, Draft]], Edit],
    expected: int | None,
    progress: Progress,
) -> ImportReport:
    before: list[Snapshot] = []

    def plan(key: StoryKey, inputs: StoryInputs) -> Edit:
        if expected not in (None, key.revision):
            raise ConflictError(
                f'"{story}" is at revision {key.revision}, not {expected}. Read it again first.'
            )
        before[:] = [Snapshot.stored(store, key, inputs.drafts)]
        return change(inputs.drafts)

    revision = revise(store, story, plan, progress=progress)
    return _report(revision, _snapshot(revision.reread) if revision.reread else before[0])


def read_again(store: Store, story: str, *, dry_run: bool, progress: Progress) -> ImportReport:
    edit = Edit(REREAD, "Read the story again")
    revision = revise(store, story, lambda _story, _inputs: edit, dry_run=dry_run, progress=progress)
    return replace(_report(revision, None), changes=revision.changes, dry_run=dry_run)


def _snapshot(revision: Revision) -> Snapshot:
    return Snapshot.derived(revision.inputs.drafts, revision.bible.rows)


def is_imported(store: Store, story: str, incoming: Incoming) -> bool:
    """Whether the story already has exactly this, which is quicker to tell than to import it."""
    key = find_story(store, story)
    if key is None:
        return False
    inputs = load_inputs(store, key)
    edit = ImportPlan(store, key, inputs, incoming, None, SILENT).edit
    return not (edit.made or edit.withdrawn) and all(
        inputs.drafts.get(n) == d for n, d in edit.drafts.items()
    )


def _report(revision: Revision, before: Snapshot | None, notices: Sequence[str] = ()) -> ImportReport:
    rows = revision.bible.rows
    counts = Counter(row.node for row in rows)
    sources = [row.values for row in rows if row.node is nodes.Source]
    slips = [row.values for row in rows if row.node is nodes.Conflict]
    return ImportReport(
        story=revision.story.name,
        revision=revision.story.revision,
        changed=revision.change is not None,
        sources=tuple(source["name"] for source in sources),
        chapters=sum(source["chapters"] for source in sources),
        scenes=counts[nodes.Scene],
        entities=sum(row.family == "Entity" and "same_as" not in row.values for row in rows),
        facts=counts[nodes.Fact],
        conflicts=sum(len(slip["pairs"]) // 2 for slip in slips if slip["status"] == SlipStatus.OPEN),
        slips=sum(is_reported(slip) and slip["kind"] != SlipKind.LIE for slip in slips),
        candidates=sum(
            row.node is nodes.MergeCandidate and row.values["status"] == Status.PENDING for row in rows
        ),
        notices=(*notices, *revision.bible.notices),
        changes=compare(before, _snapshot(revision), revision.renames.apply) if before else None,
    )
