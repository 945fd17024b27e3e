"""What no model's reading may do to a stored story: overrule the author, or leak into an earlier view."""

import pytest

from kg.canon.jobs import assistant
from kg.judges.llm.scene_prompt import SceneReply
from kg.model.findings import scene_digest
from tests.ollama.samples import THINGS
from tests.ollama.stub import mendings, statement
from tests.stories import markdown


def person(name, *aliases, **more):
    return {"name": name, "type": "character", "aliases": list(aliases), **more}


def submit(story, text, by="assistant:test", **reply):
    reading = SceneReply.model_validate({"statements": []} | reply)
    receipt = story.reading.submit_scene(scene_digest(text), reading, by=by)
    assert receipt.refusals == ()


def names(view):
    return sorted(sorted([one.name, *one.aliases]) for one in view.entities() if one.type == "character")


@pytest.mark.parametrize("alias", ["Igor", "Wenna"])
def test_an_alias_that_the_author_splits_off_is_one_entity_with_its_facts(load, alias):
    text = "Igor smiled at Wenna. They mended the net. Igor laughed. Wenna left."
    story = load(markdown(text))
    mended = statement(alias, "mended a net", "mended the net")
    submit(story, text, cast=[person("Igor", "Wenna")])
    assert names(story.view()) == [["Igor", "Wenna"]]
    new = story.split("Igor", aliases=[alias]).items[0]
    submit(story, text, cast=[person("Igor"), person("Wenna")], statements=[mended])
    assert names(story.view()) == [["Igor"], ["Wenna"]]
    assert "mended a net" in [fact.text for fact in story.view().facts(new)]


def test_a_tie_that_the_author_removes_takes_its_converse_and_the_siblings_with_it(load):
    def child(name, quote):
        return statement(name, "is Igor's child", quote, attribute="kin", value="child", other="Igor")

    def ties():
        found = (fact for fact in story.view().facts() if fact.attribute == "kin")
        return {f"{fact.entity.name} {fact.text}": fact.id for fact in found}

    text = "Igor smiled. Igor had raised Wenna from the cradle. Osric came two years later."
    story = load(markdown(text))
    children = [child("Wenna", "raised Wenna from the cradle"), child("Osric", "came two years later")]
    submit(story, text, cast=[person(name) for name in ("Igor", "Wenna", "Osric")], statements=children)
    assert len(ties()) == 6
    story.remove(ties()["Wenna is Igor's child"])
    assert sorted(name.split()[0] for name in ties()) == ["Igor", "Osric"]


def test_a_scene_relies_on_nothing_of_a_self_that_is_not_yet_revealed(load):
    texts = ["Igor smiled. Igor hid the ledger.", "Zorvan smiled. Zorvan drew it out.", "Zorvan was Igor."]
    story = load(markdown(*texts))
    hid = statement("Igor", "hid the ledger", "Igor hid the ledger")
    submit(story, texts[0], cast=[person("Igor")], statements=[hid])
    relied = [hid | {"entity": "Zorvan", "quote": "drew it out"}]
    submit(story, texts[1], cast=[person("Zorvan")], relies_on=relied)
    submit(story, texts[2], reveals=[{"guise": "Zorvan", "true_self": "Igor", "quote": texts[2]}])
    assert (names(story.view(2)), names(story.view(3))) == ([["Igor"], ["Zorvan"]], [["Igor", "Zorvan"]])
    [need] = [one for one in story.view(2).dependencies(2) if one.origin == "model"]
    assert need.fact is None


def test_findings_that_were_undone_do_not_come_back(load):
    text = "Igor smiled."
    story = load(markdown(text))
    for model in "abc":
        submit(story, text, by=model, summary=f"By {model}.")
    for model, left in (("b", "By c."), ("c", "By a.")):
        story.undo_findings(model)
        assert story.view().outline()[0].summary == left
    story.undo(story.history()[0].revision)
    assert story.view().outline()[0].summary == "By c."


def test_the_continuity_notes_say_who_spoke(load, monkeypatch):
    monkeypatch.setattr(assistant, "_CONTINUITY_ROOM", 300)
    text = 'Igor mended the net. "Igor is rich," said Wenna.' + " It rained on." * 20
    story = load(markdown(text))
    said = [statement("Igor", "mended a net", "mended the net"), statement("Igor", "is rich", "Igor is rich")]
    submit(story, text, cast=[person("Igor"), person("Wenna")], statements=said)
    assert "Wenna says that Igor is rich" in story.reading.next().material


def test_namesakes_are_each_checked_once(load, monkeypatch):
    monkeypatch.setattr(assistant, "_CONTINUITY_ROOM", 200)
    deeds = [f"Igor mended the {thing}." for thing in THINGS[:4]]
    texts = [f"Igor smiled. {one} {other}" + " It rained on." * 8 for one, other in (deeds[:2], deeds[2:])]
    story = load(markdown(*texts))
    for text in texts:
        submit(story, text, cast=[person("Igor")], **mendings(text))
    story.split("Igor", scenes=[2])
    for left in (2, 1):
        task = story.reading.next()
        assert task.left == left
        story.reading.submit_slips(task.id, [], by="assistant:test")
    assert story.reading.next() is None
