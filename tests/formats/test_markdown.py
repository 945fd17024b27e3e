from itertools import pairwise

import pytest
from markdown_it import MarkdownIt

from tests.manuscripts import read_manuscript_bytes


def read(text, name="book.md"):
    return read_manuscript_bytes(name, text.encode())


def shape(manuscript):
    return [(*chapter.parts, chapter.title, len(chapter.scenes)) for chapter in manuscript.chapters]


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["# Ford", "## Dawn", "## Dusk", "# Mill"], [("Ford", 3), ("Mill", 1)]),
        (["# Book\n## Ford", "### Dusk", "## Mill"], [("Ford", 2), ("Mill", 1)]),
        (["# Book\n# Ford", "# Mill"], [("Ford", 1), ("Mill", 1)]),
        (["#Chapter 1", "## Chapter 2 ##"], [("Chapter 1", 1), ("Chapter 2", 1)]),
        (["**Chapter 1**", "**Chapter 2**"], [("Chapter 1", 1), ("Chapter 2", 1)]),
        (["Ford\n====", "Dusk\n----", "Mill\n===="], [("Ford", 2), ("Mill", 1)]),
        (["# Part One\n## Ford", "## Mill"], [("Part One", "Ford", 1), ("Part One", "Mill", 1)]),
        (
            ["# Ice\n## Chapter 1", "# Fire\n## Chapter 2"],
            [("Ice", "Chapter 1", 1), ("Fire", "Chapter 2", 1)],
        ),
        (["# Ford\n## 1", "## 2", "# Mill\n## 1", "## 2"], [("Ford", 2), ("Mill", 2)]),
        (["# Title: Book\n## Author: Ann\n---\n## One", "## Two"], [("One", 1), ("Two", 1)]),
        (["# Book\n- [Ford](#ford)\n- [Mill](#mill)\n## Ford", "## Mill"], [("Ford", 1), ("Mill", 1)]),
        (["# Book\n## Contents\nFord\n\nMill\n## Ford", "## Mill"], [("Ford", 1), ("Mill", 1)]),
        (["## Two Promises", "## I Go North {#north}"], [("Two Promises", 1), ("I Go North", 1)]),
        (["## One", "## The Mill", "## Day 9"], [("One", 1), ("The Mill", 1), ("Day 9", 1)]),
        (["# Ford"], [("Ford", 1)]),
    ],
)
def test_heading_levels(headings, expected):
    manuscript = read("\n\n".join(f"{heading}\n\nIt rained all day." for heading in headings))
    assert shape(manuscript) == expected
    assert all(chapter.numbered for chapter in manuscript.chapters)


def test_long_sections_under_bare_headings_are_chapters_in_parts():
    text = "It rained all day. " * 400
    manuscript = read(f"# Ice\n## Ford\n{text}\n## Mill\n{text}\n# Fire\n## Weir\n{text}")
    assert shape(manuscript) == [("Ice", "Ford", 1), ("Ice", "Mill", 1), ("Fire", "Weir", 1)]


def test_a_heading_inside_a_chapter_names_its_scene():
    (chapter,) = read("# Chapter 1\n\nIt rained.\n\n## Dusk\n\nIt stopped.").chapters
    assert [scene.title for scene in chapter.scenes] == [None, "Dusk"]


@pytest.mark.parametrize("last_line", ["It rained.", "Yours, Ilka"])
def test_a_rule_directly_under_prose_is_a_scene_break(last_line):
    (chapter,) = read(f"# Ford\n\n{last_line}\n---\nIt stopped.").chapters
    assert [scene.text for scene in chapter.scenes] == [last_line, "It stopped."]


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        ("She *ran*, **fast**, _very_ ***far***.", "She ran, fast, very far."),
        ("**She *ran* far.**", "She ran far."),
        ("In the living_room, 2 * 3 * 4 was _un_likely.", "In the living_room, 2 * 3 * 4 was unlikely."),
        ("![Illustration](map.png) See [the mill](mill_(old).md).", "See the mill."),
        ("See [[Mill|the mill]] and [[Ilka]].![[map.png]]", "See the mill and Ilka."),
        ("See [the mill][1].[^a]\n\n[1]: https://example.org", "See the mill."),
        ("She ran.[^1]\n\n[^1]: Oren is dead by now.\n\nShe hid.", "She ran.\n\nShe hid."),
        ("She ran.[^1]\n[^1]: Check this\nShe hid.", "She ran.\n\nShe hid."),
        (
            f"She ran.[^a]\n\n[^a]: {'Oren is dead, and ' * 4}\n    Tam too.\n\nShe hid.",
            "She ran.\n\nShe hid.",
        ),
        ("She ran.[^1]\n\n[^1]: Oren.\n\n    Tam.\n\n\tIlka.\n\nShe hid.", "She ran.\n\nShe hid."),
        (
            "She ran.[^1]\n\n[^1]: Oren is dead by now, and so is his aunt.\nTam too.\n\nShe hid.",
            "She ran.\n\nShe hid.",
        ),
        ("\tShe ran.[^1]\n\n[^1]: Oren.\n\n\tShe hid.", "She ran.\n\nShe hid."),
        ("She ran.<!-- fix\n\nthis --> %%later%%", "She ran."),
        ("She ran. <!-- never closed", "She ran. <!-- never closed"),
        (r"A \*star\* and 5\. &amp; AT&T.", "A *star* and 5. & AT&T."),
        ("> Come home,\n> she wrote.", "Come home, she wrote."),
        ('<p class="x"><i>Run</i>,<br>now.</p>', "Run, now."),
        ("<I hear you> said the wolf.", "<I hear you> said the wolf."),
        ("    She ran.", "She ran."),
        ("* Buy nails.\n* Mend the gate.", "Buy nails.\n\nMend the gate."),
        ("She _ran _ far, Mr. ____ said.", "She ran far, Mr. ____ said."),
        ("*She ran.\n\nShe hid.*", "She ran.\n\nShe hid."),
        ("#1 on her list was sleep.", "#1 on her list was sleep."),
    ],
)
def test_markup_goes_and_prose_stays(source, prose):
    assert read(f"# Ford\n\n{source}").chapters[0].scenes[0].text == prose


def test_front_matter_gives_the_title_and_keeps_line_numbers():
    manuscript = read('---\ntitle: "The Ford"\ntags:\n  - draft\n---\n\n# One\n\nIt rained.\n\nIt stopped.')
    assert (manuscript.title, manuscript.chapters[0].scenes[0].lines) == ("The Ford", (9, 11))


def test_prose_between_two_rules_is_not_front_matter():
    (chapter,) = read("---\nIt rained.\n---\nIt stopped.").chapters
    assert [scene.text for scene in chapter.scenes] == ["It rained.", "It stopped."]


def test_markdown_saved_as_text_is_recognised():
    assert shape(read("# Ford\n\nIt rained.\n\n# Mill\n\nIt stopped.", "b.txt")) == [("Ford", 1), ("Mill", 1)]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("*Run, *Nessa thought. **Corwin **was late.", "Run, Nessa thought. Corwin was late."),
        ("She read the* Gazette *twice, and a** letter**.", "She read the Gazette twice, and a letter."),
        ("***No! ***“Go,” he said. *Why? *", "No! “Go,” he said. Why?"),
        (
            "_Run, _she thought, and read the_ Gazette _twice.",
            "Run, she thought, and read the Gazette twice.",
        ),
        ("It was 2 * 3 * 4, in the living_room and the back_yard.", None),
        ("“F*** this, and f*** that.”", None),
    ],
)
def test_emphasis_with_a_space_inside_its_marks(written, shown):
    assert read(written).chapters[0].scenes[0].text == (shown or written)


def commonmark_paragraphs(source):
    tokens = MarkdownIt().parse(source)
    inline = (below for above, below in pairwise(tokens) if above.type == "paragraph_open")
    shown = (
        (" " if c.type == "softbreak" else c.content for c in t.children if "html" not in c.type)
        for t in inline
    )
    return ["".join(pieces) for pieces in shown]


def our_paragraphs(source):
    return [text for scene in read(source).chapters[0].scenes for text in scene.text.split("\n\n")]


def test_commonmark_reads_as_markdown_it_reads_it():
    source = "She *ran*, **[far](a.md 'A')**\nand `fast`.\n\n> A \\*star\\* &amp; <b>moon</b>."
    assert our_paragraphs(source) == commonmark_paragraphs(source)


@pytest.mark.parametrize(
    ("source", "paragraphs"),
    [
        ("It rained.\n---\nIt stopped.", ["It rained.", "It stopped."]),
        ("It rained.\n\n\tShe ran.", ["It rained.", "She ran."]),
        ("“Go,” she said.\n“No.”", ["“Go,” she said.", "“No.”"]),
        ("<I hear you> said the wolf.", ["<I hear you> said the wolf."]),
        ("*Run, *she thought.", ["Run, she thought."]),
        ("She saw [[Mill|the mill]].", ["She saw the mill."]),
    ],
)
def test_why_markdown_it_is_not_used(source, paragraphs):
    assert our_paragraphs(source) == paragraphs != commonmark_paragraphs(source)
