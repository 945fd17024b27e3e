"""Time the copyediting pages and queries on an imported story: python bench/copyedit.py STORY

Each is run once cold, and then five times. It prints the first time and the median of the rest, with this
process's own share of that in CPU time. It exits with 1 if a warm time is over 300 ms.
"""

import gc
import statistics
import sys
import time
from functools import partial

from starlette.testclient import TestClient

import kg
from kg.api.app import create_app
from kg.api.server import OBJECTS_BETWEEN_COLLECTIONS

WARM_RUNS = 5
TARGET_MS = 300
HIT = "{ words evidence { quote line } }"
HITS = f"{{ hits {{ totalCount pageInfo {{ endCursor }} nodes {HIT} }} chapters {{ count }} }}"
SCENES = "{ nodes { summary words viewpoint { name } present { name } places { name } times { quote } } }"


def milliseconds(request) -> tuple[float, float]:
    """By the clock, and of CPU time."""
    start, cpu_start = time.perf_counter(), time.process_time()
    response = request()
    elapsed, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    assert response.status_code == 200, response.text
    assert '"errors":' not in response.text, response.text
    return 1000 * elapsed, 1000 * cpu


def requests(client: TestClient, story: str, lead: str, middle: str) -> dict:
    def page(name: str, **query: str):
        return partial(client.get, f"/{name}", params={"story": story, **query})

    def graphql(fields: str):
        text = f"query($story: String) {{ story(name: $story) {{ {fields} }} }}"
        return partial(client.post, "/graphql", json={"query": text, "variables": {"story": story}})

    sheet = f"variants {{ nodes {{ forms {{ words count }} }} }} names {{ nodes {{ first {HIT} }} }}"
    return {
        "page: outline": page("outline"),
        "page: timeline": page("timeline"),
        "page: the story so far": page("recap"),
        "page: the story at half way": page("recap", at=middle),
        "page: concordance": page("concordance"),
        "page: find a word": page("concordance", text="suddenly"),
        "page: find 'the'": page("concordance", text="the"),
        "page: find in narration": page("concordance", text="the", within="-"),
        "page: find the lead": page("concordance", text=lead, all_names="on"),
        "page: style sheet": page("style"),
        "page: the lead's voice": page("voices", who=lead),
        "page: numbers": page("numbers"),
        "page: the lead's numbers": page("numbers", who=lead),
        "page: loose threads": page("threads"),
        "page: threads at half way": page("threads", at=middle),
        "page: first look": page("first-look"),
        "page: to do": page("to-do"),
        "page: export": page("export"),
        "query: outline": graphql(f"outline {SCENES}"),
        "query: timeline": graphql(f"storyTimeline {SCENES}"),
        "query: the story so far": graphql("recap { text evidence { quote } }"),
        "query: find 'the'": graphql(f'find(text: "the") {HITS}'),
        "query: find the lead": graphql(f'find(text: "{lead}", allNames: true) {HITS}'),
        "query: the lead's lines": graphql(f'lines(name: "{lead}") {HITS}'),
        "query: forms of address": graphql(f"formsOfAddress {{ nodes {{ words first {HIT} }} }}"),
        "query: style sheet": graphql(f"styleSheet {{ {sheet} }}"),
        "query: numbers": graphql(f"numbers {{ nodes {{ entity {{ name }} kind hit {HIT} }} }}"),
        "query: loose threads": graphql("looseThreads { entity { name } text evidence { quote } }"),
        "query: first look": graphql("firstLook { entity { name } text evidence { quote } }"),
    }


def main(story: str) -> None:
    # As `kg serve` does.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    slowest = 0.0
    with kg.Library() as library, TestClient(create_app(library), base_url="http://localhost:8000") as client:
        view = library.story(story).view()
        chapters = view.chapters()
        middle = chapters[len(chapters) // 2].scene_ids[-1]
        for name, request in requests(client, story, view.entities("character")[0].id, middle).items():
            (cold, _), *runs = (milliseconds(request) for _ in range(1 + WARM_RUNS))
            warm, cpu = map(statistics.median, zip(*runs, strict=True))
            slowest = max(slowest, warm)
            print(f"{name:28} cold {cold:6.0f} ms   warm {warm:5.0f} ms   of which CPU {cpu:4.0f} ms")
    sys.exit(slowest > TARGET_MS)


if __name__ == "__main__":
    main(sys.argv[1])
