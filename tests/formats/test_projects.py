import pytest

from kg.canon.importing.incoming import load_data, load_paths
from kg.formats.detect import parse
from kg.formats.inputs import Input
from kg.formats.manuscripts import read_manuscript
from kg.model.errors import BadInputError
from tests.formats.projects import RAIN, binder_item, novelwriter, read, scrivener, texts, written, zipped

item = binder_item


def outline(manuscript):
    return [(*c.parts, c.title, [scene.title for scene in c.scenes]) for c in manuscript.chapters]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([item("a", "Ford"), item("gone", "Mill")], [("Ford", ["Ford"]), ("Mill", [None])]),
        ([item("x", "Ford", item("a", "A", item("b", "B")), item("c", "C"))], [("Ford", ["A", "B"])]),
        ([item("x", "Water", item("y", "Ford", item("a", "A")))], [("Water", "Ford", ["A"])]),
        ([item("x", "Part One", item("a", "Ford"))], [("Part One", "Ford", ["Ford"])]),
        ([item("x", "Chapter 1", item("y", "Extra", item("a", "A")))], [("Chapter 1", ["A"])]),
        ([item("x", "Ford", item("a", "A"), item("b", "B", ticked=False), ticked=False)], [("Ford", ["A"])]),
        ([], []),
    ],
)
def test_scriveners_binder_gives_the_structure(items, expected):
    assert outline(read(scrivener(*items, a="It fell.", b="It rose."))) == expected


@pytest.mark.parametrize(
    ("rtf", "expected"),
    [
        (r"<$Scr_Ps::0>Zo\'eb fell.<!$Scr_Ps::0>\par It rose.", "Zoë fell.\n\nIt rose."),
        (r'It {\field{\*\fldinst{HYPERLINK "scrivcmt://1"}}{\fldrslt fell}}.', "It fell."),
        (r"It \{\\Scrv_annot \\color=\{\\R=1\} \\text=Really?\\end_Scrv_annot\}fell.", "It fell."),
        (r"It fell \u-10180?\u-8409?.", "It fell 🌧."),
        ("Chapter One\\\nIt fell.", "It fell."),
    ],
)
def test_scriveners_markup_is_not_prose(rtf, expected):
    assert texts(read(scrivener(item("x", "Ford", item("a", "A")), a=rtf))) == [("Ford", [expected])]


@pytest.mark.parametrize("given", ["Rain.scriv", "Rain.scriv/Rain.scrivx", "backup.zip"])
def test_a_scrivener_2_project_as_a_folder_a_binder_or_a_backup(tmp_path, given):
    draft = item("1", "Ford", item("a", "A", id_name="ID"), id_name="ID")
    files = {
        f"Rain.scriv/{k}": v for k, v in scrivener(draft, path="Files/Docs/{}.rtf", a="It fell.").items()
    }
    written(tmp_path, files | {"backup.zip": zipped(files)})
    assert texts(read_manuscript([tmp_path / given])) == [("Ford", ["It fell."])]


def test_novelwriters_headings_give_the_structure():
    files = novelwriter(
        "12 Mill Road, by the weir.\n\n#! Rain\n\n>> A novel. <<",
        "# Water",
        "## Ford\n@pov: Zoë",
        f"### Gate\n% Fix this.\n{RAIN}\n#### Later\nIt [b]fell[/b].[footnote:f1]",
        "### Cut\nIt snowed.",
        "###! Weir\n@pov: Tobin\n_It_ rose.\n##! Between\nIt stopped.",
        characters="# Zoë Varn\n@tag: Zoë\n%Short: A ferrywoman.",
        inactive=[4],
    )
    manuscript = read(files)
    assert outline(manuscript) == [("Water", "Ford", ["Gate", "Weir"]), ("Water", "Between", [None])]
    assert [chapter.numbered for chapter in manuscript.chapters] == [True, False]
    assert [(scene.text, scene.voices.viewpoint) for scene in manuscript.chapters[0].scenes] == [
        (f"{RAIN}\n\nIt fell.", "Zoë Varn"),
        ("It rose.", "Tobin"),
    ]
    [(_, file)] = load_data("rain.zip", zipped(files)).files
    assert [(e.name, e.aliases, e.synopsis) for e in file.entities] == [
        ("Zoë Varn", ("Zoë",), "A ferrywoman.")
    ]


def test_novelwriters_scenes_are_chapters_if_it_has_no_others():
    assert texts(read(novelwriter(f"### Ford\n{RAIN}\n### Mill\n{RAIN}"))) == [
        ("Ford", [RAIN]),
        ("Mill", [RAIN]),
    ]


def test_the_format_can_be_named(tmp_path):
    path = written(tmp_path, {"a.txt": f".FORD\n\n{RAIN}"}) / "a.txt"
    assert [chapter.title for _, chapter in load_paths([path], "Fountain").chapters] == ["FORD"]
    with pytest.raises(BadInputError, match=r'no format called "word"\. Use .*docx'):
        load_paths([path], "word")


def test_scriveners_character_and_place_sheets_are_lore():
    blank = r"Character Name\par Occupation:\par Goal:"
    files = scrivener(
        item("a", "Ford"),
        a=RAIN,
        t=blank,
        u=blank,
        z=r"Character Name\par Occupation: Ferrywoman\par Goal:\par She fears the weir.",
        o=r"Oren Tam\par Goal:",
    )
    cast = (
        item("z", "Zoë", item("n", "Backstory")).replace("Folder", "Text"),
        item("u", "Sketch"),
        item("o", "Sketch"),
    )
    folders = (
        item("c", "Main Characters", *cast),
        item("p", "Places", item("m", "Karn")),
        item("r", "Character research", item("w", "Ferries")),
        item("s", "Character", item("t", "Sketch")),
        item("d", "Cast", item("e", "Cut")).replace("Folder", "TrashFolder"),
    )
    rest = f"{''.join(folders)}</Binder><TemplateFolderUUID>s</TemplateFolderUUID>"
    files["Rain.scrivx"] = files["Rain.scrivx"].replace("</Binder>", rest)
    lore = parse(Input("Rain.zip", zipped(files))).story_file
    found = [(entity.name, entity.type) for entity in lore.entities]
    assert found == [("Zoë", "character"), ("Oren Tam", "character"), ("Karn", "location")]
    written_out = lore.model_dump_json()
    assert "Ferrywoman" in written_out
    assert "She fears the weir." in written_out
    assert "Goal" not in written_out
