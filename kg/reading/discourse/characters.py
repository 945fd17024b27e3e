"""Look up a book's characters by key or by name."""

from kg.model.reading import ReadEntity
from kg.model.vocabulary import EntityType
from kg.reading.book import Book


class Characters:
    """All that the steps on one scene may ask about the book's entities."""

    def __init__(self, book: Book) -> None:
        self._entities, self._entries = book.entities, book.hints.entities

    def has(self, key: str) -> bool:
        return key in self._entities and self._entities[key].type is EntityType.CHARACTER

    def gender(self, key: str) -> str | None:
        entity = self._entities.get(key)
        return entity.gender if entity else None

    def named(self, name: str) -> str | None:
        """The key of the character with this name. An author's entry that the text never names is added."""
        wanted = name.casefold()
        for entity in self._entities.values():
            if entity.type is EntityType.CHARACTER and wanted in map(str.casefold, entity.names):
                return entity.key
        for index, entry in enumerate(self._entries):
            if entry.type is EntityType.CHARACTER and wanted in map(str.casefold, entry.names):
                entered = next((one.key for one in self._entities.values() if one.known == index), None)
                key = entered or f"(entry {index})"
                self._entities.setdefault(key, ReadEntity(key, entry.type, list(entry.names), known=index))
                return key
        return None
