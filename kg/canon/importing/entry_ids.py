"""Give an entry the id of the entity that it describes, so that importing notes changes no id."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.rulings import Rulings
from kg.canon.revisions.binding import WHO_FIELDS
from kg.canon.revisions.decision_diff import entry_id
from kg.model.decisions import SPLIT_ID_PREFIX, Body, Decision
from kg.model.entries import EntityEntry, Model
from kg.model.ids import is_generated
from kg.model.reading import Reading
from kg.model.text import name_key

M = TypeVar("M", bound=Model)


def with_ids_of_entities(
    bodies: Sequence[Body], source: str, inputs: StoryInputs, read: Callable[[StoryInputs], Reading] | None
) -> list[Body]:
    """Only ids that we generated are replaced. `read` reads the story as it would be with these entries."""
    entries = {b.id: b for b in bodies if isinstance(b, EntityEntry) and b.id and is_generated(b.id)}
    own = [d.body for d in inputs.decisions if d.source == source and isinstance(d.body, EntityEntry)]
    taken = {entry_id(body) for body in bodies}
    last_time = {name_key(entry.name): entry.id for entry in reversed(own) if entry.id not in taken}
    new = {key: entry for key, entry in entries.items() if all(key != one.id for one in own)}
    ids = {key: was for key, entry in new.items() if (was := last_time.pop(name_key(entry.name), None))}
    if read and new.keys() - ids.keys():
        others = [decision for decision in inputs.decisions if decision.source != source]
        added = (Decision(str(n), _with_ids(body, ids), source) for n, body in enumerate(bodies))
        decisions = sorted([*others, *added], key=lambda decision: decision.source is None)
        following = replace(inputs, decisions=tuple(decisions))
        ids |= _ids_of_read_entities(read(following), following, new.keys() - ids.keys())
    return [_with_ids(body, ids) for body in bodies]


def _ids_of_read_entities(reading: Reading, inputs: StoryInputs, wanted: set[str]) -> dict[str, str]:
    """For each wanted entry, the stored entity that most of its names in the text belong to."""
    entries = list(Rulings(inputs.decisions).by_id(EntityEntry))
    used, ids = set(entries), {}
    for entity in reading.entities.values():
        if entity.known is not None and entity.known < len(entries) and entries[entity.known] in wanted:
            uses: Counter[str] = Counter()
            for name in entity.names:
                uses.update(inputs.name_uses.get(name_key(name), {}))
            best = next((key for key, _ in uses.most_common(1)), None)
            if best and best not in used and not best.startswith(SPLIT_ID_PREFIX):
                ids[entries[entity.known]] = best
                used.add(best)
    return ids


def _with_ids(body: M, ids: Mapping[str, str]) -> M:
    def replaced(field: str, value: object) -> object:
        if isinstance(value, Model):
            return _with_ids(value, ids)
        if isinstance(value, tuple):
            return tuple(replaced(field, part) for part in value)
        return ids.get(value, value) if isinstance(value, str) and field in ("id", *WHO_FIELDS) else value

    return body.model_copy(update={field: replaced(field, value) for field, value in body}) if ids else body
