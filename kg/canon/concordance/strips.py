"""Count hits and mentions in each chapter, to show where a habit or a thread goes quiet."""

from collections import Counter
from collections.abc import Iterable

from kg.canon.base.revision_cache import cached
from kg.canon.concordance.prose import Occurrence
from kg.canon.views.scenes import chapters
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Named
from kg.model.concordance import ChapterCount, MentionStrip

_MOST_ENTITIES = 20


def count_by_chapter(view_filter: ViewFilter, found: Iterable[Occurrence]) -> tuple[ChapterCount, ...]:
    return _by_chapter(view_filter, Counter(one.scene.id for one in found))


def mention_strips(view_filter: ViewFilter) -> list[MentionStrip]:
    """Of the most mentioned entities."""
    return list(cached(view_filter.story, ("strips", view_filter.bounds), lambda: _strips(view_filter)))


def _strips(view_filter: ViewFilter) -> list[MentionStrip]:
    cast = view_filter.cast
    entities = list(cast.entities.values())[:_MOST_ENTITIES]
    counts: dict[str, Counter[str]] = {entity.id: Counter() for entity in entities}
    for row in view_filter.read("concordance/mention_counts", entities=cast.ids(counts)):
        counts[cast.shown(row["entity"])][row["scene"]] += row["count"]
    strips = (MentionStrip(Named(e.id, e.name), _by_chapter(view_filter, counts[e.id])) for e in entities)
    return [strip for strip in strips if any(chapter.count for chapter in strip.chapters)]


def _by_chapter(view_filter: ViewFilter, by_scene: Counter[str]) -> tuple[ChapterCount, ...]:
    return tuple(
        ChapterCount(view_filter.outline.by_id[keys[0]].position, sum(by_scene[key] for key in keys))
        for keys in (chapter.scene_ids for chapter in chapters(view_filter))
    )
