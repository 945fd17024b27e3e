"""Put every scene on both axes of time, and find the places that decisions mean."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kg.canon.base.outline import chapters_of
from kg.canon.base.routes import Routes, Waypoint
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.base.unwritten import with_unwritten
from kg.model.bible import Chapter
from kg.model.decisions import WorldTime
from kg.model.entries import Anchor, PlacedEntry, Where
from kg.model.manuscript import FileLayout, SceneText
from kg.model.moments import ALWAYS, AUTHOR_ONLY, BACKGROUND, END, GAP, moment, sparse_keys
from kg.model.text import Span, locate, paragraph_spans
from kg.runtime.memo import memoize_each, memoize_last, reuse

# Room for flashbacks before the first scene.
_EARLIEST_KEY = -GAP * 65_536
_DISTINCTIVE_OPENING = 25

_paragraphs = memoize_each(paragraph_spans)


@dataclass(slots=True, eq=False)
class TimedScene:
    """A scene with its order keys, in reading order and in world time."""

    index: int
    id: str
    chapter: Chapter
    # Without its file and lines, which an edit of an earlier scene shifts: see `Timeline.with_lines`.
    written: SceneText
    order: int
    world_order: int
    paragraphs: list[Span]

    @property
    def text(self) -> str:
        return self.written.text


@dataclass(frozen=True, slots=True)
class TimedSpan:
    """A stretch of a scene. An empty one is a position with no quote."""

    scene: TimedScene
    start: int = 0
    end: int = 0

    @property
    def told(self) -> int:
        return moment(self.scene.order, self.start)

    @property
    def when(self) -> int:
        return moment(self.scene.world_order, self.start)

    @property
    def quote(self) -> str | None:
        return self.scene.text[self.start : self.end] or None

    def overlaps(self, quote: str) -> bool:
        """Whether an occurrence of the quote overlaps this span."""
        reach = len(quote) - 1
        return (
            self.start < self.end and quote in self.scene.text[max(self.start - reach, 0) : self.end + reach]
        )

    def part(self, span: Span | None) -> "TimedSpan | None":
        """As much of `span` as lies in this one, unless that is blank."""
        if span is None:
            return None
        part = TimedSpan(self.scene, max(span[0], self.start), min(span[1], self.end))
        return part if (part.quote or "").strip() else None

    def fields(self) -> dict[str, Any]:
        """As the properties of a node."""
        found = {"told": self.told, "when": self.when, "scene": self.scene.id}
        if not self.quote:
            return found
        paragraph = max(bisect_right(self.scene.paragraphs, self.start, key=lambda span: span[0]) - 1, 0)
        return found | {"start": self.start, "end": self.end, "quote": self.quote, "paragraph": paragraph}


class Timeline:
    """The scenes of the current drafts, in which it finds the anchors of decisions."""

    def __init__(self, inputs: StoryInputs) -> None:
        drafts = with_unwritten(inputs.drafts, inputs.decisions)
        self.chapters = chapters_of(drafts)
        placed = [(key, chapter) for chapter in self.chapters for key in chapter.scene_ids]
        texts = [scene for draft in drafts.values() for scene in draft.scenes()]
        orders = sparse_keys([inputs.scene_orders.get(key) for key, _ in placed])
        self.scenes = [
            TimedScene(index, key, chapter, _without_lines(text), order, order, _paragraphs(text.text))
            for index, ((key, chapter), text, order) in enumerate(zip(placed, texts, orders, strict=True))
        ]
        self._by_id = {scene.id: scene for scene in self.scenes}
        self.with_lines = texts
        self._texts = [scene.text for scene in texts]
        waypoints = [
            Waypoint(
                s.id, s.order, s.written.links, (s.chapter.source, s.chapter.parts), s.written.voices.optional
            )
            for s in self.scenes
        ]
        self.routes = _routes(waypoints if any(one.links is not None for one in waypoints) else [])

    def set_world_time(self, flashbacks: Collection[int], rulings: Sequence[WorldTime]) -> None:
        """A flashback comes before the story unless the author says when it happens."""
        latest: dict[TimedScene, WorldTime] = {}
        for ruling in rulings:
            parts = self.scenes_of(ruling.scene)
            # Each is put straight after the same scene, so the last must go first.
            for scene in reversed(parts) if ruling.after else parts:
                latest.pop(scene, None)
                latest[scene] = ruling
        moved = {self.scenes[index] for index in flashbacks} - latest.keys()
        in_world = sorted(self.scenes, key=lambda scene: scene not in moved)
        for scene, ruling in latest.items():
            beside = self.scenes_of(ruling.before or ruling.after)
            if beside and scene not in beside:
                in_world.remove(scene)
                at = in_world.index(beside[0]) if ruling.before else in_world.index(beside[-1]) + 1
                in_world.insert(at, scene)
                moved.add(scene)
        wanted = [None if scene in moved else scene.order for scene in in_world]
        for scene, key in zip(in_world, sparse_keys(wanted, floor=_EARLIEST_KEY), strict=True):
            scene.world_order = key

    def reuse_scenes(self) -> None:
        """Take the last derivation's object for each unchanged scene. No scene may change after this."""
        self.scenes = [reuse(scene.id, scene) for scene in self.scenes]
        self._by_id = {scene.id: scene for scene in self.scenes}

    def find(self, where: Where | None) -> TimedSpan | None:
        """Quoted words are followed into another scene if they have moved."""
        if where is None:
            return None
        anchor = where if isinstance(where, Anchor) else Anchor(scene=where)
        scene = self._by_id.get(anchor.scene or "")
        if anchor.quote:
            found = self._seek(anchor.context or anchor.quote, scene)
            return _repeated(found[0], found[1][0], anchor) if found else None
        # A short opening could be any scene's, and does not overrule the id.
        distinctive = anchor.opening and (scene is None or len(anchor.opening) >= _DISTINCTIVE_OPENING)
        if distinctive and (found := self._seek(anchor.opening or "", scene)):
            return TimedSpan(found[0], found[1][0], found[1][0])
        return TimedSpan(scene) if scene else None

    def scenes_of(self, where: Where | None) -> list[TimedScene]:
        """The scene of a ruling on a whole scene, and those that have been split off from it."""
        first = self.find(where)
        later = map(self._by_id.get, where.continues if isinstance(where, Anchor) else ())
        return list(dict.fromkeys(filter(None, [first.scene if first else None, *later])))

    def find_told(self, where: Where | None) -> TimedSpan | None:
        """Where the reader has surely been told what is told at a position: in the last of its scenes."""
        first, scenes = self.find(where), self.scenes_of(where)
        last = max(scenes, key=lambda scene: scene.order, default=None)
        return first if last is None or (first and first.scene is last) else TimedSpan(last)

    def _seek(self, words: str, first: TimedScene | None) -> tuple[TimedScene, Span] | None:
        if first and (span := locate(first.text, words)):
            return first, span
        found = _search(words, self._texts)
        return (self.scenes[found[0]], found[1]) if found else None

    def place(self, entry: PlacedEntry, evidence: TimedSpan | None = None) -> tuple[int, int]:
        """Where an entry is told, and from when it holds."""
        since, told = self.find(entry.since), self.find(entry.told)
        shown = evidence or self.scene_of_evidence(entry)
        start = since or shown or (None if entry.background else told)
        lost = (entry.since and not since) or (getattr(entry, "evidence", None) and not start)
        # An entry whose position was cut holds from the end, so that it is not true from the start.
        when = END if lost else start.when if start else ALWAYS
        if entry.told:
            told = self.find_told(entry.told)
            return told.told if told else AUTHOR_ONLY, when
        if entry.background and not evidence:
            return BACKGROUND, when
        source = shown or self.find_told(entry.since)
        return source.told if source else self.unplaced, when

    def scene_of_evidence(self, entry: PlacedEntry) -> TimedSpan | None:
        """Where the quotes were, if the scene is still there without them."""
        scenes = (self._by_id.get(anchor.scene or "") for anchor in getattr(entry, "evidence", ()))
        return next((TimedSpan(scene) for scene in scenes if scene), None)

    def links_of(self, scene: TimedScene) -> list[str] | None:
        """Without those to scenes that have been deleted."""
        links = scene.written.links
        return None if links is None else [key for key in links if key in self._by_id]

    @property
    def unplaced(self) -> int:
        """Where something with no position is told."""
        return AUTHOR_ONLY if self.chapters and self.chapters[0].written else BACKGROUND


@memoize_last
def _routes(waypoints: Sequence[Waypoint]) -> Routes:
    """The same object while the links stay the same, so that a memoized step can take it as an argument."""
    return Routes(waypoints)


def _without_lines(scene: SceneText) -> SceneText:
    return replace(scene, file=None, lines=(), layout=FileLayout())


@memoize_each
def _search(words: str, texts: Sequence[str]) -> tuple[int, Span] | None:
    """The index of the first text that has the words, and their place in it."""
    return next(((index, span) for index, text in enumerate(texts) if (span := locate(text, words))), None)


def _repeated(scene: TimedScene, offset: int, anchor: Anchor) -> TimedSpan:
    """The repeat of a quote that the anchor means, counted from `offset`, or the last that there is."""
    start = end = offset
    for _ in range(anchor.repeat + 1):
        if not (later := locate(scene.text[end:], anchor.quote or "")):
            break
        start, end = end + later[0], end + later[1]
    return TimedSpan(scene, start, end)
