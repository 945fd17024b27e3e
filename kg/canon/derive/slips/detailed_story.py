"""A story's details, indexed for the checks. It is the same object until one of them or a name changes."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter

from kg.canon.base.routes import Routes
from kg.canon.derive.assertions import Assertion
from kg.canon.derive.cast import Cast
from kg.canon.derive.identity import Identities
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.slips.details import Detail
from kg.canon.derive.timeline import TimedSpan
from kg.judges.probes import Prober
from kg.model.details import Aspect, BookWords, ReadDetail
from kg.model.reading import MentionKind, Reading, ReadMention
from kg.model.text import Span
from kg.reading.pronouns import FIRST_PERSON
from kg.runtime.memo import Uncompared, memoize_each, memoize_last


@dataclass(frozen=True, slots=True, eq=False)
class _SceneDetails:
    by_aspect: Mapping[Aspect, list[Detail]]
    # Where the mentions that are names, or "I", start.
    names: frozenset[int]


@dataclass(eq=False)
class DetailedStory:
    """What the checks of details look at. Lists of details are in the order in which things happen."""

    scenes: Sequence[ResolvedScene]
    _scene_details: Sequence[_SceneDetails]
    words: BookWords
    # For each entity that was merged away: the one that remains.
    _survivors: Mapping[str, str]
    # Each entity's name and gender.
    _entities: Mapping[str, tuple[str, str | None]]
    routes: Routes
    prober: Prober
    _by_aspect: dict[Aspect, list[Detail]] = field(default_factory=dict)
    _by_owner: dict[Aspect, dict[str, list[Detail]]] = field(default_factory=dict)

    def who(self, entity: str | None) -> str:
        """The entity that it has been merged into, or itself."""
        return self._survivors.get(entity or "", entity or "")

    def name(self, entity: str | None) -> str:
        return self._entities[self.who(entity)][0]

    def gender(self, entity: str) -> str | None:
        return self._entities[entity][1]

    def of(self, aspect: Aspect) -> list[Detail]:
        if aspect not in self._by_aspect:
            in_world = sorted(self.scenes, key=lambda scene: scene.scene.world_order)
            lists = (self._scene_details[scene.scene.index].by_aspect.get(aspect, ()) for scene in in_world)
            self._by_aspect[aspect] = [detail for own in lists for detail in own]
        return self._by_aspect[aspect]

    def by_owner(self, aspect: Aspect) -> Mapping[str, list[Detail]]:
        if aspect not in self._by_owner:
            found = defaultdict(list)
            for detail in self.of(aspect):
                if detail.owner:
                    found[detail.owner].append(detail)
            self._by_owner[aspect] = dict(found)
        return self._by_owner[aspect]

    def within(self, span: TimedSpan, aspect: Aspect) -> list[Detail]:
        own = self._scene_details[span.scene.index].by_aspect.get(aspect, [])
        first, last = (
            bisect_left(own, at, key=lambda one: one.read.word[0]) for at in (span.start, span.end)
        )
        return own[first:last]

    def is_name(self, span: TimedSpan, start: int | None) -> bool:
        """Whether the mention that starts there, in the span's scene, is a name or "I"."""
        return start in self._scene_details[span.scene.index].names

    def is_by_name(self, assertion: Assertion) -> bool:
        """Its subject is no pronoun or description, which the reader may have taken for the wrong person."""
        return (
            not assertion.claim or not assertion.span or self.is_name(assertion.span, assertion.claim.mention)
        )

    def can_precede(self, earlier: Iterable[Assertion | Detail], later: Sequence[Assertion | Detail]) -> bool:
        """Whether a route can go from one of these to one of those. In a linear story it always can."""
        return not self.routes.branches or any(
            self.routes.leads(a.told, b.told) for a in earlier for b in later
        )

    def years_between(self, earlier: int, later: int) -> float:
        """How many years the narration lets pass between two moments. Infinite where it gives no number."""
        lapses = self.of(Aspect.YEARS_PASS)
        first, last = (bisect_left(lapses, at, key=attrgetter("when")) for at in (earlier, later + 1))
        return sum(int(one.value) if one.value else math.inf for one in lapses[first:last])

    def rarity(self, terms: Iterable[str]) -> float:
        """How rare the words that two passages share are: 0.63 for each that only they have."""
        return math.fsum(map(_rarity, map(self.words.uses.get, terms)))


@cache
def _rarity(uses: int | None) -> float:
    return 1 / math.log2(1 + max(uses or 0, 2))


def detailed_story(
    reading: Reading,
    scenes: Sequence[ResolvedScene],
    cast: Cast,
    identities: Identities,
    removed: Iterable[object],
    prober: Prober,
) -> DetailedStory:
    """A detail is left out if the author has removed what was read from the same words."""
    gone: dict[int, list[Span]] = defaultdict(list)
    for one in removed:
        if isinstance(one, Assertion) and one.span and one.claim:
            gone[one.span.scene.index].append(one.claim.words or (one.span.start, one.span.end))
    survivors = {key: identities.survivor(key) for key in identities.links}
    details = [
        _merged(
            _scene_details(scene, found.details, found.mentions, sorted(gone.get(index, ()))),
            {key: survivors[key] for key in _mentioned(scene).intersection(survivors)},
        )
        for index, (scene, found) in enumerate(zip(scenes, reading.scenes, strict=True))
    ]
    entities = {key: (member.name, member.gender) for key, member in cast.members.items()}
    # The routes follow from the scenes.
    return _story(scenes, details, reading.words, survivors, entities, Uncompared((cast.routes, prober)))


@memoize_last
def _story(
    scenes: Sequence[ResolvedScene],
    details: Sequence[_SceneDetails],
    words: BookWords,
    survivors: Mapping[str, str],
    entities: Mapping[str, tuple[str, str | None]],
    tools: Uncompared[tuple[Routes, Prober]],
) -> DetailedStory:
    return DetailedStory(scenes, details, words, survivors, entities, *tools.value)


@memoize_each
def _merged(details: _SceneDetails, survivors: Mapping[str, str]) -> _SceneDetails:
    """A detail that has no merged entity stays the same object."""

    def merged(one: Detail) -> Detail:
        keys = one.thing, one.owner, one.doer
        if survivors.keys().isdisjoint(keys):
            return one
        return Detail(one.read, one.scene, *(key and survivors.get(key, key) for key in keys))

    if not survivors:
        return details
    by_aspect = {aspect: list(map(merged, own)) for aspect, own in details.by_aspect.items()}
    return _SceneDetails(by_aspect, details.names)


@memoize_each
def _mentioned(scene: ResolvedScene) -> frozenset[str]:
    return frozenset(key for _, _, key in scene.mentions)


@memoize_each
def _scene_details(
    scene: ResolvedScene,
    details: Sequence[ReadDetail],
    mentions: Sequence[ReadMention],
    gone: Sequence[Span],
) -> _SceneDetails:
    entities: dict[int | None, str] = {at: key for at, _, key in scene.mentions}
    who, by_aspect = entities.get, defaultdict(list)
    for read in details:
        if not any(start <= read.word[0] < end for start, end in gone):
            by_aspect[read.aspect].append(
                Detail(read, scene, who(read.thing), who(read.owner), who(read.doer))
            )
    text = scene.scene.text
    names = (
        one
        for one in mentions
        if one.kind is MentionKind.NAME or text[one.start : one.end].lower() in FIRST_PERSON
    )
    return _SceneDetails(dict(by_aspect), frozenset(one.start for one in names))
