"""A story file's decisions, bound to its text without a database."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.canon.base.drafts import Draft, next_draft
from kg.canon.importing.file_decisions import FileDecisions
from kg.canon.importing.incoming import load_data
from kg.model.errors import BadInputError, NewerFormatError

PLACED = [{"scenes": [{"id": f"s{n}", "text": f"Dawn {n}. Dusk {n}."}]} for n in (1, 2)]
LOST = {"entity": "A", "text": "x", "evidence": [{"scene": "s1", "quote": "Noon"}]}


def bound(text):
    incoming = load_data("a.json", text, "json")
    draft = next_draft("book", [chapter for _, chapter in incoming.chapters], Draft(), ())
    [(name, file)] = incoming.files
    return list(FileDecisions(name, file, "book", (), ()).bound({"book": draft}, {}))


def decisions_in(**content):
    return bound(json.dumps({"chapters": PLACED, **content}))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"since": 2, "until": 1}, ': "until" comes before "since", so it would never hold. Swap them'),
        ({"since": {"quote": "Dusk 1"}, "until": "s1"}, ': "until" comes before "since"'),
        ({"told": {"scene": "s9"}}, ': "told" is in the scene "s9", which is no scene\'s id. Correct it'),
        ({"until": {}}, ': "until" names no place. Give it'),
        (
            {"since": {"scene": "s1", "quote": "Dusk 2"}},
            ': the quote "Dusk 2" of "since" is not in "s1". Copy',
        ),
        ({"members": [LOST]}, '.members[0]: the quote "Noon" is not in "s1". Copy it'),
    ],
)
def test_an_entry_with_no_sound_place_is_refused(fields, message):
    with pytest.raises(BadInputError) as refusal:
        decisions_in(facts=[{"entity": "A", "text": "x", **fields}])
    assert str(refusal.value).startswith(f"a.json, facts[0]{message}")


def test_a_chapters_number_may_have_a_decimal_point():
    [fact] = decisions_in(facts=[{"entity": "A", "text": "x", "since": 2.0}])
    assert fact.since.scene == "s2"


def test_a_place_that_keeps_its_scenes_opening_may_have_lost_its_id():
    [fact] = decisions_in(
        facts=[{"entity": "A", "text": "x", "since": {"scene": "s9", "opening": "Dawn 2."}}]
    )
    assert fact.since.opening == "Dawn 2."


def test_a_ruling_on_a_scene_that_does_not_exist_is_refused():
    with pytest.raises(BadInputError, match=r'decisions\[0\]: "scene" is in the scene "s9"'):
        decisions_in(decisions=[{"kind": "viewpoint", "scene": {"scene": "s9"}, "character": "A"}])


def test_a_fact_may_start_in_a_flashback_that_is_told_after_it_ends():
    fact, _ = decisions_in(
        facts=[{"entity": "A", "text": "x", "since": 2, "until": 1}],
        decisions=[{"kind": "world_time", "scene": 2, "before": 1}],
    )
    assert (fact.since.scene, fact.until.scene) == ("s2", "s1")


def test_an_export_keeps_an_entry_whose_words_are_lost_and_says_so():
    export = {"brought_by": {}, "facts": [{"entity": "A", "text": "x", "members": [LOST]}]}
    assert decisions_in(**export)[0].evidence[0].quote == "Noon"
    assert load_data("a", {"chapters": PLACED, **export}).notices == [
        "story file: these quotes are not in the text, and wait for it: facts[0].members[0]."
    ]


WHOLE = {
    "format_version": 1,
    "chapters": PLACED,
    "entities": [{"id": "e1", "name": "A", "aliases": ["B"], "since": 1}],
    "facts": [
        {"id": "f1", "entity": "e1", "text": "x", "since": {"scene": "s1", "quote": "Dusk"}, "until": 2},
        {"entity": "A", "text": "x", "members": [LOST | {"evidence": [{"scene": "s1", "quote": "Dawn"}]}]},
    ],
    "beliefs": [{"holder": "e1", "text": "x", "fact": "f1", "revealed": "s2"}],
    "dependencies": [{"scene": {"scene": "s2"}, "assumption": "x", "quote": "Dawn"}],
    "speech": [{"scene": "s1", "text": "Dawn", "speaker": "e1"}],
    "decisions": [{"kind": "world_time", "scene": 2, "before": {"scene": "s1"}}],
}
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1.5,
    10**30,
    "",
    " ",
    "²",
    "s9",
    "e9",
    "book 9",
    "a\nb",
    [],
    [[]],
    {},
    {"a": 1},
]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        yield from slots(value[key]) if isinstance(value[key], dict | list) else ()


def test_the_undamaged_file_is_read():
    assert len(bound(json.dumps(WHOLE))) == 7


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sampled_from(ODD_VALUES), st.integers(0, 999), st.sampled_from([0, 0, 1, 9]))
def test_a_damaged_file_is_read_or_refused_in_a_line(slot, value, start, length):
    content = json.loads(json.dumps(WHOLE))
    places = list(slots(content))
    holder, key = places[slot % len(places)]
    holder[key] = value
    text = json.dumps(content)
    try:
        bodies = bound(text[:start] + text[start + length :])
    except (BadInputError, NewerFormatError) as error:
        assert str(error).startswith("a.json") and "\n" not in str(error)
    else:
        assert all(body.model_dump_json(warnings="error") for body in bodies)
