"""Read the story with the author's hints, or reuse the last reading if neither has changed."""

import pickle
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from kg.canon.derive.contested_aliases import without_contested_aliases
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import Timeline
from kg.model.decisions import EntityEdit, Speaker, Viewpoint
from kg.model.entries import EntityEntry, EntityRef, Who
from kg.model.ids import content_id
from kg.model.progress import Progress
from kg.model.reading import Hints, KnownEntity, Reading, SceneInput, SceneReading
from kg.model.vocabulary import EntityType
from kg.reading import pipeline
from kg.reading.scene_cache import SceneCache
from kg.runtime.files import replacing
from kg.runtime.memo import Uncompared, memoize_each, memoize_last, reuse
from kg.runtime.pickling import dumps

PARSES = "parses"
_FILE_VERSION = 4


def read_story(timeline: Timeline, rulings: Rulings, folder: Path, progress: Progress) -> Reading:
    written = [scene for scene in timeline.scenes if scene.chapter.written]
    unwritten = [SceneReading() for _ in timeline.scenes[len(written) :]]
    if not written:
        return Reading({}, unwritten)
    numbers = {chapter.id: number for number, chapter in enumerate(timeline.chapters)}
    scenes = [SceneInput(s.text, numbers[s.chapter.id], s.chapter.title, s.written.voices) for s in written]
    reading = _read(scenes, _hints(timeline, rulings), pipeline.VERSION, folder, Uncompared(progress))
    # The caller may replace a scene's lists, and add entities.
    return replace(reading, entities=dict(reading.entities), scenes=[*map(copy, reading.scenes), *unwritten])


@memoize_last
def _read(
    scenes: list[SceneInput], hints: Hints, version: str, folder: Path, progress: Uncompared[Progress]
) -> Reading:
    path = folder / f"{content_id('reading', scenes, hints, version, _FILE_VERSION)}.pickle"
    if stored := _load(path):
        reading: Reading = stored[0]
        reading.scenes = list(map(pickle.loads, stored[1]))
        return reading
    reading = _read_changes(scenes, hints, version, folder, progress.value)
    reading.scenes = [reuse(scene, found) for scene, found in zip(scenes, reading.scenes, strict=True)]
    for outdated in folder.glob("reading-*.pickle"):
        outdated.unlink(missing_ok=True)
    pickled = list(map(_pickled, scenes, reading.scenes))
    _keep(path, (replace(reading, scenes=[]), pickled))
    return reading


def _read_changes(
    scenes: list[SceneInput], hints: Hints, version: str, folder: Path, progress: Progress
) -> Reading:
    path = folder / "scene-steps.pickle"
    cache = SceneCache((_load(path) or {}).get(version, {}))
    reading = pipeline.read(
        scenes, hints=hints, cache_folder=folder / PARSES, scene_cache=cache, progress=progress
    )
    _keep(path, {version: cache.used})
    return reading


def _keep(path: Path, value: object) -> None:
    """Straight to the file, since a novel's takes tens of megabytes."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, durable=False) as stream:
            pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)


def _load(path: Path) -> Any:
    try:
        with path.open("rb") as stream:
            return pickle.load(stream)
    except (OSError, pickle.UnpicklingError, EOFError):
        return None


@memoize_each
def _pickled(_scene: SceneInput, found: SceneReading) -> bytes:
    return dumps(found)


def _hints(timeline: Timeline, rulings: Rulings) -> Hints:
    entries = rulings.by_id(EntityEntry)

    def name(who: Who) -> str:
        return who.names[0] if isinstance(who, EntityRef) else entries[who].name if who in entries else who

    texts = [scene.text for scene in timeline.scenes]
    # Entries come first, in their order: the cast finds them again by their index.
    known = [
        without_contested_aliases(KnownEntity(e.type, (e.name, *e.aliases)), texts) for e in entries.values()
    ]
    added: dict[str, KnownEntity] = {}
    for edit in rulings.of(EntityEdit):
        kind = edit.type or (edit.entity.type if isinstance(edit.entity, EntityRef) else EntityType.CHARACTER)
        main = name(edit.entity)
        key = edit.entity.id if isinstance(edit.entity, EntityRef) else edit.entity
        if key in entries:
            index = list(entries).index(key)
            known[index] = KnownEntity(
                kind if edit.type else known[index].type, (*known[index].names, *edit.add_aliases)
            )
        elif edit.add_aliases or edit.type or main in added:
            names = (*(added[main].names if main in added else (main,)), *edit.add_aliases)
            added[main] = KnownEntity(
                kind, tuple(n for n in names if n not in edit.remove_aliases) or (main,)
            )
    chosen = {s.index: s.written.voices.viewpoint for s in timeline.scenes if s.written.voices.viewpoint}
    chosen |= {s.index: name(r.character) for r in rulings.of(Viewpoint) for s in timeline.scenes_of(r.scene)}
    speakers = [(timeline.find(r.line), name(r.character)) for r in rulings.of(Speaker)]
    return Hints(
        (*known, *added.values(), *_named_by_files(timeline, [*known, *added.values()])),
        tuple(chosen.items()),
        tuple((span.scene.index, (span.start + span.end) // 2, who) for span, who in speakers if span),
    )


def _named_by_files(timeline: Timeline, known: list[KnownEntity]) -> list[KnownEntity]:
    """Speakers and viewpoints are characters, though the prose may never name them."""
    characters = (entry for entry in known if entry.type is EntityType.CHARACTER)
    entered = {name.casefold() for entry in characters for name in entry.names}
    names = {name.casefold(): name for scene in timeline.scenes for name in scene.written.voices.names}
    return [KnownEntity(EntityType.CHARACTER, (name,)) for key, name in names.items() if key not in entered]
