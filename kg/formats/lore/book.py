"""A lorebook of any format. Its entries' fields are named as in SillyTavern's World Info."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kg.formats.accents import composed
from kg.formats.lore.learned_block import without_block
from kg.model.errors import BadInputError
from kg.model.lore import DISABLED, KEYS, OUR_FIELD, SECONDARY_KEYS, TEXT, TITLE, UID
from kg.model.text import name_key
from kg.model.vocabulary import EntityType

Fields = dict[str, Any]

_OPENING_CHARACTERS = 200
# A comma inside a regular expression does not separate keys.
_KEY = re.compile(r"\s*(/(?:\\.|[^/\\])+/[a-z]*(?=\s*(?:,|$))|[^,]+)")
# The joiners stay: some scripts are spelt with them.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_OPENS_WITH_PRONOUN = re.compile(r"\W*(?:he|she|his|her)\b", re.IGNORECASE)
# Set by the Memory Books extension on its summaries of a chat's scenes.
_SCENE_SUMMARY_FIELDS = ("stmemorybooks", "STMB_start")
_REGEX_KEY = re.compile(r"/.+/[a-z]*", re.DOTALL)


@dataclass(frozen=True, slots=True)
class LoreEntry:
    """An entry of a lorebook, a row of a character list, or a character sheet."""

    title: str
    text: str = ""
    keys: tuple[str, ...] = ()
    # The file's own word for what kind of thing it is: "Locations", "NPC".
    category: str = ""
    aliases: tuple[str, ...] = ()
    properties: Mapping[str, str] = field(default_factory=dict)
    # The World Info fields that an export writes back. A table's row has none.
    fields: Fields | None = None
    # False for a lorebook's free-form title, in which the name must be looked for.
    title_is_name: bool = True

    @property
    def disabled(self) -> bool:
        return bool(self.fields and self.fields.get(DISABLED))


@dataclass(frozen=True, slots=True)
class Lorebook:
    entries: tuple[LoreEntry, ...]
    settings: Fields = field(default_factory=dict)
    notices: tuple[str, ...] = ()


def listed_entries(name: str, book: Mapping[str, Any]) -> Iterator[tuple[str, int | str, Fields]]:
    """(its place, for messages; the id to use if it has none; the entry)"""
    entries = book.get("entries") or []
    if not isinstance(entries, dict | list):
        raise BadInputError(f'{name}: "entries" should be a list or an object. Export the lorebook again.')
    for key, entry in entries.items() if isinstance(entries, dict) else enumerate(entries):
        place = f"{name}, entry {key}"
        if not isinstance(entry, dict):
            raise BadInputError(f"{place}: it should be an object. Fix it, or take it out.")
        yield place, int(key) if re.fullmatch(r"[0-9]{1,9}", str(key)) else key, entry


def entry_from(place: str, uid: int | str, fields: Fields, category: str = "") -> LoreEntry:
    fields = fields | {TEXT: text_in(place, fields, TEXT), KEYS: _keys_in(place, fields, KEYS)}
    text = without_block(fields[TEXT])
    if fields.get(UID) is None:
        fields[UID] = uid
    elif isinstance(fields[UID], float) and fields[UID].is_integer():
        fields[UID] = int(fields[UID])
    if SECONDARY_KEYS in fields:
        fields[SECONDARY_KEYS] = _keys_in(place, fields, SECONDARY_KEYS)
    keys = tuple(filter(None, map(tidy, fields[KEYS])))
    name = tidy(fields["name"]) if isinstance(fields.get("name"), str) else ""
    if name and not fields.get(TITLE):
        fields[TITLE] = name
    title = tidy(text_in(place, fields, TITLE))
    is_memo = title.islower() or title.endswith(".")
    title = (name if name and is_memo else title) or naming_key(keys, text)
    is_summary = any(fields.get(key) not in (None, False) for key in _SCENE_SUMMARY_FIELDS)
    category = EntityType.EVENT if is_summary else category
    if isinstance(ours := fields.get(OUR_FIELD), dict):
        category = str(ours.get("type", category))
    return LoreEntry(title, text, keys, category, fields=fields, title_is_name=is_summary)


def naming_key(keys: Sequence[str], text: str) -> str:
    """The key that names the subject of an entry with no title."""
    names = [key for key in keys if can_be_name(key)]
    opening = f"{name_key(text[:_OPENING_CHARACTERS])} "
    subjects = [key for key in names if opening.startswith(f"{name_key(key)} ")]
    proper = [key for key in names if not key.islower()] if _OPENS_WITH_PRONOUN.match(text) else []
    return max(subjects, key=len) if subjects else next(iter(proper or names), "")


def renamed(fields: Fields, names: Mapping[str, str]) -> Fields:
    """Rename the fields, except where the new name is in use."""
    return {key if names.get(key) in fields else names.get(key, key): value for key, value in fields.items()}


def with_disable_field(fields: Fields) -> Fields:
    """With `disable` in place of `enabled`."""
    if "enabled" not in fields:
        return fields
    rest = {key: value for key, value in fields.items() if key != "enabled"}
    return rest | {DISABLED: fields["enabled"] in (False, "false") or bool(fields.get(DISABLED))}


def settings_of(book: Mapping[str, Any]) -> Fields:
    return {key: value for key, value in book.items() if key != "entries"}


def text_in(place: str, fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key)
    if isinstance(value, dict | list):
        raise BadInputError(f'{place}: "{key}" should be text. Put it in quotation marks.')
    return "" if value is None else str(value)


def can_be_name(text: str) -> bool:
    return any(map(str.isalnum, text)) and "{{" not in text and not _REGEX_KEY.fullmatch(text)


def tidy(text: str) -> str:
    """On one line, with plain spaces, composed accents and nothing invisible."""
    return " ".join(composed(_INVISIBLE.sub("", text)).split())


def _keys_in(place: str, fields: Fields, key: str) -> list[str]:
    keys = fields.get(key) or []
    if isinstance(keys, str):
        return [found.strip() for found in _KEY.findall(keys) if found.strip()]
    if not isinstance(keys, list) or any(isinstance(one, dict | list) for one in keys):
        raise BadInputError(f"{place}: its keys should be a list of words. Fix them there.")
    return [str(one) for one in keys if one is not None]
