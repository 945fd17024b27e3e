"""Hide the author's own ids from a reader where they would give something away: "aragorn" for Strider."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from kg.model.ids import content_id, is_generated
from kg.model.text import words

_WORD = re.compile(r"[^\W\d_]{3,}")
# The keys of a query's rows that hold the id of a fact or a belief.
_ID_KEYS = frozenset({"id", "fact", "facts", "belief"})


def words_in_id(key: str) -> list[str]:
    return [] if is_generated(key) else _WORD.findall(" ".join(words(key)))


def entity_mask(key: str, names: Iterable[str]) -> str | None:
    """The id to show instead, if the id has a word that none of the names that may be shown has."""
    letters = "".join(words(" ".join(names)))
    return content_id("e", key) if any(word not in letters for word in words_in_id(key)) else None


def item_mask(key: str, shown: str, name_words: Collection[str]) -> str | None:
    """For a fact or a belief: if the id has a word of someone's name that the `shown` text lacks."""
    hidden = set(words_in_id(key)).difference(words(shown))
    return content_id("i", key) if any(word in name_words for word in hidden) else None


def masked(value: Any, masks: Mapping[str, str], key: str = "") -> Any:
    """A query's rows, with masks in place of ids."""
    if isinstance(value, dict):
        return {name: masked(one, masks, name) for name, one in value.items()}
    if isinstance(value, list):
        return [masked(one, masks, key) for one in value]
    return masks.get(value, value) if key in _ID_KEYS and isinstance(value, str) else value


def unmasked(value: Any, ids: Mapping[str, str]) -> Any:
    """A query's parameter, with ids in place of masks. It may be an id, a list of them or a map from them."""
    if isinstance(value, dict):
        return {ids.get(name, name): one for name, one in value.items()}
    if isinstance(value, list):
        return [unmasked(one, ids) for one in value]
    return ids.get(value, value) if isinstance(value, str) else value
