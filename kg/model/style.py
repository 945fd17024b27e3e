"""The author's style rules, their breaches, and the style sheet that is drafted from the book."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Entity, Position
from kg.model.concordance import FormOfAddress, Hit, MentionStrip, Quantity
from kg.model.first_look import LookItem
from kg.model.summaries import SceneSummary
from kg.model.threads import LooseThread


@dataclass(frozen=True, slots=True)
class StyleRule:
    """A term or voice rule as it is shown."""

    id: str
    text: str
    reason: str | None


@dataclass(frozen=True, slots=True)
class Breach:
    rule: StyleRule
    hit: Hit


@dataclass(frozen=True, slots=True)
class WordUse:
    """One way of writing a word."""

    words: str
    count: int
    first: Hit


class VariantKind(StrEnum):
    SPELLING = "spelling"
    HYPHENS = "hyphens"
    CAPITALS = "capitals"
    NUMBERS = "numbers"


@dataclass(frozen=True, slots=True)
class Variants:
    """A word that the book writes in more than one way."""

    kind: VariantKind
    # The commonest first.
    forms: tuple[WordUse, ...]


@dataclass(frozen=True, slots=True)
class ListedName:
    entity: Entity
    # None if only the author's notes have it.
    first: Hit | None


@dataclass(frozen=True, slots=True)
class StyleSheet:
    """Its lists are in alphabetical order, apart from the rules, which are in the order made."""

    # Empty in a spoiler-safe view, like the author's other notes.
    rules: tuple[StyleRule, ...]
    variants: tuple[Variants, ...]
    names: tuple[ListedName, ...]
    # Recurring words that are in no name and not in the English dictionary.
    invented: tuple[WordUse, ...]


@dataclass(frozen=True, slots=True)
class CopyeditExport:
    """All that the exports have for a copy editor."""

    story: str
    # None for the whole story.
    position: Position | None
    sheet: StyleSheet
    breaches: Sequence[Breach]
    strips: Sequence[MentionStrip]
    forms: Sequence[FormOfAddress]
    quantities: Sequence[Quantity]
    outline: Sequence[SceneSummary]
    timeline: Sequence[SceneSummary]
    threads: Sequence[LooseThread]
    first_look: Sequence[LookItem]
