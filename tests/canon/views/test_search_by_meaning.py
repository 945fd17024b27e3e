"""Search by meaning: its vectors are made on first use, and are neither a revision nor a leak."""

import pytest

from kg.canon.views import passage_vectors
from kg.graph.copies import stored_nodes
from kg.graph.stories import require_story
from kg.judges import embeddings
from tests.stories import markdown, texts

DOG = "The spaniel barked and wagged its tail."
WRECK = "The schooner sank in the gale, and all her sailors drowned."
OTHERS = "The bread was stale.\n\nA clerk added up the rents."


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the model is run on."""
    seen, embed_one = [], embeddings._embed_one
    monkeypatch.setattr(
        embeddings, "_embed_one", lambda model, text: seen.append(text) or embed_one(model, text)
    )
    return seen


def test_passages_are_found_by_meaning_within_the_view(library, load, monkeypatch):
    story = load(markdown(f"{DOG}\n\n{OTHERS}", WRECK))
    key = require_story(library._store, story.name)
    before = list(stored_nodes(library._store.read, key))
    assert texts(story.view().search("a shipwreck")) == [WRECK]
    assert story.view(1).search("a shipwreck") == []
    assert list(stored_nodes(library._store.read, key)) == before

    monkeypatch.setattr(passage_vectors, "_MOST_COMPARED", 0)
    assert texts(story.view().search("a shipwreck", limit=1)) == [WRECK]
    assert story.view(1).search("a shipwreck", limit=1) == []


def test_a_passage_is_embedded_once_and_not_on_import(load, embedded):
    story = load(markdown(DOG, OTHERS))
    assert texts(story.view().search("a happy spaniel", words_only=True)) == [DOG]
    assert DOG not in embedded
    story.view().search("a happy dog")
    assert DOG in embedded
    embedded.clear()
    load(markdown(f"{WRECK}\n\n{DOG}", OTHERS))
    # The checks for slips embed single words, such as "sink".
    assert [text for text in embedded if " " in text] == []
    embedded.clear()
    assert texts(story.view().search("a happy dog")) == [DOG]
    assert sorted(embedded) == [WRECK, "a happy dog"]
