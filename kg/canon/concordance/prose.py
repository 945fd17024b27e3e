"""The text and speech of a view's scenes, and how a place in them is shown."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kg.canon.base.revision_cache import cached
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Entity
from kg.model.concordance import Hit
from kg.model.manuscript import FileLayout
from kg.model.reading import SpeechKind
from kg.model.text import Span, name_key, paragraph_spans, sentence_spans

# How much of a long sentence is quoted on each side of a hit.
_CONTEXT_CHARACTERS = 140


class Address(NamedTuple):
    """A name or term by which a line addresses somebody: "Ann", "sir"."""

    start: int
    end: int
    # A stored entity id, or empty where it is unknown.
    entity: str


class StoredLine(NamedTuple):
    start: int
    end: int
    kind: str
    # A stored entity id.
    speaker: str | None
    guessed: bool
    addresses: tuple[Address, ...]


@dataclass(eq=False)
class ProseScene:
    """One scene's text. The same object serves every view, and later revisions with the same text."""

    id: str
    text: str
    lines: list[StoredLine]
    layout: FileLayout
    _sentences: dict[int, list[Span]] = field(default_factory=dict)

    @cached_property
    def _paragraphs(self) -> list[Span]:
        return paragraph_spans(self.text) or [(0, 0)]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [line.start for line in self.lines]

    def paragraph_at(self, offset: int) -> int:
        return _index_at(self._paragraphs, offset)

    def file_line_at(self, offset: int, paragraph_lines: Sequence[int]) -> int:
        index = min(self.paragraph_at(offset), len(paragraph_lines) - 1)
        return paragraph_lines[index] + self.layout.lines_down(index, offset - self._paragraphs[index][0])

    def sentence_at(self, offset: int) -> Span:
        index = self.paragraph_at(offset)
        if index not in self._sentences:
            self._sentences[index] = sentence_spans(self.text, self._paragraphs[index]) or [(0, 0)]
        return self._sentences[index][_index_at(self._sentences[index], offset)]

    def line_at(self, offset: int) -> StoredLine | None:
        index = bisect_right(self._line_starts, offset)
        return self.lines[index - 1] if index and offset < self.lines[index - 1].end else None


class Occurrence(NamedTuple):
    """A span of a scene. It is cheap to make: only those that are shown become a `Hit`."""

    scene: ProseScene
    start: int
    end: int
    # If it is given, the span is of this heading above the scene.
    heading: str | None = None

    @property
    def words(self) -> str:
        return (self.heading or self.scene.text)[self.start : self.end]

    @property
    def line(self) -> StoredLine | None:
        return None if self.heading else self.scene.line_at(self.start)


def visible_prose(view_filter: ViewFilter) -> list[ProseScene]:
    """In reading order."""

    def load() -> dict[str, ProseScene]:
        return {row["id"]: _scene(row) for row in view_filter.read("concordance/prose")}

    scenes = view_filter.shared("prose", load)
    return [scenes[scene.id] for scene in view_filter.visible_scenes()]


def searched_texts(view_filter: ViewFilter) -> Iterator[tuple[ProseScene, str | None]]:
    """Each scene with each of the headings just above it, and then with None, for its own text."""
    above: tuple[str, ...] = ()
    for scene in visible_prose(view_filter):
        placed = view_filter.outline.by_id[scene.id]
        chapter = placed.chapter
        headings = [part for part in chapter.parts if part not in above]
        headings += [chapter.title] if chapter.scene_ids[0] == scene.id else []
        above = chapter.parts
        yield from ((scene, heading) for heading in dict.fromkeys(filter(None, (*headings, placed.title))))
        yield scene, None


def mentions_of(view_filter: ViewFilter, entity: str) -> list[Occurrence]:
    """By name or pronoun, in reading order."""
    key = ("mentions", view_filter.bounds, entity)
    return cached(view_filter.story, key, lambda: mentions_of_each(view_filter, [entity])[entity])


def mentions_of_each(view_filter: ViewFilter, entities: Sequence[str]) -> dict[str, list[Occurrence]]:
    cast = view_filter.cast
    spans: dict[str, dict[str, set[Span]]] = {cast.shown(entity): {} for entity in entities}
    for row in view_filter.read("concordance/mentions", entities=cast.ids(entities)):
        in_scene = spans[cast.shown(row["entity"])].setdefault(row["scene"], set())
        in_scene.update(zip(row["starts"], row["ends"], strict=True))
    scenes = visible_prose(view_filter)
    return {
        entity: [
            Occurrence(scene, *span)
            for scene in scenes
            for span in sorted(spans[cast.shown(entity)].get(scene.id, ()))
        ]
        for entity in entities
    }


def namings(entity: Entity, mentions: Iterable[Occurrence]) -> list[Occurrence]:
    """The mentions that are not pronouns."""
    names = {name_key(name) for name in (entity.name, *entity.aliases)}
    return [one for one in mentions if name_key(one.words) in names]


def as_hit(view_filter: ViewFilter, found: Occurrence, *, in_sentence: bool = True) -> Hit:
    scene, placed = found.scene, view_filter.outline.by_id[found.scene.id]
    if found.heading:
        start, end, quote, offset = 0, 0, found.heading, found.start
    else:
        start, end = _context(found) if in_sentence else (found.start, found.end)
        quote, offset = scene.text[start:end], found.start - start
    line, position = found.line, placed.position
    speaker = view_filter.cast.named(line.speaker) if line else None
    return Hit(
        chapter=position.chapter,
        file=placed.file,
        line=_file_line(found, placed.lines) if placed.lines else None,
        quote=quote,
        position=position,
        start=start,
        end=end,
        words=found.words,
        offset=offset,
        speech=SpeechKind(line.kind) if line else None,
        speaker=speaker,
        guessed=bool(speaker and line and line.guessed),
    )


def reading_order(view_filter: ViewFilter, found: Occurrence) -> tuple[int, int, str, int, int]:
    order = view_filter.outline.by_id[found.scene.id].order
    return order, int(found.heading is None), found.heading or "", found.start, found.end


def _file_line(found: Occurrence, paragraph_lines: Sequence[int]) -> int:
    if not found.heading:
        return found.scene.file_line_at(found.start, paragraph_lines)
    # A title may be put together from a heading and the subtitle under it.
    for text, line in found.scene.layout.headings:
        start = found.heading.find(text)
        if start >= 0 and start <= found.start < start + len(text):
            return line
    return paragraph_lines[0]


def _context(found: Occurrence) -> Span:
    """The sentence, cut at a space if it is long."""
    scene = found.scene
    start = min(scene.sentence_at(found.start)[0], found.start)
    end = max(scene.sentence_at(found.end - 1)[1], found.end)
    if found.start - start > _CONTEXT_CHARACTERS:
        start = scene.text.find(" ", found.start - _CONTEXT_CHARACTERS, found.start) + 1 or found.start
    if end - found.end > _CONTEXT_CHARACTERS:
        end = max(scene.text.rfind(" ", found.end, found.end + _CONTEXT_CHARACTERS), found.end)
    return start, end


def _index_at(spans: list[Span], offset: int) -> int:
    return max(bisect_right(spans, offset, key=lambda span: span[0]) - 1, 0)


def _scene(row: Record) -> ProseScene:
    # Speech that an older reader stored has no addresses, and does not say whether it was guessed.
    lines = [
        StoredLine(
            start,
            end,
            kind,
            speaker,
            guessed is not False,
            tuple(map(Address, starts, ends, addressed)) if addressed else (),
        )
        for start, end, kind, speaker, guessed, starts, ends, addressed in row["speech"]
    ]
    layout = FileLayout.from_json(json.loads(row["layout"] or "{}"))
    return ProseScene(row["id"], row["text"], lines, layout)
