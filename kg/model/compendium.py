"""The input of every export format. It is already filtered to the view, so formats check nothing."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import JsonValue

from kg.model.bible import Belief, Claim, Conflict, Entity, Excerpt, Fact, Named

Fields = Mapping[str, JsonValue]


@dataclass(frozen=True, slots=True)
class OriginalEntry:
    """A lorebook's entry as it was imported, with the author's later edits."""

    book: str
    fields: Fields


@dataclass(frozen=True, slots=True)
class Article:
    """All that an export may say about one entity."""

    entity: Entity
    synopsis: str
    # The most important first.
    facts: tuple[Fact, ...]
    fate: Fact | None
    excerpts: tuple[Excerpt, ...]
    claims: tuple[Claim, ...]
    beliefs: tuple[Belief, ...]
    # Others' facts that tie them to this entity, where none of its own says so.
    ties: tuple[Fact, ...]
    # The lorebook entries that it was made from, and the names that those gave it.
    lore: tuple[OriginalEntry, ...]
    lore_names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ChapterCast:
    label: str
    present: tuple[Named, ...]


@dataclass(frozen=True, slots=True)
class Compendium:
    title: str
    # Whose view it is, and how far it goes, in a sentence.
    scope: str
    # The most mentioned first.
    articles: tuple[Article, ...]
    chapters: tuple[ChapterCast, ...]
    conflicts: tuple[Conflict, ...]
    # The entries of lorebooks that are about no entity, and the books' own settings.
    housekeeping: tuple[Fields, ...]
    lore_settings: Fields
