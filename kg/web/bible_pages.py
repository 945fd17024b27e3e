"""The data of the pages that every view has. Each reads through one `ViewFilter`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from kg.canon.ask.answering import ask
from kg.canon.ask.question_form import is_question
from kg.canon.knowledge.exposure import who_knows
from kg.canon.views import appearances, beliefs, facts, profiles, ranking, scenes, time_travel
from kg.canon.views.scene_notes import scene_notes
from kg.canon.views.search import search
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Knowledge, QuestionKind
from kg.model.bible import Accuracy, Chapter, Entity, HitKind
from kg.model.errors import NotFoundError
from kg.model.text import words
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.web.addresses import Query
from kg.web.chapter_grid import Cell, GridRow, lay_out_grid
from kg.web.relationship_graph import lay_out_circle
from kg.web.rendering import Context

T = TypeVar("T")
K = TypeVar("K")

_LEADS = 6
_MAX_DRAWN = 100
_MAX_HITS = 20
_MAX_UNAWARE = 8
_SUGGESTED_SECRETS = 6
_NEWS = (Category.LIFE, Category.EVENT, Category.KINSHIP, Category.RELATIONSHIP)
_QUOTE = re.compile(r"q(\d{1,9})-(\d{1,9})")


def story(view_filter: ViewFilter, query: Query) -> Context:
    entities = view_filter.cast.entities.values()
    leads = appearances.cast_of(view_filter, EntityType.CHARACTER)[:_LEADS]
    known = _grouped(facts.facts_about(view_filter, (lead.id for lead in leads)), lambda fact: fact.entity.id)
    by_type = _grouped(sorted(entities, key=lambda one: one.name.casefold()), lambda one: one.type)
    return {
        "leads": [(lead, ranking.synopsis(lead, known[lead.id])) for lead in leads],
        "index": {kind: by_type[kind] for kind in EntityType if by_type[kind]},
        "chapters": [
            (c, view_filter.outline.by_id[c.scene_ids[0]].position) for c in scenes.chapters(view_filter)
        ],
        "types": list(EntityType),
    }


def entity(view_filter: ViewFilter, query: Query) -> Context:
    named = view_filter.cast.named(query.get("id"))
    if named is None:
        raise _not_reached(view_filter, "entry")
    profile = profiles.profile(view_filter, named.id)
    state = time_travel.state(view_filter, named.id)
    bonds = ranking.ranked(fact for fact in state.relationships if fact.category is not Category.KINSHIP)
    placed = {fact.id for fact in (*bonds, *profile.family, profile.fate) if fact}
    # Where it is now stands at the top, and where it has been is in the timeline.
    listed = (f for f in profile.facts if f.id not in placed and f.attribute != Attribute.LOCATION)
    held = _grouped(beliefs.ranked_beliefs(view_filter, named.id), lambda belief: belief.accuracy)
    return {
        "entity": profile.entity,
        "profile": profile,
        "state": state,
        "bonds": bonds,
        "sections": profiles.sections(listed, profile.excerpts),
        "beliefs": {accuracy: held[accuracy] for accuracy in Accuracy if held[accuracy]},
        "timeline": time_travel.timeline(view_filter, named.id),
        "grid": lay_out_grid(scenes.chapters(view_filter), _presence_rows(view_filter, [profile.entity])),
        "merged": [
            view_filter.cast.ref(key)
            for key in view_filter.cast.ids([named.id])[1:]
            if view_filter.cast.has(key)
        ],
        "peers": [one for one in appearances.cast_of(view_filter, profile.entity.type) if one.id != named.id],
        "types": list(EntityType),
    }


def scene(view_filter: ViewFilter, query: Query) -> Context:
    positions = [one.position for one in view_filter.visible_scenes()]
    if query.get("id", "") not in (position.scene for position in positions):
        raise _not_reached(view_filter, "scene")
    notes = scene_notes(view_filter, query["id"])
    index = positions.index(notes.scene.position)
    quote = _QUOTE.fullmatch(query.get("quote", ""))
    return {
        "notes": notes,
        "quotes": {(int(quote[1]), int(quote[2]))} if quote else set(),
        "previous": positions[index - 1] if index else None,
        "next": positions[index + 1] if index + 1 < len(positions) else None,
        "cast": appearances.cast_of(view_filter, EntityType.CHARACTER),
    }


def presence(view_filter: ViewFilter, query: Query) -> Context:
    cast = appearances.cast_of(view_filter, EntityType.CHARACTER)
    rows = [row for row in _presence_rows(view_filter, cast[:_MAX_DRAWN]) if row.cells]
    return {"grid": lay_out_grid(scenes.chapters(view_filter), rows), "left_out": len(cast[_MAX_DRAWN:])}


def relationships(view_filter: ViewFilter, query: Query) -> Context:
    cast = appearances.cast_of(view_filter, EntityType.CHARACTER, EntityType.FACTION)
    network = appearances.network(view_filter, cast[:_MAX_DRAWN])
    return {
        "circle": lay_out_circle(network),
        "bonds": network.bonds,
        "loners": network.loners,
        "left_out": len(cast[_MAX_DRAWN:]),
    }


def secrets(view_filter: ViewFilter, query: Query) -> Context:
    about = query.get("about", "").strip()
    cast = appearances.cast_of(view_filter, EntityType.CHARACTER)
    if not about:
        news = (f for f in facts.facts_about(view_filter, (one.id for one in cast)) if f.category in _NEWS)
        return {"about": "", "suggestions": ranking.ranked(news)[:_SUGGESTED_SECRETS]}
    knowing, chapters = who_knows(view_filter, about), scenes.chapters(view_filter)
    aware = {one.character.id for one in knowing}
    rows = [_knowledge_row(view_filter, one, chapters) for one in knowing]
    rows += [GridRow(one, {}) for one in cast if one.id not in aware][:_MAX_UNAWARE]
    return {"about": about, "knowing": knowing, "grid": lay_out_grid(chapters, rows)}


def find(view_filter: ViewFilter, query: Query) -> Context:
    """A question gets its answer alone: hits could be taken for it, and may lie after its position."""
    text = query.get("q", "").strip()
    answer = ask(view_filter, text) if words(text) else None
    if answer and (is_question(text) or answer.position != view_filter.position):
        return {"text": text, "answer": answer, "warning": answer.warning, "entities": [], "hits": []}
    hits = search(view_filter, text, limit=_MAX_HITS)
    return {
        "text": text,
        "answer": None if answer and answer.kind is QuestionKind.SEARCH else answer,
        "warning": answer and answer.warning,
        "entities": [view_filter.cast.entities[hit.id] for hit in hits if hit.kind is HitKind.ENTITY],
        "hits": [hit for hit in hits if hit.kind is not HitKind.ENTITY],
    }


def _not_reached(view_filter: ViewFilter, what: str) -> NotFoundError:
    """The same whether it comes later or never, which a spoiler-safe view must not tell."""
    if view_filter.position:
        return NotFoundError(f"The story has no such {what} so far. Move the slider on to look further.")
    return NotFoundError(f"This view of the story has no such {what}.")


def _presence_rows(view_filter: ViewFilter, entities: list[Entity]) -> list[GridRow]:
    found = appearances.attendance(view_filter, entities)
    rows = []
    for one in entities:
        kinds = ((key, "present" if at.present else "mentioned", at) for key, at in found[one.id].items())
        rows.append(GridRow(one, {key: Cell(kind, f"is {kind} in", at.position) for key, kind, at in kinds}))
    return rows


def _knowledge_row(view_filter: ViewFilter, knowledge: Knowledge, chapters: list[Chapter]) -> GridRow:
    since = knowledge.since
    first = next((n for n, c in enumerate(chapters) if since and since.scene in c.scene_ids), 0)
    cells = {
        chapter.id: Cell("knows", "knows by", view_filter.outline.by_id[chapter.scene_ids[0]].position)
        for chapter in chapters[first:]
    }
    if since:
        cells[chapters[first].id] = Cell("present", "first knows in", since)
    return GridRow(knowledge.character, cells)


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


PAGES: dict[str, Callable[[ViewFilter, Query], Context]] = {
    page.__name__: page for page in (story, entity, scene, presence, relationships, secrets, find)
}
