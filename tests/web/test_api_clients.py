"""The API as its clients use it: the real Apollo Client, and the IDE in a browser."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from kg.model.ids import content_id
from kg.model.progress import SILENT
from kg.runtime import files, folders
from tests.programs import conda_path

APOLLO = Path(__file__).parent / "apollo"
WHEREABOUTS = """{ story(name: "%s", at: %d) { entity(name: "e1") {
    id name facts { nodes { id text } } } } }"""
SEARCH = '{ story(name: "%s") { id search(text: "%s") { id text score } } }'


def traveller(name):
    return {
        "chapters": [{"scenes": [{"text": "It rained."}]}] * 4,
        "entities": [{"id": "e1", "name": name, "since": 1}],
        "facts": [
            {"id": "f1", "entity": "e1", "text": "lodges at the red mill", "since": 1, "until": 3},
            {"id": "f2", "entity": "e1", "text": "lodges in a red tower", "since": 3},
        ],
    }


@pytest.fixture(scope="module")
def ask_twice(server):
    """It installs Apollo Client the first time, and Node.js too if the computer has none."""
    path = os.environ["PATH"]
    if not shutil.which("npm"):
        path = conda_path("nodejs-22", "nodejs 22.*") + os.pathsep + path

    def run(program, *arguments, folder, **variables):
        command = [shutil.which(program, path=path), *arguments]
        environment = os.environ | {"PATH": path} | variables
        return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE).stdout

    def build(scratch):
        folder = shutil.copytree(APOLLO, scratch / "apollo")
        run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", folder=folder)
        return folder

    name = content_id("apollo", *(file.read_bytes() for file in sorted(APOLLO.iterdir())))
    folder = files.build_once(folders.cache() / name, build, SILENT)

    def ask(queries):
        given = json.dumps({"uri": f"{server}/graphql", "queries": queries})
        return json.loads(run("node", "ask_twice.js", folder=folder, INPUT=given))

    return ask


def test_apollos_default_cache_keeps_views_stories_and_searches_apart(library, story_name, ask_twice):
    one, other = f"{story_name}-1", f"{story_name}-2"
    library.import_data(traveller("Ilsa"), story=one)
    library.import_data(traveller("Odo"), story=other)
    views = [WHEREABOUTS % view for view in ((one, 2), (one, 4), (other, 2))]
    answers = ask_twice([*views, *(SEARCH % (one, text) for text in ("red mill", "red tower"))])
    assert answers["requests"] == 5
    assert answers["again"] == answers["first"]
    entities = [answer["story"]["entity"] for answer in answers["again"][:3]]
    assert [(one["name"], [fact["text"] for fact in one["facts"]["nodes"]]) for one in entities] == [
        ("Ilsa", ["lodges at the red mill"]),
        ("Ilsa", ["lodges in a red tower"]),
        ("Odo", ["lodges at the red mill"]),
    ]


def test_the_ide_runs_a_query_and_a_subscription_offline(page, server, ferry):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto("/graphql")
    result = page.get_by_label("Result Window")
    page.get_by_role("button", name="Execute query").click()
    expect(result).to_contain_text('"stories"')

    subscription = f'subscription Follow {{ revisions(story: "{ferry.name}") {{ kind }} }}'
    page.locator(".graphiql-query-editor .CodeMirror").first.evaluate(
        "(editor, text) => editor.CodeMirror.setValue(text)", subscription
    )
    expect(page.get_by_role("tab")).to_have_text("Follow")
    page.get_by_role("button", name="Execute query").click()
    expect(result).to_contain_text('"kind": "import"')

    page.get_by_role("button", name="Show Documentation Explorer").click()
    expect(page.get_by_role("link", name="Subscription", exact=True)).to_be_visible()
    assert [address for address in addresses if not address.startswith((server, "data:"))] == []
