"""Looking through a long story in Chromium, at the widths of a desktop and a phone."""

import re

import pytest
from playwright.sync_api import expect

from kg.web.responses import error_page
from tests.stories import chapters
from tests.web.browsing import fits, visit

CAST = [f"Ferrier {letter * 3}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]


@pytest.fixture(scope="module")
def saga(load_shared):
    return load_shared(
        chapters=chapters(*['"The toll is due," said Ilsa to Bram.'] * 24),
        entities=[{"id": "ilsa", "name": "Ilsa"}, *({"name": name} for name in CAST)],
        facts=[{"entity": "ilsa", "text": f"is {name}'s friend"} for name in CAST],
    )


def test_the_slider_shows_its_chapter_and_outlives_a_failed_load(sized_page, saga):
    page = sized_page
    visit(page, saga, "entity", id="ilsa", at=12, view="author")
    label = page.locator("label[for=step]")
    expect(label).to_have_text("Up to Chapter 12")
    assert label.evaluate("it => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight")

    stopped = error_page(503, "The database has stopped.").body
    faults = {
        "database has stopped": lambda route: route.fulfill(status=503, body=stopped),
        "did not answer": lambda route: route.abort(),
    }
    for message, fault in faults.items():
        page.route(re.compile("step="), fault, times=1)
        page.locator("#step").press("ArrowLeft")
        expect(page.locator("main")).to_have_text(re.compile(f"{message}.*Move the slider to try again.$"))
    expect(label).to_have_text("Up to Chapter 10")
    page.locator("#step").press("ArrowLeft")
    expect(page).to_have_url(re.compile("at=9"))

    page.get_by_label("Find in this entry").fill("friend xxx")
    expect(page.locator(".lines li:visible")).to_have_text([re.compile("Ferrier XXX")])


def test_pictures_keep_their_names_and_the_lead_in_sight(sized_page, saga):
    page = sized_page
    for name, query in (("presence", {}), ("secrets", {"about": "the toll is due"})):
        visit(page, saga, name, **query)
        scrolled = page.locator(".picture").evaluate("it => { it.scrollLeft = 9999; return it.scrollLeft }")
        assert (
            page.locator(".scroll-hint").is_visible() == bool(scrolled) == (page.viewport_size["width"] < 800)
        )
        expect(page.locator(".picture").get_by_role("link", name="Ilsa", exact=True)).to_be_in_viewport(
            ratio=1
        )
        assert fits(page)
    visit(page, saga, "relationships")
    expect(page.locator("[data-node]", has_text="Ilsa")).to_be_in_viewport(ratio=1)
