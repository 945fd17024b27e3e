"""What grammar forbids a pronoun, who is only brought up, and how a story may be told."""

import pytest

from kg.model.reading import Hints, SceneInput
from kg.reading.pipeline import read
from tests.reading.small_stories import ALL_THERE, CAST, Story


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Peter learned that Simon was his father.", "his=Peter"),
        ("Peter knew that Simon had been his enemy.", "his=Peter"),
        ("Clara had green eyes. Helen was her sister.", "her=Clara"),
        ("Peter sat down. Simon, his brother, stood.", "his=Peter"),
        ("Peter sat down. Simon smiled. Simon thanked him.", "him=Peter"),
        ("Peter sat down. Simon smiled. He took Simon's hat.", "He=Peter"),
        ("Clara thought of the farm. Helen sang. Helen danced.\n\nShe wondered why.", "She=Clara"),
        ("Dr. Vale came in. Peter sat down. The doctor frowned.", "doctor=Dr. Vale"),
        ("Helen was an elf. She sat down. The elf frowned.", "elf=Helen"),
        ("Peter was Clara's brother. Simon sang. Clara kissed her brother.", "brother=Peter"),
    ],
)
def test_a_referent_is_found(text, expected):
    assert expected in Story(text).referents()


@pytest.mark.parametrize(
    ("text", "expected"),
    [("She woke early. The room was cold. Helen felt ill.", ["She=Helen"]), ("She woke early.", [])],
)
def test_a_chapters_first_pronoun_means_its_viewpoint_or_no_one(text, expected):
    assert Story("Clara sat down. She ate.", text).referents() == expected


@pytest.mark.parametrize(
    "text",
    [
        "Peter was buried on the hill.",
        "Peter was mourned by all.",
        "Peter was mentioned twice.",
        "Clara found Peter dead.",
        "Clara stood at Peter's grave. He smiled no more.",
        "Clara remembered Peter. He walked to the mill and sang.",
        "Clara dreamed of Peter. Peter opened the door and smiled.",
        "In her dream, Peter opened the door.",
        "Clara sat down. Years ago Peter had come to the farm. He knocked at the door.",
        "Clara sat down. Peter had gone north. He was fighting a war.",
        '"Trust no one," Peter had said.',
        '"Trust no one," Peter used to say.',
        '"Poor Peter! It is a shame," said Clara.',
    ],
)
def test_the_dead_and_the_remembered_are_not_present(text):
    assert Story(text + " Clara sighed.").present() == ["Clara"]


@pytest.mark.parametrize(
    "text",
    [
        "Peter stopped dead.",
        "Peter was dying.",
        "Peter nearly died.",
        '"It is so cold," mourned Peter.\n\n',
    ],
)
def test_the_living_still_hear(text):
    assert Story(f'{ALL_THERE}{text} "The key is lost," said Clara.').hearers("key") == ["Peter", "Simon"]


@pytest.mark.parametrize("text", ["Simon took his leave.", "Simon took himself out of the room."])
def test_those_who_have_gone_do_not_hear(text):
    assert Story(f'{ALL_THERE}{text}\n\n"The key is lost," said Clara.').hearers("key") == ["Peter"]


def test_remembered_words_are_not_heard_again():
    assert Story(ALL_THERE + '"The key is lost," Helen had said.').hearers("key") == []


def test_the_dead_are_present_where_the_text_has_them_act():
    assert Story("Simon killed Peter.", "Peter opened the door.").present() == ["Peter"]


def test_the_dead_are_not_guessed_to_speak():
    story = Story("Simon killed Peter.", 'Clara wept for Peter.\n\n"Come away," he said.')
    assert "Peter" not in story.speakers()


@pytest.mark.parametrize(
    "letter",
    [
        'A letter from Peter lay on the mat. Clara opened it.\n\n"The key is lost."',
        'Simon handed Clara a letter from Peter. She read it.\n\n"The key is lost."',
        'Simon handed Clara a letter. She read:\n\n"The key is lost.\n\n"Peter."',
        'Peter handed Clara a note and left. She read:\n\n"The key is lost."',
        "Clara opened Peter's letter.\n\n*The key is lost.*\n\nShe burned it.",
        'Clara reads Peter\'s letter.\n\n"The key is lost."',
    ],
)
def test_a_letters_writer_and_reader(letter):
    story = Story(letter)
    assert (story.name(story.speech("key").speaker), story.hearers("key")) == ("Peter", ["Clara"])


@pytest.mark.parametrize(
    "text",
    [
        'Clara sits by Peter. Simon walks out. She feels cold.\n\n"The key is lost," she says.',
        "Clara sat by Peter. She felt cold.\n\n— The key is lost, she said.\n\n— Where?",
        "Clara sat by Peter. She felt cold.\n\n—The key is lost —said Clara—. Look for it.",
    ],
)
def test_present_tense_and_dashes(text):
    story = Story(text)
    assert (story.speakers()[0], story.hearers("key"), story.viewpoints()) == ("Clara", ["Peter"], ["Clara"])


def test_narrators_may_alternate_within_a_chapter():
    hers = 'I sit down. Peter smiles at me.\n\n"Eat, Clara," Peter says.\n\n"No," I say.'
    his = 'I stand up. Clara frowns at me.\n\n"Stay, Peter," Clara says.\n\n"No," I say.'
    reading = read([SceneInput(hers), SceneInput(his)], hints=Hints(CAST))
    assert [reading.entities[scene.viewpoint].names[0] for scene in reading.scenes] == ["Clara", "Peter"]


@pytest.mark.parametrize(
    ("text", "chapter", "expected"),
    [
        ("The next morning Clara sailed.", 0, True),
        ("Peter rowed the boat.", 0, True),
        ("The next morning Clara sailed.", 1, False),
        ("Ten years later, Clara sailed.", 0, False),
        ("Clara put the photograph away.", 0, False),
    ],
)
def test_a_flashback_may_go_on_in_the_next_scene(text, chapter, expected):
    before = ["Clara stood at Peter's grave.", "Ten years earlier, Clara met Peter on the quay."]
    reading = read([*map(SceneInput, before), SceneInput(text, chapter)], hints=Hints(CAST))
    assert reading.scenes[-1].flashback is expected
