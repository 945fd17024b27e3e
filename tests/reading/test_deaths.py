"""When a death is a fact, and when it stays what someone said."""

import pytest

from kg.model.reading import Voice
from tests.reading.claim_stories import Story


@pytest.mark.parametrize("line", ["Nothing has been the same since Oren died", "I saw Tam at Oren's funeral"])
def test_a_death_that_speech_takes_for_granted_is_a_fact(line):
    assert Story(f'"{line}," said Mara.').told() == ["Oren is dead"]


def test_an_asserted_death_stays_a_claim_however_many_agree():
    story = Story(*(f'"Oren is dead," said {name}.' for name in ("Mara", "Tam", "Ilsa")))
    assert story.told(Voice.SAID) == ["Oren is dead"] * 3
    assert story.told() == []


def test_each_account_of_a_death_keeps_its_own_words():
    accounts = {
        "Mara": "Oren drowned in the lake",
        "Tam": "Oren died of a fever",
        "Ilsa": "Oren was killed in the war",
    }
    story = Story(*(f'"{words}," said {name}.' for name, words in accounts.items()))
    assert [(story.name(claim.by), story.sentence(claim)) for claim in story.claims] == list(accounts.items())
    assert {(c.voice, c.statement.attribute, c.statement.value) for c in story.claims} == {
        (Voice.SAID, "life", "dead")
    }


def test_a_narrated_death_stands_although_the_dead_speak_again():
    story = Story("Oren died that winter.", *['"Good morning," said Oren.'] * 5)
    assert story.told() == ["Oren is dead"]
