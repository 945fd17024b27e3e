"""Turn the names and positions that the author wrote into ones that keep their meaning in later drafts."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from kg.canon.base.drafts import Draft
from kg.canon.base.outline import Outline, chapter_number
from kg.canon.base.unwritten import (
    LAST_UNWRITTEN_CHAPTER,
    count_chapters,
    unwritten_id,
    unwritten_in,
    unwritten_number,
)
from kg.model.decisions import Attendance, Body, Speaker, Viewpoint, WorldTime
from kg.model.entries import Anchor, DependencyEntry, EntityRef, Entry, Model, StatementEntry, Where, Who
from kg.model.errors import BadInputError, NotFoundError
from kg.model.text import counted, locate, shorten

WHO_FIELDS = ("entity", "other", "holder", "about", "source", "character", "into")
_OPENING_CHARACTERS = 80
# What is told "in chapter 3" may be in any scene of it.
TOLD_FIELDS = ("told", "revealed", "reveal")
_WHERE_FIELDS = ("since", "told", "until", "revealed", "scene", "before", "after", "reveal")


class Binder:
    """Replaces the names in a decision by `EntityRef`s, and its positions by `Anchor`s."""

    def __init__(
        self,
        drafts: Mapping[str, Draft],
        who: Callable[[str], Who],
        renamed: Mapping[str, str] | None = None,
        chapters: Mapping[int, Sequence[str]] | None = None,
    ) -> None:
        """`renamed` maps a file's scene ids to the story's. `chapters` are the file's own, by number."""
        self._outline = Outline.of_drafts(drafts)
        self._texts = {scene.id or "": scene.text for draft in drafts.values() for scene in draft.scenes()}
        self._who = who
        self._renamed = renamed or {}
        self._chapters = chapters or {}
        self._written = count_chapters(drafts)

    def bind(self, body: Body, *, check_quotes: bool = True) -> list[Body]:
        """A ruling on a whole chapter becomes one for each of its scenes."""
        changes: dict[str, Any] = {}
        for field, value in body:
            if isinstance(body, Entry) and field in _WHERE_FIELDS and isinstance(value, str):
                value = self._unwritten(value) or value
            if field in WHO_FIELDS and isinstance(value, str):
                changes[field] = self._who(value)
            elif field in TOLD_FIELDS and isinstance(value, str):
                first, *rest = self._anchors(value)
                changes[field] = first.model_copy(update={"continues": tuple(one.scene for one in rest)})
            elif field in _WHERE_FIELDS and value is not None:
                changes[field] = self._anchors(value)[-1 if field == "after" else 0]
        if check_quotes:
            changes |= self._quotes(body)
        self._check_interval(changes)
        if not isinstance(body, WorldTime | Viewpoint | Attendance):
            return [body.model_copy(update=changes)]
        scenes = self._anchors(body.scene)
        # Each is put straight after the same scene, so the last must go first.
        in_turn = reversed(scenes) if "after" in changes else scenes
        return [body.model_copy(update=changes | {"scene": scene}) for scene in in_turn]

    def anchor(self, scene: str) -> Anchor:
        """The start of a scene."""
        return Anchor(
            scene=scene, opening=None if unwritten_number(scene) else opening_of(self._texts[scene])
        )

    def with_written_chapters(self, body: Body) -> Body:
        """Bind the positions that were in unwritten chapters, if the drafts now have those."""
        written = {field: unwritten_id(n) for field, n in unwritten_in(body).items() if n <= self._written}
        return self.bind(body.model_copy(update=written), check_quotes=False)[0] if written else body

    def _unwritten(self, position: str) -> str | None:
        """The id for a chapter after the last. If the story has text, a bare number may be a typo."""
        number = chapter_number(position) or 0
        if number <= self._written or self._outline.routes.branches:
            return None
        # It may be a scene's id, or a title such as "1984".
        with suppress(NotFoundError):
            self._scene_ids(position)
            return None
        if number > LAST_UNWRITTEN_CHAPTER:
            raise BadInputError(
                f'There is no position "{position}". Unwritten chapters go up to {LAST_UNWRITTEN_CHAPTER:,}.'
            )
        if self._texts and not position.lower().startswith("ch"):
            chapters = counted(self._written, "numbered chapter")
            raise NotFoundError(
                f'There is no position "{position}". The story has {chapters}; '
                f'for one that is not written yet, say "chapter {number}".'
            )
        return unwritten_id(number)

    def _quotes(self, body: Body) -> dict[str, Any]:
        if isinstance(body, StatementEntry):
            return {"evidence": tuple(self._quoted(one.scene, one.quote) for one in body.evidence)}
        if isinstance(body, Speaker):
            line = self._quoted(body.line.scene, body.line.quote)
            return {
                "line": line.model_copy(update={"repeat": body.line.repeat, "context": body.line.context})
            }
        if isinstance(body, DependencyEntry) and body.quote and isinstance(body.scene, str):
            found = self._quoted(body.scene, body.quote)
            return {"scene": self.anchor(found.scene or ""), "quote": found.quote}
        return {}

    def _quoted(self, position: str | None, quote: str | None) -> Anchor:
        """Find a quote, and return an anchor that spells it as the text does."""
        if quote is None:
            raise BadInputError(
                "the evidence has no quote. Add the text's own words, or leave the evidence out."
            )
        for key in self._scene_ids(position) if position else self._texts:
            if span := locate(self._texts.get(key, ""), quote):
                return Anchor(scene=key, quote=self._texts[key][span[0] : span[1]])
        where = f'"{position}"' if position else "the story"
        raise BadInputError(f'the quote "{shorten(quote)}" is not in {where}. Copy it from the text exactly.')

    def _anchors(self, where: Where) -> list[Anchor]:
        if isinstance(where, str):
            return [self.anchor(key) for key in self._scene_ids(where, ids_first=False)]
        scene = self._renamed.get(where.scene or "", where.scene)
        continues = tuple(self._renamed.get(key, key) for key in where.continues)
        return [where.model_copy(update={"scene": scene, "continues": continues})]

    def _scene_ids(self, position: str, *, ids_first: bool = True) -> list[str]:
        key = self._renamed.get(position, position)
        if unwritten := unwritten_number(key):
            is_written = unwritten <= self._written
            return [scene.id for scene in self._outline.find(unwritten)] if is_written else [key]
        if key in self._texts and (ids_first or not position.isdigit()):
            return [key]
        if (number := chapter_number(position)) in self._chapters:
            return list(self._chapters[number or 0])
        return [scene.id for scene in self._outline.find(position)]

    def _check_interval(self, bound: Mapping[str, Any]) -> None:
        since, until = bound.get("since"), bound.get("until")
        if since is not None and since == until:
            raise BadInputError(
                '"until" is the same as "since", so it would never hold. Give a later position.'
            )
        if since and until and (unwritten_number(since.scene) or 0) > (unwritten_number(until.scene) or 0):
            raise BadInputError(
                '"until" comes before "since", so it would never hold. Give a later position.'
            )


def opening_of(text: str) -> str | None:
    return text.strip().partition("\n")[0][:_OPENING_CHARACTERS].strip() or None


def entities_of(body: Model) -> list[str]:
    """The ids of the entities that a bound decision refers to."""
    found = []
    for field, value in body:
        if field in WHO_FIELDS and value is not None:
            found.append(value.id if isinstance(value, EntityRef) else value)
        elif isinstance(value, EntityRef):
            found.append(value.id)
        elif isinstance(value, Model | tuple):
            parts = value if isinstance(value, tuple) else (value,)
            found += [key for part in parts if isinstance(part, Model) for key in entities_of(part)]
    return list(dict.fromkeys(found))
