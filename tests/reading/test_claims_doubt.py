"""What is left out because its subject, its speaker or its sense is in doubt."""

import pytest

from kg.model.reading import Voice
from tests.reading.test_claims import Story


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Mara looked at Ilsa, from her boots to her black hair.", "Mara has black hair"),
        ("Oren came close and noticed that his beard was grey.", "Oren has a grey beard"),
        ('"Are you Tam?" asked Oren.\n\n"Yes, sir."\n\nHe was a large man.', "Oren is a large man"),
        ("Oren sat down. He scowled at his sister.", "Oren has a sister"),
        ('"Come along," Oren proposed to Tam.', "Oren proposed to Tam"),
        ("Oren, very short of breath, sat down.", "Oren is short"),
        ("Oren was the servant of circumstances.", "Oren is the servant of circumstances"),
        (
            "Oren was a large man with round shoulders, a massive head, and a broad face.",
            "Oren is a massive head",
        ),
        ("Oren had blinded Tam to the danger.", "Oren blinded Tam to the danger"),
        ("The label read Mara, 117, Mill Road.", "Mara is 117 years old"),
    ],
)
def test_a_doubtful_fact_is_left_out(text, fact):
    assert fact not in Story(text).told()


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Oren scowled at his sister. Later he forgave his sister.", "Oren has a sister"),
        ("Oren, the clock-mender, came in.", "Oren is the clock-mender"),
        ("Oren had a strong aversion to cats.", "Oren has a strong aversion to cats"),
        ("Oren was a tall man, and the work he was upon would earn him, he hoped, a prize.", "Oren is tall"),
    ],
)
def test_a_clear_fact_is_kept(text, fact):
    assert fact in Story(text).told()


def test_quoted_words_are_not_the_speakers_own():
    story = Story("Oren sat down. “The beggar cried, ‘I am blind.’ I am a smith,” said Oren.")
    assert story.told(Voice.SAID) == ["Oren is a smith"]


@pytest.mark.parametrize(("turns", "is_kept"), [(0, True), (3, False)])
def test_turn_taking_is_trusted_only_near_a_tag(turns, is_kept):
    talk = ['"Sit," said Oren.', '"Thanks," said Tam.', *['"Well."', '"Yes."'] * turns, '"I am a smith."']
    assert ("Oren is a smith" in Story("\n\n".join(talk)).told(Voice.SAID)) is is_kept
