"""Chapters, scenes and speech in a view."""

from collections.abc import Iterable
from dataclasses import replace

from kg.canon.base.outline import Outline, OutlineScene
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Chapter, Scene, Speech
from kg.model.errors import NotFoundError


def chapters(view_filter: ViewFilter) -> list[Chapter]:
    reached: dict[str, Chapter] = {}
    for scene in view_filter.visible_scenes():
        chapter = reached.get(scene.chapter.id) or replace(scene.chapter, scene_ids=())
        reached[chapter.id] = replace(chapter, scene_ids=(*chapter.scene_ids, scene.id))
    return list(reached.values())


def find_scenes(view_filter: ViewFilter, position: str | int) -> list[OutlineScene]:
    """Looks only in the view, so that an error does not give away later titles or the story's length."""
    if view_filter.last_scene is None:
        return view_filter.outline.find(position)
    reached = {chapter.id: chapter for chapter in chapters(view_filter)}
    visible = (replace(scene, chapter=reached[scene.chapter.id]) for scene in view_filter.visible_scenes())
    outline = Outline(visible, view_filter.outline.other_ids)
    try:
        return [view_filter.outline.by_id[scene.id] for scene in outline.find(position)]
    except NotFoundError:
        raise NotFoundError(
            f'There is no position "{position}" up to {view_filter.last_scene.position.label}.'
        ) from None


def scenes_at(view_filter: ViewFilter, position: str | int) -> list[Scene]:
    return scenes(view_filter, [scene.id for scene in find_scenes(view_filter, position)])


def scenes(view_filter: ViewFilter, ids: Iterable[str]) -> list[Scene]:
    wanted = _reached(view_filter, ids)
    rows = {row["scene"]["id"]: row for row in view_filter.read("view/scenes", scenes=wanted)}
    in_view = {one.id: one for one in view_filter.visible_scenes()}
    found = []
    for key in wanted:
        scene, mentions, placed = rows[key]["scene"], rows[key]["mentions"], view_filter.outline.by_id[key]
        present = view_filter.cast.all_named(m["entity"] for m in mentions if m["present"])
        mentioned = tuple(
            n for n in view_filter.cast.all_named(m["entity"] for m in mentions) if n not in present
        )
        viewpoint = view_filter.cast.named(scene["viewpoint"])
        lines = tuple(placed.lines)
        leads_to = tuple(in_view[target].position for target in placed.links or () if target in in_view)
        found.append(
            Scene(
                key,
                placed.position,
                placed.title,
                scene["text"],
                placed.file,
                lines,
                viewpoint,
                present,
                mentioned,
                None if placed.links is None else leads_to,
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
    return [scene.id for scene in view_filter.visible_scenes() if scene.id in wanted]
