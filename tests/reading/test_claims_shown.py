"""What the narration shows of a character, or takes for granted, without saying it outright."""

import pytest

from tests.reading.test_claims import Story


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Oren slapped Tam.", "Oren slapped Tam"),
        ("Oren struck Tam across the face.", "Oren struck Tam"),
        ("Mara kissed Oren on the lips.", "Mara kissed Oren"),
        ("That night Mara wrote a long letter to Oren.", "Mara wrote to Oren"),
        ("Mara was introduced to Oren.", "Mara was introduced to Oren"),
        ("In May, Mara met Oren for the first time.", "Mara met Oren for the first time"),
        ("Mara arrived in Karn on a wet night.", "Mara arrived in Karn"),
        ("The next day Oren set off for Karn.", "Oren left for Karn"),
        ("It rained after Mara's return from Karn.", "Mara returned from Karn"),
        ("That winter Mara fell ill.", "Mara fell ill"),
        ("Oren had sprained his ankle.", "Oren sprained his ankle"),
        ("The mill closed during Oren's imprisonment.", "Oren was imprisoned"),
        ("Oren had received his commission.", "Oren received his commission"),
        ("Mara had married a sailor.", "Mara married a sailor"),
    ],
)
def test_events(text, fact):
    assert fact in Story(text).told()


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Mara's fondness for Tam grew.", "Mara is fond of Tam"),
        ("Oren's hatred of priests was well known.", "Oren hates priests"),
        ("Oren lit a cigar.", "Oren smokes cigars"),
        ("Mara put down her knitting.", "Mara knits"),
        ("Mara played the fiddle.", "Mara plays the fiddle"),
        ("Mara cast a spell.", "Mara can use magic"),
        ("Oren answered in his blunt way.", "Oren has a blunt manner"),
        ("Mara listened with her usual composure.", "Mara is known for her composure"),
        ("Oren's habit of humming at meals annoyed them.", "Oren has a habit of humming at meals"),
        ("Oren was apt to forget names.", "Oren is apt to forget names"),
        ("Oren was one of those men who never forgive.", "Oren is one of those men who never forgive"),
        ("Tam had grown into a cautious young man.", "Tam is a cautious young man"),
        ("Oren was quick; he had a good memory.", "Oren has a good memory"),
        ("Oren straightened his wig.", "Oren wears a wig"),
        ("Oren drew his wand.", "Oren has a wand"),
        ("Oren's valet came in.", "Oren has a valet"),
        ("Oren was sitting in his laboratory.", "Oren has a laboratory"),
        ("Mara sat with her three daughters.", "Mara has three daughters"),
        ("Oren scowled at his nephew.", "Oren has a nephew"),
        ("Oren stretched his long legs.", "Oren has long legs"),
    ],
)
def test_lasting(text, fact):
    assert fact in Story(text).told()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Mara struck Oren as odd.", "struck"),
        ("Oren slapped Tam on the back.", "slapped"),
        ("Mara kissed Oren good night.", "kissed"),
        ("Mara would write to Oren.", "wrote"),
        ('"Mara arrived in Karn," said Oren.', "arrived"),
        ("They waited for Mara's arrival in Karn.", "arrived"),
        ("The town demanded Oren's arrest.", "arrested"),
        ("Mara doubted Oren's love for Ilsa.", "loves"),
        ("Oren's attachment to Mara must be imaginary.", "attached"),
        ("Mara's dislike of the plan grew.", "dislikes"),
        ("Mara expressed her admiration to Oren.", "admires"),
        ("Mara saw herself winning the scholarship.", "won"),
        ("Mara was the happiest girl in Karn.", "happiest"),
        ("Compared to Oren, he was a tall man.", "tall"),
        ("Mara sat down. A pianist was staying at the inn. She was a tall woman.", "tall"),
        ("They lived on King Oren island.", "king"),
        ("Mara knitted her brows.", "knits"),
        ("Oren fell under Mara's spell.", "magic"),
        ("Oren went about it in his own way.", "manner"),
        ("Oren got Tam to marry his daughter.", "Tam has a daughter"),
        ("Mara sat with her two elder sisters.", "two"),
        ("Oren looked up. With a hat on his bald head, the man sat down.", "bald"),
    ],
)
def test_not_shown(text, words):
    assert not [fact for fact in Story(text).told() if words in fact]


def test_a_parent_of_another_surname_is_known_by_being_called_so():
    scene = (
        'Oren sat by the fire. Mara came in.\n\n"Good night, father," said Mara.\n\n'
        '"Good night, Mara," said her father.\n\nMara looked at her father. Oren smiled.'
    )
    assert "Oren is Mara's father" in Story(scene, scene).told()
