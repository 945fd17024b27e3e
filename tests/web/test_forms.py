import json
import re

import pytest
from starlette.testclient import TestClient

from kg.api import guard
from kg.api.app import create_app
from kg.runtime.access import Access
from tests.stories import markdown, texts

TOKEN = "a-token-of-some-length"
BROWSER = {"Accept": "text/html"}
UNCHANGED = {"name": "Ilsa", "type": "character", "aliases": "Wren", "synopsis": ""}
ENTITY_FORM = {"item": "ilsa", **UNCHANGED, **{f"old_{key}": value for key, value in UNCHANGED.items()}}


def post(client, story, action, headers=None, **form):
    query = {"story": story.name, "page": "entity", "id": "ilsa"}
    return client.post(f"/change/{action}", params=query, data=form, headers=headers)


def upload(client, story, data, name="book.md"):
    response = client.post("/import", data={"story": story}, files={"file": (name, data)})
    return [json.loads(line) for line in response.text.splitlines()]


def test_an_entry_is_corrected_in_place(client, own):
    page = post(
        client, own, "edit-entity", **ENTITY_FORM | {"aliases": "Heron\r\n", "synopsis": "A ferrier."}
    )
    assert "Edited Ilsa" in page.text
    entity = own.view().entity("ilsa")
    assert (entity.aliases, entity.note) == (("Heron",), "A ferrier.")

    post(client, own, "edit", item="green", text="has grey eyes")
    post(client, own, "add-fact", item="ilsa", text="is patient", quote="Ilsa waited")
    assert set(texts(own.view(1).facts("ilsa"))) == {"has grey eyes", "is patient"}

    post(client, own, "add-belief", item="ilsa", text="The river is low", since="1")
    assert "The river is low" in texts(own.view(1).beliefs("ilsa"))


def test_a_deleted_entry_leads_to_the_contents_and_can_be_undone(client, own):
    page = post(client, own, "remove", item="ilsa")
    assert (page.url.path, "Removed Ilsa" in page.text) == ("/story", True)
    post(client, own, "undo", item=page.url.params["done"])
    assert own.view().entity("ilsa").name == "Ilsa"


def test_a_merged_entry_offers_to_be_parted(client, own):
    assert "Unmerge Nightjar" in post(client, own, "merge", item="noted", into="ilsa").text
    assert "Unmerge Nightjar" not in post(client, own, "unmerge", item="noted").text
    assert own.view().entity("Nightjar").id == "noted"


def test_a_scene_is_corrected(client, own):
    post(client, own, "speaker", item="s1", quote="The toll is due", character="Ilsa")
    post(client, own, "absent", item="s1", character="Bram")
    assert [line.speaker.name for line in own.view().speech("s1")] == ["Ilsa"]
    assert [named.name for named in own.view().scenes("s1")[0].present] == ["Ilsa"]


def test_the_second_of_two_equal_lines_is_corrected_and_undoing_the_import_asks(client, load):
    story = load(markdown('"No," said Tobin.\n\n"No," said Tobin. "Why?" said Mara.'))
    [scene] = story.view().chapters()[0].scene_ids
    page = client.get("/scene", params={"story": story.name, "id": scene}).text
    occurrence = re.findall(r'name="occurrence" value="(\d+)"', page)[1]
    post(client, story, "speaker", item=scene, quote="No,", occurrence=occurrence, character="Mara")
    assert [line.speaker.name for line in story.view().speech(1)] == ["Tobin", "Mara", "Mara"]

    question = post(client, story, "undo", item="1")
    assert (question.status_code, 'name="force"' in question.text) == (409, True)
    post(client, story, "undo", item="1", force="yes")
    assert story.books() == []


@pytest.mark.parametrize(
    ("action", "form", "status"),
    [("intentional", {}, "intentional"), ("varies", {}, "varies"), ("pick-side", {"side": "1"}, "settled")],
)
def test_a_slip_is_ruled_on(client, own, action, form, status):
    [slip] = [slip for slip in own.check().slips if slip.attribute == "eye colour"]
    assert post(client, own, action, item=slip.id, **form).status_code == 200
    report = own.check()
    assert slip.id not in [one.id for one in report.slips]
    ruled = [one.status for one in report.dismissed] + ["settled" for _ in report.settled]
    assert ruled == [status]


@pytest.mark.parametrize(
    ("action", "form", "status", "message"),
    [
        ("edit-entity", ENTITY_FORM, 400, "Nothing on the form was changed"),
        ("edit", {"item": "green"}, 400, "The form has no"),
        ("add-fact", {"item": "ilsa", "text": "is tall", "quote": "no such words"}, 400, "no such words"),
        ("merge", {"item": "ilsa", "into": "key"}, 400, "are of different types"),
        ("undo", {"item": "99"}, 404, "There is no change 99.</p>"),
        ("approve", {"item": ""}, 400, "No candidate was chosen."),
        ("split", {"item": "ilsa"}, 400, "Choose some of Ilsa"),
        ("world-time", {"item": "s1", "side": "after", "beside": "1"}, 400, "before or after itself"),
        ("juggle", {}, 404, "There is no change called"),
    ],
)
def test_a_bad_form_is_explained_and_changes_nothing(client, ferry, action, form, status, message):
    page = post(client, ferry, action, **form)
    assert (page.status_code, message in page.text) == (status, True)
    assert len(ferry.history()) == 1


@pytest.mark.parametrize("origin", [None, "null", "https://site.example", "http://localhost:3000"])
@pytest.mark.parametrize("path", ["/change/remove", "/import", "/backup"])
def test_only_our_own_pages_may_post(library, ferry, origin, path):
    client = TestClient(create_app(library), base_url="http://localhost:8000", headers=BROWSER)
    headers = {"Origin": origin} if origin else {}
    page = client.post(path, params={"story": ferry.name}, data={"item": "ilsa"}, headers=headers)
    assert (page.status_code, "<h1>Not allowed</h1>" in page.text) == (403, True)
    assert len(ferry.history()) == 1


def test_pages_are_guarded_by_host_and_by_policy(client):
    assert client.get("/", headers={"Host": "site.example"}).status_code == 403
    policy = client.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_a_browser_gives_the_token_as_a_password(library):
    client = TestClient(create_app(library, Access((TOKEN,))), headers=BROWSER)
    assert client.get("/").headers["WWW-Authenticate"].startswith("Basic ")
    assert client.get("/", auth=("me", "wrong")).status_code == 401
    assert client.get("/", headers={"Authorization": "Basic x"}).status_code == 401
    assert client.get("/", auth=("me", TOKEN)).status_code == 200


def test_an_upload_reports_its_stages_and_opens_no_path(client, library, story_name, tmp_path):
    (tmp_path / "book.md").write_text("Words on the disk.")
    *stages, last = upload(client, story_name, markdown("Ilsa rowed."), str(tmp_path / "book.md"))
    assert {"Reading", "Saving"} <= {event.get("stage") for event in stages}
    assert last == {"address": f"/first-look?story={story_name}"}
    assert library.story(story_name).view().scenes(1)[0].text == "Ilsa rowed."


def test_an_unreadable_upload_is_explained(client, library, story_name):
    assert "book.pdf" in upload(client, story_name, b"%PDF-1.7\x00", "book.pdf")[-1]["error"]
    assert story_name not in [story.name for story in library.stories()]


def test_an_upload_has_a_largest_size(client, story_name, monkeypatch):
    monkeypatch.setattr(guard, "LARGEST_BODY", 100)
    [refusal] = upload(client, story_name, b"word " * 100)
    assert refusal["errors"][0]["extensions"]["code"] == "TOO_LARGE"


def test_a_malformed_upload_is_explained(client):
    response = client.post(
        "/import", content=b"x", headers={"Content-Type": "multipart/form-data; boundary=b"}
    )
    assert response.json() == {"error": "No file came with the form. Choose one."}
