"""The data of the pages that every view has. Each reads through one `ViewFilter`."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby

from kg.canon.ask.answering import ask
from kg.canon.ask.question_form import is_question
from kg.canon.knowledge.exposure import who_knows
from kg.canon.views import appearances, beliefs, facts, profiles, ranking, scenes, time_travel
from kg.canon.views.scene_notes import scene_notes
from kg.canon.views.search import search
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Knowledge, QuestionKind
from kg.model.bible import Accuracy, Chapter, Entity, Excerpt, HitKind, Position
from kg.model.errors import NotFoundError
from kg.model.text import name_key, words
from kg.model.vocabulary import Attribute, Category, EntityType, Origin
from kg.web.addresses import Query
from kg.web.chapter_grid import Cell, GridRow, lay_out_grid
from kg.web.choices import position_choices
from kg.web.relationship_graph import lay_out_circle
from kg.web.rendering import Context, grouped

_LEADS = 6
_FEW_MENTIONS = 2
_FIRST_EXCERPTS = 2
_MAX_DRAWN = 100
_MAX_HITS = 20
_MAX_UNAWARE = 8
_SUGGESTED_SECRETS = 6
_NEWS = (Category.LIFE, Category.EVENT, Category.KINSHIP, Category.RELATIONSHIP)
_QUOTE = re.compile(r"q(\d{1,9})-(\d{1,9})")


def story(view_filter: ViewFilter, query: Query) -> Context:
    entities = view_filter.cast.entities.values()
    leads = appearances.cast_of(view_filter, EntityType.CHARACTER)[:_LEADS]
    known = grouped(facts.facts_about(view_filter, (lead.id for lead in leads)), lambda fact: fact.entity.id)
    by_type = grouped(sorted(entities, key=lambda one: one.name.casefold()), lambda one: one.type)
    return {
        "leads": [(lead, ranking.synopsis(lead, known[lead.id])) for lead in leads],
        "index": {kind: by_type[kind] for kind in EntityType if by_type[kind]},
        "minor": {one.id for one in entities if one.origin is Origin.READ and one.mentions <= _FEW_MENTIONS},
        "volumes": _volumes(view_filter),
        "types": list(EntityType),
    }


def _volumes(view_filter: ViewFilter) -> list[tuple[str, list[tuple[Chapter, Position]]]]:
    """The chapters and where each starts, under the title of their part and, in a series, of their book."""
    chapters = scenes.chapters(view_filter)
    books = list(dict.fromkeys(chapter.source for chapter in chapters if chapter.written))

    def title_of(chapter: Chapter) -> str:
        if not chapter.written:
            return "Not written yet"
        # A book's name is often that of the author's file, which readers are not told.
        book = f"Book {books.index(chapter.source) + 1}" if view_filter.spoiler_safe else chapter.source
        return ", ".join([book, *chapter.parts[:1]] if books[1:] else chapter.parts[:1])

    starts = ((chapter, view_filter.outline.by_id[chapter.scene_ids[0]].position) for chapter in chapters)
    runs = groupby(starts, lambda start: title_of(start[0]))
    return [(title, list(run)) for title, run in runs]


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
    held = grouped(beliefs.ranked_beliefs(view_filter, named.id), lambda belief: belief.accuracy)
    peers = [one for one in appearances.cast_of(view_filter, profile.entity.type) if one.id != named.id]
    return {
        "entity": profile.entity,
        "profile": profile,
        "state": state,
        "bonds": bonds,
        "facts": grouped(listed, lambda fact: fact.category),
        "excerpts": _excerpts_by_category(view_filter, profile.excerpts),
        "beliefs": {accuracy: held[accuracy] for accuracy in Accuracy if held[accuracy]},
        "timeline": grouped(time_travel.timeline(view_filter, named.id), lambda entry: entry.position),
        "grid": lay_out_grid(
            scenes.chapters(view_filter), _presence_rows(view_filter, [profile.entity]), shrinks=True
        ),
        "merged": [
            view_filter.cast.ref(key)
            for key in view_filter.cast.ids([named.id])[1:]
            if view_filter.cast.has(key)
        ],
        "peers": sorted(peers, key=lambda one: one.name.casefold()),
        "namesakes": [one for one in peers if _share_a_name(one, profile.entity)],
        "scenes": [
            view_filter.outline.by_id[key].position
            for key in appearances.presence_by_scene(view_filter, [named.id])[named.id]
        ],
        "types": list(EntityType),
    }


def _excerpts_by_category(
    view_filter: ViewFilter, excerpts: Iterable[Excerpt]
) -> dict[Category, tuple[list[Excerpt], list[Excerpt]]]:
    """The weightiest few, and the rest in reading order."""

    def place(excerpt: Excerpt) -> tuple[int, int]:
        return view_filter.outline.by_id[excerpt.evidence.position.scene].order, excerpt.evidence.start

    return {
        category: (found[:_FIRST_EXCERPTS], sorted(found[_FIRST_EXCERPTS:], key=place))
        for category, found in grouped(excerpts, lambda excerpt: excerpt.category).items()
    }


def _share_a_name(one: Entity, other: Entity) -> bool:
    """One is listed under a name that the other has too. An alias in common is usual, as a surname is."""
    pairs = ((one, other), (other, one))
    return any(name_key(a.name) in map(name_key, (b.name, *b.aliases)) for a, b in pairs)


def scene(view_filter: ViewFilter, query: Query) -> Context:
    positions = [one.position for one in view_filter.visible_scenes()]
    if query.get("id", "") not in (position.scene for position in positions):
        raise _not_reached(view_filter, "scene")
    notes = scene_notes(view_filter, query["id"])
    index = positions.index(notes.scene.position)
    quote = _QUOTE.fullmatch(query.get("quote", ""))
    return {
        "notes": notes,
        "only_quotes": False,
        "quotes": {(int(quote[1]), int(quote[2]))} if quote else set(),
        "previous": positions[index - 1] if index else None,
        "next": positions[index + 1] if index + 1 < len(positions) else None,
        "cast": appearances.cast_of(view_filter, EntityType.CHARACTER),
        "chapter": view_filter.outline.by_id[query["id"]].chapter,
        "happens": None if view_filter.spoiler_safe else _out_of_order(view_filter, query["id"]),
        "positions": [] if view_filter.spoiler_safe else list(position_choices(view_filter)),
    }


def _out_of_order(view_filter: ViewFilter, scene_id: str) -> tuple[str, Position] | None:
    """If a scene was moved in world time, "before" or "after", and the nearest one that was not."""
    moved = view_filter.outline.by_id[scene_id]
    unmoved = [one for one in view_filter.outline.scenes if one.world_order == one.order]
    if moved in unmoved or not unmoved:
        return None
    following = next((one for one in unmoved if one.world_order > moved.world_order), None)
    return ("before", following.position) if following else ("after", unmoved[-1].position)


def presence(view_filter: ViewFilter, query: Query) -> Context:
    cast = appearances.cast_of(view_filter, EntityType.CHARACTER)
    rows = [row for row in _presence_rows(view_filter, cast[:_MAX_DRAWN]) if row.cells]
    return {"grid": lay_out_grid(scenes.chapters(view_filter), rows), "left_out": len(cast[_MAX_DRAWN:])}


def relationships(view_filter: ViewFilter, query: Query) -> Context:
    cast = appearances.cast_of(view_filter, EntityType.CHARACTER, EntityType.FACTION)
    network = appearances.network(view_filter, cast[:_MAX_DRAWN])
    bonds = grouped(ranking.ranked(network.bonds), lambda fact: fact.entity.id)
    return {
        "circle": lay_out_circle(network),
        "bonds": [(one, bonds[one.id]) for one in network.cast if bonds[one.id]],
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


def export(view_filter: ViewFilter, query: Query) -> Context:
    return {"cast": appearances.cast_of(view_filter, EntityType.CHARACTER)}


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


PAGES: dict[str, Callable[[ViewFilter, Query], Context]] = {
    page.__name__: page for page in (story, entity, scene, presence, relationships, secrets, find, export)
}
