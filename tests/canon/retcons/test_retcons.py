"""What a retcon breaks."""

import pytest

from kg import Retcon
from kg import RetconKind as Kind
from tests.stories import blank_chapters, chapters, markdown

PROSE = [
    "Ilka picked up the sword. Ilka had green eyes.",
    "Ilka gave the sword to Tobin. Tobin thanked her.",
    'Tobin drew the sword. "Ilka was born in Karn," Tobin said to Oren.',
    'Oren sat down with Jessa. "Ilka was born in Karn," Oren said to Jessa.',
    "Ilka had green eyes. Ilka smiled.",
]


def hits(report):
    return {
        (scene.position.chapter, hit.dependency.assumption) for scene in report.scenes for hit in scene.breaks
    }


def chapters_hit(report):
    return sorted(scene.position.chapter for scene in report.scenes)


def cited(n):
    return [{"scene": f"s{n}", "quote": f"mark {n}"}]


@pytest.fixture(scope="module")
def story(load_shared):
    return load_shared(markdown(*PROSE))


def test_killing_a_character_breaks_the_later_scenes_that_they_are_in(story):
    report = story.preview_retcon(Retcon(Kind.KILL, "Ilka", since=3))
    assert hits(report) == {(5, "Ilka is alive")}
    assert report.mere_mentions == 2
    citation = report.scenes[0].breaks[0].dependency.evidence
    assert (citation.quote, citation.line) == ("Ilka had green eyes.", 19)
    assert len(story.history()) == 1


def test_effects_spread_through_what_a_scene_establishes(story):
    report = story.preview_retcon(Retcon(Kind.KILL, "Tobin", since=3))
    direct, indirect = report.scenes
    assert (direct.position.chapter, direct.breaks[0].chain) == (3, ())
    [hit] = indirect.breaks
    assert (hit.dependency.kind, hit.dependency.assumption) == (
        "knowledge",
        "Oren has learned that Ilka was born in Karn",
    )
    assert hit.chain == ("Chapter 3 assumes that Tobin is alive", "that is where Oren learns it")
    assert "Jessa" in [lost.belief.holder.name for lost in report.beliefs]


def test_deleting_an_item(story):
    report = story.preview_retcon(Retcon(Kind.DELETE_ENTITY, "sword"))
    assert chapters_hit(report) == [1, 2, 3]
    assert [fact.text for fact in report.facts] == ["is held by Ilka", "is held by Tobin"]


def test_cutting_and_moving_a_scene(story):
    needs_the_gift = (3, "sword is held by Tobin")
    assert hits(story.preview_retcon(Retcon(Kind.CUT_SCENE, "2"))) == {needs_the_gift}
    assert hits(story.preview_retcon(Retcon(Kind.MOVE_SCENE, "2", after=3))) == {needs_the_gift}
    assert hits(story.preview_retcon(Retcon(Kind.MOVE_SCENE, "3", before=2))) == {needs_the_gift}
    assert hits(story.preview_retcon(Retcon(Kind.MOVE_SCENE, "3", before=3))) == set()
    assert needs_the_gift in hits(
        story.preview_retcon(Retcon(Kind.CHANGE_STATE, "sword", since=3, to="held by Oren"))
    )


def test_a_trait_that_is_told_again_survives_a_cut_but_not_a_change(story):
    assert (5, "Ilka has green eyes") not in hits(story.preview_retcon(Retcon(Kind.CUT_SCENE, "1")))
    [eyes] = [fact for fact in story.view().facts("Ilka") if fact.attribute == "eye colour"]
    report = story.preview_retcon(Retcon(Kind.CHANGE_FACT, eyes.id, to="has grey eyes"))
    assert hits(report) == {(5, "Ilka has green eyes")}
    assert report.facts == (eyes,)


def test_moving_a_scene_past_a_death(load):
    story = load(markdown('"Come in," said Oren. Oren smiled.', "Oren died that night."))
    assert hits(story.preview_retcon(Retcon(Kind.MOVE_SCENE, "1", after=2))) == {(1, "Oren is alive")}
    assert hits(story.preview_retcon(Retcon(Kind.MOVE_SCENE, "2", before=1))) == {(1, "Oren is alive")}


def test_cutting_a_scene_takes_the_entries_placed_in_it(load):
    story = load(
        chapters=blank_chapters(2),
        facts=[{"id": "f", "entity": "Ilka", "text": "keeps bees", "since": 1}],
        dependencies=[{"scene": 2, "assumption": "Ilka keeps bees", "fact": "f"}],
    )
    assert chapters_hit(story.preview_retcon(Retcon(Kind.CUT_SCENE, "1"))) == [2]


@pytest.mark.parametrize(("evidence", "broken"), [([2], [3]), ([1, 2], []), ([2, 4], [3])])
def test_only_earlier_evidence_keeps_a_fact_up(load, evidence, broken):
    story = load(
        chapters=blank_chapters(4),
        facts=[
            {"id": "f", "entity": "Ilka", "text": "keeps bees", "evidence": [cited(n)[0] for n in evidence]}
        ],
        dependencies=[{"scene": 3, "assumption": "Ilka keeps bees", "fact": "f"}],
    )
    assert [chapter for chapter, _ in hits(story.preview_retcon(Retcon(Kind.CUT_SCENE, "2")))] == broken


def test_a_cycle_ends(load):
    story = load(
        chapters=blank_chapters(2),
        facts=[
            {"id": f"f{n}", "entity": "Ilka", "text": text, "evidence": cited(n)}
            for n, text in ((1, "sings"), (2, "rows"))
        ],
        dependencies=[
            {"scene": 1, "assumption": "two", "fact": "f2"},
            {"scene": 2, "assumption": "one", "fact": "f1"},
        ],
    )
    assert {(1, "two"), (2, "one")} <= hits(story.preview_retcon(Retcon(Kind.REMOVE_FACT, "f1")))


def test_severity_goes_by_the_number_of_uses(load):
    counts = {"Axe": 3, "Bell": 4, "Cup": 10, "Drum": 11}
    needs = [
        {"scene": 1, "assumption": f"{name} {n}", "entity": name}
        for name, count in counts.items()
        for n in range(count)
    ]
    story = load(chapters=blank_chapters(1), dependencies=needs)
    reports = [story.preview_retcon(Retcon(Kind.DELETE_ENTITY, name)) for name in counts]
    assert [len(report.scenes[0].lines) for report in reports] == [*counts.values()]
    assert [report.severity for report in reports] == ["low", "medium", "medium", "high"]


def test_an_effect_spreads_over_several_scenes_by_its_shortest_chain(load):
    story = load(
        chapters=blank_chapters(4),
        facts=[
            {"id": f"f{n}", "entity": "Ilka", "text": text, "evidence": cited(n)}
            for n, text in enumerate(("sings", "rows", "limps"), 1)
        ],
        dependencies=[{"scene": n + 1, "assumption": f"need {n}", "fact": f"f{n}"} for n in (1, 2, 3)],
    )
    report = story.preview_retcon(Retcon(Kind.REMOVE_FACT, "f1"))
    chains = {scene.position.chapter: hit.chain for scene in report.scenes for hit in scene.breaks}
    assert [len(chains[n]) for n in (2, 3, 4)] == [0, 2, 4]
    assert chains[4][::2] == ("Chapter 2 assumes that need 1", "Chapter 3 assumes that need 2")
    assert {fact.id for fact in report.facts} == {"f1", "f2", "f3"}


def test_applying_gives_a_to_do_list_that_rewriting_or_undo_clears(load):
    story = load(markdown(*PROSE))
    applied = story.apply_retcon(Retcon(Kind.KILL, "Ilka", since=2))
    assert {need.position.chapter for need in story.to_do()} >= {2, 5}
    load(markdown(*PROSE[:4], "The house stood empty."))
    assert 5 not in {need.position.chapter for need in story.to_do()}
    assert story.to_do()
    assert [need.broken_by for need in story.view(2).dependencies(2) if need.broken_by] == []
    story.undo(applied.revision)
    assert story.to_do() == []


def test_a_death_that_comes_sooner_still_bears_what_rests_on_it(load):
    story = load(
        chapters=chapters('"Hello," said Oren.', '"Wait," said Oren. Oren died.', "It rained."),
        facts=[{"id": "dead", "entity": "Oren", "text": "is dead", "evidence": [{"quote": "Oren died"}]}],
        dependencies=[{"scene": 3, "assumption": "Oren is buried", "fact": "dead"}],
    )
    report = story.preview_retcon(Retcon(Kind.KILL, "Oren", since=2))
    assert [scene.position.chapter for scene in report.scenes] == [2]
    assert report.facts == ()


def test_a_fact_can_be_changed_in_a_story_with_no_manuscript(load):
    story = load(facts=[{"id": "f", "entity": "Ilka", "text": "keeps bees"}])
    report = story.preview_retcon(Retcon(Kind.CHANGE_FACT, "f", to="keeps goats"))
    assert (report.scenes, [fact.id for fact in report.facts]) == ((), ["f"])
