"""Resolve narrators, pronouns, speakers and presence, in the order in which each needs the others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kg.reading.book import Book
from kg.reading.discourse.characters import Characters
from kg.reading.discourse.dialogue_pass import SoFar, resolve_dialogue
from kg.reading.discourse.narration_pass import Narration, SceneSetting, resolve_narration
from kg.reading.discourse.narrators import find_narrators
from kg.reading.discourse.referents import Ranker
from kg.reading.discourse.relations import KnownRelations
from kg.reading.discourse.speech_styles import speech_styles
from kg.reading.scene_cache import book_wide


def follow_people(book: Book, rank: Ranker | None = None) -> None:
    """Fill in narrators, pronouns, speakers, presence and hearers. `rank` replaces the shipped weights.

    Pronouns and speakers each help to find the other, so the narration is resolved before and after.
    Each pass hands a small summary from scene to scene, so an edit reaches only the next few scenes.
    """
    find_narrators(book)
    characters, relations = Characters(book), KnownRelations(book.entities.values())
    shared = book_wide(characters), book_wide(relations)
    settings = list(_settings(book, characters, rank))

    narrations: list[Narration] = []
    for scene, setting in zip(book.scenes, settings, strict=True):
        recent = narrations[-1].recent if narrations else []
        narrations.append(book.cache.run(resolve_narration, scene, setting, recent, *shared))
        relations.learn(narrations[-1].descriptions)

    styles = book_wide(speech_styles([narration.spoken for narration in narrations]))
    so_far = SoFar()
    for scene, setting, narration in zip(book.scenes, settings, narrations, strict=True):
        if _opens_chapter(book, scene.index):
            so_far = replace(so_far, in_flashback=None)
        outcome, so_far = book.cache.run(
            resolve_dialogue, scene, setting, narration.resolutions, so_far, *shared, styles
        )
        outcome.add_to(scene)
    book.cache.note_scenes_changed(book.scenes)


def _settings(book: Book, characters: Characters, rank: Ranker | None) -> Iterator[SceneSetting]:
    viewpoints = {index: characters.named(name) for index, name in book.hints.viewpoints}
    speakers = defaultdict(list)
    for index, offset, name in book.hints.speakers:
        speakers[index].append((offset, name))
    for index, scene in enumerate(book.scenes):
        starts_afresh = _opens_chapter(book, index) and not scene.voices.author
        yield SceneSetting(starts_afresh, viewpoints.get(index), speakers[index], rank)


def _opens_chapter(book: Book, index: int) -> bool:
    return index == 0 or book.scenes[index - 1].chapter != book.scenes[index].chapter
