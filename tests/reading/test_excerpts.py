"""What describes someone without stating a fact is kept as the sentence itself."""

import pytest

from kg.model.vocabulary import Category
from tests.reading.claim_stories import Story


@pytest.mark.parametrize(
    ("sentence", "name", "category", "word"),
    [
        ("Oren seemed older than his years, and perhaps a little sad.", "Oren", Category.AGE, "older"),
        ("Oren might have been forty, or perhaps fifty.", "Oren", Category.AGE, "forty"),
        ("Mara's hair was like a field of wheat in August.", "Mara", Category.LOOKS, "wheat"),
    ],
)
def test_a_hedged_or_figurative_description_is_an_excerpt_and_no_fact(sentence, name, category, word):
    text = f"The rain stopped. {sentence} A door banged."
    story = Story(text)
    (excerpt,) = story.excerpts
    assert (story.name(excerpt.entity), excerpt.category) == (name, category)
    assert text[excerpt.start : excerpt.end] == sentence
    start, end = excerpt.words
    assert excerpt.start <= start < end <= excerpt.end
    assert word in text[start:end]
    assert story.claims == []


def test_a_fact_is_not_also_an_excerpt():
    story = Story("Mara had red hair.")
    assert (story.told(), story.excerpts) == (["Mara has red hair"], [])
