"""What a story drops, and what it uses before introducing it."""

import io
import json

import docx
import pytest

from kg.model.errors import NotFoundError
from tests.orchard import SCENES, STORY
from tests.readers import use_reader
from tests.stories import chapters, texts


@pytest.fixture(scope="module")
def story(load_shared):
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_reader(monkeypatch)
        return load_shared(STORY)


def listed(view):
    return [
        (thread.kind, thread.entity.name, [one.position.chapter for one in thread.evidence])
        for thread in view.loose_threads()
    ]


def test_each_kind_is_found_but_not_the_dead_or_what_returns(story):
    assert listed(story.view()) == [
        ("person", "Tobin", [1, 1]),
        ("object", "brass telescope", [1, 1]),
        ("aim", "Mara", [1]),
        ("early_use", "Mara", [2, 4]),
        ("early_use", "Corvin", [3, 5]),
        ("early_use", "silver key", [1, 4]),
    ]
    assert "lighthouse" in story.view().loose_threads()[2].text


def test_a_reader_gets_what_is_loose_so_far_and_none_of_the_authors_notes(story):
    so_far = listed(story.view(3))
    assert ("person", "Oren", [1, 1]) in so_far
    assert "early_use" not in [kind for kind, *_ in so_far]
    assert [name for kind, name, _ in listed(story.view(4)) if kind == "early_use"] == ["silver key"]


def test_the_command_and_the_exports_list_them(story, run_kg):
    found = json.loads(run_kg("threads", "-s", story.name, "--json").stdout)
    assert found[0]["id"] in run_kg("threads", "-s", story.name).stdout
    assert "### People who drop out\n\n- **Tobin**" in story.view().export_as("markdown").text
    word = docx.Document(io.BytesIO(story.view().export_as("docx").files["style-sheet.docx"]))
    assert {"Objects that drop out", "First look"} <= set(texts(word.paragraphs))
    assert "## Outline" not in story.view().export_as("markdown", character="Oren").text


def test_a_dismissal_outlives_a_new_draft(load, monkeypatch):
    use_reader(monkeypatch)
    story = load(STORY)
    person, _, aim, *_ = story.view().loose_threads()
    story.dismiss_thread(person.id)
    story.dismiss_thread(aim.id)
    load(STORY | {"chapters": chapters(f"Dawn broke. {SCENES[0]}", *SCENES[1:])})
    assert [kind for kind, *_ in listed(story.view())] == ["object", *["early_use"] * 3]
    with pytest.raises(NotFoundError, match="No loose thread has the id"):
        story.dismiss_thread(person.id)
