"""Checking new prose without saving it, from each front end."""

import pytest
from starlette.testclient import TestClient

from kg.api.app import create_app
from kg.model.errors import LoregraphError

ORIGIN = "http://localhost:8000"
BOOK = """# Chapter 1

Mara walked to the mill. Mara had green eyes. Oren had grey eyes. "Good morning," said Oren.

# Chapter 2

Oren had blue eyes. Oren died that night. Mara buried Oren by the river.
"""
CLASHING = "Mara had brown eyes."


@pytest.fixture(scope="module")
def story(load_shared):
    return load_shared(BOOK)


def test_only_the_passages_slips_are_reported_and_nothing_is_saved(story):
    exported, checked = story.view().export(), story.check()
    [slip] = story.check_passage(CLASHING).slips
    assert [(side.text, side.evidence[0].position.label) for side in slip.sides] == [
        ("Mara has green eyes", "Chapter 1"),
        ("Mara has brown eyes", "the new passage"),
    ]
    assert [found.entity.name for found in checked.slips] == ["Oren"]
    assert (story.view().export(), story.check(), len(story.history())) == (exported, checked, 1)


def test_a_passage_is_checked_where_it_would_stand(story):
    passage = 'Oren opened the door and smiled. "Come in," said Oren.'
    assert [slip.kind for slip in story.check_passage(passage).slips] == ["dead"]
    assert story.check_passage(passage, before=2).slips == ()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "no words"),
        ("word " * 10_001, {}, "over 50,000 characters"),
        (CLASHING, {"after": 9}, 'no position "9"'),
        (CLASHING, {"before": 1, "after": 1}, "only one of the two"),
        (CLASHING, {"min_confidence": 2}, "from 0 to 1"),
    ],
    ids=range(5),
)
def test_bad_input_is_explained(story, text, options, message):
    with pytest.raises(LoregraphError, match=message):
        story.check_passage(text, **options)


def test_the_command_exits_as_check_does(story, run_kg, tmp_path):
    file = tmp_path / "new.txt"
    assert run_kg("check-passage", file, "--story", story.name).returncode == 2
    file.write_text(CLASHING)
    result = run_kg("check-passage", file, "--story", story.name)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "1 slip found. Nothing was saved.")


def test_graphql_and_the_page(library, story):
    query = f'mutation {{ checkPassage(story: "{story.name}", text: "{CLASHING}") {{ slips {{ kind }} }} }}'
    with TestClient(create_app(library), base_url=ORIGIN, headers={"Origin": ORIGIN}) as client:
        answer = client.post("/graphql", json={"query": query}).json()
        assert answer["data"] == {"checkPassage": {"slips": [{"kind": "FACTS"}]}}
        view, form = {"story": story.name}, {"text": f"{CLASHING}\n<b>"}
        assert "<textarea" in client.get("/passage", params=view).text
        page = client.post("/passage", params=view, data=form).text
        assert ("Mara has green eyes" in page, "&lt;b&gt;</textarea>" in page) == (True, True)
        refused = client.post("/passage", params=view, data=form | {"after": "9"}).text
        assert ("There is no position" in refused, CLASHING in refused) == (True, True)
        assert "green" not in client.post("/passage", params=view | {"at": 1}, data=form).text
