import pytest

from kg.model.errors import BadInputError
from tests.formats.projects import RAIN, odt, read, texts, zipped
from tests.manuscripts import read_manuscript_bytes


def p(text, style="Standard"):
    return f'<text:p text:style-name="{style}">{text}</text:p>'


def style(name, inside="", parent="Standard", family="paragraph"):
    named = f'style:name="{name}" style:family="{family}" style:parent-style-name="{parent}"'
    return f"<style:style {named}>{inside}</style:style>"


HIDDEN = '<style:text-properties text:display="none"/>'
STYLES = "".join(
    [
        style("Title"),
        style("Heading_20_1"),
        style("Note", HIDDEN),
        style("Note", HIDDEN, family="text"),
        style("Rule", '<style:paragraph-properties style:border-bottom="1pt solid #000"/>'),
    ]
)
AUTOMATIC = style("P1", parent="Heading_20_1") + style("P2", parent="Note") + style("P3", parent="Title")


def document(*paragraphs):
    return odt(*paragraphs, styles=STYLES, automatic=AUTOMATIC)


@pytest.mark.parametrize("heading", ['<text:h text:outline-level="1">{}</text:h>', p("{}", "P1")])
def test_headings_give_chapters_and_scenes(heading):
    scene = '<text:h text:outline-level="2">Dusk</text:h>'
    first = [heading.format("The ford"), p(RAIN), scene, p(RAIN), p("", "Rule"), p(RAIN)]
    manuscript = read(document(p("Rain", "P3"), *first, heading.format("The mill"), p(RAIN)))
    assert (manuscript.title, texts(manuscript)) == ("Rain", [("The ford", [RAIN] * 3), ("The mill", [RAIN])])


@pytest.mark.parametrize(
    "body",
    [
        p("It<text:s/><text:span>fell</text:span><text:tab/>hard."),
        p(f"It fell<text:note><text:note-body>{p('No.')}</text:note-body></text:note> hard."),
        p(f"It <office:annotation>{p('No.')}</office:annotation>fell hard."),
        p('It fell <text:span text:style-name="Note">not </text:span>hard.') + p("No.", "P2"),
        p(f"It fell hard.<drawing:frame>{p('No.')}</drawing:frame>"),
        f"<text:tracked-changes><text:deletion>{p('No.')}</text:deletion></text:tracked-changes>"
        + p("It <text:change-start/>fell<text:change-end/> hard."),
        f'<text:section text:display="none">{p("No.")}</text:section>'
        f"<text:list>{p('It fell hard.')}</text:list>",
        f"<text:table-of-content>{p('No.')}</text:table-of-content>" + p("It fell hard."),
    ],
)
def test_the_text_is_what_the_program_shows_with_changes_accepted(body):
    assert texts(read(document(body))) == [("book", ["It fell hard."])]


def test_a_flat_file_and_a_folder():
    flat = document(p(RAIN))["content.xml"]
    assert texts(read_manuscript_bytes("Ford.fodt", flat.encode())) == [("Ford", [RAIN])]
    folder = {"1 Ford.odt": zipped(document(p(RAIN))), "2 Mill.fodt": flat}
    assert texts(read(folder)) == [("Ford", [RAIN]), ("Mill", [RAIN])]


def test_a_password_is_named():
    locked = document() | {"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}
    with pytest.raises(BadInputError, match=r"a\.odt: this document has a password"):
        read(locked, "a.odt")
