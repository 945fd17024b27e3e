"""Whatever a file holds, reading it gives a manuscript or one line that says what to do."""

import unicodedata

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from kg.formats.file_bytes import MAX_BYTES
from kg.formats.manuscripts import read_manuscript
from kg.model.errors import BadInputError
from kg.model.manuscript import PARAGRAPH_BREAK
from tests.manuscripts import read_manuscript_bytes

SENTENCE = "Zoë shut the gate, and the rain came on."
PIECES = [
    *("Chapter 1", "CHAPTER II.", "Part One", "Book II", "Prologue", "Epilogue", "Letter 1", "1", "2", "II."),
    *("1. The Ford", "2. The Mill", "CONTENTS", "THE END", "The Ford", "ILKA", "by Ann Author", "Title: X"),
    *(
        "# Ford",
        "## Mill",
        "### 1",
        "## Chapter 2",
        "# Contents",
        "---",
        "===",
        "* * *",
        "#",
        ">",
        "_a",
        "\t",
    ),
]
GAPS = st.sampled_from(["\n\n", "\n"])
NAMES = st.sampled_from(["book.txt", "book.md"])


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"", "a.txt: the file is empty. Check that it was saved"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "a.txt: the file is empty"),
        ("a.md", b"# One\n\n![map](map.png)", "a.md: there is no prose here"),
        ("a.txt", b"One.\n\x00\x01\x02\x89 and on", "a.txt: this is binary data, not text. Save"),
        ("a.txt", "Zoë\nZoë\n".encode() + b"\xe2\x80", "a.txt, line 3: a character is not valid"),
        ("a.txt", b"%PDF-1.7", "a.txt: this is a PDF, which Loregraph does not read. Save or export it as"),
        ("a.txt", b"{\\rtf1 Hello}", "a.txt: this is a rich text (RTF) file"),
        ("a.DOCX", b"PK\x03\x04", "a.DOCX: the file is damaged or incomplete. Save"),
        ("a.pages", b"PK\x03\x04", "a.pages: this is a Pages document"),
        ("a.epub", b"PK\x03\x04", "a.epub: the file is damaged or incomplete. Save"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "a.doc: this is a Word document in the old format, which"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "a.docx: this Word document has a password"),
        ("a.scrivx", b"<ScrivenerProject/>", "a.scrivx: this file alone has no text. Send"),
    ],
)
def test_refusals(name, data, message):
    with pytest.raises(BadInputError) as refusal:
        read_manuscript_bytes(name, data)
    assert str(refusal.value).startswith(message)


def test_a_missing_file(tmp_path):
    with pytest.raises(BadInputError, match=r"lost\.txt: there is no such file\. Check the name"):
        read_manuscript([tmp_path / "lost.txt"])


def test_the_size_limit():
    with pytest.raises(BadInputError, match="over the limit of 50 MB"):
        read_manuscript_bytes("a.txt", b"a" * (MAX_BYTES + 1))


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(
    name=NAMES,
    text=st.lists(st.sampled_from([*PIECES, SENTENCE]) | st.text(max_size=8)).map("\n\n".join),
    encoding=st.sampled_from(["utf-8", "utf-16", "cp1252"]),
    damage=st.tuples(st.integers(0, 200), st.integers(0, 20), st.binary(max_size=4)),
)
def test_damaged_input_gives_a_manuscript_or_a_clear_error(name, text, encoding, damage):
    data, (start, length, noise) = text.encode(encoding, errors="replace"), damage
    try:
        manuscript = read_manuscript_bytes(name, data[:start] + noise + data[start + length :])
    except BadInputError as error:
        assert str(error).startswith(name) and "\n" not in str(error)
        return
    assert manuscript.chapters
    for chapter in manuscript.chapters:
        assert chapter.title and chapter.scenes
        for scene in chapter.scenes:
            assert unicodedata.is_normalized("NFC", scene.text)
            assert len(scene.lines) == len(scene.text.split(PARAGRAPH_BREAK))


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(name=NAMES, lines=st.lists(st.tuples(st.sampled_from([*PIECES, *[SENTENCE] * 10]), GAPS)))
def test_no_sentence_is_lost_without_a_notice(name, lines):
    text = "".join(line + gap for line, gap in lines) + f"\n{SENTENCE}"
    manuscript = read_manuscript_bytes(name, text.encode())
    kept = "".join(
        chapter.title + "".join(f"{scene.title}{scene.text}" for scene in chapter.scenes)
        for chapter in manuscript.chapters
    )
    assert kept.count(SENTENCE) >= text.count(SENTENCE) or manuscript.notices
