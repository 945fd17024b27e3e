"""What the pages of the bible itself show. Each reads through one lens, and so stays in its view."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from kg.canon import beliefs, company, facts, profiles, ranking, scenes, time_travel
from kg.canon.asking.answering import ask
from kg.canon.exposure import who_knows
from kg.canon.lens import Lens
from kg.canon.scene_notes import scene_notes
from kg.canon.search import search
from kg.model.answers import Knowledge, QuestionKind
from kg.model.bible import Accuracy, Chapter, Entity, HitKind
from kg.model.errors import NotFoundError
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.web.addresses import Query
from kg.web.circle import lay_out_circle
from kg.web.grid import Cell, Row, lay_out_grid
from kg.web.rendering import Context

T = TypeVar("T")
K = TypeVar("K")

_LEADS = 6
_MOST_DRAWN = 100
_MOST_HITS = 20
_MOST_UNAWARE = 8
_SUGGESTED_SECRETS = 6
_NEWS = (Category.LIFE, Category.EVENT, Category.KINSHIP, Category.RELATIONSHIP)
_QUOTE = re.compile(r"q(\d{1,9})-(\d{1,9})")


def story(lens: Lens, query: Query) -> Context:
    entities = lens.roster.entities.values()
    leads = company.cast_of(lens, EntityType.CHARACTER)[:_LEADS]
    known = _grouped(facts.facts_about(lens, (lead.id for lead in leads)), lambda fact: fact.entity.id)
    by_type = _grouped(sorted(entities, key=lambda one: one.name.casefold()), lambda one: one.type)
    return {
        "leads": [(lead, ranking.synopsis(lead, known[lead.id])) for lead in leads],
        "index": {kind: by_type[kind] for kind in EntityType if by_type[kind]},
        "chapters": [(c, lens.outline.by_id[c.scene_ids[0]].position) for c in scenes.chapters(lens)],
        "types": list(EntityType),
    }


def entity(lens: Lens, query: Query) -> Context:
    named = lens.roster.named(query.get("id"))
    if named is None:
        raise _not_reached(lens, "entry")
    profile = profiles.profile(lens, named.id)
    state = time_travel.state(lens, named.id)
    bonds = ranking.ranked(fact for fact in state.relationships if fact.category is not Category.KINSHIP)
    placed = {fact.id for fact in (*bonds, *profile.family, profile.fate) if fact}
    # Where it is now stands at the top, and where it has been is in the timeline.
    listed = (f for f in profile.facts if f.id not in placed and f.attribute != Attribute.LOCATION)
    held = _grouped(beliefs.ranked_beliefs(lens, named.id), lambda belief: belief.accuracy)
    return {
        "entity": profile.entity,
        "profile": profile,
        "state": state,
        "bonds": bonds,
        "sections": profiles.sections(listed, profile.excerpts),
        "beliefs": {accuracy: held[accuracy] for accuracy in Accuracy if held[accuracy]},
        "timeline": time_travel.timeline(lens, named.id),
        "grid": lay_out_grid(scenes.chapters(lens), _attendance_rows(lens, [profile.entity])),
        "merged": [lens.roster.ref(key) for key in lens.roster.ids([named.id])[1:] if lens.roster.has(key)],
        "peers": [one for one in company.cast_of(lens, profile.entity.type) if one.id != named.id],
        "types": list(EntityType),
    }


def scene(lens: Lens, query: Query) -> Context:
    positions = [stop.position for stop in lens.stops()]
    if query.get("id", "") not in (position.scene for position in positions):
        raise _not_reached(lens, "scene")
    notes = scene_notes(lens, query["id"])
    index = positions.index(notes.scene.position)
    quote = _QUOTE.fullmatch(query.get("quote", ""))
    return {
        "notes": notes,
        "quotes": {(int(quote[1]), int(quote[2]))} if quote else set(),
        "previous": positions[index - 1] if index else None,
        "next": positions[index + 1] if index + 1 < len(positions) else None,
        "cast": company.cast_of(lens, EntityType.CHARACTER),
    }


def presence(lens: Lens, query: Query) -> Context:
    cast = company.cast_of(lens, EntityType.CHARACTER)
    rows = [row for row in _attendance_rows(lens, cast[:_MOST_DRAWN]) if row.cells]
    return {"grid": lay_out_grid(scenes.chapters(lens), rows), "left_out": len(cast[_MOST_DRAWN:])}


def relationships(lens: Lens, query: Query) -> Context:
    cast = company.cast_of(lens, EntityType.CHARACTER, EntityType.FACTION)
    network = company.network(lens, cast[:_MOST_DRAWN])
    return {
        "circle": lay_out_circle(network),
        "bonds": network.bonds,
        "loners": network.loners,
        "left_out": len(cast[_MOST_DRAWN:]),
    }


def secrets(lens: Lens, query: Query) -> Context:
    about = query.get("about", "").strip()
    cast = company.cast_of(lens, EntityType.CHARACTER)
    if not about:
        news = (f for f in facts.facts_about(lens, (one.id for one in cast)) if f.category in _NEWS)
        return {"about": "", "suggestions": ranking.ranked(news)[:_SUGGESTED_SECRETS]}
    knowing, chapters = who_knows(lens, about), scenes.chapters(lens)
    aware = {one.character.id for one in knowing}
    rows = [_knowledge_row(lens, one, chapters) for one in knowing]
    rows += [Row(one, {}) for one in cast if one.id not in aware][:_MOST_UNAWARE]
    return {"about": about, "knowing": knowing, "grid": lay_out_grid(chapters, rows)}


def find(lens: Lens, query: Query) -> Context:
    text = query.get("q", "").strip()
    hits = search(lens, text, limit=_MOST_HITS)
    answer = ask(lens, text) if text else None
    return {
        "text": text,
        "answer": None if answer and answer.kind is QuestionKind.SEARCH else answer,
        "entities": [lens.roster.entities[hit.id] for hit in hits if hit.kind is HitKind.ENTITY],
        "hits": [hit for hit in hits if hit.kind is not HitKind.ENTITY],
    }


def _not_reached(lens: Lens, what: str) -> NotFoundError:
    """The same whether it comes later or never, which a spoiler-safe view must not tell."""
    if lens.position:
        return NotFoundError(f"The story has no such {what} so far. Move the slider on to look further.")
    return NotFoundError(f"This view of the story has no such {what}.")


def _attendance_rows(lens: Lens, entities: list[Entity]) -> list[Row]:
    found = company.attendance(lens, entities)
    rows = []
    for one in entities:
        kinds = ((key, "present" if at.present else "mentioned", at) for key, at in found[one.id].items())
        rows.append(Row(one, {key: Cell(kind, f"is {kind} in", at.position) for key, kind, at in kinds}))
    return rows


def _knowledge_row(lens: Lens, knowledge: Knowledge, chapters: list[Chapter]) -> Row:
    since = knowledge.since
    first = next((n for n, c in enumerate(chapters) if since and since.scene in c.scene_ids), 0)
    cells = {
        chapter.id: Cell("knows", "knows by", lens.outline.by_id[chapter.scene_ids[0]].position)
        for chapter in chapters[first:]
    }
    if since:
        cells[chapters[first].id] = Cell("present", "first knows in", since)
    return Row(knowledge.character, cells)


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


PAGES: dict[str, Callable[[Lens, Query], Context]] = {
    page.__name__: page for page in (story, entity, scene, presence, relationships, secrets, find)
}
