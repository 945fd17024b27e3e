import pytest

from tests.formats.projects import said, texts
from tests.manuscripts import read_manuscript_bytes

SCRIPT = """Title:
    _RAIN_
Author: Ann Author

FADE IN:

# Act One
= They meet.

INT. MILL - DAY #2-B#

ZOË oils the *wheel*. [[Which wheel?]]

ZOË (V.O.)
(softly)
Who is there?
[[Louder?]]
Come out.

@McCoy ^
Only me.

!SILENCE FALLS
on the mill.

CUT TO:
/*
EXT. WEIR - NIGHT
*/
.THE LOFT

...and up they go.
"""


def read(text, name="rain.fountain"):
    return read_manuscript_bytes(name, text.encode())


@pytest.mark.parametrize("name", ["rain.fountain", "RAIN.SPMD", "rain.txt"])
def test_scenes_sections_and_speakers(name):
    manuscript = read(SCRIPT, name)
    mill = "ZOË oils the wheel.|ZOË (V.O.)|(softly)|Who is there? Come out.|McCoy|Only me."
    mill += "|SILENCE FALLS on the mill."
    assert texts(manuscript) == [
        ("INT. MILL - DAY", [mill.replace("|", "\n\n")]),
        ("THE LOFT", ["...and up they go."]),
    ]
    scene = manuscript.chapters[0].scenes[0]
    assert said(scene) == [("Zoë", "Who is there? Come out."), ("McCoy", "Only me.")]
    assert (manuscript.title, manuscript.chapters[0].parts, scene.lines[:2]) == (
        "RAIN",
        ("Act One",),
        (12, 14),
    )


@pytest.mark.parametrize(
    ("line", "is_heading"),
    [
        ("int. mill", True),
        ("I/E CART", True),
        ("INT./EXT. CART", True),
        ("INTERIOR", False),
        ("!INT. MILL", False),
    ],
)
def test_what_heads_a_scene(line, is_heading):
    assert len(read(f"EXT. FORD\n\nRain.\n\n{line}\n\nMore rain.").chapters) == 1 + is_heading


def test_two_spaces_keep_a_speech_going():
    [chapter] = read("EXT. FORD\n\nMRS. O'NEIL\nWait.\n  \nNow go.").chapters
    assert said(chapter.scenes[0]) == [("Mrs. O'Neil", "Wait. Now go.")]


def test_a_screenplays_cues_give_its_speakers(library, story_name):
    library.import_data(SCRIPT, story=story_name, name="rain.fountain")
    speech = library.story(story_name).view().speech(1)
    assert [line.speaker.name for line in speech] == ["Zoë", "McCoy"]


@pytest.mark.parametrize(
    ("page", "title", "opening"),
    [
        ("Episode: 101\nTitle: Gate\nWritten by: Ann Lee", "Gate", []),
        ("Series: Gates\nEpisode: 101", None, []),
        ("Title: Gate\n\nAuthor: Ann Lee\n\nContact:\n    Ann Lee", "Gate", []),
        ("SUPER: Karn, 1805", None, ["Opening"]),
        ("One rule: never open it.", None, ["Opening"]),
    ],
)
def test_a_title_page_may_have_any_keys(page, title, opening):
    manuscript = read_manuscript_bytes("a.fountain", f"{page}\n\nINT. GATE\n\nMARA\nOpen it.".encode())
    assert (manuscript.title, [c.title for c in manuscript.chapters]) == (title, [*opening, "INT. GATE"])


@pytest.mark.parametrize("page", ["EPISODE: 101", "SHOW: Gate\nNUMBER: 101", "Episode: Who Goes There?"])
def test_a_title_page_in_capitals_or_with_a_question(page):
    manuscript = read_manuscript_bytes("a.fountain", f"{page}\n\nINT. GATE - DAY\n\nIt rains.".encode())
    assert [chapter.title for chapter in manuscript.chapters] == ["INT. GATE - DAY"]
