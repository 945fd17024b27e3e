import pytest

from tests.formats.projects import (
    binder_item,
    docx,
    epub,
    longform,
    manuskript,
    odt,
    paragraph,
    read,
    run,
    scrivener,
)

ODT_STYLE = (
    '<style:style style:name="T1" style:family="text">'
    '<style:text-properties style:text-line-through-style="solid"/></style:style>'
)


def word(properties):
    struck = "".join(f"<r><rPr>{properties}</rPr><t>{text}</t></r>" for text in ("ne", "ver"))
    styles = '<style styleId="Cut"><rPr><strike/></rPr></style>'
    kept = '<r><rPr><strike val="0"/></rPr><t> fell.</t></r>'
    return docx(paragraph(run("It ") + struck + kept), styles=styles)


def rtf(text):
    return scrivener(binder_item("a", "A"), a=text)


def prose(manuscript):
    return [scene.text for chapter in manuscript.chapters for scene in chapter.scenes]


@pytest.mark.parametrize(
    "files",
    [
        word("<strike/>"),
        word("<dstrike/>"),
        word('<rStyle val="Cut"/>'),
        odt(
            '<text:p>It <text:span text:style-name="T1">never</text:span> fell.</text:p>', automatic=ODT_STYLE
        ),
        rtf(r"It {\strike never} fell."),
        rtf("It \n\\strike \\strikec0 never\\strike0\\striked0  fell."),
        rtf(r"{\stylesheet{\s1\strike Cut;}}It \striked1 ne{\i ver}\plain  fell."),
        epub({"a.xhtml": "<p>It <del>never</del> fell.</p>"}),
        {"a.html": "<p>It <s>ne<i>ver</i></s> fell.</p>"},
        {"a.html": "<style>i{text-decoration:line-through}</style><p>It fell <i>never</i>."},
        {"a.md": "It ~~never~~ fell."},
        {"a.md": "~~never~~\n\nIt fell <del>never</del>."},
        {"Index.md": longform("[A]"), "A.md": "It ~~never~~ fell."},
        manuskript({"0-A.md": ("A", "It ~~never~~ fell.")}),
    ],
)
def test_struck_text_is_left_out_with_a_notice(files):
    manuscript = read(files)
    assert prose(manuscript) == ["It fell."]
    assert any(notice.endswith('left out struck-through text: "never".') for notice in manuscript.notices)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It ~~never\nonce~~ fell.", ["It fell."]),
        ("It fell.\n\n~~*~~\n\nIt rose.", ["It fell.", "It rose."]),
        ("It ~~fell.\n\nIt rose~~.", ["It ~~fell.\n\nIt rose~~."]),
        ('"Hello~~" she sang. "Bye~~"', ['"Hello" she sang. "Bye"']),
    ],
)
def test_tildes_take_no_other_prose(text, expected):
    assert prose(read({"a.md": text})) == expected
