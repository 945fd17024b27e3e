"""The Python API: a library of stories, a story to change, and views of it to read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from kg.canon.base.caches import clear_caches
from kg.canon.jobs import profiles_for
from kg.canon.story import Story
from kg.canon.views.view_filter import ViewFilter, ViewOptions, latest_view_filter
from kg.graph.migrations import migrate
from kg.graph.store import Store
from kg.graph.stories import all_stories, delete_story, find_story, require_story
from kg.model.bible import StorySummary
from kg.model.draft_changes import ImportReport
from kg.model.errors import (
    AmbiguousError,
    BadInputError,
    LoregraphError,
    NeedsConfirmationError,
    NotFoundError,
)
from kg.model.jobs import ServerModels
from kg.model.progress import SILENT, Progress
from kg.model.text import listed
from kg.runtime.server import find_database

if TYPE_CHECKING:
    from kg.canon.importing.incoming import Incoming
    from kg.judges.llm.settings import Profiles

AnyPath = str | PathLike[str]


@dataclass(frozen=True, slots=True)
class EachResult:
    """What became of one file of a folder. With neither a report nor an error, it was imported already."""

    path: Path
    story: str
    report: ImportReport | None = None
    error: LoregraphError | None = None


class Library:
    """Every story in the database: the local one, started if need be, or the one at NEO4J_URI."""

    def __init__(self, *, progress: Progress = SILENT) -> None:
        self._progress = progress
        self._store = Store(find_database(progress))
        try:
            migrate(self._store)
        except BaseException:
            self.close()
            raise

    def reporting_to(self, progress: Progress) -> Self:
        """A copy that shares the connection, and reports its progress elsewhere."""
        other = copy(self)
        other._progress = progress
        return other

    def stories(self) -> list[StorySummary]:
        return [
            StorySummary(
                row["name"],
                row["revision"],
                tuple(row["sources"]),
                row["chapters"],
                row["words"],
                row["changed"].to_native(),
            )
            for row in all_stories(self._store)
        ]

    def models(self) -> list[ServerModels]:
        """The language models that `llm=` can name. It asks each server in the settings."""
        from kg.judges.llm.catalogue import list_models

        return list_models()

    def story(self, name: str | None = None) -> Story:
        """The name may be left out when there is only one."""
        return Story(
            self._store,
            require_story(self._store, self._only() if name is None else name).name,
            self._progress,
        )

    def create(self, name: str) -> Story:
        """Start an empty story, for entries or scenes. An import creates its story itself."""
        from kg.canon.editing.creating import create_story

        return Story(self._store, create_story(self._store, name).name, self._progress)

    def view_filter(self, name: str | None, options: ViewOptions) -> ViewFilter:
        """For front ends that read many things from one revision, and check `is_current` afterwards."""
        return latest_view_filter(self._store, self._only() if name is None else name, options)

    def import_files(
        self,
        paths: AnyPath | Iterable[AnyPath],
        *,
        story: str | None = None,
        source: str | None = None,
        format: str | None = None,
        background: bool | None = None,
        keep: str | Sequence[str] = (),
        llm: str | None = None,
        force: bool = False,
        dry_run: bool = False,
        create: bool = True,
    ) -> ImportReport:
        """Import a manuscript or story file. Importing again makes a new draft of `source`.

        The format is told from the content, unless `format` names it.
        With `background`, readers know its entries from the start. The source keeps that setting.
        `keep` has the titles of front or back matter to read as story.
        With `llm`, that language model then reads the story too. If it fails, the import stands.
        An import that looks like the wrong file is refused without `force`.
        Without `create`, the story must exist.
        """
        from kg.canon.importing.incoming import load_paths

        profiles = None if llm is None else profiles_for(llm)
        many = [paths] if isinstance(paths, str | PathLike) else paths
        return self._import(
            replace(load_paths([Path(path) for path in many], format, _titles(keep)), background=background),
            story,
            source,
            profiles,
            force=force,
            dry_run=dry_run,
            create=create,
        )

    def import_data(
        self,
        data: str | bytes | Mapping[str, Any],
        *,
        story: str | None = None,
        source: str | None = None,
        name: str = "manuscript.md",
        format: str | None = None,
        background: bool | None = None,
        keep: str | Sequence[str] = (),
        llm: str | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> ImportReport:
        """Import a file's content, which is cited as `name`, or a story file as a dictionary."""
        from kg.canon.importing.incoming import load_data

        profiles = None if llm is None else profiles_for(llm)
        incoming = replace(load_data(name, data, format, _titles(keep)), background=background)
        # Notes that are sent with no story start one: there is no folder to tell whose they are.
        story = incoming.name if story is None and not incoming.chapters else story
        return self._import(incoming, story, source, profiles, force=force, dry_run=dry_run)

    def import_each(
        self, folder: AnyPath, *, format: str | None = None, llm: str | None = None
    ) -> Iterator[EachResult]:
        """One story for each file or subfolder, named after it. A bad one does not stop the rest."""
        from kg.canon.importing.batches import open_each
        from kg.canon.importing.importer import is_imported

        def is_done(story: str, incoming: "Incoming") -> bool:
            # A model may have yet to read a story that is imported already.
            return profiles is None and is_imported(self._store, story, incoming)

        profiles = None if llm is None else profiles_for(llm)
        for one in open_each(Path(folder), format, is_done, self._progress):
            try:
                report = self._import(one.incoming, one.story, None, profiles) if one.incoming else None
                yield EachResult(one.path, one.story, report, one.error)
            except (BadInputError, NeedsConfirmationError) as error:
                yield EachResult(one.path, one.story, error=error)

    def delete(self, name: str) -> None:
        """Delete a story with its decisions and history. This cannot be undone."""
        story = require_story(self._store, name)
        delete_story(self._store, story)
        clear_caches(story)

    def backup(self, path: AnyPath) -> list[str]:
        """Save every story, with its decisions and history, to one file. Returns their names."""
        from kg.canon.base.backups import back_up

        return back_up(self._store, Path(path), self._progress)

    def restore(
        self, path: AnyPath, *, story: str | None = None, name: str | None = None, replace: bool = False
    ) -> list[str]:
        """Bring back a backup's stories, or only `story`, which may get a new `name`. Returns their names.

        If the library has a story of the same name, nothing is restored without `replace`.
        """
        from kg.canon.base.backups import restore

        return restore(
            self._store, Path(path), story=story, name=name, replace=replace, progress=self._progress
        )

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def _import(
        self,
        incoming: "Incoming",
        story: str | None,
        source: str | None,
        profiles: "Profiles | None",
        *,
        force: bool = False,
        dry_run: bool = False,
        create: bool = True,
    ) -> ImportReport:
        from kg.canon.importing.importer import import_story

        if story is None:
            story, book = self._import_target(incoming)
            source = source or book
        return import_story(
            self._store,
            story,
            incoming,
            source=source,
            create=create,
            force=force,
            dry_run=dry_run,
            profiles=profiles,
            progress=self._progress,
        )

    def _import_target(self, incoming: "Incoming") -> tuple[str, str | None]:
        """The story that has this file's name or an earlier draft of its text, with that draft's source."""
        from kg.canon.importing.targets import earlier_draft

        stories = self.stories()
        if not incoming.chapters and stories:
            return self._only(), None
        # Many uploads are called "manuscript", so only a file on disk is known by its name.
        same_file = [story.name for story in stories if incoming.folder and incoming.name in story.sources]
        if len(same_file) > 1:
            raise AmbiguousError(f'"{incoming.name}" is in {listed(same_file)}. Say which with --story.')
        is_export = any(file.brought_by is not None for _, file in incoming.files)
        if (
            same_file
            or is_export
            or find_story(self._store, incoming.name)
            or not (book := earlier_draft(self._store, incoming))
        ):
            return same_file[0] if same_file else incoming.name, None
        incoming.notices.append(
            f'This is a new draft of "{book.story}", whose text it shares. '
            "For a separate story, undo it, and import it with --story NAME."
        )
        return book.story, book.source

    def _only(self) -> str:
        names = [story.name for story in self.stories()]
        if not names:
            raise NotFoundError("There are no stories yet. Import one: kg import FILE --story NAME")
        if len(names) > 1:
            raise AmbiguousError(
                f"There are {len(names)} stories. Say which with --story: {listed(names[:8], 'or')}."
            )
        return names[0]


def _titles(keep: str | Sequence[str]) -> Sequence[str]:
    return [keep] if isinstance(keep, str) else keep
