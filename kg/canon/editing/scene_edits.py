"""Save, move or delete one scene, as an app that holds the manuscript does."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from kg.canon.base.drafts import Draft, check_length
from kg.canon.base.outline import Outline
from kg.canon.base.unwritten import unwritten_number
from kg.canon.revisions.writing import Edit
from kg.model.errors import BadInputError, NotFoundError
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, SceneText

_FIRST_SOURCE = "manuscript"
_LONGEST_ID = 200
At = str | int | None


def save_scene(
    drafts: Mapping[str, Draft],
    key: str,
    text: str,
    *,
    title: str | None,
    before: At,
    after: At,
    new_chapter: str | None,
) -> Edit:
    if not 0 < len(key) <= _LONGEST_ID or not key.isprintable() or key != key.strip():
        raise BadInputError(f"A scene's id has 1 to {_LONGEST_ID} characters, with no space at either end.")
    if unwritten_number(key):
        raise BadInputError(f'"{key}" stands for a chapter that is not written yet. Give an id of your own.')
    old = _find(drafts, key)
    scene = SceneText(_as_paragraphs(text), id=key, title=old.title if old and title is None else title)
    scene = replace(scene, links=old.links) if old else scene
    check_length(scene)
    if old and before is None and after is None and new_chapter is None:
        return _edit(drafts, _replaced(drafts, key, scene), f"Saved the scene {key}")
    return _edit(
        drafts,
        _placed(drafts, scene, before, after, new_chapter),
        f"{'Saved' if old else 'Added'} the scene {key}",
    )


def move_scene(
    drafts: Mapping[str, Draft], key: str, *, before: At, after: At, new_chapter: str | None
) -> Edit:
    if before is None and after is None and new_chapter is None:
        raise BadInputError("Say where the scene goes: before or after which position.")
    return _edit(
        drafts, _placed(drafts, _require(drafts, key), before, after, new_chapter), f"Moved the scene {key}"
    )


def delete_scene(drafts: Mapping[str, Draft], key: str) -> Edit:
    _require(drafts, key)
    return _edit(drafts, _replaced(drafts, key, None), f"Deleted the scene {key}")


def _as_paragraphs(text: str) -> str:
    """Each line is a paragraph, as in an editor."""
    lines = re.split(r"[\r\n]+", unicodedata.normalize("NFC", text.encode(errors="replace").decode()))
    return PARAGRAPH_BREAK.join(filter(None, map(str.strip, lines)))


def _find(drafts: Mapping[str, Draft], key: str) -> SceneText | None:
    return next((scene for draft in drafts.values() for scene in draft.scenes() if scene.id == key), None)


def _require(drafts: Mapping[str, Draft], key: str) -> SceneText:
    if scene := _find(drafts, key):
        return scene
    raise NotFoundError(f'No scene has the id "{key}".')


def _replaced(drafts: Mapping[str, Draft], key: str, new: SceneText | None) -> dict[str, Draft]:
    """Replace or delete a scene. A chapter left with no scenes is deleted too."""

    def chapter(old: ChapterText) -> ChapterText:
        return replace(
            old, scenes=tuple(filter(None, (new if scene.id == key else scene for scene in old.scenes)))
        )

    return {
        name: Draft(tuple(c for c in map(chapter, draft.chapters) if c.scenes))
        for name, draft in drafts.items()
    }


def _placed(
    drafts: Mapping[str, Draft], scene: SceneText, before: At, after: At, new_chapter: str | None
) -> dict[str, Draft]:
    """With no position, it goes at the end."""
    if before is not None and after is not None:
        raise BadInputError("A scene goes before one position or after one. Give only one of the two.")
    outline = Outline.of_drafts(drafts)
    position = after if before is None else before
    others = [
        other
        for other in (outline.scenes if position is None else outline.find(position))
        if other.id != scene.id
    ]
    rest = _replaced(drafts, scene.id or "", None)
    if not others:
        if position is not None:
            raise BadInputError("A scene cannot go beside itself. Give another position.")
        return rest | {_FIRST_SOURCE: Draft((ChapterText(new_chapter or "", (scene,)),))}
    follows = before is None
    beside = others[-1 if follows else 0]
    chapters = list(rest[beside.chapter.source].chapters)
    index = next(
        n for n, chapter in enumerate(chapters) if any(one.id == beside.id for one in chapter.scenes)
    )
    if new_chapter is None:
        scenes = list(chapters[index].scenes)
        scenes.insert([one.id for one in scenes].index(beside.id) + follows, scene)
        chapters[index] = replace(chapters[index], scenes=tuple(scenes))
    else:
        chapters.insert(index + follows, ChapterText(new_chapter, (scene,), parts=chapters[index].parts))
    return rest | {beside.chapter.source: Draft(tuple(chapters))}


def _edit(old: Mapping[str, Draft], new: Mapping[str, Draft], summary: str) -> Edit:
    changed = {name: draft for name, draft in new.items() if old.get(name) != draft}
    return Edit("scene", summary, drafts=changed, items=[f"source:{name}" for name in changed])
