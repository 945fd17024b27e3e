"""One fact for each truth."""

import pytest

from kg.model.errors import ConflictError
from kg.model.merging import CandidateKind, Status
from kg.model.verdicts import Certainty
from tests.stories import blank_chapters


@pytest.fixture
def told(load):
    """A story whose chapters each tell one of the facts."""

    def told(*wordings):
        facts = [
            {
                "id": f"f{n}",
                "entity": "Ilka",
                "text": text,
                "evidence": [{"scene": f"s{n}", "quote": f"mark {n}"}],
            }
            for n, text in enumerate(wordings, 1)
        ]
        return load(chapters=blank_chapters(len(wordings)), facts=facts)

    return told


def wordings(view):
    return [fact.wordings for fact in view.facts("Ilka")]


def test_equivalent_facts_become_one_with_all_their_evidence(told):
    story = told("has red hair", "is red-haired", "Has red hair.", "fears water")
    hair, _ = story.view().facts("Ilka")
    assert (hair.text, len(hair.evidence)) == ("has red hair", 3)
    assert wordings(story.view(1)) == [("has red hair",)]
    [verdict] = story.candidates(Status.MERGED, CandidateKind.FACT)
    assert (verdict.b.name, verdict.certainty, verdict.by, bool(verdict.reason)) == (
        "is red-haired",
        "high",
        "the rules",
        True,
    )
    tally = story.scan().facts
    assert (tally.before, tally.after, tally.verdicts[Certainty.HIGH]) == (3, 2, 1)


@pytest.mark.parametrize(
    "pair",
    [("was a student", "is a student"), ("has a sword", "has a wolf"), ("was Oren's wife", "is Oren's wife")],
)
def test_facts_that_stay_apart_without_a_conflict(told, pair):
    view = told(*pair).view()
    assert (len(view.facts("Ilka")), view.conflicts()) == (2, [])


def test_one_tie_to_one_entity_merges_unless_each_wording_says_something_else(load):
    texts = ["is Oren's elder sister", "is the Smith's elder sister", "is Oren's younger sister"]
    story = load(
        entities=[{"name": "Oren", "aliases": ["the Smith"]}],
        facts=[{"entity": "Ilka", "text": text} for text in texts],
    )
    assert sorted(map(sorted, wordings(story.view()))) == [texts[:2], texts[2:]]


def test_contradictions_stay_apart_and_show_once_both_are_told(told):
    story = told("has green eyes", "eyes are brown")
    assert (story.view(1).conflicts(), len(story.view(2).conflicts())) == ([], 1)
    with pytest.raises(ConflictError, match="contradict"):
        story.merge("f2", into="f1")


def test_two_entries_with_no_end_clash_though_prose_might_tell_of_a_change(told):
    assert len(told("cannot ride", "is a fine rider").view().conflicts()) == 1


def test_two_fathers_conflict(load):
    story = load(
        entities=[{"name": "Jon"}],
        facts=[{"entity": name, "text": "is Jon's father"} for name in ("Ned", "Rhaegar")],
    )
    assert [conflict.reason for conflict in story.view().conflicts()] == ["father differs"]


def test_a_chain_of_likeness_joins_no_strangers(told):
    found = wordings(told("is a student at the Academy", "is a student", "is a student at Harwick").view())
    assert not any({"is a student at the Academy", "is a student at Harwick"} <= set(fact) for fact in found)
    assert len(found) == 2


def test_a_verdict_can_be_undone_and_a_merge_made_by_hand(told):
    story = told("has red hair", "is red-haired", "hair is red", "is called the Fox")
    story.split("f1", aliases=["hair is red"])
    assert wordings(story.view())[:2] == [("has red hair", "is red-haired"), ("hair is red",)]
    story.unmerge("f1")
    assert len(story.view().facts("Ilka")) == 4
    story.merge("f4", into="f1")
    assert ("has red hair", "is called the Fox") in wordings(story.view())


def test_verdicts_under_the_bar_wait_for_review(told):
    story = told("is a student", "is a student at the Academy")
    [pending] = story.scan(merge_from=Certainty.HIGH).candidates
    assert (pending.certainty, len(story.view().facts("Ilka"))) == ("medium", 2)
    story.approve(pending.id)
    assert len(story.view().facts("Ilka")) == 1
    story.reject(pending.id)
    assert (story.scan(merge_from=Certainty.LOW).candidates, len(story.view().facts("Ilka"))) == ((), 2)
