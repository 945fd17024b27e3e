"""What Word, Google Docs, Calibre, Obsidian, SillyTavern and Excel put into the files that they save."""

import io

import openpyxl
import pytest

from kg.canon.importing.incoming import load_data
from kg.model.errors import BadInputError
from tests.formats import projects
from tests.formats.projects import RAIN, binder_item, docx, paragraph, read, said, texts, workbook, zipped
from tests.lorebooks import card
from tests.manuscripts import read_manuscript_bytes

LONG = " ".join([RAIN] * 9)


def scenes(manuscript):
    [(_, found)] = texts(manuscript)
    return found


def cast(name, data):
    [(_, file)] = load_data(name, data).files
    return {entity.name: entity.properties for entity in file.entities}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ([paragraph("Z", properties='<framePr dropCap="drop"/>'), paragraph(RAIN[1:])], [RAIN]),
        (
            [paragraph(RAIN), paragraph('<r><sym font="Wingdings" char="F076"/></r>'), paragraph(RAIN)],
            [RAIN] * 2,
        ),
        ([paragraph(LONG, "Heading1"), paragraph(RAIN)], [f"{LONG}\n\n{RAIN}"]),
    ],
    ids=["drop cap", "symbol between scenes", "prose in a heading's style"],
)
def test_word(body, expected):
    assert texts(read(docx(paragraph("Chapter 1", "Heading1"), *body))) == [("Chapter 1", expected)]


def test_comments_in_a_google_docs_download_are_not_prose():
    text = f"{RAIN}[a][b] It was cold [sic].\n[a]Does Zoë die?\nI think so.\n[b]No."
    manuscript = read_manuscript_bytes("a.txt", text.encode())
    assert scenes(manuscript) == [f"{RAIN} It was cold [sic]."]
    assert manuscript.notices == ("a.txt: left out 2 comments at its end.",)


def test_a_lettered_list_is_not_taken_for_comments():
    text = f"{RAIN} She chose [a].\n\n[a] Run.\n\n[b] Hide."
    assert scenes(read_manuscript_bytes("a.txt", text.encode())) == [text]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("[[People/Zoë]] went to [[Karn#Gate]]. ^a1b2c3", "Zoë went to Karn."),
        (f"#draft #pov/zoe\n\n```dataview\nLIST FROM x\n```\n\n> [!quote]\n> {RAIN}", RAIN),
        ("Zoë {--died--}{++ran++} {~~up~>down~~} {==here==}{>>Sure?<<}.", "Zoë ran down here."),
        ("::: {.letter}\n[Zoë]{.smallcaps} ran.\n:::", "Zoë ran."),
        (f'---\n\n"first seen": 1\nnotes (old): x\n---\n{RAIN}', RAIN),
        (f"{RAIN}\n\n| Salt |\n|:--|\n\n{RAIN}", f"{RAIN}\n\n| Salt |\n\n{RAIN}"),
    ],
)
def test_the_markdown_of_obsidian_pandoc_and_editors(source, text):
    assert scenes(read_manuscript_bytes("a.md", source.encode())) == [text]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f'<p>{RAIN}<sup><a href="#n">1</a></sup><a href="#m"><sup>2</sup></a></p>', [RAIN]),
        (f'<p>{RAIN}<span style="display: none">Hidden.</span></p>', [RAIN]),
        (f'<p>{RAIN}</p><div><img src="a.png" alt="* * *"/></div><p>{RAIN}</p>', [RAIN, RAIN]),
    ],
)
def test_calibre(body, expected):
    assert scenes(read(projects.epub({"a.html": body}))) == expected


def test_scriveners_fonts_give_the_character_set_and_its_links_only_their_words():
    fonts = r"{\fonttbl\f0\fnil Palatino;{\f1\fnil\fcharset204{\*\panose 02}Times;}}"
    link = r'{\field{\*\fldinst{HYPERLINK "scrivcmt://A"}}{\fldrslt ran}}'
    files = projects.scrivener(binder_item("a", "A"), a=rf"{fonts}{{\f1 \'df\'ed\'e0 }}{link} home.")
    assert scenes(read(files)) == ["Яна ran home."]


@pytest.mark.parametrize(
    ("message", "text"),
    [
        (f"<think>{LONG * 99}</think>Come in.", "Come in."),
        ("Tobin should die.</think>Come in.", "Come in."),
        ("Come in.<think>Tobin should", "Come in."),
        ("_nods_ Come in &amp; sit.", "nods\n\nCome in & sit."),
    ],
    ids=["long reasoning", "no opening tag", "cut off", "underscores"],
)
def test_sillytavern(message, text):
    [scene] = read_manuscript_bytes("a.jsonl", projects.chat(("Ilka", message)).encode()).chapters[0].scenes
    assert (scene.text, said(scene)) == (text, [("Ilka", text.rpartition("\n")[2])])


def test_a_zipped_vault_with_markdown_links_a_board_and_an_unwritten_note():
    notes = {
        ".obsidian/app.json": "{}",
        "Zoë.md": "She lives in [the city](Far/Old%20Karn.md).",
        "Far/Old Karn.md": "A city.",
        "Tobin.md": "A miller.",
        "Board.md": "---\n\nkanban-plugin: board\n\n---\n- [ ] Kill Tobin",
        "Untitled 1.md": "",
    }
    [(_, file)] = load_data("a.zip", zipped({f"Vault/{name}": text for name, text in notes.items()})).files
    assert [entity.name for entity in file.entities] == ["Old Karn", "Tobin", "Zoë"]
    assert [fact.text for fact in file.facts] == ["is linked to Old Karn"]


def test_a_list_with_a_column_for_each_character():
    expected = {"Zoë": {"Age": "31", "Eyes": "green"}, "Tobin": {"Age": "60"}}
    assert cast("a.csv", "Name,Zoë,Tobin\nAge,31,60\nEyes,green,") == expected


def test_excels_errors_line_ends_and_hidden_sheets():
    sheets = {"Cast": [["Name", "Eyes"], ["Zoë_x000D_\nMarr", "#REF!"]], "Cut": [["Name"], ["Tobin"]]}
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook(**sheets))), io.BytesIO()
    book["Cut"].sheet_state = "hidden"
    book.save(saved)
    assert cast("a.xlsx", saved.getvalue()) == {"Zoë Marr": {}}
    assert load_data("a.xlsx", saved.getvalue()).notices == ["a.xlsx: skipped hidden sheets: Cut."]


@pytest.mark.parametrize("rows", [[*[[]] * 20_005, ["Zoë"]], [["Zoë", *"x" * 200]]], ids=["long", "wide"])
def test_cells_beyond_the_limits_are_not_lost_in_silence(rows):
    with pytest.raises(BadInputError, match="Cast: the sheet has over 20,000 rows or 200 columns"):
        cast("a.xlsx", workbook(Cast=[["Name"], *rows]))


def test_a_zipped_card():
    data = card(description="Tall.")
    assert cast("a.charx", zipped({"card.json": data, "assets/a.png": "x"})) == cast("a.json", data) != {}


@pytest.mark.parametrize(
    ("name", "data", "fix"),
    [
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx or CSV."),
        ("a.ods", zipped({"content.xml": "<a/>"}), "Save it as .xlsx or CSV."),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "Save it as .xlsx with no password."),
        ("a.fdx", b"<FinalDraft/>", "Export it as Fountain or plain text, and import that."),
        ("a.webp", b"RIFF\0\0", "export it as PNG or JSON."),
        ("a.xml", b'<?xml version="1.0"?><a>Hi.</a>', "or Markdown (.md), and import that."),
    ],
    ids=range(6),
)
def test_other_formats_are_told_what_to_be_saved_as(name, data, fix):
    with pytest.raises(BadInputError) as refusal:
        load_data(name, data)
    assert str(refusal.value).endswith(fix)
