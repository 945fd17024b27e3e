"""One story: take a view of it, or change it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from kg.canon.jobs import profiles_for
from kg.canon.retcons.preview import preview
from kg.canon.style.breaches import find_breaches
from kg.canon.view import View
from kg.canon.views.candidates import candidates
from kg.canon.views.dependencies import to_do
from kg.canon.views.slips import check
from kg.canon.views.view_filter import ViewFilter, ViewOptions, consistently, open_view_filter
from kg.graph.store import Store
from kg.graph.stories import StoryKey, require_story
from kg.model.bible import Change, Dependency, Named
from kg.model.decisions import Attendance, Speaker, Viewpoint, WorldTime
from kg.model.draft_changes import DraftChanges, ImportReport, Lapse
from kg.model.entries import AnyEntry
from kg.model.jobs import JobStage
from kg.model.merging import Candidate, CandidateKind, MergeReport, ScanReport, Status
from kg.model.progress import Progress
from kg.model.resolution import IncomingEntry, Resolution
from kg.model.retcon import Retcon, RetconReport
from kg.model.slips import DEFAULT_CONFIDENCE, CheckReport
from kg.model.validation import build
from kg.model.verdicts import Certainty
from kg.model.vocabulary import EntityType

if TYPE_CHECKING:
    from kg.canon.base.drafts import Draft
    from kg.canon.base.story_inputs import StoryInputs
    from kg.canon.editing.editor import Editor
    from kg.canon.editing.merging import Merger
    from kg.canon.editing.slip_rulings import SlipRuler
    from kg.canon.editing.style_rules import StyleEditor
    from kg.canon.jobs.assistant import AssistantReading
    from kg.canon.jobs.queue import Jobs
    from kg.canon.revisions.writing import Edit, Revision

At = str | int
T = TypeVar("T")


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
        return View(self._store, self.name, ViewOptions(at, spoiler_safe, world_time, self._progress))

    def view_filter(self, options: ViewOptions) -> ViewFilter:
        """For front ends that read many things from one revision, and check `is_current` afterwards."""
        return self.read(options, lambda view_filter: view_filter)

    def read(self, options: ViewOptions | None, read: Callable[[ViewFilter], T]) -> T:
        """For front ends: all that `read` sees is of one revision. Without `options`, the author's view."""
        return consistently(self._store, self.name, options or ViewOptions(), read)

    def add(self, entry: AnyEntry) -> Change:
        """The new item's id is the first of the change's `items`."""
        return self._change(lambda editor: editor.add(entry))

    def resolve(
        self,
        name: str,
        text: str = "",
        *,
        type: EntityType | str | None = None,
        keys: Sequence[str] = (),
        into: str | None = None,
        new: bool = False,
        apply: bool = False,
    ) -> Resolution:
        """Which entity an entry describes: a known one, perhaps one of some candidates, or a new one.

        `keys` find more candidates. `into` names the entity, and `new` says that there is none yet.
        With `apply`, the entry is added to its entity or as a new one. If that is unsure, nothing is saved.
        """
        from kg.canon.views.resolution import resolve

        kind = None if type is None else EntityType.parse(type)
        entry = build(IncomingEntry, name=name, type=kind, keys=keys, text=text, into=into, new=new)
        if not apply:
            options = ViewOptions(progress=self._progress)
            return self.read(options, lambda view_filter: resolve(view_filter, entry))
        from kg.canon.editing.resolving import plan_resolution

        found: list[Resolution] = []

        def plan(editor: "Editor") -> "Edit":
            found.append(resolve(editor.view_filter, entry))
            return plan_resolution(editor, entry, found[-1])

        change = self._revise(plan).change
        added = Named(change.items[0], entry.name) if change and not found[-1].entity else None
        return replace(found[-1], entity=found[-1].entity or added, change=change)

    def edit(self, item: str, /, **changes: Any) -> Change:
        """Change fields of an entity (by name or id), or of a fact, belief or dependency (by id).

        The fields are those of its entry. An entity also takes `add_aliases` and `remove_aliases`.
        """
        return self._change(lambda editor: editor.edit(item, changes))

    def remove(self, item: str) -> Change:
        """Remove an entity, fact, claim, belief or dependency. It stays out of later drafts too."""
        return self._change(lambda editor: editor.remove(item))

    def promote(self, claim: str, text: str | None = None) -> Change:
        """Make a claim or an excerpt, by its id, a fact of the author's that cites its sentence.

        `text` words the fact, without its subject. By default it is the claim, or the words that matter.
        """
        return self._change(lambda editor: editor.promote(claim, text))

    def dismiss(self, excerpt: str) -> Change:
        """Take an excerpt out, of later drafts too."""
        return self._change(lambda editor: editor.dismiss(excerpt))

    def set_world_time(self, scene: At, *, before: At | None = None, after: At | None = None) -> Change:
        """Say when a scene or chapter happens. With neither, it happens where it is read."""
        return self._correct(build(WorldTime, scene=scene, before=before, after=after))

    def set_viewpoint(self, scene: At, character: str) -> Change:
        return self._correct(build(Viewpoint, scene=scene, character=character))

    def set_summary(self, scene: At, text: str | None) -> Change:
        """Rewrite a scene's summary in the outline. None removes yours."""
        from kg.canon.editing.summaries import plan_summary

        return self._change(lambda editor: plan_summary(editor, scene, text))

    def set_speaker(
        self, quote: str, character: str, *, scene: At | None = None, occurrence: int | None = None
    ) -> Change:
        """If the words come more than once in `scene` or the story, `occurrence` says which, from 1."""
        from kg.canon.editing.spoken_lines import find_line

        def plan(editor: "Editor") -> "Edit":
            line = find_line(editor.view_filter, editor.inputs.drafts, quote, scene, occurrence)
            return editor.correct(build(Speaker, line=line, character=character))

        return self._change(plan)

    def set_presence(self, scene: At, character: str, *, present: bool = True) -> Change:
        return self._correct(build(Attendance, scene=scene, character=character, present=present))

    def save_scene(
        self,
        id: str,
        text: str,
        *,
        title: str | None = None,
        before: At | None = None,
        after: At | None = None,
        new_chapter: str | None = None,
        revision: int | None = None,
    ) -> ImportReport:
        """Save a scene under your own id. A new one goes at the end, unless it is given a place.

        `new_chapter` is the title of a chapter to start with it. With `revision`, the change is refused
        if the story is at any other.
        """
        from kg.canon.editing.scene_edits import save_scene

        place = {"before": before, "after": after}
        return self._change_scenes(
            lambda drafts: save_scene(drafts, id, text, title=title, new_chapter=new_chapter, **place),
            revision,
        )

    def move_scene(
        self,
        id: str,
        *,
        before: At | None = None,
        after: At | None = None,
        new_chapter: str | None = None,
        revision: int | None = None,
    ) -> ImportReport:
        from kg.canon.editing.scene_edits import move_scene

        return self._change_scenes(
            lambda drafts: move_scene(drafts, id, before=before, after=after, new_chapter=new_chapter),
            revision,
        )

    def delete_scene(self, id: str, *, revision: int | None = None) -> ImportReport:
        from kg.canon.editing.scene_edits import delete_scene

        return self._change_scenes(lambda drafts: delete_scene(drafts, id), revision)

    def books(self) -> list[str]:
        """The sources that have text, in reading order."""
        chapters = self.read(None, lambda view_filter: view_filter.outline.chapters)
        return list(dict.fromkeys(chapter.source for chapter in chapters if chapter.written))

    def order_books(self, books: Sequence[str]) -> Change:
        """Set the reading order of a series. Name every book."""
        return self._change(lambda editor: editor.order_books(books))

    def diff(self, before: int | None = None, after: int | None = None) -> DraftChanges:
        """Between the drafts at two revisions: by default the current one and the one before it."""
        from kg.canon.revisions.comparing import compare_revisions

        return compare_revisions(
            self._store, require_story(self._store, self.name), before, after, self._progress
        )

    def reread(self, *, dry_run: bool = False) -> ImportReport:
        """After an upgrade, read the text again with the new reader. Any other change does this first."""
        from kg.canon.importing.importer import read_again

        return read_again(self._store, self.name, dry_run=dry_run, progress=self._progress)

    def needs_rereading(self) -> bool:
        """Whether its bible comes from another version of the reader than the installed one."""
        from kg.canon.base.story_inputs import stored_reader
        from kg.reading.pipeline import VERSION

        def is_outdated(view_filter: ViewFilter) -> bool:
            return (
                any(chapter.written for chapter in view_filter.outline.chapters)
                and stored_reader(self._store, view_filter.story) != VERSION
            )

        return self.read(None, is_outdated)

    def lapsed(self) -> list[Lapse]:
        """The decisions that the current draft gives nothing to apply to."""
        rows = self.read(None, lambda view_filter: view_filter.read("history/lapses"))
        return [Lapse(**row) for row in rows]

    def preview_retcon(self, retcon: Retcon) -> RetconReport:
        """What it would break. Nothing is changed."""
        return self.read(None, lambda view_filter: preview(view_filter, retcon))

    def apply_retcon(self, retcon: Retcon) -> Change:
        """Mark what it breaks, for `to_do`. The text and the facts stay as they are."""
        return self._change(lambda editor: editor.apply_retcon(retcon))

    def to_do(self) -> list[Dependency]:
        """What applied retcons have broken. An item goes when its passage is rewritten."""
        return self.read(None, to_do)

    def scan(
        self,
        *,
        threshold: float | None = None,
        limit: int | None = None,
        merge_from: Certainty | None = None,
        auto_merge: bool = False,
        llm: str | None = None,
    ) -> ScanReport:
        """Look for entities and facts that are one. The first three options last, for every later import."""
        profiles, job = None if llm is None else profiles_for(llm), None
        options = {"threshold": threshold, "limit": limit, "merge_from": merge_from}
        revision = self._revise(lambda editor: _merger(editor).set_options(**options))
        if profiles:
            revision, job = self.jobs.follow(revision, profiles, (JobStage.ENTITIES, JobStage.FACTS))
        advised = [found for found in self.candidates() if found.advised] if auto_merge else []
        if advised:
            revision = self._revise(lambda editor: _merger(editor).merge_advised())
        merged = {found.id for found in self.candidates(Status.MERGED)}
        return ScanReport(
            tuple(self.candidates()),
            tuple(found for found in advised if found.id in merged),
            revision.bible.facts,
            len(self.view().conflicts()),
            job,
        )

    def candidates(
        self, status: Status | None = Status.PENDING, kind: CandidateKind | None = None
    ) -> list[Candidate]:
        return self.read(None, lambda view_filter: candidates(view_filter, status, kind))

    def approve(self, candidate: str | Sequence[str], *, reason: str | None = None) -> Change:
        """Merge a pair, by its id, or several pairs in one change."""
        keys = [candidate] if isinstance(candidate, str) else candidate
        return self._change(lambda editor: _merger(editor, reason).approve(keys))

    def reject(self, candidate: str, *, reason: str | None = None) -> Change:
        """The pair is never proposed again. If it was merged, it is parted."""
        return self._change(lambda editor: _merger(editor, reason).reject(candidate))

    def merge(
        self,
        item: str,
        *,
        into: str,
        reveal: At | None = None,
        reason: str | None = None,
        dry_run: bool = False,
    ) -> MergeReport:
        """Merge two entities, or two facts by id. Before `reveal`, a spoiler-safe view shows two entities."""
        reports = []

        def plan(editor: "Editor") -> "Edit":
            edit, report = _merger(editor, reason).merge(item, into, reveal)
            reports.append(report)
            return edit

        if dry_run:
            self.read(None, lambda view_filter: plan(self._editor(view_filter.story)))
            return reports[-1]
        change = self._change(plan)
        return replace(reports[-1], change=change)

    def unmerge(self, item: str) -> Change:
        """Part an entity from the one it was merged into, or a fact into its wordings."""
        return self._change(lambda editor: _merger(editor).unmerge(item))

    def split(
        self, item: str, *, aliases: Sequence[str] = (), scenes: Sequence[At] = (), name: str | None = None
    ) -> Change:
        """Move some of an entity's names or scenes to a new entity, whose id is the first of `items`.

        For a fact, `aliases` are the wordings to move.
        """
        return self._change(lambda editor: _merger(editor).split(item, name, aliases, scenes))

    def check(self, min_confidence: float = DEFAULT_CONFIDENCE) -> CheckReport:
        """The continuity slips in the whole story, grouped by cause, and the breaches of style rules."""
        return self.read(
            None,
            lambda view_filter: replace(
                check(view_filter, min_confidence), breaches=find_breaches(view_filter)
            ),
        )

    def check_passage(
        self,
        text: str,
        *,
        before: At | None = None,
        after: At | None = None,
        min_confidence: float = DEFAULT_CONFIDENCE,
    ) -> CheckReport:
        """The slips that would involve this prose if it were a scene, by default the last. Nothing is saved.

        Style rules are not checked.
        """
        from kg.canon.editing.passage_check import check_passage

        return self.read(
            ViewOptions(progress=self._progress),
            lambda view_filter: check_passage(view_filter, text, before, after, min_confidence),
        )

    def add_term(
        self,
        preferred: str | None,
        banned: Sequence[str] = (),
        *,
        narration_only: bool = False,
        reason: str | None = None,
    ) -> Change:
        """Prefer a term to the banned ones, which `check` then reports. The rule's id is first in `items`."""
        return self._change(
            lambda editor: _style_editor(editor).add_term(
                preferred, banned, narration_only=narration_only, reason=reason
            )
        )

    def add_voice_rule(self, rule: str, *, reason: str | None = None) -> Change:
        """Add a rule such as "only Oren calls her Mara" or "Oren uses no contractions"."""
        return self._change(lambda editor: _style_editor(editor).add_voice_rule(rule, reason))

    def remove_style_rule(self, rule: str) -> Change:
        """By its id, or by one of its terms."""
        return self._change(lambda editor: _style_editor(editor).remove(rule))

    def dismiss_thread(self, thread: str, *, at: At | None = None) -> Change:
        """Take a loose thread off the list, in later drafts too. `at` is that of the view that lists it."""
        from kg.canon.editing.threads import plan_dismissal

        return self._change(lambda editor: plan_dismissal(editor, thread, at))

    def answer_first_look(self, item: str, *, right: bool) -> Change:
        """Confirm an item of the whole story's `first_look`, or do what its `if_wrong` says."""
        from kg.canon.editing.first_look import plan_answer

        return self._change(lambda editor: plan_answer(editor, item, right=right))

    def mark_intentional(self, slip: str, *, reason: str | None = None) -> Change:
        return self._change(lambda editor: _slip_ruler(editor, reason).mark_intentional(slip))

    def pick_side(self, slip: str, side: int, *, reason: str | None = None) -> Change:
        """Say which side, counted from 1, is true. The facts that clash with it leave the bible."""
        return self._change(lambda editor: _slip_ruler(editor, reason).pick_side(slip, side))

    def let_vary(self, item: str, attribute: str | None = None, *, reason: str | None = None) -> Change:
        """Rule that an attribute changes. Give a slip's id, or an entity and the attribute."""
        return self._change(lambda editor: _slip_ruler(editor, reason).let_vary(item, attribute))

    @property
    def jobs(self) -> "Jobs":
        """Long work with a language model: start, list, cancel and resume it."""
        from kg.canon.jobs.queue import Jobs

        return Jobs(self._store, self.name, self._progress)

    @property
    def reading(self) -> "AssistantReading":
        """For an assistant that reads the story itself: take the next task, and submit the answer."""
        from kg.canon.jobs.assistant import AssistantReading

        return AssistantReading(self._store, self.name, self._progress)

    def history(self, name: str | None = None, *, limit: int | None = None) -> list[Change]:
        from kg.canon.revisions.history import history

        return self.read(None, lambda view_filter: history(view_filter, name, limit=limit))

    def undo(self, revision: int | None = None, *, force: bool = False) -> Change:
        """Take a change back. One that brought most of the story is refused without `force`."""
        from kg.canon.revisions.undoing import plan_undo

        return self._change(
            lambda editor: plan_undo(editor.view_filter, editor.inputs, revision, force=force)
        )

    def undo_findings(self, by: str) -> Change:
        """Take back, as one change, all that a model or an assistant found. `by` is its name in `history`."""
        from kg.canon.revisions.undoing_findings import plan_undo_of_findings

        return self._change(lambda editor: plan_undo_of_findings(editor.view_filter, editor.inputs, by))

    def _correct(self, ruling: WorldTime | Viewpoint | Attendance) -> Change:
        return self._change(lambda editor: editor.correct(ruling))

    def _change(self, plan: Callable[["Editor"], "Edit"]) -> Change:
        change = self._revise(plan).change
        assert change, "a decision always makes a revision"
        return change

    # The modules that write are imported late: a command that only reads should not wait for the reader.

    def _revise(self, plan: Callable[["Editor"], "Edit"]) -> "Revision":
        from kg.canon.revisions.writing import revise

        return revise(
            self._store,
            self.name,
            lambda story, inputs: plan(self._editor(story, inputs)),
            progress=self._progress,
        )

    def _change_scenes(
        self, change: Callable[[Mapping[str, "Draft"]], "Edit"], revision: int | None
    ) -> ImportReport:
        from kg.canon.importing.importer import change_scenes

        return change_scenes(self._store, self.name, change, revision, self._progress)

    def _editor(self, story: StoryKey, inputs: "StoryInputs | None" = None) -> "Editor":
        from kg.canon.base.story_inputs import load_inputs
        from kg.canon.editing.editor import Editor

        return Editor(open_view_filter(self._store, story), inputs or load_inputs(self._store, story))


def _slip_ruler(editor: "Editor", reason: str | None) -> "SlipRuler":
    from kg.canon.editing.slip_rulings import SlipRuler

    return SlipRuler(editor, reason)


def _style_editor(editor: "Editor") -> "StyleEditor":
    from kg.canon.editing.style_rules import StyleEditor

    return StyleEditor(editor)


def _merger(editor: "Editor", reason: str | None = None) -> "Merger":
    from kg.canon.editing.merging import Merger

    return Merger(editor, reason)
