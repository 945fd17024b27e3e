"""Empty paragraphs as scene breaks."""

import pytest

from tests.formats.projects import RAIN, binder_item, docx, epub, odt, paragraph, read, scrivener

LINES = {"p": RAIN, "_": "", "*": "* * *", ":": "She opened the letter and read:", "d": "Dear Ann,"}
FILES = {
    "docx": lambda lines: docx(*map(paragraph, lines)),
    "odt": lambda lines: odt(*(f"<text:p>{line}</text:p>" for line in lines)),
    "epub": lambda lines: epub({"a.html": "".join(f"<p>{line or '&#160;'}</p>" for line in lines)}),
    "scrivener": lambda lines: scrivener(binder_item("a", "A"), a="\\par ".join(lines)),
}


def scene_lengths(files):
    [chapter] = read(files).chapters
    return [len(scene.lines) for scene in chapter.scenes]


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        pytest.param("ppp_pp", [3, 2], id="one gap"),
        pytest.param("__ppp___pp__", [3, 2], id="space at the ends"),
        pytest.param("p_p_p_p", [4], id="a gap after every paragraph"),
        pytest.param("p_p_p__p_p", [3, 2], id="a gap wider than usual"),
        pytest.param("pp_p_pp_pp", [7], id="uneven spacing"),
        pytest.param("ppp_pp*ppp", [5, 3], id="scenes are marked otherwise"),
        pytest.param("ppp:_pp_ppp", [9], id="an introduced letter"),
        pytest.param("pppp_dpp_ppp", [10], id="a letter with a greeting"),
        pytest.param("pppp_p_pppp", [9], id="one paragraph set off"),
    ],
)
def test_a_gap_is_a_break_where_it_stands_out(format, layout, expected):
    assert scene_lengths(FILES[format]([LINES[sign] for sign in layout])) == expected


@pytest.mark.parametrize(
    "between",
    [
        paragraph('<r><br type="page"/></r>'),
        paragraph("<r><drawing/></r>"),
        paragraph("<del><r><delText>Cut.</delText></r></del>"),
        f"<tbl><tr><tc>{paragraph()}</tc></tr></tbl>",
    ],
)
def test_a_paragraph_with_no_words_need_not_be_a_gap(between):
    assert scene_lengths(docx(paragraph(RAIN) * 3, between, paragraph(RAIN) * 3)) == [6]
