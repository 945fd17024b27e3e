"""SillyTavern's World Info, and the book inside a character card, which has other field names."""

import re
from collections.abc import Mapping
from typing import Any

from kg.formats.inputs import Input
from kg.formats.json_text import load_json
from kg.formats.lore import other_apps
from kg.formats.lore.book import (
    Fields,
    Lorebook,
    entry_from,
    listed_entries,
    renamed,
    settings_of,
    with_disable_field,
)
from kg.model.errors import BadInputError
from kg.model.lore import KEYS, POSITION, SECONDARY_KEYS, UID

_CARD_NAMES = {"id": UID, "keys": KEYS, "secondary_keys": SECONDARY_KEYS, "insertion_order": "order"}
BEFORE_CHARACTER, AFTER_CHARACTER = 0, 1
POSITIONS = {"before_char": BEFORE_CHARACTER, "after_char": AFTER_CHARACTER}
# The settings that a card keeps under `extensions`, in snake case.
_EXTENSIONS = frozenset(
    """automationId caseSensitive cooldown delay delayUntilRecursion depth displayIndex excludeRecursion group
    groupOverride groupWeight ignoreBudget matchCharacterDepthPrompt matchCharacterDescription
    matchCharacterPersonality matchCreatorNotes matchPersonaDescription matchScenario matchWholeWords
    outletName position preventRecursion probability role scanDepth selectiveLogic sticky triggers
    useGroupScoring useProbability vectorized""".split()
)
_STANDALONE_BOOK = "lorebook_v3"


def matches(given: Input) -> bool:
    content = given.json
    return (
        isinstance(content, dict)
        and "format_version" not in content
        and ("entries" in content or content.get("spec") == _STANDALONE_BOOK or other_apps.is_risu(content))
    )


def read(given: Input) -> Lorebook:
    content = load_json(given.name, given.text)
    if isinstance(content, dict) and other_apps.is_agnai(content):
        return other_apps.read_agnai(given.name, content)
    if isinstance(content, dict) and other_apps.is_risu(content):
        return other_apps.read_risu(given.name, content)
    if isinstance(content, dict) and content.get("spec") == _STANDALONE_BOOK:
        content = content.get("data")
    if not isinstance(content, dict) or "entries" not in content:
        raise BadInputError(f'{given.name}: not a lorebook. It should be an object with "entries".')
    return read_book(given.name, content)


def read_book(name: str, book: Mapping[str, Any]) -> Lorebook:
    entries = (entry_from(place, uid, _as_world_info(one)) for place, uid, one in listed_entries(name, book))
    return Lorebook(tuple(entries), settings_of(book))


def _as_world_info(entry: Fields) -> Fields:
    if KEYS in entry:
        return with_disable_field(entry)
    fields = with_disable_field(renamed(entry, _CARD_NAMES))
    if not isinstance(position := fields.get(POSITION), int):
        fields[POSITION] = POSITIONS.get(str(position), AFTER_CHARACTER)
    if "case_sensitive" in fields:
        fields.setdefault("caseSensitive", fields["case_sensitive"])
    extensions = fields.get("extensions")
    for key, value in extensions.items() if isinstance(extensions, dict) else ():
        name = re.sub(r"_([a-z])", lambda found: found[1].upper(), key)
        if name in _EXTENSIONS and value is not None:
            fields[name] = value
    if "probability" in fields:
        fields.setdefault("useProbability", True)
    if fields.get("useProbability"):
        fields.setdefault("probability", 100)
    return fields
