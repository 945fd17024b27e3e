"""Which entities are one, and from where the reader knows it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from kg.canon.derive.cast import Cast, CastMember
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import TimedSpan, Timeline
from kg.model.decisions import EntityEdit, Merge, Rejection, Split
from kg.model.entries import EntityRef
from kg.model.likeness import Match
from kg.model.moments import BACKGROUND, END
from kg.model.reading import Reading, Voice
from kg.model.text import shorten
from kg.model.vocabulary import Origin

THE_TEXT = "the text"
THE_RULES = "the rules"


@dataclass(frozen=True, slots=True)
class IdentityLink:
    """One entity is merged `into` another. Readers learn it at `told`."""

    into: str
    told: int = BACKGROUND
    by: str | None = None
    reason: str | None = None
    at: datetime | None = None
    decision: str | None = None
    match: Match | None = None
    # In a branching story, where else it is revealed.
    retold: tuple[int, ...] = ()


class Identities:
    """The merges between entities, and the pairs that the author keeps apart."""

    def __init__(self) -> None:
        self.links: dict[str, IdentityLink] = {}
        self._absorbed: dict[str, list[str]] = defaultdict(list)
        self._apart: dict[str, set[str]] = defaultdict(set)

    def keep_apart(self, one: str, other: str) -> None:
        self._apart[one].add(other)
        self._apart[other].add(one)

    def may_join(self, one: str, other: str) -> bool:
        """They are two, and the author has parted none of the one's members from any of the other's."""
        others = set(self.members(other))
        return one not in others and not any(self._apart[member] & others for member in self.members(one))

    def join(self, entity: str, link: IdentityLink) -> None:
        absorbed, survivor = self.survivor(entity), self.survivor(link.into)
        if absorbed != survivor:
            self.links[absorbed] = link
            self._absorbed[survivor] += [absorbed, *self._absorbed.pop(absorbed, ())]

    def reveal_again(self, one: str, other: str, told: int) -> None:
        """Record a further position, on another branch, at which the two are revealed as one."""
        between = self._path(one) ^ self._path(other)
        if len(between) == 1:
            [entity] = between
            self.links[entity] = replace(self.links[entity], retold=(*self.links[entity].retold, told))

    def members(self, entity: str) -> list[str]:
        """All that are one with it, the survivor first."""
        survivor = self.survivor(entity)
        return [survivor, *sorted(self._absorbed.get(survivor, ()))]

    def survivor(self, entity: str) -> str:
        while entity in self.links:
            entity = self.links[entity].into
        return entity

    def survivor_from_start(self, entity: str) -> str:
        """Who the entity is in every view: links that must first be revealed are not followed."""
        while (link := self.links.get(entity)) and link.told == BACKGROUND:
            entity = link.into
        return entity

    def revealed(self, one: str, other: str) -> int:
        """Where the reader learns that two merged entities are one."""
        between = self._path(one) ^ self._path(other)
        return max((self.links[entity].told for entity in between), default=BACKGROUND)

    def _path(self, entity: str) -> set[str]:
        path = set()
        while entity in self.links:
            path.add(entity)
            entity = self.links[entity].into
        return path


def _reader_changed_a_type(merge: Merge, members: Iterable[CastMember], cast: Cast, rulings: Rulings) -> bool:
    """They were of one type when they were merged, and it is the reader that has since changed one."""
    types = [who.type for who in (merge.entity, merge.into) if isinstance(who, EntityRef)]
    retyped = [cast.find(edit.entity) for edit in rulings.of(EntityEdit) if edit.type]
    changed = (member for member in members if types != [member.type] * 2)
    return (
        len(types) == 2
        and types[0] is types[1]
        and all(member.origin is Origin.READ and member not in retyped for member in changed)
    )


def find_identities(reading: Reading, timeline: Timeline, cast: Cast, rulings: Rulings) -> Identities:
    """The author's merges, and then those that the narration states and the author has not rejected."""
    identities = Identities()
    rejections: dict[frozenset[str], Rejection] = {}
    for rejection in rulings.of(Rejection):
        one, other = cast.find(rejection.entity), cast.find(rejection.other)
        if one and other:
            identities.keep_apart(one.id, other.id)
            rejections[frozenset((one.id, other.id))] = rejection
    for split in rulings.of(Split):
        if source := cast.find(split.entity):
            identities.keep_apart(source.id, split.new_id)
    for key, merge in rulings.by_id(Merge).items():
        absorbed, into = cast.find(merge.entity), cast.find(merge.into)
        rejected = rejections.get(frozenset(one.id for one in (absorbed, into) if one))
        if (
            absorbed
            and into
            and (absorbed.type is into.type or _reader_changed_a_type(merge, (absorbed, into), cast, rulings))
            and not (rejected and rulings.came_after(rejected, merge))
        ):
            span = timeline.find_told(merge.reveal)
            # With its scene cut, the reveal has not been told at any position.
            told = span.told if span else END if merge.reveal else BACKGROUND
            identities.join(absorbed.id, IdentityLink(into.id, told, merge.by, merge.reason, merge.at, key))
    for scene, found in zip(timeline.scenes, reading.scenes, strict=True):
        for reveal in found.reveals:
            guise, true_self = cast.id_of(reveal.guise), cast.id_of(reveal.true_self)
            if reveal.voice is not Voice.NARRATED or not guise or not true_self:
                continue
            span = TimedSpan(scene, reveal.start, reveal.end)
            if identities.may_join(guise, true_self):
                identities.join(
                    guise, IdentityLink(true_self, span.told, THE_TEXT, shorten(span.quote or "", 200))
                )
            elif timeline.routes.branches and identities.survivor(guise) == identities.survivor(true_self):
                identities.reveal_again(guise, true_self, span.told)
    return identities
