"""Narrators, pronouns, speakers, hearers and presence, read from small stories."""

import pytest

from kg.model.reading import SpeechKind
from tests.reading.small_stories import ALL_THERE, Story

IN_TWO_ROOMS = "Clara entered the kitchen. Peter entered the kitchen. Simon entered the cellar. "
LONG_WAIT = "The rain fell on the roofs and ran down the gutters into the street. " * 90


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Clara met Peter. She gave him her coat.", ["She=Clara", "him=Peter", "her=Clara"]),
        ("Peter saw Simon and struck him.", ["him=Simon"]),
        ("Peter saw Simon and hid himself.", ["himself=Peter"]),
        ("When she woke, Clara was cold.", ["she=Clara"]),
        ("Peter slept. A soldier came up the stairs. The soldier dropped his keys.", []),
        ('"I trust you, Peter," said Clara.', ["I=Clara", "you=Peter"]),
        ("Clara picked up the lantern. It was heavy.", ["It=lantern"]),
        ("Clara lifted the lantern. It seemed that dawn was far off.", []),
        ("Clara took the lantern, heard a noise and ignored it.", []),
        ("Clara's father, Simon, was a smith. Clara loved her father.", ["her=Clara", "father=Simon"]),
        ("Mr. Vale sat with Mrs. Vale. Mr. Vale kissed his wife.", ["his=Mr. Vale", "wife=Mrs. Vale"]),
    ],
)
def test_pronouns_and_descriptions(text, expected):
    assert Story(text).referents() == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Wait," said Clara, "for me."', ["Clara", "Clara"]),
        ('"Wait," Clara says.\n\n"Why?" asks Peter.', ["Clara", "Peter"]),
        ('Clara turned to Peter and said, "Wait."', ["Clara"]),
        ('Clara met Peter.\n\n"Wait," he said.\n\n"Why?" she asked.', ["Peter", "Clara"]),
        ('Clara frowned. "Wait."\n\n"No." Peter shook his head.', ["Clara", "Peter"]),
        ('Peter came in.\n\nClara\'s eyes narrowed. "Get out."', ["Clara"]),
        ('"Go," said Clara.\n\n"No," said Peter.\n\n"Why?"\n\n"It rains."', ["Clara", "Peter"] * 2),
        ('"It was dark," said Clara. "We hid.\n\n"Then it rained."', ["Clara"] * 3),
        (ALL_THERE + '"Is it far, Simon?" asked Clara.\n\n"A mile."', ["Clara", "Simon"]),
        ('"Go," said Clara. "No," said Peter.', ["Clara", "Peter"]),
        ('Clara and Simon waited.\n\n"Who is it?" asked Clara.\n\n"My name is Peter."', ["Clara", "Peter"]),
        ('"Go," was Clara\'s answer.', ["Clara"]),
        ('Peter waited.\n\n"Tickets," said a porter.', [None]),
        ("—Wait, said Clara.\n\n—Why? asked Peter.\n\n—It rains.", ["Clara", "Peter", "Clara"]),
    ],
)
def test_speakers(text, expected):
    assert Story(text).speakers() == expected


def test_the_authors_speaker_wins_and_moves_the_turns_after_it():
    text = ALL_THERE + '"Go," said Clara.\n\n"No," said Peter.\n\n"Why?"'
    story = Story(text, speakers=((0, text.index("Go"), "simon"),))
    assert story.speakers() == ["Simon", "Peter", "Simon"]
    assert story.hearers("Go") == ["Clara", "Peter"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ALL_THERE + '"The key is lost," said Clara.', ["Peter", "Simon"]),
        (ALL_THERE + 'Simon left the room.\n\n"The key is lost," said Clara.', ["Peter"]),
        (ALL_THERE + 'Simon leaves.\n\n"The key is lost," Clara says.', ["Peter"]),
        (ALL_THERE + '"Bye," said Simon, and went out.\n\n"The key is lost," said Clara.', ["Peter"]),
        (ALL_THERE + 'Simon left. He slammed the door.\n\n"The key is lost," said Clara.', ["Peter"]),
        (ALL_THERE + 'Simon fell asleep.\n\n"The key is lost," said Clara.', ["Peter"]),
        (ALL_THERE + 'Simon did not leave.\n\n"The key is lost," said Clara.', ["Peter", "Simon"]),
        (ALL_THERE + 'Simon left his hat on the chair. "The key is lost," said Clara.', ["Peter", "Simon"]),
        (ALL_THERE + 'Simon left.\n\nSimon came back. "The key is lost," said Clara.', ["Peter", "Simon"]),
        (ALL_THERE + '"The key is lost," said Clara.\n\nHelen came in.', ["Peter", "Simon"]),
        (ALL_THERE + '"The key is lost," Clara whispered to Peter.', ["Peter"]),
        (ALL_THERE + '"The key is lost," Clara said to herself.', []),
        (ALL_THERE + '"The key is lost," thought Clara.', []),
        (ALL_THERE + 'The next morning Clara met Helen. "The key is lost," said Clara.', ["Helen"]),
        (ALL_THERE + 'Clara went out.\n\nClara found Helen. "The key is lost," said Clara.', ["Helen"]),
        (ALL_THERE + 'Clara went out. She found Helen.\n\n"The key is lost," said Clara.', ["Helen"]),
        (ALL_THERE + 'Simon went to the kitchen.\n\n"The key is lost," said Clara.', ["Peter"]),
        (ALL_THERE + 'Simon went to the kitchen.\n\nSimon ate.\n\n"The key is lost," said Clara.', ["Peter"]),
        (ALL_THERE + 'When Simon had gone, Clara said, "The key is lost."', ["Peter"]),
        (ALL_THERE + 'Clara met Helen that evening. "The key is lost," said Clara.', ["Helen"]),
        (ALL_THERE + '"The key is lost," said Clara.\n\nLater, Clara asked Helen.', ["Peter", "Simon"]),
        (ALL_THERE + '"The key came on Friday. It is lost," said Clara.', ["Peter", "Simon"]),
        (IN_TWO_ROOMS + 'Clara said, "The key is lost."', ["Peter"]),
        (IN_TWO_ROOMS + 'Simon said, "The key is lost."', []),
        (IN_TWO_ROOMS + 'Peter went to the cellar. Simon said, "The key is lost."', ["Peter"]),
        ('Simon sat by me. I went out. I met Helen. "The key is lost," she said.', ["Narrator"]),
        (ALL_THERE + LONG_WAIT + '\n\n"The key is lost, Peter," said Clara.', ["Peter"]),
        (ALL_THERE + 'Simon died.\n\nClara kissed Simon. "The key is lost," said Clara.', ["Peter"]),
        ('"Who took it?" asked Peter.\n\n"Simon. The key is lost," said Clara.', ["Peter"]),
    ],
)
def test_hearers(text, expected):
    assert Story(text).hearers("key") == expected


@pytest.mark.parametrize(
    "text",
    [
        "Clara thought of Peter.",
        "Clara sat down. Peter had sold the farm.",
        "Clara knew that Peter walked to work.",
        "Clara sat down. Peter lived in the north.",
        "Clara put on Peter's coat.",
        '"Peter came in and sat down," said Clara.',
        "Clara knelt. Peter lay dead on the floor.",
    ],
)
def test_being_mentioned_is_not_being_present(text):
    assert Story("Clara slept.", text + " Clara sighed.").present() == ["Clara"]


def test_presence_follows_the_story_from_room_to_room():
    text = IN_TWO_ROOMS + "Clara lifted the lantern."
    story = Story(text)
    stretches = [(story.name(p.entity), text[p.start : p.end].split()[0]) for p in story.scene.presence]
    assert [name for name, _ in stretches] == ["Clara", "Peter", "Simon", "Clara", "Peter"]
    assert [first_word for _, first_word in stretches] == ["Clara", "Peter", "Simon", "Clara", "Clara"]


def test_the_dead_stay_absent_in_later_scenes():
    assert Story("Simon killed Peter.", "Peter lay on the table. Clara kissed Peter.").present() == ["Clara"]


@pytest.mark.parametrize(
    "letter",
    [
        'Clara opened the letter from Peter and read:\n\n"The key is lost."',
        'Clara unfolded the paper.\n\n"Dear Clara,\n\n"The key is lost.\n\n"Yours, Peter."',
        'Clara unfolded the paper.\n\n"Dear Clara,"\n\n"The key is lost.\n\n"PETER."',
        "Clara unfolded the paper.\n\nDear Clara,\n\nThe key is lost.\n\nYours,\n\nPeter",
        "Clara found Peter's note. It said:\n\nThe key is lost.",
        'Clara opened Peter\'s note. "The key is lost," it read.',
    ],
)
def test_a_letter_is_told_by_its_writer_to_its_reader_alone(letter):
    story = Story("Simon sat by the fire. " + letter)
    speech = story.speech("key")
    assert (speech.kind, story.name(speech.speaker)) == (SpeechKind.LETTER, "Peter")
    assert story.hearers("key") == ["Clara"]
    assert story.present() == ["Clara", "Simon"]


def test_a_letter_read_aloud_is_heard_by_all():
    story = Story('Simon sat down. Clara read Peter\'s letter aloud:\n\n"The key is lost."')
    assert story.hearers("key") == ["Clara", "Simon"]


def test_a_letter_is_read_by_whoever_holds_it():
    story = Story('Simon gave the letter to Clara.\n\n"Dear Helen,\n\n"The key is lost.\n\n"Peter."')
    assert (story.hearers("key"), story.present()) == (["Clara"], ["Clara", "Simon"])


def test_a_letter_being_written_has_no_reader_yet():
    story = Story('Simon sat down. Peter took a pen and wrote:\n\n"The key is lost."')
    assert (story.speakers(), story.hearers("key")) == (["Peter"], [])


def test_an_unnamed_narrator_is_a_character():
    story = Story('I opened my door. "Come in," I said.')
    assert story.viewpoints() == story.speakers() == story.present() == ["Narrator"]


@pytest.mark.parametrize(
    "naming",
    ['"Sit down, Clara," said Peter.\n\n"No," I said.', "My name is Clara. I keep bees."],
)
def test_a_narrator_takes_the_name_that_the_text_gives(naming):
    story = Story("I walked home. Peter followed me.", naming)
    assert story.viewpoints() == ["Clara", "Clara"]
    assert story.reading.entities[story.scene.viewpoint].names == ["Clara", "Narrator"]


def test_alternating_chapters_have_two_narrators():
    hers = 'I sat down. Peter smiled at me.\n\n"Eat, Clara," Peter said.\n\n"No," I said.'
    his = 'I stood up. Clara frowned at me.\n\n"Stay, Peter," Clara said.\n\n"No," I said.'
    story = Story(hers, his, "I watched as Peter left.", "I waited. Clara wept.")
    assert story.viewpoints() == ["Clara", "Peter", "Clara", "Peter"]


def test_a_chapters_title_names_its_narrator():
    story = Story("I sat down.", "I stood up.", titles=["1. Clara", "Chapter 2: Peter"])
    assert story.viewpoints() == ["Clara", "Peter"]


def test_an_authors_aside_makes_no_narrator():
    story = Story("Clara sat down. She ate. Peter sang. He slept. " * 10 + "I need say no more.")
    assert all("Narrator" not in entity.names for entity in story.reading.entities.values())


def test_one_essay_among_many_chapters_makes_no_narrator():
    story = Story(*["Clara sat down."] * 11, "I think that I am free when I lift my arm.")
    assert story.viewpoints()[-1] is None


@pytest.mark.parametrize(
    ("text", "hints", "expected"),
    [
        ("Peter sat down. Peter ate. Clara wondered why.", (), "Clara"),
        ("Peter sat down. Peter ate. Clara wondered why.", ((0, "Peter"),), "Peter"),
        ("I sat down.", ((0, "Helen"),), "Helen"),
        ("The rain fell.", (), None),
    ],
)
def test_viewpoint(text, hints, expected):
    assert Story(text, viewpoints=hints).viewpoints() == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Twenty years earlier, Clara stood on the quay.", True),
        ("*Three winters before*\n\nClara stood on the quay.", True),
        ("Eleven years before the flood, Clara stood on the quay.", True),
        ("An hour before dawn, Clara stood on the quay.", False),
        ("Two days earlier Clara had sold the boat, and now she was sorry.", False),
        ("Twenty years later, Clara stood on the quay.", False),
        ('"Ten years ago I was rich," said Clara.', False),
    ],
)
def test_flashback(text, expected):
    assert Story(text).scene.flashback is expected
