"""Following the draft as it changes."""

import json
import os
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import kg
from kg.canon.importing.watching import saves
from kg.model.errors import BadInputError, ConflictError, NeedsConfirmationError
from kg.reading import parse
from tests.stories import markdown, on_the_database, texts

SCENES = [
    "Ilka picked up the sword in the grey of the morning.\n\nIlka had green eyes. She went out by the lane.",
    "Ilka gave the sword to Tobin when the bell had stopped.\n\nTobin thanked her, and the rain came on.",
    'Tobin drew the sword under the old oak by the weir.\n\n"Ilka was born in Karn," Tobin said to Oren.',
    'Oren sat down with Jessa at the kitchen table.\n\n"We leave at dawn," Oren said. Jessa had red hair.',
]
EXTRA = [
    "Snow fell on the roofs all through the night.",
    "Oren had a scar on his cheek.",
    "Jessa died that winter.",
]
RENAMES = [("Oren", "Hugh"), ("Ilka", "Sela"), ("Jessa", "Wenna"), ("Tobin", "Corwin")]
REWORDINGS = [
    ("We leave at dawn", "We will leave at dawn"),
    ("had green eyes", "had wide green eyes"),
    ("drew the sword under the old oak", "drew the sword beneath the oak"),
]


def scene_ids(story):
    return [key for chapter in story.view().chapters() for key in chapter.scene_ids]


@pytest.fixture
def story(load):
    return load(markdown(*SCENES))


@pytest.fixture
def redraft(library, story):
    return lambda *scenes, **options: library.import_data(markdown(*scenes), story=story.name, **options)


def test_an_import_says_what_changed_for_the_story(story, redraft):
    changes = redraft(
        SCENES[3], SCENES[0].replace("green", "grey"), SCENES[2], EXTRA[1] + " Ilka had brown eyes."
    ).changes
    assert {(one.fate, one.position.chapter) for one in changes.scenes} == {
        ("moved", 1),
        ("edited", 2),
        ("added", 4),
        ("removed", 2),
    }
    assert [(one.before.text, one.after.text) for one in changes.facts_changed] == [
        ("Ilka has green eyes", "Ilka has grey eyes")
    ]
    assert "Oren has a scar on his cheek" in texts(changes.facts_gained)
    assert len(changes.new_conflicts) == 1
    [unsupported] = changes.unsupported
    assert unsupported.text == "Chapter 3 assumes that sword is held by Tobin"
    assert unsupported.evidence.quote.startswith("Tobin drew the sword")
    assert story.diff() == changes
    assert story.diff(2, 1).facts_lost == changes.facts_gained


def test_a_dry_run_saves_nothing(story, redraft):
    report = redraft(*SCENES[:3], dry_run=True)
    assert "Jessa has red hair" in texts(report.changes.facts_lost)
    assert (report.revision, len(story.history()), len(story.view().chapters())) == (1, 1, 4)


def test_only_changed_scenes_are_parsed(redraft, monkeypatch):
    parsed = []
    original = parse._parse
    monkeypatch.setattr(parse, "_parse", lambda text, *rest: parsed.append(text) or original(text, *rest))
    redraft(SCENES[1], SCENES[0], SCENES[2], SCENES[3] + " It grew late.")
    assert len(parsed) == 1


def test_the_wrong_file_needs_confirming(story, redraft):
    with pytest.raises(NeedsConfirmationError, match=r"remove about \d+ of the \d+ words.*--yes"):
        redraft(EXTRA[0])
    assert redraft("\n\n".join(SCENES)).chapters == 1
    assert redraft(EXTRA[0], force=True).changed


def test_decisions_follow_a_scene_that_is_split_or_joined(story, redraft):
    story.add(kg.FactEntry(entity="Oren", text="is in Karn", since="3"))
    story.set_speaker("We leave at dawn", "Jessa")

    def first_in_karn():
        return next(
            fact.since.chapter for fact in story.view().facts("Oren", ended=True) if fact.origin == "author"
        )

    redraft(SCENES[0], f"{SCENES[1]}\n\n{SCENES[2]}", *SCENES[3].split("\n\n"))
    assert (first_in_karn(), story.view().speech(4)[0].speaker.name, story.lapsed()) == (2, "Jessa", [])


def test_a_decision_that_no_longer_applies_is_listed_and_comes_back(story, redraft):
    story.set_speaker("We leave at dawn", "Tobin")
    story.remove(next(fact.id for fact in story.view().facts("Jessa") if "hair" in fact.text))
    lapsed = redraft(*SCENES[:3]).changes.lapsed
    assert {lapse.why for lapse in lapsed} == {
        'the text no longer has "We leave at dawn"',
        "the text no longer has Jessa",
    }
    assert set(story.lapsed()) == set(lapsed)
    redraft(*SCENES)
    assert (story.lapsed(), story.view().speech(4)[0].speaker.name, story.view().facts("Jessa")) == (
        [],
        "Tobin",
        [],
    )


def test_an_app_saves_moves_and_deletes_a_scene(story):
    old = scene_ids(story)
    report = story.save_scene("mine", "Oren had a scar on his cheek.\nHe slept.", after=1, revision=1)
    assert (texts(report.changes.facts_gained), scene_ids(story)) == (
        ["Oren has a scar on his cheek"],
        [old[0], "mine", *old[1:]],
    )
    with pytest.raises(ConflictError, match="revision 2, not 1"):
        story.save_scene("mine", "Lost.", revision=1)
    with pytest.raises(BadInputError, match="beside itself"):
        story.move_scene("mine", after="mine")
    story.move_scene("mine", before=1, new_chapter="Overture", revision=2)
    assert story.view().scenes("Overture")[0].text == "Oren had a scar on his cheek.\n\nHe slept."
    story.delete_scene("mine")
    assert scene_ids(story) == old
    story.undo()
    assert scene_ids(story) == ["mine", *old]


def test_watching_waits_for_a_save_to_settle_and_ignores_temporary_files(tmp_path):
    file = tmp_path / "one.md"
    file.write_text("first")
    steps = iter([
        None,
        lambda: (tmp_path / ".one.md.swp").write_text("x"),
        None,
        file.unlink,
        lambda: file.write_text("sec"),
        lambda: file.write_text("second"),
        None,
    ])  # fmt: skip
    seen = saves([tmp_path], pause=lambda _: (next(steps) or str)())
    assert [(next(seen), file.read_text())[1] for _ in range(2)] == ["first", "second"]


def test_watching_sees_a_file_that_is_replaced_even_by_an_older_one(tmp_path):
    """Why this is not watchfiles: its events stop at a file's first replacement, and its polling ignores
    a file whose time goes back, as when a sync program or a backup restores it."""
    file = tmp_path / "one.md"
    file.write_text("first")
    pauses = [None] * 5
    seen = saves([file], pause=lambda _: pauses.pop())
    next(seen)
    for text, time in (("second", 2e9), ("restored", 1e9)):
        (saved := tmp_path / "saved").write_text(text)
        os.utime(saved, (time, time))
        saved.replace(file)
        next(seen)
    assert not pauses


def edited(scenes, kind, at, other):
    scenes, at = list(scenes), at % len(scenes)
    if kind == "insert":
        scenes.insert(at, EXTRA[other % len(EXTRA)])
    elif kind == "edit":
        scenes[at] += " " + EXTRA[other % len(EXTRA)]
    elif kind == "rename":
        old, new = RENAMES[other % len(RENAMES)]
        scenes = [scene.replace(old, new) for scene in scenes]
    elif kind == "reword":
        old, new = REWORDINGS[other % len(REWORDINGS)]
        scenes = [scene.replace(old, new) for scene in scenes]
    elif kind == "move":
        scenes.insert(other % len(scenes), scenes.pop(at))
    elif kind == "split":
        scenes[at : at + 1] = scenes[at].split("\n\n", 1)
    elif kind == "join":
        scenes[at : at + 2] = ["\n\n".join(scenes[at : at + 2])]
    elif len(scenes) > 1:
        del scenes[at]
    return scenes


def without_ids(story):
    """The export, with each id replaced by the order in which it first comes."""
    file = story.view().export()
    del file["decisions"], file["brought_by"]
    # Beliefs that start at one moment are in the order of their ids, which a rename keeps.
    file["beliefs"].sort(key=lambda belief: (belief["text"], belief["learned"]))
    ids = {}
    return re.sub(
        r"\b[a-z]{1,2}-[0-9a-f]{12}\b",
        lambda found: str(ids.setdefault(found[0], len(ids))),
        json.dumps(file, indent=1),
    )


edits = st.lists(
    st.tuples(
        st.sampled_from(["insert", "edit", "move", "split", "join", "cut", "rename", "reword"]),
        st.integers(0, 9),
        st.integers(0, 9),
    ),
    min_size=2,
    max_size=5,
)


@on_the_database(7)
@given(edits=edits)
@example(edits=[("rename", 0, 0), ("reword", 0, 2), ("split", 3, 0), ("reword", 0, 0), ("rename", 0, 2)])
@example(edits=[("reword", 0, 1), ("split", 0, 0), ("rename", 0, 1), ("rename", 0, 3)])
def test_draft_after_draft_is_the_last_draft_fresh(library, story_name, edits):
    names = [f"{story_name}-revised", f"{story_name}-fresh"]
    for old in library.stories():
        if old.name in names:
            library.delete(old.name)
    library.import_data(markdown(*SCENES), story=names[0])
    story = library.story(names[0])
    story.add(kg.FactEntry(entity="Oren", text="keeps bees", since="3"))
    story.remove(next(fact.id for fact in story.view().facts("Ilka") if "eyes" in fact.text))
    story.set_speaker("We leave at dawn", "Jessa")
    story.merge("Tobin", into="Oren", reveal=4)
    ids = {name: story.view().entity(name).id for name in ("Oren", "Ilka", "Jessa")}
    scenes = SCENES
    for edit in edits:
        scenes = edited(scenes, *edit)
        library.import_data(markdown(*scenes), story=story.name, force=True)
    if all(kind != "cut" for kind, _, _ in edits):
        view = story.view()
        lines = [line for chapter in view.chapters() for line in view.speech(chapter.number)]
        assert [line.speaker.id for line in lines if "at dawn" in line.text.quote] == [ids["Jessa"]]
        assert "keeps bees" in texts(view.facts(ids["Oren"]))
        assert not [text for text in texts(view.facts(ids["Ilka"])) if "eyes" in text]
        assert story.lapsed() == []

    states = (json.loads(change.after) for change in reversed(story.history()))
    decisions = {one["id"]: one["body"] for state in states for one in state["decisions"]}.values()
    library.import_data(markdown(*scenes), story=names[1])
    notes = {"facts": [body for body in decisions if body["kind"] == "fact"]}
    notes["decisions"] = [body for body in decisions if body["kind"] != "fact"]
    library.import_data(notes, story=names[1], name="notes.json")
    assert without_ids(library.story(names[1])) == without_ids(story)
