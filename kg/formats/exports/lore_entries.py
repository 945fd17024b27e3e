"""When SillyTavern inserts a World Info entry, and which entries can therefore be made one."""

from collections.abc import Iterable, Sequence
from typing import Any

from kg.formats.lore.world_info import BEFORE_CHARACTER, POSITIONS
from kg.model.bible import Entity
from kg.model.compendium import Fields, OriginalEntry
from kg.model.lore import DISABLED, KEYS, OUR_FIELD, POSITION, SECONDARY_KEYS, TEXT, TITLE
from kg.model.text import name_key

Entry = dict[str, Any]

# With any of these set, a key in the chat is not enough to insert the entry, or is not needed.
_CONDITIONS = (DISABLED, "constant", "group", "delay", "delayUntilRecursion", "cooldown", "triggers")
# How its keys are matched and where its text goes.
_BEHAVIOUR = (
    POSITION,
    *"""caseSensitive excludeRecursion ignoreBudget matchCharacterDepthPrompt matchCharacterDescription
    matchCharacterPersonality matchCreatorNotes matchPersonaDescription matchScenario matchWholeWords
    outletName preventRecursion role scanDepth sticky vectorized automationId""".split(),
)
_AT_DEPTH = 4
_DECORATOR = "@@"
_MERGED_FIELDS = (TEXT, KEYS, OUR_FIELD)


def new_entry(entity: Entity, keys: Sequence[str]) -> Entry:
    return {
        KEYS: list(keys),
        TITLE: entity.name,
        TEXT: "",
        SECONDARY_KEYS: [],
        "constant": False,
        "selective": True,
        "order": 100,
        POSITION: BEFORE_CHARACTER,
        DISABLED: False,
        # Its facts name other people, so one name would otherwise insert the whole cast.
        "preventRecursion": True,
        OUR_FIELD: {"type": entity.type},
    }


def with_position(fields: Fields) -> Entry:
    """SillyTavern never inserts an entry whose position is not one of its numbers."""
    position = fields.get(POSITION)
    if isinstance(position, int | float) and not isinstance(position, bool):
        return Entry(fields)
    named = str(position)
    number = int(named) if named.isdecimal() and len(named) == 1 else POSITIONS.get(named, BEFORE_CHARACTER)
    return Entry(fields) | {POSITION: number}


def is_triggered_by(entry: Entry, names: Iterable[str]) -> bool:
    return not set(map(name_key, names)).isdisjoint(map(name_key, entry[KEYS]))


def is_plain(entry: Entry) -> bool:
    """Whether it is inserted exactly when one of its keys is in the chat."""
    characters = entry.get("characterFilter")
    return not (
        any(map(entry.get, _CONDITIONS))
        or (entry.get("selective") and entry.get(SECONDARY_KEYS))
        or (entry.get("useProbability") and entry.get("probability") != 100)
        or (isinstance(characters, dict) and (characters.get("names") or characters.get("tags")))
        or entry[TEXT].startswith(_DECORATOR)
    )


def merge_duplicates(originals: Sequence[OriginalEntry], names: Sequence[str]) -> list[Entry]:
    """One entity's entries. Those of one book always stay apart, as their author wrote them."""
    groups: list[dict[str, Entry]] = []
    for original in originals:
        entry = with_position(original.fields)
        for group in groups:
            if original.book not in group and all(_can_merge(entry, each, names) for each in group.values()):
                group[original.book] = entry
                break
        else:
            groups.append({original.book: entry})
    return [_merged(list(group.values())) for group in groups]


def _can_merge(one: Entry, other: Entry, names: Sequence[str]) -> bool:
    """Whether one entry with both texts and all the keys would show nothing on another occasion."""
    if _behaviour(one) != _behaviour(other):
        return False
    if not (is_plain(one) and is_plain(other)):
        fields = (TEXT, KEYS, SECONDARY_KEYS, *_CONDITIONS, "selective", "selectiveLogic", "probability")
        return all(one.get(field) == other.get(field) for field in (*fields, "characterFilter"))
    differing = set(map(name_key, one[KEYS])) ^ set(map(name_key, other[KEYS]))
    both_by_name = is_triggered_by(one, names) and is_triggered_by(other, names)
    differ_only_in_names = both_by_name and differing <= set(map(name_key, names))
    return one[TEXT] == other[TEXT] or not differing or differ_only_in_names


def _behaviour(entry: Entry) -> list[object]:
    depth = entry.get("depth") if entry[POSITION] == _AT_DEPTH else None
    return [depth, *(entry.get(field) or None for field in _BEHAVIOUR)]


def _merged(entries: Sequence[Entry]) -> Entry:
    """Every text and key, under the first one's settings. The others' settings are noted in our field."""
    first, *others = entries
    if not others:
        return first
    merged = first | {
        name: value for other in reversed(others) for name, value in other.items() if name not in first
    }
    merged[TITLE] = next(filter(None, (entry.get(TITLE) for entry in entries)), "")
    merged[TEXT] = _joined_texts([entry[TEXT] for entry in entries])
    merged[KEYS] = list(dict.fromkeys(key for entry in entries for key in entry[KEYS]))
    if is_plain(first) and not is_plain(merged):
        # One entry's unused secondary keys must not be switched on by another's "selective".
        merged |= {"selective": False, "useProbability": False}
    ours = merged[OUR_FIELD] if isinstance(merged.get(OUR_FIELD), dict) else {}
    differences = (
        {k: v for k, v in e.items() if k not in _MERGED_FIELDS and merged[k] != v} for e in entries
    )
    if overridden := list(filter(None, differences)):
        earlier = ours["merged"] if isinstance(ours.get("merged"), list) else []
        merged[OUR_FIELD] = ours | {"merged": [*earlier, *(one for one in overridden if one not in earlier)]}
    return merged


def _joined_texts(texts: Sequence[str]) -> str:
    unique = list(dict.fromkeys(texts))
    return "\n\n".join(t for t in unique if t and not any(t != other and t in other for other in unique))
