"""Correcting and revising a story in Chromium, at the widths of a desktop and a phone."""

import re

from playwright.sync_api import expect

from tests.web.browsing import fits, press, visit
from tests.web.ferry import STORY


def test_reword_a_fact_rename_into_a_merge_and_split(sized_page, load):
    page = sized_page
    rowing = {"entity": "late", "text": "rows well", "category": "ability"}
    story = load(chapters=STORY["chapters"], entities=STORY["entities"], facts=[rowing])
    visit(page, story, "entity", id="late")
    line = page.locator("article li", has_text="Rows well")
    line.get_by_text("Edit").click()
    line.get_by_label("Wording").fill("rows all night")
    assert fits(page)
    press(page, "Save")
    expect(page.locator(".lines dl").first).to_contain_text(re.compile(r"ability\s+Rows all night"))

    expect(page.get_by_label("Is the same as")).to_have_value("")
    page.get_by_text("Names and synopsis").click()
    page.get_by_label("Name", exact=True).fill("Ilsa")
    press(page, "Save")
    press(page, "merge them")
    assert [one.id for one in story.view().entities() if one.name == "Ilsa"] == ["ilsa"]

    page.get_by_text("Split in two").click()
    page.get_by_role("checkbox", name="The Mill").check()
    page.get_by_label("A new name for the other").fill("Ilsa the Younger")
    press(page, "Split")
    expect(page.locator("h1")).to_have_text("Ilsa the Younger")
    assert story.view().entity("Ilsa the Younger").first_told.scene == "s2"


def test_settle_a_slip_apply_a_retcon_and_set_a_flashback(sized_page, own):
    page = sized_page
    visit(page, own, "review")
    press(page, "This is true")
    expect(page.locator("h2:text('Ruled on') ~ ul li")).to_have_text(re.compile("green eyes settled.*brown"))

    visit(page, own, "what-if", kind="cut_scene")
    page.get_by_label("Cut a scene").select_option("2")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".affected")).to_contain_text("The key opens the granary")
    assert own.to_do() == []
    press(page, "Put what breaks on the to-do list")
    expect(page.locator("main.to-do").get_by_text("The key opens the granary")).to_be_in_viewport()

    visit(page, own, "scene", id="s3")
    page.get_by_text("When it happens").click()
    page.get_by_label("Chapter or scene").select_option("2")
    press(page, "Set the time")
    expect(page.locator(".glance")).to_contain_text("Before The Mill")
    assert [one.scene for one in own.view().story_timeline()] == ["s1", "s3", "s2"]


def test_merge_several_pairs_at_once(sized_page, load):
    page = sized_page
    names = ("Gandalf", "Gandolf", "Mithrandir", "Mithrandor")
    story = load(entities=[{"name": name, "synopsis": "A wizard."} for name in names])
    visit(page, story, "review")
    page.keyboard.press("x")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(1)
    page.get_by_role("button", name="Tick all 2").click()
    press(page, "Merge the ticked pairs")
    expect(page.locator(".done")).to_contain_text("Merged 2 pairs")
    assert len(story.view().entities()) == 2
