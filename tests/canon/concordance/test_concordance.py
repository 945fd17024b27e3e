"""Exact hits, lines, forms of address and numbers."""

import pytest

from kg.canon.concordance.measures import find_quantities
from kg.canon.concordance.patterns import phrase_pattern, spans_of
from kg.model.errors import BadInputError, NotFoundError
from tests.harbour import BOOK


@pytest.fixture(scope="module")
def story(load_shared):
    return load_shared(BOOK)


@pytest.mark.parametrize("text", ["grey", "e", "Mara", "Chapter 2", ".", "tide-line", "Guild’s"])
def test_it_finds_all_that_grep_does(story, text):
    searched = BOOK.lower() if text == text.lower() else BOOK
    hits = story.view().find(text).hits
    assert len(hits) == searched.count(text)
    assert all(hit.parts()[1].lower() == text.lower() and "".join(hit.parts()) == hit.quote for hit in hits)


def test_a_hit_has_its_line_and_each_chapter_its_count(story):
    found = story.view().find("grey", whole_words=True)
    assert [(hit.chapter, hit.line, hit.speaker and hit.speaker.name) for hit in found.hits] == [
        (1, 3, None),
        (1, 5, "Oren"),
    ]
    assert [chapter.count for chapter in found.chapters] == [2, 0, 0]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("can't", {}, ["can’t"]),
        ("very  grey", {}, ["very grey"]),
        ("_very_ grey", {}, ["very grey"]),
        ("(.*)", {}, []),
        ("grey", {"narration": True}, ["grey", "grey"]),
        ("Mara", {"speaker": "Ilsa"}, ["Mara"]),
        ("Ilsa", {"all_names": True}, ["Ilsa Gray", "Ilsa Gray", "Ilsa", "Ilsa", "Ilsa"]),
    ],
)
def test_what_matches(story, text, options, expected):
    assert [hit.words for hit in story.view().find(text, **options).hits] == expected


def test_a_phrase_is_found_across_emphasis():
    assert list(spans_of(phrase_pattern("so very grey", match_case=False), "So _very_\ngrey")) == [(0, 14)]


def test_a_short_name_is_found_where_a_longer_one_only_seems_to_start():
    assert list(spans_of(phrase_pattern("Ann", "Ann Lee", match_case=True), "Ann Leeds")) == [(0, 3)]


def test_lines_are_marked_where_no_tag_gives_the_speaker(story):
    assert [(hit.quote, hit.guessed) for hit in story.view().lines("Oren").hits] == [
        ("Come here, Mara,", False),
        ("I do not like the very grey sky.", False),
        ("Then walk.", True),
        ("I don’t care, Ilsa,", False),
    ]


def test_who_calls_whom_what_and_from_when(story):
    forms = story.view().forms_of_address("Mara")
    assert {(form.first.speaker.name.split()[0], form.words, form.first.chapter) for form in forms} == {
        ("Oren", "Mara", 1),
        ("Mara", "Oren", 1),
        ("Ilsa", "Mara", 3),
    }


def test_numbers_that_are_stated_come_before_those_beside_a_mention(story):
    assert [(one.kind, one.hit.words, one.stated) for one in story.view().numbers("Mara")] == [
        ("age", "nineteen years old", True),
        ("money", "five shillings", False),
    ]


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("aged five and twenty", "age"),
        ("twelve-year-old", "age"),
        ("six feet two inches", "measure"),
        ("two hundred and ten miles", "measure"),
        ("£1,500", "money"),
        ("ten thousand pounds", "money_or_weight"),
        ("fourth of May, 1812", "date"),
        ("six o’clock", "date"),
        ("one week", "duration"),
        ("Twenty-one", "count"),
        ("a hundred horsemen", "count"),
        ("an hundred miles", "measure"),
        ("two or three French cooks", "count"),
        ("three sons-in-law", "count"),
    ],
)
def test_a_unit_says_what_kind_a_quantity_is(words, kind):
    text = f"Often no one may say {words} there."
    assert [(text[a:b], found) for (a, b), found in find_quantities(text, (0, len(text)))] == [(words, kind)]


def test_nothing_told_later_is_found_or_counted(story):
    view = story.view(at=2)
    assert view.find("Ilsa").hits == ()
    assert len(view.find("e").chapters) == 2
    later = (view.lines("Oren"), view.forms_of_address(), view.numbers("Mara"), view.style_sheet())
    assert [word for word in ("Ilsa", "gray", "shillings", "tideline") if word in repr(later)] == []
    with pytest.raises(NotFoundError, match='Nothing is called "Ilsa"'):
        view.lines("Ilsa")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [(" ", {}, "nothing to find"), ("a", {"narration": True, "speaker": "Oren"}, "Narration has no speaker")],
)
def test_a_bad_query_is_explained(story, text, options, message):
    with pytest.raises(BadInputError, match=message):
        story.view().find(text, **options)
