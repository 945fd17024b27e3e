"""What a question of knowledge is about, and whether a sentence states it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from kg.canon.lens import Lens
from kg.canon.terms import terms
from kg.model.bible import Entity
from kg.model.errors import BadInputError
from kg.model.text import words

# They say that there is something to know, not what.
_EMPTY = frozenset(terms("truth fact news really real actually true already ever yet been got going"))
_UNREAL = re.compile(
    r"\b(?:if|unless|whether|suppos\w+|wish\w*|hop(?:e|es|ed|ing)|wonder\w*|perhaps|maybe|might|lest|"
    r"would|imagin\w+|dream\w*|pretend\w*)\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;:—]|--|, (?:and|but|for|so)\b")
_QUESTION = re.compile(r"\?\W*(?:[a-z][^.?!]*\.?)?$")


@dataclass(frozen=True, slots=True)
class Subject:
    text: str
    entities: tuple[Entity, ...]
    # The stems of the words that are not names.
    terms: tuple[str, ...]

    def share_in(self, found: Collection[str]) -> float:
        return sum(term in found for term in self.terms) / len(self.terms) if self.terms else 1.0


def subject_of(lens: Lens, about: str) -> Subject:
    said = words(about)
    entities = {}
    for name in lens.roster.names_in(about):
        entity = lens.roster.find(name.name)
        entities[entity.id] = entity
        said[name.start : name.end] = [""] * (name.end - name.start)
    wanted = tuple(dict.fromkeys(term for term in terms(" ".join(said)) if term not in _EMPTY))
    if not entities and not wanted:
        raise BadInputError('Say what there is to know, such as "the will" or "Tam\'s death".')
    return Subject(about, tuple(entities.values()), wanted)


def asserted(sentence: str) -> str:
    """The part of a sentence that is neither a question nor a wish nor a supposition."""
    if _QUESTION.search(sentence):
        return ""
    return " ".join(_UNREAL.split(clause)[0] for clause in _CLAUSE_END.split(sentence))
