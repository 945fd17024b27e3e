"""Who comes to know each sentence of narration."""

import pytest

from kg.model.reading import SceneInput
from kg.reading.pipeline import read

OPENING = "Ilse sat with Corin in the kitchen. Corin wondered where the cat was. Corin felt cold.\n\n"


def corin_knows(text, words):
    reading = read([SceneInput(OPENING + text)])
    [corin] = (key for key, entity in reading.entities.items() if "Corin" in entity.names)
    at = (OPENING + text).index(words)
    segment = next(one for one in reading.scenes[0].segments if one.start <= at < one.end)
    return segment.is_seen or corin in (*segment.knowers, *segment.told)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ilse was a thief. Corin hadn't an inkling.", "thief"),
        ("Ilse tipped a powder into the cup. Corin did not notice.", "powder"),
        ("Little did Corin guess that Ilse had sold the farm.", "farm"),
        ("Unbeknownst to Corin, Ilse carried a pistol.", "pistol"),
        ("There was one thing that Corin did not know. Ilse was married.", "married"),
        ("Ilse furtively pocketed the spoon.", "spoon"),
        ("Ilse hated the place.", "hated"),
        ("Corin was wholly ignorant of the fact that the mine had closed.", "mine"),
        ('"It is fine," said Ilse, who had secretly burned the will.', "burned"),
    ],
)
def test_a_secret_is_kept_even_from_the_viewpoint_character(text, words):
    assert not corin_knows(text, words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ilse put the key in the drawer.", "key"),
        ("Ilse told him that the ship had sailed.", "ship"),
        ("Corin had once been a soldier.", "soldier"),
        ("Ilse broke the jug. Corin did not know what to say.", "jug"),
    ],
)
def test_one_knows_what_one_sees_does_or_is_told(text, words):
    assert corin_knows(text, words)
