"""A story's chapters and scenes in order, and positions as writers give them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from kg.canon.base.drafts import Draft
from kg.canon.base.routes import Routes, Waypoint
from kg.judges.numbers import NUMERAL, number_of
from kg.model.bible import Chapter, Citation, Position
from kg.model.errors import AmbiguousError, NotFoundError
from kg.model.ids import recurring_id
from kg.model.moments import key_of
from kg.model.text import Span, counted, listed, words

_UNITS = {"book": "book", "bk": "book", "volume": "book", "vol": "book", "part": "part", "pt": "part"}
_UNITS |= {"chapter": "chapter", "chap": "chapter", "ch": "chapter", "scene": "scene", "sc": "scene"}
_UNIT = re.compile(rf"\b({'|'.join(_UNITS)})(?:\b|(?=\d))")
_MOST_CHOICES = 5


@dataclass(frozen=True, slots=True)
class OutlineScene:
    """A scene's place in the story."""

    id: str
    chapter: Chapter
    order: int
    world_order: int
    file: str | None = None
    lines: Sequence[int] = ()
    links: Sequence[str] | None = None
    title: str | None = None
    # The spans of a passage that only some plays show.
    optional: Sequence[Span] = ()

    @property
    def position(self) -> Position:
        scenes = self.chapter.scene_ids
        number = scenes.index(self.id) + 1
        # The first scene goes by its chapter, so that its label does not tell whether more will follow.
        label = self.chapter.label + (f", scene {number}" if number > 1 else "")
        return Position(self.id, self.chapter.number, label)


def chapter_label(title: str, parts: Sequence[str], number: int | None, printed: int | None) -> str:
    label = ", ".join(heading.rstrip(".") for heading in [*parts, title] if heading)
    if number is None or number == printed:
        return label or "Untitled"
    return f"{label} (chapter {number})" if label else f"Chapter {number}"


def chapters_of(drafts: Mapping[str, Draft]) -> list[Chapter]:
    chapters = []
    count = 0
    for source, draft in drafts.items():
        for text in draft.chapters:
            count += text.numbered
            number = count if text.numbered else None
            scenes = tuple(scene.id for scene in text.scenes if scene.id)
            label = chapter_label(text.title, text.parts, number, text.printed_number)
            key = recurring_id("ch", source, scenes[0])
            chapters.append(
                Chapter(key, number, text.printed_number, text.title, text.parts, source, label, scenes)
            )
    return chapters


class Outline:
    """The scenes in reading order. It finds a position that a writer gives, and cites a stored span."""

    def __init__(self, scenes: Iterable[OutlineScene], other_ids: Mapping[str, str] | None = None) -> None:
        """`other_ids` maps the ids that another view shows for some scenes to their ids here."""
        self.other_ids = other_ids or {}
        self.scenes = list(scenes)
        self.chapters = list({scene.chapter.id: scene.chapter for scene in self.scenes}.values())
        self.by_id = {scene.id: scene for scene in self.scenes}
        self._orders = [scene.order for scene in self.scenes]
        self._by_world = {scene.world_order: scene for scene in self.scenes}

    @classmethod
    def of_drafts(cls, drafts: Mapping[str, Draft]) -> "Outline":
        """Its keys count the scenes from 1, and are not the stored ones."""
        scenes = [(key, chapter) for chapter in chapters_of(drafts) for key in chapter.scene_ids]
        texts = {scene.id: scene for draft in drafts.values() for scene in draft.scenes()}
        return cls(
            OutlineScene(key, chapter, n, n, texts[key].file, texts[key].lines, texts[key].links)
            for n, (key, chapter) in enumerate(scenes, 1)
        )

    def with_ids(self, ids: Mapping[str, str]) -> "Outline":
        """With new ids for some scenes. `find` still takes the old ones."""

        def renamed(keys: Sequence[str]) -> tuple[str, ...]:
            return tuple(ids.get(key, key) for key in keys)

        chapters = {one.id: replace(one, scene_ids=renamed(one.scene_ids)) for one in self.chapters}
        scenes = (
            replace(
                s, id=ids.get(s.id, s.id), chapter=chapters[s.chapter.id], links=s.links and renamed(s.links)
            )
            for s in self.scenes
        )
        return Outline(scenes, ids)

    @cached_property
    def routes(self) -> Routes:
        return Routes(
            [
                Waypoint(s.id, s.order, s.links, (s.chapter.source, s.chapter.parts), s.optional)
                for s in self.scenes
            ]
        )

    def told_at(self, told: int | None) -> Position | None:
        index = bisect_right(self._orders, key_of(told)) if told and told > 0 else 0
        return self.scenes[index - 1].position if index else None

    def cite(self, row: Mapping[str, Any]) -> Citation | None:
        scene = self.by_id.get(row.get("scene") or "")
        if not scene or not row.get("quote"):
            return None
        line = scene.lines[min(row["paragraph"], len(scene.lines) - 1)] if scene.lines else None
        return Citation(scene.position, row["quote"], row["start"], row["end"], scene.file, line)

    def happening_at(self, when: int | None) -> OutlineScene | None:
        return None if when is None else self._by_world.get(key_of(when))

    def find(self, position: str | int) -> list[OutlineScene]:
        """The scenes that a position covers: one, or a whole chapter's or book's."""
        text = str(position).strip()
        text = self.other_ids.get(text, text)
        # A scene may be called "1", but a bare number means the chapter, unless a passage has that name.
        if text in self.by_id and not (text.isdigit() and self.by_id[text].links is None):
            return [self.by_id[text]]
        if not self.scenes:
            raise NotFoundError(f'There is no position "{text}": the story has no manuscript yet.')
        plain = " ".join(words(text))
        if self.routes.branches and (named := self._by_passage_name(text)):
            return named[:1]
        if plain in ("end", "the end"):
            return self.scenes[-1:]
        negative = re.fullmatch(r"-\d+", text)
        if not negative and (found := self._by_numbers(plain) or self._by_title(text, plain)):
            return found
        if text in self.by_id:
            return [self.by_id[text]]
        if self.routes.branches:
            raise NotFoundError(f'There is no passage "{text}". Give its name, as in "{self.scenes[0].id}".')
        count = sum(chapter.number is not None for chapter in self.chapters)
        raise NotFoundError(
            f'There is no position "{text}". The story has {counted(count, "numbered chapter")}; give a '
            'number, "book 2, chapter 3", a chapter title or a scene id.'
        )

    def end_of(self, position: str | int) -> OutlineScene | None:
        """The scene at whose end a view stands. Past the last unwritten chapter, nothing more changes."""
        number = chapter_number(str(position)) or 0
        last = self.chapters[-1] if self.chapters else None
        if number and (last is None or (not last.written and number > (last.number or 0))):
            return self.scenes[-1] if last else None
        return self.find(position)[-1]

    def last_before_unwritten(self) -> OutlineScene | None:
        """The last scene of the text, if unwritten chapters follow it."""
        if not self.scenes or self.scenes[-1].chapter.written:
            return None
        return next((scene for scene in reversed(self.scenes) if scene.chapter.written), None)

    def _by_passage_name(self, name: str) -> list[OutlineScene]:
        ids = {key: key for key in self.by_id} | dict(self.other_ids)
        found = (key for given, key in ids.items() if given.casefold() == name.casefold())
        return [self.by_id[key] for key in found if key in self.by_id]

    def _by_numbers(self, plain: str) -> list[OutlineScene]:
        numbers = _numbers(plain)
        if not numbers:
            return []
        chapters = self.chapters
        divisions = [unit for unit in ("book", "part") if unit in numbers]
        for unit in divisions:
            chapters = _division(chapters, unit, numbers[unit])
        if (number := numbers.get("chapter")) is not None:
            chapters = _numbered(chapters, number, printed=bool(divisions))
            _refuse_several(plain, chapters)
        scenes = self._scenes_of(chapters)
        number = numbers.get("scene")
        return scenes if number is None else scenes[number - 1 : number] if number else []

    def _by_title(self, text: str, plain: str) -> list[OutlineScene]:
        wanted = plain.removeprefix("the ")
        titles = [(chapter, " ".join(words(chapter.title))) for chapter in self.chapters]
        exact = [c for c, title in titles if plain in (title, " ".join(words(c.label)))]
        chapters = exact or [c for c, title in titles if wanted and f" {title}".endswith(f" {wanted}")]
        if not exact and plain.isdigit():
            return []
        _refuse_several(text, chapters)
        return self._scenes_of(chapters)

    def _scenes_of(self, chapters: Sequence[Chapter]) -> list[OutlineScene]:
        return [self.by_id[key] for chapter in chapters for key in chapter.scene_ids]


def chapter_number(position: str) -> int | None:
    """If the position is a chapter's number and no more."""
    numbers = _numbers(" ".join(words(position)))
    is_negative = position.lstrip().startswith("-")
    return numbers["chapter"] if numbers.keys() == {"chapter"} and not is_negative else None


def _numbers(plain: str) -> dict[str, int]:
    """{"book": 3, "chapter": 5} for "book iii chapter five"; empty if any of it is not a number."""
    lead, *pieces = (piece.strip() for piece in _UNIT.split(plain))
    pairs = list(zip(pieces[::2], pieces[1::2], strict=True)) or [("chapter", "")]
    if lead and len(pairs) == 1 and not pairs[0][1]:
        pairs, lead = [(pairs[0][0], lead)], ""
    numbers = {_UNITS[unit]: _number(numeral) for unit, numeral in pairs}
    known = {unit: number for unit, number in numbers.items() if number is not None}
    return known if not lead and len(known) == len(pairs) else {}


def _number(numeral: str) -> int | None:
    numeral = numeral.removeprefix("the ")
    return number_of(numeral) if re.fullmatch(NUMERAL, numeral) else None


def _numbered(chapters: Sequence[Chapter], number: int, *, printed: bool) -> list[Chapter]:
    numbered = [chapter for chapter in chapters if chapter.number is not None]
    if not printed:
        return [chapter for chapter in numbered if chapter.number == number]
    return [c for c in numbered if c.printed_number == number] or numbered[
        number - 1 : number if number else 0
    ]


def _division(chapters: Sequence[Chapter], unit: str, number: int) -> list[Chapter]:
    """The chapters of one book or part. In a series, a book is a source."""
    chapters = [chapter for chapter in chapters if chapter.written]
    sources = list(dict.fromkeys(chapter.source for chapter in chapters))
    if unit == "book" and len(sources) > 1:
        return [chapter for chapter in chapters if sources.index(chapter.source) + 1 == number]
    printed = {chapter.id: _printed_divisions(chapter) for chapter in chapters}
    if not any(unit in found for found in printed.values()):
        unit = "part" if unit == "book" else "book"
    # The first volume often has no heading of its own.
    return [c for c in chapters if printed[c.id].get(unit) == number] or [
        c for c in chapters if number == 1 and not printed[c.id]
    ]


def _printed_divisions(chapter: Chapter) -> dict[str, int]:
    found: dict[str, int] = {}
    for heading in chapter.parts:
        said = words(heading)
        for length in (2, 3, 4):
            found |= _numbers(" ".join(said[:length]))
    return found


def _refuse_several(text: str, chapters: Sequence[Chapter]) -> None:
    if len(chapters) > 1:
        choices = listed((f'"{chapter.label}"' for chapter in chapters[:_MOST_CHOICES]), "or")
        raise AmbiguousError(f'"{text}" could be {choices}. Give its chapter number.')
