import shutil

import pytest

from kg.api import operation
from kg.canon.base.caches import cache_folder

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


def test_an_item_that_moves_between_pages_comes_once(library, blank):
    def call(**names):
        guilds = [{"id": key, "name": name, "type": "faction"} for key, name in names.items()]
        library.import_data({"entities": guilds}, story=blank.story, source="guilds", force=True)

    def page(after=None):
        found = blank.data(PAGE, after=after)["story"]["entities"]
        return [node["name"] for node in found["nodes"]], found["pageInfo"]["endCursor"]

    names = {"g1": "Bakers", "g2": "Coopers", "g3": "Dyers", "g4": "Fullers", "g5": "Smiths"}
    call(**names)
    first, cursor = page()
    call(**names | {"g1": "Millers", "g5": "Armourers"})
    second, cursor = page(cursor)
    call(**names | {"g1": "Millers", "g4": "Archers", "g6": "Weavers"})
    third, last = page(cursor)
    assert [first, second, third] == [["Bakers", "Coopers"], ["Armourers", "Dyers"], ["Archers", "Weavers"]]
    assert page(last) == ([], None)

    shutil.rmtree(cache_folder(library.story(blank.story).read(None, lambda view: view.story)))
    assert blank.error(PAGE, after=cursor) == (
        "CONFLICT",
        "The list has changed, and `after` has expired. Start at its first page.",
    )


def test_a_line_of_speech_keeps_its_place_when_its_scene_is_edited(blank):
    query = """query($after: String) { story(name: $story) { scenes { nodes {
        speech(first: 2, after: $after) { nodes { evidence { quote } } pageInfo { endCursor } }
    } } } }"""
    save = 'mutation($text: String!) { saveScene(story: $story, id: "s", text: $text) { revision } }'
    lines = '"Wait."\n"No."\n"Wait."\n"Why?"'

    blank.data(save, text=lines)
    cursor = blank.data(query)["story"]["scenes"]["nodes"][0]["speech"]["pageInfo"]["endCursor"]
    blank.data(save, text=f"It had rained on the ferry all day.\n{lines}")
    second = blank.data(query, after=cursor)["story"]["scenes"]["nodes"][0]["speech"]["nodes"]
    assert [line["evidence"]["quote"] for line in second] == ["Wait.", "Why?"]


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
