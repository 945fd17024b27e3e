"""Where a story's parses and other worked-out things are kept. They hold its words, so they go with it."""

import shutil
from contextlib import suppress
from pathlib import Path

from kg.graph.stories import StoryKey
from kg.model.ids import content_id
from kg.runtime import folders


def cache_folder(story: StoryKey) -> Path:
    shared = folders.home() / "worked-out"
    with suppress(OSError):  # Whatever cannot be kept is worked out again.
        shared.mkdir(mode=folders.OWNER_ONLY, parents=True, exist_ok=True)
    # By name, so that an import that was interrupted finds its parses again.
    return shared / content_id("story", story.uid)


def clear_caches(story: StoryKey) -> None:
    shutil.rmtree(cache_folder(story), ignore_errors=True)
