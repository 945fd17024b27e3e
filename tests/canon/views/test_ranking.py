"""An entry opens with what matters."""

import pytest

import kg
from tests.readers import Finds, use_reader
from tests.stories import markdown, texts

SCENES = (
    '"Come in," said Ilka. She hummed. She ruled the marsh. She kept bees.\n\n"Thanks, sister," said Oren.',
    '"Go," said Ilka. Her hives swarmed. Her honey sold.',
    '"Help," said Ilka. Her skeps burned. She drowned.',
)
FINDS = (
    Finds("Ilka", "hummed", "hums", "role", weight=0.1),
    Finds("Ilka", "ruled the marsh", "rules the marsh", "past", weight=0.7),
    *(Finds("Ilka", w, "keeps bees", "trait", weight=0.6) for w in ("kept bees", "hives", "honey", "skeps")),
    Finds("Ilka", "drowned", "drowned", "life", "life", "dead", weight=0.05),
    Finds("Oren", "sister", "is Ilka's brother", "kinship", "kin", "brother", "Ilka"),
)


@pytest.fixture
def story(load, monkeypatch):
    use_reader(monkeypatch, *FINDS)
    return load(markdown(*SCENES))


def test_the_authors_own_then_weight_raised_by_citations_told_so_far(story):
    story.add(kg.FactEntry(entity="Ilka", text="hates eels", background=True))
    assert texts(story.view(1).profile("Ilka").facts) == [
        "hates eels",
        "rules the marsh",
        "keeps bees",
        "hums",
    ]
    ranked = ["hates eels", "keeps bees", "rules the marsh", "hums", "drowned"]
    assert texts(story.view().profile("Ilka").facts) == ranked
    assert [fact["text"] for fact in story.view().export()["facts"]][:5] == ranked


def test_fate_and_family_stand_out_whatever_their_weight(story):
    profile = story.view().profile("Ilka")
    assert (profile.fate.text, texts(profile.family)) == ("drowned", ["is Ilka's brother"])
    assert profile.synopsis == "Ilka keeps bees, rules the marsh, hums and drowned."
    assert story.view(2).profile("Ilka").fate is None
    article = story.view().export_as("obsidian").files["Characters/Ilka.md"].splitlines()
    headings = [line.strip("*") for line in article if line.startswith("**")]
    assert headings == ["Fate", "Family", "Nature", "Past", "Life"]
