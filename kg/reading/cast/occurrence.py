"""A normalised name, one occurrence of it, and the group of occurrences that becomes an entity."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from kg.model.names import TITLES, Title
from kg.model.vocabulary import EntityType
from kg.reading.book import BookScene
from kg.reading.cast.lexicon import fold
from kg.reading.encoder.scheme import TYPES
from kg.reading.tokens import Token


class FoldedName(NamedTuple):
    """A name without case or accents: "Mr. John Ash" is ("mr", ("john", "ash")). "Doctor" is ("dr", ())."""

    title: str
    words: tuple[str, ...]

    @classmethod
    @lru_cache(maxsize=65_536)
    def of(cls, text: str) -> FoldedName:
        words = [fold(word) for word in text.replace(".", ". ").split()]
        if words and all(part in TITLES for part in words[0].split("-")):  # "Major-General"
            words[:1] = words[0].split("-")
        titles: list[Title] = []
        # In "Mrs. King" the second word is the surname.
        while words and words[0] in TITLES and not (titles and len(words) == 1 and " " in text):
            titles.append(TITLES[words.pop(0)])
        title = next((title for title in titles if title.gender), titles[-1] if titles else None)
        return cls(title.word if title else "", tuple(words))

    @property
    def gender(self) -> str | None:
        return TITLES[self.title].gender if self.title else None


@dataclass(slots=True, eq=False)
class NameOccurrence:
    """One place where the text uses a name, or a noun that may become an entity."""

    scene: BookScene
    first: Token
    last: Token
    end: int
    # As it is written, in normal case.
    text: str
    name: FoldedName
    # The index of the author's entry that has this name.
    known: int | None = None
    # It refers to its entity here but is not one of its names, as "the captain" when there are several.
    is_description: bool = False

    @property
    def head(self) -> Token:
        """The token that links the name to the rest of its sentence in the parse."""
        token = self.last
        while token.head is not token and self.first.index <= token.head.index <= self.last.index:
            token = token.head
        return token

    @property
    def position(self) -> tuple[int, int]:
        return self.scene.index, self.first.index

    @property
    def indexes(self) -> range:
        return range(self.first.index, self.last.index + 1)

    @property
    def type_chances(self) -> list[float]:
        """The network's chance that it is a name of each of `scheme.TYPES`."""
        if self.first is self.last and (own := self.scene.marks.names.get(self.first.index)):
            return own
        marked = [own for index in self.indexes if (own := self.scene.marks.names.get(index))]
        return [sum(column) / len(self.indexes) for column in zip([0.0] * len(TYPES), *marked, strict=True)]

    def surrounds(self, other: NameOccurrence) -> bool:
        inside = other.first.index in self.indexes and other.last.index in self.indexes
        return inside and self.indexes != other.indexes

    @property
    def spoken(self) -> bool:
        return self.first.index in self.scene.speech_at

    def before(self, steps: int = 1) -> str:
        return self._word(self.first.index - steps)

    def after(self, steps: int = 1) -> str:
        return self._word(self.last.index + steps)

    def _word(self, index: int) -> str:
        """A neighbouring word of the same paragraph in lower case, or ""."""
        tokens = self.scene.parsed.tokens
        if not 0 <= index < len(tokens):
            return ""
        token = tokens[index]
        return token.lower if token.sentence.paragraph == self.first.sentence.paragraph else ""


@dataclass(slots=True, eq=False)
class OccurrenceGroup:
    """The occurrences of one entity."""

    type: EntityType
    occurrences: list[NameOccurrence] = field(default_factory=list)
    gender: str | None = None
    known: int | None = None

    @property
    def names(self) -> Counter[FoldedName]:
        return Counter(occurrence.name for occurrence in self.occurrences)


def is_joined_by_underscore(scene: BookScene, offset: int) -> bool:
    """An underscore at this offset joins two words into one: "red_basket"."""
    around = scene.parsed.text[offset - 1 : offset + 2]
    return len(around) == 3 and around[1] == "_" and around[::2].isalnum()
