"""One revision of a story, seen from one position. Every read goes through a `ViewFilter`."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, replace
from typing import TypeVar

from kg.canon.base.outline import Outline, OutlineScene, chapter_label
from kg.canon.base.revision_cache import cached, loaded
from kg.canon.views.bounds import Bounds, bounds_at
from kg.canon.views.id_masks import masked, names_in_id, unmasked, with_scene_masks
from kg.canon.views.name_index import NameIndex
from kg.canon.views.reader_outline import outline_for_readers, scene_masks
from kg.canon.views.visible_cast import Merges, NameTest, RevealedMerge, VisibleCast
from kg.graph.store import Record, Store
from kg.graph.stories import StoryKey, find_story, require_story
from kg.model.bible import Chapter, Citation, Position
from kg.model.errors import ConflictError
from kg.model.moments import BACKGROUND, STRIDE, end_of
from kg.model.progress import SILENT, Progress

T = TypeVar("T")

_ATTEMPTS = 8
# The labels of the nodes that each cached value is read from.
_READ_FROM = {
    "outline": ("Source", "Chapter", "Scene"),
    "names": ("Entity", "Alias", "Mention"),
    "name uses": ("Alias",),
    "scene orders": ("Scene",),
    "prose": ("Scene", "Speech"),
    "segments": ("Scene", "Passage", "Mention"),
    "kin words": ("Scene", "Passage", "Mention"),
    "word vectors": ("Scene", "Passage", "Mention"),
    "summary parts": ("Scene", "Passage", "Mention"),
}


@dataclass(frozen=True, slots=True)
class ViewOptions:
    """Where a story is seen from. With a position, the view is spoiler-safe unless it says otherwise."""

    at: str | int | None = None
    spoiler_safe: bool | None = None
    world_time: bool = False
    # Told of slow work that a read needs once, such as downloading a model.
    progress: Progress = SILENT


@dataclass(frozen=True, slots=True)
class ViewFilter:
    """Runs queries with the bounds of one view, so that they return nothing that it must hide."""

    store: Store
    story: StoryKey
    outline: Outline
    # The scene at whose end the view stands. None at the end of the story.
    last_scene: OutlineScene | None
    world_time: bool
    bounds: Bounds
    cast: VisibleCast
    progress: Progress
    # The ids shown in place of scenes' own. They are the same in every spoiler-safe view.
    scene_masks: Mapping[str, str]
    # For planning a decision, which must record wordings as they are stored.
    stored_wordings: bool = False

    @property
    def spoiler_safe(self) -> bool:
        return self.bounds.since == BACKGROUND

    @property
    def position(self) -> Position | None:
        return self.last_scene.position if self.last_scene else None

    def read(self, query: str, /, **parameters: object) -> list[Record]:
        merges = {"same": self.cast.same, "members": self.cast.members}
        masks = self._item_masks()
        if ids := {mask: key for key, mask in (*masks.items(), *self.scene_masks.items())}:
            parameters = {name: unmasked(value, ids) for name, value in parameters.items()}
        rows = self.store.read(query, **_parameters(self.story, self.bounds) | merges | parameters)
        rows = with_scene_masks(rows, self.scene_masks) if self.scene_masks else rows
        return [masked(row, masks) for row in rows] if masks else rows

    def shared(self, what: str, load: Callable[[], T]) -> T:
        """Cache a value that has scenes' ids, for all the views of this revision that show the same ids."""
        return cached(self.story, (what, "masked") if self.scene_masks else what, load)

    def remembered(self, what: str, load: Callable[[], T]) -> T:
        """Cache a value for the views of this revision that show just what this one does."""
        return cached(self.story, (what, self.bounds, self.world_time, self.cast, self.stored_wordings), load)

    def stored_ids(self, shown: Iterable[str]) -> set[str]:
        """The author's own ids for facts or beliefs, which this view may show masked."""
        ids = {mask: key for key, mask in self._item_masks().items()}
        return {ids.get(one, one) for one in shown}

    def _item_masks(self) -> dict[str, str]:
        if not self.spoiler_safe:
            return {}
        items = cached(self.story, "chosen ids", lambda: _items_with_names(self.store, self.story))
        return (
            cached(self.story, ("masks", self.bounds), lambda: self.cast.item_masks(items)) if items else {}
        )

    def visible_scenes(self) -> list[OutlineScene]:
        bounds = self.bounds
        return [
            s
            for s in self.outline.scenes
            if bounds.has_told(end_of(s.order)) and end_of(s.world_order) <= bounds.when
        ]

    def worded(self, text: str, subject: str | None = None) -> str:
        """A stored wording as it is shown."""
        return text if self.stored_wordings else self.cast.with_chosen_names(text, subject)

    def cite(self, row: Record) -> Citation | None:
        return self.outline.cite(row)

    def happening_at(self, when: int | None) -> Position | None:
        scene = self.outline.happening_at(when)
        return scene.position if scene and self.bounds.has_told(end_of(scene.order)) else None

    def moved_to(self, at: str | int | None) -> "ViewFilter":
        """The same revision and kind of view, at another position."""
        return _view_filter(
            self.store, self.story, ViewOptions(at, self.spoiler_safe, self.world_time, self.progress)
        )

    def for_reader(self) -> "ViewFilter":
        """The spoiler-safe view from the same position."""
        at = self.last_scene.id if self.last_scene else None
        return _view_filter(self.store, self.story, ViewOptions(at, True, self.world_time, self.progress))

    def without_reveals(self, reveals: frozenset[RevealedMerge]) -> "ViewFilter":
        if not reveals:
            return self
        return replace(
            self, cast=cached(self.story, (self.bounds, reveals), lambda: self.cast.without(reveals))
        )

    def with_names(self, is_known: NameTest) -> "ViewFilter":
        return replace(self, cast=self.cast.with_names(is_known))

    def is_current(self) -> bool:
        return find_story(self.store, self.story.name) == self.story


def open_view_filter(store: Store, story: StoryKey, options: ViewOptions | None = None) -> ViewFilter:
    return _view_filter(store, story, options or ViewOptions())


def latest_view_filter(store: Store, name: str, options: ViewOptions) -> ViewFilter:
    """For several reads. The caller must check `is_current` after the last of them."""
    story = require_story(store, name)
    try:
        return _view_filter(store, story, options)
    except Exception:
        return consistently(store, name, options, lambda view_filter: view_filter)


def consistently(store: Store, name: str, options: ViewOptions, read: Callable[[ViewFilter], T]) -> T:
    """Read one revision: a read that overlaps a write is retried."""
    for _ in range(_ATTEMPTS):
        story = require_story(store, name)
        try:
            result = read(_view_filter(store, story, options))
        except Exception:
            # A read of parts of two revisions may fail. That is retried too.
            if find_story(store, name) == story:
                raise
        else:
            if find_story(store, name) == story:
                return result
    raise ConflictError(f'"{name}" kept changing while it was being read. Try again.')


def unaffected_values(story: StoryKey, changed: Set[str]) -> dict[Hashable, object]:
    """What is cached of this revision and holds for the next, which changes only nodes with these labels."""
    return loaded(story, [what for what, labels in _READ_FROM.items() if changed.isdisjoint(labels)])


def _view_filter(store: Store, story: StoryKey, options: ViewOptions) -> ViewFilter:
    safe = options.at is not None if options.spoiler_safe is None else options.spoiler_safe
    outline, masks = cached(story, ("shown outline", safe), lambda: _shown_outline(store, story, safe=safe))
    if options.at is not None:
        scene = outline.end_of(options.at)
    else:
        # No reader has been told what is planned for the chapters that are not written yet.
        scene = outline.last_before_unwritten() if safe else None
    bounds = bounds_at(outline, scene, safe=safe, world_time=options.world_time)
    cast = cached(story, bounds, lambda: _load_cast(store, story, outline, bounds))
    return ViewFilter(store, story, outline, scene, options.world_time, bounds, cast, options.progress, masks)


def _shown_outline(store: Store, story: StoryKey, *, safe: bool) -> tuple[Outline, dict[str, str]]:
    """The outline, and the masks that it has in place of scene ids that spell a hidden name."""
    outline = cached(story, "outline", lambda: _load_outline(store, story))
    name_index = _name_index(store, story)
    masks = scene_masks(outline, name_index)
    if safe:
        return outline_for_readers(outline, name_index, masks), masks
    return Outline(outline.scenes, {mask: key for key, mask in masks.items()}) if masks else outline, {}


def _name_index(store: Store, story: StoryKey) -> NameIndex:
    return cached(story, "names", lambda: NameIndex(store.read("view/cast", story=story.id)[0]))


def _items_with_names(store: Store, story: StoryKey) -> list[Record]:
    """The facts and beliefs whose ids spell a name. No others can need a mask."""
    name_words = _name_index(store, story).keys_by_word
    rows = store.read("view/chosen_ids", story=story.id)
    return [row for row in rows if names_in_id(row["id"], name_words)]


def _parameters(story: StoryKey, bounds: Bounds) -> Record:
    return {
        "story": story.id,
        "since": bounds.since,
        "told": bounds.told,
        "when": bounds.when,
        "hindsight": bounds.hindsight,
        # Cypher finds a key in a map at once, and in a list only by searching.
        "unseen": dict.fromkeys(map(str, bounds.unseen), True),
        "off_route": dict.fromkeys(map(str, bounds.off_route), True),
        "stride": STRIDE,
    }


def _load_outline(store: Store, story: StoryKey) -> Outline:
    scenes = []
    for row in store.read("story/outline", story=story.id):
        found = row["chapter"] | {"parts": tuple(row["chapter"]["parts"])}
        label = chapter_label(found["title"], found["parts"], found["number"], found["printed_number"])
        scene_ids = tuple(scene["id"] for scene in row["scenes"])
        chapter = Chapter(**found, source=row["source"], label=label, scene_ids=scene_ids)
        for scene in row["scenes"]:
            offsets = scene["optional"] or ()
            optional = tuple(zip(offsets[::2], offsets[1::2], strict=True))
            scenes.append(OutlineScene(chapter=chapter, **scene | {"optional": optional}))
    return Outline(scenes)


def _load_cast(store: Store, story: StoryKey, outline: Outline, bounds: Bounds) -> VisibleCast:
    name_index = _name_index(store, story)

    def merges() -> Merges:
        rows = [] if revealed is None else store.read("view/identities", **_parameters(story, bounds))
        return Merges({row["id"]: row["into"] for row in rows})

    revealed = name_index.last_reveal(bounds.hindsight)
    return VisibleCast(
        name_index, cached(story, (revealed, bounds.off_route), merges), outline, bounds
    ).masked()
