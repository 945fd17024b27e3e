"""Speech that is marked in unusual ways is still speech."""

import pytest

from tests.formats.projects import said
from tests.manuscripts import read_manuscript_bytes
from tests.stories import markdown

LINES = [("Nessa", "Tobias is dead."), ("Corwin", "Who told you that?"), ("Nessa", "the ferryman")]
RETURN = "Tobias walked into the inn. ‘Who says I drowned?’ said Tobias."
WRONG_WAY = """Nessa walked down to the quay. Corwin was mending a net.

‘The gate was locked,’ Nessa said.

‘Tell me what you heard,’ said Corwin.

Nessa sat down.

’It was all over the market this morning, and I don’t know who began it.

’Tobias is dead. He drowned off the point.

‘That’s all I know.’"""


def scene_of(text):
    return read_manuscript_bytes("book.md", text.encode()).chapters[0].scenes[0]


def script(form, gap="\n\n"):
    return "The rain had stopped.\n\n" + gap.join(form.format(name, name.upper(), w) for name, w in LINES)


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
@pytest.mark.parametrize(
    "form",
    ["[{0}] {2}", "[{0}]: {2}", "<{0}> {2}", "{1}: {2}", "**{0}:** {2}", "{0} (low): {2}", "{0}: (low) {2}"],
)
def test_a_script_gives_its_speakers(form, gap):
    assert said(scene_of(script(form, gap))) == LINES


@pytest.mark.parametrize("form", ["[12:01] {0}: {2}", "({0}) {2}", "[{0}]\n{2}"])
def test_other_ways_of_setting_out_a_script(form):
    assert said(scene_of(f"# Chapter 1\n\n{script(form)}")) == LINES


@pytest.mark.parametrize("mark", [".", " -", "\n"])
def test_a_printed_play(mark):
    play = f"NESSA{mark} He is dead.\n\nMR. VALE{mark} Who says so?\n\nNESSA{mark} I do."
    scene = scene_of(f"# Chapter 1\n\nIt rained.\n\n{play}")
    assert said(scene) == [("Nessa", "He is dead."), ("Mr. Vale", "Who says so?"), ("Nessa", "I do.")]


def test_quotations_beside_a_script_are_still_speech():
    scene = scene_of(script("[{0}] {2}") + "\n\n“Go home,” said Ilka. ‘Don’t,’ he said.")
    assert said(scene)[3:] == [(None, "Go home,"), (None, "Don’t,")]


@pytest.mark.parametrize(
    "text",
    [
        "From: Nessa\n\nTo: Corwin\n\nFrom: Nessa",
        "Strength: 10\n\nAgility: 12\n\nStrength: 11",
        "Monday: Will it rain?\n\nTuesday: It did.",
        "Nessa - I knew her well - was late. “Sorry,” said Nessa.",
        "Flour: two sacks.\n\nSalt: none.",
    ],
)
def test_labels_are_not_speakers(text):
    assert scene_of(text).voices.speech is None


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("’Go,’ she said. ’Now.’", "‘Go,’ she said. ‘Now.’"),
        ("He said, ’Tobias is dead.’", "He said, ‘Tobias is dead.’"),
        ("’Go home’, she said.", "‘Go home’, she said."),
        ("He said ’Go.’", "He said ‘Go.’"),
        ("‘Go,‘ she said.", "‘Go,’ she said."),
        ("``Don't go,'' she said. `Now,' he said.", "“Don't go,” she said. ‘Now,’ he said."),
        ("´Go,´ she said. 「No.」", "‘Go,’ she said. “No.”"),
        ("''Tis late,' he said. ''Tis so.'", None),
        ("’Tis late. ‘Go,’ she said.", None),
        ("‘Go on, ’Arry, go!’", None),
        ("’Arry left. She missed ’Arry. ‘Come back,’ she said.", None),
    ],
)
def test_an_opening_mark_that_curls_the_wrong_way(written, read):
    assert scene_of(written).text == (read or written)


@pytest.mark.parametrize("first", [script("[{0}] {2}"), WRONG_WAY], ids=["script", "wrong way"])
def test_what_is_said_so_is_no_fact(load, first):
    view = load(markdown(first, RETURN)).view()
    assert [fact.text for fact in view.facts("Tobias") if "dead" in fact.text or "drown" in fact.text] == []
    assert [c.by and c.by.name for c in view.profile("Tobias").claims if "dead" in c.text] == ["Nessa"]
