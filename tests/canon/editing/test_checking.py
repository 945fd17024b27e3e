"""The continuity report, the author's rulings on it, and the command."""

import json
import subprocess
import sys

import pytest

import kg
from kg.model.errors import BadInputError, ConflictError, NotFoundError
from tests.stories import markdown, texts

GREEN, BROWN, BLUE = (f"Ilka had {colour} eyes." for colour in ("green", "brown", "blue"))
EYES = markdown(GREEN, BROWN)
REVISED = markdown("The rain came.", f"It was late. {GREEN}", "Ilka narrowed her brown eyes.")
LIE = markdown('"I was born in Karn," said Oren.', '"I was born in Velmar," said Oren.')


def only(story):
    [slip] = story.check().slips
    return slip


def run(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "kg", *arguments], capture_output=True, text=True, check=False
    )


def test_three_values_are_one_slip_and_three_conflicts(load):
    story = load(markdown(GREEN, BROWN, BLUE))
    slip = only(story)
    assert [(side.evidence[0].quote, side.evidence[0].line) for side in slip.sides] == [
        (GREEN, 3),
        (BROWN, 7),
        (BLUE, 11),
    ]
    assert len({conflict.id for conflict in story.view().conflicts()}) == 3
    assert (story.check(1).slips, story.check(1).unsure) == ((), 1)


@pytest.mark.parametrize(("rule", "status"), [("mark_intentional", "intentional"), ("let_vary", "varies")])
def test_a_ruling_lasts_through_drafts_and_can_be_undone(load, rule, status):
    story = load(EYES)
    slip = only(story)
    change = getattr(story, rule)(slip.id, reason="a glamour")
    load(REVISED)
    report = story.check()
    assert (report.slips, story.view().conflicts()) == ((), [])
    assert [(one.id, one.status, one.reason) for one in report.dismissed] == [(slip.id, status, "a glamour")]
    story.undo(change.revision)
    assert only(story).id == slip.id


@pytest.mark.parametrize(("rule", "open_after"), [("mark_intentional", 1), ("let_vary", 0)])
def test_a_new_value_reopens_a_slip_unless_the_attribute_varies(load, rule, open_after):
    story = load(EYES)
    getattr(story, rule)(only(story).id)
    assert len(load(markdown(GREEN, BROWN, BLUE)).check().slips) == open_after


def test_the_false_side_leaves_the_bible_until_the_slip_is_made_again(load, run_kg):
    story = load(EYES)
    story.pick_side(only(story).id, 1)
    assert "Settled as true: Ilka has green eyes" in run_kg("check", "--dismissed", "-s", story.name).stdout
    load(markdown("The rain came.", GREEN, BROWN))
    assert (story.check().slips, texts(story.view().facts("Ilka"))) == ((), ["has green eyes"])
    assert only(load(markdown(GREEN, BROWN, "Ilka narrowed her brown eyes."))).kind == "facts"


def test_the_manuscript_can_be_picked_over_a_note(load):
    story = load(markdown(GREEN))
    story.add(kg.FactEntry(entity="Ilka", text="has blue eyes"))
    story.pick_side(only(story).id, 1)
    assert (story.check().slips, texts(story.view().facts("Ilka"))) == ((), ["has green eyes"])


def test_picking_a_spelling_makes_the_two_one(load):
    story = load(markdown('"Wait," said Maribel. Maribel sat. Maribel slept.', '"Go," said Marible.'))
    story.pick_side(only(story).id, 1)
    assert (story.check().slips, [entity.name for entity in story.view().entities()]) == ((), ["Maribel"])


def test_an_intended_ghost_may_go_on_speaking(load):
    haunting = ['"Hello," said Oren. Oren died that night.', '"Beware," Oren whispered.']
    story = load(markdown(*haunting))
    story.mark_intentional(only(story).id)
    assert load(markdown(*haunting, '"Run," said Oren.')).check().slips == ()


def test_an_applied_retcon_is_one_slip(load):
    story = load(markdown("Oren opened the door.", '"Hello," said Oren.', '"Goodbye," said Oren.'))
    story.apply_retcon(kg.Retcon(kg.RetconKind.KILL, "Oren", since=2))
    slip = only(story)
    assert (slip.kind, [one.position.chapter for one in slip.sides[1].evidence]) == ("dependency", [2, 3])


def test_a_doubtful_slip_is_worth_a_look_and_can_be_ruled_on(load):
    story = load(markdown("Ilka drove a red car.", "Ilka parked her blue car.", GREEN, BROWN))
    report = story.check(1)
    assert (report.slips, len(report.worth_a_look)) == ((), 2)
    assert report.worth_a_look[0].confidence >= report.worth_a_look[1].confidence
    story.pick_side(next(one.id for one in report.worth_a_look if one.attribute == "car colour"), 1)
    assert [one.attribute for one in story.check(1).worth_a_look] == ["eye colour"]


def test_bad_rulings_are_refused(load):
    story = load(EYES)
    slip = only(story)
    with pytest.raises(NotFoundError, match="No slip has the id"):
        story.mark_intentional("x-0")
    with pytest.raises(BadInputError, match="from 1 to 2"):
        story.pick_side(slip.id, 3)
    with pytest.raises(BadInputError, match='No check looks at "mood"'):
        story.let_vary("Ilka", "mood")
    with pytest.raises(BadInputError, match="from 0 to 1"):
        story.check(60)
    story.let_vary("Ilka", "Eye color")
    with pytest.raises(ConflictError, match="already"):
        story.mark_intentional(slip.id)


def test_the_command_exits_with_1_on_slips_0_on_lies_and_2_on_errors(library, story_name, tmp_path):
    draft = tmp_path / "draft.md"
    draft.write_text(EYES)
    library.import_files(draft, story=story_name)
    found = run("check", "-s", story_name)
    assert (found.returncode, "draft.md:7: Ilka: eye colour differs" in found.stdout) == (1, True)
    doubted = run("check", "-s", story_name, "--json", "--min-confidence", "1")
    assert (doubted.returncode, len(json.loads(doubted.stdout)["worth_a_look"])) == (0, 1)
    library.import_data(LIE, story=f"{story_name}-lie")
    lied = run("check", "-s", f"{story_name}-lie", "--json")
    assert (lied.returncode, [lie["kind"] for lie in json.loads(lied.stdout)["lies"]]) == (0, ["lie"])
    assert run("check", "-s", f"{story_name}-none").returncode == 2


def test_a_ruling_whose_slip_is_gone_is_listed_until_the_slip_is_back(load):
    clashing = markdown("Ilka had green eyes.", "Ilka had brown eyes.")
    story = load(clashing)
    story.mark_intentional(story.check().slips[0].id)
    assert story.lapsed() == []
    load(clashing.replace("brown", "green"))
    [lapse] = story.lapsed()
    assert lapse.why == "the text no longer has the slip that was marked intentional"
    load(clashing)
    assert (story.lapsed(), story.check().slips) == ([], ())
