"""The style sheet, and the author's rules for terms and voices."""

import json

import docx
import pytest
from typer.testing import CliRunner

from kg.canon.concordance.prose import ProseScene
from kg.canon.importing import watching
from kg.canon.style.breaches import breaking_places
from kg.canon.style.rule_parser import parse_voice_rule
from kg.canon.style.rules import rule_text
from kg.canon.style.word_counts import WordCounts
from kg.canon.views.view_filter import ViewOptions
from kg.cli.app import app
from kg.model.decisions import TermRule
from kg.model.errors import ConflictError, LoregraphError
from kg.model.manuscript import FileLayout
from tests.harbour import BOOK
from tests.stories import texts


@pytest.fixture(scope="module")
def story(load_shared):
    return load_shared(BOOK)


@pytest.fixture(scope="module")
def view_filter(story):
    return story.view_filter(ViewOptions())


def test_the_sheet_is_drafted_from_the_book(story):
    sheet = story.view().style_sheet()
    assert [(one.kind, {form.words for form in one.forms}) for one in sheet.variants] == [
        ("spelling", {"grey", "gray"}),
        ("hyphens", {"tide-line", "tideline"}),
        ("capitals", {"Guild", "guild"}),
        ("numbers", {"twelve", "12"}),
    ]
    assert [(word.words, word.count, word.first.line) for word in sheet.invented] == [("skerrin", 2, 3)]
    assert ("Oren", 5) in [(one.entity.name, one.first.line) for one in sheet.names]


def test_a_name_keeps_its_capitals_and_a_noun_is_no_spelling_of_its_verb():
    text = (
        "They practise the practice in Dove Dale, or in Dovedale. Every body went toward the steward, "
        "and everybody ran towards the stewards. It may be, maybe."
    )
    variants = WordCounts([ProseScene("s", text, [], FileLayout())]).variants
    assert [{words for words, *_ in forms} for _, forms in variants] == [
        {"toward", "towards"},
        {"Dovedale", "Dove Dale"},
        {"everybody", "every body"},
    ]


def test_the_word_export_keeps_to_its_view(story, tmp_path):
    exported = story.view(at=2).export_as("docx")
    exported.save(tmp_path / "sheet.docx")
    text = "\n".join(texts(docx.Document(tmp_path / "sheet.docx").paragraphs))
    assert "skerrin  2 uses, first in Chapter 1" in text
    assert "“Mara”: 1 use" in text
    assert "Ilsa" not in text
    with pytest.raises(LoregraphError, match="not text"):
        _ = exported.text


@pytest.mark.parametrize(
    ("preferred", "banned", "options", "expected"),
    [
        ("grey", "gray", {}, ["gray", "graying"]),
        ("gray", "grey", {"narration_only": True}, ["grey"]),
        ("Guild", "guild", {}, ["guild"]),
        ("nothing", "Nothing", {}, []),
        ("Ilsa Gray", "Ilsa", {}, ["Ilsa", "Ilsa", "Ilsa"]),
        (None, "very grey", {}, ["very grey"]),
        (None, "boat", {}, []),
        (None, "chapter 2", {}, ["Chapter 2"]),
        ("boat", "boats", {}, ["boats", "boats"]),
        ("boats", "boat", {}, []),
    ],
)
def test_what_breaks_a_term_rule(view_filter, preferred, banned, options, expected):
    rule = TermRule(preferred=preferred, banned=(banned,), **options)
    assert [place.words for place in breaking_places(view_filter, rule)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("only Oren calls her Mara", ["You are late, Mara,"]),
        ("Oren uses no contractions.", ["I don’t care, Ilsa,"]),
        ("Ilsa doesn't use contractions", []),
        ("Oren never calls Ilsa Gray 'Ilsa'", ["I don’t care, Ilsa,"]),
        ("Oren always calls Mara Sparrow", ["Come here, Mara,"]),
        ("Mara never says wait", ["Wait there, Oren,"]),
        ("only Mara says “late”", ["You are late, Mara,"]),
    ],
)
def test_what_breaks_a_voice_rule(view_filter, text, expected):
    rule = parse_voice_rule(view_filter.cast, text)
    places = breaking_places(view_filter, rule)
    assert [one.scene.text[one.line.start : one.line.end] for one in places] == expected
    assert parse_voice_rule(view_filter.cast, rule_text(view_filter.cast, rule)) == rule


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda story: story.add_term(" ", ["gray"]), "A term is empty"),
        (lambda story: story.add_term(None), "There is no term"),
        (lambda story: story.add_term("grey", ["grey"]), "both preferred and banned"),
        (lambda story: story.add_voice_rule("Oren is terse"), "cannot be understood"),
        (lambda story: story.add_voice_rule("Oren never uses slang"), "cannot be understood"),
        (lambda story: story.add_voice_rule("Zed never says no"), 'Nothing is called "Zed"'),
        (lambda story: story.add_voice_rule("Oren always calls her pet"), "does not say who"),
        (lambda story: story.add_voice_rule('Oren never says ""'), "quotation marks are empty"),
        (lambda story: story.add_voice_rule("Oren never calls Oren pet"), "both calling and being called"),
        (lambda story: story.view().lines(" "), "The name is empty"),
        (lambda story: story.remove_style_rule("grey"), "No style rule"),
    ],
)
def test_a_bad_rule_is_explained(story, change, message):
    with pytest.raises(LoregraphError, match=message):
        change(story)


def test_rules_are_decisions(library, story_name, tmp_path, monkeypatch):
    def kg(*arguments):
        return CliRunner().invoke(app, [*arguments, "--story", story_name], catch_exceptions=False)

    def rules(story, **options):
        return [rule.text for rule in story.view(**options).style_sheet().rules]

    book = tmp_path / "book.md"
    book.write_text(BOOK, encoding="utf-8")
    story = library.story(library.import_files(book, story=story_name).story)
    kg("style", "add", "grey", "--not", "gray", "slate")
    kg("style", "voice", "Oren uses no contractions")
    expected = ["Use “grey”, not “gray” or “slate”", "Oren never uses contractions"]
    assert (rules(story), rules(story, at=3)) == (expected, [])
    with pytest.raises(ConflictError, match="contradicts"):
        story.add_term("gray", ["grey"])

    checked = kg("check", "--json")
    found = [(one["hit"]["line"], one["hit"]["words"]) for one in json.loads(checked.stdout)["breaches"]]
    assert (checked.exit_code, found) == (1, [(17, "gray"), (21, "don’t"), (21, "graying")])
    [hit] = json.loads(kg("find", "graying", "--json").stdout)
    assert (hit["chapter"], hit["file"], hit["line"]) == (3, "book.md", 21)

    def saves(paths):
        yield
        book.write_text(f"{BOOK}\n\nThe slate cracked.", encoding="utf-8")
        yield

    monkeypatch.setattr(watching, "saves", saves)
    watched = kg("watch", str(book)).stdout
    assert (watched.count(": “gray”"), watched.count("book.md:23 (Chapter 3): “slate”")) == (1, 1)

    library.import_data(story.view().export(), story=f"{story_name}-copy")
    copy = library.story(f"{story_name}-copy")
    assert (rules(copy), len(copy.check().breaches)) == (expected, 4)
    story.remove_style_rule("gray")
    assert rules(story) == expected[1:]
    story.undo()
    assert sorted(rules(story)) == sorted(expected)
