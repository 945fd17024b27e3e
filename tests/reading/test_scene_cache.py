"""A step of the reader runs again only if something that it read has changed."""

import pytest

from kg.model.reading import SceneInput
from kg.reading.book import BookScene
from kg.reading.parse import parse_scenes
from kg.reading.pipeline import read
from kg.reading.scene_cache import SceneCache, book_wide
from kg.runtime.memo import Memo

RUNS = []


def first_word_and_colour(scene, colours):
    RUNS.append(scene)
    return scene.parsed.tokens[0], colours["Ann"]


def test_a_step_is_reused_until_its_scene_or_an_answer_that_it_got_changes():
    stored = {}

    def runs_again(colours, narrator=None):
        nonlocal stored
        scene = BookScene(0, 0, "", parse_scenes(["Ann sat down."])[0], narrator=narrator)
        cache = SceneCache(stored)
        result = cache.run(first_word_and_colour, scene, book_wide(colours))
        assert result == (scene.parsed.tokens[0], colours["Ann"])
        stored = cache.used
        return scene in RUNS

    assert runs_again({"Ann": "red"})
    assert not runs_again({"Ann": "red", "Bea": "blue"})
    assert runs_again({"Ann": "green"})
    assert runs_again({"Ann": "green"}, narrator="Ann")
    assert len(stored) == 1


def test_a_step_that_is_repeated_with_other_answers_is_reused_both_times():
    def twice(stored):
        scene, cache = BookScene(0, 0, "", parse_scenes(["Ann sat down."])[0]), SceneCache(stored)
        for colour in ("red", "green"):
            assert cache.run(first_word_and_colour, scene, book_wide({"Ann": colour}))[1] == colour
        return RUNS.count(scene), cache.used

    runs, stored = twice({})
    assert (runs, twice(stored)[0]) == (2, 0)


@pytest.mark.parametrize("is_new_scene", [False, True])
def test_added_dialogue_leaves_distant_scenes_alone_and_reads_as_if_afresh(is_new_scene):
    talk = '{0} met {1} there. She smiled.\n\n"Is it late?" said {0}.\n\n"Not yet."\n\nHe sat down.'
    pairs = [("Clara", "Peter"), ("Helen", "Simon"), ("Alice", "Henry"), ("Alice", "Simon")]
    texts = [talk.format(*pair) for pair in pairs]

    def reading(texts, cache):
        return read([SceneInput(text, n, "") for n, text in enumerate(texts)], scene_cache=cache)

    first = SceneCache({})
    reading(texts, first)
    line = '"We shall walk," said Clara.'
    edited = [line, *texts] if is_new_scene else [f"{texts[0]}\n\n{line}", *texts[1:]]
    second = SceneCache(first.used)
    assert reading(edited, second) == reading(edited, None)
    run_again = [key for key, result in second.used.items() if first.used.get(key) != result]
    assert len(run_again) < 2 * len(second.used) / len(texts)


def test_a_reading_does_not_change_the_results_that_it_shares_with_the_next():
    """Joining "Mom" to her name rewrites lines and pronouns that come from cached steps."""
    start = 'Mom drove me to the rink. Mom never came in. I told Mom that we had lost. "Oh," said Mom.'
    rest = "ran the school canteen. Olga Pell was five feet tall. I was afraid of her."
    endings = [f"My mother, Olga Pell, {rest}", f"Olga Pell {rest}"]
    memo, stored, joined = Memo(), {}, []
    for ending in (endings[0], *endings):
        scenes, cache = [SceneInput(start), SceneInput(ending, 1)], SceneCache(stored)
        with memo.active():
            reading = read(scenes, scene_cache=cache)
        assert reading == read(scenes)
        stored = cache.used
        joined.append(["Olga Pell", "Mom"] in [entity.names for entity in reading.entities.values()])
    assert joined == [True, True, False]
