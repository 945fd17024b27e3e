"""A write reuses what it can of the last one, and stores only what changed."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kg
from kg.canon.base.caches import clear_memory_cache, saved_rows
from kg.canon.base.deltas import apply_delta, make_delta
from kg.canon.base.story_inputs import load_inputs
from kg.canon.derive.bible import derive
from kg.graph.copies import StagedStory, stored_nodes
from kg.graph.stories import StoryKey, require_story
from kg.model.errors import AmbiguousError, BadInputError, ConflictError, NotFoundError
from kg.model.progress import SILENT
from tests.stories import chapters, on_the_database

SCENES = [
    "Ilka picked up the sword. She had green eyes.\n\nIlka went to Karn. Her brother Tobin was a smith.",
    '"Take it," Ilka said to Tobin. She gave him the sword.\n\n"Oren is a thief," he said.',
    'Tobin drew the sword. Ilka narrowed her brown eyes.\n\n"Ilka was born in Karn," Tobin said to Oren.',
    'Oren Vale sat with Jessa.\n\n"We leave at dawn," Oren said. Jessa had red hair. She went to Velmar.',
]
ADDITIONS = [
    "Jessa died that winter.",
    "Ilka left Karn. She was no longer in Karn.",
    '"I am a sailor," said Brede. He had a scar on his cheek.',
    "Tobin smashed the sword.",
]
EDITS = [
    lambda story, n: story.save_scene(f"s{n + 1}", f"{SCENES[n]}\n\n{ADDITIONS[n]}"),
    lambda story, n: story.save_scene("extra", ADDITIONS[n], before=f"s{n + 1}"),
    lambda story, n: story.move_scene(f"s{n + 1}", after="s4"),
    lambda story, n: story.add(kg.FactEntry(entity="Ilka", text="is not in Karn", since=f"s{n + 1}")),
    lambda story, n: story.add(kg.FactEntry(entity=["Ilka", "Oren", "Jessa", "Ned"][n], text="is dead")),
    lambda story, n: story.add(kg.BeliefEntry(holder="Oren", text="Ilka has grey eyes", since=f"s{n + 1}")),
    lambda story, n: story.merge(["Tobin", "Jessa"][n % 2], into="Oren", reveal=[None, "s3"][n // 2]),
    lambda story, n: story.split("Ilka", scenes=[f"s{n + 1}"], name="Vesna"),
    lambda story, n: story.edit("Tobin", name=f"Tam {'ABCD'[n]}"),
    lambda story, n: story.remove(["Jessa", "Karn", "sword", "Oren"][n]),
    lambda story, n: story.set_speaker("We leave at dawn", ["Jessa", "Ilka"][n % 2]),
    lambda story, n: story.set_presence(f"s{n + 1}", "Oren", present=n < 2),
    lambda story, n: story.set_world_time(f"s{n + 1}", before="s1"),
    lambda story, n: story.let_vary(["Ilka", "Oren"][n % 2], "eye colour"),
    lambda story, n: story.edit("Oren", name=["Oren Vale", "Oren"][n % 2]),
    lambda story, n: story.remove(a_belief(story, n)),
    lambda story, n: story.add(
        kg.BeliefEntry(holder="Tobin", text="Oren is honest", since="s4", supersedes=a_belief(story, n))
    ),
    lambda story, n: story.apply_retcon(kg.Retcon(kg.RetconKind.KILL, ["Ilka", "Tobin"][n % 2], since="s2")),
    lambda story, _: story.undo(),
    lambda story, _: story.undo(),
]


def a_belief(story, n):
    held = story.view().beliefs(["Ilka", "Tobin"][n % 2])
    return held[0].id if held else "none"


@on_the_database(3)
@given(st.permutations(range(len(EDITS))), st.randoms(use_true_random=False))
def test_after_every_edit_the_store_equals_a_fresh_derivation(
    library, load, story_name, tmp_path_factory, order, random
):
    with suppress(NotFoundError):
        library.delete(story_name)
    story = load(chapters=chapters(*SCENES))
    for edit in order:
        with suppress(AmbiguousError, BadInputError, ConflictError, NotFoundError):
            EDITS[edit](story, random.randrange(4))
        key = require_story(library._store, story_name)
        fresh = derive(load_inputs(library._store, key), tmp_path_factory.mktemp("fresh"), SILENT)
        stored = library._store.read("write/digests", story=key.id)[0]["digests"]
        assert dict(stored) == {row.uid(key.id): row.digest() for row in fresh.rows}


def test_an_edit_does_not_derive_the_other_scenes_again(library, load):
    story = load(chapters=chapters(*SCENES))

    def passages():
        rows = saved_rows(require_story(library._store, story.name))
        return {row for row in rows if row.family == "Passage"}

    first = passages()
    story.add(kg.FactEntry(entity="Oren", text="keeps bees"))
    story.merge("Tobin", into="Oren")
    assert passages() == first
    story.save_scene("s4", f"{SCENES[3]} It rained.")
    assert {row.values["scene"] for row in passages() - first} == {"s4"}


def test_a_new_fact_leaves_beliefs_and_dependencies_alone_and_a_rename_does_not(library, load):
    story = load(chapters=chapters(*SCENES))

    def derived():
        rows = saved_rows(require_story(library._store, story.name))
        return {row for row in rows if row.family in ("Belief", "Claim", "Dependency")}

    first = derived()
    story.add(kg.FactEntry(entity="Oren", text="keeps bees"))
    assert derived() == first
    # It is one of his names already, so only their order changes.
    assert "Oren Vale is alive" in {row.values["name"] for row in first}
    story.edit("Oren Vale", name="Oren")
    assert "Oren Vale is alive" not in {row.values["name"] for row in derived()}


def test_saves_share_the_book_and_every_draft_comes_back_from_a_copy(library, load, cypher):
    lines = [f"mark {n * 7919 % 10_007} by {n * 104_729 % 99_991}." for n in range(240)]
    story = load(chapters=chapters(" ".join(lines[:200]), " ".join(lines[200:])))
    versions = [" ".join(lines[200:]) + f" and {n}." for n in range(6)]
    for text in versions:
        story.save_scene("s2", text)
    whole, *deltas = cypher(
        "MATCH (n:Draft {story: $story}) RETURN size(n.packed) AS size ORDER BY size DESC",
        story=require_story(library._store, story.name).id,
    )
    assert len(deltas) == len(versions)
    assert sum(one["size"] for one in deltas) < whole["size"] / 2

    key = require_story(library._store, story.name)
    nodes = list(stored_nodes(library._store.read, key))
    staged = StagedStory(library._store, StoryKey(f"{key.id}-copy", f"{key.name}-copy", key.revision))
    staged.create(iter(nodes))
    staged.link(nodes)
    library._store.write(staged.publish)
    copy = library.story(staged.story.name)
    for text in reversed(versions):
        assert copy.view().export()["chapters"][1]["scenes"][0]["text"] == text
        copy.undo()


def test_a_draft_whose_base_is_altered_is_refused(library, load, cypher):
    story = load(chapters=chapters(*SCENES))
    story.save_scene("s1", f"{SCENES[0]} It rained.")
    key = require_story(library._store, story.name)
    cypher(
        "MATCH (base:Draft {story: $story}), (next:Draft {story: $story, number: 1})"
        " SET base.packed = next.packed",
        story=key.id,
    )
    clear_memory_cache(key)
    with pytest.raises(ConflictError, match="has a draft that cannot be read"):
        story.save_scene("s1", SCENES[0])


pieces = st.lists(st.sampled_from(["a", "é𝄞", ". ", "\\n\\n", '", "', "b. "])).map("".join)


@given(pieces, pieces)
def test_a_delta_gives_the_text_back(base, text):
    assert apply_delta(base, make_delta(base, text)) == text
