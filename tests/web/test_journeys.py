"""The main journeys, in one headless Chromium against one server."""

import re

import docx
import pytest
from playwright.sync_api import expect

from kg.web.site import SITE_FORMATS
from tests import harbour
from tests.readers import Finds, use_reader
from tests.stories import chapters, markdown, texts
from tests.web.browsing import choose_file, visit
from tests.web.ferry import HOSTILE


@pytest.mark.parametrize("width", [1280, 390])
def test_copyedit(page, load, width):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= width

    page.set_viewport_size({"width": width, "height": 800})
    visit(page, load(harbour.BOOK), "concordance")
    page.get_by_label("Word, phrase or name").fill("grey")
    page.get_by_label("Whole words").check()
    page.get_by_role("button", name="Find").click()
    expect(page.locator(".hits mark")).to_have_text(["grey", "grey"])
    assert fits()

    page.get_by_role("link", name="Voices").click()
    expect(page.locator(".hits li", has_text="guessed")).to_contain_text("Then walk.")
    page.get_by_role("link", name="Numbers").click()
    expect(page.locator(".quantity", has_text="age")).to_contain_text("nineteen years old")

    page.get_by_role("link", name="Style sheet").click()
    page.get_by_role("button", name="Prefer grey").click()
    expect(page.locator(".hits mark")).to_have_text(["gray", "graying"])
    page.get_by_label("Voice rule").fill("only Oren calls her Mara")
    page.get_by_role("button", name="Add the rule").click()
    expect(page.locator(".hits mark")).to_have_text(["gray", "Mara", "graying"])
    assert fits()

    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Word").click()
    with download.value.path().open("rb") as file:
        assert "Use “grey”, not “gray”" in texts(docx.Document(file).paragraphs)


def test_import_a_book_then_the_wrong_file(page, library, story_name):
    book = markdown("Ilsa rowed across the river.", "Ilsa smiled at the miller.", "Ilsa slept in the loft.")
    page.goto("/")
    choose_file(page, f"{story_name}.md", book)
    page.wait_for_url(re.compile("/first-look"))

    page.get_by_role("link", name="Drafts").click()
    page.wait_for_url(re.compile("/drafts"))
    choose_file(page, "list.md", markdown("Buy eggs and lamp oil."))
    expect(page.locator(".question")).to_contain_text("This would remove about")
    expect(page.locator(".question")).not_to_contain_text("--yes")
    assert len(library.story(story_name).view().chapters()) == 3

    page.get_by_role("button", name="Yes, import it").click()
    expect(page.locator("dl.table")).to_contain_text("removed")
    assert len(library.story(story_name).view().chapters()) == 1


def test_promote_reword_and_dismiss_excerpts(page, load, monkeypatch):
    said = ("limped badly", "wore <i>furs</i>", "had a scar", "was thin")
    use_reader(monkeypatch, *(Finds("Ilsa", words, category="looks") for words in said))
    story = load(chapters=chapters('"Wait," said Ilsa. ' + " ".join(f"She {words}." for words in said)))
    visit(page, story, "entity", id=story.view().entity("Ilsa").id)
    shown = page.locator(".excerpts > li:visible")
    expect(shown.locator("q")).to_have_text(["She limped badly.", "She wore <i>furs</i>."])

    page.get_by_text("2 more").click()
    shown.last.get_by_text("Edit").click()
    shown.last.get_by_role("button", name="Make it a fact").click()
    expect(page.locator(".done")).to_contain_text("Promoted an excerpt")
    expect(shown).to_have_count(3)
    shown.first.get_by_text("Edit").click()
    shown.first.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".done")).to_contain_text("Dismissed the excerpt")
    shown.last.get_by_text("Edit").click()
    shown.last.get_by_role("textbox").fill("is scarred")
    shown.last.get_by_role("button", name="Make it a fact").click()
    expect(shown).to_have_count(1)
    assert texts(story.view().facts("Ilsa")) == ["is scarred", "was thin"]


def test_read_again_after_an_upgrade(page, own, monkeypatch):
    use_reader(monkeypatch)
    visit(page, own, "drafts")
    page.get_by_role("button", name="Read it again").click()
    expect(page.locator(".done")).to_contain_text("Read the story again with a new reader")
    expect(page.get_by_role("button", name="Read it again")).to_have_count(0)


def test_slide_by_keyboard_and_switch_the_view(page, ferry):
    visit(page, ferry, "entity", id="ilsa")
    expect(page.locator("main")).to_contain_text("Has brown eyes")
    page.locator("#step").focus()
    for chapter in (2, 1):
        page.keyboard.press("ArrowLeft")
        expect(page).to_have_url(re.compile(f"at={chapter}"))
    expect(page.locator("main")).not_to_contain_text("brown")
    expect(page.locator("main")).to_contain_text("Is a changeling")

    page.get_by_text("Spoiler-safe").click()
    expect(page).to_have_url(re.compile("view=reader"))
    assert not re.search("changeling|Unmasking|The Mill", page.content())
    page.reload()
    expect(page.locator("#step")).to_have_value("1")
    expect(page.get_by_label("Spoiler-safe")).to_be_checked()


def test_follow_a_citation(page, ferry):
    visit(page, ferry, "entity", id="ilsa", at=2)
    page.locator("article li", has_text="Has green eyes").get_by_role("link", name="ch. 1").first.click()
    expect(page.locator("mark").first).to_be_in_viewport()
    assert "".join(page.locator("mark").all_inner_texts()).startswith("Her eyes were green")
    expect(page.locator(".speakers").last).to_have_text("Bram")
    expect(page).to_have_url(re.compile("at=2"))


def test_follow_a_citation_in_the_static_site(page, ferry, tmp_path):
    ferry.view().export_as("html-with-text", more=SITE_FORMATS).save(tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("link", name="Tollkey", exact=True).click()
    page.locator("article .cite").first.click()
    expect(page.locator("mark.lit").first).to_be_visible()
    assert "carried the Tollkey" in "".join(page.locator("mark.lit").all_inner_texts())


def test_merge_with_one_key_and_undo_with_another(page, load):
    twins = [{"name": name, "synopsis": "A ferrier."} for name in ("Katherine Orrin", "Katharine Orrin")]
    story = load(entities=twins)
    story.scan(threshold=0.5)
    visit(page, story, "review")
    expect(page.locator(".card.marked .signals li").first).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_contain_text("Merged Kath")
    assert len(story.view().entities()) == 1

    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.get_by_role("status")).to_contain_text("Undid")
    expect(page.locator(".card")).to_have_count(1)
    assert len(story.view().entities()) == 2


def test_a_name_that_is_markup_stays_text(page, ferry):
    visit(page, ferry, "story")
    page.get_by_role("link", name=HOSTILE).first.click()
    expect(page.locator("h1")).to_have_text(HOSTILE)
    page.locator("#step").press("ArrowLeft")
    expect(page).to_have_url(re.compile("at=2"))
    expect(page.locator("h1")).to_have_text(HOSTILE)
    assert page.title().startswith(HOSTILE)
    expect(page.locator("body script")).to_have_count(0)


@pytest.mark.parametrize("width", [1280, 390])
def test_outline(page, load, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, load(markdown("On Tuesday Oren burned the ferry at the quay.")), "outline")
    expect(page.locator("ul.events")).to_contain_text("Oren burned the ferry")
    page.get_by_text("Rewrite the summary").click()
    page.get_by_label("Summary of Chapter 1").fill(HOSTILE)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".done")).to_contain_text("Rewrote the summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.get_by_role("link", name="Timeline").click()
    expect(page.locator("main.timeline .summary-row")).to_contain_text("Tuesday")
    page.get_by_role("link", name="The story so far").click()
    expect(page.locator("ul.events")).to_contain_text(HOSTILE)
