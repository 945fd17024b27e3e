"""Chapters, scenes and speech in a view."""

from collections.abc import Iterable
from dataclasses import replace

from kg.canon.lens import Lens
from kg.canon.outline import Outline, Stop
from kg.model.bible import Chapter, Scene, Speech
from kg.model.errors import NotFoundError


def chapters(lens: Lens) -> list[Chapter]:
    reached: dict[str, Chapter] = {}
    for stop in lens.stops():
        chapter = reached.get(stop.chapter.id) or replace(stop.chapter, scene_ids=())
        reached[chapter.id] = replace(chapter, scene_ids=(*chapter.scene_ids, stop.id))
    return list(reached.values())


def stops_at(lens: Lens, position: str | int) -> list[Stop]:
    """Sought in the view alone, so that an error does not give away later titles or the story's length."""
    if lens.stop is None:
        return lens.outline.find(position)
    reached = {chapter.id: chapter for chapter in chapters(lens)}
    outline = Outline(replace(stop, chapter=reached[stop.chapter.id]) for stop in lens.stops())
    try:
        return [lens.outline.by_id[stop.id] for stop in outline.find(position)]
    except NotFoundError:
        raise NotFoundError(f'There is no position "{position}" up to {lens.stop.position.label}.') from None


def scenes_at(lens: Lens, position: str | int) -> list[Scene]:
    return scenes(lens, [stop.id for stop in stops_at(lens, position)])


def scenes(lens: Lens, ids: Iterable[str]) -> list[Scene]:
    wanted = _reached(lens, ids)
    rows = {row["scene"]["id"]: row for row in lens.read("view/scenes", scenes=wanted)}
    in_view = {stop.id: stop for stop in lens.stops()}
    found = []
    for key in wanted:
        scene, mentions, stop = rows[key]["scene"], rows[key]["mentions"], lens.outline.by_id[key]
        present = lens.roster.all_named(m["entity"] for m in mentions if m["present"])
        mentioned = tuple(n for n in lens.roster.all_named(m["entity"] for m in mentions) if n not in present)
        viewpoint = lens.roster.named(scene["viewpoint"])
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


def speech(lens: Lens, scene_ids: Iterable[str]) -> list[Speech]:
    named = lens.roster.named
    lines = (row["speech"] for row in lens.read("view/speech", scenes=_reached(lens, scene_ids)))
    return [
        Speech(text, named(line["speaker"]), named(line["addressee"]), lens.roster.all_named(line["hearers"]))
        for line in lines
        if (text := lens.cite(line))
    ]


def _reached(lens: Lens, ids: Iterable[str]) -> list[str]:
    wanted = set(ids)
    return [stop.id for stop in lens.stops() if stop.id in wanted]
