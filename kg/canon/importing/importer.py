"""Import a manuscript or a story file as a source's new draft."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from kg.canon.base.drafts import Draft, next_draft, words_dropped
from kg.canon.base.story_inputs import StoryInputs, load_inputs
from kg.canon.exporting.story_file import export_story
from kg.canon.importing.file_decisions import FileDecisions
from kg.canon.importing.incoming import Incoming
from kg.canon.importing.lore import as_background, with_known_types
from kg.canon.jobs.queue import Jobs
from kg.canon.revisions.comparing import Snapshot, compare, is_reported
from kg.canon.revisions.decision_diff import diff_export, diff_file, entry_id
from kg.canon.revisions.writing import REREAD, Edit, Revision, revise
from kg.canon.views.view_filter import ViewFilter, open_view_filter
from kg.formats.story_file import parse_story_file
from kg.graph import nodes
from kg.graph.store import Store
from kg.graph.stories import StoryKey, checked_name, find_story
from kg.model.decisions import Body
from kg.model.draft_changes import ImportReport
from kg.model.entries import Entry
from kg.model.errors import AmbiguousError, ConflictError, NeedsConfirmationError
from kg.model.manuscript import ChapterText
from kg.model.merging import Status
from kg.model.progress import SILENT, Progress
from kg.model.text import counted, listed

if TYPE_CHECKING:
    from kg.judges.ollama.settings import Profiles

# A source smaller than these may be replaced without confirmation.
_FEW_WORDS = 300
_FEW_SCENES = 3
_FEW_ENTRIES = 10
_NEARLY_ALL = 0.9


def import_story(
    store: Store,
    story: str,
    incoming: Incoming,
    *,
    source: str | None = None,
    force: bool = False,
    dry_run: bool = False,
    profiles: "Profiles | None" = None,
    progress: Progress = SILENT,
) -> ImportReport:
    story = checked_name("story", story)
    source = None if source is None else checked_name("source", source)
    before: list[Snapshot] = []

    def plan(key: StoryKey, inputs: StoryInputs) -> Edit:
        edit = _plan(incoming, source, inputs, lambda: open_view_filter(store, key))
        if not (force or dry_run):
            _refuse_wipe(story, edit, inputs)
        before[:] = [Snapshot.stored(store, key, inputs.drafts)] if key.revision else []
        return edit

    revision = revise(store, story, plan, create=True, dry_run=dry_run, progress=progress)
    if revision.reread:
        before[:] = [_snapshot(revision.reread)]
    changed, job = revision.change is not None, None
    if profiles and not dry_run:
        revision, job = Jobs(store, story, progress).follow(revision, profiles)
    report = _report(revision, next(iter(before), None), incoming.notices)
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


def _refuse_wipe(story: str, edit: Edit, inputs: StoryInputs) -> None:
    """Ask before an import removes most of a source: the file may be the wrong one, or cut short."""
    losses = []
    for name, draft in edit.drafts.items():
        if draft and (old := inputs.drafts.get(name)) and old.chapters:
            dropped, words = words_dropped(old, draft), old.words()
            nothing_left = len(old.scenes()) >= _FEW_SCENES and dropped >= _NEARLY_ALL * words
            if dropped > words / 2 and (dropped >= _FEW_WORDS or nothing_left):
                losses.append(f"about {dropped:,} of the {words:,} words of {name}")
        had = {entry_id(decision.body) for decision in inputs.decisions if decision.source == name} - {""}
        gone = had & {entry_id(d.body) for d in edit.withdrawn} - {entry_id(d.body) for d in edit.made}
        if len(gone) > len(had) / 2 and len(gone) >= _FEW_ENTRIES:
            losses.append(f"{len(gone):,} of the {len(had):,} entries of {name}")
    if losses:
        raise NeedsConfirmationError(
            f'This would remove {listed(losses)} from "{story}".',
            "If it is another book, name it with --source. If you mean it, add --yes.",
        )


def is_imported(store: Store, story: str, incoming: Incoming) -> bool:
    """Whether the story already has exactly this, which is quicker to tell than to import it."""
    key = find_story(store, story)
    if key is None:
        return False
    inputs = load_inputs(store, key)
    edit = _plan(incoming, None, inputs, lambda: open_view_filter(store, key))
    return not (edit.made or edit.withdrawn) and all(
        inputs.drafts.get(n) == d for n, d in edit.drafts.items()
    )


def _plan(
    incoming: Incoming, source: str | None, inputs: StoryInputs, view_filter: Callable[[], ViewFilter]
) -> Edit:
    named = [name for name, _ in incoming.chapters if name]
    main = _existing(source or (named[0] if named else _default_source(incoming, inputs)), inputs)
    by_source: dict[str, list[ChapterText]] = {main: []}
    for name, chapter in incoming.chapters:
        by_source.setdefault(main if source else _existing(name or main, inputs), []).append(chapter)
    drafts = dict(inputs.drafts)
    scene_ids: dict[str, str] = {}
    for name, chapters in by_source.items():
        taken = (s.id or "" for other, draft in drafts.items() if other != name for s in draft.scenes())
        last = drafts.get(name, Draft())
        # Notes that are added to a book leave its text alone.
        drafts[name] = next_draft(name, chapters, last, taken) if chapters else last
        given = (scene.id for chapter in chapters for scene in chapter.scenes)
        scene_ids |= {old: s.id or old for old, s in zip(given, drafts[name].scenes(), strict=False) if old}

    owners = None if source else next((file.brought_by for _, file in incoming.files), None)
    others = () if owners is not None else (d for d in inputs.decisions if d.source != main)
    taken_ids = {entry_id(decision.body) for decision in others if decision.source}
    known = {key for uses in inputs.name_uses.values() for key in uses}
    files = [FileDecisions(name, file, main, taken_ids - {""}, known) for name, file in incoming.files]
    bodies = [body for file in files for body in file.bound(drafts, scene_ids)]
    bodies = with_known_types(
        as_background(bodies) if incoming.background else bodies, inputs, lambda: view_filter().cast
    )
    changed = {name: drafts[name] for name in by_source}
    if owners is None:
        made, withdrawn = diff_file(bodies, main, inputs.decisions) if files else ([], [])
    else:
        current = _as_exported(view_filter(), inputs, known) if inputs.decisions else []
        owners = {key: _existing(owner or main, inputs) for key, owner in owners.items()}
        made, withdrawn = diff_export(bodies, owners, current, inputs.decisions)
        changed |= {d.source: Draft() for d in made if d.source and d.source not in drafts}
    return Edit(
        "import",
        _summary(changed, inputs, sum(isinstance(d.body, Entry) for d in made)),
        made,
        withdrawn,
        changed,
        items=[
            *(f"source:{name}" for name in changed),
            *filter(None, (entry_id(d.body) for d in made + withdrawn)),
        ],
        name_uses={key: uses for file in files for key, uses in file.read_entities().items()},
    )


def _as_exported(view_filter: ViewFilter, inputs: StoryInputs, known: Collection[str]) -> list[Body]:
    file = parse_story_file("export", export_story(view_filter))
    return list(FileDecisions("export", file, "", (), known).bound(inputs.drafts, {}))


def _existing(name: str, inputs: StoryInputs) -> str:
    return next((known for known in inputs.drafts if known.casefold() == name.casefold()), name)


def _default_source(incoming: Incoming, inputs: StoryInputs) -> str:
    books = [name for name, draft in inputs.drafts.items() if draft.chapters]
    is_book = _existing(incoming.name, inputs) in books
    if not incoming.chapters:
        # Notes must not replace the entries of a book that has the same file name.
        return f"{incoming.name} notes" if is_book else incoming.name
    if not books or is_book:
        return incoming.name
    if len(books) > 1:
        raise AmbiguousError(
            f"The story has several books: {listed(books)}. "
            "Say with --source which one this is, or name a new one."
        )
    return books[0]


def _summary(drafts: dict[str, Draft], inputs: StoryInputs, decisions: int) -> str:
    def parts() -> Iterator[str]:
        for name, draft in drafts.items():
            old = {scene.id: scene.text for scene in inputs.drafts.get(name, Draft()).scenes()}
            new = {scene.id: scene.text for scene in draft.scenes()}
            counts = {
                "added": len(new.keys() - old.keys()),
                "changed": sum(old[key] != new[key] for key in old.keys() & new.keys()),
                "removed": len(old.keys() - new.keys()),
            }
            said = [f"{counted(count, 'scene')} {what}" for what, count in counts.items() if count]
            yield f"{name} ({', '.join(said)})" if said else name

    return f"Imported {listed(parts())}" + (
        f", with {counted(decisions, 'entry', 'entries')}" if decisions else ""
    )


def _report(revision: Revision, before: Snapshot | None, notices: Sequence[str] = ()) -> ImportReport:
    rows = revision.bible.rows
    counts = Counter(row.node for row in rows)
    sources = [row.values for row in rows if row.node is nodes.Source]
    return ImportReport(
        story=revision.story.name,
        revision=revision.story.revision,
        changed=revision.change is not None,
        sources=tuple(source["name"] for source in sources),
        chapters=sum(source["chapters"] for source in sources),
        scenes=counts[nodes.Scene],
        entities=sum(issubclass(row.node, nodes.Entity) and "same_as" not in row.values for row in rows),
        facts=counts[nodes.Fact],
        conflicts=sum(row.node is nodes.Conflict and is_reported(row.values) for row in rows),
        candidates=sum(
            row.node is nodes.MergeCandidate and row.values["status"] == Status.PENDING for row in rows
        ),
        notices=(*notices, *revision.bible.notices),
        changes=compare(before, _snapshot(revision)) if before else None,
    )
