"""Keep an entry's alias from claiming the mentions of somebody else in the text."""

import re
from collections.abc import Sequence

from kg.model.names import GIVEN_NAMES
from kg.model.reading import KnownEntity
from kg.model.vocabulary import EntityType
from kg.runtime.memo import memoize_each


@memoize_each
@memoize_each
def without_contested_aliases(entry: KnownEntity, texts: Sequence[str]) -> KnownEntity:
    """ "Abel", of an Abel Stone who is not in the text, is no hint if the text has an Abel Marrack."""
    name, *aliases = entry.names
    parts = name.split()
    partial = [alias for alias in aliases if alias in parts]
    if entry.type is not EntityType.CHARACTER or not partial or any(name in text for text in texts):
        return entry

    def is_contested(alias: str) -> bool:
        with_alias = (text for text in texts if alias in text)
        if alias == parts[0]:
            pattern = re.compile(rf"\b{re.escape(alias)} ([A-Z][a-z]+)")
            return any(word not in parts for text in with_alias for word in pattern.findall(text))
        pattern = re.compile(rf"\b([A-Z][a-z]+) {re.escape(alias)}\b")
        before = (word for text in with_alias for word in pattern.findall(text))
        return any(word not in (*parts, *aliases) and word.lower() in GIVEN_NAMES for word in before)

    contested = set(filter(is_contested, partial))
    return KnownEntity(entry.type, (name, *(alias for alias in aliases if alias not in contested)))
