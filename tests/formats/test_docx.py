import pytest

from kg.formats.manuscripts import read_manuscript
from kg.model.errors import BadInputError
from tests.formats.projects import RAIN, docx, paragraph, read, run, texts, written, zipped

STYLES = (
    '<style styleId="berschrift1"><name val="heading 1"/></style>'
    '<style styleId="Mine"><name val="Mine"/><basedOn val="berschrift1"/></style>'
    '<style styleId="Outlined"><name val="Outlined"/><pPr><outlineLvl val="0"/></pPr></style>'
)
OFFICE = "urn:schemas-microsoft-com:office:office"
COVER = [
    "Ann Author",
    "12 Mill Rd.",
    "(555) 010-0199",
    "ann@example.com",
    "About 900 words.",
    "RAIN",
    "by Ann Author",
]


@pytest.mark.parametrize("style", ["Heading1", "berschrift1", "Mine", "Outlined", "Title"])
def test_heading_styles_give_chapters(style):
    body = [
        paragraph("At the ford", style),
        paragraph(RAIN),
        paragraph("At the mill", style),
        paragraph(RAIN),
    ]
    assert texts(read(docx(*body, styles=STYLES))) == [("At the ford", [RAIN]), ("At the mill", [RAIN])]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            ["Chapter One", RAIN, "#", RAIN, "Chapter Two", RAIN, "END"],
            [("Chapter One", [RAIN, RAIN]), ("Chapter Two", [RAIN])],
        ),
        ([RAIN, "#", RAIN], [("RAIN", [RAIN, RAIN])]),
    ],
)
def test_standard_manuscript_format(body, expected):
    manuscript = read(docx(*map(paragraph, [*COVER, "", *body])))
    assert (manuscript.title, texts(manuscript)) == ("RAIN", expected)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            paragraph(f"{run('It ')}<del><r><delText>never </delText></r></del><ins>{run('fell.')}</ins>"),
            "It fell.",
        ),
        (
            paragraph(f"<moveFrom>{run('Go. ')}</moveFrom>{run('Stay. ')}<moveTo>{run('Go.')}</moveTo>"),
            "Stay. Go.",
        ),
        (paragraph("It ", properties="<rPr><del/></rPr>") + paragraph("fell."), "It fell."),
        (
            paragraph(f"{run('It fell.')}<r><commentReference/><drawing>{paragraph('Box')}</drawing></r>"),
            "It fell.",
        ),
        (paragraph(f"{run('It fell.')}<r><rPr><vanish/></rPr><t> Fix this.</t></r>"), "It fell."),
        (paragraph("<r><t>It</t><br/><t>fell.</t><br/><t>It rose.</t></r>"), "It fell.\n\nIt rose."),
        (paragraph("Zoe\u0308\u00a0fell."), "Zoë fell."),
        (
            paragraph("The Ford 3", "TOC1") + f"<tbl><tr><tc>{paragraph('It fell.')}</tc></tr></tbl>",
            "It fell.",
        ),
    ],
)
def test_the_text_is_what_word_shows_with_changes_accepted(body, expected):
    assert texts(read(docx(body) | {"word/comments.xml": paragraph("Why?")})) == [("book", [expected])]


@pytest.mark.parametrize(
    "first",
    [
        paragraph(RAIN, properties='<pBdr><bottom val="dotted"/></pBdr>'),
        paragraph(RAIN) + paragraph(f'<r xmlns:o="{OFFICE}"><pict><rect o:hr="t"/></pict></r>'),
    ],
)
def test_a_rule_is_a_scene_break(first):
    assert texts(read(docx(first, paragraph(RAIN)))) == [("book", [RAIN, RAIN])]


def test_a_lesser_heading_stays_inside_its_chapter():
    body = [
        paragraph("Chapter 1", "Heading1"),
        paragraph(RAIN),
        paragraph("Appendix A", "Heading2"),
        paragraph(RAIN),
    ]
    assert texts(read(docx(*body))) == [("Chapter 1", [RAIN, RAIN])]


def test_a_folder_of_documents(tmp_path):
    written(tmp_path, dict.fromkeys(["10 Mill.DOCX", "2 Ford.docx"], zipped(docx(paragraph(RAIN)))))
    assert texts(read_manuscript([tmp_path])) == [("Ford", [RAIN]), ("Mill", [RAIN])]


@pytest.mark.parametrize(
    "inclusion", ["<altChunk/>", "<p><subDoc/></p>", '<p><OLEObject ProgID="Word.Document.12"/></p>']
)
def test_text_in_another_file_is_not_dropped_silently(inclusion):
    with pytest.raises(BadInputError, match="some of its text is in an embedded or linked file"):
        read(docx(paragraph(RAIN), inclusion))
