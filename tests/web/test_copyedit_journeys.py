"""Loose threads and First look, in Chromium."""

from playwright.sync_api import expect

from tests.orchard import STORY
from tests.readers import use_reader
from tests.web.browsing import fits, visit


def test_confirm_a_person_and_dismiss_a_thread_with_one_key_each(sized_page, load, monkeypatch):
    page = sized_page
    use_reader(monkeypatch)
    visit(page, load(STORY), "first-look")
    expect(page.locator(".card.marked")).to_contain_text("Mara is a character")
    page.keyboard.press("y")
    expect(page.get_by_role("region", name="Mara is a character")).to_contain_text("confirmed")
    expect(page.locator(".card.marked")).to_be_focused()
    assert fits(page)

    page.get_by_role("link", name="Loose threads").click()
    expect(page.locator(".card.marked")).to_contain_text("Tobin")
    page.keyboard.press("d")
    expect(page.locator(".card.marked")).to_contain_text("brass telescope")
    assert fits(page)
    page.get_by_role("link", name="Every hit").first.click()
    expect(page.locator(".hits mark")).to_have_text(["brass telescope"] * 2)
