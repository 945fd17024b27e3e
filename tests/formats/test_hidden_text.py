"""Text that the writer's own program does not show is left out."""

import pytest

from tests.formats.projects import RAIN, chat, docx, epub, odt, paragraph, read, run, texts
from tests.manuscripts import read_manuscript_bytes

SECRET = "Mara is the killer."


def scenes(manuscript):
    return [text for _, some in texts(manuscript) for text in some]


def styled_run(text, properties):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run(RAIN) + styled_run(SECRET, '<rStyle val="Note"/>')),
        paragraph(RAIN) + paragraph(SECRET, "Note"),
        paragraph(RAIN) + paragraph(SECRET, "Private"),
        paragraph(run(SECRET) + styled_run(RAIN, '<vanish val="0"/>'), "Note"),
        paragraph(RAIN, "Shown"),
    ],
)
def test_word_styles(body):
    styles = (
        '<style styleId="Note"><rPr><vanish/></rPr></style>'
        '<style styleId="Private"><basedOn val="Note"/></style>'
        '<style styleId="Shown"><basedOn val="Note"/><rPr><vanish val="false"/></rPr></style>'
    )
    assert scenes(read(docx(body, styles=styles))) == [RAIN]


@pytest.mark.parametrize(
    ("css", "markup"),
    [
        (".note { display: none }", f'<p class="a note">{SECRET}</p>'),
        (
            "h9, div#x > p { DISPLAY : NONE !important }",
            f'<div id="x"><p style="display:block">{SECRET}</p></div>',
        ),
        ("/* a */ span[lang] { visibility: hidden }", f'<p><span lang="en">{SECRET}</span></p>'),
        ("@media screen { .note { display: none } }", f'<p class="note">{SECRET}</p>'),
        ("p { display: none } p.story { display: block }", f"<p>{SECRET}</p>"),
        ("@media print { p { display: none } } p::before { display: none } p:odd( { }", ""),
        ("", f'<p style="color: red; Display: None">{SECRET}</p><div hidden>{SECRET}</div>'),
    ],
)
def test_style_sheets(css, markup):
    body = f'<p class="story">{RAIN}</p>{markup}'
    linked = epub({"a.html": f'<link rel="stylesheet" href="css/a%20b.css"/>{body}'}) | {
        "OPS/css/a b.css": css
    }
    assert scenes(read(linked)) == [RAIN]
    page = f"<html><head><style>{css}</style></head><body>{body}"
    assert scenes(read_manuscript_bytes("book.html", page.encode())) == [RAIN]


def test_a_style_sheet_that_another_imports():
    book = epub({"a.html": f'<link rel="stylesheet" href="a.css"/><p>{RAIN}</p><p class="n">{SECRET}</p>'})
    assert scenes(read(book | {"OPS/a.css": '@import url("b.css");', "OPS/b.css": ".n{display:none}"})) == [
        RAIN
    ]


def test_a_hidden_section_or_numbered_heading():
    section = f'<text:section text:is-hidden="true"><text:p>{SECRET}</text:p></text:section>'
    assert scenes(read(odt(f"<text:p>{RAIN}</text:p>", section))) == [RAIN]
    heading = paragraph(
        styled_run(SECRET, "<vanish/>"), "Heading1", '<numPr><numId val="1"/></numPr><rPr><vanish/></rPr>'
    )
    assert scenes(read(docx(paragraph(RAIN), heading, paragraph(RAIN)))) == [f"{RAIN}\n\n{RAIN}"]


def test_the_contents_may_point_to_a_hidden_heading():
    page = "".join(f'<h2 id="c{n}" hidden>Hidden</h2><p>{RAIN}</p>' for n in (1, 2))
    manuscript = read(epub({"a.html": page}, [("Ford", "a.html#c1"), ("Mill", "a.html#c2")]))
    assert texts(manuscript) == [("Ford", [RAIN]), ("Mill", [RAIN])]


@pytest.mark.parametrize(
    "markup",
    [
        f'<span style="display: none">{SECRET}</span>',
        f"<div hidden><div>{SECRET}</div>\n\n{SECRET}</div>",
        f'<style>.note {{ display: none }}</style><span class="note">{SECRET}</span>',
    ],
)
def test_html_in_markdown_and_chats(markup):
    assert scenes(read_manuscript_bytes("book.md", f"{RAIN} {markup}".encode())) == [RAIN]
    assert scenes(read_manuscript_bytes("a.jsonl", chat(("Ilka", f"{RAIN} {markup}")).encode())) == [RAIN]
