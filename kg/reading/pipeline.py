"""Run the reader's stages over a whole story. The same text and hints always give the same reading."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kg.model.progress import SILENT, Progress
from kg.model.reading import Hints, Reading, SceneInput
from kg.reading.book import Book, BookScene
from kg.reading.cast import find_cast, find_things
from kg.reading.claims import find_claims
from kg.reading.declared_speakers import add_declared_speakers
from kg.reading.details import count_words, find_details
from kg.reading.discourse import follow_people
from kg.reading.encoder.marking import mark_scenes
from kg.reading.parse import parse_scenes
from kg.reading.quotes import find_quotes
from kg.reading.scene_cache import SceneCache
from kg.runtime.memory import collector_paused

# Stored with each story, which is read again when it differs. Change it whenever a reading may change.
VERSION = "6"


@collector_paused()
def read(
    scenes: Sequence[SceneInput],
    *,
    hints: Hints | None = None,
    cache_folder: Path | None = None,
    scene_cache: SceneCache | None = None,
    progress: Progress = SILENT,
) -> Reading:
    """`cache_folder` keeps each scene's parse and marks, and `scene_cache` the results of later steps."""
    book = resolved_book(
        scenes, hints=hints, cache_folder=cache_folder, scene_cache=scene_cache, progress=progress
    )
    if book.english:
        for scene in book.scenes:
            _drop_conditional_marks(scene)
        find_claims(book)
        find_details(book)
    for scene in book.scenes:
        scene.found.mentions.sort(key=lambda mention: mention.start)
    found = [scene.found for scene in book.scenes]
    return Reading(book.entities, found, book.likenesses, book.notices, count_words(book))


def resolved_book(
    scenes: Sequence[SceneInput],
    *,
    hints: Hints | None = None,
    cache_folder: Path | None = None,
    scene_cache: SceneCache | None = None,
    progress: Progress = SILENT,
) -> Book:
    """Run every step before the claims: entities, mentions, speakers and presence."""
    book = marked_book(scenes, hints=hints, cache_folder=cache_folder, progress=progress)
    book.cache = scene_cache or book.cache
    progress.step("Reading")
    find_cast(book)
    if book.english:
        follow_people(book)
    add_declared_speakers(book)
    if book.english:
        find_things(book)
    return book


def marked_book(
    scenes: Sequence[SceneInput],
    *,
    hints: Hints | None = None,
    cache_folder: Path | None = None,
    progress: Progress = SILENT,
) -> Book:
    """Run the first steps: parse each scene, run the network over it and find its quoted spans."""
    parses = parse_scenes([scene.text for scene in scenes], cache_folder=cache_folder, progress=progress)
    marks = mark_scenes(parses, cache_folder=cache_folder, progress=progress)
    book = Book(
        [
            BookScene(index, scene.chapter, scene.chapter_title, parsed, scene.voices, own)
            for index, (scene, parsed, own) in enumerate(zip(scenes, parses, marks, strict=True))
        ],
        hints or Hints(),
    )
    find_quotes(book)
    return book


def _drop_conditional_marks(scene: BookScene) -> None:
    tokens = scene.parsed.tokens
    for start, end in scene.voices.conditional:
        kept = [m for m in scene.marks.statements if not start <= tokens[m.anchor].start < end]
        scene.marks = replace(scene.marks, statements=kept)
