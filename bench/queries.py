"""Time the main queries over HTTP against their own Cypher over Bolt, on a story and on ten times it.

usage: queries.py STORY [--requests N] [--times N]

Import the story first. The larger one is generated once, as "STORY x10", and kept.
Each request is about one of the thirty main characters, at a random chapter after they come in.
Search by meaning first embeds every passage, which takes minutes, so it runs only with --only Search.
"""

import argparse
import asyncio
import random
import statistics
import time
from typing import Any
from unittest import mock

import neo4j
from saga import copied_id, generate
from serving import Client, serving

import kg
from kg.api.execution import Caller
from kg.api.schema import schema
from kg.graph.queries import cypher
from kg.graph.store import Store
from kg.model.errors import NotFoundError
from kg.runtime.server import find_database

Variables = dict[str, Any]

QUERIES = {
    "Entity": """query($story: String, $at: Where, $name: String!) { story(name: $story, at: $at) {
        entity(name: $name) { name aliases synopsis facts { nodes { text evidence { quote line } } } }
    } }""",
    "Beliefs": """query($story: String, $at: Where, $name: String!) { story(name: $story, at: $at) {
        entity(name: $name) { beliefs {
          true { ...B } false { ...B } uncertain { ...B } unverified { ...B }
        } }
    } }
    fragment B on BeliefConnection { nodes { text learned source { name } evidence { quote } } }""",
    "State": """query($story: String, $at: Where, $name: String!) { story(name: $story, at: $at) {
        state(name: $name) { life place { name } holding { text } relationships { text } }
    } }""",
    "Retcon preview": """query($story: String, $at: Where, $who: Where!) {
        previewRetcon(story: $story, retcon: {kind: KILL, target: $who, since: $at}) {
          severity mereMentions
          scenes { nodes {
            position { label } breaks { chain dependency { assumption evidence { quote } } }
          } }
          beliefs { nodes { belief { holder { name } text } } }
    } }""",
    "Word search": """query($story: String, $at: Where, $text: String!) { story(name: $story, at: $at) {
        search(text: $text, wordsOnly: true) { kind text evidence { position { label } } }
    } }""",
    "Search": """query($story: String, $at: Where, $text: String!) { story(name: $story, at: $at) {
        search(text: $text) { kind text evidence { position { label } } }
    } }""",
}
_WARM_UP = 100


def requests(library: kg.Library, name: str, count: int, times: int) -> list[Variables]:
    """The same for either story. With `times`, each is moved into one of the copies."""
    view, chance, copies = library.story(name).view(), random.Random(9), random.Random(10)
    cast, chapters = view.entities(kg.EntityType.CHARACTER)[:30], view.chapters()
    last = max(chapter.number or 0 for chapter in chapters)
    found = []
    while len(found) < count:
        who, copy = chance.choice(cast), copies.randrange(times)
        at = chance.randint(who.first_told.chapter or 1, last)
        try:
            library.story(name).view(at).entity(who.id)
        except NotFoundError:  # Readers know them only in disguise so far.
            continue
        # A name and two words of the chapter, as often as the text has them.
        words = [
            word for word in view.scenes(at)[0].text.split() if word.isalpha() and word.islower() and word[5:]
        ]
        mark = f"x{copy}" if copy else ""
        called = " ".join(word + mark for word in who.name.split())
        text = " ".join([called, *chance.sample(words, 2)])
        key = copied_id(who.id, copy)
        found.append({"at": at + copy * last, "name": key, "who": key, "text": text})
    return found


def cypher_of(library: kg.Library, query: str, variables: Variables) -> list[tuple[str, Variables]]:
    """What the request reads. Looking up the story and its revision is not counted, and so is overhead."""
    with mock.patch.object(Store, "read", autospec=True, side_effect=Store.read) as read:
        result = asyncio.run(schema.execute(query, variables, Caller(library)))
    assert not result.errors, result.errors
    return [(cypher(call.args[1]), call.kwargs) for call in read.call_args_list]


def measure(
    library: kg.Library, client: Client, bolt: neo4j.Session, query: str, asked: list[Variables]
) -> tuple[float, float, float]:
    """Over HTTP the median and the 95th percentile, and over Bolt the median, in milliseconds."""
    over_http, over_bolt = [], []
    for variables in asked:
        started = time.perf_counter()
        answer = client.send(query, variables)
        over_http.append(time.perf_counter() - started)
        assert b'"errors"' not in answer, answer
        reads = cypher_of(library, query, variables)
        started = time.perf_counter()
        for text, parameters in reads:
            list(bolt.run(text, parameters))
        over_bolt.append(time.perf_counter() - started)
    http, plain = over_http[_WARM_UP:], over_bolt[_WARM_UP:]
    return (
        1e3 * statistics.median(http),
        1e3 * statistics.quantiles(http, n=20)[-1],
        1e3 * statistics.median(plain),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("story")
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--only", choices=QUERIES, action="append")
    args = parser.parse_args()
    larger, database = f"{args.story} x{args.times}", find_database()
    login = (database.username, database.password)
    with (
        kg.Library() as library,
        neo4j.GraphDatabase.driver(database.uri, auth=login, notifications_min_severity="OFF") as driver,
        driver.session(database=database.database, fetch_size=-1) as bolt,
        serving() as url,
    ):
        if args.times > 1 and larger not in [story.name for story in library.stories()]:
            generate(library, args.story, larger, args.times)
        sizes = {args.story: 1} | ({larger: args.times} if args.times > 1 else {})
        asked = {
            story: [
                one | {"story": story}
                for one in requests(library, args.story, _WARM_UP + args.requests, times)
            ]
            for story, times in sizes.items()
        }
        print("query            story            median     p95    Bolt  over Bolt  against the first")
        for kind in args.only or [kind for kind in QUERIES if kind != "Search"]:
            first = None
            for story in sizes:
                median, p95, plain = measure(library, Client(url), bolt, QUERIES[kind], asked[story])
                first = first or (median, p95)
                print(
                    f"{kind:16} {story:15} {median:7.1f} {p95:7.1f} {plain:7.1f} {median - plain:+10.1f}"
                    f" {median / first[0]:6.2f}× {p95 / first[1]:.2f}×",
                    flush=True,
                )


if __name__ == "__main__":
    main()
