"""Hide the author's own ids from a reader where they would give something away: "aragorn" for Strider."""

import re
from collections.abc import Collection, Container, Iterable, Mapping
from typing import Any

from kg.model.ids import content_id, is_generated
from kg.model.text import words

_WORD = re.compile(r"[^\W\d_]{2,}")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A name of this many letters is also found at the start or the end of a word: "aragorns", "kingaragorn".
_JOINED_LETTERS = 4
# The keys of a query's rows that hold the id of a fact or a belief.
_ID_KEYS = frozenset({"id", "fact", "facts", "belief"})
# A scene's id may be under any key but these, whose values may be the same word.
_NOT_SCENE_KEYS = frozenset(
    {"name", "title", "text", "quote", "value", "entity", "subject", "other", "holder", "speaker"}
)


def words_in_id(key: str) -> list[str]:
    return [] if is_generated(key) else _WORD.findall(" ".join(words(_CAMEL_CASE.sub(" ", key))))


def names_in_id(key: str, name_words: Container[str]) -> set[str]:
    """The words of names that an id spells."""
    parts = set(words_in_id(key))
    for word in list(parts):
        for length in range(_JOINED_LETTERS, len(word)):
            parts |= {word[:length], word[-length:]}
    return {part for part in parts if part in name_words}


def entity_mask(key: str, names: Iterable[str], name_words: Container[str] = ()) -> str | None:
    """The id to show instead, if the id has a word that none of the names that may be shown has."""
    letters = "".join(words(" ".join(names)))
    # Two letters, as in "id7", say nothing unless they are someone's name.
    meaningful = (word for word in words_in_id(key) if len(word) > 2 or word in name_words)
    return content_id("e", key) if any(word not in letters for word in meaningful) else None


def item_mask(key: str, shown: str, name_words: Collection[str]) -> str | None:
    """For a fact or a belief: if the id has a word of someone's name that the `shown` text lacks."""
    return content_id("i", key) if names_in_id(key, name_words).difference(words(shown)) else None


def masked(value: Any, masks: Mapping[str, str], key: str = "") -> Any:
    """A query's rows, with masks in place of ids."""
    if isinstance(value, dict):
        return {name: masked(one, masks, name) for name, one in value.items()}
    if isinstance(value, list):
        return [masked(one, masks, key) for one in value]
    return masks.get(value, value) if key in _ID_KEYS and isinstance(value, str) else value


def with_scene_masks(value: Any, masks: Mapping[str, str]) -> Any:
    """A query's rows, with masks in place of scenes' ids."""
    if isinstance(value, dict):
        return {
            name: one if name in _NOT_SCENE_KEYS and isinstance(one, str) else with_scene_masks(one, masks)
            for name, one in value.items()
        }
    if isinstance(value, list):
        return [with_scene_masks(one, masks) for one in value]
    return masks.get(value, value) if isinstance(value, str) else value


def unmasked(value: Any, ids: Mapping[str, str]) -> Any:
    """A query's parameter, with ids in place of masks. It may be an id, a list of them or a map from them."""
    if isinstance(value, dict):
        return {ids.get(name, name): one for name, one in value.items()}
    if isinstance(value, list):
        return [unmasked(one, ids) for one in value]
    return ids.get(value, value) if isinstance(value, str) else value
