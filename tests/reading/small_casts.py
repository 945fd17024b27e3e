"""Find the cast of a small story, and ask about it by name."""

from kg.model.reading import Hints, KnownEntity
from kg.model.vocabulary import EntityType
from kg.reading.book import Book, Scene
from kg.reading.cast import find_cast
from kg.reading.parse import parse_scenes
from kg.reading.quotes import find_quotes

NOVEL = "The rain fell on and on, and nobody spoke of it at all. " * 600


def cast(*texts, known=()):
    scenes = [Scene(index, index, "", parsed) for index, parsed in enumerate(parse_scenes(texts))]
    book = Book(scenes, Hints(tuple(known)))
    find_quotes(book)
    find_cast(book)
    return book


def types(book):
    return {entity.names[0]: entity.type for entity in book.entities.values()}


def characters(book):
    return {frozenset(entity.names) for entity in book.entities.values() if entity.type == "character"}


def entity_named(book, name):
    [entity] = [entity for entity in book.entities.values() if name in entity.names]
    return entity


def entry(kind, *names):
    return KnownEntity(EntityType(kind), names)
