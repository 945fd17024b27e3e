"""Adjust a notes file's entries to the story that it is imported into."""

from collections.abc import Callable, Sequence

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.views.visible_cast import VisibleCast
from kg.model.decisions import Body
from kg.model.entries import EntityEntry, PlacedEntry, StatementEntry
from kg.model.lore import LoreRecord
from kg.model.text import name_key
from kg.model.vocabulary import EntityType


def as_background(bodies: Sequence[Body]) -> list[Body]:
    """Mark the entries that have no position as known to readers from the start."""

    def is_unplaced(body: Body) -> bool:
        is_quoted = isinstance(body, StatementEntry) and body.evidence
        return isinstance(body, PlacedEntry) and not (body.since or body.told or is_quoted)

    return [body.model_copy(update={"background": True}) if is_unplaced(body) else body for body in bodies]


def with_known_types(
    bodies: Sequence[Body], inputs: StoryInputs, load_cast: Callable[[], VisibleCast]
) -> list[Body]:
    """Only entities of one type are merged, so a guessed type gives way to a namesake's type."""
    if not any(isinstance(body, LoreRecord) for body in bodies):
        return list(bodies)
    stored = [decision.body for decision in inputs.decisions if decision.source]
    guessed = {b.entity for b in (*stored, *bodies) if isinstance(b, LoreRecord) and b.type_guessed}
    before = {body.id: body.type for body in stored if isinstance(body, EntityEntry)}
    stated = {name_key(b.name): b.type for b in bodies if isinstance(b, EntityEntry) and b.id not in guessed}
    cast = load_cast()

    def settled(entry: EntityEntry) -> EntityType:
        namesakes = [found for found in cast.matching(entry.name) if found.id != entry.id]
        if entry.id not in guessed:
            return next((found.type for found in namesakes if found.id in guessed), entry.type)
        # Keep the type of the last import, so that importing the file again changes nothing.
        known = (stated.get(name_key(entry.name)), before.get(entry.id), *(found.type for found in namesakes))
        return next(filter(None, known), entry.type)

    return [b.model_copy(update={"type": settled(b)}) if isinstance(b, EntityEntry) else b for b in bodies]
