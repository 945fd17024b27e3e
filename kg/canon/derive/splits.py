"""Carry the author's splits out on a reading, before entities get their ids."""

from collections import Counter
from collections.abc import Collection

from kg.canon.derive.moving import Moves
from kg.canon.derive.timeline import Timeline
from kg.model.decisions import Split
from kg.model.entries import EntityRef, Who
from kg.model.reading import (
    ReadEntity,
    Reading,
    SceneReading,
)
from kg.model.text import name_key
from kg.runtime.memo import memoize_each


def apply_split(reading: Reading, timeline: Timeline, split: Split) -> None:
    keys = {key for who in (split.entity, *split.members) if (key := _key(reading, who))}
    if not keys:
        return
    aliases = {name_key(alias) for alias in split.aliases}
    parted = _already_parted(reading, keys, aliases)
    sources = [entity for key, entity in reading.entities.items() if key in keys | parted]
    names = [name for source in sources for name in source.names if not aliases or name_key(name) in aliases]
    gender = None if aliases else sources[0].gender
    reading.entities[split.new_id] = ReadEntity(split.new_id, sources[0].type, names, gender)
    chosen = {scene.index for anchor in split.scenes for scene in timeline.scenes_of(anchor)}
    for index, scene in enumerate(reading.scenes):
        if index in chosen or not split.scenes:
            reading.scenes[index] = _split_scene((split.new_id, index), scene, keys - parted, parted, aliases)


def _already_parted(reading: Reading, keys: set[str], aliases: set[str]) -> set[str]:
    """The entities that a model or a newer reader has made of the very names that the author split off."""
    names = {key: set(map(name_key, entity.names)) for key, entity in reading.entities.items()}
    missing = aliases.difference(*(names[key] for key in keys))
    return {
        key
        for key, entity in reading.entities.items()
        if aliases
        and entity.known is None
        and names[key] <= aliases
        and (key in keys or names[key] & missing)
    }


@memoize_each
def _split_scene(
    split_and_scene: tuple[str, int],
    scene: SceneReading,
    keys: Collection[str],
    parted: Collection[str],
    aliases: Collection[str],
) -> SceneReading:
    new = split_and_scene[0]
    if not aliases:
        return Moves(scene, {}, dict.fromkeys(keys, new)).applied()
    named = (one for one in scene.mentions if one.entity in keys and one.name)
    by_mention = {one: new if name_key(one.name or "") in aliases else one.entity for one in named}
    return Moves(scene, by_mention, dict.fromkeys(parted, new)).applied()


def _key(reading: Reading, who: Who) -> str | None:
    names = who.names if isinstance(who, EntityRef) else (who,)
    if isinstance(who, EntityRef) and who.id in reading.entities:
        return who.id
    wanted = set(map(name_key, names))
    shared = Counter(
        {key: len(wanted.intersection(map(name_key, e.names))) for key, e in reading.entities.items()}
    )
    return next((key for key, count in shared.most_common(1) if count), None)
