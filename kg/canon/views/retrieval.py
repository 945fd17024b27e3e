"""Shortlist the passages of a view that may bear on a text, by its words, its entities and its meaning."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from kg.canon.views.passage_vectors import nearest_passages
from kg.canon.views.search import lucene_query
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Entity

# A term in another passage counts for this share, if that lies within so many characters.
_NEARBY_SHARE = 0.5
_NEARBY_CHARACTERS = 250
_ENTITY_WEIGHT = 1.5
_PASSAGES_PER_SCENE = 30
_LENGTH_PENALTY = 1 / 3000


@dataclass(frozen=True, slots=True)
class PassageSpan:
    """Where a passage is. Offsets count code points in the scene's text."""

    scene: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class WordMatches:
    # The best first.
    passages: list[PassageSpan]
    # How many passages in the view have each term.
    counts: dict[str, int]
    # Each term's weight: the rarer in the view, the higher.
    weights: dict[str, float]


def passages_by_words(
    view_filter: ViewFilter, terms: Sequence[str], entities: Sequence[Entity], *, limit: int
) -> WordMatches:
    """Passages with these stems. One ranks higher if the entities are mentioned or speak in it."""
    if not terms:
        return WordMatches([], {}, {})
    [row] = view_filter.read(
        "view/passages_with_terms",
        lucene=lucene_query(view_filter, list(terms)),
        terms=list(terms),
        entities=[view_filter.cast.ids([entity.id]) for entity in entities],
    )
    spans = [PassageSpan(*hit[:3]) for hit in row["hits"]]
    matched: list[list[bool]] = [hit[3] + hit[4] for hit in row["hits"]]
    counts = {term: sum(has[n] for has in matched) for n, term in enumerate(terms)}
    total = max(len(spans), _PASSAGES_PER_SCENE * len(view_filter.visible_scenes()))
    weights = {term: math.log(1 + total / (count + 0.5)) for term, count in counts.items()}
    worth = [*weights.values(), *[_ENTITY_WEIGHT] * len(entities)]

    def score(index: int) -> float:
        span = spans[index]
        nearby = [
            matched[n] for n in range(max(index - 2, 0), min(index + 3, len(spans))) if _near(span, spans[n])
        ]
        found = sum(
            weight * (1 if matched[index][n] else _NEARBY_SHARE * any(has[n] for has in nearby))
            for n, weight in enumerate(worth)
        )
        return found / (1 + (span.end - span.start) * _LENGTH_PENALTY)

    best = sorted(range(len(spans)), key=score, reverse=True)[:limit]
    return WordMatches([spans[index] for index in best], counts, weights)


def passages_by_meaning(
    view_filter: ViewFilter, vector: Sequence[float], *, limit: int, within: Collection[str] | None = None
) -> list[PassageSpan]:
    found = (row["passage"] for row in nearest_passages(view_filter, vector, limit=limit, within=within))
    return [PassageSpan(passage["scene"], passage["start"], passage["end"]) for passage in found]


def _near(one: PassageSpan, other: PassageSpan) -> bool:
    gap = max(one.start - other.end, other.start - one.end)
    return one.scene == other.scene and gap <= _NEARBY_CHARACTERS
