"""Turn a change to an entity into decisions."""

from collections.abc import Mapping, Sequence
from typing import Any

from kg.canon.views.visible_cast import VisibleCast
from kg.model.bible import Entity
from kg.model.decisions import Decision, EntityEdit
from kg.model.entries import EntityEntry, EntityRef
from kg.model.text import name_key
from kg.model.validation import build
from kg.model.vocabulary import Origin

_CONTENT = {"name", "type", "add_aliases", "remove_aliases", "synopsis", "properties"}


def plan_entity_edit(
    cast: VisibleCast,
    key: str,
    changes: Mapping[str, Any],
    entry: EntityEntry | None,
    standing: Sequence[Decision],
) -> tuple[list[EntityEntry | EntityEdit], list[Decision]]:
    """What to make and withdraw. With `entry`, that is rewritten, and the change takes its position.

    An `EntityEdit` has no position, so what it adds stays out of spoiler-safe views until the text has it.
    """
    ref, *absorbed = map(cast.ref, cast.ids([key]))
    changes = _normalised(changes, [name for one in (ref, *absorbed) for name in one.names])
    edit = build(EntityEdit, entity=ref, **{name: changes[name] for name in changes.keys() & _CONTENT})
    placing = {name: changes[name] for name in changes.keys() - _CONTENT}
    gone = set(map(name_key, edit.remove_aliases))
    made: list[EntityEntry | EntityEdit] = [
        EntityEdit(entity=one, remove_aliases=edit.remove_aliases)
        for one in absorbed
        if gone & set(map(name_key, one.names))
    ]
    notes = [d for d in standing if isinstance(d.body, EntityEdit) and _is_note_on(d.body, ref)]
    if not placing and (entry is None or notes):
        return [*made, edit], []
    fields = dict(entry or EntityEntry(id=ref.id, name=ref.names[0], type=ref.type))
    # The entry takes over what earlier edits said, or they would go on overruling it.
    for earlier in [*(d.body for d in notes if isinstance(d.body, EntityEdit)), edit]:
        # An entry takes the mentions of its names, so under this one it would swallow the namesake.
        if any(one.origin is Origin.READ for one in namesakes(cast, key, earlier.name)):
            made.append(EntityEdit(entity=ref, name=earlier.name))
            earlier = earlier.model_copy(update={"name": None})
        elif earlier.name:
            made = [one for one in made if not one.name]
        fields = _applied(fields, earlier)
        if earlier.add_aliases or earlier.remove_aliases:
            made.append(
                EntityEdit(entity=ref, add_aliases=earlier.add_aliases, remove_aliases=earlier.remove_aliases)
            )
    return [build(EntityEntry, **fields | placing), *made], [d for d in notes if d.source is None]


def namesakes(cast: VisibleCast, key: str, name: str | None) -> list[Entity]:
    """The other entities that have this name."""
    return [one for one in cast.matching(name) if one.id != key] if name else []


def warning_of_shared_aliases(cast: VisibleCast, key: str, aliases: Sequence[str]) -> str:
    """A sentence for each alias that takes the text's mentions from another entity, and so may absorb it."""
    return "".join(
        f'. "{alias}" was a name of the {other.type} {other.name}, and may take its mentions'
        for alias in aliases
        for other in namesakes(cast, key, alias)
        if other.mentions and name_key(alias) in map(name_key, (other.name, *other.aliases))
    )


def _normalised(changes: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """Turn `aliases` (the whole list, perhaps as "Jav, Red") into additions and removals."""
    result = dict(changes)
    if "synopsis" in result:
        result["synopsis"] = result["synopsis"] or ""
    if "aliases" in result:
        given = result.pop("aliases") or ()
        aliases = [alias.strip() for alias in given.split(",")] if isinstance(given, str) else given
        result["add_aliases"] = [alias for alias in aliases if alias not in names]
        result["remove_aliases"] = [alias for alias in names[1:] if alias not in aliases]
    return result


def _is_note_on(edit: EntityEdit, ref: EntityRef) -> bool:
    meant = edit.entity.id if isinstance(edit.entity, EntityRef) else edit.entity
    return meant == ref.id and bool(edit.name or edit.type or edit.synopsis is not None or edit.properties)


def _applied(fields: Mapping[str, Any], edit: EntityEdit) -> dict[str, Any]:
    name = edit.name or fields["name"]
    aliases = dict.fromkeys([fields["name"], *fields["aliases"]])
    properties = {**fields["properties"], **edit.properties}
    return dict(fields) | {
        "name": name,
        "type": edit.type or fields["type"],
        "aliases": [alias for alias in aliases if alias != name and alias not in edit.remove_aliases],
        "synopsis": fields["synopsis"] if edit.synopsis is None else edit.synopsis or None,
        "properties": {key: value for key, value in properties.items() if value is not None},
    }
