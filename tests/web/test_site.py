import re

import pytest

from kg.canon.views.view_filter import ViewOptions
from kg.model.errors import BadInputError
from kg.web.site import write_site
from tests.web.ferry import HOSTILE, SPOILERS


def site(story, at=None, character=None):
    return story.read(ViewOptions(at), lambda view_filter: write_site(view_filter, character))


def test_every_link_has_its_file_and_its_quote(ferry):
    files = site(ferry)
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


def test_a_site_cannot_be_for_one_character(ferry):
    with pytest.raises(BadInputError, match="cannot be --for one character"):
        site(ferry, character="Ilsa")
