"""Getting a story in and out with no terminal: in Chromium, at the widths of a desktop and a phone."""

import io
import json
import zipfile

from playwright.sync_api import expect

from kg.canon.exporting.formats import FORMATS
from kg.formats.backup import stories_in
from kg.web.archives import zipped
from kg.web.site import SITE_FORMATS
from tests.web.browsing import choose_file, fits, visit
from tests.web.ferry import SPOILERS


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value


def test_import_a_folder_and_then_a_zipped_sequel(sized_page, library, story_name, tmp_path):
    page, folder = sized_page, tmp_path / "tides"
    (folder / ".git").mkdir(parents=True)
    for name, text in {"1.md": "Ilsa rowed.", "2.md": "Ilsa slept.", ".git/3.md": "An old draft."}.items():
        (folder / name).write_text(text)
    page.goto("/")
    page.get_by_label("Name of the story").fill(story_name)
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page).to_have_url(f"/first-look?story={story_name}")
    story = library.story(story_name)
    assert [hit.file for hit in story.view().find("Ilsa").hits] == ["1.md", "2.md"]

    visit(page, story, "drafts")
    sequel = zipped({"1.md": b"Bram burned the mill."})
    page.get_by_label("The file is").select_option("new")
    choose_file(page, "tides.zip", sequel)
    expect(page.locator(".failure")).to_contain_text('The story already has "tides".')
    assert fits(page)
    page.get_by_label("Its name").fill("Embers")
    choose_file(page, "tides.zip", sequel)
    expect(page.get_by_label("The file is")).to_contain_text("A new draft of Embers")
    assert story.books() == ["tides", "Embers"]

    page.wait_for_load_state()
    choose_file(page, "other.md", "Corvin counted the coins.")
    expect(page.locator(".failure")).to_have_text(
        "The story has several books: tides and Embers. Say above which it is, and choose the file again."
    )


def test_download_an_export_and_a_backup(sized_page, ferry):
    page = sized_page
    visit(page, ferry, "export", at=2, view="reader")
    buttons = page.locator("button[name=format]")
    assert set(buttons.evaluate_all("all => all.map(one => one.value)")) == {*FORMATS, *SITE_FORMATS}
    site = downloaded(page, page.get_by_role("button", name="Website"))
    assert site.suggested_filename.endswith("-at-2-html.zip")
    with zipfile.ZipFile(site.path()) as archive:
        assert "Redmill" in archive.read("index.html").decode()

    visit(page, ferry, "export")
    backup = downloaded(page, page.get_by_role("button", name="Download a backup"))
    assert ferry.name in [story.name for story in stories_in(backup.path())]
    story_file = downloaded(page, page.get_by_role("button", name="Story file"))
    assert len(json.loads(story_file.path().read_bytes())["chapters"]) == 3


def test_every_export_keeps_to_the_view(client, ferry):
    for format in FORMATS:
        response = client.get("/download", params={"story": ferry.name, "at": 2, "format": format})
        assert b"Ilsa" in (content := unzipped(response.content)), format
        assert [word for word in SPOILERS if word.encode() in content] == [], format
    query = {"story": ferry.name, "view": "author", "format": "markdown", "for": "Bram"}
    assert "changeling" not in client.get("/download", params=query).text


def unzipped(data):
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))
