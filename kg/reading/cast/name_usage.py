"""One name with all its occurrences, and how the book uses it."""

from collections.abc import Sequence
from functools import cached_property

from kg.model.names import GIVEN_NAMES
from kg.model.vocabulary import EntityType
from kg.reading.cast.cues import speaks
from kg.reading.cast.occurrence import FoldedName, NameOccurrence
from kg.reading.encoder.scheme import TYPES

_DETERMINERS = frozenset("the a an this that every some no these those".split())
_MODIFIERS = ("amod", "compound", "nmod")
# The parser sometimes mistakes a word for a speaker, but in a smaller share of its uses than this.
_MIN_SPEAKING_SHARE = 0.05
_MIN_INDEFINITE_SCENES, _MIN_INDEFINITE_SHARE = 8, 0.15


class NameUsage:
    """One name with its occurrences, and the statistics that decide what type of entity it names."""

    def __init__(
        self, name: FoldedName, occurrences: Sequence[NameOccurrence], personal_words: set[str]
    ) -> None:
        """`personal_words` are those found so far in the full or titled names of characters."""
        self.title, self.words = name
        self.occurrences = occurrences
        self.personal_words = personal_words
        self.count = len(occurrences)
        self.has_article = takes_article(occurrences)
        self.speeches = sum(speaks(occurrence.head) and not occurrence.spoken for occurrence in occurrences)

    @property
    def is_speaker(self) -> bool:
        return self.speeches > _MIN_SPEAKING_SHARE * self.count

    @property
    def is_given_name(self) -> bool:
        return self.words[0] in GIVEN_NAMES and not self.has_article

    @property
    def is_personal(self) -> bool:
        return not self.personal_words.isdisjoint((self.words[0], self.words[-1]))

    @property
    def is_family(self) -> bool:
        """Whether it names a whole family, as "the Ashes" does."""
        is_plural = not self.personal_words.isdisjoint(singulars(self.words[-1]))
        return self.words[-1] == "family" or (is_plural and (self.has_article or not self.is_personal))

    @property
    def noun(self) -> str:
        return noun_of(self.words)

    @cached_property
    def type_chances(self) -> dict[EntityType, float]:
        """The network's chance that it names each type, averaged over its occurrences."""
        columns = zip(*(occurrence.type_chances for occurrence in self.occurrences), strict=True)
        return {kind: sum(column) / self.count for kind, column in zip(TYPES, columns, strict=True)}


def noun_of(words: tuple[str, ...]) -> str:
    """The word that may say what it is: "Park" in "Ashby Park", "Order" in "Order of the Ash"."""
    return words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1]


def refers_to_many_people(occurrences: Sequence[NameOccurrence]) -> bool:
    """Whether the noun is often indefinite ("an officer"), so that "the officer" is not always one person."""
    indefinite = [s for s in occurrences if (article := s.last.child("det")) and article.lower in ("a", "an")]
    scenes = {
        occurrence.scene.index for occurrence in indefinite if occurrence.head.dep not in ("attr", "appos")
    }
    return len(scenes) >= _MIN_INDEFINITE_SCENES and len(indefinite) >= _MIN_INDEFINITE_SHARE * len(
        occurrences
    )


def singulars(word: str) -> list[str]:
    return [word.removesuffix(ending) for ending in ("s", "es") if word.endswith(ending)]


def takes_article(occurrences: Sequence[NameOccurrence]) -> bool:
    return 2 * sum(map(_has_article, occurrences)) > len(occurrences)


def _has_article(occurrence: NameOccurrence) -> bool:
    if occurrence.first.lower == "the" or occurrence.is_description:
        return True
    if occurrence.before() in ("the", "a", "an"):
        return not modifies(occurrence)
    article = occurrence.head.child("det")
    return article is not None and article.lower in _DETERMINERS


def modifies(occurrence: NameOccurrence) -> bool:
    head = occurrence.head
    return head.dep in _MODIFIERS and head.head.pos != "VERB" and occurrence.after() != "'s"
