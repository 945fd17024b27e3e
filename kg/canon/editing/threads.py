"""Plan the dismissal of a loose thread."""

from kg.canon.editing.editor import Editor
from kg.canon.revisions.writing import Edit
from kg.canon.threads.loose_threads import dismissal_of, loose_threads
from kg.model.errors import NotFoundError


def plan_dismissal(editor: Editor, key: str, at: str | int | None) -> Edit:
    """`at` is the position of the author's view that lists it."""
    view_filter = editor.view_filter.moved_to(at)
    thread = next((one for one in loose_threads(view_filter) if one.id == key), None)
    if thread is None:
        raise NotFoundError(f'No loose thread has the id "{key}". It may have been dismissed or mended.')
    summary = f"Dismissed a loose thread of {thread.entity.name}"
    return editor.plan("dismiss", summary, [dismissal_of(view_filter, thread)], items=[key])
