"""Family ties: which become facts, what follows from them, and where they are cited."""

import pytest

from kg.model.reading import Hints, Voice
from tests.reading.claim_stories import Story


def test_a_tie_is_also_stated_the_other_way_round():
    assert Story("Mara was Oren's daughter.").ties() == {"Mara is Oren's daughter", "Oren is Mara's father"}


def test_children_of_one_parent_are_siblings_once_both_are_known():
    story = Story("Mara was Oren's daughter.", "Tam was Oren's son.")
    siblings = {"Mara is Tam's sister", "Tam is Mara's brother"}
    assert siblings <= story.ties(scene=1)
    assert not siblings & story.ties(scene=0)


def test_one_who_answers_to_dad_is_the_speakers_father():
    story = Story('Oren came into the kitchen.\n\n"Hello, Dad," said Mara.\n\n"Hello, Mara," said Oren.')
    assert story.ties() == {"Oren is Mara's father", "Mara is Oren's daughter"}


@pytest.mark.parametrize(
    ("tie", "converse"), [("father-in-law", "daughter-in-law"), ("stepfather", "stepdaughter")]
)
def test_in_laws_and_step_relations_make_no_blood_ties(tie, converse):
    assert Story(f"Oren was Mara's {tie}. Tam was Oren's son.").ties() == {
        f"Oren is Mara's {tie}",
        f"Mara is Oren's {converse}",
        "Tam is Oren's son",
        "Oren is Tam's father",
    }


def test_a_marriage_at_the_end_is_cited_only_there():
    story = Story("Mara met Tam at the fair.", "Mara and Tam walked by the river.", "Mara married Tam.")
    assert story.ties(scene=0) == story.ties(scene=1) == set()
    assert "Mara is Tam's wife" in story.ties(scene=2)


def test_an_asserted_tie_stays_a_claim():
    story = Story('"Tam is my brother," said Mara.')
    assert story.name(story.claim("Tam is Mara's brother", Voice.SAID).by) == "Mara"
    assert story.told() == []


def test_a_tie_that_speech_takes_for_granted_is_a_fact():
    assert "Tam is Mara's brother" in Story('"My brother Tam is late," said Mara.').ties()


@pytest.mark.parametrize(
    "earlier",
    [
        "Mara had never known her father. Oren sold her a loaf.",
        "Oren nodded to Mara. Mara thought of her father.",
    ],
)
def test_a_later_confession_is_not_cited_earlier(earlier):
    story = Story(earlier, '"I am your father," Oren told Mara.')
    assert story.ties() == set()
    assert story.claim("Oren is Mara's father", Voice.SAID) in story.reading.scenes[1].claims


def test_mom_is_the_narrators_named_mother():
    story = Story(
        "Mom drove me to the rink. Mom never came in. I told Mom that we had lost, and Mom sighed.",
        "My mother, Olga Pell, ran the school canteen. Olga Pell was five feet tall. I was afraid of her.",
        hints=Hints(),
    )
    assert ["Olga Pell", "Mom"] in [entity.names for entity in story.reading.entities.values()]
    assert "Olga Pell is the narrator's mother" in story.ties()


def test_mom_is_not_a_mother_who_is_named_beside_her():
    story = Story(
        "Mom drove me to the rink. Mom never came in. I told Mom that we had lost, and Mom sighed.",
        "My mother, Olga Pell, gave me up at birth. Mom had never met Olga Pell.",
        hints=Hints(),
    )
    assert ["Mom"] in [entity.names for entity in story.reading.entities.values()]


def test_a_wife_is_not_taken_for_her_husbands_sister():
    story = Story("Mr. Pell came in with Mrs. Pell. He kissed his sister, and she poured the tea.")
    assert not {"Mrs. Pell is Mr. Pell's sister", "Mr. Pell is Mrs. Pell's brother"} & story.ties()


def test_a_doubtful_reading_does_not_make_one_family_of_two():
    story = Story(
        "Ann Vale was Ruth Vale's sister. Hugh Pell was Nora Pell's brother.",
        "Ann Vale sat with Nora Pell. She looked at her sister and smiled. Her sister smiled back at her.",
    )
    assert {tie for tie in story.ties() if "Vale" in tie and "Pell" in tie} == set()
