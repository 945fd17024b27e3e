"""How much of a story a view from one position may show."""

from dataclasses import dataclass, replace

from kg.canon.base.outline import Outline, OutlineScene
from kg.model.moments import AUTHOR_ONLY, BACKGROUND, END, end_of, key_of, moment


@dataclass(frozen=True, slots=True)
class Bounds:
    """What a view may show: things told from `since` to `told`, that happen by `when`."""

    since: int
    told: int
    when: int
    # Merges, and the truth of beliefs, may use what is told up to here. For the author that is the end.
    hindsight: int
    # In a branching story: the keys of the scenes that lie on other branches, for `told` and for `hindsight`.
    unseen: frozenset[int] = frozenset()
    off_route: frozenset[int] = frozenset()

    def has_told(self, at: int) -> bool:
        return at <= self.told and key_of(at) not in self.unseen

    def has_hindsight_of(self, at: int) -> bool:
        return self.since <= at <= self.hindsight and key_of(at) not in self.off_route


def bounds_at(outline: Outline, scene: OutlineScene | None, *, safe: bool, world_time: bool) -> Bounds:
    since = BACKGROUND if safe else AUTHOR_ONLY
    if scene is None:
        return Bounds(since, END, END, END)
    if outline.routes.branches:
        return _on_routes(outline, scene, safe=safe, world_time=world_time)
    here = end_of(scene.order)
    hindsight = here if safe else END
    if world_time:
        return Bounds(since, hindsight, end_of(scene.world_order), hindsight)
    # A flashback does not turn the clock back: the present is the latest that the reader has seen.
    present = max(read.world_order for read in outline.scenes if read.order <= scene.order)
    return Bounds(since, here, end_of(present), hindsight)


def _on_routes(outline: Outline, scene: OutlineScene, *, safe: bool, world_time: bool) -> Bounds:
    """A reader has the passages that can lead here. Hindsight adds those that can follow."""
    routes, here = outline.routes, moment(scene.order)
    read = [other for other in outline.scenes if routes.leads(moment(other.order), here)]
    told = end_of(read[-1].order)
    unseen = frozenset(s.order for s in outline.scenes if s.order < read[-1].order) - {s.order for s in read}
    present = scene.world_order if world_time else max(other.world_order for other in read)
    if safe:
        return Bounds(BACKGROUND, told, end_of(present), told, unseen, unseen)
    apart = frozenset(s.order for s in outline.scenes if not routes.meet(moment(s.order), here))
    bounds = Bounds(AUTHOR_ONLY, told, end_of(present), END, unseen, apart)
    return replace(bounds, told=END, unseen=apart) if world_time else bounds
