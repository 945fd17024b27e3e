"""How a life, a place and the world's rules are told."""

import pytest

from kg.model.reading import Voice
from tests.reading.test_claims import Story


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Oren practised for some time as a barrister.", "Oren practised for some time as a barrister"),
        ("Oren had come to Karn as a boy.", "Oren came to Karn as a boy"),
        ("Oren had served in the army for twelve years.", "Oren served in the army for twelve years"),
        ("Oren had spent ten years in prison.", "Oren spent ten years in prison"),
        ("Oren had been in prison.", "Oren was in prison"),
        ("Oren had been made captain of the guard.", "Oren was made captain of the guard"),
        ("Oren had been a clerk since May, and liked it when it was quiet.", "Oren is a clerk"),
        ("Mara's parents had died when she was six.", "Mara has lost both parents"),
        ("Mara worked at the mill.", "Mara works at the mill"),
        ("Mara studied medicine.", "Mara studies medicine"),
        ("Oren never drank.", "Oren never drinks"),
        ("Oren never spoke of the war.", "Oren never speaks of the war"),
        ("Mara went to church every Sunday.", "Mara goes to church every Sunday"),
        ("Mara feared the sea.", "Mara fears the sea"),
        ("Mara had loved Oren for years.", "Mara has loved Oren for years"),
        ("Mara had known Tam since childhood.", "Mara has known Tam since childhood"),
        ("Oren asked Mara to marry him.", "Oren proposed to Mara"),
        ("Mara agreed to marry Oren.", "Mara agreed to marry Oren"),
        ("Mara had changed since her engagement to Oren.", "Mara is engaged to Oren"),
        ("Oren stood six feet two.", "Oren is six feet two tall"),
        ("Oren was in his fifties.", "Oren is in his fifties"),
        ("Oren was missing two fingers.", "Oren is missing two fingers"),
        ("Oren was always dressed in black.", "Oren is dressed in black"),
        ("Oren's voice was deep.", "Oren has a deep voice"),
        ("Oren's hair had gone white.", "Oren has hair that has turned white"),
        ("Oren was a big man with a kindly face.", "Oren has a kindly face"),
        ("Oren was kind and clever.", "Oren is kind"),
        ("Mara cursed Oren's stubbornness.", "Oren is stubborn"),
        ("Oren, the hired man, came in.", "Oren is the hired man"),
        ("Mara was the youngest of five children.", "Mara is the youngest of five children"),
        ("Mara went home to Karn.", "Mara lives in Karn"),
        ("They reached Karn, a fishing town.", "Karn is a fishing town"),
        ("They reached the little village of Karn.", "Karn is a little village"),
        ("Karn lay at the mouth of the river.", "Karn lies at the mouth of the river"),
        ("The Weaving was forbidden.", "Weaving is forbidden"),
        ("Oren died a little after seven.", "Oren is dead"),
        ("Oren breathed his last a little after noon.", "Oren is dead"),
        ("Oren drowned in the harbour.", "Oren is dead"),
        ("The fever took Oren in March.", "Oren is dead"),
        ("Mara had no brothers or sisters.", "Mara has no sisters"),
        ("Oren rubbed the old scar on his right cheek.", "Oren has a scar on his right cheek"),
        ("Mara had a younger brother, who wrote often.", "Mara has a younger brother"),
        ("Mara had dropped out of college.", "Mara dropped out of college"),
        ("Mara had quit her job at the bank.", "Mara quit her job at the bank"),
        ("Oren had broken up with Mara.", "Oren broke up with Mara"),
        ("Oren came from a family of fishermen.", "Oren comes from a family of fishermen"),
        ("Mara shared a flat with Ilsa.", "Mara shares a flat with Ilsa"),
        ("Mara drove a battered red pickup.", "Mara drives a battered red pickup"),
        ("Mara was in her second year at the academy.", "Mara is in her second year"),
        ("Oren was an expert at cards.", "Oren is an expert at cards"),
        ("Oren was accustomed to rise at five.", "Oren is accustomed to rise at five"),
        ("Mara loved to dance.", "Mara loves to dance"),
        ("Mara enjoyed gardening.", "Mara enjoys gardening"),
        ("Mara collected stamps.", "Mara collects stamps"),
        ("Oren did not believe in God.", "Oren does not believe in God"),
        ("Oren disapproved of dancing.", "Oren disapproves of dancing"),
        ("Mara had always wanted to be a doctor.", "Mara wants to be a doctor"),
        ("Mara had never liked Oren.", "Mara never liked Oren"),
        ("Oren had a degree in chemistry.", "Oren has a degree in chemistry"),
        ("Mara had a crush on Oren.", "Mara has a crush on Oren"),
        ("Oren had two kids.", "Oren has two kids"),
        ("Mara phoned her boyfriend.", "Mara has a boyfriend"),
        ("Mara was good with animals.", "Mara is good with animals"),
        ("Oren was hit in the shoulder by an arrow.", "Oren was hit in the shoulder"),
        ("It was Oren's custom to walk after dinner.", "Oren makes it a habit to walk after dinner"),
        ("Oren being a bachelor, a widow kept his house.", "Oren is a bachelor"),
        ("Though Oren was a smith, he hated iron.", "Oren is a smith"),
    ],
)
def test_narrated(text, fact):
    assert fact in Story(text).told()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("No one can use the Weaving twice", "Weaving cannot be used twice"),
        ("Only a priest can light the lantern", "lantern can be lit only by a priest"),
        ("I was never in Karn", "Oren was never in Karn"),
        ("I have never met Tam", "Oren did not meet Tam"),
        ("Tam paid me forty pounds", "Tam paid Oren forty pounds"),
    ],
)
def test_said(words, said):
    story = Story(f'Oren sat down. "{words}," said Oren.')
    assert (said in story.told(Voice.SAID), story.told()) == (True, [])


@pytest.mark.parametrize("words", ["Tam rang the bell", "Tam came up to bed", "Tam drew down the blind"])
def test_small_news_is_not_kept(words):
    assert Story(f'"{words}," said Oren.').claims == []


def test_a_lie_and_its_narrated_denial_differ_only_by_not():
    story = Story('"The chest was burned in the fire," said Oren.', "The chest had never been burned.")
    assert (story.told(Voice.SAID), story.told()) == (["chest is destroyed"], ["chest is not destroyed"])


@pytest.mark.parametrize("preposition", ["at", "in"])
def test_whereabouts_use_the_texts_preposition(preposition):
    story = Story(f"Tam waited {preposition} Karn. Mara went to Karn.")
    assert f"Mara is {preposition} Karn" in story.told()


def test_a_named_brother_replaces_a_vague_one():
    assert Story("Mara's brother was late.").told() == ["Mara has a brother"]
    assert Story("Mara's brother was late.", "Tam was Mara's brother.").told() == ["Tam is Mara's brother"]


@pytest.mark.parametrize(
    "text",
    [
        "Greycloak was Oren, the miller's son.",
        "There was no Greycloak; there was only Oren.",
        "There had never been a Greycloak. There was only Oren.",
        "The man they called Greycloak was Oren.",
    ],
)
def test_plainly_narrated_reveals(text):
    story = Story(text)
    found = [(story.name(one.guise), story.name(one.true_self), one.voice) for one in story.reveals]
    assert found == [("Greycloak", "Oren", Voice.NARRATED)]


@pytest.mark.parametrize(
    "text",
    [
        "At dinner Oren was taciturn.",
        "Oren was not needlessly cruel.",
        "Oren was a grown man when the war came.",
        "Mara hated to shut the door.",
        "Oren's grave, gloomy look vanished.",
        "Oren's body had not been found.",
    ],
)
def test_one_occasion_gives_no_fact(text):
    assert Story(text).told() == []
