"""Check a new passage for continuity slips, without adding it to the story."""

from dataclasses import replace

from kg.canon.base.outline import Outline, OutlineScene
from kg.canon.editing.scene_edits import At, save_scene
from kg.canon.revisions.writing import revise
from kg.canon.views.slips import report_of, require_confidence
from kg.canon.views.view_filter import ViewFilter
from kg.graph import nodes
from kg.graph.store import Record
from kg.model.bible import Chapter
from kg.model.errors import BadInputError
from kg.model.slips import PASSAGE_SCENE, CheckReport
from kg.model.text import words

_LONGEST_PASSAGE = 50_000
_PASSAGE_CHAPTER = Chapter(PASSAGE_SCENE, None, None, "", (), "", "the new passage", (PASSAGE_SCENE,))


def check_passage(
    view_filter: ViewFilter, text: str, before: At, after: At, min_confidence: float
) -> CheckReport:
    """Derive the bible as if the passage were a scene, and keep the slips that quote it.

    `view_filter` is the author's view of the whole story.
    """
    require_confidence(min_confidence)
    if not words(text):
        raise BadInputError("The passage has no words. Give the prose to check.")
    if len(text) > _LONGEST_PASSAGE:
        raise BadInputError(f"The passage is over {_LONGEST_PASSAGE:,} characters. Check a scene at a time.")
    if view_filter.outline.routes.branches:
        raise BadInputError("In a branching story a passage needs links. Import it, then run the check.")
    trial = revise(
        view_filter.store,
        view_filter.story.name,
        lambda _, inputs: save_scene(
            inputs.drafts, PASSAGE_SCENE, text, title=None, before=before, after=after, new_chapter=None
        ),
        dry_run=True,
        progress=view_filter.progress,
    )
    slips = (_passage_first(row.values) for row in trial.bible.rows if row.node is nodes.Conflict)
    return report_of(_with_passage(view_filter), filter(_quotes_passage, slips), min_confidence)


def _passage_first(slip: Record) -> Record:
    """Front ends show only the first quotes of a side, and the passage's must be among them."""
    sides = [
        side | {"evidence": sorted(side["evidence"], key=lambda quote: quote["scene"] != PASSAGE_SCENE)}
        for side in slip["sides"]
    ]
    return slip | {"sides": sides}


def _quotes_passage(slip: Record) -> bool:
    return any(quote["scene"] == PASSAGE_SCENE for side in slip["sides"] for quote in side["evidence"])


def _with_passage(view_filter: ViewFilter) -> ViewFilter:
    """A view that can cite the passage. It is listed last, so that saved scenes keep their labels."""
    scenes = view_filter.outline.scenes
    order = max((max(scene.order, scene.world_order) for scene in scenes), default=0) + 1
    passage = OutlineScene(PASSAGE_SCENE, _PASSAGE_CHAPTER, order, order)
    return replace(view_filter, outline=Outline([*scenes, passage]))
