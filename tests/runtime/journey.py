"""What a writer does with Loregraph, as a program: import, ask, check, export, serve and use an assistant.

usage: python -m tests.runtime.journey STORY

It prints the ports of the servers that it used. Each model and dependency must be used by one of its steps.
"""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import httpx
from mcp import Client
from typer.testing import CliRunner

import kg
from kg.cli.app import app
from kg.mcp.server import create_server
from kg.runtime.server import find_database
from tests.quick_server import use_quick_servers

SAMPLE = Path(__file__).parents[2] / "examples" / "the-salt-lantern.md"
QUESTION = "Why was the logbook burned?"
KG = [sys.executable, "-m", "kg"]
# Only the NLI model can judge these.
NOTES = {
    "entities": [{"name": "Igor"}],
    "facts": [{"entity": "Igor", "text": text} for text in ("is a skilled archer", "is good with a bow")],
}


def add_notes_and_ask(library, story):
    library.import_data(NOTES, story=story, source="notes")
    assert library.story(story).view().ask(QUESTION).text


async def use_an_assistant(library, story):
    async with Client(create_server(library, story=story)) as client:
        assert not (await client.call_tool("ask", {"question": QUESTION})).is_error
        assert not (await client.call_tool("check_passage", {"text": "Igor had green eyes."})).is_error


def serve(story):
    with subprocess.Popen([*KG, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[3] for line in process.stderr if line.startswith("Serving "))
            query = f"{{ story(name: {json.dumps(story)}) {{ entities {{ totalCount }} }} }}"
            with httpx.Client(trust_env=False, timeout=120, follow_redirects=True) as client:
                assert client.post(url, json={"query": query}).json()["data"]["story"]["entities"]
                assert story in client.get(httpx.URL(url).join("/")).text
        finally:
            process.terminate()
    return urlsplit(url).port


def command(story, *arguments):
    """In this process, so that each model is loaded once."""
    return CliRunner().invoke(app, [*arguments, "--story", story], catch_exceptions=False).stdout


def main(story):
    use_quick_servers()
    assert command(story, "import", str(SAMPLE))
    with kg.Library() as library:
        add_notes_and_ask(library, story)
        anyio.run(use_an_assistant, library, story)
    for arguments in (["ask", QUESTION], ["check", "--json"], ["export", "--format", "json"]):
        assert command(story, *arguments)
    print(serve(story), urlsplit(find_database().uri).port)


if __name__ == "__main__":
    main(*sys.argv[1:])
