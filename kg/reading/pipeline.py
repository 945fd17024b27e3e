"""Run the reader's stages over a whole story. The same text and hints always give the same reading."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kg.model.progress import SILENT, Progress
from kg.model.reading import Hints, Reading, SceneInput
from kg.reading.book import Book, Scene
from kg.reading.cast import find_cast
from kg.reading.claims import find_claims
from kg.reading.credits import credit_voices
from kg.reading.discourse import follow_people
from kg.reading.parse import parse_scenes
from kg.reading.quotes import find_quotes

# Stored with each story, which is read again when it differs. Change it whenever a reading may change.
VERSION = "1"


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects that all stay alive, so scanning them for garbage is wasted time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read(
    scenes: Sequence[SceneInput],
    *,
    hints: Hints | None = None,
    cache_folder: Path | None = None,
    progress: Progress = SILENT,
) -> Reading:
    parses = parse_scenes([scene.text for scene in scenes], cache_folder=cache_folder, progress=progress)
    book = Book(
        [
            Scene(index, scene.chapter, scene.chapter_title, parsed, scene.voices)
            for index, (scene, parsed) in enumerate(zip(scenes, parses, strict=True))
        ],
        hints or Hints(),
    )
    progress.step("Reading")
    find_quotes(book)
    find_cast(book)
    if book.english:
        follow_people(book)
    credit_voices(book)
    for scene in book.scenes:
        scene.found.mentions.sort(key=lambda mention: mention.start)
    find_claims(book)
    for scene in book.scenes:
        _drop_conditional_claims(scene)
    return Reading(book.entities, [scene.found for scene in book.scenes], book.likenesses, book.notices)


def _drop_conditional_claims(scene: Scene) -> None:
    for start, end in scene.voices.conditional:
        scene.found.claims = [claim for claim in scene.found.claims if not start <= claim.start < end]
