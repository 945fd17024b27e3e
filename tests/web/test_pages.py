import html
import re
from itertools import combinations
from math import dist
from urllib.parse import unquote

import pytest

from kg.canon.views.appearances import Companions, SocialGraph
from kg.model.bible import Entity
from kg.web import app
from kg.web.relationship_graph import lay_out_circle
from tests.web.ferry import HOSTILE, SPOILERS

PAGES = ["story", "presence", "relationships", "secrets", "find", "review", "what-if", "drafts"]
PAGES += ["concordance", "style", "voices", "numbers", "outline", "timeline", "recap", "model"]
PAGES += ["to-do", "export", "threads", "first-look"]


def get(client, story, page, **query):
    return client.get(f"/{page}", params={"story": story.name, **query})


def words_of(response):
    main = response.text.partition("<main")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", main)).split())


def test_an_entry_has_the_form_of_a_line_only_when_asked(client, ferry):
    assert 'aria-label="Wording"' not in get(client, ferry, "entity", id="ilsa").text
    asked = get(client, ferry, "entity", id="ilsa", edit="note").text
    assert re.findall(r'value="([^"]*)" required aria-label="Wording"', asked) == ["is a changeling"]
    assert "edit=note" not in asked


def crawl(client, start):
    """Every page that links lead to, within the story."""
    found, waiting = {}, [start]
    while waiting:
        if (address := waiting.pop()) not in found:
            found[address] = client.get(address)
            links = map(html.unescape, re.findall(r'href="(/[^"#]*story=[^"#]*)', found[address].text))
            waiting += [link for link in links if "view=author" not in link]
    return found


def test_no_link_leads_from_a_spoiler_safe_page_to_a_spoiler(client, ferry):
    start = get(client, ferry, "story", at=2, view="reader")
    pages = crawl(client, str(start.url))
    assert {response.url.path for response in pages.values()} >= {"/entity", "/scene", "/review", "/presence"}
    for address, response in pages.items():
        assert response.status_code == 200, address
        assert [word for word in SPOILERS if word in response.text] == [], address
        assert 'method="post"' not in response.text, address


@pytest.mark.parametrize("way", ["/", "/nowhere", "/story?story={story}&at=99&view=reader"])
def test_a_reader_who_goes_home_or_gets_lost_stays_spoiler_safe(client, ferry, way):
    get(client, ferry, "story", at=2, view="reader")
    page = client.get(way.format(story=ferry.name)).text + client.get("/").text
    links = map(html.unescape, re.findall(r'href="(/story\?[^"]*)', page))
    own = [link for link in links if ferry.name in unquote(link)]
    assert own
    assert all("view=reader" in link and "at=" in link for link in own)
    assert get(client, ferry, "find", q="ferry", resume=1).url.params["at"] == "2"
    get(client, ferry, "story", view="author")
    assert "at" not in get(client, ferry, "find", q="ferry", resume=1).url.params


def test_the_authors_pages_have_it_all_and_escape_it(client, ferry):
    pages = crawl(client, str(get(client, ferry, "story").url))
    assert {response.status_code for response in pages.values()} == {200}
    text = "".join(response.text for response in pages.values())
    assert [word for word in SPOILERS if word not in text] == []
    assert HOSTILE not in text
    assert HOSTILE in html.unescape(text)


@pytest.mark.parametrize(
    ("page", "query", "status"),
    [
        ("entity", {"id": "late"}, 404),
        ("entity", {"id": "noted"}, 404),
        ("scene", {"id": "s3"}, 404),
        ("find", {"q": "smoke eyes"}, 200),
        ("find", {"q": "Is Bram alive in chapter 3?"}, 200),
        ("secrets", {"about": "Bram fell"}, 200),
        ("what-if", {"kind": "cut_scene", "target": "2"}, 200),
        ("story", {"done": "1"}, 200),
    ],
)
def test_asking_for_a_spoiler_gives_none(client, ferry, page, query, status):
    response = get(client, ferry, page, at=2, **query)
    assert response.status_code == status
    assert [word for word in SPOILERS if word in response.text] == []


@pytest.mark.parametrize(
    ("page", "query", "expected"),
    [
        ("entity", {"id": "ilsa"}, ["Also called Wren", "Has green eyes ch. 1", "Bram is Ilsa's brother"]),
        ("entity", {"id": "ilsa", "at": 1, "view": "author"}, ["false The ferry is sound"]),
        ("entity", {"id": "ilsa", "at": 1, "view": "reader"}, ["unverified The ferry is sound"]),
        ("scene", {"id": "s1"}, ["at the old ferry", "It establishes Ilsa has green eyes"]),
        ("scene", {"id": "s2"}, ["Later scenes rely on it for", "The key opens the granary"]),
        ("presence", {}, ["Ilsa is present in The Mill"]),
        (
            "relationships",
            {},
            ["Is Ilsa's brother", "What if it were not so?", "With no known ties Nightjar"],
        ),
        ("secrets", {"about": "the toll is due"}, ["Bram first knows in The Ferry", "Bram said it"]),
        ("find", {"q": "Who has the Tollkey?"}, ["Tollkey is held by Bram"]),
        ("find", {"q": "What is the name of the ferry?"}, ["No answer was found"]),
        ("find", {"q": "Who burned the granary by chapter 2?"}, ["No answer was found by the end of"]),
        ("review", {}, ["Her eyes were green", "her brown eyes"]),
        ("what-if", {"kind": "move_scene", "target": "2", "beside": "3"}, ["The key opens the granary"]),
    ],
)
def test_what_a_page_shows(client, ferry, page, query, expected):
    shown = words_of(get(client, ferry, page, **query))
    assert [text for text in expected if text not in shown] == [], shown


def test_a_scene_links_names_but_not_pronouns(client, ferry):
    page = get(client, ferry, "scene", id="s1").text
    text = "".join(re.findall(r'class="paragraph">.*?<p>(.*?)</p>', page, re.DOTALL))
    assert re.findall(r"<a [^>]*>(.*?)</a>", text) == ["Ilsa", "Bram", "Bram"]
    assert "<em>old</em>" in text


@pytest.mark.parametrize(
    ("at", "step", "expected"), [(None, 1, "intro"), (None, 2, "1"), ("a", 2, "a"), ("a", 3, None)]
)
def test_the_address_holds_the_sliders_position(client, load, at, step, expected):
    scenes = [{"id": key, "text": f"mark {key}."} for key in ("intro", "a", "b", "c")]
    chapters = [{"number": None, "scenes": scenes[:1]}, {"number": 1, "scenes": scenes[1:3]}]
    story = load(chapters=[*chapters, {"number": 2, "scenes": scenes[3:]}])
    assert get(client, story, "story", at=at or "", step=step).url.params.get("at") == expected


def test_a_reader_reaches_unwritten_chapters_only_by_the_slider(client, load):
    plan = {"entity": "Odo", "text": "is a ferryman", "since": "chapter 3"}
    story = load(chapters=[{"scenes": [{"text": "It rained."}]}], facts=[plan])
    assert "Odo" not in get(client, story, "story", view="reader").text
    moved = [get(client, story, "story", view="reader", step=step) for step in (1, 3)]
    assert [(page.url.params["at"], "Odo" in page.text) for page in moved] == [("1", False), ("3", True)]


def test_an_empty_story_has_every_page(client, load):
    story = load(entities=[{"name": "Ilsa"}])
    story.remove("Ilsa")
    assert {page: get(client, story, page).status_code for page in PAGES} == dict.fromkeys(PAGES, 200)


@pytest.mark.parametrize(
    ("page", "query", "status", "message"),
    [
        ("nowhere", {}, 404, "There is no page at this address."),
        ("story", {"at": 99}, 404, 'There is no position "99".'),
        ("story", {"step": 99}, 400, "The slider has no step 99."),
        ("story", {"step": "x"}, 400, '"x" is not a number.'),
        ("what-if", {"kind": "x"}, 400, 'There is no retcon called "x".'),
    ],
)
def test_a_mistake_is_a_readable_page(client, ferry, page, query, status, message):
    response = get(client, ferry, page, **query)
    assert response.status_code == status
    assert message in words_of(response)


def test_our_own_fault_is_masked(client, ferry, monkeypatch):
    monkeypatch.setitem(app._VIEW_PAGES, "story", lambda *_: {}["private detail"])
    response = get(client, ferry, "story")
    assert response.status_code == 500
    assert "private detail" not in response.text


def test_a_cast_of_100_has_a_line_for_each_name_and_companions_side_by_side():
    cast = tuple(Entity(str(n), "character", f"Person {n}", (), "read", n, 1, None) for n in range(100))
    pairs = tuple(Companions(str(n), str(n + 50), 1, 1.0) for n in range(50))
    circle = lay_out_circle(SocialGraph(cast, (), (), pairs))
    assert min(dist((a.x, a.y), (b.x, b.y)) for a, b in combinations(circle.nodes, 2)) > 18
    assert {abs(edge.ends[0] - edge.ends[1]) for edge in circle.edges} == {1}


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ({"kind": "rename", "target": "Bram", "to": "<i>Odo"}, "→ &lt;i&gt;Odo"),
        ({"kind": "delete_entity", "thing": "the granary"}, "Delete "),
        ({"kind": "suppose", "target": "Ilsa has blue eyes"}, "green"),
    ],
    ids=lambda value: value["kind"] if isinstance(value, dict) else "",
)
def test_the_what_if_page_lists_lines(client, ferry, query, shown):
    page = client.get("/what-if", params={"story": ferry.name} | query).text
    assert shown in page.partition('class="verdict')[2]
    assert "<blockquote>" in page


def test_the_contents_list_a_series_by_book_and_keep_the_files_names_from_readers(client, load):
    load("Ilsa rowed.", source="tides")
    story = load("Bram burned the mill.", source="the traitor")
    assert "the traitor" in words_of(get(client, story, "story"))
    shown = words_of(get(client, story, "story", view="reader"))
    assert ("Book 2" in shown, "traitor" in shown) == (True, False)
