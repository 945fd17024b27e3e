"""What a model's answers do to a story."""

import pytest

from tests.ollama.samples import NEAR_NAMES, OPEN_FACTS, manuscript, model_facts, scene, with_facts
from tests.ollama.stub import Raw, closed_port, match, mendings, statement, verdicts
from tests.stories import markdown

MENDED = ["mended the cart", "mended the net"]


@pytest.fixture
def story(library, story_name):
    return lambda: library.story(story_name)


def test_an_import_reports_the_calls_and_keeps_cited_facts(library, story_name, story):
    report = library.import_data(manuscript(["net", "cart"]), story=story_name, llm="stub")
    assert (report.job.status, report.job.failures, report.revision >= 2) == ("done", 0, True)
    assert report.facts == len(story().view().facts(ended=True))
    quotes = [e.quote for fact in story().view().facts() if fact.origin == "model" for e in fact.evidence]
    assert quotes == ["Igor mended the net", "Igor mended the cart"]


def test_a_belief_and_a_line_of_dialogue_are_no_facts(read, story, stub):
    stub.scenes = {
        "statements": [
            statement("Igor", "stole the oars", "Igor stole the oars"),
            statement("Igor", "hid the bread", "Wenna eyed the crumbs", holder="Wenna", learned="inferred"),
        ]
    }
    read(markdown('Igor smiled at Wenna. Wenna eyed the crumbs.\n\n"Igor stole the oars," said Wenna.'))
    assert model_facts(story()) == []
    assert any("hid the bread" in belief.text for belief in story().view().beliefs("Wenna"))


def test_only_changed_scenes_are_sent_again(read, story, stub):
    read(manuscript(["net", "gate"]))
    assert read(manuscript(["net", "gate"])).calls == 0
    read(manuscript(["net", "cart"]))
    assert (len(stub.prompts("scenes")), model_facts(story())) == (3, MENDED)


def test_findings_outlive_imports_without_a_model_or_with_it_down(read, story, settings):
    read(manuscript(["net", "cart"]))
    read(manuscript(["net", "cart", "gate"]), llm=None)
    assert model_facts(story()) == MENDED
    settings(f'[ollama]\nhost = "{closed_port()}"')
    job = read(manuscript(["roof", "net", "cart", "gate"]), llm="another")
    assert (job.status, job.calls, job.failures, model_facts(story())) == ("incomplete", 1, 1, MENDED)


def test_another_model_replaces_a_reading_and_undo_brings_it_back(read, story, stub):
    read(manuscript(["net"]))
    stub.scenes = {"statements": []}
    read(manuscript(["net"]), llm="another")
    assert (model_facts(story()), story().history()[1].summary) == ([], "another read 1 scene")
    story().undo(story().history()[1].revision)
    assert model_facts(story()) == ["mended the net"]


def test_what_was_read_of_a_long_scene_is_kept_and_the_rest_asked_again(read, story, stub):
    stub.scenes = lambda prompt: "" if "cart" in prompt else mendings(prompt)
    rain = ["The rain fell on the grey water all day long."] * 150
    assert read(markdown("\n\n".join([scene("net"), *rain, scene("cart")]))).status == "incomplete"
    assert model_facts(story()) == ["mended the net"]
    stub.scenes = mendings
    story().jobs.resume()
    assert (len(stub.prompts("scenes")), model_facts(story())) == (3, MENDED)


@pytest.mark.parametrize(
    ("reply", "left"), [(match("c1"), 1), (match("new"), 2), (match("c7"), 2), (Raw(500), 2)]
)
def test_entities_merge_only_on_a_sound_match(load, stub, reply, left):
    story = load(NEAR_NAMES)
    stub.entities = reply
    assert story.scan(llm="stub").job.calls == 1
    assert len(story.view().entities()) == left


def test_a_match_refines_the_synopsis(read, story, stub):
    stub.entities = match("c1", synopsis="A ferrier who also weaves.")
    read(NEAR_NAMES)
    assert story().view().entity("Tamsyn").note == "A ferrier who also weaves."


@pytest.mark.parametrize(("certainty", "left"), [("medium", 2), ("low", 4)])
def test_facts_merge_from_medium_certainty(read, story, stub, certainty, left):
    stub.facts = verdicts("equivalent", certainty)
    assert read(with_facts(["Ilsa"], OPEN_FACTS)).calls == 1
    assert len(story().view().facts()) == left
    assert story().scan(llm="stub").job.calls == 0


def test_no_model_can_merge_a_contradiction(read, story, stub):
    stub.facts = verdicts("equivalent")
    read(with_facts(["Ilsa"], ["has red hair", "has black hair", "loves her garden", "hates her garden"]))
    assert len(story().view().facts()) == 4


def test_28_entities_with_5_facts_take_at_most_28_calls(read, stub):
    names = [
        start + end
        for start in ("Bel", "Cor", "Dun", "Fay", "Gri", "Hux", "Jor")
        for end in ("a", "wick", "ophel", "ntiusz")
    ]
    job = read(with_facts(names, [*OPEN_FACTS, "keeps bees"]))
    assert job.status == "done"
    assert 0 < job.calls == len(stub.requests) <= 28
