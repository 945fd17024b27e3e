"""Decisions follow the text through a rename, a light rewording and a split chapter."""

import json
from pathlib import Path

import pytest

import kg
from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.timeline import Timeline
from kg.canon.revisions.following.alignment import Alignment
from kg.canon.revisions.following.anchors import AnchorFollower, any_rewording, still_stating
from kg.canon.revisions.following.renames import NameUse, Renames, find_renames
from kg.model.entries import Anchor
from kg.model.errors import AmbiguousError, BadInputError
from kg.model.manuscript import ChapterText, SceneText
from tests.stories import texts

FAULTS = Path(__file__).parent / "decision_faults"
BASE, REWORDED, TWICE = ((FAULTS / f"{name}.md").read_text() for name in ("base", "reworded", "twice"))
HURRY = "Then we had better hurry before the water rises."
CAST = {
    "mara": ["Mara Venn", "Mara"],
    "tobin": ["Tobin Reed", "Tobin"],
    "oren": ["Oren Pike", "Oren"],
    "cloak": ["Greycloak"],
    "key": ["Iron Key"],
    "karn": ["Karn"],
}


def swapped(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize(
    ("changes", "decided_on", "note", "expected"),
    [
        (["Mara", "Sela"], [], "Mara Venn is Mara's name, not Marat", "Sela Venn is Sela's name, not Marat"),
        (["Tobin Reed", "Hugh Lark", "Tobin", "Hugh"], [], "Tobin, Mr Reed", "Hugh, Mr Lark"),
        (["Mara", "X", "Oren", "Mara", "X", "Oren"], [], "Mara paid Oren", "Oren paid Mara"),
        (["Greycloak", "the Grey Man"], [], "Greycloak", "Grey Man"),
        (["the Iron Key", "Skybreaker"], [], "Iron Key", "Skybreaker"),
        (["Mara", "Sela", "Sela wept", "Mara wept"], [], "Mara", "Sela"),
        (["Mara Venn", "Mara Holt"], ["mara"], "Mara Venn", "Mara Holt"),
        (["Karn", "Orm"], ["karn"], "Karn", "Orm"),
        # None of these is a rename.
        (["Karn", "Orm"], [], "Karn", "Karn"),
        (["Tobin Reed", "Oren", "Tobin", "Oren"], ["tobin"], "Tobin", "Tobin"),
        (["Mara wept", "Sela wept", "Mara gave", "Sela gave"], ["mara"], "Mara", "Mara"),
        (["Mara Venn", "She"], ["mara"], "Mara Venn", "Mara Venn"),
        (["Mara Venn", "Somebody"], ["mara"], "Mara Venn", "Mara Venn"),
    ],
)
def test_what_counts_as_a_rename(changes, decided_on, note, expected):
    stored = [NameUse(key, name, BASE.count(name)) for key, names in CAST.items() for name in names]
    new = swapped(BASE, *changes)
    renames = find_renames(Alignment({"s": BASE}, {"s": new}), stored, [BASE], [new], decided_on)
    assert renames.apply(note) == expected


def following(old, new, anchor):
    """The anchor in the first old scene, a follower, and the new timeline. `|` parts chapters."""
    drafts, last = [], Draft()
    for text in (old, new):
        chapters = [ChapterText("", (SceneText(part),)) for part in text.split("|")]
        drafts.append(last := next_draft("book", chapters, last, ()))
    timelines = [Timeline(StoryInputs({"book": draft})) for draft in drafts]
    alignment = Alignment(*({scene.id: scene.text for scene in draft.scenes()} for draft in drafts))
    anchor = anchor.model_copy(update={"scene": drafts[0].scenes()[0].id})
    return anchor, AnchorFollower(*timelines, alignment, Renames()), timelines[1]


def followed(old, new, anchor, holds=any_rewording):
    """The text up to the end of what the anchor finds in the new draft."""
    anchor, follower, timeline = following(old, new, anchor)
    span = timeline.find(follower.quote(anchor, holds))
    return span and span.scene.text[: span.end]


def test_a_reveal_moves_with_any_sentence_that_moves_to_a_later_chapter():
    secret = "Greycloak was the prince."
    anchor, follower, timeline = following(
        f"{TWICE}\n\n{secret}|{BASE}", f"{TWICE}|{secret}\n\n{BASE}", Anchor()
    )
    assert timeline.find_told(follower.told(anchor)).scene.index == 1


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        (['"Are you', '"No." said nobody.\n\n"Are you'], 'said Mara.\n\n"No.'),
        (['"No." Tobin shook', "Tobin shook"], '"And you?" said Mara.\n\n"No.'),
        (['\n\n"And you', '|"And you'], '"And you?" said Mara.\n\n"No.'),
        (['"No."\n\n', ""], None),
    ],
)
def test_a_repeated_line_is_followed_to_its_own_occurrence(changes, ending):
    found = followed(TWICE, swapped(TWICE, *changes), Anchor(quote="No.", repeat=1))
    assert found is None if ending is None else found.endswith(ending) and "And you" in found


@pytest.mark.parametrize(
    ("new", "holds"),
    [
        ("Then we had best hurry before the water rises.", True),
        ("Then we must hurry, before the river rises!", True),
        ("Then we had better hurry. Before the water rises, I mean.", True),
        ("Did you bring the goat?", False),
    ],
)
def test_a_quote_is_followed_through_a_light_edit_only(new, holds):
    found = followed(BASE, swapped(BASE, HURRY, new), Anchor(quote=HURRY))
    assert found.endswith(new) if holds else found is None


@pytest.mark.parametrize("new", ["Mara narrowed her blue eyes.", "Mara never narrowed her brown eyes."])
def test_a_quote_that_now_says_something_else_is_not_followed(new):
    old = "Mara narrowed her brown eyes."
    assert not followed(BASE, swapped(BASE, old, new), Anchor(quote=old), still_stating("has brown eyes"))


def slip(story, name):
    return next(one for one in story.check().slips if one.entity.name == name and "eye" in one.summary)


def speaker(story, words):
    lines = (line for chapter in story.view().chapters() for line in story.view().speech(chapter.number))
    return next(line.speaker.name for line in lines if words in line.text.quote)


@pytest.fixture
def story(load):
    story = load(BASE)
    story.add(
        kg.FactEntry(entity="Mara", text="keeps bees", evidence=[{"quote": "Mara carried the Iron Key"}])
    )
    story.add(kg.FactEntry(entity="Oren", text="is Mara's uncle"))
    story.add(kg.BeliefEntry(holder="Mara", text="Oren is honest", since="2"))
    story.edit("Mara", add_aliases=["Heron"])
    story.set_speaker(HURRY, "Mara")
    story.pick_side(slip(story, "Mara Venn").id, 1)
    return story


def test_an_entity_and_its_decisions_follow_a_rename(library, story):
    mara = story.view().entity("Mara").id
    story.remove("Hale")
    removal = story.remove(next(one.id for one in story.view().facts("Mara") if one.text == "keeps bees"))
    changes = library.import_data(swapped(BASE, "Mara", "Sela", "Hale", "Frost"), story=story.name).changes
    assert [(one.id, one.before, one.after) for one in changes.entities_renamed] == [
        (mara, "Mara Venn", "Sela Venn")
    ]
    assert not [one for one in (*changes.entities_gained, *changes.entities_lost) if " " in one.name]
    assert not (changes.facts_lost or changes.facts_changed or changes.new_conflicts)
    assert story.diff().entities_renamed == changes.entities_renamed

    story.undo(removal.revision)
    view = story.view()
    assert (view.entity("Heron").id, speaker(story, HURRY), story.lapsed()) == (mara, "Sela Venn", [])
    assert {"keeps bees", "has green eyes"} <= set(texts(view.facts("Sela")))
    assert "Oren is honest" in texts(view.beliefs("Sela"))
    assert "Mara" not in json.dumps(view.export(), default=str)

    story.undo(removal.revision + 1)
    assert (story.view().entity("Mara").id, story.lapsed()) == (mara, [])
    assert "Sela" not in json.dumps(story.view().export(), default=str)


def test_decisions_hold_through_a_rewording_and_lapse_with_a_cut(library, story):
    story.remove(next(one.id for one in story.view().facts("Oren") if "miller" in one.text))
    changes = library.import_data(REWORDED, story=story.name).changes
    assert (speaker(story, "had best hurry"), changes.new_conflicts, story.lapsed()) == ("Mara Venn", (), [])
    assert not [text for text in texts(story.view().facts()) if "miller" in text or "brown" in text]

    cut = swapped(
        REWORDED, HURRY.replace("better", "best"), "Hm.", "Mara narrowed her brown eyes at the rain. ", ""
    )
    library.import_data(cut, story=story.name)
    assert {lapse.what for lapse in story.lapsed()} == {
        'speaker of "Then we had best hurry before the water rises." (Mara Venn)',
        'removal of the fact "has brown eyes" (Mara Venn)',
    }


def test_a_ruling_on_a_scene_covers_both_halves_of_it(load):
    story = load(BASE)
    story.set_viewpoint(3, "Greycloak")
    story.set_world_time(3, before=1)
    load(
        swapped(
            BASE, "Tobin mended", "## Chapter 4: The Roof\n\nTobin mended", "4: The Crown", "5: The Crown"
        )
    )
    assert [story.view().scenes(n)[0].viewpoint.name for n in (3, 4)] == ["Greycloak"] * 2
    assert "has blue eyes" in texts(story.view(1, world_time=True, spoiler_safe=False).facts("Tobin"))
    assert story.lapsed() == []


def test_a_retcons_lines_follow_any_rename_but_its_own(load):
    story = load(BASE)
    story.apply_retcon(kg.Retcon(kg.RetconKind.RENAME, "Oren", to="Wat"))
    count = len(story.to_do())
    load(split := swapped(BASE, "Mara", "Sela", "Captain Hale", "## Chapter 2b\n\nCaptain Hale"))
    assert len(story.to_do()) == count > 0
    load(split.replace("Oren", "Wat"))
    assert story.to_do() == []


def test_an_entity_that_left_the_text_is_listed_and_can_be_merged(load):
    story = load(BASE)
    story.add(kg.FactEntry(entity="Tobin", text="keeps bees"))
    # Oren is in the story already, so this is no rename.
    load(swapped(BASE, "Tobin Reed", "Oren", "Tobin", "Oren"))
    assert [(one.what, one.why) for one in story.lapsed()] == [
        ('fact "keeps bees" (Tobin Reed)', "the text no longer has Tobin Reed")
    ]
    story.merge("Tobin Reed", into="Oren")
    assert ("keeps bees" in texts(story.view().facts("Oren")), story.lapsed()) == (True, [])
    with pytest.raises(BadInputError, match="would change nothing"):
        story.edit("Mara", remove_aliases=["Heron"])


def test_a_name_given_by_hand_is_used_throughout_but_not_given_away(load):
    story = load(BASE)
    story.edit("Oren", name="Wat Miller", remove_aliases=["Oren Pike"])
    view = story.view()
    shown = [*texts(view.facts(ended=True)), *texts(view.beliefs("Mara"))]
    shown += [need.assumption for need in view.dependencies(4)]
    assert "is held by Wat Miller" in shown
    assert not [text for text in shown if "Oren" in text]
    assert "Wat" not in json.dumps(story.view(3).export(), default=str)
    story.remove(next(one.id for one in view.facts(ended=True) if one.text == "is held by Wat Miller"))
    assert "is held by Wat Miller" not in texts(story.view().facts(ended=True))


def test_one_of_two_equal_lines_gets_its_own_speaker(load):
    story = load(TWICE)
    with pytest.raises(AmbiguousError, match=r"--occurrence 1 \(.*\) or 2 \("):
        story.set_speaker("No.", "Mara")
    story.set_speaker("No.", "Mara", occurrence=2)
    first, second = (line.speaker.name for line in story.view().speech(1) if line.text.quote == "No.")
    assert (first, second) == ("Tobin Reed", "Mara Voss")
