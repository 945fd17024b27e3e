"""The outline, the timeline, the story so far, and the author's summaries."""

import io
import json

import docx
import pytest

from kg.canon.knowledge.segments import Segment
from kg.canon.summaries.events import key_segments, weighed_segments
from kg.canon.summaries.times import time_spans
from kg.model.errors import AmbiguousError, BadInputError, NotFoundError
from tests.stories import markdown, texts

FIRST = (
    "On Tuesday morning Mara Venn arrived in Karn. She stole the harbour key from the office.\n\n"
    '"We sail on Friday, Mara," said Oren.'
)
SECOND = "Three days later Oren burned the ferry at the quay."
THIRD = "Ilsa Gray shot Oren on the bridge.\n\n* * *\n\nMara buried the key under the old mill."
BOOK = markdown(FIRST, SECOND, THIRD)


@pytest.fixture(scope="module")
def story(load_shared):
    story = load_shared(BOOK)
    story.set_world_time(2, before=1)
    story.set_summary(2, "Oren, whom Ilsa will shoot, burns the ferry.")
    return story


def test_each_scene_has_its_people_place_time_and_events(story):
    first = story.view().outline()[0]
    assert {one.name for one in first.present} == {"Mara Venn", "Oren"}
    assert [one.name for one in first.places] == ["Karn"]
    assert [time.quote for time in first.times] == ["Tuesday morning"]
    assert first.words == len(FIRST.split())
    assert "She [Mara Venn] stole the harbour key" in first.summary
    assert all(FIRST[e.evidence.start : e.evidence.end] == e.evidence.quote for e in first.events)


def test_the_timeline_is_in_world_time_and_in_the_word_export(story):
    timeline = story.view().story_timeline()
    assert [(one.chapter, one.out_of_order) for one in timeline[:3]] == [(2, True), (1, False), (3, False)]
    paragraphs = texts(
        docx.Document(io.BytesIO(story.view().export_as("docx").files["style-sheet.docx"])).paragraphs
    )
    assert "(Three days later; told out of order) Oren, whom" in paragraphs[paragraphs.index("Timeline") + 1]


def test_a_reader_gets_nothing_later_and_not_the_authors_summary(story):
    reader = story.view(2)
    assert "Ilsa" not in repr((reader.outline(), reader.story_timeline(), reader.recap()))
    assert reader.recap()[-1].text == SECOND
    assert story.view(2, spoiler_safe=False).recap()[-1].text.startswith("Oren, whom Ilsa")


def test_the_commands(story, run_kg):
    scenes = json.loads(run_kg("outline", "--story", story.name, "--json").stdout)
    assert [one["chapter"] for one in scenes] == [1, 2, 3, 3]
    assert all(one["scene"] and one["summary"] for one in scenes)
    assert "When: Three days later" in run_kg("outline", "--story", story.name, "--timeline").stdout
    assert SECOND in run_kg("recap", "--story", story.name, "--at", 2).stdout
    assert "either the summary or --remove" in run_kg("set", "summary", 1, "--story", story.name).stderr


@pytest.mark.parametrize(
    ("scene", "text", "error", "message"),
    [
        (3, "Oren dies.", AmbiguousError, "has 2 scenes"),
        (9, "Oren dies.", NotFoundError, "no position"),
        (1, " ", BadInputError, "is empty"),
        (1, None, NotFoundError, "no summary"),
    ],
)
def test_a_bad_summary_is_refused(story, scene, text, error, message):
    with pytest.raises(error, match=message):
        story.set_summary(scene, text)


def test_a_summary_follows_its_scene_and_is_marked_once_that_changes(load):
    def own():
        return [(one.chapter, one.summary, one.outdated) for one in story.view().outline() if one.by_author]

    story = load(markdown(FIRST, SECOND))
    story.set_summary(2, "The ferry burns.")
    load(markdown(FIRST, "Rain fell all week.", SECOND))
    assert own() == [(3, "The ferry burns.", False)]
    load(markdown(FIRST, "Rain fell all week.", SECOND + " Nobody saw him."))
    assert own() == [(3, "The ferry burns.", True)]
    story.set_summary(3, "The ferry burns.")
    assert own() == [(3, "The ferry burns.", False)]
    story.set_summary(3, None)
    assert own() == []


def test_a_summary_comes_through_a_story_file_and_lapses_with_its_scene(story, load):
    copy = load(story.view().export())
    assert copy.view().outline()[1].summary.startswith("Oren, whom Ilsa")
    assert not copy.view().outline()[1].outdated
    copy.delete_scene(copy.view().outline()[1].scene)
    assert not any(one.by_author for one in copy.view().outline())
    assert "Oren, whom Ilsa" in repr(copy.lapsed())


def test_a_long_scene_is_covered_to_its_end_and_an_event_stands_for_its_stretch():
    def segment(n):
        text = "The tide came in again.".ljust(100)
        return Segment(n, "s", n, n * 100, n * 100 + 100, 0, 0, text, (), {}, (), 1 / (n + 1), False, (), ())

    weighed = weighed_segments(list(map(segment, range(300))))
    assert [one.number for one, _ in key_segments(weighed, [])] == list(range(0, 300, 30))
    assert key_segments(weighed, [(4000, 4100, 0.9)])[1][0].number == 40


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In March 1811, at ten o'clock, he left.", ["In March 1811", "ten o'clock"]),
        ("The next morning, and two weeks later.", ["The next morning", "two weeks later"]),
        ("They march for two weeks, and may rest.", []),
    ],
)
def test_stated_times(text, expected):
    assert [text[start:end] for start, end in time_spans(text)] == expected
