"""Search a view's names, facts, excerpts and passages."""

from collections.abc import Iterable

from kg.canon.base.terms import terms
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation, Entity, HitKind, Named, SearchHit
from kg.model.text import sentence

_MOST_TERMS = 32
_MOST_ENTITIES = 5
# One fact may take several places in the shortlist, one for each of its quotes.
_SPARE = 3


def search(view_filter: ViewFilter, text: str, *, limit: int = 10) -> list[SearchHit]:
    entity_hits = [
        SearchHit(entity.id, HitKind.ENTITY, entity.name, 1.0, Named(entity.id, entity.name), None)
        for entity in view_filter.cast.with_words(text)[:_MOST_ENTITIES]
    ]
    return [*entity_hits, *search_text(view_filter, text, limit=limit)][:limit]


def search_text(view_filter: ViewFilter, text: str, *, limit: int) -> list[SearchHit]:
    """Facts, excerpts and passages, scored from 0 to 1 against the best."""
    wanted = list(dict.fromkeys(terms(text)))[:_MOST_TERMS]
    if not wanted or limit < 1:
        return []
    rows = view_filter.read(
        "view/search",
        lucene=lucene_query(view_filter, wanted),
        terms=wanted,
        entities=[view_filter.cast.ids([entity.id]) for entity in named_in(view_filter, text)],
        limit=limit * _SPARE,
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


def _is_shown(cited: Citation, hits: Iterable[SearchHit], wanted: list[str]) -> bool:
    """Whether an excerpt that is a hit already lies in this text, and has all that was found in it."""
    return any(
        shown.position == cited.position
        and cited.start <= shown.start < cited.end
        and set(wanted).intersection(terms(cited.quote)).issubset(terms(shown.quote))
        for shown in (hit.evidence for hit in hits if hit.kind is HitKind.EXCERPT)
        if shown
    )


def lucene_query(view_filter: ViewFilter, wanted: list[str]) -> str:
    # Terms are lower-case letters and digits only, so none is an operator.
    return f'+story:"{view_filter.story.id}" +terms:({" ".join(wanted)})'


def named_in(view_filter: ViewFilter, text: str) -> list[Entity]:
    found = (
        entity for name in view_filter.cast.names_in(text) for entity in view_filter.cast.matching(name.name)
    )
    return list({entity.id: entity for entity in found}.values())
