"""Where words stand in the text, who says them, and the quantities that they state."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Citation, Named, Position
from kg.model.reading import SpeechKind

_BARS = "·▁▂▃▄▅▆▇█"
_STRIP_COLUMNS = 80


@dataclass(frozen=True, slots=True)
class Hit:
    """Some words of the text, in their sentence. For a character's line, the words are the whole quote."""

    chapter: int | None
    file: str | None
    # The line of `file` on which the words start.
    line: int | None
    quote: str
    position: Position
    # The quote's span in the scene's text. It is empty for a heading.
    start: int
    end: int
    words: str
    # Where the words start in the quote.
    offset: int
    # None in narration.
    speech: SpeechKind | None = None
    speaker: Named | None = None
    # The speaker is inferred from the turns of the conversation, or from a doubtful pronoun.
    guessed: bool = False

    @property
    def evidence(self) -> Citation:
        return Citation(self.position, self.quote, self.start, self.end, self.file, self.line)

    def parts(self) -> tuple[str, str, str]:
        """The quote before the words, the words, and the rest."""
        return self.quote[: self.offset], self.words, self.quote[self.offset + len(self.words) :]


@dataclass(frozen=True, slots=True)
class ChapterCount:
    """One column of the strip across the chapters."""

    # The chapter's first scene.
    position: Position
    count: int


def text_strip(chapters: Sequence[ChapterCount]) -> str:
    """One bar for each chapter, or for each few of a long book. Some chapter must have a hit."""
    step = math.ceil(len(chapters) / _STRIP_COLUMNS)
    counts = [sum(one.count for one in chapters[n : n + step]) for n in range(0, len(chapters), step)]
    return "".join(_BARS[math.ceil(count / max(counts) * (len(_BARS) - 1))] for count in counts)


@dataclass(frozen=True, slots=True)
class MentionStrip:
    """How often an entity is mentioned in each chapter, by name or pronoun."""

    entity: Named
    chapters: tuple[ChapterCount, ...]


@dataclass(frozen=True, slots=True)
class Concordance:
    hits: tuple[Hit, ...]
    # Every chapter of the view, including those with no hit.
    chapters: tuple[ChapterCount, ...]


@dataclass(frozen=True, slots=True)
class FormOfAddress:
    """What one character calls another to their face."""

    speaker: Named
    addressee: Named
    words: str
    count: int
    first: Hit
    last: Hit
    # The speaker of every use is guessed, or it is one use of a term that does not say who is meant.
    guessed: bool


class QuantityKind(StrEnum):
    AGE = "age"
    MEASURE = "measure"
    MONEY = "money"
    # Pounds, where the sentence does not say which.
    MONEY_OR_WEIGHT = "money_or_weight"
    DATE = "date"
    DURATION = "duration"
    COUNT = "count"


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number with its unit, which are the `words` of the hit."""

    entity: Named
    kind: QuantityKind
    hit: Hit
    # It is part of a fact, claim or excerpt of the entity. Otherwise its sentence only mentions the entity.
    stated: bool
