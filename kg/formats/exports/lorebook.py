"""A SillyTavern World Info file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from kg.formats.lore.book import can_be_name
from kg.formats.lore.learned import with_block
from kg.formats.lore.stated import stated_facts
from kg.model.compendium import Article, Compendium, Fields
from kg.model.lore import DISABLED, KEYS, OUR_FIELD, SECONDARY_KEYS, TEXT, TITLE, UID
from kg.model.text import name_key, sentence

Entry = dict[str, Any]

_NEW_ENTRY = {
    SECONDARY_KEYS: [],
    "constant": False,
    "selective": True,
    "order": 100,
    "position": 0,
    DISABLED: False,
}
_JOINED = (TEXT, KEYS, SECONDARY_KEYS, OUR_FIELD)


def write(compendium: Compendium) -> dict[str, str]:
    stated = {article.entity.id: _stated(article) for article in compendium.articles}
    entries = [entry for article in compendium.articles for entry in _entries(article, stated)]
    entries += map(dict, compendium.housekeeping)
    book = {"entries": _by_uid(entries)} | dict(compendium.lore_settings)
    return {"lorebook.json": json.dumps(book, ensure_ascii=False, indent=2) + "\n"}


def _stated(article: Article) -> set[str]:
    """The facts that the author's own text gives, which the block need not repeat."""
    entity = article.entity
    texts = [str(one[TEXT]) for one in article.lore] or [entity.note or ""]
    names = (entity.name, *entity.aliases)
    return {fact for text in texts for fact in stated_facts(names, text, entity.properties)}


def _entries(article: Article, stated: Mapping[str, set[str]]) -> list[Entry]:
    """One for the entity. What was switched off stays apart, or merging would switch it on."""
    entity = article.entity
    groups = [[one for one in article.lore if bool(one.get(DISABLED)) is off] for off in (False, True)]
    entries = [_merged(group) for group in groups if group] or [
        {KEYS: [], TITLE: entity.name, TEXT: "", **_NEW_ENTRY, OUR_FIELD: {"type": entity.type}}
    ]
    main = entries[0]
    written = "\n\n".join(entry[TEXT] for entry in entries)
    # A note or a row of a table is the author's text too.
    notes = [part for part in (entity.note or "").split("\n\n") if part.strip() not in written]
    lines = (f"{name}: {value}" for name, value in entity.properties.items())
    properties = "\n".join(line for line in lines if line not in written)
    text = "\n\n".join(filter(None, (main[TEXT], *notes, properties)))
    main[TEXT] = with_block(text, _learned(article, stated))
    known = set(map(name_key, (*main[KEYS], *article.lore_names)))
    names = (name for name in (entity.name, *entity.aliases) if can_be_name(name))
    main[KEYS] = [*main[KEYS], *(name for name in names if name_key(name) not in known)]
    return entries if article.lore or main[TEXT] else []


def _learned(article: Article, stated: Mapping[str, set[str]]) -> Iterator[str]:
    entity = article.entity
    for fact in (*article.facts, *article.ties):
        if fact.holds and stated[fact.entity.id].isdisjoint(fact.wordings):
            yield sentence(fact.entity.name, fact.text)
    yield from (f"{entity.name} believes: {belief.text}" for belief in article.beliefs)
    for claim in article.claims:
        yield f"According to {claim.by.name if claim.by else 'someone'}, {sentence(entity.name, claim.text)}"


def _merged(group: Sequence[Fields]) -> Entry:
    """Every text and key, under the first one's settings. The settings that yield are noted."""
    first, *others = entries = [Entry(fields) for fields in group]
    if not others:
        return first
    merged = first | {
        name: value for other in reversed(others) for name, value in other.items() if name not in first
    }
    merged[TITLE] = next(filter(None, (entry.get(TITLE) for entry in entries)), "")
    merged[TEXT] = _joined_texts([entry[TEXT] for entry in entries])
    for field in (KEYS, SECONDARY_KEYS):
        if field in merged:
            merged[field] = list(dict.fromkeys(key for entry in entries for key in entry.get(field, ())))
    # One entry's filter must not silence the text of another that had none.
    if merged.get(SECONDARY_KEYS) and not all(entry.get(SECONDARY_KEYS) for entry in entries):
        merged["selective"] = False
    ours = merged[OUR_FIELD] if isinstance(merged.get(OUR_FIELD), dict) else {}
    differences = ({k: v for k, v in e.items() if k not in _JOINED and merged[k] != v} for e in entries)
    if yielded := list(filter(None, differences)):
        earlier = ours["merged"] if isinstance(ours.get("merged"), list) else []
        merged[OUR_FIELD] = ours | {"merged": [*earlier, *(one for one in yielded if one not in earlier)]}
    return merged


def _joined_texts(texts: Sequence[str]) -> str:
    unique = list(dict.fromkeys(texts))
    return "\n\n".join(t for t in unique if t and not any(t != other and t in other for other in unique))


def _by_uid(entries: Sequence[Entry]) -> dict[str, Entry]:
    """Two books may both count from 0. The first to have a uid keeps it."""
    numbered: dict[str, Entry] = {}
    for entry in entries:
        if isinstance(entry.get(UID), int | str):
            numbered.setdefault(str(entry[UID]), entry)
    free = (uid for uid in count() if str(uid) not in numbered)
    for entry in entries:
        if numbered.get(str(entry.get(UID))) is not entry:
            uid = next(free)
            numbered[str(uid)] = {UID: uid} | entry | {UID: uid}
    return dict(sorted(numbered.items(), key=lambda item: (len(item[0]), item[0])))
