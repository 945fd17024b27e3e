import re

import pytest

from kg.model.errors import BadInputError
from kg.web.site import SITE_FORMATS
from tests.web.ferry import HOSTILE, SPOILERS


def site(story, format="html", character=None):
    return story.view().export_as(format, character=character, more=SITE_FORMATS).files


@pytest.mark.parametrize("format", SITE_FORMATS)
def test_every_link_has_its_file_and_its_quote(ferry, format):
    files = site(ferry, format)
    pages = "".join(text for name, text in files.items() if name.endswith(".html"))
    links = set(re.findall(r'(?:href|src)="([^"#]+)#?([^"]*)"', pages))
    assert any(quote for _, quote in links)
    for file, quote in links:
        assert not quote or f'id="{quote}"' in files[file]
    assert {file for file, _ in links} <= files.keys()
    assert "<form" not in pages
    assert HOSTILE not in pages
    assert [word for word in SPOILERS if word not in pages] == []


def test_a_later_export_for_beta_readers_leaves_no_spoiler_in_the_folder(ferry, tmp_path, run_kg):
    command = ["export", "-s", ferry.name, "--format", "html", "-o", tmp_path]
    assert run_kg(*command).returncode == run_kg(*command, "--at", 2).returncode == 0
    text = "".join(file.read_text(encoding="utf-8") for file in tmp_path.iterdir())
    assert "Redmill" in text
    assert [word for word in SPOILERS if word in text] == []


def test_a_site_has_the_manuscript_only_if_asked(load):
    story = load(
        chapters=[{"scenes": [{"id": "s1", "text": 'It was a red coat. "It rained all week."'}]}],
        facts=[{"entity": "Ilsa", "text": "wears red", "evidence": [{"scene": "s1", "quote": "a red coat"}]}],
    )
    without, whole = ("".join(site(story, format).values()) for format in ("html", "html-with-text"))
    assert ("a red coat" in without, "rained all" in without, "rained all" in whole) == (True, False, True)


def test_a_site_cannot_be_for_one_character(ferry):
    with pytest.raises(BadInputError, match="cannot be --for one character"):
        site(ferry, character="Ilsa")


def test_a_site_has_the_outline_and_the_copyediting_lists(ferry):
    files = site(ferry, "html-with-text")
    assert "Bram carried the Tollkey" in files["outline.html"]
    assert "Ilsa</a> is a character" in files["first-look.html"]
    assert "The toll is due" in files["voices.html"]
    assert "The toll is due" not in site(ferry, "html")["voices.html"]
