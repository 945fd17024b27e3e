"""Give a scene's mentions, lines and claims to other entities."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from kg.model.reading import (
    Presence,
    ReadClaim,
    ReadExcerpt,
    ReadMention,
    ReadSegment,
    ReadSpeech,
    SceneReading,
)


class Moves:
    """Which entity each of a scene's becomes. A pronoun or a claim goes with the last name before it."""

    def __init__(
        self, scene: SceneReading, by_mention: Mapping[ReadMention, str], by_entity: Mapping[str, str]
    ) -> None:
        """`by_mention` has the names, in order. `by_entity` is for an entity that has none of those."""
        self._scene = scene
        self._by_entity = by_entity
        self._named: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for mention, key in by_mention.items():
            self._named[mention.entity].append((mention.start, key))

    def applied(self) -> SceneReading:
        scene, to = self._scene, self._to
        return replace(
            scene,
            viewpoint=self._maybe(scene.viewpoint, 0),
            mentions=[replace(one, entity=to(one.entity, one.start)) for one in scene.mentions],
            presence=[replace(stay, entity=key) for stay in scene.presence for key in self._during(stay)],
            speech=list(map(self._line, scene.speech)),
            claims=[claim for claim in map(self._claim, scene.claims) if claim.subject != claim.other],
            excerpts=[replace(one, entity=self._during(one)[0]) for one in scene.excerpts],
            reveals=[
                replace(one, guise=to(one.guise, one.end), true_self=to(one.true_self, one.end))
                for one in scene.reveals
            ],
            segments=list(map(self._segment, scene.segments)),
            credited={name: to(key, 0) for name, key in scene.credited.items()},
        )

    def change_anything(self) -> bool:
        targets = ((key, new) for key, named in self._named.items() for _, new in named)
        return any(key != new for key, new in (*targets, *self._by_entity.items()))

    def _to(self, key: str, offset: int) -> str:
        if not (named := self._named.get(key)):
            return self._by_entity.get(key, key)
        return named[max(bisect_right(named, offset, key=lambda one: one[0]) - 1, 0)][1]

    def _maybe(self, key: str | None, offset: int) -> str | None:
        return key and self._to(key, offset)

    def _all(self, keys: Iterable[str], offset: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._to(key, offset) for key in keys))

    def _during(self, span: Presence | ReadExcerpt) -> list[str]:
        """If both names are used while a character is present, both characters are present."""
        during = (new for at, new in self._named.get(span.entity, ()) if span.start <= at < span.end)
        return list(dict.fromkeys(during)) or [self._to(span.entity, span.start)]

    def _line(self, line: ReadSpeech) -> ReadSpeech:
        # A speech tag may come just after its line, and a name inside the line is not its speaker's.
        named = (
            one for one in self._named.get(line.speaker or "", ()) if not line.start <= one[0] < line.end
        )
        nearest = min(
            named, key=lambda one: min(abs(one[0] - line.start), abs(one[0] - line.end)), default=None
        )
        speaker = nearest[1] if nearest else self._maybe(line.speaker, line.start)
        return replace(
            line,
            speaker=speaker,
            addressee=self._maybe(line.addressee, line.end),
            hearers=tuple(key for key in self._all(line.hearers, line.end) if key != speaker),
        )

    def _claim(self, claim: ReadClaim) -> ReadClaim:
        return replace(
            claim,
            subject=self._to(claim.subject, claim.mention),
            other=self._maybe(claim.other, claim.end),
            by=self._maybe(claim.by, claim.end),
            source=self._maybe(claim.source, claim.end),
        )

    def _segment(self, segment: ReadSegment) -> ReadSegment:
        at = segment.end
        return replace(
            segment,
            possible=self._all(segment.possible, at),
            knowers=self._all(segment.knowers, at),
            told=self._all(segment.told, at),
            teller=self._maybe(segment.teller, at),
            unaware=self._all(segment.unaware, at),
        )
