"""Find and delete whole stories."""

import unicodedata
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

from kg.graph.store import Record, Store, Transaction
from kg.model.errors import BadInputError, NotFoundError

_LONGEST_NAME = 200
# Control characters, line breaks and what is not text. Joiners are part of ordinary Persian, and of emoji.
_UNUSABLE = {"Cc", "Cs", "Zl", "Zp"}


@dataclass(frozen=True, slots=True)
class StoryKey:
    """A story at one revision. A story that is deleted and made again has a new `id`."""

    id: str
    name: str
    revision: int

    @property
    def uid(self) -> str:
        return story_uid(self.name)


def story_uid(name: str) -> str:
    return f"story/{unicodedata.normalize('NFC', name).strip().casefold()}"


def checked_name(what: str, name: str) -> str:
    name = name.strip()
    if not name or len(name) > _LONGEST_NAME or any(unicodedata.category(c) in _UNUSABLE for c in name):
        raise BadInputError(f"A {what} needs a name of 1 to {_LONGEST_NAME} characters, on one line.")
    return name


def find_story(store: Store, name: str) -> StoryKey | None:
    """If a commit is in progress, wait for it to finish."""
    uid = story_uid(name)
    rows = store.read_latest("story/find", uid=uid)
    if rows and rows[0]["committing"]:
        rows = store.write(lambda tx: tx.run("story/await_commit", uid=uid))
    return story_key(rows[0]["story"], uid) if rows else None


def story_key(story: Record, uid: str) -> StoryKey:
    return StoryKey(story["id"], _name(story["name"], uid), story["revision"])


def all_stories(store: Store) -> list[Record]:
    return [row | {"name": _name(row["name"], row["uid"])} for row in store.read("story/all")]


def _name(caption: object, uid: str) -> str:
    """A story is found by its uid, so a caption that was changed in Browser is not its name."""
    return caption if isinstance(caption, str) and story_uid(caption) == uid else uid.partition("/")[2]


def require_story(store: Store, name: str) -> StoryKey:
    if story := find_story(store, name):
        return story
    close = get_close_matches(name, [row["name"] for row in all_stories(store)], n=1)
    advice = f'Did you mean "{close[0]}"?' if close else "`kg stories` lists them."
    raise NotFoundError(f'There is no story called "{name}". {advice}')


def delete_story(store: Store, story: StoryKey) -> None:
    """Hide the story at once, then delete its nodes in batches."""
    store.write(lambda tx: tx.run("story/discard", uid=story.uid))
    purge_leftovers(store)


def purge_leftovers(store: Store) -> None:
    """Delete the nodes of discarded stories, and any that an interrupted deletion or restore left."""
    for row in store.write(lambda tx: tx.run("story/leftovers")):
        while store.write(partial(_purge, story=row["story"])):
            pass


def _purge(tx: Transaction, story: str) -> bool:
    if tx.run("story/purge", story=story)[0]["deleted"]:
        return True
    tx.run("story/forget", story=story)
    return False
