"""Search a view's names, facts, excerpts and passages, by words and by meaning."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.canon.base.terms import terms
from kg.canon.views.passage_vectors import nearest_passages, query_vector
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation, Entity, HitKind, Named, SearchHit
from kg.model.text import sentence

_MOST_TERMS = 32
_MOST_ENTITIES = 5
# A fact has one row for each of its quotes, so more rows are read than hits are wanted.
_ROWS_PER_HIT = 3
# Below this, a passage is seldom about what was searched for.
_LEAST_COSINE = 0.35
# In reciprocal rank fusion, the higher this is, the less the first ranks count for.
_RANK_OFFSET = 10


def search(
    view_filter: ViewFilter, text: str, *, limit: int = 10, words_only: bool = False
) -> list[SearchHit]:
    """Entities with that name, then the other hits, scored from 0 to 1 against the best."""
    entity_hits = [
        SearchHit(entity.id, HitKind.ENTITY, entity.name, 1.0, Named(entity.id, entity.name), None)
        for entity in view_filter.cast.with_words(text)[:_MOST_ENTITIES]
    ]
    by_words = search_by_words(view_filter, text, limit=limit)
    # A name has no meaning to search by.
    by_meaning = [] if entity_hits or words_only else _search_by_meaning(view_filter, text, limit)
    return [*entity_hits, *(_fused(by_words, by_meaning) if by_meaning else by_words)][:limit]


def search_by_words(view_filter: ViewFilter, text: str, *, limit: int) -> list[SearchHit]:
    """Facts, excerpts and passages, scored from 0 to 1 against the best."""
    wanted = search_terms(text)
    if not wanted or limit < 1:
        return []
    rows = view_filter.read(
        "view/search",
        term_queries=[lucene_query(view_filter, [term]) for term in wanted],
        entities=[view_filter.cast.ids([entity.id]) for entity in named_in(view_filter, text)],
        limit=limit * _ROWS_PER_HIT,
    )
    hits: dict[str, SearchHit] = {}
    for row in rows:
        found, score = row["hit"], round(row["score"] / rows[0]["score"], 3)
        subject, cited = view_filter.cast.named(found["subject"]), view_filter.cite(found)
        if found["fact"]:
            if subject and found["fact"] not in hits:
                said = sentence(subject.name, found["text"])
                hits[found["fact"]] = SearchHit(found["fact"], HitKind.FACT, said, score, subject, cited)
        elif cited and (subject or not row["is_excerpt"]) and not _is_shown(cited, hits.values(), wanted):
            kind = HitKind.EXCERPT if row["is_excerpt"] else HitKind.PASSAGE
            hits[found["id"]] = SearchHit(found["id"], kind, found["quote"], score, subject, cited)
    return list(hits.values())[:limit]


def _search_by_meaning(view_filter: ViewFilter, text: str, limit: int) -> list[SearchHit]:
    vector = (
        query_vector(view_filter, text)
        if terms(text) and limit > 0 and view_filter.visible_scenes()
        else None
    )
    return [
        SearchHit(row["passage"]["id"], HitKind.PASSAGE, cited.quote, row["cosine"], None, cited)
        for row in (nearest_passages(view_filter, vector, limit=limit) if vector else ())
        if row["cosine"] >= _LEAST_COSINE and (cited := view_filter.cite(row["passage"]))
    ]


def _fused(by_words: Sequence[SearchHit], by_meaning: Sequence[SearchHit]) -> list[SearchHit]:
    """One ranking of both. A hit by meaning adds to the score of a hit by words that quotes from it."""
    hits = {hit.id: hit for hit in by_words}
    scores: dict[str, float] = defaultdict(float)
    for rank, hit in enumerate(by_words):
        scores[hit.id] += 1 / (_RANK_OFFSET + rank)
    for rank, hit in enumerate(by_meaning):
        for same in [one for one in by_words if _lies_in(one.evidence, hit.evidence)] or [hit]:
            hits.setdefault(same.id, same)
            scores[same.id] += 1 / (_RANK_OFFSET + rank)
    best = max(scores.values())
    ranked = sorted(hits.values(), key=lambda hit: -scores[hit.id])
    return [replace(hit, score=round(scores[hit.id] / best, 3)) for hit in ranked]


def _lies_in(inner: Citation | None, outer: Citation | None) -> bool:
    return bool(
        inner and outer and inner.position == outer.position and outer.start <= inner.start < outer.end
    )


def _is_shown(cited: Citation, hits: Iterable[SearchHit], wanted: list[str]) -> bool:
    """Whether an excerpt among the hits lies in this text, and has every wanted term that the text has."""
    return any(
        _lies_in(shown, cited) and set(wanted).intersection(terms(cited.quote)).issubset(terms(shown.quote))
        for shown in (hit.evidence for hit in hits if hit.kind is HitKind.EXCERPT)
        if shown
    )


def search_terms(text: str) -> list[str]:
    return list(dict.fromkeys(terms(text)))[:_MOST_TERMS]


def lucene_query(view_filter: ViewFilter, wanted: list[str]) -> str:
    # Terms are lower-case letters and digits only, so none is an operator.
    return f'+story:"{view_filter.story.id}" +terms:({" ".join(wanted)})'


def named_in(view_filter: ViewFilter, text: str) -> list[Entity]:
    """The entities that the text calls by a full name or alias."""
    found = (
        entity for name in view_filter.cast.names_in(text) for entity in view_filter.cast.matching(name.name)
    )
    return list({entity.id: entity for entity in found}.values())
