"""Lorebooks, cards and character lists, read without a database."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.formats.detect import parse
from kg.formats.inputs import Input
from kg.formats.lore.learned_block import MAX_BLOCK_CHARACTERS, with_block, without_block
from kg.model.errors import BadInputError
from tests.formats.projects import workbook
from tests.lorebooks import card, entry, picture, world_info

CAST = 'Name,Aliases,Eyes,Age,Notes\nZoë Marr,Zo,green,31,"A smith, once a thief."\nTobin,,,,\n'
CARD_ENTRY = {
    "id": 7,
    "keys": ["Karn"],
    "content": "Karn is a city.",
    "enabled": False,
    "insertion_order": 5,
    "position": "after_char",
    "extensions": {"exclude_recursion": True, "mine": [1]},
}
NOVELAI = json.dumps(
    {
        "lorebookVersion": 5,
        "categories": [{"id": "c1", "name": "Locations"}],
        "entries": [
            {
                "displayName": "Orm",
                "text": "Cold.",
                "keys": ["Orm"],
                "enabled": True,
                "category": "c1",
                "forceActivation": True,
                "contextConfig": {"budgetPriority": 400},
            }
        ],
    }
).encode()


def read(name, data, format=None):
    return parse(Input(name, data.encode() if isinstance(data, str) else data), format).story_file


def read_entry(title, text="", keys=()):
    return read("lore.json", world_info(entry(title, text, keys)))


def gist(file):
    entities = [(e.name, e.type, e.aliases, e.synopsis, e.properties) for e in file.entities]
    return entities, [fact.text for fact in file.facts]


@pytest.mark.parametrize(
    ("title", "text", "keys", "names"),
    [
        ("Ivo", "Loves Petra.", ["Petra", "Opal", "Ivo"], ["Ivo"]),
        ("Petra Voss", "A nurse.", ["Petra", "Voss", "Norway"], ["Petra Voss", "Petra"]),
        ("", "A nurse.", ["/a{1,2}/i", "{{char}}", "Petra"], ["Petra"]),
        ("character-Maelis", "", [], ["Maelis"]),
        ("[Location] Karn", "", [], ["Karn"]),
        ("🗡️ Maelis (appearance)", "", [], ["Maelis"]),
        ("Maelis (Mael)", "", [], ["Maelis", "Mael"]),
        ("Petra (Norway)", "A nurse from Norway.", ["Norway"], ["Petra (Norway)"]),
        ('Ivo "Crow" Lind', "", [], ["Ivo Lind", "Crow"]),
        ("Ivo aka the Crow", "", [], ["Ivo", "the Crow"]),
        ("Ivo", "Ivo, also known as the Crow, steals. His dog is called Ash.", [], ["Ivo", "the Crow"]),
        ("Ivo", "Aliases: Crow, {{user}}\nAge: 9", [], ["Ivo", "Crow"]),
        ("Ivo", "Aliases: none", [], ["Ivo"]),
        ("<b>Ivo</b>&nbsp;\u200b", "", [], ["Ivo"]),
        ("Jean-Luc", "", [], ["Jean-Luc"]),
        *(
            (title, "Text.", ["/x/"], [])
            for title in (
                "_registry_character",
                "__queue",
                "=== PLACES ===",
                "{{user}}",
                "{{char}}'s home",
                "",
            )
        ),
    ],
)
def test_names_come_from_the_title_and_the_text(title, text, keys, names):
    file = read_entry(title, text, keys)
    assert [name for entity in file.entities for name in (entity.name, *entity.aliases)] == names
    assert file.decisions[0].fields["key"] == keys


@pytest.mark.parametrize(
    ("title", "text", "kind"),
    [
        ("Karn", "Karn is a walled city of the north.", "location"),
        ("Karn", "A port town. Her walls are high.", "location"),
        ("Maelis", "An elven ranger of the forest.", "character"),
        ("Tom Hill", "Sells fish.", "character"),
        ("Tom's Hill", "Steep.", "location"),
        ("Duskfang", "A cursed sword forged by a king.", "item"),
        ("The Salvage Guild", "They dive for wrecks.", "faction"),
        ("Siege of Orm", "Lasted a year.", "event"),
        ("Item: Maelis", "", "item"),
        ("Orcs", "Orcs are fierce warriors.", "lore"),
        ("tides", "They follow the moons.", "lore"),
    ],
)
def test_an_entry_gets_a_type(title, text, kind):
    assert read_entry(title, text).entities[0].type == kind


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Ivo has green eyes and long black hair.", ["has green eyes", "has black hair"]),
        ("A tall ranger of the North with grey eyes.", ["has grey eyes"]),
        ("Ivo is a smith. His eyes are a pale blue.", ["has blue eyes"]),
        ("Ivo is a thirty-year-old, left-handed smith.", ["is 30 years old", "is left-handed"]),
        ("Works as a smith. He was born in Karn.", ["was born in Karn"]),
        ("He is the son of Ned and Ana Lind.", ["is the son of Ned", "is the son of Ana Lind"]),
        ("Ivo is Petra's younger brother.", ["is Petra's younger brother"]),
        (
            "Age: 19\nEye color: Hazel\nFather: Mr. Lind",
            ["is 19 years old", "has hazel eyes", "is the child of Mr. Lind"],
        ),
        ('[Ivo\'s body= "red hair", "thin"]', ["has red hair"]),
        ("Age: 1,200", ["is 1200 years old"]),
        ("Age: 31.0", ["is 31 years old"]),
        ("Age: 1.200\nHair: black and white", []),
        ("Ivo has a dog with blue eyes.", []),
        ("Ivo loves women with green eyes.", []),
        ("Ivo is married to a woman with red hair.", []),
        ("Ivo is a smith whose wife has red hair.", []),
        ("Petra raised him. She has red hair.", []),
        ("His brother is a smith. He has red hair.", []),
        ("Ivo has a 5-year-old daughter.", []),
        ("Ivo has red eyes when angry.", []),
        ("Ivo is not Petra's brother.", []),
        ("Ivo is rumoured to be the son of Ned.", []),
        ("Ivo was born in May.", []),
        ('{{user}}: "I have blue eyes."', []),
    ],
)
def test_only_plain_statements_of_the_subject_are_facts(text, facts):
    assert gist(read_entry("NPC: Ivo Lind", text))[1] == facts


@pytest.mark.parametrize(
    "data",
    [
        card(entries=[CARD_ENTRY]),
        card(entries=[CARD_ENTRY], spec="chara_card_v3"),
        picture(chara=card(entries=[CARD_ENTRY])),
        picture(chara=card("Outdated"), ccv3=card(entries=[CARD_ENTRY])),
    ],
    ids=["v2", "v3", "png", "png with both"],
)
def test_a_card_gives_its_character_and_its_book_as_world_info(data):
    file = read("ANY.NAME", data)
    assert [(e.name, e.type) for e in file.entities] == [("Ysolde", "character"), ("Karn", "location")]
    assert file.decisions[0].fields == {
        "uid": 7,
        "key": ["Karn"],
        "content": "Karn is a city.",
        "disable": True,
        "order": 5,
        "position": 1,
        "excludeRecursion": True,
        "extensions": CARD_ENTRY["extensions"],
    }


def test_the_placeholder_in_a_cards_description_is_its_character():
    assert gist(read("c.json", card(description="{{char}} has grey eyes.")))[1] == ["has grey eyes"]


def test_a_novelai_book_keeps_its_categories_and_settings():
    file = read("x.lorebook", NOVELAI)
    assert file.entities[0].type == "location"
    wanted = {"content": "Cold.", "constant": True, "order": 400, "disable": False, "category": "c1"}
    assert file.decisions[-1].fields.items() >= wanted.items()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("cast.csv", CAST),
        ("CAST.CSV", CAST.replace("\n", "\r\n").encode("utf-8-sig")),
        ("cast.csv", CAST.replace("\n", "\r").encode("cp1252")),
        ("cast.csv", CAST.replace("ë M", "e\u0308\u00a0M")),
        (
            "cast.csv",
            "sep=;\nCharacters;;;;\n;;;;\n" + CAST.replace(",", ";").replace("; o", ", o") + ";;;;\n",
        ),
        ("cast.txt", CAST.replace(",", "\t").replace("\t o", ", o").encode("utf-16")),
        ("cast.csv", CAST + CAST.splitlines()[0] + "\nTotal,,,,\n"),
        (
            "cast.xlsx",
            workbook(
                Cast=[
                    ["My cast"],
                    ["Name", "Aliases", "Eyes", "Age", "Notes"],
                    ["Zoë Marr", "Zo", "green", 31, "A smith, once a thief."],
                    ["Tobin"],
                ]
            ),
        ),
    ],
    ids=range(8),
)
def test_a_list_reads_the_same_however_it_was_saved(name, data):
    assert gist(read(name, data)) == (
        [
            ("Zoë Marr", "character", ("Zo",), "A smith, once a thief.", {"Eyes": "green", "Age": "31"}),
            ("Tobin", "character", (), None, {}),
        ],
        ["has green eyes", "is 31 years old"],
    )


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("a.csv", "First name,Surname,Title\nAna,Lind,Queen", ("Ana Lind", "character", {"Title": "Queen"})),
        ("a.csv", "Location,Name\nKarn,Ana", ("Ana", "character", {"Location": "Karn"})),
        ("a.csv", "Name,Pet\n**Ana** <b>Lind</b>&nbsp;,", ("Ana Lind", "character", {})),
        ("a.csv", "Name,Type\nKarn,Place", ("Karn", "location", {})),
        ("a.csv", "Name,Type\nAna,Sidekick", ("Ana", "character", {"Type": "Sidekick"})),
        ("Places.csv", "Name\nKarn, Upper", ("Karn, Upper", "location", {})),
        (
            "a.csv",
            "Name,Pet,Pet,\nAna,cat,dog,x",
            ("Ana", "character", {"Pet": "cat", "Pet 2": "dog", "Column 4": "x"}),
        ),
    ],
)
def test_columns_are_known_by_their_headings(name, text, wanted):
    [entity] = read(name, text).entities
    assert (entity.name, entity.type, entity.properties) == wanted


def test_prose_is_not_taken_for_a_list():
    assert (
        read("story.txt", "Name, he said.\n\nShe gave none, and left, and never came back.\n\nRain.") is None
    )


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", "Ana,green\nBo,blue", 'no column is headed "Name"'),
        ("a.csv", 'Name,Notes\nAna,"open\nBo,x', "line 2: a quotation mark"),
        ("a.csv", "Name,Notes,Eyes\nAna,tall, thin,green", "row 2: it has more cells"),
        ("a.csv", "Type,Notes\ncharacter,tall", 'no column is headed "Name"'),
        ("a.csv", "Name,Notes\n,tall", "the column of names is empty"),
        ("a.json", '```json\n{"entries": []}\n```', "code fence"),
        ("a.json", '// mine\n{"facts": []}', "no comments"),
        ("a.json", '{"facts": [],}', "comma"),
        ("a.json", '{"decisions": [{"kind": "lore_record", "book": "b", "fields": {}}]}', "should be text"),
        ("a.png", picture(), "holds no character card"),
        ("a.png", picture(chara=b"\0\1\2"), "is damaged"),
        ("a.lorebook", '{"lorebookVersion": 4, "entr', "line 1, column 24: not valid JSON"),
        ("a.json", '{"entries": [3]}', "entry 0: it should be an object"),
        ("a.json", world_info(entry("Ana", ["x"])), '"content" should be text'),
        ("a.json", '{"entries": [], "x": ' + "[" * 99 + "]" * 99 + "}", "too deeply nested"),
        ("a.xlsx", workbook(Cast=[["Name"]])[:-40], "damaged or incomplete"),
    ],
    ids=range(16),
)
def test_a_bad_file_is_named_with_its_fault(name, data, message):
    with pytest.raises(BadInputError, match=message) as raised:
        read(name, data)
    assert str(raised.value).startswith(name)


def test_no_break_spaces_hide_no_type_and_stay_in_the_text():
    text = "Orm is a walled city.".replace(" ", "\N{NO-BREAK SPACE}")
    [entity] = read_entry("Orm", text).entities
    assert (entity.type, entity.synopsis) == ("location", text)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.text(), st.lists(st.text(max_size=300) | st.just("[/Loregraph] {{setvar::a::b}}"), max_size=30))
def test_the_learned_block_is_small_and_comes_off_whole(text, lines):
    marked = with_block(text, lines)
    assert without_block(marked) == text
    assert len(marked) <= len(text) + len("\n\n") + MAX_BLOCK_CHARACTERS
    assert "{{" not in marked[len(text) :]


SAMPLES = {
    "lorebook": world_info(entry("Ivo (Iv)", "Ivo has green eyes. Age: 9", ["Ivo"], keysecondary=["a"])),
    "card": card(description="{{char}} is tall.", entries=[CARD_ENTRY]),
    "novelai": NOVELAI,
    "csv": CAST.encode(),
    "xlsx": workbook(Cast=[["Name", "Eyes"], ["Ana", "green"]]),
}
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=600),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)


def assert_read_or_refused(data, format):
    try:
        assert read("damaged", data, format) is not None
    except BadInputError as error:
        assert str(error).startswith("damaged")


@pytest.mark.parametrize(
    ("format", "sample"), [*SAMPLES.items(), ("card", picture(ccv3=SAMPLES["card"]))], ids=[*SAMPLES, "png"]
)
@settings(derandomize=True, deadline=None, max_examples=50)
@given(data=st.data())
def test_damaged_bytes_give_a_result_or_a_message(format, sample, data):
    start = data.draw(st.integers(0, len(sample)))
    end = start + data.draw(st.sampled_from([0, 1, 5, 40, len(sample)]))
    patch = data.draw(st.binary(max_size=6) | st.text('",;\n\\[]{}-', max_size=3).map(str.encode))
    assert_read_or_refused(sample[:start] + patch + sample[end:], format)


@pytest.mark.parametrize("format", ["lorebook", "card", "novelai"])
@settings(derandomize=True, deadline=None, max_examples=120)
@given(data=st.data())
def test_a_value_of_the_wrong_kind_gives_a_result_or_a_message(format, data):
    def slots(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key]) if isinstance(value[key], dict | list) else ()

    content = json.loads(SAMPLES[format])
    holder, key = data.draw(st.sampled_from(list(slots(content))))
    holder[key] = data.draw(ANY_JSON)
    assert_read_or_refused(json.dumps(content), format)


@pytest.mark.parametrize(("cell", "age"), [("2.4E+01", "24"), ("2,40e+01", "24"), ("1.2E3", "1200")])
def test_a_number_in_scientific_format(cell, age):
    file = parse(Input("cast.csv", f"Name;Age\nZoë;{cell}\n".encode())).story_file
    assert (file.entities[0].properties, file.facts[0].text) == ({"Age": age}, f"is {age} years old")
