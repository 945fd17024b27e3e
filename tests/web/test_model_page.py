"""The page for language models, against the stub server."""

import pytest
from playwright.sync_api import expect

from tests.ollama.samples import THINGS, manuscript, model_facts
from tests.ollama.stub import HANG, Stub, citing, mendings


@pytest.fixture
def stub(monkeypatch, tmp_path):
    with Stub() as started:
        (tmp_path / "settings.toml").write_text(f'[llm.studio]\nhost = "{started.host}"')
        monkeypatch.setenv("KG_SETTINGS", str(tmp_path / "settings.toml"))
        yield started


def test_pick_a_model_count_start_stop_resume_ask_and_undo(page, load, stub):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    story = load(manuscript())
    stub.scenes = lambda prompt: HANG if len(stub.requests) in (3, 4) else mendings(prompt)
    page.goto(f"/model?story={story.name}")
    expect(page.get_by_text("Ollama cannot be reached")).to_be_visible()
    page.get_by_role("combobox").select_option("studio/stub")
    press("Count the tokens")
    expect(page.get_by_text(f"{len(THINGS)} calls: about")).to_be_visible()
    assert stub.requests == []

    press("Start")
    expect(page.locator("#job-progress")).to_contain_text("Reading scenes: 2 of 5")
    press("Stop")
    expect(page.get_by_role("heading", name="studio/stub: cancelled")).to_be_visible()
    press("Resume")
    expect(page.locator("#job-progress")).to_be_visible()
    stub.closing.set()
    expect(page.get_by_role("heading", name="studio/stub: done")).to_be_visible()
    assert len(model_facts(story)) == len(THINGS)

    stub.answers = citing("mended the net", "Igor did.")
    page.goto(f"/find?story={story.name}&q=Who mended the net?")
    page.get_by_role("link", name="Ask a language model").click()
    page.get_by_label("A question for the model").press("Enter")
    expect(page.locator(".answer .lead").first).to_contain_text("Igor did.")

    page.goto(f"/drafts?story={story.name}")
    page.get_by_role("button", name="Undo all by stub").first.click()
    expect(page.locator(".done")).to_contain_text("changes by stub")
    expect(page.get_by_role("button", name="Undo all by stub")).to_have_count(0)
    assert model_facts(story) == []


def test_a_form_cannot_give_consent(client, ferry, stub):
    stub.lists = {}
    form = {
        "do": "ask",
        "question": "Who is alive?",
        "model": "studio/big:cloud",
        "allow_remote": "big:cloud",
    }
    page = client.post("/model", params={"story": ferry.name}, data=form)
    assert "nothing was sent" in page.text
    assert stub.requests == []
