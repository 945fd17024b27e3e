"""Who knows what, from prose alone, and the context that a writing assistant is given."""

import uuid

import pytest

import kg
from kg.model.errors import BadInputError
from tests.stories import markdown

TEXT = """# Chapter 1

Ilse Varga sat with Corin Dray in the kitchen. Ilse had green eyes.

"Has Hesper sold the orchard?" asked Corin.

"If Hesper sold the orchard, we would starve," said Ilse. "Hesper has not sold the orchard."

"I wish Hesper had sold the orchard," said Corin. "Odo sold the mare."

# Chapter 2

Bram Holt met Odo Fenn on the bridge. Bram had a long scar.

"Hesper sold the orchard this morning," said Bram.

"That is a pity," said Odo.

Odo put the ring in the chest.

# Chapter 3

Odo found Ilse at the well.

"Hesper sold the orchard," said Odo. "And old Marten passed away last night."

"Thank you for telling me," said Ilse.

"Piet slipped over the border last night with a stolen horse," said Odo.

"I must go home," said Ilse.

* * *

Ilse woke Corin.

"Piet has fled over the border on a stolen horse," said Ilse.

"Let me sleep," said Corin.
"""


@pytest.fixture(scope="module")
def story(library):
    name = f"test-{uuid.uuid4().hex[:8]}"
    library.import_data(TEXT, story=name)
    yield library.story(name)
    library.delete(name)


@pytest.fixture
def editable(library, story_name):
    library.import_data(TEXT, story=story_name)
    return library.story(story_name)


@pytest.mark.parametrize(
    ("name", "about", "chapter", "source", "quoted"),
    [
        ("Odo", "Hesper sold the orchard", 2, "Bram Holt", "this morning"),
        ("Ilse", "that Hesper sold the orchard", 3, "Odo Fenn", "Hesper sold the orchard"),
        ("Ilse", "Marten's death", 3, "Odo Fenn", "passed away"),
        ("Ilse", "Piet has fled", 3, "Odo Fenn", "slipped over the border"),
        ("Corin", "Piet has fled", 3, "Ilse Varga", "has fled"),
    ],
)
def test_knowledge_starts_where_it_was_told(story, name, about, chapter, source, quoted):
    found = story.view().knows(name, about)
    assert (found.knows, found.since.chapter, found.learned, found.source.name) == (
        True,
        chapter,
        "told",
        source,
    )
    assert quoted in found.exposures[0].evidence.quote


@pytest.mark.parametrize(
    ("name", "about", "at"),
    [
        pytest.param("Corin", "Hesper sold the orchard", None, id="questions, wishes and denials"),
        pytest.param("Ilse", "Hesper sold the orchard", 2, id="not yet"),
        pytest.param("Corin", "Hesper sold the mare", None, id="of someone else"),
        pytest.param("Bram", "Marten's death", None, id="not there"),
        pytest.param("Odo", "Zelda sold the orchard", None, id="a name that the story lacks"),
    ],
)
def test_nothing_is_found_without_exposure(story, name, about, at):
    found = story.view(at).knows(name, about)
    assert (found.knows, found.since, found.exposures) == (False, None, ())


def test_the_closest_passage_is_shown_but_is_not_called_knowledge(story):
    found = story.view().knows("Corin", "Hesper sold the mare")
    assert (found.knows, "Odo sold the mare" in found.closest.evidence.quote) == (False, True)
    first, closest = story.view().ask("When does Corin learn that Hesper sold the mare?").lines
    assert first.text.startswith("No sign") and closest.text.startswith("The closest passage")
    assert story.view(2, spoiler_safe=False).knows("Ilse", "Piet has fled").closest is None


def test_reported_speech_is_likely_heard_by_those_who_are_there(load):
    story = load(
        markdown(
            'Ilse sat with Corin. "More tea?" said Ilse.\n\n'
            "Corin confided that he had pawned the violin.\n\n"
            '"Oh dear," said Ilse.\n\n'
            "Corin never admitted that he had drowned the kittens.\n\n"
            '"Good night," said Ilse.'
        )
    )
    assert story.view().knows("Ilse", "Corin pawned the violin").knows
    assert not story.view().knows("Ilse", "Corin drowned the kittens").knows


def test_those_who_know_come_in_order(story):
    found = story.view().who_knows("Hesper sold the orchard")
    assert [one.character.name for one in found if one.character.name != "Hesper"] == [
        "Odo Fenn",
        "Bram Holt",
        "Ilse Varga",
    ]


def test_what_someone_knows_leads_with_their_newest_news(story):
    answer = story.view().ask("What does Ilse know in chapter 3?")
    assert answer.lines[1].text == "Newest, from Chapter 3"
    assert any("passed away" in line.evidence.quote for line in answer.lines[2:6])
    assert "long scar" not in answer.text


def test_an_empty_subject_is_refused(story):
    with pytest.raises(BadInputError, match="Say what there is to know"):
        story.view().knows("Ilse", "that it is")


def test_the_authors_beliefs_count_until_forgotten(editable):
    editable.add(kg.BeliefEntry(holder="Corin", text="Bram is a spy", source="Ilse", since="1", until="3"))
    known = editable.view(2).knows("Corin", "Bram is a spy")
    assert (known.since.chapter, known.source.name, known.exposures[0].contact) == (
        1,
        "Ilse Varga",
        "believed",
    )
    assert not editable.view(3).knows("Corin", "Bram is a spy").knows


def test_a_false_belief_is_not_knowledge_but_only_the_author_can_tell(editable):
    editable.add(kg.BeliefEntry(holder="Corin", text="Odo is a priest", since="1", true=False))
    wrong = editable.view(2, spoiler_safe=False).knows("Corin", "Odo is a priest")
    assert (wrong.knows, wrong.exposures[0].text) == (False, "Odo is a priest")
    assert editable.view(2).knows("Corin", "Odo is a priest").knows


def test_the_reader_knows_what_a_character_missed(editable):
    editable.add(kg.FactEntry(entity="Bram", text="is a spy"))

    def secrets(name, at):
        return [fact.text for fact in editable.view(at, spoiler_safe=False).unknown_to(name)]

    assert secrets("Ilse", 2) == ["is in the chest"]
    assert "is in the chest" not in secrets("Odo", 2) + secrets("Ilse", 1)


def test_context_is_ranked_cited_and_spoiler_safe(story):
    early, late = (story.view(at).context("Ilse looked for the ring.") for at in (1, 2))
    assert "- Ilse Varga has green eyes [Chapter 1]" in early.text
    assert "chest" not in early.text
    assert "is in the chest" in late.text
    assert "scar" not in late.text
    scores = [item.score for item in late.items]
    assert scores == sorted(scores, reverse=True)
    assert all(item.evidence.quote in TEXT for item in late.items)


@pytest.mark.parametrize("budget", [1, 60, 90, 130])
def test_context_fits_its_budget(story, budget):
    whole, found = (story.view().context("Ilse and Bram want the ring.", budget=b) for b in (10_000, budget))
    assert len(found.text) <= budget
    assert len(found.items) + found.left_out == len(whole.items) > len(found.items)


def test_a_characters_context_has_their_beliefs_and_not_the_truth(editable):
    editable.add(kg.BeliefEntry(holder="Ilse", text="ring is in the well", since="2"))
    editable.add(kg.FactEntry(entity="Ilse", text="is a lost heiress"))
    text = editable.view().context("Ilse looked for the ring.", character="Ilse").text
    assert "Ilse Varga believes: ring is in the well" in text
    assert not any(secret in text for secret in ("chest", "heiress", "false"))


@pytest.mark.parametrize(
    "text",
    [
        'Ilse Varga sat with Corin Dray. "The bell is cracked," said Ilse.',
        '"The bell is cracked," said Ilse Varga.\n\nCorin Dray nodded. "I will fetch the smith," said Corin.',
    ],
)
def test_a_silent_companion_hears(library, story_name, text):
    library.import_data(text, story=story_name)
    assert library.story(story_name).view().knows("Corin", "the bell is cracked").learned == "told"
