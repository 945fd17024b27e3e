"""One name with all its sightings, and how the book uses it."""

from collections.abc import Sequence
from functools import cached_property

from kg.model.names import GIVEN_NAMES
from kg.model.vocabulary import EntityType
from kg.reading.cast.cues import speaks
from kg.reading.cast.sighting import FoldedName, NameOccurrence
from kg.reading.encoder.scheme import TYPES

_DETERMINERS = frozenset("the a an this that every some no these those".split())
_MODIFIERS = ("amod", "compound", "nmod")
# The parser takes a stray word for a speaker now and then, but less often than this.
_MIN_SPEAKING_SHARE = 0.05
_MIN_NEWCOMERS, _NEWCOMER_SHARE = 8, 0.15


class NameForm:
    def __init__(
        self, name: FoldedName, sightings: Sequence[NameOccurrence], personal_words: set[str]
    ) -> None:
        """`personal_words` are those found so far in the full or titled names of characters."""
        self.title, self.words = name
        self.sightings = sightings
        self.personal_words = personal_words
        self.count = len(sightings)
        self.has_article = takes_article(sightings)
        self.speeches = sum(speaks(sighting.head) and not sighting.spoken for sighting in sightings)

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
        """As "the Ashes"."""
        is_plural = not self.personal_words.isdisjoint(singulars(self.words[-1]))
        return self.words[-1] == "family" or (is_plural and (self.has_article or not self.is_personal))

    @property
    def noun(self) -> str:
        return noun_of(self.words)

    @cached_property
    def type_chances(self) -> dict[EntityType, float]:
        """The network's chance that it names each type, averaged over its sightings."""
        columns = zip(*(sighting.type_chances for sighting in self.sightings), strict=True)
        return {kind: sum(column) / self.count for kind, column in zip(TYPES, columns, strict=True)}


def noun_of(words: tuple[str, ...]) -> str:
    """The word that may say what it is: "Park" in "Ashby Park", "Order" in "Order of the Ash"."""
    return words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1]


def is_many_people(sightings: Sequence[NameOccurrence]) -> bool:
    """ "An officer" keeps turning up, so "the officer" is whichever was last met."""
    newcomers = [s for s in sightings if (article := s.last.child("det")) and article.lower in ("a", "an")]
    scenes = {sighting.scene.index for sighting in newcomers if sighting.head.dep not in ("attr", "appos")}
    return len(scenes) >= _MIN_NEWCOMERS and len(newcomers) >= _NEWCOMER_SHARE * len(sightings)


def singulars(word: str) -> list[str]:
    return [word.removesuffix(ending) for ending in ("s", "es") if word.endswith(ending)]


def takes_article(sightings: Sequence[NameOccurrence]) -> bool:
    return 2 * sum(map(_has_article, sightings)) > len(sightings)


def _has_article(sighting: NameOccurrence) -> bool:
    if sighting.first.lower == "the" or sighting.is_description:
        return True
    if sighting.before() in ("the", "a", "an"):
        return not modifies(sighting)
    article = sighting.head.child("det")
    return article is not None and article.lower in _DETERMINERS


def modifies(sighting: NameOccurrence) -> bool:
    head = sighting.head
    return head.dep in _MODIFIERS and head.head.pos != "VERB" and sighting.after() != "'s"
