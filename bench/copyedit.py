"""Time the copyediting pages and queries on an imported story: python bench/copyedit.py STORY

Each is run once cold, and then five times. It prints the first time and the median of the rest.
"""

import statistics
import sys
import time
from functools import partial

from starlette.testclient import TestClient

import kg
from kg.api.app import create_app

WARM_RUNS = 5
HITS = "{ hits { totalCount nodes { words evidence { quote line } } } chapters { count } }"


def milliseconds(request) -> float:
    start = time.perf_counter()
    response = request()
    elapsed = time.perf_counter() - start
    assert response.status_code == 200, response.text
    assert '"errors":' not in response.text, response.text
    return 1000 * elapsed


def main(story: str) -> None:
    with kg.Library() as library, TestClient(create_app(library), base_url="http://localhost:8000") as client:
        lead = library.story(story).view().entities("character")[0].id

        def page(name: str, **query: str):
            return partial(client.get, f"/{name}", params={"story": story, **query})

        def graphql(fields: str):
            text = f"query($story: String) {{ story(name: $story) {{ {fields} }} }}"
            return partial(client.post, "/graphql", json={"query": text, "variables": {"story": story}})

        requests = {
            "page: find a word": page("concordance", text="suddenly"),
            "page: find 'the'": page("concordance", text="the"),
            "page: find the lead": page("concordance", text=lead, all_names="on"),
            "page: style sheet": page("style"),
            "page: the lead's voice": page("voices", who=lead),
            "page: the outline": page("outline"),
            "page: the timeline": page("timeline"),
            "page: the story so far": page("recap"),
            "page: numbers": page("numbers"),
            "page: the lead's numbers": page("numbers", who=lead),
            "query: find 'the'": graphql(f'find(text: "the") {HITS}'),
            "query: the lead's lines": graphql(f'lines(name: "{lead}") {HITS}'),
            "query: forms of address": graphql("formsOfAddress { nodes { words first { words } } }"),
            "query: style sheet": graphql(
                "styleSheet { names { nodes { entity { name } first { words } } } }"
            ),
        }
        for name, request in requests.items():
            cold, *warm = (milliseconds(request) for _ in range(1 + WARM_RUNS))
            print(f"{name:28} cold {cold:6.0f} ms   warm {statistics.median(warm):5.0f} ms")


if __name__ == "__main__":
    main(sys.argv[1])
