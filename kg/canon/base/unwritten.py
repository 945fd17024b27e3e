"""Chapters that decisions refer to before they are written.

They are in no draft. Each derivation adds them after the text, with no source and one empty scene each.
"""

import re
from collections.abc import Iterable, Mapping

from kg.canon.base.drafts import Draft
from kg.model.decisions import Body, Decision
from kg.model.entries import Anchor
from kg.model.manuscript import ChapterText, SceneText

LAST_UNWRITTEN_CHAPTER = 2_000


def unwritten_id(number: int) -> str:
    return f"unwritten-{number}"


def unwritten_number(scene: str | None) -> int | None:
    """If this is the id of an unwritten chapter's scene, that chapter's number."""
    found = re.fullmatch(r"unwritten-([1-9][0-9]{0,3})", scene or "")
    return int(found[1]) if found and int(found[1]) <= LAST_UNWRITTEN_CHAPTER else None


def unwritten_in(body: Body) -> dict[str, int]:
    """The fields that refer to an unwritten chapter, with its number."""
    anchors = ((field, value) for field, value in vars(body).items() if isinstance(value, Anchor))
    return {field: number for field, anchor in anchors if (number := unwritten_number(anchor.scene))}


def count_chapters(drafts: Mapping[str, Draft]) -> int:
    return sum(chapter.numbered for draft in drafts.values() for chapter in draft.chapters)


def with_unwritten(drafts: Mapping[str, Draft], decisions: Iterable[Decision]) -> Mapping[str, Draft]:
    """The drafts, and after them the chapters up to the last that a decision refers to."""
    last = max((number for one in decisions for number in unwritten_in(one.body).values()), default=0)
    chapters = tuple(
        ChapterText("", (SceneText("", id=unwritten_id(number)),))
        for number in range(count_chapters(drafts) + 1, last + 1)
    )
    return {**drafts, "": Draft(chapters)} if chapters else drafts
