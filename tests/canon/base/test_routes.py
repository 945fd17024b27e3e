"""Reachability, against a search that tries every way."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.canon.base.routes import Routes, Waypoint
from kg.model.moments import BACKGROUND, moment

SIZE = 7
scene_sets = st.sets(st.integers(0, SIZE - 1), max_size=3)
webs = st.lists(scene_sets.map(sorted), min_size=SIZE, max_size=SIZE)
repeatable = settings(max_examples=60, derandomize=True, deadline=None)


def routes_of(web, order=None):
    return Routes([Waypoint(str(n), n + 1, [str(m) for m in web[n]]) for n in order or range(len(web))])


def at(scene):
    return moment(scene + 1)


def paths(web, path):
    """Every way on from a path that repeats no scene."""
    yield path
    for target in set(web[path[-1]]) - set(path):
        yield from paths(web, [*path, target])


def reached(web, scene):
    return {path[-1] for path in paths(web, [scene])}


@repeatable
@given(webs)
def test_a_scene_leads_to_those_that_a_route_goes_on_to(web):
    routes, played = routes_of(web), reached(web, 0)
    for target in played:
        sources = {source for source in range(SIZE) if routes.leads(at(source), at(target))}
        assert sources == {source for source in played if target in reached(web, source)}


@repeatable
@given(webs, st.lists(scene_sets, max_size=4))
def test_a_thing_is_unavoidable_if_every_route_to_an_ending_meets_it(web, things):
    web = [[*web[0], 1], [*web[1], SIZE - 1], *web[2:-1], []]
    whole = [path for path in paths(web, [0]) if not web[path[-1]]]
    found = routes_of(web).unavoidable([[at(scene) for scene in thing] for thing in things])
    assert found == [all(thing & set(path) for path in whole) for thing in things]


@repeatable
@given(webs, scene_sets)
def test_what_was_met_last_has_a_way_here_past_none_of_the_others(web, marked):
    routes, played = routes_of(web), reached(web, 0)
    for here in played - marked:
        ways = [
            p for source in played for p in paths(web, [source]) if p[-1] == here and not marked & set(p[1:])
        ]
        wanted = {p[0] + 1 if p[0] in marked else None for p in ways if p[0] in marked or p[0] == 0}
        assert routes.last_met({scene + 1 for scene in marked}, here + 1) == wanted


@repeatable
@given(webs)
def test_the_order_follows_the_links_and_is_steady(web):
    routes = routes_of(web)
    order = [int(key) for key in routes.in_order()]
    assert order[0] == 0
    assert sorted(order) == list(range(SIZE))
    for place, scene in enumerate(order):
        for later in order[place:]:
            assert not routes.leads(at(later), at(scene)) or routes.leads(at(scene), at(later))
    assert routes_of(web, order).in_order() == routes.in_order()


@pytest.mark.parametrize(
    ("web", "unavoidable"),
    [
        pytest.param([[1], [2, 3], [0], [0]], [True, True, False, False], id="every ending starts again"),
        pytest.param([[1, 2], [1], []], [True, False, True], id="a loop with no way out is no ending"),
        pytest.param([[1], [], [1]], [True, True, False], id="nothing links to the last"),
    ],
)
def test_endings(web, unavoidable):
    assert routes_of(web).unavoidable([[at(scene)] for scene in range(len(web))]) == unavoidable


def test_background_is_on_every_route():
    routes = routes_of([[1, 2], [], []])
    assert routes.unavoidable([[BACKGROUND]]) == [True]
    assert routes.meet(BACKGROUND, at(2))


def test_a_books_endings_lead_to_the_next_book():
    links = {"a": ["b", "c"], "b": [], "c": [], "d": None, "e": None}
    routes = Routes([Waypoint(k, n + 1, to, to is None) for n, (k, to) in enumerate(links.items())])
    assert routes.unavoidable([[at(n)] for n in range(5)]) == [True, False, False, True, True]
    assert routes.leads(at(1), at(4))
    assert not routes.meet(at(1), at(2))


def test_a_long_chain_of_loops_needs_no_recursion():
    size = 5000
    routes = routes_of([[n + 1, n + 2, n - n % 10] for n in range(size)] + [[size + 1], []])
    assert routes.leads(at(9), at(0))
    assert not routes.leads(at(10), at(9))
    assert routes.unavoidable([[at(7)], [at(7), at(8)]]) == [False, True]
