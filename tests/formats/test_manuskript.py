import pytest

from kg.formats.detect import parse
from kg.formats.inputs import Input
from kg.formats.manuscripts import read_manuscript
from kg.model.errors import BadInputError
from tests.formats.projects import RAIN, manuskript, read, texts, written, zipped

SHEET = f"""\
Name:                Zoë
ID:                  0
Importance:          2
Full Summary:        Zoë is the daughter of Queen Ysolde.
{" " * 21}
                     Nobody knows.
Color:               #ff0000
Eyes:                green
"""
WORLD = "<opml><body>{}</body></opml>".format(
    '<outline name="Places"><outline name="Karn" description="On a hill."/></outline>'
)
PROJECT = manuskript(
    {
        "0-One/folder.txt": ("Chapter 1", ""),
        "0-One/2-Quay.md": (
            "Quay",
            f"*{RAIN}*",
            "POV:            0",
            "notes:          Kill him.\n   Or not.",
        ),
        "0-One/3-Old.md": ("Old try", "Corwin died.", "compile:        0"),
        "0-One/10-Slip.md": ("Slip", "Note: it stopped."),
        "1-Cut/folder.txt": ("Cut", "", "compile:        0"),
        "1-Cut/0-Storm.md": ("Storm", "Corwin drowned.", "compile:        2"),
        "2-Two.md": ("Chapter 2", RAIN),
    },
    **{"characters/0-Zo-.txt": SHEET, "world.opml": WORLD},
)
CHAPTERS = [("Chapter 1", [RAIN, "Note: it stopped."]), ("Chapter 2", [RAIN])]


def test_the_outline_is_read_as_it_would_compile():
    manuscript = read(PROJECT, "Rain.msk")
    assert (manuscript.title, texts(manuscript)) == ("Rain", CHAPTERS)
    assert manuscript.notices == ("Rain.msk: left out what is not to be compiled: Old try, Cut.",)
    quay = manuscript.chapters[0].scenes[0]
    assert (quay.voices.viewpoint, quay.file, quay.lines) == ("Zoë", "outline/0-One/2-Quay.md", (7,))


def test_sheets_are_lore():
    lore = parse(Input("Rain.msk", zipped(PROJECT))).story_file
    assert [(e.name, e.type, e.synopsis, e.properties) for e in lore.entities] == [
        ("Zoë", "character", "Zoë is the daughter of Queen Ysolde.\n\nNobody knows.", {"Eyes": "green"}),
        ("Karn", "location", "On a hill.", {}),
    ]
    assert {fact.text for fact in lore.facts} == {"has green eyes", "is the daughter of Queen Ysolde"}


@pytest.mark.parametrize("given", ["Rain", "Rain.msk", "."])
def test_a_project_saved_as_a_folder(tmp_path, given):
    written(tmp_path, {"Rain.msk": "1"} | {f"Rain/{name}": text for name, text in PROJECT.items()})
    assert texts(read_manuscript([tmp_path / given])) == CHAPTERS


def test_the_main_file_alone_says_what_is_missing(tmp_path):
    with pytest.raises(BadInputError, match="Give the folder of the same name"):
        read_manuscript([written(tmp_path, {"Rain.msk": "1"}) / "Rain.msk"])
