"""Which entities are one, and from where the reader knows it."""

from dataclasses import dataclass

from kg.canon.derive.cast import Cast
from kg.canon.derive.timeline import Spot, Timeline
from kg.model.moments import BACKGROUND
from kg.model.reading import Reading, Voice


@dataclass(frozen=True, slots=True)
class Link:
    into: str
    told: int


class Identities:
    def __init__(self) -> None:
        self.links: dict[str, Link] = {}

    def join(self, absorbed: str, into: str, told: int = BACKGROUND) -> None:
        absorbed = self.survivor(absorbed)
        if absorbed != self.survivor(into):
            self.links[absorbed] = Link(into, told)

    def survivor(self, entity: str) -> str:
        while entity in self.links:
            entity = self.links[entity].into
        return entity

    def openly(self, entity: str) -> str:
        """Who the entity is in every view: links that must first be revealed are not followed."""
        while (link := self.links.get(entity)) and link.told == BACKGROUND:
            entity = link.into
        return entity

    def revealed(self, one: str, other: str) -> int:
        """Where the reader learns that two merged entities are one."""
        apart = self._path(one).keys() ^ self._path(other).keys()
        return max((self.links[entity].told for entity in apart), default=BACKGROUND)

    def _path(self, entity: str) -> dict[str, Link]:
        path = {}
        while entity in self.links:
            path[entity] = self.links[entity]
            entity = path[entity].into
        return path


def find_identities(reading: Reading, timeline: Timeline, cast: Cast) -> Identities:
    identities = Identities()
    for scene, found in zip(timeline.scenes, reading.scenes, strict=True):
        for reveal in found.reveals:
            guise, true_self = cast.id_of(reveal.guise), cast.id_of(reveal.true_self)
            if reveal.voice is Voice.NARRATED and guise and true_self:
                identities.join(guise, true_self, Spot(scene, reveal.start).told)
    return identities
