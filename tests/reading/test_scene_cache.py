"""A step of the reader runs again only if something that it read has changed."""

from kg.reading.book import BookScene
from kg.reading.parse import parse_scenes
from kg.reading.scene_cache import SceneCache, book_wide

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
