"""Chapters, scenes and speech in a view."""

from collections.abc import Iterable
from dataclasses import replace

from kg.canon.base.outline import Outline, OutlineScene
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Chapter, Scene, Speech
from kg.model.errors import NotFoundError


def chapters(view_filter: ViewFilter) -> list[Chapter]:
    reached: dict[str, Chapter] = {}
    for stop in view_filter.stops():
        chapter = reached.get(stop.chapter.id) or replace(stop.chapter, scene_ids=())
        reached[chapter.id] = replace(chapter, scene_ids=(*chapter.scene_ids, stop.id))
    return list(reached.values())


def stops_at(view_filter: ViewFilter, position: str | int) -> list[OutlineScene]:
    """Sought in the view alone, so that an error does not give away later titles or the story's length."""
    if view_filter.stop is None:
        return view_filter.outline.find(position)
    reached = {chapter.id: chapter for chapter in chapters(view_filter)}
    outline = Outline(replace(stop, chapter=reached[stop.chapter.id]) for stop in view_filter.stops())
    try:
        return [view_filter.outline.by_id[stop.id] for stop in outline.find(position)]
    except NotFoundError:
        raise NotFoundError(
            f'There is no position "{position}" up to {view_filter.stop.position.label}.'
        ) from None


def scenes_at(view_filter: ViewFilter, position: str | int) -> list[Scene]:
    return scenes(view_filter, [stop.id for stop in stops_at(view_filter, position)])


def scenes(view_filter: ViewFilter, ids: Iterable[str]) -> list[Scene]:
    wanted = _reached(view_filter, ids)
    rows = {row["scene"]["id"]: row for row in view_filter.read("view/scenes", scenes=wanted)}
    in_view = {stop.id: stop for stop in view_filter.stops()}
    found = []
    for key in wanted:
        scene, mentions, stop = rows[key]["scene"], rows[key]["mentions"], view_filter.outline.by_id[key]
        present = view_filter.cast.all_named(m["entity"] for m in mentions if m["present"])
        mentioned = tuple(
            n for n in view_filter.cast.all_named(m["entity"] for m in mentions) if n not in present
        )
        viewpoint = view_filter.cast.named(scene["viewpoint"])
        lines = tuple(stop.lines)
        leads_to = tuple(in_view[target].position for target in stop.links or () if target in in_view)
        found.append(
            Scene(
                key,
                stop.position,
                scene["title"],
                scene["text"],
                stop.file,
                lines,
                viewpoint,
                present,
                mentioned,
                None if stop.links is None else leads_to,
            )
        )
    return found


def speech(view_filter: ViewFilter, scene_ids: Iterable[str]) -> list[Speech]:
    named = view_filter.cast.named
    lines = (
        row["speech"] for row in view_filter.read("view/speech", scenes=_reached(view_filter, scene_ids))
    )
    return [
        Speech(
            text,
            named(line["speaker"]),
            named(line["addressee"]),
            view_filter.cast.all_named(line["hearers"]),
        )
        for line in lines
        if (text := view_filter.cite(line))
    ]


def _reached(view_filter: ViewFilter, ids: Iterable[str]) -> list[str]:
    wanted = set(ids)
    return [stop.id for stop in view_filter.stops() if stop.id in wanted]
