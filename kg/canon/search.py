"""Search a view's names, facts and passages."""

from kg.canon.lens import Lens
from kg.canon.terms import terms
from kg.model.bible import Entity, HitKind, Named, SearchHit
from kg.model.text import sentence

_MOST_TERMS = 32
_MOST_ENTITIES = 5
# One fact may take several places in the shortlist, one for each of its quotes.
_SPARE = 3


def search(lens: Lens, text: str, *, limit: int = 10) -> list[SearchHit]:
    entity_hits = [
        SearchHit(entity.id, HitKind.ENTITY, entity.name, 1.0, Named(entity.id, entity.name), None)
        for entity in lens.roster.with_words(text)[:_MOST_ENTITIES]
    ]
    return [*entity_hits, *search_text(lens, text, limit=limit)][:limit]


def search_text(lens: Lens, text: str, *, limit: int) -> list[SearchHit]:
    """Facts and passages, scored from 0 to 1 against the best."""
    wanted = list(dict.fromkeys(terms(text)))[:_MOST_TERMS]
    if not wanted or limit < 1:
        return []
    rows = lens.read(
        "view/search",
        lucene=lucene_query(lens, wanted),
        terms=wanted,
        entities=[lens.roster.ids([entity.id]) for entity in named_in(lens, text)],
        limit=limit * _SPARE,
    )
    hits: dict[str, SearchHit] = {}
    for row in rows:
        found, score = row["hit"], round(row["score"] / rows[0]["score"], 3)
        if not found["fact"]:
            hits[found["id"]] = SearchHit(
                found["id"], HitKind.PASSAGE, found["quote"], score, None, lens.cite(found)
            )
        elif found["fact"] not in hits and (subject := lens.roster.named(found["subject"])):
            said = sentence(subject.name, found["text"])
            hits[found["fact"]] = SearchHit(
                found["fact"], HitKind.FACT, said, score, subject, lens.cite(found)
            )
    return list(hits.values())[:limit]


def lucene_query(lens: Lens, wanted: list[str]) -> str:
    # Terms are lower-case letters and digits only, so none is an operator.
    return f'+story:"{lens.story.id}" +terms:({" ".join(wanted)})'


def named_in(lens: Lens, text: str) -> list[Entity]:
    found = (entity for name in lens.roster.names_in(text) for entity in lens.roster.matching(name.name))
    return list({entity.id: entity for entity in found}.values())
