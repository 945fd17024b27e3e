"""The folder of a story's caches. They contain its text, so they are deleted with the story."""

import shutil
from contextlib import suppress
from pathlib import Path

from kg.graph.stories import StoryKey
from kg.model.ids import content_id
from kg.runtime import folders


def cache_folder(story: StoryKey) -> Path:
    shared = folders.home() / "worked-out"
    with suppress(OSError):  # What cannot be cached is computed again.
        shared.mkdir(mode=folders.OWNER_ONLY, parents=True, exist_ok=True)
    # By name, so that an import that was interrupted finds its parses again.
    return shared / content_id("story", story.uid)


def clear_caches(story: StoryKey) -> None:
    shutil.rmtree(cache_folder(story), ignore_errors=True)
