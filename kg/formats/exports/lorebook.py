"""A SillyTavern World Info file. An imported entry is inserted for the same messages as before."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from kg.formats.exports.lore_entries import (
    Entry,
    is_plain,
    is_triggered_by,
    merge_duplicates,
    new_entry,
    with_position,
)
from kg.formats.exports.lore_keys import trigger_names
from kg.formats.lore.book import can_be_name
from kg.formats.lore.learned_block import block_lines, with_block, without_block
from kg.formats.lore.stated_facts import stated_facts
from kg.model.compendium import Article, Compendium
from kg.model.lore import DISABLED, KEYS, OUR_FIELD, TEXT, UID
from kg.model.text import name_key, sentence

# A file with one of these is taken by SillyTavern for another program's, and fails to load.
_OTHER_PROGRAMS_MARKERS = ("kind", "type", "lorebookVersion")


def write(compendium: Compendium) -> dict[str, str]:
    stated = {article.entity.id: _stated(article) for article in compendium.articles}
    names = trigger_names([article.entity for article in compendium.articles])
    entries = [
        entry
        for article in compendium.articles
        for entry in _entries(article, names[article.entity.id], stated)
    ]
    entries += map(with_position, compendium.housekeeping)
    settings = {k: v for k, v in compendium.lore_settings.items() if k not in _OTHER_PROGRAMS_MARKERS}
    # Python reads and writes NaN, but SillyTavern refuses a file that has it.
    book = json.loads(json.dumps({"entries": _by_uid(entries)} | settings), parse_constant=lambda _: None)
    return {"lorebook.json": json.dumps(book, ensure_ascii=False, indent=2) + "\n"}


def _stated(article: Article) -> set[str]:
    """The facts that the author's own text gives. Repeating one would bypass its entry's conditions."""
    entity = article.entity
    texts = [str(original.fields[TEXT]) for original in article.lore] or [entity.note or ""]
    names = (entity.name, *entity.aliases, *article.lore_names)
    return {fact for text in texts for fact in stated_facts(names, text, entity.properties)}


def _entries(article: Article, names: Sequence[str], stated: Mapping[str, set[str]]) -> list[Entry]:
    """Its imported entries. What the story adds goes into one that its name triggers, or into a new one."""
    entity = article.entity
    entries = merge_duplicates(article.lore, [*names, *article.lore_names])
    by_name = [entry for entry in entries if is_triggered_by(entry, [*names, *article.lore_names])]
    for entry in by_name:
        entry[KEYS] = [*entry[KEYS], *_new_names(article, entry)]
    main = next(filter(is_plain, by_name), None)
    if main is None:
        main = new_entry(entity, names)
        # The author has switched this entity off.
        main[DISABLED] = bool(entries) and all(entry.get(DISABLED) for entry in entries)
    text = "\n\n".join(filter(None, (without_block(main[TEXT]), *_notes(article))))
    main[TEXT] = with_block(text, [*block_lines(main[TEXT]), *_learned(article, stated)])
    if main[TEXT] and not any(main is entry for entry in entries):
        entries.append(main)
    return [_with_subject(entry, entity.name) if OUR_FIELD in entry else entry for entry in entries]


def _new_names(article: Article, entry: Entry) -> list[str]:
    """The entity's names that came from elsewhere than its lorebooks."""
    known = set(map(name_key, (*entry[KEYS], *article.lore_names)))
    names = (article.entity.name, *article.entity.aliases)
    return [name for name in names if can_be_name(name) and name_key(name) not in known]


def _notes(article: Article) -> list[str]:
    """The author's text that is in no entry: a note, or a row of a table."""
    entity = article.entity
    written = "\n\n".join(str(original.fields[TEXT]) for original in article.lore)
    notes = [part for part in (entity.note or "").split("\n\n") if part.strip() not in written]
    lines = (f"{name}: {value}" for name, value in entity.properties.items())
    return [*notes, "\n".join(line for line in lines if line not in written)]


def _with_subject(entry: Entry, name: str) -> Entry:
    """SillyTavern inserts an entry's text without its title, so a text that we compose must name it."""
    text = without_block(entry[TEXT])
    is_ours = isinstance(entry[OUR_FIELD], dict) and "type" in entry[OUR_FIELD]
    is_named = f"{name_key(text)} ".startswith(f"{name_key(name)} ")
    return entry | {TEXT: f"{name}: {entry[TEXT]}"} if is_ours and text and not is_named else entry


def _learned(article: Article, stated: Mapping[str, set[str]]) -> Iterator[str]:
    entity = article.entity
    for fact in (*article.facts, *article.ties):
        if fact.holds and stated[fact.entity.id].isdisjoint(fact.wordings):
            yield sentence(fact.entity.name, fact.text)
    yield from (f"{entity.name} believes: {belief.text}" for belief in article.beliefs)
    for claim in article.claims:
        yield f"According to {claim.by.name if claim.by else 'someone'}, {sentence(entity.name, claim.text)}"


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
