import pytest

from kg.model.errors import BadInputError
from tests.formats.projects import RAIN, epub, read, texts

P = f"<p>{RAIN}</p>"
TWO = [("The ford", [RAIN]), ("The mill", [RAIN])]


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("pages", "targets"),
    [
        ({"z.html": f"<h2>The ford</h2>{P}", "a b.html": f"<h1>The mill</h1>{P}"}, ["z.html", "a%20b.html"]),
        (
            {"a.html": f'<p id="x">The ford</p>{P}<a id="y"/><p>The mill</p>', "b.html": P},
            ["a.html#x", "a.html#y"],
        ),
        ({"a.html": f'<h1><img src="1.png"/></h1>{P}', "b.html": P, "notes.html": P}, ["a.html", "b.html"]),
        ({"a.html": '<img src="1.png"/>', "b.html": P, "c.html": P}, ["a.html", "c.html"]),
        ({"a.html": f"<h2>The ford</h2>{P}<h2>The mill</h2>{P}"}, []),
    ],
    ids=["spine order", "fragments", "pictured headings", "picture page", "no contents"],
)
def test_chapters_follow_the_spine_and_the_contents(pages, targets, version):
    contents = list(zip(["The ford", "The mill"], targets, strict=False))
    assert texts(read(epub(pages, contents, version))) == TWO


def test_a_number_and_a_title_listed_apart_are_one_heading():
    headings = ["BOOK ONE", "WATER", "CHAPTER ONE", "THE FORD", "CHAPTER TWO", "THE EPILOGUE"]
    page = "".join(f'<h2 id="h{n}">{text}</h2>{P if n in (3, 5) else ""}' for n, text in enumerate(headings))
    chapters = read(
        epub({"a.html": page}, [(text, f"a.html#h{n}") for n, text in enumerate(headings)])
    ).chapters
    assert [(*c.parts, c.title) for c in chapters] == [
        ("BOOK ONE: WATER", "CHAPTER ONE: THE FORD"),
        ("BOOK ONE: WATER", "CHAPTER TWO: THE EPILOGUE"),
    ]


def test_what_the_publisher_added_is_left_out():
    pages = {
        "rights.html": "<p>No part of it may be copied.</p>",
        "a.html": '<p>It&nbsp;fell.<a epub:type="noteref">1</a><hr/>'
        '<p>It rose.<aside role="doc-footnote">Twice.</aside>',
        "b.html": P,
        "c.html": f'<section epub:type="colophon">{P}</section>',
    }
    manuscript = read(
        epub(pages, [("Copyright", "rights.html"), ("The ford", "a.html"), ("The mill", "b.html")])
    )
    assert texts(manuscript) == [("The ford", ["It fell.", "It rose."]), TWO[1]]
    assert [notice.split(". ")[0] for notice in manuscript.notices] == [
        'book: set aside as not story: "Copyright"'
    ]


def test_drm_is_refused_and_locked_fonts_are_not():
    def locking(file):
        lock = f'<encryption><CipherReference URI="{file}"/></encryption>'
        return epub({"a.html": P}) | {"META-INF/encryption.xml": lock}

    assert texts(read(locking("OPS/font.otf"))) == [("Rain", [RAIN])]
    with pytest.raises(BadInputError, match=r"locked with DRM\. Export the book as an EPUB without DRM"):
        read(locking("OPS/a.html"))


@pytest.mark.parametrize("heading", ["<h1>Rain</h1>", "<h1>Rain, by Pat</h1>", "<h1>Rain</h1><h2>{}</h2>"])
def test_the_books_title_at_the_top_of_every_page_is_no_chapters_title(heading):
    pages = {f"{title}.html": heading.format(title) + P for title, _ in TWO}
    assert texts(read(epub(pages, [(title, f"{title}.html") for title, _ in TWO]))) == TWO


def test_a_short_first_chapter_may_have_the_books_title():
    pages = {"a.html": f"<h1>Rain</h1>{P}", "b.html": f"<h1>The mill</h1>{P}"}
    manuscript = read(epub(pages, [("The ford", "a.html"), ("The mill", "b.html")]))
    assert texts(manuscript) == TWO
