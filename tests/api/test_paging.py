import pytest

from kg.api import operation

PAGE = """query($after: String) { story(name: $story) { entities(type: FACTION, first: 2, after: $after) {
    nodes { name } pageInfo { hasNextPage hasPreviousPage endCursor }
} } }"""


def test_a_cursor_keeps_its_place_under_writes(library, own):
    guilds = [
        {"id": name, "name": name, "type": "faction"} for name in ("Bakers", "Coopers", "Dyers", "Smiths")
    ]
    library.import_data({"entities": guilds}, story=own.story, source="guilds")
    first = own.data(PAGE)["story"]["entities"]
    assert first["nodes"] == [{"name": "Bakers"}, {"name": "Coopers"}]
    assert (first["pageInfo"]["hasPreviousPage"], first["pageInfo"]["hasNextPage"]) == (False, True)

    own.change("remove", 'id: "Coopers"')
    own.change("remove", 'id: "Bakers"')
    own.change("addEntity", 'entity: {name: "Archers", type: FACTION}')

    second = own.data(PAGE, after=first["pageInfo"]["endCursor"])["story"]["entities"]
    assert second["nodes"] == [{"name": "Dyers"}, {"name": "Smiths"}]
    assert (second["pageInfo"]["hasPreviousPage"], second["pageInfo"]["hasNextPage"]) == (True, False)


@pytest.mark.parametrize(
    ("field", "node"),
    [
        ("entities(", "id"),
        ("facts(", "id"),
        ("scenes(", "id"),
        ("chapters(", "id"),
        ('timeline(name: "Bram"', "text"),
    ],
)
def test_pages_of_one_give_the_whole_list(api, field, node):
    whole = api.view(f"list: {field} first: 500) {{ edges {{ cursor node {{ {node} }} }} }}")["list"]["edges"]
    assert len(whole) > 2
    for edge, following in zip(whole, [*whole[1:], None], strict=True):
        page = api.view(f'list: {field} first: 1, after: "{edge["cursor"]}") {{ nodes {{ {node} }} }}')
        assert page["list"]["nodes"] == ([following["node"]] if following else [])


@pytest.mark.parametrize("first", [-1, 501])
def test_a_page_has_a_largest_size(api, first):
    assert api.error(f"{{ story(name: $story) {{ entities(first: {first}) {{ totalCount }} }} }}") == (
        "BAD_INPUT",
        f"`first` is {first}. Give a number from 0 to 500.",
    )


def test_a_cursor_from_elsewhere_is_refused(api):
    of_scenes = api.view("scenes { pageInfo { endCursor } }")["scenes"]["pageInfo"]["endCursor"]
    for cursor in (of_scenes, "", "é", "NQ=="):
        assert api.error(PAGE, after=cursor) == (
            "BAD_INPUT",
            "`after` is not a cursor of this list. Pass the `endCursor` of its last page.",
        )


def test_nested_pages_share_one_limit(api, monkeypatch):
    monkeypatch.setattr(operation, "MAX_ITEMS", 4)
    query = "{ story(name: $story) { entities(first: 4) { nodes { facts { nodes { id } } } } } }"
    assert api.send(query)["errors"][0]["message"] == (
        "The query asks for more than 4 items. Use smaller pages, or nest fewer."
    )
