"""The story so far: a few lines from all through a view, and then its last scene."""

from itertools import groupby

from kg.canon.summaries.scene_summaries import main_events, outline
from kg.canon.views.view_filter import ViewFilter
from kg.model.summaries import SceneSummary, SummaryLine

_MOST_EARLIER = 15


def recap(view_filter: ViewFilter) -> list[SummaryLine]:
    """In the order told. The earlier scenes are cut into stretches, and each gives its weightiest line."""
    scenes = outline(view_filter)
    if not scenes:
        return []
    earlier = [line for scene in scenes[:-1] for line in _lines(scene)]
    stretches = groupby(enumerate(earlier), lambda pair: pair[0] * _MOST_EARLIER // len(earlier))
    chosen = [max((line for _, line in stretch), key=lambda line: line.weight) for _, stretch in stretches]
    return chosen + main_events(_lines(scenes[-1]))


def _lines(scene: SceneSummary) -> list[SummaryLine]:
    return [scene.headline] if scene.is_written and scene.headline else list(scene.events)
