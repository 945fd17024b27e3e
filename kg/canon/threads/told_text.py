"""A view's text as one stretch, in which to ask how much follows a place."""

import re
from collections.abc import Iterator
from itertools import accumulate

from kg.canon.concordance.patterns import spans_of
from kg.canon.concordance.prose import Occurrence, visible_prose
from kg.canon.views.view_filter import ViewFilter

# A thread is loose once this share of the text has gone by without it.
_LEAST_SILENCE = 1 / 3


class ToldText:
    def __init__(self, view_filter: ViewFilter) -> None:
        self.scenes = visible_prose(view_filter)
        self.index = {scene.id: n for n, scene in enumerate(self.scenes)}
        *self._starts, self.length = accumulate((len(scene.text) for scene in self.scenes), initial=0)

    def share_after(self, scene: str, offset: int = 0) -> float:
        return 1 - (self._starts[self.index[scene]] + offset) / max(self.length, 1)

    def is_early(self, scene: str, offset: int = 0) -> bool:
        return self.share_after(scene, offset) >= _LEAST_SILENCE

    def matches_after(self, pattern: re.Pattern[str], place: Occurrence) -> Iterator[Occurrence]:
        """Of whole words."""
        for scene in self.scenes[self.index[place.scene.id] :]:
            for start, end in spans_of(pattern, scene.text):
                if scene is not place.scene or start >= place.end:
                    yield Occurrence(scene, start, end)
