"""Plan the author's rewriting of a scene's summary."""

from kg.canon.derive.timeline import Timeline
from kg.canon.editing.editor import Editor
from kg.canon.revisions.writing import Edit
from kg.model.decisions import Summary
from kg.model.errors import AmbiguousError, BadInputError, NotFoundError
from kg.model.findings import scene_digest
from kg.model.validation import build


def plan_summary(editor: Editor, position: str | int, text: str | None) -> Edit:
    """It replaces the scene's earlier summaries. With no text, they are only withdrawn."""
    scene, *others = editor.view_filter.outline.find(position)
    if others:
        example = f'"chapter {scene.chapter.number}, scene 1"' if scene.chapter.number else f'"{scene.id}"'
        raise AmbiguousError(
            f'"{position}" has {len(others) + 1} scenes, and a summary is of one. Give one, as in {example}.'
        )
    timeline, label, items = Timeline(editor.inputs), scene.position.label, [f"summary:{scene.id}"]
    earlier = [
        decision
        for decision in editor.inputs.decisions
        if isinstance(decision.body, Summary)
        and (place := timeline.find(decision.body.scene))
        and place.scene.id == scene.id
    ]
    if text is None:
        if not earlier:
            raise NotFoundError(f"You have written no summary of {label}.")
        return editor.plan("summary", f"Removed your summary of {label}", [], earlier, items=items)
    if not text.strip():
        raise BadInputError("The summary is empty. Write what happens, or remove your summary.")
    digest = scene_digest(next(one.text for one in timeline.scenes if one.id == scene.id))
    summary = build(Summary, scene=editor.binder.anchor(scene.id), text=" ".join(text.split()), digest=digest)
    return editor.plan("summary", f"Rewrote the summary of {label}", [summary], earlier, items=items)
