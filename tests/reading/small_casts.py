"""Find the cast of a small story, and ask about it by name."""

import atexit
from pathlib import Path
from tempfile import TemporaryDirectory

from kg.model.reading import Hints, KnownEntity, SceneInput
from kg.model.vocabulary import EntityType
from kg.reading.pipeline import resolved_book

NOVEL = "The rain fell on and on, and nobody spoke of it at all. " * 600
# A scene that several tests have, such as NOVEL, is parsed and marked once.
_CACHE = TemporaryDirectory()
atexit.register(_CACHE.cleanup)
_DEEDS = (
    "opened the window",
    "looked out at the rain",
    "laughed at the joke",
    "sat down by the fire",
    "wrote for an hour",
    "walked along the river",
    "was tired by evening",
    "came home late",
    "said nothing for a while",
    "listened to the wind",
    "waited at the gate",
)


def deeds(*names, times):
    """A paragraph for each name in turn. They vary, since the network misreads one sentence repeated."""
    return "".join(f"{name} {_DEEDS[n % len(_DEEDS)]}.\n\n" for n, name in enumerate(names * times))


def cast(*texts, known=()):
    scenes = [SceneInput(text, n) for n, text in enumerate(texts)]
    return resolved_book(scenes, hints=Hints(tuple(known)), cache_folder=Path(_CACHE.name))


def types(book):
    return {entity.names[0]: entity.type for entity in book.entities.values()}


def characters(book):
    return {frozenset(entity.names) for entity in book.entities.values() if entity.type == "character"}


def entity_named(book, name):
    [entity] = [entity for entity in book.entities.values() if name in entity.names]
    return entity


def entry(kind, *names):
    return KnownEntity(EntityType(kind), names)
