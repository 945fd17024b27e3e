"""Excerpts and ranked facts through GraphQL."""

from tests.readers import Finds, use_reader

FINDS = (
    Finds("Bram", "lit the stove", category="past", weight=0.8),
    Finds("Bram", "carried the Tollkey", category="possession", weight=0.6),
    Finds("Bram", "fell in the smoke", category="past", weight=0.9),
)


def test_paging_promoting_and_dismissing(request, monkeypatch):
    def page(arguments, options=""):
        fields = "totalCount pageInfo { endCursor } nodes { id words evidence { quote } }"
        found = own.view(f'entity(name: "Bram") {{ excerpts({arguments}) {{ {fields} }} }}', options)
        return found["entity"]["excerpts"]

    use_reader(monkeypatch, *FINDS)
    own = request.getfixturevalue("own")
    first = page("first: 1", "at: 2")
    [stove] = first["nodes"]
    assert (first["totalCount"], stove["evidence"]["quote"]) == (2, "Bram lit the stove.")
    own.change("promoteExcerpt", f'id: "{stove["id"]}" text: "is a stoker"')
    [key] = page(f'after: "{first["pageInfo"]["endCursor"]}"', "at: 2")["nodes"]
    own.change("dismissExcerpt", f'id: "{key["id"]}"')
    assert own.view("excerpts(category: PAST) { nodes { words } } all: excerpts { totalCount }") == {
        "excerpts": {"nodes": [{"words": "fell in the smoke"}]},
        "all": {"totalCount": 1},
    }
    bram = 'entity(name: "Bram") { fate { text } topFacts(first: 1) { text } }'
    assert own.view(bram, "at: 2")["entity"] == {"fate": None, "topFacts": [{"text": "is a stoker"}]}
    assert own.view(bram)["entity"]["fate"] == {"text": "is dead"}


def test_reading_again_brings_them(own, monkeypatch):
    use_reader(monkeypatch, *FINDS)
    report = own.data("mutation { reread(story: $story) { changed revision } }")["reread"]
    assert report == {"changed": True, "revision": 2}
    assert own.view("excerpts { totalCount }") == {"excerpts": {"totalCount": 3}}
