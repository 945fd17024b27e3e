"""NovelAI lorebooks."""

from kg.formats.inputs import Input
from kg.formats.json_text import load_json
from kg.formats.lore.book import (
    Fields,
    Lorebook,
    entry_from,
    listed_entries,
    renamed,
    settings_of,
    with_disable_field,
)
from kg.formats.lore.world_info import BEFORE_CHARACTER
from kg.model.errors import BadInputError
from kg.model.lore import KEYS, POSITION, TEXT, TITLE

_VERSION = "lorebookVersion"
_NAMES = {"text": TEXT, "displayName": TITLE, "keys": KEYS}


def matches(given: Input) -> bool:
    return _VERSION in given.json if isinstance(given.json, dict) else given.suffix == ".lorebook"


def read(given: Input) -> Lorebook:
    book = load_json(given.name, given.text)
    if not isinstance(book, dict) or _VERSION not in book:
        raise BadInputError(
            f'{given.name}: not a NovelAI lorebook, as it has no "{_VERSION}". Export it again.'
        )
    listed = book.get("categories")
    categories = {
        str(category.get("id")): str(category.get("name"))
        for category in (listed if isinstance(listed, list) else ())
        if isinstance(category, dict)
    }
    entries = (
        entry_from(place, uid, _as_world_info(entry), categories.get(str(entry.get("category")), ""))
        for place, uid, entry in listed_entries(given.name, book)
    )
    # With the version in it, SillyTavern would take an export for a NovelAI book.
    return Lorebook(tuple(entries), {"novelai": settings_of(book)})


def _as_world_info(entry: Fields) -> Fields:
    fields = with_disable_field(renamed(entry, _NAMES))
    if "forceActivation" in entry:
        fields.setdefault("constant", entry["forceActivation"])
    context = entry.get("contextConfig")
    fields.setdefault("order", context.get("budgetPriority", 0) if isinstance(context, dict) else 0)
    return fields | {POSITION: BEFORE_CHARACTER}
