"""Carry the author's splits out on a reading, before entities get their ids."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from kg.canon.derive.timeline import Timeline
from kg.model.decisions import Split
from kg.model.entries import EntityRef, Who
from kg.model.reading import (
    Presence,
    ReadClaim,
    ReadEntity,
    ReadExcerpt,
    Reading,
    ReadMention,
    ReadSpeech,
    Reveal,
    SceneReading,
)
from kg.model.text import name_key
from kg.runtime.memo import memoize_each

T = TypeVar("T", ReadMention, Presence, ReadSpeech, ReadClaim, ReadExcerpt, Reveal)

_FIELDS = ("entity", "speaker", "addressee", "subject", "other", "by", "source", "guise", "true_self")


def apply_split(reading: Reading, timeline: Timeline, split: Split) -> None:
    keys = {key for who in (split.entity, *split.members) if (key := _key(reading, who))}
    if not keys:
        return
    sources = [entity for key, entity in reading.entities.items() if key in keys]
    aliases = {name_key(alias) for alias in split.aliases}
    names = [name for source in sources for name in source.names if not aliases or name_key(name) in aliases]
    gender = None if aliases else sources[0].gender
    reading.entities[split.new_id] = ReadEntity(split.new_id, sources[0].type, names, gender)
    chosen = {scene.index for anchor in split.scenes for scene in timeline.scenes_of(anchor)}
    for index, scene in enumerate(reading.scenes):
        if index in chosen or not split.scenes:
            reading.scenes[index] = _split_scene((split.new_id, index), scene, keys, aliases)


@memoize_each
def _split_scene(
    split_and_scene: tuple[str, int], scene: SceneReading, keys: Collection[str], aliases: Collection[str]
) -> SceneReading:
    moved = copy(scene)
    _move(moved, keys, split_and_scene[0], _chooser(scene, keys, aliases))
    return moved


def _key(reading: Reading, who: Who) -> str | None:
    names = who.names if isinstance(who, EntityRef) else (who,)
    if isinstance(who, EntityRef) and who.id in reading.entities:
        return who.id
    wanted = set(map(name_key, names))
    shared = Counter(
        {key: len(wanted.intersection(map(name_key, e.names))) for key, e in reading.entities.items()}
    )
    return next((key for key, count in shared.most_common(1) if count), None)


def _chooser(scene: SceneReading, keys: Collection[str], aliases: Collection[str]) -> Callable[[int], bool]:
    """Whether what stands at an offset moves: a pronoun or a claim goes with the last name before it."""
    named = [mention for mention in scene.mentions if mention.entity in keys and mention.name]

    def moves(offset: int) -> bool:
        if not aliases or not named:
            return not aliases
        last = named[max(bisect_right(named, offset, key=lambda mention: mention.start) - 1, 0)]
        return name_key(last.name or "") in aliases

    return moves


def _move(scene: SceneReading, keys: Collection[str], new: str, moves: Callable[[int], bool]) -> None:
    def moved(item: T, offset: int) -> T:
        if not moves(offset):
            return item
        changes: dict[str, Any] = {name: new for name in _FIELDS if getattr(item, name, None) in keys}
        if isinstance(item, ReadSpeech):
            changes["hearers"] = tuple(new if hearer in keys else hearer for hearer in item.hearers)
        return replace(item, **changes)

    scene.speech = [moved(line, _speaker_named_at(scene, line)) for line in scene.speech]
    scene.claims = [
        moved(claim, claim.mention if claim.subject in keys else claim.end) for claim in scene.claims
    ]
    scene.excerpts = [moved(excerpt, _named_during(scene, excerpt)[0]) for excerpt in scene.excerpts]
    scene.reveals = [moved(reveal, reveal.end) for reveal in scene.reveals]
    # If both names are used while the character is present, both characters are present.
    scene.presence = list(
        dict.fromkeys(moved(stay, at) for stay in scene.presence for at in _named_during(scene, stay))
    )
    scene.mentions = [moved(mention, mention.start) for mention in scene.mentions]
    if scene.viewpoint in keys and moves(0):
        scene.viewpoint = new


def _speaker_named_at(scene: SceneReading, line: ReadSpeech) -> int:
    """A speech tag may come just after its line."""
    outside = (
        m.start for m in scene.mentions if m.entity == line.speaker and not line.start <= m.start < line.end
    )
    return min(outside, key=lambda at: min(abs(at - line.start), abs(at - line.end)), default=line.start)


def _named_during(scene: SceneReading, span: Presence | ReadExcerpt) -> list[int]:
    during = [m.start for m in scene.mentions if m.entity == span.entity and span.start <= m.start < span.end]
    return during or [span.start]
