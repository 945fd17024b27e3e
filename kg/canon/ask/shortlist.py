"""The stretches of text, and the author's entries, that may answer a question."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from kg.canon.ask.names import QuestionName
from kg.canon.ask.positions import PlacedQuestion
from kg.canon.base import result_text
from kg.canon.base.terms import terms
from kg.canon.views import retrieval
from kg.canon.views.passage_vectors import query_vector
from kg.canon.views.resolved_text import ReferencedScene, ResolvedText, referenced_scenes
from kg.canon.views.retrieval import PassageSpan
from kg.canon.views.search import search_by_words, search_terms
from kg.model.answers import Line
from kg.model.bible import Entity, HitKind
from kg.model.text import Span

_FROM_EACH_SEARCH = 20
_MOST_WINDOWS = 20
# A short passage is read with its neighbours, up to this many characters.
_WINDOW_CHARACTERS = 520
_MOST_ENTRIES = 4


@dataclass(frozen=True, slots=True)
class Shortlist:
    question: str
    # Each of the question's terms with its weight, and those that the view's text never has.
    weights: dict[str, float]
    absent: frozenset[str]
    windows: list[ResolvedText]
    # What the author entered, which no passage states.
    entries: list[Line]
    # The terms of every name of the entities that the question names beyond doubt.
    name_terms: frozenset[str]

    @property
    def as_sentence(self) -> str:
        return f"{self.question[:1].upper()}{self.question[1:]}?"

    @property
    def absent_share(self) -> float:
        return _share(self.weights, self.absent)

    def share_of_terms(self, text: str) -> float:
        """How much of the question's terms a text has, by weight."""
        return _share(self.weights, set(terms(text)))

    def share_of_matter(self, text: str) -> float:
        """The same, leaving out names."""
        matter = {term: weight for term, weight in self.weights.items() if term not in self.name_terms}
        return _share(matter, set(terms(text)))

    def new_terms(self, answer: str) -> set[str]:
        return set(terms(answer)).difference(self.weights, self.name_terms)


def _share(weights: Mapping[str, float], present: Collection[str]) -> float:
    return sum(weight for term, weight in weights.items() if term in present) / (sum(weights.values()) or 1)


def shortlist(at: PlacedQuestion, names: Sequence[QuestionName]) -> Shortlist:
    view_filter, question = at.view_filter, at.text
    known = [name for name in names if len(name.candidates) == 1]
    entities = list({name.candidates[0].id: name.candidates[0] for name in known}.values())
    by_words = retrieval.passages_by_words(
        view_filter, search_terms(question), entities, limit=_FROM_EACH_SEARCH
    )
    rankings = [by_words.passages]
    if view_filter.visible_scenes() and (vector := query_vector(view_filter, question)):
        rankings.append(retrieval.passages_by_meaning(view_filter, vector, limit=_FROM_EACH_SEARCH))
        if at.scenes:
            here = [scene.id for scene in at.scenes]
            rankings.append(
                retrieval.passages_by_meaning(view_filter, vector, limit=_MOST_ENTRIES, within=here)
            )
    passages = [one for one in dict.fromkeys(chain.from_iterable(zip_longest(*rankings))) if one]
    scenes = referenced_scenes(view_filter, passages[: _MOST_WINDOWS + _MOST_WINDOWS // 2])
    # The models match a name best in the question's own form.
    as_asked = {name.candidates[0].id: name.text for name in known}
    windows = [scene.resolve(*span, as_asked) for scene, span in _windows(scenes, passages)][:_MOST_WINDOWS]
    absent = frozenset(term for term, count in by_words.counts.items() if not count)
    name_terms = frozenset(
        term for one in entities for name in (one.name, *one.aliases) for term in terms(name)
    )
    return Shortlist(question, by_words.weights, absent, windows, _entries(at, entities), name_terms)


def _windows(
    scenes: dict[str, ReferencedScene], passages: Sequence[PassageSpan]
) -> Iterator[tuple[ReferencedScene, Span]]:
    """The first and last passage of a window around each one that no earlier window has."""
    taken: set[tuple[str, int]] = set()
    for passage in passages:
        scene = scenes.get(passage.scene)
        if scene and (scene.id, index := scene.passage_at(passage.start)) not in taken:
            first, last = _widened(scene.passages, index)
            # A passage at a window's edge lacks its context, so it may still get a window of its own.
            taken.update((scene.id, n) for n in (index, *range(first + 1, last)))
            yield scene, (first, last)


def _widened(passages: Sequence[Span], index: int) -> Span:
    first = last = index

    def fits(a: int, b: int) -> bool:
        return a >= 0 and b < len(passages) and passages[b][1] - passages[a][0] <= _WINDOW_CHARACTERS

    while fits(first, last + 1) or fits(first - 1, last):
        last += fits(first, last + 1)
        first -= fits(first - 1, last)
    return first, last


def _entries(at: PlacedQuestion, entities: Sequence[Entity]) -> list[Line]:
    hits = search_by_words(at.view_filter, at.text, limit=2 * _MOST_ENTRIES)
    facts = [result_text.hit_line(hit) for hit in hits if hit.kind is HitKind.FACT and not hit.evidence]
    notes = [Line(f"{one.name}: {one.note}", item=one.id) for one in entities if one.note]
    properties = [
        Line(f"{one.name}'s {name} is {value}", item=one.id)
        for one in entities
        for name, value in one.properties.items()
        if set(search_terms(name)).intersection(search_terms(at.text))
    ]
    return [*facts[:_MOST_ENTRIES], *notes, *properties]
