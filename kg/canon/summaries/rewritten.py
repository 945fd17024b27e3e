"""The summaries that the author wrote, and the scenes that they now belong to."""

from collections import defaultdict
from typing import NamedTuple

from kg.canon.base.revision_cache import cached
from kg.canon.base.story_inputs import load_inputs
from kg.canon.derive.timeline import TimedScene, Timeline
from kg.canon.views.rulings import standing_rulings
from kg.canon.views.view_filter import ViewFilter
from kg.model.decisions import Summary
from kg.model.findings import scene_digest


class AuthorSummary(NamedTuple):
    text: str
    outdated: bool


def author_summaries(view_filter: ViewFilter) -> dict[str, AuthorSummary]:
    """By scene id. The author writes with hindsight, so a spoiler-safe view has none."""
    if view_filter.spoiler_safe:
        return {}
    return cached(view_filter.story, "author's summaries", lambda: _load(view_filter))


def _load(view_filter: ViewFilter) -> dict[str, AuthorSummary]:
    summaries = standing_rulings(view_filter, Summary).values()
    if not summaries:
        return {}
    timeline = Timeline(load_inputs(view_filter.store, view_filter.story))
    by_offset: dict[TimedScene, dict[int, Summary]] = defaultdict(dict)
    for summary in summaries:
        if place := timeline.find(summary.scene):
            by_offset[place.scene][place.start] = summary
    # Scenes that have been joined keep the summary of each.
    return {
        scene.id: AuthorSummary(
            " ".join(found[offset].text for offset in sorted(found)),
            any(one.digest not in (None, scene_digest(scene.text)) for one in found.values()),
        )
        for scene, found in by_offset.items()
    }
