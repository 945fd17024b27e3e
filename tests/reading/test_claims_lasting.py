"""Facts that are compared chapters apart must be found however they are worded."""

import pytest

from tests.reading.test_claims import Story


def values(text, attribute):
    story = Story(text)
    return {
        (story.name(claim.subject), claim.statement.value)
        for claim in story.claims
        if claim.statement.attribute == attribute and not claim.statement.negated
    }


@pytest.mark.parametrize(
    "text",
    [
        "Mara has green eyes.",
        "Mara looks up. Her eyes are green.",
        "Mara's eyes were a deep, startling green.",
        "Mara's eyes were as green as glass.",
        "Mara's eyes were the green of new leaves.",
        "Mara's eyes had always been green.",
        "Mara sat down. Her eyes, green as glass, never left the door.",
        "Mara's eyes, which were green, filled with tears.",
        "The lamp brought out the green of Mara's eyes.",
        "Mara narrowed her sea-green eyes.",
        "Mara's green eyes narrowed.",
        "Mara turned her green gaze on the door.",
        "Mara, whose eyes were green, sat down.",
        "Mara was green-eyed and quick.",
        "Green-eyed Mara sat down.",
        "Mara was a green-eyed girl.",
        "Mara had red hair and green eyes.",
        "Mara watched the door with wide green eyes.",
        "Mara had eyes as green as glass.",
        "Mara had eyes the colour of emeralds.",
        "Tam looked into Mara's bright green eyes.",
        "Mara sat down, her green eyes shining.",
        "Mara blinked. Tears stood in her green eyes.",
        "Mara's hair was black and her eyes green.",
        "Mara came in. She was tall, with green eyes and a crooked nose.",
    ],
)
def test_eye_colour(text):
    assert values(text, "eye colour") == {("Mara", "green")}


@pytest.mark.parametrize(
    "text",
    [
        "Mara had a shock of red hair.",
        "Mara shook her mane of red hair.",
        "Mara was a redhead.",
        "Mara was red-haired.",
        "Mara's hair is red.",
        "Mara's hair was long and red.",
        "Mara's hair was the colour of copper.",
        "Mara tugged at her red braid.",
        "Mara pushed a strand of red hair from her face.",
        "Mara pushes back her ginger curls.",
        "Mara wore her red hair short.",
        "The wind caught Mara's long, flame-red hair.",
    ],
)
def test_hair_colour(text):
    assert values(text, "hair colour") == {("Mara", "red")}


@pytest.mark.parametrize(
    "text",
    [
        "Mara was born and raised in Karn.",
        "Mara had been born in Karn, in the year of the flood.",
        "Mara sat down. She had been born in a hut in Karn.",
        "Born in Karn, Mara knew the tides.",
        "Mara, born in Karn, knew the tides.",
        "Mara, who was born in Karn, knew the tides.",
        "Mara was a native of Karn.",
        "Mara, a native of Karn, knew the tides.",
        "Mara missed her native Karn.",
        "Karn was Mara's birthplace.",
        "Mara thought of Karn, where she was born.",
        "Mara thought of Karn, the town where she had been born.",
        "Mara thought of Karn, the city of her birth.",
        "Mara had come into the world in Karn.",
        "Mara was Karn born and bred.",
    ],
)
def test_birthplace(text):
    assert values(text, "birthplace") == {("Mara", "karn")}


@pytest.mark.parametrize(
    "text",
    [
        "Mara is nineteen.",
        "Mara had just turned nineteen.",
        "Mara was nineteen years of age.",
        "Mara was a nineteen-year-old girl.",
        "Mara was a girl nineteen years of age.",
        "Mara, a girl of nineteen, sat down.",
        "It was Mara's nineteenth birthday.",
        "Mara sat down. At nineteen, she knew every street.",
        "At nineteen, Mara knew every street.",
        "Mara had never, in all her nineteen years, seen snow.",
    ],
)
def test_age(text):
    assert values(text, "age") == {("Mara", "19")}


@pytest.mark.parametrize(
    "text",
    [
        "Mara is left-handed.",
        "Mara had always been left-handed.",
        "Mara was a left-hander.",
        "Mara wrote with her left hand.",
        "Mara favoured her left hand.",
        "Being left-handed, Mara smudged the ink.",
        "Mara, who was left-handed, smudged the ink.",
    ],
)
def test_handedness(text):
    assert values(text, "handedness") == {("Mara", "left")}


@pytest.mark.parametrize(
    "text",
    [
        "Oren breathed his last at dawn.",
        "Oren was dead by morning.",
        "Oren was dead before he hit the ground.",
        "Oren dies at dawn.",
        "Oren lay dead on the floor.",
        "Oren was buried the next day.",
        "They buried Oren on the hill.",
        "Oren was laid to rest beside the church.",
        "Oren bled to death.",
        "Oren fell to his death.",
        "Oren never woke again.",
        "Oren had passed away in the night.",
        "Oren's funeral was held on Friday.",
        "Oren's death had changed the town.",
        "Mara stood at Oren's grave.",
        "Oren went out. They found his body in the snow.",
        "Oren had been dead for years.",
        "The late Oren had built the mill.",
    ],
)
def test_death(text):
    assert values(text, "life") == {("Oren", "dead")}


@pytest.mark.parametrize(
    "text",
    [
        "The lantern shattered on the stones.",
        "The lantern broke into pieces.",
        "The lantern had been melted down.",
        "Mara threw the lantern into the fire.",
        "Mara snapped the lantern in two.",
        "The lantern crumbled to dust.",
        "The fire destroyed the lantern.",
        "Mara smashes the lantern.",
        "Mara took the lantern and smashed it against the wall.",
    ],
)
def test_destruction(text):
    assert values(text, "life") == {("lantern", "destroyed")}


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Mara threw the lantern into the sea.", "lantern is lost in the sea"),
        ("The lantern sank into the river.", "lantern is lost in the river"),
        ("Mara gave the lantern away.", "lantern has been given away"),
        ("Mara had sold the lantern.", "lantern has been sold"),
        ("The lantern had been stolen.", "lantern is stolen"),
        ("Mara lost the lantern.", "lantern is no longer held by Mara"),
        ("Tam pressed the lantern into Mara's hands.", "lantern is held by Mara"),
        ("Mara took the lantern from Tam.", "lantern is held by Mara"),
        ("Mara wrenched the lantern out of Tam's grip.", "lantern is held by Mara"),
        ("Tam entrusted the lantern to Mara.", "lantern is held by Mara"),
        ("Tam left the lantern with Mara.", "lantern is held by Mara"),
        ("The lantern passed to Mara.", "lantern is held by Mara"),
        ("Tam held out the lantern, and Mara took it.", "lantern is held by Mara"),
        ("Tam had given the lantern to Mara.", "Tam gave the lantern to Mara"),
        ("The lantern had not been destroyed.", "lantern is not destroyed"),
    ],
)
def test_where_an_item_ends_up(text, fact):
    assert fact in Story(text).told()


@pytest.mark.parametrize(
    ("text", "tie"),
    [
        ("Mara's older brother, Tam, came in.", "brother"),
        ("Mara had a brother named Tam.", "brother"),
        ("Mara had one brother, Tam.", "brother"),
        ("Tam, who was Mara's cousin, came in.", "cousin"),
        ("Tam is Mara's uncle.", "uncle"),
        ("Mara's father was Tam.", "father"),
        ("Mara sat down. Tam, her husband, came in.", "husband"),
        ("Mara looked at her brother. Tam looked away. Tam was her only brother.", "brother"),
    ],
)
def test_kinship(text, tie):
    assert values(text, "kin") == {("Tam", tie)}


@pytest.mark.parametrize(
    ("text", "attribute"),
    [
        ("Mara's eyes were red with weeping.", "eye colour"),
        ("Mara's eyes were black with anger.", "eye colour"),
        ("Mara's eyes were not green.", "eye colour"),
        ("Mara's hair was white with flour.", "hair colour"),
        ("Mara's once black hair was thin.", "hair colour"),
        ("Mara was born in June.", "birthplace"),
        ("Mara raised her left hand.", "handedness"),
        ("At nine, Mara opened the shop.", "age"),
        ("The lantern burned all night.", "life"),
        ("Mara smashed the lantern into Tam's face.", "life"),
        ("Oren was buried in paperwork.", "life"),
        ("Oren would take the secret to his grave.", "life"),
        ("Oren's death would change the town.", "life"),
    ],
)
def test_what_only_sounds_lasting(text, attribute):
    assert values(text, attribute) == set()
