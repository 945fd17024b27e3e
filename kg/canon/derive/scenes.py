"""Who is mentioned, who is there and who speaks in each scene."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from operator import attrgetter, itemgetter
from typing import Any

from kg.canon.derive.cast import Cast, CastMember, EntityIds
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import TimedScene, TimedSpan, Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.decisions import Attendance, Speaker, Viewpoint
from kg.model.ids import IdSeries, content_id
from kg.model.manuscript import SceneText
from kg.model.reading import Reading, ReadSegment, SceneReading, SpeechKind
from kg.model.text import Span, sentence_spans, shorten
from kg.model.vocabulary import EntityType
from kg.runtime.memo import memoize_each, reuse

_START, _END, _FIRST = attrgetter("start"), attrgetter("end"), itemgetter(0)


@dataclass(slots=True)
class SpokenLine:
    start: int
    end: int
    kind: SpeechKind
    speaker: str | None
    addressee: str | None
    hearers: list[str]
    guessed: bool = False
    addresses: tuple[Span, ...] = ()


@dataclass(slots=True, eq=False)
class ResolvedScene:
    """One scene's reading, in entity ids and with the author's corrections."""

    scene: TimedScene
    viewpoint: str | None
    # (start, end, entity), in order
    mentions: list[tuple[int, int, str]]
    presence: dict[str, list[Span]]
    lines: list[SpokenLine]
    # The sentences of each paragraph.
    paragraphs: list[list[Span]]
    segments: list[ReadSegment]
    # A language model's.
    summary: str | None
    _sentences: list[Span] = field(init=False)

    def __post_init__(self) -> None:
        self._sentences = [span for paragraph in self.paragraphs for span in paragraph]

    def present_at(self, start: int, end: int) -> list[str]:
        return sorted(
            who for who, stays in self.presence.items() if any(a < end and start < b for a, b in stays)
        )

    def line_at(self, offset: int) -> SpokenLine | None:
        index = bisect_right(self.lines, offset, key=_START)
        return self.lines[index - 1] if index and offset < self.lines[index - 1].end else None

    def lines_in(self, start: int, end: int) -> list[SpokenLine]:
        first = bisect_right(self.lines, start, key=_END)
        return self.lines[first : bisect_right(self.lines, end - 1, key=_START)]

    def segment_at(self, offset: int) -> ReadSegment | None:
        index = bisect_right(self.segments, offset, key=_START)
        return self.segments[index - 1] if index else None

    def mentioned_in(self, start: int, end: int) -> list[str]:
        first, last = (bisect_right(self.mentions, at - 1, key=_FIRST) for at in (start, end))
        return sorted({entity for _, _, entity in self.mentions[first:last]})

    def sentence_at(self, offset: int) -> TimedSpan:
        if not self._sentences:
            return TimedSpan(self.scene)
        index = bisect_right(self._sentences, offset, key=_FIRST)
        return TimedSpan(self.scene, *self._sentences[max(index - 1, 0)])


def resolve_scenes(reading: Reading, timeline: Timeline, cast: Cast, rulings: Rulings) -> list[ResolvedScene]:
    """A scene that comes out as in the last derivation is the same object, so it can be a memo's key."""
    ids = cast.entity_ids()
    scenes = [copy(_resolve(*pair, ids)) for pair in zip(timeline.scenes, reading.scenes, strict=True)]
    for viewpoint in rulings.of(Viewpoint):
        for part in () if cast.was_removed(viewpoint.character) else timeline.scenes_of(viewpoint.scene):
            scenes[part.index].viewpoint = cast.require(viewpoint.character, TimedSpan(part).told).id
    for speaker in rulings.of(Speaker):
        if (span := timeline.find(speaker.line)) and not cast.was_removed(speaker.character):
            _set_speaker(scenes[span.scene.index], span, cast.require(speaker.character, span.told).id)
    for attendance in rulings.of(Attendance):
        for part in () if cast.was_removed(attendance.character) else timeline.scenes_of(attendance.scene):
            who = cast.require(attendance.character, TimedSpan(part).told).id
            _set_attendance(scenes[part.index], who, present=attendance.present)
    return [reuse(resolved.scene, resolved) for resolved in scenes]


@memoize_each
def _resolve(scene: TimedScene, found: SceneReading, ids: EntityIds) -> ResolvedScene:
    presence: dict[str, list[Span]] = defaultdict(list)
    for stay in found.presence:
        if who := ids.id_of(stay.entity):
            presence[who].append((stay.start, stay.end))
    return ResolvedScene(
        scene,
        ids.id_of(found.viewpoint),
        [(m.start, m.end, who) for m in found.mentions if (who := ids.id_of(m.entity))],
        dict(presence),
        [
            SpokenLine(
                s.start,
                s.end,
                s.kind,
                ids.id_of(s.speaker),
                ids.id_of(s.addressee),
                ids.ids_of(s.hearers),
                s.guessed,
                s.addresses,
            )
            for s in sorted(found.speech, key=_START)
        ],
        _sentences(scene),
        [_with_ids(segment, ids) for segment in found.segments],
        found.summary,
    )


def _with_ids(segment: ReadSegment, ids: EntityIds) -> ReadSegment:
    if not (segment.knowers or segment.possible or segment.told or segment.unaware):
        return segment
    return replace(
        segment,
        knowers=tuple(ids.ids_of(segment.knowers)),
        possible=tuple(ids.ids_of(segment.possible)),
        told=tuple(ids.ids_of(segment.told)),
        teller=ids.id_of(segment.teller),
        unaware=tuple(ids.ids_of(segment.unaware)),
    )


@memoize_each
def _sentences(scene: TimedScene) -> list[list[Span]]:
    return [sentence_spans(scene.text, paragraph) for paragraph in scene.paragraphs]


def _set_speaker(resolved: ResolvedScene, span: TimedSpan, who: str) -> None:
    resolved.lines = list(map(copy, resolved.lines))
    lines = resolved.lines_in(span.start, span.end)
    if not lines:
        lines = [
            SpokenLine(
                span.start, span.end, SpeechKind.SPOKEN, who, None, resolved.present_at(span.start, span.end)
            )
        ]
        resolved.lines = sorted(resolved.lines + lines, key=_START)
    for line in lines:
        line.speaker, line.guessed = who, False
        line.hearers = [hearer for hearer in line.hearers if hearer != who]


def _set_attendance(resolved: ResolvedScene, who: str, *, present: bool) -> None:
    resolved.lines = list(map(copy, resolved.lines))
    resolved.presence = {one: stays for one, stays in resolved.presence.items() if one != who}
    if present:
        resolved.presence[who] = [(0, len(resolved.scene.text))]
    else:
        resolved.segments = [
            replace(
                segment,
                knowers=tuple(one for one in segment.knowers if one != who),
                possible=tuple(one for one in segment.possible if one != who),
            )
            for segment in resolved.segments
        ]
    for line in resolved.lines:
        if line.kind is SpeechKind.SPOKEN:
            others = set(line.hearers) - {who}
            line.hearers = sorted(others | {who} if present and line.speaker != who else others)


def scene_rows(resolved: ResolvedScene, cast: Mapping[str, CastMember], timeline: Timeline) -> Iterator[Row]:
    members = map(cast.__getitem__, entities_in(resolved))
    yield _scene_row(resolved, timeline.with_lines[resolved.scene.index], timeline.links_of(resolved.scene))
    yield from _mention_rows(resolved, {member.id: (member.name, member.type) for member in members})
    yield from _speech_rows(resolved)


@memoize_each
def entities_in(resolved: ResolvedScene) -> list[str]:
    """All that are present or mentioned."""
    return sorted({*resolved.presence, *(who for _, _, who in resolved.mentions)})


@memoize_each
def _scene_row(resolved: ResolvedScene, written: SceneText, links: list[str] | None) -> Row:
    scene = resolved.scene
    return Row(
        nodes.Scene,
        id=scene.id,
        name=written.title or shorten(scene.text, 40) or "Empty scene",
        chapter=scene.chapter.id,
        title=written.title,
        text=scene.text,
        file=written.file,
        lines=list(written.lines),
        layout=written.layout.to_json(),
        order=scene.order,
        world_order=scene.world_order,
        viewpoint=resolved.viewpoint,
        summary=resolved.summary,
        links=links,
        optional=[offset for span in written.voices.optional for offset in span] or None,
    )


@memoize_each
def _speech_rows(resolved: ResolvedScene) -> Iterator[Row]:
    scene, series = resolved.scene, IdSeries("q")
    for line in resolved.lines:
        span = TimedSpan(scene, line.start, line.end)
        if span.quote:
            yield Row(
                nodes.Speech,
                id=series.next(scene.id, span.quote),
                name=shorten(span.quote),
                kind=line.kind.value,
                speaker=line.speaker,
                addressee=line.addressee,
                hearers=line.hearers,
                guessed=line.guessed,
                **_address_fields(resolved, line),
                **span.fields(),
            )


def _address_fields(resolved: ResolvedScene, line: SpokenLine) -> dict[str, Any]:
    if not line.addresses:
        return {}
    return {
        "address_starts": [start for start, _ in line.addresses],
        "address_ends": [end for _, end in line.addresses],
        "addressed": [
            next(iter(resolved.mentioned_in(*span)), line.addressee or "") for span in line.addresses
        ],
    }


@memoize_each
def _mention_rows(resolved: ResolvedScene, members: Mapping[str, tuple[str, EntityType]]) -> Iterator[Row]:
    spans: dict[str, list[Span]] = {who: [] for who in sorted(resolved.presence)}
    for start, end, who in resolved.mentions:
        spans.setdefault(who, []).append((start, end))
    for who, found in spans.items():
        name, kind = members[who]
        yield Row(
            nodes.Mention,
            id=content_id("m", resolved.scene.id, who),
            name=f"{name} ×{len(found)}",
            entity=who,
            starts=[start for start, _ in found],
            ends=[end for _, end in found],
            count=len(found),
            present=who in resolved.presence and kind is EntityType.CHARACTER,
            **(resolved.sentence_at(found[0][0]) if found else TimedSpan(resolved.scene)).fields(),
        )
