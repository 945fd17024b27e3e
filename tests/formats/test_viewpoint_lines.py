"""A line such as "Ann's POV" starts a scene with its own narrator."""

import pytest

from kg.model.reading import Hints, SceneInput
from kg.reading.pipeline import read
from tests.manuscripts import read_manuscript_bytes

HERS = "I opened the gate, and I saw Tom in the yard. Tom waved at me."
HIS = "I put down my spade when Ann came in. Ann looked tired, and I was sorry."


def scenes(*paragraphs, name="book.txt"):
    [chapter] = read_manuscript_bytes(name, "\n\n".join(("Chapter 1", *paragraphs)).encode()).chapters
    return chapter.scenes


def viewpoints(found):
    return [(scene.voices.viewpoint, scene.text) for scene in found]


@pytest.mark.parametrize("name", ["book.txt", "book.md"])
@pytest.mark.parametrize("line", ["{}'s POV", "{}’s P.O.V.", "POV: {}", "**{} POV**", "({}'s point of view)"])
def test_the_line_starts_a_scene_and_is_no_part_of_it(line, name):
    found = scenes(line.format("Ann"), HERS, line.format("Tom"), HIS, name=name)
    assert viewpoints(found) == [("Ann", HERS), ("Tom", HIS)]


def test_a_viewpoint_holds_across_a_scene_break():
    assert viewpoints(scenes("Ann's POV", HERS, "* * *", HERS)) == [("Ann", HERS), ("Ann", HERS)]


@pytest.mark.parametrize("line", ["Third Person POV", "It looked different from Ann's point of view."])
def test_other_lines_name_no_viewpoint(line):
    assert {scene.voices.viewpoint for scene in scenes(HERS, line, HIS)} == {None}


def test_each_scene_has_its_own_narrator():
    found = scenes("Ann's POV", HERS, "Tom's POV", HIS)
    hints = Hints(viewpoints=tuple((index, scene.voices.viewpoint) for index, scene in enumerate(found)))
    reading = read([SceneInput(scene.text, 0, voices=scene.voices) for scene in found], hints=hints)
    narrators = [
        {reading.entities[m.entity].names[0] for m in own.mentions if scene.text[m.start : m.end] == "I"}
        for scene, own in zip(found, reading.scenes, strict=True)
    ]
    assert narrators == [{"Ann"}, {"Tom"}]
