"""The lorebook entries, as they were written, that an export may hold."""

from collections import defaultdict

from pydantic import JsonValue

from kg.canon.base.story_inputs import load_decisions
from kg.canon.derive.rulings import Rulings
from kg.canon.knowledge.selection import Selection
from kg.canon.views.view_filter import ViewFilter
from kg.formats.lore.learned_block import without_block
from kg.model.bible import Entity
from kg.model.compendium import Fields, OriginalEntry
from kg.model.entries import EntityEntry
from kg.model.lore import TEXT, TITLE, LoreRecord, LoreSettings

# SillyTavern's copy of the card's book that a lorebook was made from, with every entry that it ever had.
_COPY_OF_ENTRIES = "originalData"


class OriginalLore:
    """The imported entries and settings that a view may show."""

    def __init__(self, view_filter: ViewFilter, selection: Selection) -> None:
        decisions = load_decisions(view_filter.store, view_filter.story)
        self._is_private = not view_filter.spoiler_safe and selection.character is None
        self._has_manuscript = bool(view_filter.outline.scenes)
        self._rulings = Rulings(decisions)
        self._entries = self._rulings.by_id(EntityEntry)
        self._as_imported = Rulings(decision for decision in decisions if decision.source).by_id(EntityEntry)
        self._shown: dict[str, list[LoreRecord]] = defaultdict(list)
        in_view = {entity.id for entity in selection.entities}
        open_books, closed_books = set(), set()
        for record in self._rulings.of(LoreRecord):
            if record.entity not in self._entries:
                continue
            entity = view_filter.cast.shown(record.entity)
            if record.entity in selection.entries and entity in in_view:
                self._shown[entity].append(record)
                open_books.add(record.book)
            else:
                closed_books.add(record.book)
        self._open_books = open_books - closed_books
        self._is_all_open = selection.character is None and (
            self._is_private or not view_filter.outline.scenes
        )

    def entries_of(self, entity: Entity) -> tuple[OriginalEntry, ...]:
        return tuple(OriginalEntry(one.book, self._as_edited(one)) for one in self._shown[entity.id])

    def names_of(self, entity: Entity) -> tuple[str, ...]:
        """The names and aliases that were read from its entries."""
        entries = filter(None, (self._as_imported.get(one.entity or "") for one in self._shown[entity.id]))
        return tuple(name for entry in entries for name in (entry.name, *entry.aliases))

    def housekeeping(self) -> tuple[Fields, ...]:
        records = self._rulings.of(LoreRecord)
        return tuple(record.fields for record in records if not record.entity and self._is_open(record.book))

    def settings(self) -> Fields:
        """The books' own settings. Where they differ, the first book wins."""
        settings: dict[str, JsonValue] = {}
        for book in self._rulings.of(LoreSettings):
            if self._is_open(book.book):
                settings = book.fields | settings
        if not self._is_private:
            settings.pop(_COPY_OF_ENTRIES, None)
        return settings

    def _is_open(self, book: str) -> bool:
        """A book's settings and housekeeping may mention any entry, so they need all its entries in view."""
        return self._is_all_open or book in self._open_books

    def _as_edited(self, record: LoreRecord) -> Fields:
        fields, entry = dict(record.fields), self._entries[record.entity or ""]
        text = without_block(str(fields[TEXT]))
        if (entry.synopsis or "") != text.strip():
            fields[TEXT] = entry.synopsis or ""
        elif self._has_manuscript:
            # An earlier export's learned block may be outdated, or a spoiler in this view.
            fields[TEXT] = text
        if entry.name != self._as_imported.get(record.entity or "", entry).name:
            fields[TITLE] = entry.name
        return fields
