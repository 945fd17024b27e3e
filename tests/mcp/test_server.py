"""The server as an assistant meets it, through the SDK's own client."""

import os
import re
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from kg.mcp.replies import PAGE_CHARACTERS, paged
from kg.mcp.server import create_server
from kg.model.errors import BadInputError, NotFoundError
from tests.stories import markdown
from tests.web.ferry import SPOILERS, STORY

READING = {"get_reading_task", "submit_reading"}
WITHHELD = {"check_continuity", "check_passage", "preview_retcon", *READING}
# Each tool that a spoiler-safe server offers, its arguments, and words of its reply about the whole story.
LOOKUPS = [
    ("get_outline", {}, "The Unmasking (chapter 3), "),
    ("list_entities", {"type": "character"}, "Corvin (character, 1 mention)"),
    ("ask", {"question": "Is Bram alive in chapter 3?"}, "Bram fell"),
    ("search", {"text": "Who set a fire?"}, "Corvin burned the granary"),
    ("get_entity", {"name": "Wren"}, "has brown eyes [eyes]"),
    ("get_scene", {"position": "end"}, "Corvin burned the granary. Ilsa hid her brown eyes."),
    ("get_state", {}, "Bram: dead"),
    ("get_relationships", {}, "Bram is Ilsa's brother"),
    ("get_knowledge", {"character": "Ilsa"}, "False\n  The ferry is sound"),
    ("get_writing_context", {"text": "Ilsa looks for Bram."}, "Bram is dead"),
]


class Assistant:
    def __init__(self, portal, client):
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}
        self._call = partial(portal.call, client.call_tool)

    def call(self, tool, *, fails=False, **arguments):
        result = self._call(tool, arguments)
        [content] = result.content
        assert result.is_error == fails, content.text
        return content.text


@contextmanager
def connected(server):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Assistant(portal, client)


@pytest.fixture(scope="module")
def story(load_shared):
    return load_shared(STORY)


@pytest.fixture(scope="module")
def author(library, story):
    with connected(create_server(library, story=story.name)) as assistant:
        yield assistant


@pytest.fixture(scope="module")
def reader(library, story):
    with connected(create_server(library, story=story.name, at="2")) as assistant:
        yield assistant


def test_the_command_speaks_the_protocol_on_standard_input_and_output(story):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "kg", "mcp", "--read-only"], env=dict(os.environ)
    )
    with connected(command) as assistant:
        assert {"story", "question"} <= assistant.tools["ask"].input_schema["properties"].keys()
        assert READING.isdisjoint(assistant.tools)
        assert f"{story.name}: 3 chapters" in assistant.call("list_stories")
        assert "Bram fell" in assistant.call("ask", story=story.name, question="Is Bram alive?")
        assert 'There is no story called "?"' in assistant.call("get_outline", story="?", fails=True)


@pytest.mark.parametrize(("tool", "arguments", "expected"), LOOKUPS, ids=[row[0] for row in LOOKUPS])
def test_a_lookup_shows_the_author_what_it_hides_from_a_reader(author, reader, tool, arguments, expected):
    assert expected in author.call(tool, **arguments)
    replies = [reader.call(tool, **arguments)]
    if "at" in author.tools[tool].input_schema["properties"]:
        replies += [author.call(tool, **arguments, at=2), reader.call(tool, **arguments, at="end")]
    assert [word for word in (*SPOILERS, expected) if word in "".join(replies)] == []


def test_a_spoiler_safe_server_has_no_tool_that_needs_the_whole_story(author, reader):
    assert author.tools.keys() - reader.tools.keys() == WITHHELD
    assert reader.tools.keys() == {"list_stories", *(row[0] for row in LOOKUPS)}


def test_a_spoiler_safe_server_goes_back_but_not_on(reader, story):
    assert "Tollkey" in reader.call("list_entities")
    assert "Tollkey" not in reader.call("list_entities", at=1)
    for position in (3, "s3", 99):
        refusal = f'There is no position "{position}" up to The Mill (chapter 2).'
        assert reader.call("get_state", at=position, fails=True).endswith(refusal)
        assert reader.call("get_scene", position=position, fails=True).endswith(refusal)
    assert reader.call("list_stories") == f"{story.name}: spoiler-safe, up to the end of position 2"
    assert "offers only the story" in reader.call("get_outline", story="another", fails=True)


def test_a_limit_that_does_not_exist_stops_the_server_at_its_start(library, story):
    with pytest.raises(NotFoundError, match='There is no position "9"'):
        create_server(library, story=story.name, at="9")


def test_who_knows(author):
    assert "Ilsa has " in author.call("get_knowledge", character="Ilsa", about="the toll is due")
    assert "Bram, " in author.call("get_knowledge", about="the toll is due")
    assert "Give `character`, `about` or both." in author.call("get_knowledge", fails=True)


def test_checks_and_previews_quote_the_text_and_change_nothing(author, story):
    assert "her brown eyes" in author.call("check_continuity")
    assert "Bram carried the Tollkey" in author.call("preview_retcon", kind="kill", target="Bram", since=2)
    assert "(the new passage)" in author.call("check_passage", text="Ilsa had blue eyes.", after=1)
    assert len(story.history()) == 1


def test_an_assistant_reads_resumes_and_is_undone_together(library, load, run_kg):
    story = load(markdown("Igor smiled. Igor mended the red net.", "Igor frowned. Igor sold the blue net."))

    def next_task(assistant):
        text = assistant.call("get_reading_task")
        return re.match(r"Task (\S+):", text)[1], text

    def reading(deed, quote):
        said = {"entity": "Igor", "text": deed, "quote": quote, "category": "event"}
        cast = [{"name": "Igor", "type": "character"}]
        return {"summary": f"Igor {deed}.", "cast": cast, "statements": [said, said | {"quote": "Igor swam"}]}

    with connected(create_server(library, story=story.name)) as assistant:
        task, text = next_task(assistant)
        assert ("red net" in text, "blue net" in text) == (True, False)
        invented = reading("sank", "Igor sank")
        assert "Nothing was saved" in assistant.call(
            "submit_reading", task=task, reading=invented, fails=True
        )
        receipt = assistant.call("submit_reading", task=task, reading=reading("mended a net", "the red net"))
        assert 'statements, item 2: the quote "Igor swam" is not in the passage' in receipt
    story.set_summary(2, "Mine.")
    with connected(create_server(library, story=story.name)) as assistant:
        task, text = next_task(assistant)
        assert "Igor mended a net." in text
        assistant.call("submit_reading", task=task, reading=reading("sold a net", "the blue net"))
        slip = {"earlier_quote": "the red net", "later_quote": "the blue net", "summary": "The net changes"}
        task, _ = next_task(assistant)
        assert "exact quotes" in assistant.call(
            "submit_reading", task=task, slips=[slip | {"later_quote": "the green net"}], fails=True
        )
        assistant.call("submit_reading", task=task, slips=[slip | {"certainty": "high"}])
        assert assistant.call("get_reading_task").startswith("Nothing is left")
        assert "Igor sold the blue net." in assistant.call("check_continuity")
        assert "no scene task" in assistant.call("submit_reading", task="x", reading=invented, fails=True)
    assert [scene.summary for scene in story.view().outline()] == ["Igor mended a net.", "Mine."]

    name = story.history()[0].by
    assert name.startswith("assistant:")
    assert run_kg("undo", "--by", name, "--story", story.name).returncode == 0
    assert [change.by == name for change in story.history() if change.undone_by] == [True] * 3
    assert [(scene.by_model, scene.by_author) for scene in story.view().outline()] == [(0, 0), (0, 1)]
    assert [fact for fact in story.view().facts() if fact.origin == "model"] == []


@pytest.mark.parametrize("text", ["A line.\n" * 4_000, "word " * 6_000, "x" * 30_000], ids=len)
def test_a_long_reply_comes_whole_in_bounded_pages(text):
    pages, _, notes = zip(*(paged(text, page).rpartition("\n") for page in (1, 2, 3)), strict=True)
    assert "".join(pages) == text
    assert max(map(len, pages)) <= PAGE_CHARACTERS
    assert notes[1:] == ("[Page 2 of 3. Call again with page=3 for more.]", "[Page 3 of 3.]")
    with pytest.raises(BadInputError, match="The reply has 3 pages"):
        paged(text, 4)
