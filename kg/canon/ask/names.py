"""Find the names in a question, mask them for the router, and find what it asks to be known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.canon.ask.positions import MARK, without_edges
from kg.canon.ask.question_form import INTERROGATIVES
from kg.canon.views.visible_cast import VisibleCast
from kg.judges import routing
from kg.model.bible import Entity
from kg.model.names import TITLES
from kg.model.text import name_key, words
from kg.model.vocabulary import EntityType

# The "s" of a possessive and the "t" of "doesn't" are no words.
_WORD = re.compile(r"(?<!')[^\W_]+|(?<=')(?!(?i:s|t|m|d|ll|re|ve)\b)[^\W_]+")
_ARTICLE = re.compile(r"(?i)\bthe $")
_DETERMINER = re.compile(r"(?i)(?:\b(?:the|an?|his|her|their)|'s) $")
_LONGEST_NAME_WORDS = 6
_SUBJECT_MARKERS = frozenset("that about of".split())


@dataclass(frozen=True, slots=True)
class QuestionName:
    # In the question's text, end exclusive.
    start: int
    end: int
    text: str
    # Those that it may mean, the most mentioned first. A name that the view does not know has none.
    candidates: tuple[Entity, ...]

    @property
    def is_thing(self) -> bool:
        return bool(self.candidates) and self.candidates[0].type is not EntityType.CHARACTER


def names_in(cast: VisibleCast, question: str) -> list[QuestionName]:
    return _joined(question, list(_NameFinder(cast, question).names()))


def masked(question: str, names: Sequence[QuestionName]) -> str:
    for name in reversed(names):
        before, after = question[: name.start], question[name.end :]
        is_thing = name.is_thing or (not name.candidates and _ARTICLE.search(before))
        question = _ARTICLE.sub("", before) + (routing.THING if is_thing else routing.PERSON) + after
    return without_edges(question).replace(MARK, routing.POSITION)


def without_owners(question: str, names: Sequence[QuestionName]) -> list[QuestionName]:
    """With "Mara's Moon Blade" as one name, the thing's."""
    kept: list[QuestionName] = []
    for name in names:
        if kept and name.is_thing and question[kept[-1].end : name.start] == "'s ":
            kept[-1] = QuestionName(kept[-1].start, name.end, name.text, name.candidates)
        else:
            kept.append(name)
    return kept


def subject_after(question: str, start: int) -> str:
    """What there is to know, from a question of knowledge. `start` is the end of the knower's name, or 0."""
    lead_words = routing.router().lead_words
    for word in _WORD.finditer(question, start):
        said = word[0].lower()
        if said not in lead_words or (said in INTERROGATIVES and word.start()):
            break
        start = word.end()
        if said in _SUBJECT_MARKERS:
            break
    subject, _, ending = question[start:].rpartition(" and ")
    # "…, and since when?" asks for nothing more.
    return (subject if subject and lead_words.issuperset(words(ending)) else question[start:]).strip(" ,")


class _NameFinder:
    def __init__(self, cast: VisibleCast, question: str) -> None:
        self._cast = cast
        self._question = question
        self._words = list(_WORD.finditer(question))
        self._common = routing.router().vocabulary
        # Capitals mark names only if the writer uses both cases.
        self._is_cased = not (question.isupper() or question[1:].islower())

    def names(self) -> Iterator[QuestionName]:
        first = 0
        while first < len(self._words):
            lasts = range(min(len(self._words), first + _LONGEST_NAME_WORDS) - 1, first - 1, -1)
            last, name = next(((n, name) for n in lasts if (name := self._name(first, n))), (first, None))
            if name:
                yield name
            first = last + 1

    def _name(self, first: int, last: int) -> QuestionName | None:
        start, end = self._words[first].start(), self._words[last].end()
        text = self._question[start:end]
        said = [word[0].lower() for word in self._words[first : last + 1]]
        is_capitalised = self._is_cased and text[0].isupper() and start > 0
        # "Will" and "Father" are names only with a capital that no sentence's start accounts for.
        is_common = self._common.issuperset(said)
        stands_out = is_capitalised or (text.istitle() and self._question[end : end + 2] in ("'s", ""))
        if said[0] == "the" or MARK in text or (is_common and not stands_out):
            return None
        found = self._cast.matching(text)
        if (
            not found
            and not is_common
            and "'s" not in text
            and (first == last or said[0] not in self._common)
        ):
            found = [
                one for one in self._cast.with_words(text) if is_capitalised or self._fits(one, text, start)
            ]
        starts_sentence = self._question[:start].rstrip().endswith((".", "?", "!", '"', ":"))
        is_unknown = first == last and is_capitalised and not is_common and not starts_sentence
        return QuestionName(start, end, text, tuple(found)) if found or is_unknown else None

    def _fits(self, entity: Entity, part: str, start: int) -> bool:
        """Whether part of a name, with no capital to mark it, stands for the entity."""
        if entity.type is EntityType.CHARACTER:
            return (start == 0 or not self._is_cased) and not _DETERMINER.search(self._question[:start])
        return any(name_key(name).endswith(name_key(part)) for name in (entity.name, *entity.aliases))


def _joined(question: str, names: Sequence[QuestionName]) -> list[QuestionName]:
    """An unknown capitalised word is one name with its neighbour. A title adds nothing to a known name."""
    joined: list[QuestionName] = []
    for name in names:
        before = joined[-1] if joined else None
        if before is None or question[before.end : name.start] not in (" ", ". ", "-"):
            joined.append(name)
        elif before.text.lower() in TITLES and name.candidates:
            joined[-1] = QuestionName(before.start, name.end, name.text, name.candidates)
        elif not (before.candidates and name.candidates):
            joined[-1] = QuestionName(before.start, name.end, question[before.start : name.end], ())
        else:
            joined.append(name)
    return joined
