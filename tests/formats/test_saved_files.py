"""The same story, saved as people save it, reads the same."""

import textwrap
import unicodedata

import pytest

from kg.formats.decoding import decode
from tests.formats.projects import zipped
from tests.manuscripts import read_manuscript_bytes

PARAGRAPHS = [
    "Zoë left the café before the rain began, and took the long road by the mill because she "
    "did not want to meet anybody who would ask about the letter.",
    "“You’re late,” said Bram.",
    "“I know.”",
    "He held the gate for her — he always did — and they went up through the orchard together "
    "without saying anything more about it until the house came in sight.",
]
CLEAN = "\n\n".join(["Chapter 1", *PARAGRAPHS, "Chapter 2", *PARAGRAPHS])


def read(data, name="book.txt"):
    chapters = read_manuscript_bytes(name, data).chapters
    return [(chapter.title, [scene.text for scene in chapter.scenes]) for chapter in chapters]


def laid_out(gap, width=1000, indent=""):
    body = gap.join(textwrap.fill(text, width, initial_indent=indent) for text in PARAGRAPHS)
    return gap.join(["Chapter 1", body, "Chapter 2", body])


EXPECTED = [(title, ["\n\n".join(PARAGRAPHS)]) for title in ("Chapter 1", "Chapter 2")]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(encoding):
    assert read(CLEAN.encode(encoding)) == EXPECTED


@pytest.mark.parametrize("name", ["book.txt", "BOOK.TXT", "Book.MD", "book"])
@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CLEAN.replace("\n", "\r\n"), id="crlf"),
        pytest.param(CLEAN.replace("\n", "\r"), id="cr"),
        pytest.param(CLEAN.replace("\n\n", "\u2029"), id="paragraph separators"),
        pytest.param(CLEAN.replace("Chapter", "\fChapter") + "\x1a", id="page breaks"),
        pytest.param(CLEAN.replace("\n", " \t\n"), id="trailing spaces"),
        pytest.param(CLEAN.replace(" ", "\u00a0"), id="non-breaking spaces"),
        pytest.param(CLEAN.replace("orchard", "or\u00adchard"), id="soft hyphens"),
        pytest.param(CLEAN.replace("Chapter 2", "\x1b[32mChapter 2\x1b[0m"), id="terminal colours"),
        pytest.param(unicodedata.normalize("NFD", CLEAN), id="decomposed accents"),
        pytest.param(laid_out("\n"), id="single line breaks"),
        pytest.param(laid_out("\n", indent="\t"), id="tabs"),
        pytest.param(laid_out("\n\n", width=60), id="wrapped"),
        pytest.param(laid_out("\n", width=60, indent="    "), id="wrapped and indented"),
        pytest.param(laid_out("\n", width=70), id="wrapped with no gaps"),
        pytest.param(laid_out("\n\n", width=60).replace("\n", "\n\n"), id="double spaced"),
    ],
)
def test_layouts(text, name):
    assert read(text.encode(), name) == EXPECTED


def test_a_sentence_on_each_line_is_still_one_paragraph():
    text = "It rained.\nShe ran.\n\nIt stopped.\nShe walked."
    assert read(text.encode(), "b.md") == [("b", ["It rained. She ran.\n\nIt stopped. She walked."])]


def test_emphasis_goes_from_plain_text_too():
    assert read(b"She _would\nnot_ go *there*.") == [("book", ["She would not go there."])]


def test_each_paragraph_keeps_its_file_and_line():
    scene = read_manuscript_bytes("book.txt", laid_out("\n\n", width=60).encode()).chapters[0].scenes[0]
    assert (scene.file, scene.lines) == ("book.txt", (3, 7, 9, 11))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["Zoë", "“No.”", "It’s £5", "What have you been, ÉMILE?", "Name,Age\nÞór,3×4"]
)
def test_a_short_text_is_not_taken_for_another_encoding(text, encoding):
    assert decode("book.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Łucja wyszła z domu, żeby zobaczyć, czy już świta nad rzeką."),
        ("cp1251", "Анна вышла из дома и долго смотрела на реку."),
        ("koi8-r", "Анна вышла из дома и долго смотрела на реку."),
        ("cp932", "彼女は家を出て、長いあいだ川を見ていた。"),
    ],
)
def test_other_encodings_are_read(encoding, text):
    assert decode("book.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize("name", ["book.txt", "book.twee"])
@pytest.mark.parametrize("is_zipped", [False, True])
def test_only_a_guessed_encoding_gets_a_notice_with_a_word_to_check(name, is_zipped):
    def notices(encoding):
        data = ":: Start\nThen Zoë came home.".encode(encoding)
        return read_manuscript_bytes(*("a.zip", zipped({name: data})) if is_zipped else (name, data)).notices

    assert notices("utf-8") == notices("utf-16") == ()
    assert notices("cp1252") == (
        f'The encoding was guessed for {name} (Windows-1252, as in "Zoë"). '
        "If letters look wrong, save as UTF-8.",
    )
