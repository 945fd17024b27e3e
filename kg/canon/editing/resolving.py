"""Apply an entry: add it to the entity that it describes, or as a new one."""

from dataclasses import replace
from datetime import UTC, datetime

from kg.canon.base.users import current_user
from kg.canon.derive.bible import Bible
from kg.canon.editing.editor import Editor
from kg.canon.revisions.writing import Edit
from kg.canon.views.resolution import UNSURE_FROM, aliases_among_keys
from kg.formats.lore.entity_types import described_type, guessed_type
from kg.graph import nodes
from kg.graph.writer import GraphDiff
from kg.model.bible import Entity
from kg.model.decisions import Rejection
from kg.model.entries import EntityEntry, EntityRef
from kg.model.errors import ConflictError
from kg.model.ids import random_id
from kg.model.resolution import IncomingEntry, Outcome, Resolution
from kg.model.text import name_key

_NO_CHANGE = Edit("resolve", "Resolved an entry")


def plan_resolution(editor: Editor, entry: IncomingEntry, resolution: Resolution) -> Edit:
    if resolution.entity:
        entity = editor.view_filter.cast.entities[resolution.entity.id]
        return _plan_addition(editor, entry, entity, resolution.synopsis)
    return _plan_new_entity(editor, entry, resolution) if resolution.outcome is Outcome.NEW else _NO_CHANGE


def _plan_addition(editor: Editor, entry: IncomingEntry, entity: Entity, synopsis: str) -> Edit:
    known = {name_key(name) for name in (entity.name, *entity.aliases)}
    names = (entry.name, *aliases_among_keys(entry, entity.type))
    changes: dict[str, object] = {}
    if added := [name for name in names if name_key(name) not in known]:
        changes["add_aliases"] = added
    if synopsis != (entity.note or "").strip():
        changes["synopsis"] = editor.joined_synopsis(entity, entry.text)
    return editor.add_to_entity(entity.id, changes) if changes else _NO_CHANGE


def _plan_new_entity(editor: Editor, entry: IncomingEntry, resolution: Resolution) -> Edit:
    """The author has ruled out any likely candidate, so the scan must not merge it with the new entity."""
    kind = entry.type or described_type(entry.name, entry.text, entry.keys) or guessed_type(entry.name)
    new = EntityRef(id=random_id("e"), type=kind, names=(entry.name, *aliases_among_keys(entry, kind)))
    added = EntityEntry(
        id=new.id, name=entry.name, type=kind, aliases=new.names[1:], synopsis=resolution.synopsis or None
    )
    ref = editor.view_filter.cast.ref
    rejections = [
        Rejection(entity=ref(one.entity.id), other=new, by=current_user(), at=datetime.now(UTC))
        for one in resolution.candidates
        if one.score >= UNSURE_FROM
    ]

    def refuse_takeover(bible: Bible, _diff: GraphDiff) -> None:
        """An entry becomes the entity that the text calls by its name."""
        ids = {row.values["id"] for row in bible.rows if issubclass(row.node, nodes.Entity)}
        if taken := next((one.entity for one in resolution.candidates if one.entity.id not in ids), None):
            raise ConflictError(
                f"The text's {taken.name} would be read as this entry, so it was not added. "
                f"Give it a name of its own, or split {taken.name}."
            )

    edit = editor.plan("add", f"Added the {kind} {entry.name}", [added, *rejections], items=[new.id])
    return replace(edit, verify=refuse_takeover)
