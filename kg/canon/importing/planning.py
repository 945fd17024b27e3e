"""Work out the edit that an import makes: the new drafts, and the decisions that its files bring."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from kg.canon.base.caches import cache_folder, memory_cache
from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.base.unwritten import unwritten_number
from kg.canon.derive.readings import read_story
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import Timeline
from kg.canon.exporting.story_file import export_story
from kg.canon.importing.confirming import (
    displaced_entities,
    refuse_displacing,
    refuse_large_loss,
    refuse_unrelated,
)
from kg.canon.importing.entry_ids import with_ids_of_entities
from kg.canon.importing.file_decisions import FileDecisions
from kg.canon.importing.incoming import Incoming
from kg.canon.importing.lore import as_background, with_known_types
from kg.canon.importing.old_names import with_current_names
from kg.canon.importing.targets import default_source, stored_name
from kg.canon.revisions.book_order import books_in, with_new_book
from kg.canon.revisions.decision_diff import DecisionDiff, diff_export, diff_file, entry_id
from kg.canon.revisions.past_sources import PastSources
from kg.canon.revisions.writing import Edit
from kg.canon.views.view_filter import ViewFilter, open_view_filter
from kg.formats.story_file import parse_story_file
from kg.graph.store import Store
from kg.graph.stories import StoryKey
from kg.model.decisions import Body, ImportOptions
from kg.model.entries import Entry
from kg.model.manuscript import ChapterText
from kg.model.progress import Progress
from kg.model.reading import Reading
from kg.model.text import counted, listed


class ImportPlan:
    """One import, planned against one revision of a story. `edit` is the result."""

    def __init__(
        self,
        store: Store,
        story: StoryKey,
        inputs: StoryInputs,
        incoming: Incoming,
        source: str | None,
        progress: Progress,
    ) -> None:
        self.notices: list[str] = []
        self._store = store
        self._story = story
        self._inputs = inputs
        self._incoming = incoming
        self._is_named = source is not None
        self._progress = progress
        named = source or next((name for name, _ in incoming.chapters if name), None)
        self._source = stored_name(named or default_source(incoming, inputs), inputs)
        self._entity_ids = {key for uses in inputs.name_uses.values() for key in uses}
        # An export lists the source of each of its decisions.
        self._owners = None if source else next((file.brought_by for _, file in incoming.files), None)
        self._bodies: list[Body] = []
        self._displaced: list[str] = []
        self.edit = self._plan()

    def refuse_likely_mistakes(self) -> None:
        story, drafts = self._story.name, self._inputs.drafts
        refuse_displacing(story, self._source, self._displaced)
        refuse_large_loss(story, self.edit, self._inputs)
        if self._is_notes_file and self._source not in drafts and books_in(drafts):
            refuse_unrelated(story, self._source, self._bodies, self._inputs, self._view_filter.cast)

    @property
    def _is_notes_file(self) -> bool:
        return self._incoming.is_file and not self._incoming.chapters and self._owners is None

    @cached_property
    def _view_filter(self) -> ViewFilter:
        return open_view_filter(self._store, self._story)

    def _plan(self) -> Edit:
        changed, scene_ids = self._new_drafts()
        drafts = self._inputs.drafts | changed
        order = self._order(changed)
        drafts = {name: drafts[name] for name in (*order, *drafts)}
        others = () if self._owners is not None else self._inputs.decisions
        taken = {entry_id(d.body) for d in others if d.source not in (None, self._source)} - {""}
        files = [
            FileDecisions(name, file, self._source, taken, self._entity_ids)
            for name, file in self._incoming.files
        ]
        self._bodies = [body for file in files for body in file.bound(drafts, scene_ids)]
        if self._is_notes_file and books_in(drafts):
            self._bodies = self._with_current_names(self._bodies)
        if self._owners is not None:
            made, withdrawn = self._export_diff(self._owners)
            changed |= {d.source: Draft() for d in made if d.source and d.source not in drafts}
        else:
            made, withdrawn = self._file_diff(drafts) if files else ([], [])
        return Edit(
            "import",
            _summary(changed, self._inputs, sum(isinstance(d.body, Entry) for d in made)),
            made,
            withdrawn,
            changed,
            items=[
                *(f"source:{name}" for name in changed),
                *filter(None, (entry_id(d.body) for d in made + withdrawn)),
            ],
            name_uses={key: uses for file in files for key, uses in file.read_entities().items()},
            order=order,
        )

    def _with_current_names(self, bodies: list[Body]) -> list[Body]:
        texts = [scene.text for draft in self._inputs.drafts.values() for scene in draft.scenes()]
        renamed = with_current_names(bodies, PastSources(self._store, self._story).renames(), texts)
        if renamed != bodies:
            self.notices.append(
                f"{self._source} has names that the manuscript has since changed. The new ones were used."
            )
        return renamed

    def _new_drafts(self) -> tuple[dict[str, Draft], dict[str, str]]:
        """By source; and for each scene id in the file, the id that the scene has in the story."""
        by_source: dict[str, list[ChapterText]] = {self._source: []}
        for name, chapter in self._incoming.chapters:
            source = self._source if self._is_named or not name else stored_name(name, self._inputs)
            by_source.setdefault(source, []).append(chapter)
        drafts = dict(self._inputs.drafts)
        scene_ids: dict[str, str] = {}
        for name, chapters in by_source.items():
            taken = [s.id or "" for other, draft in drafts.items() if other != name for s in draft.scenes()]
            taken += (s.id or "" for chapter in chapters for s in chapter.scenes if unwritten_number(s.id))
            last = drafts.get(name, Draft())
            # Notes that are added to a book leave its text alone.
            drafts[name] = next_draft(name, chapters, last, taken) if chapters else last
            given = (scene.id for chapter in chapters for scene in chapter.scenes)
            scene_ids |= {
                old: s.id or old for old, s in zip(given, drafts[name].scenes(), strict=False) if old
            }
        return {name: drafts[name] for name in by_source}, scene_ids

    def _order(self, changed: Mapping[str, Draft]) -> list[str]:
        """A file with several books gives their order itself."""
        drafts, name = self._inputs.drafts, self._source
        if books_in(changed) != [name] or name in books_in(drafts):
            return []
        order = with_new_book(drafts, name, changed[name])
        if order[-1] != name:
            following = order[order.index(name) + 1]
            self.notices.append(f"{name} goes before {following}, by its number. `kg books` sets the order.")
        return order

    def _export_diff(self, owners: Mapping[str, str]) -> DecisionDiff:
        inputs, bodies = self._inputs, self._settled(self._bodies, background=bool(self._incoming.background))
        current = _as_exported(self._view_filter, inputs, self._entity_ids) if inputs.decisions else []
        sources = {key: stored_name(owner or self._source, inputs) for key, owner in owners.items()}
        return diff_export(bodies, sources, current, inputs.decisions)

    def _file_diff(self, drafts: dict[str, Draft]) -> DecisionDiff:
        inputs, source, background = self._inputs, self._source, self._incoming.background
        standing = [decision for decision in inputs.decisions if decision.source == source]
        last = Rulings(standing).latest(ImportOptions)
        folder = self._incoming.folder if self._is_notes_file else None
        if self._is_notes_file and not self._is_named:
            self._displaced = displaced_entities(self._bodies, standing, folder)
        if background is None and last.background and not self._displaced:
            background = True
            self.notices.append(f"{source}: readers know its entries from the start, as last time.")
        given = [body for body in self._bodies if not isinstance(body, ImportOptions)]
        bodies = self._settled(given, background=bool(background))
        read = self._read if books_in(inputs.drafts) else None
        bodies = with_ids_of_entities(bodies, source, replace(inputs, drafts=drafts), read)

        def diff(options: ImportOptions) -> DecisionDiff:
            kept: Sequence[Body] = [] if options == ImportOptions() else [options]
            return diff_file([*bodies, *kept], source, inputs.decisions)

        # The same notes from another folder are no change.
        unchanged = diff(ImportOptions(background=bool(background), folder=last.folder))
        return (
            diff(ImportOptions(background=bool(background), folder=folder)) if any(unchanged) else unchanged
        )

    def _settled(self, bodies: Sequence[Body], *, background: bool) -> list[Body]:
        placed = as_background(bodies) if background else bodies
        return with_known_types(placed, self._inputs, lambda: self._view_filter.cast)

    def _read(self, inputs: StoryInputs) -> Reading:
        """The reading is cached, so the derivation that follows does not repeat it."""
        with memory_cache(self._story).memo.active():
            return read_story(
                Timeline(inputs), Rulings(inputs.decisions), cache_folder(self._story), self._progress
            )


def _as_exported(view_filter: ViewFilter, inputs: StoryInputs, known: Collection[str]) -> list[Body]:
    file = parse_story_file("export", export_story(view_filter))
    return list(FileDecisions("export", file, "", (), known).bound(inputs.drafts, {}))


def _summary(drafts: dict[str, Draft], inputs: StoryInputs, decisions: int) -> str:
    def parts() -> Iterator[str]:
        for name, draft in drafts.items():
            old = {scene.id: scene.text for scene in inputs.drafts.get(name, Draft()).scenes()}
            new = {scene.id: scene.text for scene in draft.scenes()}
            counts = {
                "added": len(new.keys() - old.keys()),
                "changed": sum(old[key] != new[key] for key in old.keys() & new.keys()),
                "removed": len(old.keys() - new.keys()),
            }
            said = [f"{counted(count, 'scene')} {what}" for what, count in counts.items() if count]
            yield f"{name} ({', '.join(said)})" if said else name

    return f"Imported {listed(parts())}" + (
        f", with {counted(decisions, 'entry', 'entries')}" if decisions else ""
    )
