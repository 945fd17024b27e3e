"""How headings of each kind become parts, chapters and scenes."""

from pathlib import Path

import pytest

from kg.formats.manuscripts import read_manuscript
from tests.manuscripts import read_manuscript_bytes

PROSE = "Ilka crossed the yard and shut the gate behind her."


def read(*paragraphs, name="book.txt"):
    return read_manuscript_bytes(name, "\n\n".join(paragraphs).encode())


def book(*headings, name="book.txt"):
    """Each heading, with one paragraph under it."""
    return read(*(f"{heading}\n\n{PROSE}" for heading in headings), name=name)


def titles(manuscript):
    return [chapter.title for chapter in manuscript.chapters]


def scenes(manuscript):
    return [[scene.text for scene in chapter.scenes] for chapter in manuscript.chapters]


@pytest.mark.parametrize("name", ["book.txt", "book.md"])
@pytest.mark.parametrize(
    ("headings", "numbers"),
    [
        (["CHAPTER ONE", "CHAPTER TWO"], [1, 2]),
        (["Chapter 1:", "Chapter 2: The Mill"], [1, 2]),
        (["chapter one", "chapter two"], [1, 2]),
        (["Chapter Twenty-Nine", "Chapter One Hundred and Two"], [29, 102]),
        (["Chapter the First", "Chapter the Second", "Chapter the Last"], [1, 2, None]),
        (["THE FIRST CHAPTER", "THE SECOND CHAPTER"], [1, 2]),
        (["CHAP. XXIX.", "CHAP. XXX."], [29, 30]),
        (["Chapter i. In which we set out.", "Chapter ii. In which we turn back."], [1, 2]),
        (["STAVE I: FROST", "STAVE II: THAW"], [1, 2]),
        (["Ch. 1 — Ilka", "Ch. 2 — Bram"], [1, 2]),
        (["1.", "2."], [1, 2]),
        (["1", "2", "4"], [1, 2, 4]),
        (["XXIX", "XXX", "XXXI"], [29, 30, 31]),
        (["One", "Two"], [1, 2]),
        (["- 1 -", "- 2 -"], [1, 2]),
        (["1. The Ford", "2. The mill at night"], [1, 2]),
        (["I.--THE FORD.", "II.--THE MILL."], [1, 2]),
        (["TALE I. THE FORD", "TALE II. THE MILL", "III. THE WEIR"], [1, 2, 3]),
        (["Day One", "Day Two"], [1, 2]),
        (["Part One", "Part Two"], [1, 2]),
        (["LETTER I", "LETTER II"], [1, 2]),
        (["The Ford", "A Night at the Mill"], [None, None]),
        (["ILKA", "BRAM", "ILKA"], [None, None, None]),
    ],
)
def test_ways_to_head_a_chapter(headings, numbers, name):
    manuscript = book(*headings, name=name)
    assert titles(manuscript) == headings
    assert [chapter.printed_number for chapter in manuscript.chapters] == numbers
    assert all(chapter.numbered for chapter in manuscript.chapters)
    assert scenes(manuscript) == [[PROSE]] * len(headings)


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("CHAPTER I.\nThe Ford", "CHAPTER I. The Ford"),
        ("CHAPTER I\n\nTHE FORD.", "CHAPTER I: THE FORD."),
        ("Chapter 1\n\n_Ilka_", "Chapter 1: Ilka"),
        ("CHAPTER I\n\nINTRODUCTION", "CHAPTER I: INTRODUCTION"),
        ("CHAPTER IX\nTHE END", "CHAPTER IX: THE END"),
        ("Chapter I.\nThe Lost Key.", "Chapter I. The Lost Key."),
        ("PART I\n\nI\n\nThe Ford", "I: The Ford"),
        ("## Chapter 1\n### The Ford", "Chapter 1: The Ford"),
    ],
)
def test_title_on_the_next_line(heading, title):
    manuscript = book(heading)
    assert (titles(manuscript), scenes(manuscript)) == ([title], [[PROSE]])


@pytest.mark.parametrize(
    "paragraph",
    [
        "Chapter three was the dullest.",
        "Chapter Nine. That was as far as she had got.",
        "Part two of the plan was harder.",
        "Book one, she thought.",
        "Prologue or not, she read it.",
        "The end.",
        "The end of the first act.",
        "Two.",
        "I",
        "1984",
        "NO ENTRY",
        "1. Buy nails\n\n2. Mend the gate",
        "Silence.",
    ],
)
@pytest.mark.parametrize("before", [[], [PROSE]])
def test_prose_that_looks_like_a_heading_stays(paragraph, before):
    manuscript = read("Chapter 1", *before, paragraph, PROSE, "Chapter 2", PROSE, "Chapter 3", PROSE)
    assert titles(manuscript) == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert scenes(manuscript)[0] == ["\n\n".join([*before, paragraph, PROSE])]


def test_front_and_back_matter_have_no_number():
    manuscript = book("PREFACE.", "Prologue: Ash", "Letter 1", "Chapter 1", "Interlude", "THE EPILOGUE")
    assert [chapter.numbered for chapter in manuscript.chapters] == [False, False, False, True, False, False]


def test_a_book_of_letters_is_not_split_at_their_addresses():
    manuscript = book(*(f"Letter {n}\n\nAt sea, and cold.\n\nTo Mrs. Orr, England" for n in (1, 2)))
    assert titles(manuscript) == ["Letter 1", "Letter 2"]


def test_parts_nest_and_numbers_restart():
    manuscript = book(
        "Chapter I",
        "END OF VOL. I.\n\nTHE FORD:\n\nA Novel.\n\nVOL. II.\n\nPart I\n\nWinter\n\nChapter I",
        "Part II--the Thaw\n\nChapter I",
        "Volume III\n\nChapter I",
        "Epilogue\n\n1920\n\nChapter I",
    )
    assert [chapter.parts for chapter in manuscript.chapters] == [
        (),
        ("VOL. II.", "Part I: Winter"),
        ("VOL. II.", "Part II--the Thaw"),
        ("Volume III",),
        ("Epilogue: 1920",),
    ]
    assert scenes(manuscript) == [[PROSE]] * 5


def test_titles_above_a_restarting_count_are_parts():
    manuscript = book("WINTER\n\nI", "II", "SPRING\n\nI", "II")
    assert [chapter.parts for chapter in manuscript.chapters] == [("WINTER",)] * 2 + [("SPRING",)] * 2


@pytest.mark.parametrize("sections", [("I.", "II.", "III."), ("Part 1", "Part 2", "Part 3")])
def test_numbered_sections_are_scenes(sections):
    first, *others = sections
    manuscript = book(f"Chapter 1\n\n{first}", *others, f"Chapter 2\n\n{first}", *others)
    assert scenes(manuscript) == [[PROSE] * 3] * 2


@pytest.mark.parametrize("name", ["book.txt", "book.md"])
@pytest.mark.parametrize(
    "mark", ["* * *", "***", "#", "---", "~", "⁂", "___", "-oOo-", "*  *\n\n  *\n\n*  *"]
)
def test_scene_breaks(mark, name):
    assert scenes(read("Chapter 1", mark, PROSE, mark, PROSE, mark, name=name)) == [[PROSE, PROSE]]


@pytest.mark.parametrize(
    "contents",
    [
        "CONTENTS\n\nChapter 1\nChapter 2\nEpilogue",
        "Chapter 1\n\nChapter 2",
        "Contents\n\n   I. The Ford . . . . 1\n  II. The Mill . . . . 9",
        "  I. The Ford\n II. The Mill",
        "CONTENTS.\n\nI. In which we set out.\n\nII. In which we turn back.",
        "CONTENTS\n\nCHAPTER I.\nShe sets out, and is sorry.\n\nCHAPTER II.\nShe turns back.",
        "Table of Contents\n\nThe Ford\nThe Mill",
        "CONTENTS\n\nPart One\n\nChapter 1\nChapter 2",
    ],
)
@pytest.mark.parametrize("part", ["", "Part One\n\n"])
def test_contents_lists_are_left_out_with_a_notice(contents, part):
    manuscript = book(f"{contents}\n\n{part}Chapter 1", "Chapter 2", "Epilogue")
    assert titles(manuscript) == ["Chapter 1", "Chapter 2", "Epilogue"]
    assert scenes(manuscript) == [[PROSE]] * 3
    assert manuscript.chapters[0].parts == (("Part One",) if part else ())
    assert manuscript.notices[0].endswith("left out as a contents list.")


def test_prose_after_a_contents_list_is_kept():
    manuscript = read("Chapter 1\nChapter 2", "It began with rain.", "Chapter 1", PROSE, "Chapter 2", PROSE)
    assert titles(manuscript) == ["Opening", "Chapter 1", "Chapter 2"]


def test_title_page_goes_and_opening_prose_stays():
    opening = "To my surprise, it rained."
    manuscript = read("THE FORD", "by Ann Author", "For my mother.", opening, "Chapter 1", PROSE, "THE END")
    assert manuscript.title == "THE FORD"
    assert scenes(manuscript) == [[opening], [PROSE]]
    assert [chapter.numbered for chapter in manuscript.chapters] == [False, True]
    assert manuscript.notices == ("book.txt, line 5: left out as a title page.",)


def test_prose_outside_chapters_is_never_lost():
    manuscript = read("Part One", "It was a hard year.", "Chapter 1", PROSE, "THE END", "Or so she thought.")
    assert scenes(manuscript) == [["It was a hard year."], [PROSE], ["Or so she thought."]]


def test_a_chapter_with_no_text_gets_a_notice():
    manuscript = read("Chapter 1", PROSE, "Chapter 2", "Chapter 3", PROSE)
    assert titles(manuscript) == ["Chapter 1", "Chapter 3"]
    assert manuscript.notices == ('book.txt, line 5: "Chapter 2" has no text, so it was left out.',)


def test_a_lone_file_with_no_heading_is_one_numbered_chapter():
    (chapter,) = read("Run", PROSE, name="the_ford.txt").chapters
    assert (chapter.title, chapter.numbered, chapter.scenes[0].text) == ("the ford", True, f"Run\n\n{PROSE}")


def test_metadata_goes_only_from_the_top_of_a_file():
    manuscript = read("Title: The Ford", PROSE, "Date: Monday", PROSE)
    assert (manuscript.title, scenes(manuscript)) == ("The Ford", [[f"{PROSE}\n\nDate: Monday\n\n{PROSE}"]])


def test_gutenberg_boilerplate_and_illustrations_go():
    manuscript = read(
        "This eBook is for the use of anyone anywhere.\n\nTitle: The Ford",
        "*** START OF THE PROJECT GUTENBERG EBOOK THE FORD ***",
        "Produced by a volunteer, with care.",
        "[Illustration: A gate,\n\nshut.]",
        "CHAPTER I",
        PROSE,
        "End of Project Gutenberg's The Ford",
        "*** END OF THE PROJECT GUTENBERG EBOOK THE FORD ***\n\nSection 1. You may copy it.",
    )
    assert (manuscript.title, scenes(manuscript)) == ("The Ford", [[PROSE]])
    assert manuscript.chapters[0].scenes[0].lines == (15,)


def test_the_sample_story():
    manuscript = read_manuscript([Path(__file__).parents[2] / "examples" / "the-salt-lantern.md"])
    assert (manuscript.title, manuscript.notices) == ("The Salt Lantern", ())
    assert [len(chapter.scenes) for chapter in manuscript.chapters] == [2, 2, 1, 2, 2, 2, 1, 2, 2]


def test_a_volumes_own_title_page_is_no_part_of_its_heading():
    page = ["Harwick: Printed for the Author. 1811.", "THE WEIR."]
    manuscript = read(
        *[
            "CHAPTER I.",
            PROSE,
            "VOL. II.",
            *page,
            "CHAPTER I.",
            PROSE,
            "VOL. III.",
            *page,
            "CHAPTER I.",
            PROSE,
        ]
    )
    assert [chapter.parts for chapter in manuscript.chapters] == [(), ("VOL. II.",), ("VOL. III.",)]
