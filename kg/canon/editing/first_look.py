"""Plan the author's answer to an item of First look."""

from collections.abc import Sequence

from kg.canon.editing.editor import Editor
from kg.canon.first_look.items import first_look, last_appearance
from kg.canon.revisions.writing import Edit
from kg.canon.views.facts import facts_with_ids
from kg.model.decisions import Confirmation
from kg.model.entries import FactEntry
from kg.model.errors import ConflictError, NotFoundError
from kg.model.first_look import LookItem, LookKind


def plan_answer(editor: Editor, key: str, *, right: bool) -> Edit:
    item = next((one for one in first_look(editor.view_filter) if one.id == key), None)
    if item is None:
        raise NotFoundError(f'First look has no item "{key}". It may have changed since it was listed.')
    if right and item.confirmed:
        raise ConflictError(f"You have confirmed that already: {item.text}")
    if item.kind is LookKind.PERSON:
        return _confirm_person(editor, item) if right else editor.remove(item.entity.id)
    if not item.facts:
        return _enter_fate(editor, item, alive=right)
    if not right:
        return _as_one(editor, "remove", f"Removed: {item.text}", list(map(editor.remove, item.facts)))
    read = (fact for fact in facts_with_ids(editor.view_filter, item.facts) if not fact.entered)
    return _as_one(editor, "confirm", f"Confirmed: {item.text}", [editor.confirm(fact.id) for fact in read])


def _confirm_person(editor: Editor, item: LookItem) -> Edit:
    cast = editor.view_filter.cast
    person = cast.find(item.entity.id)
    ruling = Confirmation(entity=cast.ref(person.id), names=(person.name, *person.aliases))
    return editor.plan("confirm", f"Confirmed {person.name}", [ruling], items=[item.id])


def _enter_fate(editor: Editor, item: LookItem, *, alive: bool) -> Edit:
    """No sentence is known to tell it, so readers are told only at the end of the story."""
    outline, last = editor.view_filter.outline, last_appearance(editor.view_filter, item.entity.id)
    assert last, "only someone who appears is asked about"
    written = [scene for scene in outline.scenes if scene.chapter.written]
    in_world = sorted(written, key=lambda scene: scene.world_order)
    since = in_world[-1] if alive else in_world[in_world.index(outline.by_id[last.scene]) + 1]
    return editor.add(
        FactEntry(
            entity=item.entity.id,
            text="is alive" if alive else "is dead",
            since=editor.binder.anchor(since.id),
            told=editor.binder.anchor(written[-1].id),
        )
    )


def _as_one(editor: Editor, kind: str, summary: str, edits: Sequence[Edit]) -> Edit:
    made = [decision.body for edit in edits for decision in edit.made]
    withdrawn = {decision.id: decision for edit in edits for decision in edit.withdrawn}
    items = [key for edit in edits for key in edit.items]
    return editor.plan(kind, summary, made, list(withdrawn.values()), items=items)
