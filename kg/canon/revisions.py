"""The one way that a story changes: edit its ground, derive the bible, commit the difference."""

import getpass
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from kg.canon.caches import cache_folder
from kg.canon.derive.bible import Bible, derive
from kg.canon.drafts import Draft
from kg.canon.ground import Ground, load_ground
from kg.graph import nodes
from kg.graph.rows import Row
from kg.graph.store import Store
from kg.graph.stories import StoryKey, find_story, require_story
from kg.graph.writer import Difference, StaleRevisionError, commit, difference
from kg.model.bible import Change
from kg.model.decisions import Decision, dump_body
from kg.model.errors import ConflictError
from kg.model.findings import Finding
from kg.model.ids import random_id
from kg.model.progress import SILENT, Progress

# The kind of an edit that writes every derived node again, whatever its digest says.
REPAIR = "repair"

_ATTEMPTS = 12


@dataclass(frozen=True, slots=True)
class Edit:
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
    # Ids for entities to keep, as in `Ground`, where the story has none for them yet.
    name_uses: Mapping[str, Counter[str]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Revision:
    story: StoryKey
    ground: Ground
    bible: Bible
    # None if everything was already as the edit would have it. After a dry run, what it would be.
    change: Change | None


def revise(
    store: Store,
    name: str,
    plan: Callable[[StoryKey, Ground], Edit],
    *,
    create: bool = False,
    dry_run: bool = False,
    by: str | None = None,
    progress: Progress = SILENT,
) -> Revision:
    """If another write gets in first, `plan` is asked again, so that neither is lost."""
    for _ in range(_ATTEMPTS):
        fresh = StoryKey(random_id("story"), name, 0)
        story = (find_story(store, name) or fresh) if create else require_story(store, name)
        ground = load_ground(store, story)
        edit = plan(story, ground)
        following = _applied(ground, edit)
        bible = derive(following, cache_folder(story), progress)
        progress.step("Saving")
        changed = difference(store, story, bible.rows, rewrite=edit.kind == REPAIR)
        if not (changed or edit.made or edit.withdrawn or edit.undoes):
            if find_story(store, name) == story:
                return Revision(story, following, bible, None)
            continue
        change = _change(story, ground, edit, by)
        if dry_run:
            return Revision(story, following, bible, change)
        records = list(_records(edit, change, changed))
        try:
            commit(store, story, changed, records=records, withdrawn=[d.id for d in edit.withdrawn])
        except StaleRevisionError:
            continue
        return Revision(replace(story, revision=change.revision), following, bible, change)
    raise ConflictError(
        f'"{name}" kept changing while this was being worked out. Nothing was saved; try again.'
    )


def _applied(ground: Ground, edit: Edit) -> Ground:
    drafts = {name: draft for name, draft in {**ground.drafts, **edit.drafts}.items() if draft is not None}
    gone = {decision.id for decision in edit.withdrawn}
    decisions = [decision for decision in ground.decisions if decision.id not in gone] + list(edit.made)
    decisions.sort(key=lambda decision: decision.source is None)
    return replace(
        ground, drafts=drafts, decisions=tuple(decisions), name_uses={**edit.name_uses, **ground.name_uses}
    )


def _change(story: StoryKey, ground: Ground, edit: Edit, by: str | None) -> Change:
    before = _state(edit.withdrawn, {name: ground.drafts.get(name) for name in edit.drafts})
    after = _state(edit.made, edit.drafts)
    who = by or current_user()
    return Change(
        story.revision + 1, edit.kind, edit.summary, who, datetime.now(UTC), before, after, tuple(edit.items)
    )


def _state(decisions: Sequence[Decision], drafts: Mapping[str, Draft | None]) -> str:
    return json.dumps(
        {
            "decisions": [
                {"id": d.id, "source": d.source, "body": d.body.model_dump(mode="json")} for d in decisions
            ],
            "drafts": {name: draft and draft.id for name, draft in drafts.items()},
        },
        ensure_ascii=False,
    )


def current_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "author"


def _records(edit: Edit, change: Change, changed: Difference) -> Iterator[Row]:
    for order, decision in enumerate(edit.made):
        yield Row(
            nodes.Finding if isinstance(decision.body, Finding) else nodes.Decision,
            id=decision.id,
            name=decision.body.kind.replace("_", " "),
            kind=decision.body.kind,
            body=dump_body(decision.body),
            source=decision.source,
            revision=change.revision,
            order=order,
            active=True,
        )
    for name, draft in edit.drafts.items():
        if draft is not None:
            yield Row(
                nodes.Draft, id=draft.id, name=f"{name}, revision {change.revision}", packed=draft.pack()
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
    )


def _entity_of(row: Row) -> str | None:
    field = "id" if issubclass(row.node, nodes.Entity) else "subject" if row.node is nodes.Fact else "entity"
    return row.values.get(field)
