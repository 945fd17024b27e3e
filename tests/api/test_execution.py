import asyncio
import re
from collections.abc import AsyncGenerator
from pathlib import Path

import pytest
import strawberry
from graphql import OperationDefinitionNode, build_client_schema, get_introspection_query, parse, validate

import kg
from kg.api.execution import Caller, Schema
from kg.api.limits import STRAWBERRY_LIMITS
from kg.api.operation import Info
from kg.api.schema import Query, schema
from kg.graph.store import Store
from kg.model.errors import NotFoundError

FOLDER = Path(__file__).parents[2] / "graphql"
# Those on jobs need a model server, and run in tests/ollama. The subscription runs in test_stories.py.
EXAMPLES = sorted(
    path for path in FOLDER.glob("*.graphql") if path.stem not in ("schema", "jobs", "revisions")
)
FACTS = '{ story(name: $story) { revision entity(name: "Ilsa") { facts { nodes { text } } } } }'


def before_reading_facts(monkeypatch, act):
    read = Store.read

    def interrupted(store, query, /, **parameters):
        if query == "view/facts":
            act()
        return read(store, query, **parameters)

    monkeypatch.setattr(Store, "read", interrupted)


def test_the_exported_schema_is_current():
    exported = (FOLDER / "schema.graphql").read_text(encoding="utf-8")
    assert exported == f"{schema}\n", "run `make schemas`"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_every_example_runs(request, example):
    text = example.read_text(encoding="utf-8")
    api = request.getfixturevalue("own" if re.search("^mutation", text, re.MULTILINE) else "api")
    variables = {"story": api.story, "at": 2, "since": 1, "name": "Bram", "about": "the Tollkey"}
    variables |= {"text": "Bram lit the stove.", "question": "Who has the Tollkey?"}
    for operation in parse(text).definitions:
        if isinstance(operation, OperationDefinitionNode):
            body = {"query": text, "variables": variables, "operationName": operation.name.value}
            answer = api.http.post("/graphql", json=body).json()
            assert "errors" not in answer
            assert all(answer["data"].values())
            if scan := answer["data"].get("scan"):
                variables["candidate"] = scan["candidates"][0]["id"]


def test_a_query_that_a_write_overtakes_is_run_again(library, own, monkeypatch):
    writes = [kg.FactEntry(entity="Ilsa", text="is left-handed")]
    before_reading_facts(monkeypatch, lambda: writes and library.story(own.story).add(writes.pop()))
    story = own.data(FACTS)["story"]
    assert story["revision"] == 2
    assert {"text": "is left-handed"} in story["entity"]["facts"]["nodes"]


def test_a_query_that_is_always_overtaken_gives_up(api, monkeypatch):
    monkeypatch.setattr("kg.canon.views.view_filter.ViewFilter.is_current", lambda view_filter: False)
    assert api.error(FACTS) == ("CONFLICT", "The story kept changing while it was being read. Try again.")


def test_the_database_is_never_read_on_the_event_loop(api, monkeypatch):
    on_loop = []
    read = Store.read

    def watched(store, query, /, **parameters):
        on_loop.append(asyncio._get_running_loop() is not None)
        return read(store, query, **parameters)

    monkeypatch.setattr(Store, "read", watched)
    api.data(FACTS)
    api.data("{ stories { name } history(story: $story) { totalCount } }")
    api.error("mutation { undo(story: $story, revision: 9) { revision } }")
    assert set(on_loop) == {False}


def test_an_internal_error_is_masked_and_logged(api, monkeypatch, caplog):
    before_reading_facts(monkeypatch, lambda: {}["private detail"])
    assert api.error(FACTS) == (
        "INTERNAL",
        "Something went wrong inside Loregraph. The server's log has the details.",
    )
    assert "private detail" in caplog.text


def test_a_mistake_keeps_its_message_and_spares_other_fields(api, caplog):
    answer = api.send('{ story(name: $story) { revision entity(name: "Ilse") { id } } }')
    assert answer["data"] == {"story": {"revision": 1, "entity": None}}
    [error] = answer["errors"]
    assert error["message"] == 'Nothing is called "Ilse". Did you mean Ilsa?'
    assert (error["path"], error["extensions"]) == (["story", "entity"], {"code": "NOT_FOUND"})
    assert not caplog.records


DEEP = "{ story { " + "facts { nodes { entity { " * 6 + "id" + " }" * 20
# Each fragment spreads the next twice: a million million fields in all.
DOUBLING_TYPES = (
    " ".join(f"fragment T{n} on __Type {{ name ...T{n + 1} ...T{n + 1} }}" for n in range(40))
    + " fragment T40 on __Type { name }"
)
DOUBLING = "{ story { ...T0 } }" + DOUBLING_TYPES.replace("__Type", "Story")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("{ stories {", "Syntax Error: Expected Name, found <EOF>."),
        ("{ nothing }", "Cannot query field 'nothing' on type 'Query'."),
        ("{ story(at: 1.5) { name } }", "A position is a whole number or a string"),
        ("query($at: Where!) { story(at: $at) { name } }", "$at"),
        (DEEP, "exceeds maximum operation depth of 15"),
        ("{" + " ".join(f"a{n}: __typename" for n in range(51)) + "}", "51 aliases found. Allowed: 50"),
        (DOUBLING, "over 1,000 fields once its fragments are spread"),
        ("{" + "stories { name } " * 1_000 + "}", "over 1,000 fields"),
        ("{ __schema { types { ...T0 } } }" + DOUBLING_TYPES, "over 1,000 fields"),
        ("{" + "__typename " * 5_000 + "}", "more than 5000 tokens"),
        ("{ story(at: " + "[" * 2_000 + "]" * 2_000 + ") { name } }", "nested too deeply"),
        ("{ ...A } fragment A on Query { ...A }", "Cannot spread fragment 'A' within itself."),
        ("{ ...A }", "Unknown fragment 'A'."),
        ("subscription { revisions { kind } }", "A subscription needs a WebSocket"),
    ],
    ids=[
        "syntax",
        "field",
        "position",
        "variable",
        "depth",
        "aliases",
        "fragments",
        "repeats",
        "introspection",
        "tokens",
        "brackets",
        "cycle",
        "unknown",
        "subscription",
    ],
)
def test_a_malformed_query_has_a_code(api, query, message):
    code, said = api.error(query)
    assert code == "BAD_QUERY"
    assert message in said


def test_strawberrys_limiters_alone_let_doubling_fragments_through():
    assert validate(schema._schema, parse(DOUBLING), STRAWBERRY_LIMITS) == []


def test_a_writers_word_for_a_type_is_accepted_and_never_returned(api):
    found = api.view("entities(type: PLACE) { nodes { name type } }")["entities"]["nodes"]
    assert {"name": "Redmill", "type": "LOCATION"} in found


def test_a_clients_introspection_is_within_the_limits(api):
    assert build_client_schema(api.data(get_introspection_query())).query_type.name == "Query"


def test_a_subscription_gets_the_library_and_coded_errors(library):
    @strawberry.type
    class Subscription:
        @strawberry.subscription
        async def ticks(self, info: Info) -> AsyncGenerator[bool, None]:
            yield info.context.library is library
            raise NotFoundError("No more.")

    async def listen():
        ticking = Schema(Query, subscription=Subscription, config=schema.config)
        return [
            event
            async for event in await ticking.stream("subscription { ticks }", context_value=Caller(library))
        ]

    tick, end = asyncio.run(listen())
    assert tick.data == {"ticks": True}
    assert [(error.message, error.extensions) for error in end.errors] == [
        ("No more.", {"code": "NOT_FOUND"})
    ]
