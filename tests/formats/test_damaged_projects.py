import io
import re
import unicodedata
import zipfile

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from kg.canon.importing.incoming import load_data
from kg.formats import trees
from kg.formats.manuscripts import read_manuscript
from kg.model.errors import BadInputError
from tests.formats import projects
from tests.formats.projects import RAIN, binder_item, docx, paragraph, read, texts, written, zipped
from tests.lorebooks import card

CAST = zipfile.ZipFile(io.BytesIO(projects.workbook(Cast=[["Name", "Eyes"], ["Zoë", "green"]])))
WORKBOOK = {name: CAST.read(name) for name in CAST.namelist() if "theme" not in name}
PACKAGED = {
    "docx": docx(paragraph("Chapter 1", "Heading1"), paragraph(RAIN), styles='<style styleId="a"/>'),
    "epub": projects.epub(
        {"a.html": f'<h1 id="x">Ford</h1><p>{RAIN}</p>'}, [("A", "a.html#x"), ("B", "a.html")]
    ),
    "scrivener": projects.scrivener(
        binder_item("x", "Ford", binder_item("a", "A")), a=r"Zo\'eb \u8212? fell."
    ),
    "novelwriter": projects.novelwriter(f"## Ford\n### Gate\n@pov: Zo\n{RAIN}", characters="# Zo\n@tag: Zo"),
    "obsidian": {
        "i.md": projects.longform("[a]"),
        "a.md": RAIN,
        "Zo.md": "---\naliases: [Z]\nb: '[[a]]'\n---\nHi.",
    },
}
TEXTS = {
    "fountain": f"Title: Rain\n\n# One\n\nINT. MILL\n\nZOË\n(low)\n{RAIN}\n\n> CUT TO:",
    "chat": projects.chat(("Ilka", f"*waves* {RAIN}"), ("Tobin", '"No," I say.')),
}
# Small enough for a few tries to reach every part: (format, its one text or its members)
OTHERS = {
    "epub 2": ("epub", projects.epub({"a.html": f"<p>{RAIN}</p>"}, [("A", "a.html"), ("B", "a.html#x")], 2)),
    "folder": ("folder", {"1.md": f"---\ntitle: A\n---\n[{RAIN}](a) {{++b++}}", "2.txt": "A.[a]\n[a]B"}),
    "odt": ("odt", projects.odt(f'<text:h text:style-name="a">Ford</text:h><text:p>{RAIN}</text:p>')),
    "manuskript": (
        "manuskript",
        projects.manuskript({"0-a/0-b.md": ("B", RAIN, "POV: 0")}, **{"characters/0.txt": "Name: Zo\nID: 0"}),
    ),
    "html": ("html", f"<style>p.a>b:not(i){{display:none}}</style><h1>A</h1><p style='a:b'>{RAIN}</p>"),
    "xlsx": ("xlsx", WORKBOOK),
    "charx": ("card", {"card.json": card(description="{{char}} is tall.")}),
    "csv on its side": ("csv", "Name,Zoë,Tobin\nAge,3,4\nEyes,green,"),
    "sugarcube": ("twee", ":: Start\n<<if $a>>A. <<include 'B'>><<else>>B.<</if>>\n:: B\n[[Start]] C."),
    "harlowe": ("twee", ":: Start\n(if: $a)[A. (display: 'B')](else:)[=B.\n:: B\n[[Start]] C."),
    "chapbook": ("twee", ":: Start\na: 1\n--\n[if a]\nA {a}.\n[else]\nB. {link to: 'Start'}"),
    "snowman": ("twee", ":: Start\n<% if (s.a) { %>A.<% } else { %>B.<% } %>"),
}
MARKS = [*'<>/"{}[]\\*&#@:.-!^(\n ', "\\u", "\\ud800", "&#0;", "<![", "\\bin", "\\uc", "null", "../", "\n\n"]
NOISE = st.binary(max_size=3) | st.lists(st.sampled_from(MARKS), max_size=3).map(
    lambda m: "".join(m).encode()
)
DAMAGE = st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 12), NOISE), min_size=1, max_size=3)


def damaged(content, damage):
    data = content.encode() if isinstance(content, str) else content
    for place, length, noise in damage:
        start = place % (len(data) + 1)
        data = data[:start] + noise + data[start + length :]
    return data


def check(data, format):
    try:
        incoming = load_data("book", data, format)
    except BadInputError as error:
        assert re.match(r"book|\w+\.(?:md|txt)", str(error)) and "\n" not in str(error)
        return
    for scene in (scene for _, chapter in incoming.chapters for scene in chapter.scenes):
        assert unicodedata.is_normalized("NFC", scene.text.encode().decode())
        assert len(scene.lines) == (len(scene.text.split("\n\n")) if scene.text else 0)
        assert all(0 <= start <= end <= len(scene.text) for start, end, _ in scene.voices.speech or ())


@pytest.mark.parametrize("format", PACKAGED)
@seed(1)
@settings(max_examples=120, deadline=None, database=None)
@given(member=st.integers(0, 9), damage=DAMAGE, named=st.booleans())
def test_a_damaged_member_or_archive_gives_a_result_or_a_clear_error(format, member, damage, named):
    files = PACKAGED[format]
    name = list(files)[member % len(files)]
    check(zipped(files | {name: damaged(files[name], damage)}), format if named else None)
    check(damaged(zipped(files), damage), format if named else None)


@pytest.mark.parametrize("format", TEXTS)
@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(damage=DAMAGE)
def test_damaged_text_gives_a_result_or_a_clear_error(format, damage):
    check(damaged(TEXTS[format], damage), format)


@pytest.mark.parametrize(("format", "content"), OTHERS.values(), ids=OTHERS)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(member=st.integers(0, 9), damage=DAMAGE)
def test_damage_to_the_other_forms_gives_a_result_or_a_clear_error(format, content, member, damage):
    if isinstance(content, str):
        check(damaged(content, damage), format)
    else:
        name = list(content)[member % len(content)]
        check(zipped(content | {name: damaged(content[name], damage)}), format)


@pytest.mark.parametrize("format", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_text_formats_as_they_are_saved(format, encoding, line_end):
    saved = TEXTS[format].replace("\n", line_end).encode(encoding)
    assert load_data("a", saved, format).chapters == load_data("a", TEXTS[format], format).chapters


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"word/document.xml": '<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>'}, "defines XML entities"),
        ({"word/document.xml": "<a>" * 300 + "</a>" * 300}, "nested over 200 deep"),
        (projects.epub({"a.html": "<div>" * 300}), "nested over 200 deep"),
        (projects.epub({"a.html": f"<p>{RAIN}<!-- <p>{RAIN}"}), "the markup is damaged"),
        (WORKBOOK | {"xl/workbook.xml": "<a>" * 300}, "workbook.xml: the XML is nested over 200 deep"),
        (projects.scrivener(binder_item("a", "A"), a="{" * 300), "rich text is nested over 200 deep"),
        ({"a/" * 33 + "b.md": RAIN}, "folders are nested over 32 deep"),
        ({"Zo.md": f"---\na: {'[' * 30}\n---\n"}, "Zo.md: its YAML is nested over 20 deep"),
        (
            {"a.tw": ":: Start\n" + "<<if $a>>" * 101},
            'line 2: the macros in "Start" are nested over 100 deep',
        ),
        ({"a.tw": ":: Start\n" + "(if: " * 102}, "nested over 100 deep"),
        ({"a.tw": ":: Start\n" + "(if: $a)[" * 101}, "nested over 100 deep"),
        ({"word/document.xml": b" " * (trees.MAX_BYTES + 1)}, "unpacks to over the limit of 50 MB"),
        ({"Index/Document.iwa": "x"}, r"Save or export it as Word \(\.docx\)"),
    ],
)
def test_refused_content(files, message):
    with pytest.raises(BadInputError, match=message):
        read(files)


@pytest.mark.parametrize("depth", [65, 100_000])
@pytest.mark.parametrize("format", ["chat", "lorebook", "card", "novelai", "json"])
def test_deep_json_is_refused(format, depth):
    with pytest.raises(BadInputError, match="too deeply nested, over 64 levels"):
        load_data("a", '{"mes": "", "name": ' + "[" * depth + "]" * depth + "}", format)


def test_a_pile_of_accents_is_cut_short():
    [(_, [text])] = texts(read({"a.txt": "It was x" + "\u0301\u0323" * 100 + "."}))
    assert text == "It was x" + "\u0323" * 15 + "\u0301" * 15 + "."


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_ENTRIES", "over 0 files"),
        ("MAX_UNPACKED_MEGABYTES", "limit of 0 MB"),
        ("MAX_FOLDER_DEPTH", "over 0 deep"),
    ],
)
def test_limits(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(trees, limit, 0)
    with pytest.raises(BadInputError, match=message):
        read_manuscript([written(tmp_path, PACKAGED["scrivener"])])


def test_compression_that_cannot_be_bounded_is_refused():
    with pytest.raises(BadInputError, match="unusual compression"):
        load_data("a.docx", zipped(PACKAGED["docx"], zipfile.ZIP_BZIP2))


def test_nothing_outside_the_project_is_read(tmp_path):
    index = projects.longform("[a, ../secret, link]")
    written(tmp_path, {"secret.md": "Private.", "book/i.md": index, "book/a.md": RAIN})
    (tmp_path / "book" / "link.md").symlink_to(tmp_path / "secret.md")
    manuscript = read_manuscript([tmp_path / "book"])
    assert texts(manuscript) == [("a", [RAIN]), ("../secret", [""]), ("link", [""])]
    assert "scenes that are missing: ../secret, link." in manuscript.notices[0]
