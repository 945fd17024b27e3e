"""One story: take a view of it, or change it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from kg.canon.dependencies import to_do
from kg.canon.lens import Lens, Vantage, consistently, open_lens
from kg.canon.retcon import preview
from kg.canon.view import View
from kg.graph.store import Store
from kg.model.bible import Change, Dependency
from kg.model.decisions import Attendance, Speaker, Viewpoint, WorldTime
from kg.model.entries import Anchor, AnyEntry
from kg.model.progress import Progress
from kg.model.retcon import Retcon, RetconReport
from kg.model.validation import build

if TYPE_CHECKING:
    from kg.canon.editing import Editor
    from kg.canon.revisions import Edit, Revision

At = str | int


class Story:
    """Each change is one revision, which `undo` takes back. Get one from `Library.story`."""

    def __init__(self, store: Store, name: str, progress: Progress) -> None:
        self.name = name
        self._store = store
        self._progress = progress

    def view(
        self, at: At | None = None, *, spoiler_safe: bool | None = None, world_time: bool = False
    ) -> View:
        """The story at the end of a chapter or scene. With a position it is spoiler-safe by default."""
        return View(self._store, self.name, Vantage(at, spoiler_safe, world_time))

    def lens(self, vantage: Vantage) -> Lens:
        """For front ends that read many things from one revision, and check `is_current` afterwards."""
        return consistently(self._store, self.name, vantage, lambda lens: lens)

    def add(self, entry: AnyEntry) -> Change:
        """The new item's id is the first of the change's `items`."""
        return self._change(lambda editor: editor.add(entry))

    def edit(self, item: str, /, **changes: Any) -> Change:
        """Change fields of an entity (by name or id), or of a fact, belief or dependency (by id).

        The fields are those of its entry. An entity also takes `add_aliases` and `remove_aliases`.
        """
        return self._change(lambda editor: editor.edit(item, changes))

    def remove(self, item: str) -> Change:
        """Remove an entity, fact, claim, belief or dependency. It stays out of later drafts too."""
        return self._change(lambda editor: editor.remove(item))

    def promote(self, claim: str) -> Change:
        """Make a character's claim a fact."""
        return self._change(lambda editor: editor.promote(claim))

    def set_world_time(self, scene: At, *, before: At | None = None, after: At | None = None) -> Change:
        """Say when a scene or chapter happens. With neither, it happens where it is read."""
        return self._correct(build(WorldTime, scene=scene, before=before, after=after))

    def set_viewpoint(self, scene: At, character: str) -> Change:
        return self._correct(build(Viewpoint, scene=scene, character=character))

    def set_speaker(self, quote: str, character: str, *, scene: At | None = None) -> Change:
        return self._correct(
            build(Speaker, line=build(Anchor, scene=scene, quote=quote), character=character)
        )

    def set_presence(self, scene: At, character: str, *, present: bool = True) -> Change:
        return self._correct(build(Attendance, scene=scene, character=character, present=present))

    def preview_retcon(self, retcon: Retcon) -> RetconReport:
        """What it would break. Nothing is changed."""
        return consistently(self._store, self.name, Vantage(), lambda lens: preview(lens, retcon))

    def apply_retcon(self, retcon: Retcon) -> Change:
        """Mark what it breaks, for `to_do`. The text and the facts stay as they are."""
        return self._change(lambda editor: editor.apply_retcon(retcon))

    def to_do(self) -> list[Dependency]:
        """What applied retcons have broken. An item goes when its passage is rewritten."""
        return consistently(self._store, self.name, Vantage(), to_do)

    def history(self, name: str | None = None, *, limit: int | None = None) -> list[Change]:
        from kg.canon.history import history

        return consistently(self._store, self.name, Vantage(), lambda lens: history(lens, name, limit=limit))

    def undo(self, revision: int | None = None) -> Change:
        from kg.canon.history import plan_undo

        return self._change(lambda editor: plan_undo(editor.lens, revision))

    def _correct(self, ruling: WorldTime | Viewpoint | Speaker | Attendance) -> Change:
        return self._change(lambda editor: editor.correct(ruling))

    def _change(self, plan: Callable[["Editor"], "Edit"]) -> Change:
        change = self._revise(plan).change
        assert change, "a decision always makes a revision"
        return change

    def _revise(self, plan: Callable[["Editor"], "Edit"]) -> "Revision":
        # Imported late: a command that only reads should not wait for the reader and the node classes.
        from kg.canon.editing import Editor
        from kg.canon.revisions import revise

        return revise(
            self._store,
            self.name,
            lambda story, ground: plan(Editor(open_lens(self._store, story), ground)),
            progress=self._progress,
        )
