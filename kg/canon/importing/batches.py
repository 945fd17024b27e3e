"""Load a folder of stories in batches, while a second process parses the rest of each batch."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kg.canon.base.caches import cache_folder
from kg.canon.derive.readings import PARSES
from kg.canon.importing.incoming import Incoming, load_paths, stories_in
from kg.graph.stories import StoryKey
from kg.model.errors import BadInputError, LoregraphError, NewerFormatError
from kg.model.progress import Progress
from kg.reading.parse import parsing_ahead

_BATCH_CHARACTERS = 3_000_000
_BATCH_FILES = 500


@dataclass(frozen=True, slots=True)
class LoadedStory:
    """One file or subfolder of `kg import --each`."""

    path: Path
    story: str
    # None if it is imported already, or has an error.
    incoming: Incoming | None = None
    error: LoregraphError | None = None

    def texts(self) -> list[str]:
        chapters = self.incoming.chapters if self.incoming else ()
        return [scene.text for _, chapter in chapters for scene in chapter.scenes]


def open_each(
    folder: Path, format: str | None, is_done: Callable[[str, Incoming], bool], progress: Progress
) -> Iterator[LoadedStory]:
    opened = (_open(path, story, format, is_done) for path, story in stories_in(folder))
    for batch in _batches(opened):
        caches = {one.story: cache_folder(StoryKey("", one.story, 0)) for one in batch if one.incoming}
        work = [(text, caches[one.story] / PARSES) for one in batch for text in one.texts()]
        with parsing_ahead(work, progress):
            yield from batch


def _open(
    path: Path, story: str, format: str | None, is_done: Callable[[str, Incoming], bool]
) -> LoadedStory:
    try:
        incoming = load_paths([path], format)
        return LoadedStory(path, story, None if is_done(story, incoming) else incoming)
    except (BadInputError, NewerFormatError) as error:
        return LoadedStory(path, story, error=error)


def _batches(opened: Iterator[LoadedStory]) -> Iterator[list[LoadedStory]]:
    batch, size = [], 0
    for one in opened:
        batch.append(one)
        size += sum(map(len, one.texts()))
        if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_FILES:
            yield batch
            batch, size = [], 0
    yield batch
