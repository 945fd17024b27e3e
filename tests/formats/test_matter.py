"""Front and back matter, a site's tags and an author's notes are not story, in any format."""

import re

import pytest

from tests.formats.projects import binder_item, docx, epub, paragraph, read, scrivener, texts
from tests.manuscripts import read_manuscript_bytes

STORY = ["Nessa walked down to the quay before the boats were in.", "“You are late,” said Corwin."]
SCENE = "\n\n".join(STORY)
P = "".join(f"<p>{text}</p>" for text in STORY)
TITLES = {
    "labelled": ["Chapter 1", "Chapter 2"],
    "counted": ["1. The Quay", "2. The Slip"],
    "titled": ["The Quay", "The Slip"],
}
LICENCE = [
    "You may share it.",
    "Section 1 – Words.",
    "The Licensor wrote it.",
    "Section 2 – Reach.",
    "All of it.",
]
FRONT = [
    ("Dedication", ["For Priya, who waited."]),
    ("Copyright", ["Nobody may copy it."]),
    ("Praise for Low Water", ["“A wonder,” says a paper.", "“Buy it.”"]),
    ("Foreword", ["Pat was born in Leeds."]),
    ("Preface", ["I began this book in Leeds."]),
    ("Dramatis Personae", ["Nessa, the lost queen", "Corwin, her brother"]),
    ("Cast", ["Dana Example as Nessa", "You can picture them however you like."]),
    ("Content Warnings", ["Corwin drowns."]),
    ("Author’s Note", ["I am sixteen years old."]),
]
BACK = [
    ("License", LICENCE),
    ("Acknowledgments", ["Priya is my sister."]),
    ("ABOUT THE AUTHOR", ["Pat has red hair."]),
    ("Also by Pat Example", ["High Water", "Slack Water"]),
    ("Afterword", ["Pat was born in Leeds."]),
    ("Glossary", ["A slip is a ramp."]),
    ("Appendix A: Tides", ["Priya kept the tables."]),
    ("Reading Group Guide", ["1. Why is Nessa late?", "2. Is Corwin kind?"]),
    ("Sneak Peek of High Water", ["“Row,” said Priya."]),
]


def as_markdown(sections, keep=()):
    text = "\n\n".join("\n\n".join([f"## {title}", *body]) for title, body in sections)
    return read_manuscript_bytes("book.md", text.encode(), keep)


def as_text(sections, keep=()):
    text = "\n\n".join("\n\n".join([title, *body]) for title, body in sections)
    return read_manuscript_bytes("book.txt", text.encode(), keep)


def as_docx(sections, keep=()):
    styled = (
        each for title, body in sections for each in (paragraph(title, "Heading1"), *map(paragraph, body))
    )
    return read(docx(*styled), keep=keep)


def as_epub(sections, keep=()):
    pages = {
        f"{n}.html": f"<h1>{title}</h1>" + "".join(f"<p>{text}</p>" for text in body)
        for n, (title, body) in enumerate(sections)
    }
    return read(epub(pages, [(title, f"{n}.html") for n, (title, _) in enumerate(sections)]), keep=keep)


def as_folder(sections, keep=()):
    return read(
        {f"{n:02} {title}.md": "\n\n".join(body) for n, (title, body) in enumerate(sections)}, keep=keep
    )


def as_scrivener(sections, keep=()):
    items = (binder_item(f"d{n}", title) for n, (title, _) in enumerate(sections))
    escaped = (re.sub("[^ -~]", lambda c: rf"\u{ord(c[0])}?", r"\par ".join(body)) for _, body in sections)
    return read(scrivener(*items, **{f"d{n}": rtf for n, rtf in enumerate(escaped)}), keep=keep)


FORMATS = [as_markdown, as_text, as_docx, as_epub, as_folder, as_scrivener]


def scenes(manuscript):
    return [scene.text for chapter in manuscript.chapters for scene in chapter.scenes]


def set_aside(manuscript):
    notices = (notice for notice in manuscript.notices if "set aside" in notice)
    return [title for notice in notices for title in re.findall(r'"(.+?)"', notice)[:-1]]


@pytest.mark.parametrize("saved", FORMATS)
@pytest.mark.parametrize("headings", TITLES)
def test_matter_is_set_aside_and_named(saved, headings):
    chapters = [(title, STORY * 4) for title in TITLES[headings]]
    books = [([front], [back]) for front, back in zip(FRONT, BACK, strict=True)]
    for front, back in [*books, (FRONT, BACK)]:
        manuscript = saved([*front, *chapters, *back])
        assert scenes(manuscript) == ["\n\n".join(STORY * 4)] * 2, (front, back)
        assert all(chapter.numbered for chapter in manuscript.chapters)
        assert {front[0][0], back[0][0]} <= set(set_aside(manuscript))


@pytest.mark.parametrize("saved", FORMATS)
def test_the_author_can_keep_it(saved):
    sections = [("Foreword", ["Pat was born in Leeds."]), ("Chapter 1", STORY), ("Chapter 2", STORY), BACK[1]]
    manuscript = saved(sections, keep=["foreword"])
    assert [(c.title, c.numbered) for c in manuscript.chapters][:2] == [
        ("Foreword", False),
        ("Chapter 1", True),
    ]
    assert set_aside(manuscript) == ["Acknowledgments"]


@pytest.mark.parametrize("saved", [as_markdown, as_docx, as_epub, as_folder, as_scrivener])
@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Dedication", STORY),
        ("The Cast", ["Her arm itched under the plaster."]),
        ("License", ["He failed the test twice."]),
        ("Chapter 2: Acknowledgments", ["Nobody thanked her."]),
        ("Preface", ["I never thought that I would drown."]),
        ("Preview", ["The film was dull."]),
    ],
)
def test_a_chapter_may_have_such_a_title(saved, title, body):
    manuscript = saved([("The Quay", STORY), (title, body), ("The Slip", STORY)])
    assert scenes(manuscript) == [SCENE, "\n\n".join(body), SCENE]


@pytest.mark.parametrize("saved", [as_markdown, as_epub, as_scrivener])
@pytest.mark.parametrize(
    ("front", "back"),
    [("The Story So Far", "About Pat Example"), ("C A S T", "Dear Reader"), ("ᴄᴀꜱᴛ", "Author Bio")],
)
def test_less_usual_matter_around_numbered_chapters(saved, front, back):
    note = ["Pat lives in Leeds."]
    assert (
        scenes(saved([(front, note), ("Chapter 1", STORY), ("Chapter 2", STORY), (back, note)]))
        == [SCENE] * 2
    )


def test_among_titled_chapters_such_a_title_is_a_chapter():
    assert len(as_markdown([("The Quay", STORY), ("Dear Reader", ["I married him."])]).chapters) == 2


def test_an_appeal_after_the_end():
    last = [*STORY, "THE END", "If you liked this book, tell a friend.", "Pat lives in Leeds."]
    assert scenes(as_text([("Chapter 1", STORY), ("Chapter 2", last)])) == [SCENE] * 2


def test_a_short_chapter_survives_the_note_above_it():
    body = ["Disclaimer: I own nothing.", "A/N: Hello.", STORY[0]]
    assert scenes(as_markdown([("Chapter 1", body), ("Chapter 2", STORY)])) == [STORY[0], SCENE]


def test_a_sign_in_the_last_chapter_is_story():
    last = [*STORY, "THANK YOU", "She read the sign twice."]
    assert scenes(as_text([("Chapter 1", STORY), ("Chapter 2", last)])) == [SCENE, "\n\n".join(last)]


def test_a_story_with_no_headings_survives_its_dedication():
    story = [STORY[0]] * 20
    assert scenes(as_text([("Dedication", ["For Priya.", *story])])) == ["\n\n".join(story)]


def test_a_file_that_is_all_matter_is_read():
    assert scenes(as_markdown([("Glossary", ["A slip is a ramp."])])) == ["A slip is a ramp."]


def test_a_licence_goes_on_under_headings_of_its_own():
    terms = ("Attribution 4.0", ["The Licensor keeps the copyright.", *LICENCE[1:]])
    manuscript = as_markdown([("The Quay", STORY), ("The Slip", STORY), ("Licence", ["Share it."]), terms])
    assert texts(manuscript) == [("The Quay", [SCENE]), ("The Slip", [SCENE])]


def test_the_next_books_first_chapter_is_no_part_of_this_one():
    own = [(f"Chapter {n}", STORY) for n in (1, 2, 3)]
    manuscript = as_markdown(
        [*own, ("Read on for a taste of High Water", []), ("Chapter 1", ["Priya rowed."])]
    )
    assert scenes(manuscript) == [SCENE] * 3


@pytest.mark.parametrize("saved", FORMATS)
@pytest.mark.parametrize(
    "note",
    [
        ("Chapter 2: A/N", ["I am sixteen years old."]),
        ("✨ Author's Note ✨", ["I am sixteen years old."]),
        ("NOT A CHAPTER", ["I am sixteen years old."]),
        ("Announcement", ["Sorry, you guys, I have exams."]),
    ],
)
def test_a_note_between_chapters(saved, note):
    note = note[0].replace("/", "/" if saved is not as_folder else "."), note[1]
    assert scenes(saved([("Chapter 1", STORY), note, ("Chapter 3", STORY)])) == [SCENE, SCENE]


@pytest.mark.parametrize("saved", FORMATS)
@pytest.mark.parametrize(
    "body",
    [
        ["A/N: I am sixteen years old.", *STORY],
        ["Author's note: I am sixteen.", "Priya read this chapter first.", *STORY],
        ["Author's Note", "I am sixteen years old.", *STORY],
        ["Disclaimer: I own nothing.", *STORY, "(A/N: Nessa is the queen!)"],
        [*STORY, "Thanks for reading! I am sixteen."],
        [*STORY, "AN - Nessa is the queen.", "My cat is ill."],
        ["Hey guys! Sorry for the late update.", *STORY, "Please review! The next chapter is on Friday."],
        ["Chapter Summary", "Nessa is the queen.", *STORY, "Chapter End Notes", "I am ill.", "I am sixteen."],
        ["Notes:", "I am sixteen.", "(See the end of the chapter for more notes.)", "Chapter Text", *STORY],
        [*STORY, "Don't forget to vote and comment!"],
        [f"{STORY[0]} [A/N: she is the queen]", STORY[1]],
    ],
)
def test_a_note_inside_a_chapter(saved, body):
    manuscript = saved([("Chapter 1", body), ("Chapter 2", STORY)])
    assert scenes(manuscript) == [SCENE, SCENE]
    assert set_aside(manuscript)


def test_a_character_may_say_what_an_author_would():
    body = ["“Thanks for reading,” said Corwin.", "An: that was all the sign had left."]
    body += ["In the last chapter I told my readers of the flood."]
    assert scenes(as_markdown([("Chapter 1", body)])) == ["\n\n".join(body)]


NOTE = "<p>Nessa is the queen.</p>"


@pytest.mark.parametrize(
    "markup",
    [
        f'<p>Chapter Summary</p><blockquote class="userstuff1">{NOTE}</blockquote>',
        '<p>Chapter Notes</p><div class="endnote-link">See the end of the chapter for notes</div>',
        f'<div id="endnotes1"><p>Chapter End Notes</p>{NOTE}</div>',
        f'<div class="fff_chapter_notes fff_head_notes">{NOTE}</div>',
        f'<div class="portlet author-note-portlet">{NOTE}</div>',
        f'<div class="wi_authornotes">{NOTE}</div>',
    ],
)
def test_notes_that_a_site_or_a_downloader_marks(markup):
    pages = {"a.html": f'<h2>Chapter 1</h2>{markup}<div class="userstuff">{P}</div>', "b.html": markup + P}
    manuscript = read(epub(pages, [("Chapter 1", "a.html"), ("Chapter 2", "b.html")]))
    assert texts(manuscript) == [("Chapter 1", [SCENE]), ("Chapter 2", [SCENE])]


TAGS = ["Rating: Teen", "Tags: Nessa is the queen", "Words: 90", "Summary: A lost queen rows home."]


@pytest.mark.parametrize("saved", [as_markdown, as_text, as_docx, as_epub])
@pytest.mark.parametrize("title", ["Low Water", "Introduction", "Information"])
def test_a_downloads_page_of_tags(saved, title):
    manuscript = saved([(title, [*TAGS, "She has green eyes."]), ("Chapter 1", STORY), ("Chapter 2", STORY)])
    assert texts(manuscript) == [("Chapter 1", [SCENE]), ("Chapter 2", [SCENE])]


def test_a_work_of_one_chapter_from_the_archive_as_a_web_page():
    page = (
        '<html><body><div id="preface"><h2 class="toc-heading">Preface</h2>'
        "<dl><dt>Tags:<dd>Nessa is the queen</dl>"
        f'</div><div class="userstuff"><h2 class="toc-heading">Low Water</h2>{P}</div>'
        f'<div id="afterword"><h2 class="toc-heading">Afterword</h2>{NOTE}</div></body></html>'
    )
    assert texts(read_manuscript_bytes("work.html", page.encode())) == [("Low Water", [SCENE])]


def test_the_contents_name_a_page_that_has_another_heading():
    pages = {"a.html": P, "b.html": P, "c.html": "<h1>Pat Example</h1><p>Pat has red hair.</p>"}
    manuscript = read(
        epub(pages, list(zip(["The Quay", "The Slip", "About the Author"], pages, strict=True)))
    )
    assert (scenes(manuscript), set_aside(manuscript)) == ([SCENE, SCENE], ["About the Author"])
