"""What a lorebook export makes SillyTavern insert. bench/sillytavern.py checks it in SillyTavern itself."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from kg.formats.detect import parse
from kg.formats.exports import lorebook
from kg.formats.exports.lore_keys import trigger_names
from kg.formats.inputs import Input
from kg.formats.lore.learned_block import with_block
from kg.model.bible import Entity
from kg.model.compendium import Article, Compendium, OriginalEntry
from kg.model.lore import LoreRecord
from kg.model.vocabulary import EntityType, Origin
from tests.lorebooks import card, entry, world_info

SAMPLES = Path(__file__).parents[2] / "bench/data/lorebooks"


def person(name, **fields):
    blank = dict.fromkeys(Entity.__dataclass_fields__) | {"aliases": (), "properties": {}, "mentions": 0}
    known = {"id": name, "name": name, "type": EntityType.CHARACTER, "origin": Origin.AUTHOR}
    return Entity(**blank | known | fields)


def written(entity, *books, settings=()):
    """The export of one entity, which each list of entries describes."""
    lore = tuple(OriginalEntry(str(n), fields) for n, book in enumerate(books) for fields in book)
    article = Article(entity, "", (), None, (), (), (), (), lore, (entity.name,) if books else ())
    book = json.loads(
        lorebook.write(Compendium("", "", (article,), (), (), (), dict(settings)))["lorebook.json"]
    )
    return (
        book if settings else [{k: v for k, v in e.items() if k != "uid"} for e in book["entries"].values()]
    )


def read(data):
    return parse(Input("lore.json", data)).story_file


def records(file):
    return [one.fields for one in file.decisions if isinstance(one, LoreRecord)]


PLAIN = entry("Mara", "Mara keeps the inn.", ["Mara"])
SECRET = entry("Mara", "Mara killed the king.", ["Mara"])


@pytest.mark.parametrize(
    "difference",
    [
        {"key": ["locket"]},
        {"key": ["Mara", "locket"]},
        {"selective": True, "keysecondary": ["locket"]},
        {"disable": True},
        {"constant": True},
        {"delay": 20},
        {"group": "fate"},
        {"position": 4},
        {"useProbability": True, "probability": 10},
        {"characterFilter": {"names": ["Ivo"]}},
        {"content": "@@dont_activate\nMara killed the king."},
    ],
    ids=str,
)
def test_entries_that_are_inserted_on_different_occasions_stay_apart(difference):
    assert written(person("Mara"), [PLAIN], [SECRET | difference]) == [PLAIN, SECRET | difference]


def test_only_entries_of_different_books_are_merged():
    assert written(person("Mara"), [PLAIN, SECRET]) == [PLAIN, SECRET]
    both = PLAIN | {"content": "Mara keeps the inn.\n\nMara killed the king."}
    assert written(person("Mara"), [PLAIN], [SECRET]) == [both]


def test_what_the_story_adds_neither_triggers_a_secret_nor_hides_behind_it():
    secret = SECRET | {"key": ["locket"]}
    kept, added = written(person("Mara", aliases=("Mar",), note="Runs an inn."), [secret])
    assert kept == secret
    assert (added["key"], added["content"]) == (["Mara", "Mar"], "Mara: Runs an inn.")


def test_an_earlier_exports_block_is_kept_once():
    learned = PLAIN | {"content": with_block("A host.", ["Mara has red hair"])}
    assert records(read(world_info(learned)))[0]["content"] == learned["content"]
    assert written(person("Mara"), [learned]) == [learned]


@pytest.mark.parametrize(("stored", "number"), [(None, 0), ("", 0), ("after_char", 1), ("4", 4), (2, 2)])
def test_every_entry_has_a_position(stored, number):
    assert written(person("Mara"), [PLAIN | {"position": stored}])[0]["position"] == number


def test_a_number_that_json_cannot_hold_is_written_as_null():
    assert written(person("Mara"), [PLAIN | {"order": float("nan")}])[0]["order"] is None


def test_no_setting_marks_the_export_as_another_programs():
    settings = {"kind": "memory", "type": "risu", "lorebookVersion": 5, "name": "Saga"}
    assert written(person("Mara"), settings=settings) == {"entries": {}, "name": "Saga"}


def test_the_names_that_people_type_are_keys():
    cast = [
        person("Captain Oren Pike of Karn"),
        person("Tilda O’Dea"),
        person("Ana Lind"),
        person("Ivo Lind"),
        person("Ann's Father"),
        replace(person("White Rabbit"), origin=Origin.READ),
        person("The Salvage Guild", type=EntityType.FACTION),
    ]
    assert [keys[1:] for keys in trigger_names(cast).values()] == [
        ["Oren", "Pike"],
        ["Tilda", "O’Dea", "Tilda O'Dea", "O'Dea"],
        ["Ana"],
        ["Ivo"],
        [],
        [],
        ["Salvage Guild"],
    ]


@pytest.mark.parametrize(
    ("name", "entities"),
    [
        ("agnai.json", [("Karn", "location")]),
        ("card-entry-name.json", [("Ilka", "character"), ("Ysolde Varn", "character")]),
        (
            "memorybooks-scene-entries.json",
            [
                ("Nessa", "character"),
                ("[001] - Storm Night", "event"),
                ("[002] - Nessa Confesses", "event"),
                ("Nessa: First Crossing", "event"),
            ],
        ),
    ],
)
def test_other_programs_entries_name_their_subjects(name, entities):
    assert [(e.name, e.type) for e in read((SAMPLES / name).read_bytes()).entities] == entities


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("agnai.json", {"key": ["Karn"], "content": "Karn is a walled city.", "position": 0, "order": 0}),
        ("risu.json", {"key": [], "constant": True, "position": 0, "order": 5}),
        ("novelai.lorebook", {"key": ["Karn"], "position": 0, "order": 400}),
        ("card-no-position.json", {"key": ["Vessary"], "position": 1, "order": 100}),
    ],
)
def test_other_programs_entries_get_the_settings_that_sillytavern_gives_them(name, wanted):
    assert records(read((SAMPLES / name).read_bytes()))[-1].items() >= wanted.items()


def test_a_cards_description_is_not_inserted_again_in_its_own_chats():
    [fields] = records(read(card("Ysolde", "A queen.")))
    [exported] = written(person("Ysolde", note="A queen."), [fields])
    assert exported["content"] == "Ysolde: A queen."
    assert exported["characterFilter"] == {"isExclude": True, "names": ["Ysolde"], "tags": []}


@pytest.mark.parametrize(
    ("title", "text", "keys", "entity"),
    [
        ("", "She rules the north.", ["queen", "Ysolde"], ("Ysolde", "character")),
        ("", "The locket is a charm that Mara wears.", ["Mara", "locket"], ("locket", "item")),
        ("[Secret] Mara", "She is a spy.", [], ("Mara", "character")),
        ("03 - Mara", "She is a spy.", [], ("Mara", "character")),
        ("Nessa: First Crossing", "Nessa took Corwin over.", ["ferry"], ("Nessa", "character")),
        ("Karn: Old Quarter", "A district of narrow lanes.", ["Karn"], ("Karn: Old Quarter", "location")),
        ("Mara's Plan", "To leave by night.", [], ("Mara's Plan", "lore")),
    ],
)
def test_a_title_that_is_more_or_less_than_a_name(title, text, keys, entity):
    [found] = read(world_info(entry(title, text, keys))).entities
    assert (found.name, found.type) == entity
