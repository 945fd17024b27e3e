"""Twee 3 and Twine HTML."""

import html
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.formats.manuscripts import read_manuscript
from kg.model.errors import BadInputError
from tests.manuscripts import read_manuscript_bytes

TWEE = """:: StoryTitle
The Ford

:: StoryData
{"format": "SugarCube", "start": "Café"}

:: StoryInit
<<set $gold to 3>> Never shown.

:: Theme [stylesheet]
body { color: red }

:: River [wet cold] {"position":"1,2"}
Ann swam.

:: Café
/* A note
of two lines. */
Ann stood by the [[river->River]].

She waited.
[[Leave|River]]
"""
ROOMS = ("A", "B", "Room 1", "Room 2")


def read(text, name="story.twee"):
    return read_manuscript_bytes(name, text.encode())


def scenes_of(manuscript):
    return {scene.id: scene for chapter in manuscript.chapters for scene in chapter.scenes}


def start_of(source, story_format):
    rooms = "".join(f"\n\n:: {name}\nIn {name}." for name in ROOMS)
    return scenes_of(read(f':: StoryData\n{{"format": "{story_format}"}}\n\n:: Start\n{source}{rooms}'))[
        "Start"
    ]


def published(passages, name="The Ford", start=1):
    data = "".join(
        f'<tw-passagedata pid="{pid}" name="{html.escape(title)}">{html.escape(text)}</tw-passagedata>'
        for pid, (title, text) in enumerate(passages.items(), 1)
    )
    return f'<tw-storydata name="{name}" startnode="{start}" format="Harlowe">{data}</tw-storydata>'


def test_passages_are_scenes_with_the_start_first():
    manuscript = read(TWEE)
    assert (manuscript.title, manuscript.notices) == ("The Ford", ())
    assert [(s.id, s.text, s.links, s.lines) for s in scenes_of(manuscript).values()] == [
        ("Café", "Ann stood by the river.\n\nShe waited.", ("River",), (19, 21)),
        ("StoryInit", "", (), ()),
        ("River", "Ann swam.", (), (14,)),
    ]


@pytest.mark.parametrize(
    "data",
    [
        TWEE.encode("utf-8-sig"),
        TWEE.encode("utf-16"),
        TWEE.encode("cp1252"),
        TWEE.replace("\n", "\r\n").encode(),
        TWEE.replace("\n", "\r").encode(),
        TWEE.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        unicodedata.normalize("NFD", TWEE).encode(),
    ],
    ids=["BOM", "UTF-16", "Windows-1252", "CRLF", "CR", "no-break spaces", "decomposed"],
)
def test_however_it_is_saved(data):
    saved, clean = read_manuscript_bytes("STORY.TXT", data), read(TWEE, "STORY.TXT")
    assert (saved.title, saved.chapters) == (clean.title, clean.chapters)


@pytest.mark.parametrize(
    ("header", "name"),
    [("::Plain", "Plain"), (r":: A \[b\] \{c\} \\ [tag]", "A [b] {c} \\"), (":: Old [tag] <10,20>", "Old")],
)
def test_headers(header, name):
    assert list(scenes_of(read(f"{header}\nText."))) == [name]


@pytest.mark.parametrize(
    ("story_format", "source", "text", "links"),
    [
        ("Harlowe", "See [[A]], [[b->B]] or [[Room 1<-one]].", "See A, b or one.", ["A", "B", "Room 1"]),
        ("Harlowe", "Ann sat.\n* [[Bea dies->A]]\n* [[Bea lives|B]]", "Ann sat.", ["A", "B"]),
        ("Harlowe", '(set: $x to (a: "(", $y\'s 1st))Ann (if: $x)[ran](else:)[sat].', "Ann ran sat.", []),
        ("Harlowe", 'Ann may (link: "go")[(go-to: "A")].(if: $x)[[[B]]]', "Ann may go.B", ["A", "B"]),
        ("Harlowe", '(link-goto: "Go", "A")(link-goto: "B")', "", ["A", "B"]),
        ("Harlowe", '(goto: (either: "A", "B"))', "", ["A", "B"]),
        ("Harlowe", '(set: $on to (go-to: "A"))(goto: "Room " + $n)', "", ["A", "Room 1", "Room 2"]),
        ("Harlowe", '(set: $next to "B")(goto: $next)', "", ["B"]),
        ("Harlowe", "{|door>[Ann] **met** $name<!-- [[A]] -->.}", "Ann met ….", []),
        ("Harlowe", 'First.\n(display: "A")\nLast.', "First.\n\nIn A.\n\nLast.", []),
        ("SugarCube", "Ann (note: tall) <<if $a > 1>>//ran//<</if>>.", "Ann (note: tall) ran.", []),
        ("SugarCube", '<<link "Go" "A">><</link>><<button [[b|B]]>><</button>>', "", ["A", "B"]),
        ("SugarCube", "<<link 'Go'>><<goto 'A'>><</link>> [[b|B][$x to [1]]]", "", ["A", "B"]),
        ("SugarCube", '<<silently>>Hidden.<<goto either("A", "B")>><</silently>>', "", ["A", "B"]),
        ("SugarCube", '<<script>>Engine.play("A")<</script>><a data-passage="B">b</a>', "", ["A", "B"]),
        ("SugarCube", '[img[door.png][A]] <<set $s to ">>">>/% [[B]] %/', "", ["A"]),
        ("SugarCube", "!Hall\n<p>Ann &amp; @@.red;Bea@@ \\\nsat.</p>", "Hall\n\nAnn & Bea sat.", []),
        ("SugarCube", '<<include "A">> [[Away|https://example.org]]', "In A.", []),
        (
            "Chapbook",
            "gold: 3\n--\n[if gold]\nAnn has {gold}.\n{link to: 'A', label: 'Go'}",
            "Ann has ….",
            ["A"],
        ),
        ("Snowman", "<% s.gold = 3; story.show('A') %>Ann sat.", "Ann sat.", ["A"]),
        ("", "<<set $x to 1>>Ann sat.", "Ann sat.", []),
        ("", "(set: $x to 1)Ann sat.", "Ann sat.", []),
    ],
)
def test_markup_is_not_prose_but_its_links_count(story_format, source, text, links):
    scene = start_of(source, story_format)
    assert (scene.text, list(scene.links)) == (text, links)


@pytest.mark.parametrize(
    ("story_format", "source", "text"),
    [
        ("SugarCube", "Hi. Ann had <<if $a>>red<<else>>brown<</if>> hair.", "Hi. {Ann had red brown hair.}"),
        ("SugarCube", "Hi. Ann had <<if $a>>red <</if>>hair. Bye.", "Hi. [Ann had red hair.] Bye."),
        ("SugarCube", "Hi.\n<<if $a>>\nX died.\n<<elseif $b>>X ran.<<endif>>", "Hi. [X died.] [X ran.]"),
        ("SugarCube", "<<switch $a>><<case 1>>X died.<<default>>X ran.<</switch>>", "[X died.] [X ran.]"),
        (
            "SugarCube",
            "<<if $a>>Hi.\n<<if $b>>X died.<<else>>X ran.<</if>><</if>>",
            "[Hi.] [X died.] [X ran.]",
        ),
        ("SugarCube", "<<if $a>><<if $b>>X died.<</if>><<else>>X ran.<</if>>", "[X died.] [X ran.]"),
        ("SugarCube", "<<if $a>>Ann sat.\n\nAnn ate.<<else>><<goto 'A'>><</if>>", "[Ann sat. Ann ate.]"),
        ("SugarCube", "<<if $a>>Ann sat.<</if>> <<if $b>>Bea ran.<</if>>", "[Ann sat.] [Bea ran.]"),
        ("Harlowe", "(if: $a)[X [died]<x|.]\n(else-if: $b)[X ran.]\n[End.]", "[X died.] [X ran.] End."),
        ("Harlowe", "(if: $a)[Hi.]\n(unless: $b)[X died.](else:)[=X ran.", "[Hi.] [X died.] [X ran.]"),
        ("Chapbook", "[if a]\nX died.\n[else]\nX ran.\n[continue]\nEnd.", "[X died.] [X ran.] End."),
        ("Snowman", "<% if (s.a) { %>X died. <% } else { %>X ran.<% } %>\nEnd.", "[X died.] [X ran.] End."),
    ],
)
def test_prose_under_a_condition_is_marked(story_format, source, text):
    assert bracketed(start_of(source, story_format)) == text


def test_passages_that_an_if_and_its_else_include_are_conditional():
    source = ":: Start\nHi.\n<<if $a>><<include 'A'>><<else>><<include 'B'>><</if>>\n:: A\nOne.\n:: B\nTwo."
    assert bracketed(scenes_of(read(source))["Start"]) == "Hi. [One.] [Two.]"


def bracketed(scene):
    """Optional spans in square brackets, and those that mix two sides in curly ones."""
    spans = [(span, "[]") for span in scene.voices.optional] + [(s, "{}") for s in scene.voices.conditional]
    text = scene.text
    for (start, end), (opening, closing) in sorted(spans, reverse=True):
        text = f"{text[:start]}{opening}{text[start:end]}{closing}{text[end:]}"
    return text.replace("\n\n", " ")


def test_a_long_chain_of_includes_keeps_its_text():
    chain = "".join(f":: {n}\nStep {n}.\n<<include '{n + 1}'>>\n" for n in range(30))
    assert scenes_of(read(chain))["0"].text.split("\n\n") == [f"Step {n}." for n in range(30)]


@pytest.mark.parametrize(
    ("rest", "links"),
    [
        (":: A\n<<return>>", ("Start",)),
        (":: A\n[[Back|previous()]]", ("Start",)),
        (":: A\n<<back>>", ()),
        (":: A [ending]\n[[Again|Start]]", ()),
        (":: A\n<<include 'B'>>\n:: B\n<<include 'A'>>[[C]]\n:: C", ("C",)),
    ],
)
def test_ways_back_and_on(rest, links):
    assert scenes_of(read(f":: Start\n[[A]]\n{rest}"))["A"].links == links


@pytest.mark.parametrize(
    ("last", "links"),
    [("B\n[[Again|Start]]", ()), ("B [loop]\n[[Start]]", ("Start",)), ("B\n[[Start]] [[A]]", ("Start", "A"))],
)
def test_a_later_passage_that_only_leads_to_the_start_is_an_ending(last, links):
    manuscript = read(f":: Start\n[[A]]\n:: A\n[[B]]\n:: {last}")
    assert scenes_of(manuscript)["B"].links == links
    assert any("read these as endings" in notice for notice in manuscript.notices) == (not links)


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (":: Start\n[[Gone]]", "found no passage for the links to: Gone."),
        (":: Start\n:: Spare", "no route reaches these passages, as nothing links to them: Spare."),
        (":: First", 'no passage is called "Start", so it starts at "First".'),
        (":: Start {broken", "ignored the broken JSON of: Start."),
        (":: StoryData\n[1]\n:: Start", "ignored the broken JSON of: StoryData."),
        (
            ":: Start\nOld.\n:: Start\nNew.",
            "links lead to the last of the passages that share a name: Start.",
        ),
        ("Notes.\n:: Start", "left out the text above the first :: header of: story.twee."),
    ],
)
def test_notices(text, notice):
    assert f"story.twee: {notice}" in read(text).notices


def test_a_folder_is_one_story(tmp_path):
    (tmp_path / "a.tw").write_text(":: River\nAnn swam.")
    (tmp_path / "b.TWEE").write_text(":: Start\n[[River]]")
    scenes = scenes_of(read_manuscript([tmp_path])).values()
    assert [(s.id, s.file, s.links) for s in scenes] == [
        ("Start", "b.TWEE", ("River",)),
        ("River", "a.tw", ()),
    ]


def test_html_starts_at_its_startnode_and_is_unescaped():
    page = published({'"Tom" & <Co>': "1 < 2, said Ann.", "Gate": "(goto: '\"Tom\" & <Co>')"}, start=2)
    scenes = scenes_of(read(f"<!DOCTYPE html><script>'<tw-storydata >'</script>{page}", "story.html"))
    assert [(s.id, s.text, s.links) for s in scenes.values()] == [
        ("Gate", "", ('"Tom" & <Co>',)),
        ('"Tom" & <Co>', "1 < 2, said Ann.", ()),
    ]


def test_an_archives_stories_are_parts():
    passages = {"Start": "[[End]]", "End": "Done."}
    manuscript = read(published(passages, "One") + published(passages, "Two"), "archive.html")
    assert [(c.parts, c.scenes[0].id, c.scenes[0].links) for c in manuscript.chapters] == [
        (("One",), "Start", ("End",)),
        (("One",), "End", ()),
        (("Two",), "Start (2)", ("End (2)",)),
        (("Two",), "End (2)", ()),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("story.twee", "Only words.", "it has no passages"),
        ("story.html", published({"Start": "Ann sat."})[:-30], "damaged or incomplete"),
        ("story.html", '<html><div tiddler="Start">Ann sat.</div></html>', "From Twine 1, export Twee"),
    ],
)
def test_refusals(name, text, message):
    with pytest.raises(BadInputError, match=message):
        read(text, name)


SPLINTERS = """:: [[ ]] [ ] { } << >> <<link <<goto <<include (goto: (display: ( ) " ' \\ | -> $x + <![ <
    </tw-passagedata> &#0; &#xD800; `""".split()
WHOLE = [TWEE, published({"Start": '(if: $a)[(link-goto: "x", "End")](display: "End")', "End": "[[Start]]"})]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from(WHOLE),
    st.lists(
        st.tuples(st.integers(0, 400), st.integers(0, 9), st.sampled_from([*SPLINTERS, "\n::", "\n"])),
        max_size=8,
    ),
)
def test_a_damaged_file_is_read_soundly_or_refused_in_a_line(text, cuts):
    name = "story.twee" if text is TWEE else "story.html"
    for at, length, splinter in cuts:
        text = text[:at] + splinter + text[at + length :]
    try:
        manuscript = read(text, name)
    except BadInputError as error:
        refusal = str(error)
    else:
        scenes = scenes_of(manuscript)
        assert len(scenes) == len(manuscript.chapters)
        assert all(set(scene.links or ()) <= scenes.keys() for scene in scenes.values())
        return
    assert refusal.startswith(name)
    assert "\n" not in refusal
