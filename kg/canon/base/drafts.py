"""Drafts: the text of one source, with an id on every scene."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from kg.canon.base.routes import Routes, Waypoint
from kg.model.errors import BadInputError
from kg.model.ids import IdSeries, content_id
from kg.model.manuscript import ChapterText, FileLayout, SceneText, Voices
from kg.model.moments import STRIDE
from kg.model.text import words
from kg.runtime.memo import memoize_each

_SHINGLE_WORDS = 3
# Of the shorter scene's phrases, the share that must survive an edit for the scene to keep its id.
_SAME_SCENE = 0.3
_COMMON_PHRASE_SCENES = 8


@dataclass(frozen=True)
class Draft:
    """One version of a source's text. Its id is a hash of its JSON."""

    chapters: tuple[ChapterText, ...] = ()

    @cached_property
    def id(self) -> str:
        return draft_id(self.json)

    @cached_property
    def json(self) -> str:
        return json.dumps([asdict(chapter) for chapter in self.chapters], ensure_ascii=False)

    def scenes(self) -> list[SceneText]:
        return [scene for chapter in self.chapters for scene in chapter.scenes]

    def words(self) -> int:
        return sum(count_words(scene.text) for scene in self.scenes())

    @classmethod
    def from_json(cls, stored: str) -> "Draft":
        chapters = json.loads(stored)
        for chapter in chapters:
            for scene in chapter["scenes"]:
                scene["voices"] = Voices.from_json(scene.get("voices", {}))
                scene["layout"] = FileLayout.from_json(scene.get("layout", {}))
                scene["links"] = None if scene.get("links") is None else tuple(scene["links"])
            scenes = [{**scene, "lines": tuple(scene["lines"])} for scene in chapter["scenes"]]
            chapter.update(parts=tuple(chapter["parts"]), scenes=tuple(SceneText(**s) for s in scenes))
        draft = cls(tuple(ChapterText(**chapter) for chapter in chapters))
        # It keeps the id that it is stored under, though this release may write a scene with more fields.
        vars(draft)["json"] = stored
        return draft


def draft_id(stored: str) -> str:
    return content_id("t", stored)


@memoize_each
def count_words(text: str) -> int:
    return len(text.split())


def next_draft(source: str, chapters: Sequence[ChapterText], last: Draft, taken: Iterable[str]) -> Draft:
    """Give each scene the id that it had in the `last` draft, or a new one. Other sources have `taken`."""
    scenes = [scene for chapter in chapters for scene in chapter.scenes]
    for scene in scenes:
        check_length(scene)
    elsewhere = set(taken)
    # Two books may each call their first scene "s1".
    ids = {
        index: content_id("s", source, scene.id) if scene.id in elsewhere else scene.id
        for index, scene in enumerate(scenes)
        if scene.id
    }
    claimed = set(ids.values())
    old = {scene.id: scene.text for scene in last.scenes() if scene.id and scene.id not in claimed}
    ids |= _match({index: scene.text for index, scene in enumerate(scenes) if index not in ids}, old)
    used = elsewhere | set(ids.values()) | set(old)
    series = IdSeries("s")
    for index, scene in enumerate(scenes):
        if index not in ids:
            ids[index] = series.next(source, scene.text, avoid=used)
    new_ids = {scene.id: ids[index] for index, scene in enumerate(scenes)}
    named = (
        replace(scene, id=ids[index], links=scene.links and tuple(new_ids.get(k, k) for k in scene.links))
        for index, scene in enumerate(scenes)
    )
    draft = Draft(_by_route([replace(c, scenes=tuple(next(named) for _ in c.scenes)) for c in chapters]))
    # An equal draft that an earlier release stored has another id, which it keeps.
    return last if draft == last else draft


def _by_route(chapters: Sequence[ChapterText]) -> tuple[ChapterText, ...]:
    """Passages, each a chapter of its own, go after those that lead to them."""
    passages = {c.scenes[0].id or "": c for c in chapters if len(c.scenes) == 1}
    if len(passages) < len(chapters) or any(c.scenes[0].links is None for c in chapters):
        return tuple(chapters)
    waypoints = [Waypoint(key, n, c.scenes[0].links, c.parts) for n, (key, c) in enumerate(passages.items())]
    return tuple(passages[key] for key in Routes(waypoints).in_order())


def check_length(scene: SceneText) -> None:
    if len(scene.text) >= STRIDE:
        place = scene.file or scene.id
        raise BadInputError(f"{place}: a scene is over {STRIDE:,} characters long. Add scene breaks.")


def words_dropped(old: Draft, new: Draft) -> int:
    """About how many of the old draft's words are nowhere in the new one."""
    before, after = ({scene.text for scene in draft.scenes()} for draft in (old, new))
    kept = set().union(*map(_phrases, after - before))
    changed = ((len(text.split()), _phrases(text)) for text in before - after)
    return round(sum(count * len(phrases - kept) / len(phrases) for count, phrases in changed))


def _match(new: dict[int, str], old: dict[str, str]) -> dict[int, str]:
    unchanged = defaultdict(list)
    for key, text in old.items():
        unchanged[text].append(key)
    matched = {index: unchanged[text].pop(0) for index, text in new.items() if unchanged[text]}
    free = {key: text for text, keys in unchanged.items() for key in keys}
    edited = {index: text for index, text in new.items() if index not in matched}
    for _, index, key in sorted(_overlaps(edited, free) if free else ()):
        if index not in matched and key in free:
            matched[index] = key
            del free[key]
    return matched


def _overlaps(new: dict[int, str], old: dict[str, str]) -> Iterator[tuple[int, int, str]]:
    """(minus the shared phrases, new scene, old scene) for the pairs that share enough."""
    old_phrases = {key: _phrases(text) for key, text in old.items()}
    holders = defaultdict(list)
    for key, phrases in old_phrases.items():
        for phrase in phrases:
            holders[phrase].append(key)
    for index, text in new.items():
        phrases = _phrases(text)
        found = (holders.get(phrase, ()) for phrase in phrases)
        shared = Counter(key for keys in found if len(keys) <= _COMMON_PHRASE_SCENES for key in keys)
        for key, count in shared.items():
            if count >= _SAME_SCENE * min(len(phrases), len(old_phrases[key])):
                yield -count, index, key


def _phrases(text: str) -> set[tuple[str, ...]]:
    found = words(text)
    return {tuple(found[at : at + _SHINGLE_WORDS]) for at in range(max(1, len(found) - _SHINGLE_WORDS + 1))}
