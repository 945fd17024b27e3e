import pytest

from tests.formats.projects import RAIN, docx, odt, paragraph, read, run, texts

SIGN = "The ferry is closed."
END = "She went home."
COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
WORD_BOX = f"<txbxContent>{paragraph(SIGN)}</txbxContent>"
SAVED_TWICE = (
    f'<m:AlternateContent xmlns:m="{COMPATIBILITY}"><m:Choice><drawing>{WORD_BOX}</drawing></m:Choice>'
    f"<m:Fallback><pict>{WORD_BOX}</pict></m:Fallback></m:AlternateContent>"
)
FRAME = f"<drawing:frame><drawing:text-box><text:p>{SIGN}</text:p></drawing:text-box></drawing:frame>"


@pytest.mark.parametrize(
    "files",
    [
        docx(paragraph(f"<r>{SAVED_TWICE}</r>{run(RAIN)}"), paragraph(END)),
        docx(paragraph(f"{run(RAIN)}<r><pict>{WORD_BOX}</pict></r>"), paragraph(END)),
        odt(f"<text:p>{FRAME}{RAIN}</text:p><text:p>{END}</text:p>"),
    ],
)
def test_a_box_is_read_once_after_the_paragraph_that_anchors_it(files):
    manuscript = read(files)
    assert texts(manuscript) == [("book", [f"{RAIN}\n\n{SIGN}\n\n{END}"])]
    assert manuscript.chapters[0].scenes[0].lines == (1, 1, 2)
    assert [SIGN in notice for notice in manuscript.notices] == [True]


@pytest.mark.parametrize(
    "box",
    [
        f"<del><r>{SAVED_TWICE}</r></del>",
        f"<r><rPr><vanish/></rPr>{SAVED_TWICE}</r>",
        f"<r><pict><txbxContent>{paragraph(SIGN, 'Caption')}</txbxContent></pict></r>",
    ],
)
def test_a_deleted_or_hidden_box_and_a_caption_are_not_story(box):
    assert texts(read(docx(paragraph(run(RAIN) + box)))) == [("book", [RAIN])]


def test_a_box_that_is_anchored_to_a_page_is_named_as_left_out():
    manuscript = read(odt(f"{FRAME}<text:p>{RAIN}</text:p>"))
    assert texts(manuscript) == [("book", [RAIN])]
    assert [SIGN in notice and "left out" in notice for notice in manuscript.notices] == [True]
