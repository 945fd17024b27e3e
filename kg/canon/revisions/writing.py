"""The one way that a story changes: edit its inputs, derive the bible, commit the difference."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from kg.canon.base.backups import back_up_in_data_folder
from kg.canon.base.caches import clear_memory_cache, memory_cache, saved_rows
from kg.canon.base.draft_store import draft_row
from kg.canon.base.drafts import Draft
from kg.canon.base.revision_cache import store_loaded
from kg.canon.base.story_inputs import StoryInputs, load_inputs
from kg.canon.base.unwritten import unwritten_in
from kg.canon.base.users import current_user
from kg.canon.derive.bible import Bible, derive_story
from kg.canon.revisions.bases import WordedBible, lacking_bases
from kg.canon.revisions.binding import Binder
from kg.canon.revisions.comparing import Snapshot
from kg.canon.revisions.following.amending import DraftFollower
from kg.canon.revisions.following.renames import Renames
from kg.canon.revisions.reading_changes import compare_readings, tally
from kg.canon.views.view_filter import unaffected_values
from kg.graph import nodes
from kg.graph.rows import Row
from kg.graph.store import Store
from kg.graph.stories import StoryKey, find_story, require_story
from kg.graph.writer import GraphDiff, StaleRevisionError, commit, difference
from kg.model.bible import Change
from kg.model.decisions import Decision, dump_body
from kg.model.draft_changes import DraftChanges
from kg.model.errors import ConflictError
from kg.model.findings import ModelFinding
from kg.model.ids import random_id
from kg.model.progress import SILENT, Progress
from kg.reading import pipeline

# The kind of the edit that starts an empty story.
CREATE = "create"
# The kind of an edit that writes every derived node again, whatever its digest says.
REPAIR = "repair"
# The kind of an edit that changes nothing but the reader.
REREAD = "reread"
# The kind of an edit that keeps a language model's findings.
BY_MODEL = "model"

_SYSTEM_USER = "Loregraph"
_ATTEMPTS = 12


@dataclass(frozen=True, slots=True)
class Edit:
    """A planned change to a story's inputs: decisions made or withdrawn, and new drafts."""

    kind: str
    summary: str
    made: Sequence[Decision] = ()
    withdrawn: Sequence[Decision] = ()
    # By source name. None takes the source away.
    drafts: Mapping[str, Draft | None] = field(default_factory=dict)
    # The ids of what it makes or changes, and of what it merely refers to. Undo goes by these.
    items: Sequence[str] = ()
    uses: Sequence[str] = ()
    undoes: int | None = None
    # Later revisions that it takes back together with that one.
    also_undoes: Sequence[int] = ()
    # Ids for entities to keep, as in `StoryInputs`, where the story has none for them yet.
    name_uses: Mapping[str, Counter[str]] = field(default_factory=dict)
    # New bodies for standing decisions, which keep their ids and their order.
    amended: Sequence[Decision] = ()
    # The sources' names in a new reading order.
    order: Sequence[str] = ()
    # The names that the new drafts replace. `revise` fills it in, for the audit trail.
    renames: Renames = field(default_factory=Renames)
    # Called with the new bible and the graph's changes before they are saved. It raises to refuse the edit.
    verify: Callable[[Bible, GraphDiff], None] | None = None


@dataclass(frozen=True, slots=True)
class Revision:
    """The outcome of an edit: the story's inputs and bible after it."""

    story: StoryKey
    inputs: StoryInputs
    bible: Bible
    # None if everything was already as the edit would have it. After a dry run, what it would be.
    change: Change | None
    # The revision before this one, if the story first had to be read with a new reader.
    reread: "Revision | None" = None
    # If this revision is that new reading, what it changed.
    changes: DraftChanges | None = None
    renames: Renames = field(default_factory=Renames)


def revise(
    store: Store,
    name: str,
    plan: Callable[[StoryKey, StoryInputs], Edit],
    *,
    create: bool = False,
    dry_run: bool = False,
    by: str | None = None,
    progress: Progress = SILENT,
) -> Revision:
    """If another write gets in first, `plan` is asked again, so that neither is lost.

    A story that another reader read is read again first, in a revision of its own. The edit is planned
    before that, on the bible whose ids the author has seen.
    """
    for _ in range(_ATTEMPTS):
        fresh = StoryKey(random_id("story"), name, 0)
        story = (find_story(store, name) or fresh) if create else require_story(store, name)
        inputs = load_inputs(store, story)
        edit = plan(story, inputs)
        if edit.kind == REPAIR:
            clear_memory_cache(story)
        edit = replace(edit, made=[*edit.made, *_bases(store, story, inputs, edit.made, in_force=False)])
        try:
            reread = None
            if _is_outdated(inputs):
                reread = _read_again(store, story, inputs, dry_run, progress)
                if edit.kind == REREAD:
                    return reread
                if reread.change and not dry_run:
                    progress.notice(f"{reread.change.summary}.")
                story = reread.story
                inputs = reread.inputs if dry_run else load_inputs(store, story)
            edit, following = _with_written_chapters(*_following_drafts(store, story, inputs, edit))
            bible = derive_story(story, following, progress)
            change = _save(store, story, inputs, edit, bible, by, dry_run, progress)
        except StaleRevisionError:
            continue
        saved = _after(story, change, dry_run)
        return Revision(saved, following, bible, change, reread, renames=edit.renames)
    raise ConflictError(
        f'"{name}" kept changing while this was being prepared. Nothing was saved; try again.'
    )


def _is_outdated(inputs: StoryInputs) -> bool:
    """Whether its stored bible comes from another reader than this one."""
    return inputs.reader != pipeline.VERSION and any(draft.chapters for draft in inputs.drafts.values())


def _read_again(
    store: Store, story: StoryKey, inputs: StoryInputs, dry_run: bool, progress: Progress
) -> Revision:
    """It also records the bases that decisions lack, which only the old bible can give."""
    edit = Edit(REREAD, "", _bases(store, story, inputs, inputs.decisions, in_force=True))
    following = _applied(inputs, edit)
    bible = derive_story(story, following, progress)
    changes = compare_readings(
        Snapshot.stored(store, story, inputs.drafts), Snapshot.derived(inputs.drafts, bible.rows)
    )
    excerpts = sum(row.node is nodes.Excerpt for row in bible.rows)
    edit = replace(edit, summary=f"Read the story again with a new reader: {tally(changes, excerpts)}")
    if not dry_run:
        backup = back_up_in_data_folder(store, story, progress)
        progress.notice(f'Backed up "{story.name}" before reading it again: {backup}')
    change = _save(store, story, inputs, edit, bible, _SYSTEM_USER, dry_run, progress)
    return Revision(_after(story, change, dry_run), following, bible, change, changes=changes)


def _following_drafts(
    store: Store, story: StoryKey, inputs: StoryInputs, edit: Edit
) -> tuple[Edit, StoryInputs]:
    """Apply the edit. If it changes the text, it also amends the decisions that refer to that text."""
    following = _applied(inputs, edit)
    if all(draft is None or name not in inputs.drafts for name, draft in edit.drafts.items()):
        return edit, following
    follower = DraftFollower(store, story, inputs, following.drafts)
    handled = {decision.id for decision in (*edit.withdrawn, *edit.amended)}
    standing = [decision for decision in inputs.decisions if decision.id not in handled]
    pairs = zip(standing, follower.forwards(standing), strict=True)
    amended = [*edit.amended, *(new for old, new in pairs if new != old)]
    edit = replace(edit, amended=amended, renames=follower.renames)
    return edit, _applied(replace(inputs, name_uses=follower.name_uses()), edit)


def _with_written_chapters(edit: Edit, following: StoryInputs) -> tuple[Edit, StoryInputs]:
    """Tie decisions on unwritten chapters to the text, once it has them. They then move with it."""
    waiting = [decision for decision in following.decisions if unwritten_in(decision.body)]
    if not waiting:
        return edit, following
    binder = Binder(following.drafts, lambda name: name)
    bodies = ((decision, binder.with_written_chapters(decision.body)) for decision in waiting)
    bound = {decision.id: replace(decision, body=body) for decision, body in bodies if body != decision.body}
    made = {decision.id: bound.get(decision.id, decision) for decision in edit.made}
    amended = {decision.id: decision for decision in edit.amended} | bound
    return (
        replace(edit, made=list(made.values()), amended=[d for d in amended.values() if d.id not in made]),
        replace(following, decisions=tuple(bound.get(one.id, one) for one in following.decisions)),
    )


def _bases(
    store: Store, story: StoryKey, inputs: StoryInputs, decisions: Sequence[Decision], *, in_force: bool
) -> list[Decision]:
    uses = lacking_bases([decision.body for decision in decisions]) if story.revision else []
    bases = WordedBible.stored(store, story, inputs.reader).bases(uses, in_force=in_force) if uses else []
    return [Decision(random_id("r"), basis) for basis in bases]


def _save(
    store: Store,
    story: StoryKey,
    inputs: StoryInputs,
    edit: Edit,
    bible: Bible,
    by: str | None,
    dry_run: bool,
    progress: Progress,
) -> Change | None:
    """None if there is nothing to save. Raises StaleRevisionError if another write got in first."""
    progress.step("Saving")
    changed = difference(store, story, bible.rows, saved=saved_rows(story), rewrite=edit.kind == REPAIR)
    if edit.verify:
        edit.verify(bible, changed)
    new_reader = edit.kind == REREAD and _is_outdated(inputs)
    if not (changed or edit.made or edit.withdrawn or edit.undoes or new_reader or edit.kind == CREATE):
        if find_story(store, story.name) != story:
            raise StaleRevisionError
        memory_cache(story).saved = story.revision, bible.rows
        return None
    change = _change(story, inputs, edit, by)
    if not dry_run:
        records = [*_records(edit, change, changed), *_draft_rows(store, story, inputs, edit)]
        withdrawn = [decision.id for decision in edit.withdrawn]
        amended = {decision.id: dump_body(decision.body) for decision in edit.amended}
        # Taken before the commit, which succeeds only if no other write overlapped their loading.
        unaffected = unaffected_values(story, changed.labels())
        commit(
            store,
            story,
            changed,
            records=records,
            withdrawn=withdrawn,
            amended=amended,
            reader=pipeline.VERSION,
        )
        store_loaded(replace(story, revision=change.revision), unaffected)
        cache = memory_cache(story)
        cache.saved = change.revision, bible.rows
        cache.drafts |= {draft.id: draft for draft in edit.drafts.values() if draft}
    return change


def _after(story: StoryKey, change: Change | None, dry_run: bool) -> StoryKey:
    return replace(story, revision=change.revision) if change and not dry_run else story


def _applied(inputs: StoryInputs, edit: Edit) -> StoryInputs:
    merged = {**inputs.drafts, **edit.drafts}
    drafts = {name: draft for name in (*edit.order, *merged) if (draft := merged.get(name)) is not None}
    amended = {decision.id: decision for decision in edit.amended}
    gone = {decision.id for decision in edit.withdrawn}
    decisions = [amended.get(d.id, d) for d in inputs.decisions if d.id not in gone] + list(edit.made)
    decisions.sort(key=lambda decision: decision.source is None)
    return replace(
        inputs, drafts=drafts, decisions=tuple(decisions), name_uses={**edit.name_uses, **inputs.name_uses}
    )


def _change(story: StoryKey, inputs: StoryInputs, edit: Edit, by: str | None) -> Change:
    """An amended decision is in both states. The order of the sources is there if it or they change."""
    amended = {decision.id for decision in edit.amended}
    replaced = [*edit.withdrawn, *(decision for decision in inputs.decisions if decision.id in amended)]
    was, now = list(inputs.drafts), list(_applied(inputs, edit).drafts)
    orders = ({"order": was}, {"order": now}) if was != now else ({}, {})
    before = _state(replaced, {name: inputs.drafts.get(name) for name in edit.drafts}, **orders[0])
    renames = {"renames": dict(edit.renames.names)} if edit.renames else {}
    after = _state([*edit.made, *edit.amended], edit.drafts, **orders[1], **renames)
    who = by or current_user()
    return Change(
        story.revision + 1, edit.kind, edit.summary, who, datetime.now(UTC), before, after, tuple(edit.items)
    )


def _state(decisions: Sequence[Decision], drafts: Mapping[str, Draft | None], **more: object) -> str:
    return json.dumps(
        {
            "decisions": [
                {"id": d.id, "source": d.source, "body": d.body.model_dump(mode="json")} for d in decisions
            ],
            "drafts": {name: draft and draft.id for name, draft in drafts.items()},
            **more,
        },
        ensure_ascii=False,
    )


def _records(edit: Edit, change: Change, changed: GraphDiff) -> Iterator[Row]:
    for order, decision in enumerate(edit.made):
        yield Row(
            nodes.Finding if isinstance(decision.body, ModelFinding) else nodes.Decision,
            id=decision.id,
            name=decision.body.kind.replace("_", " "),
            kind=decision.body.kind,
            body=dump_body(decision.body),
            source=decision.source,
            revision=change.revision,
            order=order,
            active=True,
        )
    yield Row(
        nodes.Change,
        id=str(change.revision),
        name=change.summary,
        revision=change.revision,
        kind=change.kind,
        by=change.by,
        at=change.at,
        before=change.before,
        after=change.after,
        items=list(change.items),
        uses=list(edit.uses),
        affects=sorted({key for row, _ in changed.created + changed.updated if (key := _entity_of(row))}),
        undoes=edit.undoes,
        also_undoes=list(edit.also_undoes) or None,
    )


def _draft_rows(store: Store, story: StoryKey, inputs: StoryInputs, edit: Edit) -> Iterator[Row]:
    for name, draft in edit.drafts.items():
        caption = f"{name}, revision {story.revision + 1}"
        if draft and (row := draft_row(store, story, draft, inputs.drafts.get(name), caption)):
            yield row


def _entity_of(row: Row) -> str | None:
    field = "id" if issubclass(row.node, nodes.Entity) else "subject" if row.node is nodes.Fact else "entity"
    return row.values.get(field)
