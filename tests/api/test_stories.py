"""Create a story, follow its revisions, and export it."""

from contextlib import contextmanager
from pathlib import Path

REVISIONS = (Path(__file__).parents[2] / "graphql" / "revisions.graphql").read_text(encoding="utf-8")
CREATE = "mutation { createStory(story: $story) { revision summary } }"


@contextmanager
def subscribed(api, query, **variables):
    with api.http.websocket_connect("ws://localhost:8000/graphql", ["graphql-transport-ws"]) as socket:
        socket.send_json({"type": "connection_init"})
        assert socket.receive_json()["type"] == "connection_ack"
        payload = {"query": query, "variables": {"story": api.story, **variables}}
        socket.send_json({"type": "subscribe", "id": "1", "payload": payload})
        yield lambda: socket.receive_json()["payload"]


def test_a_story_is_created_empty_and_only_once(blank):
    assert blank.view("revision entities { totalCount }") == {"revision": 1, "entities": {"totalCount": 0}}
    assert blank.error(CREATE) == (
        "CONFLICT",
        f'There is a story called "{blank.story}" already. Choose another name.',
    )
    assert blank.error("mutation { undo(story: $story) { kind } }")[1] == "There is nothing left to undo."
    assert blank.error('mutation { createStory(story: " ") { kind } }')[0] == "BAD_INPUT"


def test_a_subscriber_gets_every_revision_in_order_until_the_story_is_deleted(library, blank):
    with subscribed(blank, REVISIONS) as receive:
        assert receive()["data"]["revisions"]["summary"] == "Created the story"
        for name in ("Odo", "Una"):
            blank.change("addEntity", f'entity: {{name: "{name}"}}')
        assert [receive()["data"]["revisions"]["revision"] for _ in range(2)] == [2, 3]

    resumed = (
        "subscription($story: String, $after: Int) { revisions(story: $story, after: $after) { revision } }"
    )
    with subscribed(blank, resumed, after=4) as receive:
        assert "NOT_FOUND" in str(receive())
    with subscribed(blank, resumed, after=1) as receive:
        assert [receive()["data"]["revisions"]["revision"] for _ in range(2)] == [2, 3]
        library.delete(blank.story)
        assert "NOT_FOUND" in str(receive())


def test_the_html_export_stays_in_its_view(api):
    files = api.view('exportAs(format: "html") { path text }', "at: 2")["exportAs"]
    assert "Ilsa" in next(file["text"] for file in files if file["path"] == "index.html")
    assert "Corvin" not in str(files)


def test_an_imports_counts_are_found_under_the_same_names(blank):
    story = {
        "chapters": [{"scenes": [{"id": key, "text": "It rained."}]} for key in ("s1", "s2")],
        "entities": [{"id": "odo", "name": "Odo", "since": 1}],
        "facts": [
            *({"entity": "odo", "text": f"has {colour} eyes"} for colour in ("green", "brown", "blue")),
            {"entity": "odo", "text": "is dead", "since": 1},
        ],
        "dependencies": [{"scene": "s2", "assumption": "Odo rows", "entity": "odo", "alive": True}],
    }
    importing = "mutation($file: JSON!) { importStoryFile(story: $story, file: $file) { conflicts slips } }"
    report = blank.data(importing, file=story)["importStoryFile"]
    found = blank.data(
        "{ story(name: $story) { conflicts { totalCount } } check(story: $story) { slips { totalCount } } }"
    )
    assert report == {
        "conflicts": found["story"]["conflicts"]["totalCount"],
        "slips": found["check"]["slips"]["totalCount"],
    }
    assert report == {"conflicts": 3, "slips": 2}
