"""Back up every story while the server runs, and restore them as they were."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from neo4j.exceptions import ConstraintError

from kg.canon.base.caches import clear_caches
from kg.formats.backup import BackupFile, open_backup, stories_in, write_backup, write_nodes
from kg.graph.copies import InvalidNodesError, StagedStory, stored_nodes
from kg.graph.migrations import newest_format
from kg.graph.store import Store, Transaction
from kg.graph.stories import (
    StoryKey,
    all_stories,
    checked_name,
    find_story,
    purge_leftovers,
    story_key,
    story_uid,
)
from kg.model.backups import BackedUpStory
from kg.model.errors import (
    AmbiguousError,
    BadInputError,
    ConflictError,
    NeedsConfirmationError,
    NotFoundError,
)
from kg.model.ids import random_id
from kg.model.progress import Progress
from kg.model.text import listed
from kg.runtime import files, folders

_MOST_NAMED = 8


def back_up(store: Store, path: Path, progress: Progress, only: str | None = None) -> list[str]:
    """Each story, or `only` that one, is saved at one revision. Returns their names."""
    # Follow a symbolic link instead of replacing it.
    path, names = path.resolve(), [only] if only else [row["name"] for row in all_stories(store)]
    if not names:
        raise NotFoundError(
            "There are no stories to back up. If there should be, check KG_HOME and NEO4J_URI."
        )
    if not path.parent.is_dir():
        raise BadInputError(f"There is no folder {path.parent}. Make it, or connect its disk.")
    kept = set(map(story_uid, names))
    if only_there := [story for story in stories_in(path) if story_uid(story.name) not in kept]:
        raise ConflictError(
            f"{path} has {_named(only_there)}, which the database no longer has. Choose another name, or "
            "delete that file first."
        )

    def copies() -> Iterator[tuple[BackedUpStory, IO[bytes]]]:
        # Spool in the backup's folder, since the database's disk may be full.
        with tempfile.TemporaryFile(dir=path.parent) as spool:
            for done, name in enumerate(names):
                progress.step("Backing up", done, len(names))
                if copy := _copy(store, name, spool):
                    yield copy, spool

    return [story.name for story in write_backup(path, newest_format(), copies())]


def back_up_in_data_folder(store: Store, story: StoryKey, progress: Progress) -> Path:
    """A backup that is already there is of this revision, and stays."""
    folder = folders.home() / "backups"
    path = folder / f"{story.id}-{story.revision}.zip"
    with files.explaining_disk_errors(folder, "KG_HOME"), files.locked(folder, progress):
        folder.mkdir(mode=0o700, exist_ok=True)
        if not path.exists():
            back_up(store, path, progress, only=story.name)
    return path


def _copy(store: Store, name: str, spool: IO[bytes]) -> BackedUpStory | None:
    """None if the story has just been deleted."""
    story = find_story(store, name)
    if story is None:
        return None
    uid, count = story.uid, write_nodes(spool, stored_nodes(store.read, story))
    if find_story(store, name) == story:
        return BackedUpStory(name=story.name, revision=story.revision, nodes=count)

    # The story changed during the copy. Copy it under its write lock, as a retry could fail again.
    def with_writers_waiting(tx: Transaction) -> BackedUpStory | None:
        for row in tx.run("story/await_commit", uid=uid):
            held = story_key(row["story"], uid)
            count = write_nodes(spool, stored_nodes(tx.run, held))
            return BackedUpStory(name=held.name, revision=held.revision, nodes=count)
        return None

    return store.write(with_writers_waiting)


def restore(
    store: Store, path: Path, *, story: str | None, name: str | None, replace: bool, progress: Progress
) -> list[str]:
    """All the chosen stories appear at once, or none does. Returns their names."""
    with open_backup(path, newest_format()) as backup:
        chosen = _chosen(backup, story)
        if name is not None and len(chosen) != 1:
            raise AmbiguousError(f"{path} has {len(chosen)} stories. Say with --story which to rename.")
        # A new id, so that a running server does not use its caches of the old story.
        keys = [
            StoryKey(
                random_id("story"), checked_name("story", one.name if name is None else name), one.revision
            )
            for one in chosen
        ]
        if len({key.uid for key in keys}) < len(keys):
            raise backup.damaged("it has a story twice")
        if not replace:
            _refuse_taken(store, keys)
        store.require_room(sum(story.nodes for story in chosen))
        staged = [StagedStory(store, key) for key in keys]
        try:
            for done, (saved, copy) in enumerate(zip(chosen, staged, strict=True)):
                progress.step("Restoring", done, len(chosen))
                _load(backup, saved, copy)
            _publish(store, staged, replace=replace)
        finally:
            # Nothing that goes wrong here, Ctrl-C included, may hide whether the stories were restored.
            # What is left is purged by the next deletion, restore or repair.
            with suppress(Exception, KeyboardInterrupt):
                store.write(lambda tx: [tx.run("story/discard", uid=copy.uid) for copy in staged])
                purge_leftovers(store)
    for key in keys:
        clear_caches(key)
    return [key.name for key in keys]


def _chosen(backup: BackupFile, name: str | None) -> list[BackedUpStory]:
    if name is None:
        return backup.stories
    if found := [story for story in backup.stories if story_uid(story.name) == story_uid(name)]:
        return found
    raise NotFoundError(
        f'The backup has no story called "{name}". It has {_named(backup.stories) or "none"}.'
    )


def _refuse_taken(store: Store, keys: Sequence[StoryKey]) -> None:
    taken = [(now, key) for key in keys if (now := find_story(store, key.name))]
    # Those with the most to lose first.
    taken.sort(key=lambda pair: pair[1].revision - pair[0].revision)
    said = [f'"{now.name}" (at change {now.revision}; {key.revision} in the backup)' for now, key in taken]
    if said:
        raise NeedsConfirmationError(
            f"The database already has {_some(said)}.",
            "To lose what is there now, add --replace --yes. "
            "Or restore one story beside it, with --story NAME --as NEW-NAME.",
        )


def _named(stories: Sequence[BackedUpStory]) -> str:
    return _some([f'"{story.name}"' for story in stories])


def _some(items: Sequence[str]) -> str:
    first, rest = items[:_MOST_NAMED], items[_MOST_NAMED:]
    return listed([*first, f"{len(rest)} more"] if rest else first)


def _load(backup: BackupFile, saved: BackedUpStory, copy: StagedStory) -> None:
    try:
        copy.create(backup.nodes(saved))
        copy.link(backup.nodes(saved))
    except InvalidNodesError as error:
        raise backup.damaged(f'the parts of "{saved.name}" do not fit together') from error


def _publish(store: Store, staged: Sequence[StagedStory], *, replace: bool) -> None:
    def work(tx: Transaction) -> None:
        for copy in staged:
            if replace:
                tx.run("story/discard", uid=copy.story.uid)
            copy.publish(tx)

    try:
        store.write(work)
    except ConstraintError:
        raise ConflictError(
            "A story of the same name was made meanwhile, so nothing was restored. Run it again."
        ) from None
