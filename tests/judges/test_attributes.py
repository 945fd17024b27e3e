import pytest

from kg.judges.attributes import interpret
from kg.judges.numbers import with_digits


@pytest.mark.parametrize(
    ("text", "attribute", "value", "other"),
    [
        ("has long, wavy red hair", "hair colour", "red", None),
        ("Her eyes are gray.", "eye colour", "grey", None),
        ("is left-handed", "handedness", "left", None),
        ("is twenty-four years old", "age", "24", None),
        ("was born in Dorrin", "birthplace", None, "Dorrin"),
        ("is Wren's elder half-brother", "kin", "half-brother", "Wren"),
        ("is the grandmother of Wren", "kin", "grandmother", "Wren"),
        ("is married to Lio", "kin", "spouse", "Lio"),
        ("was slain by Hal", "killer", None, "Hal"),
        ("is in the Old Mill", "location", None, "the Old Mill"),
        ("died at sea", "life", "dead", None),
    ],
)
def test_a_statement_gives_its_attribute(text, attribute, value, other):
    said, named = interpret(text)
    assert (said.text, said.attribute, said.value, named) == (text, attribute, value, other)


@pytest.mark.parametrize(
    "text",
    [
        "has a daughter with black hair",
        "has no grey hair",
        "has dyed red hair",
        "was born in 1821",
        "was born in March",
        "was born in the winter",
        "is in love",
        "used to live in Dorrin",
    ],
)
def test_a_lookalike_gives_none(text):
    assert interpret(text)[0].attribute is None


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("five and twenty", "25"),
        ("ninety-nine", "99"),
        ("a hundred and six", "106"),
        ("two thousand three hundred", "2300"),
        ("a dozen eggs", "12 eggs"),
        ("two and three", "2 and 3"),
        ("six two", "6 2"),
        ("someone often", "someone often"),
    ],
)
def test_numbers_are_put_in_digits(text, digits):
    assert with_digits(text) == digits
