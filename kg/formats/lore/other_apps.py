"""The lorebooks of Agnai and RisuAI, converted to World Info as SillyTavern converts them."""

from collections.abc import Callable

from kg.formats.lore.book import Fields, Lorebook, entry_from, listed_entries, renamed, with_disable_field
from kg.model.lore import KEYS, POSITION, SECONDARY_KEYS, TEXT, TITLE

_AGNAI_NAMES = {"name": TITLE, "entry": TEXT, "keywords": KEYS, "weight": "order"}
_RISU_NAMES = {"secondkey": SECONDARY_KEYS, "insertorder": "order", "alwaysActive": "constant"}


def is_agnai(content: Fields) -> bool:
    """Known by its entries: its "kind" is optional, and older exports of ours copied it into World Info."""
    entries = content.get("entries")
    first = entries[0] if isinstance(entries, list) and entries else None
    return isinstance(first, dict) and "keywords" in first and TEXT not in first


def is_risu(content: Fields) -> bool:
    return content.get("type") == "risu" and "data" in content


def read_agnai(name: str, content: Fields) -> Lorebook:
    return _read(
        name, content, "agnai", "entries", lambda entry: with_disable_field(renamed(entry, _AGNAI_NAMES))
    )


def read_risu(name: str, content: Fields) -> Lorebook:
    return _read(name, content, "risu", "data", _from_risu)


def _from_risu(entry: Fields) -> Fields:
    fields = renamed(entry, _RISU_NAMES)
    if entry.get("activationPercent") is not None:
        fields |= {"probability": entry["activationPercent"], "useProbability": True}
    return fields


def _read(name: str, content: Fields, app: str, field: str, convert: Callable[[Fields], Fields]) -> Lorebook:
    listed = listed_entries(name, {"entries": content[field]})
    entries = (entry_from(place, uid, convert(entry) | {POSITION: 0}) for place, uid, entry in listed)
    return Lorebook(tuple(entries), {app: {key: value for key, value in content.items() if key != field}})
