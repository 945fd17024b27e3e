"""Small stories that were once misread, each imported through the library. Each stands for a kind."""

from pathlib import Path

import pytest

from kg.model.merging import Status
from tests.stories import markdown

FOLDER = Path(__file__).with_name("reading_faults")


@pytest.fixture
def read(library, story_name):
    return lambda name: library.story(library.import_files(FOLDER / name, story=story_name).story)


def facts(view, name):
    return [fact.text for fact in view.facts(name)]


def characters(view):
    return {entity.name for entity in view.entities() if entity.type == "character"}


def eyes(view, name):
    """From facts and excerpts, since a narrator's own looks are read with little margin."""
    told = [*facts(view, name), *(excerpt.words for excerpt in view.excerpts(name))]
    return {colour for colour in ("green", "brown") if any(f"{colour} eyes" in text for text in told)}


@pytest.mark.parametrize(
    ("file", "first", "second"),
    [("narrators-brackets.md", "Imogen", "Rafe"), ("pov-lines-inside-chapter.md", "Nessa", "Corwin")],
)
def test_two_narrators_are_two_people(read, file, first, second):
    story = read(file)
    view = story.view()
    assert characters(view) == {first, second}
    assert (eyes(view, first), eyes(view, second)) == ({"green"}, {"brown"})
    assert story.check().slips == ()


def test_an_abstract_noun_that_opens_a_sentence_is_no_character(read):
    assert [entity.name for entity in read("abstract-nouns-as-characters.md").view().entities()] == ["Anders"]


def test_a_name_that_only_opens_sentences_is_a_character(read):
    view = read("fabian-missed.md").view()
    assert characters(view) == {"Fabian", "Rosalind"}
    assert facts(view, "Fabian") == ["has red hair"]


def test_any_noun_can_be_owned(read):
    assert facts(read("falcon-missed.md").view(), "Petra") == ["has a crossbow", "has a falcon"]


def test_a_pronoun_reaches_back_to_an_earlier_message(read):
    view = read("chat-pronoun.jsonl").view()
    assert facts(view, "Ilse") == ["is Tobias's sister"]
    assert ("is a blacksmith", "Corwin") in [(c.text, c.by.name) for c in view.profile("Tobias").claims]


def test_the_dead_may_speak_in_a_flashback_that_opens_with_had(read):
    story = read("flashback-opens-with-had.md")
    assert story.view().state("Lucan").life == "dead"
    assert story.check().slips == ()


def test_each_account_of_a_death_keeps_its_own_words(read):
    view = read("three-accounts.md").view()
    assert sorted((claim.by.name, claim.text) for claim in view.profile("Ambrose").claims) == [
        ("Hettie", "drowned in the lake"),
        ("Jarvis", "was poisoned"),
        ("Nan", "died in a fire"),
    ]
    assert facts(view, "Ambrose") == []


def test_a_role_play_keeps_its_death_family_betrothal_and_rules(read):
    view = read("rp-chat.jsonl").view()
    assert view.state("Brannoc").life == "dead"
    assert "is Kael's sister" in facts(view, "Lyra")
    assert "proposed marriage to Seraphina" in facts(view, "Kael")
    assert "glows when Shadowfangs are near" in [c.text for c in view.profile("Moonstone Amulet").claims]
    assert any("fails when I touch iron" in excerpt.words for excerpt in view.excerpts("Seraphina"))
    assert "lock" not in [entity.name for entity in view.entities()]
    assert [fact.text for fact in view.facts() if "my" in fact.text.split()] == []


def test_a_death_far_away_is_not_seen_and_a_suspicion_is_no_fact(read):
    view = read("jon.md").view()
    assert view.state("Ned").life == "dead"
    assert "saw" not in [one.learned for one in view.knows("Jon", "Ned is dead").exposures]
    beliefs = view.beliefs("Jon")
    assert [belief.text for belief in beliefs if "died" in belief.text or "dead" in belief.text] == []
    [suspicion] = [belief for belief in beliefs if "tavern wench" in belief.text]
    [learned] = [belief for belief in beliefs if belief.text == "Rhaegar is Jon Snow's father"]
    assert suspicion.confidence == 0.5 < learned.confidence
    assert [fact.text for fact in view.facts() if "wench" in fact.text] == []


def test_two_names_said_to_be_one_person_are_a_candidate(read):
    story = read("lotr.md")
    [found] = story.candidates()
    assert {found.a.name, found.b.name} == {"Aragorn", "Strider"}
    assert any("Strider is Aragorn" in signal.reason for signal in found.signals)
    story.approve(found.id)
    view = story.view()
    [grey] = [fact for fact in view.facts("Strider") if fact.text == "has grey eyes"]
    assert [one.quote for one in grey.evidence] == ["Strider had grey eyes.", "Aragorn had grey eyes."]
    assert [fact.text for fact in view.profile("Aragorn").facts].count("has grey eyes") == 1
    [early] = [fact for fact in story.view(2).facts("Strider") if fact.text == "has grey eyes"]
    assert [one.quote for one in early.evidence] == ["Strider had grey eyes."]
    story.remove(grey.id)
    assert "has grey eyes" not in facts(story.view(), "Aragorn")


def test_someone_with_two_names_is_in_one_place(load):
    story = load(
        markdown("Strider rode to Bree.", '"Strider is Aragorn," said Gandalf.', "Aragorn rode to Moria.")
    )
    story.approve(story.candidates()[0].id)
    view = story.view()
    assert view.state("Strider").place.name == "Moria"
    assert [fact.other.name for fact in view.facts("Strider") if fact.attribute == "location"] == ["Moria"]


@pytest.mark.parametrize("before", ["", "Frodo came to Bree. "])
def test_a_name_that_someone_is_known_by_is_a_candidate(load, before):
    """It is merged at once if the narration is read surely enough, and is otherwise put to the author."""
    story = load(markdown(f"{before}Aragorn, known in Bree as Strider, sat down."))
    [found] = [*story.candidates(Status.PENDING), *story.candidates(Status.MERGED)]
    assert {found.a.name, found.b.name} == {"Aragorn", "Strider"}
    reasons = [found.reason or "", *(signal.reason for signal in found.signals)]
    assert any("known in Bree as Strider" in reason for reason in reasons)


def test_initials_keep_their_capitals_and_an_agency_is_a_faction(load):
    view = load(markdown("The TVA arrested Jo at dawn.", "Jo fled from the TVA.")).view()
    assert {entity.name: entity.type for entity in view.entities()} == {"TVA": "faction", "Jo": "character"}
    assert facts(view, "Jo") == ["fled from the TVA"]


@pytest.mark.parametrize(
    ("text", "is_dead"),
    [
        ("Oren was dead.", True),
        ("Oren died that night.", True),
        ("Oren's father was dead.", True),
        ("Oren was dead to the world.", False),
        ("Oren lost his father in the crowd.", False),
    ],
)
def test_a_relatives_death_or_a_figurative_one_needs_a_strong_reading(load, text, is_dead):
    assert any("dead" in fact for fact in facts(load(markdown(text)).view(), "Oren")) is is_dead
