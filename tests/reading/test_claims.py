"""Facts, attributed claims, beliefs and reveals, read from small stories."""

import pytest

from kg.model.reading import Hints, KnownEntity, Voice
from kg.model.vocabulary import STATE_ATTRIBUTES, EntityType, Learned
from kg.reading.claims.inflection import agreeing
from kg.reading.tokens import Token
from tests.reading.claim_stories import HINTS, Story


@pytest.mark.parametrize(
    ("text", "fact", "attribute", "value", "other"),
    [
        ("Mara had red hair.", "Mara has red hair", "hair colour", "red", None),
        (
            "Mara sat down. She brushed her long black hair.",
            "Mara has long black hair",
            "hair colour",
            "black",
            None,
        ),
        ("Mara had green eyes.", "Mara has green eyes", "eye colour", "green", None),
        (
            "Oren was a tall man with gray eyes.",
            "Oren is a tall man with gray eyes",
            "eye colour",
            "grey",
            None,
        ),
        ("Oren was tall.", "Oren is tall", "height", "tall", None),
        ("Oren was tall and thin.", "Oren is tall and thin", None, None, None),
        ("Oren had a scar on his left cheek.", "Oren has a scar on his left cheek", None, None, None),
        ("Tam was left-handed.", "Tam is left-handed", "handedness", "left", None),
        ("Mara was nineteen years old.", "Mara is nineteen years old", "age", "19", None),
        ("Mara was five-and-twenty years old.", "Mara is five-and-twenty years old", "age", "25", None),
        ("Ilsa was Mara's sister.", "Ilsa is Mara's sister", "kin", "sister", "Mara"),
        ("Mara waved to her brother Tam.", "Tam is Mara's brother", "kin", "brother", "Mara"),
        ("Oren, Mara's papa, came in.", "Oren is Mara's father", "kin", "father", "Mara"),
        ("Ilsa was the half-sister of Tam.", "Ilsa is Tam's half-sister", "kin", "half-sister", "Tam"),
        ("Tam was Oren's apprentice.", "Tam is Oren's apprentice", "ally", "apprentice", "Oren"),
        ("Tam was Oren's heir.", "Tam is Oren's heir", "bond", "heir", "Oren"),
        ("Tam was Oren's rival.", "Tam is Oren's rival", "enemy", "rival", "Oren"),
        ("Oren was a blacksmith.", "Oren is a blacksmith", None, None, None),
        ("Oren, the miller, came in.", "Oren is the miller", None, None, None),
        ("Oren (furnace man) lit the fires.", "Oren is a furnace man", None, None, None),
        ("Oren, clerk of the parish, came in.", "Oren is clerk of the parish", None, None, None),
        ("Oren was there, with the drawling voice.", "Oren has a drawling voice", None, None, None),
        ("Mara, superintendent of the\n\nHome.", "Mara is a superintendent", None, None, None),
        ("Mara had been pretty.", "Mara had been pretty", None, None, None),
        ("Oren had eyes of a pale, rinsed blue.", "Oren has eyes of a pale, rinsed blue", None, None, None),
        ("Mara had always been shy.", "Mara has always been shy", None, None, None),
        ("The father of Mara was a smith.", "Mara has a father who is a smith", None, None, None),
        ("Mara was born in Karn.", "Mara was born in Karn", "birthplace", "karn", "Karn"),
        ("Mara lived in Karn.", "Mara lives in Karn", "home", None, "Karn"),
        ("Mara could not swim.", "Mara cannot swim", None, None, None),
        ("Mara was afraid of horses.", "Mara is afraid of horses", None, None, None),
        ("Mara hated Oren.", "Mara hates Oren", None, None, "Oren"),
        ("Tam owned a small farm.", "Tam owns a small farm", None, None, None),
        ("Tam owned the lantern.", "Tam owns the lantern", "owns", None, "lantern"),
        ("Tam had joined the Guild.", "Tam has joined the Guild", "member", None, "Guild"),
        ("Tam had betrayed Oren.", "Tam had betrayed Oren", None, None, "Oren"),
        ("Mara eloped with Tam.", "Mara eloped with Tam", None, None, "Tam"),
        ("Oren was dead.", "Oren is dead", "life", "dead", None),
        ("Oren died that winter.", "Oren is dead", "life", "dead", None),
        ("Oren was found dead.", "Oren is dead", "life", "dead", None),
        ("Tam killed Oren.", "Oren was killed by Tam", "killer", None, "Tam"),
        ("Mara's mother, Ilsa, had died young.", "Ilsa is dead", "life", "dead", None),
        ("Mara and Tam were twins.", "Mara is Tam's twin", "kin", "twin", "Tam"),
        ("Tam was the son of Oren and Ilsa.", "Tam is Ilsa's son", "kin", "son", "Ilsa"),
        ("Mara, nineteen, sat down.", "Mara is nineteen", "age", "19", None),
        ("Nineteen-year-old Mara came in.", "Mara is nineteen years old", "age", "19", None),
        ("Oren was six feet tall.", "Oren is six feet tall", None, None, None),
        ("Oren walked with a limp.", "Oren walks with a limp", None, None, None),
        ("Oren kept the inn at Karn.", "Oren keeps the inn at Karn", None, None, "Karn"),
        ("Mara could speak four languages.", "Mara can speak four languages", None, None, None),
        ("Mara had never learned to swim.", "Mara has never learned to swim", None, None, None),
        ("Mara came from Karn.", "Mara came from Karn", None, None, "Karn"),
        ("Mara had lived in Karn all her life.", "Mara has lived in Karn all her life", "home", None, "Karn"),
        ("The lantern was made of brass.", "lantern is made of brass", None, None, None),
        ("The Guild controlled the harbour.", "Guild controls the harbour", None, None, None),
        ("The fever killed Oren.", "Oren is dead", "life", "dead", None),
        ("They found Oren's body in the snow.", "Oren is dead", "life", "dead", None),
        ("Oren did not survive the night.", "Oren is dead", "life", "dead", None),
        ("Tam stabbed Oren to death.", "Oren was killed by Tam", "killer", None, "Tam"),
        ("Tam killed Oren.", "Tam killed Oren", None, None, "Oren"),
        ("Oren came back to life.", "Oren has returned from death", "life", "returned", None),
        ("Mara smashed the lantern.", "lantern is destroyed", "life", "destroyed", None),
        ("Mara's father was a tanner.", "Mara has a father who is a tanner", None, None, None),
        ("Wardens could not cross running water.", "Wardens cannot cross running water", None, None, None),
    ],
)
def test_narration_gives_facts(text, fact, attribute, value, other):
    story = Story(text)
    claim = story.claim(fact)
    statement = claim.statement
    assert (statement.attribute, statement.value, story.name(claim.other)) == (attribute, value, other)
    assert claim.start <= claim.mention < claim.end


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Mara used to live in Karn.", "Mara used to live in Karn"),
        ("Oren had been a soldier.", "Oren had been a soldier"),
        ("Oren was no longer a soldier.", "Oren was no longer a soldier"),
    ],
)
def test_what_no_longer_holds_is_former(text, fact):
    assert Story(text).claim(fact).statement.former


@pytest.mark.parametrize(
    ("text", "state", "other"),
    [
        ("Mara went back to the kitchen.", "Mara is in the kitchen", "kitchen"),
        ("Mara entered the cellar.", "Mara is in the cellar", "cellar"),
        ("Mara enters the cellar.", "Mara is in the cellar", "cellar"),
        ("At dusk Mara and Tam arrived at Karn.", "Tam is at Karn", "Karn"),
        ("Mara left the kitchen.", "Mara has left the kitchen", "kitchen"),
        ("Tam picked up the lantern.", "lantern is held by Tam", "Tam"),
        ("Tam gave Mara the lantern.", "lantern is held by Mara", "Mara"),
        ("Tam handed the lantern to Mara.", "lantern is held by Mara", "Mara"),
        ("The lantern is in the chest.", "lantern is in the chest", "chest"),
        ("Tam hid the lantern in the chest.", "lantern is in the chest", "chest"),
        ("Mara followed Tam into the kitchen.", "Tam is in the kitchen", "kitchen"),
        ("Mara slipped the lantern into her pocket.", "lantern is held by Mara", "Mara"),
        ("The lantern was gone.", "lantern is missing", None),
        ("Tam lost the lantern.", "lantern is no longer held by Tam", None),
    ],
)
def test_states_are_witnessed(text, state, other):
    story = Story(text)
    claim = story.claim(state)
    assert (claim.witnessed, story.name(claim.other)) == (True, other)


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Oren and Tam were old.", ["Oren is old", "Tam is old"]),
        ("Oren and old Tam came in.", ["Tam is old"]),
        ("Oren and Tam, a tall boy, came in.", ["Tam is a tall boy"]),
        ("Oren and Tam were old friends.", []),
        ("Oren and Tam hated each other.", []),
        ("Oren and Tam were twelve and nine.", []),
    ],
)
def test_people_joined_by_and_share_only_what_holds_of_each(text, facts):
    assert Story(text).told() == facts


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        ("Oren was the son of Mara's sister.", set()),
        ("Mara's mother's sister, Ilsa, came in.", set()),
        ("Oren's second wife, the mother of Mara, came in.", set()),
        (
            "Tam was the son of Mara's sister Ilsa.",
            {"Tam is Ilsa's son", "Ilsa is Tam's mother", "Ilsa is Mara's sister", "Mara is Ilsa's sister"},
        ),
    ],
)
def test_a_relative_of_a_relative_is_not_ones_own(text, ties):
    assert Story(text).ties() == ties


@pytest.mark.parametrize(
    "text",
    [
        "Oren's second wife, the mother of Mara, had deserted him for a singer.",
        "Mara came in. The landlady, a big Irish woman, came out and held out her hand to Mara.",
    ],
)
def test_a_description_of_someone_else_gives_no_fact_of_the_one_named(text):
    assert not [fact for fact in Story(text).told() if fact.startswith("Mara ")]


def test_who_loses_a_thing_does_not_hold_it():
    assert Story("Tam lost the lantern.").told() == ["lantern is no longer held by Tam"]


def test_backstory_moves_nobody():
    story = Story("Mara entered the kitchen. She had gone to Karn as a girl.")
    places = [story.name(claim.other) for claim in story.claims if claim.statement.attribute == "location"]
    assert places == ["kitchen"]


@pytest.mark.parametrize(
    "text",
    [
        '"If Ilsa dies, I will burn the city," said Oren.',
        '"Is Oren dead?" asked Mara.',
        '"Kill Oren," said Mara.',
        "If Oren died, Mara would leave.",
        "Is Oren dead?",
        "Oren was dead tired.",
        "Oren nearly died.",
        "Mara dreamed that Tam killed Oren.",
        "Mara wondered whether Oren was a spy.",
        "Oren lay as if he were dead.",
        "Perhaps Oren was dead.",
        "Oren might have killed Tam.",
        "Mara did not believe that Oren was dead.",
        "Mara could hear the bells.",
        "At about four-thirty, Mara was tired.",
        "The news killed Oren's appetite.",
        "Mara was late, and so was the miller.",
        "Mara always interrupted Oren.",
        "Mara was angry.",
        "Mara was proud of the cake.",
        "Mara's face was red.",
        "Tam stole a glance at Mara.",
    ],
)
def test_nothing_is_claimed(text):
    story = Story(text)
    assert [story.sentence(claim) for claim in story.claims] == []


@pytest.mark.parametrize(
    ("text", "plain_fact"),
    [
        ('"I will kill Oren," said Mara.', "Mara killed Oren"),
        ("Oren was dying.", "Oren is dead"),
        ("Oren did not die.", "Oren is dead"),
        ("Oren pretended to be a soldier.", "Oren is a soldier"),
        ("Mara wished that Oren was dead.", "Oren is dead"),
        ("Mara wanted to go to Karn.", "Mara is in Karn"),
        ("Mara did not go to the cellar.", "Mara is in the cellar"),
        ("Mara went to the cellar every evening.", "Mara is in the cellar"),
        ("Oren stroked his false beard.", "Oren has a beard"),
        ("Mara could not be Oren's wife.", "Mara is Oren's wife"),
    ],
)
def test_a_wish_a_habit_or_a_denial_is_not_the_plain_fact(text, plain_fact):
    story = Story(text)
    affirmed = [claim for claim in story.claims if not claim.statement.negated]
    assert plain_fact not in map(story.sentence, affirmed)
    assert not {claim.statement.attribute for claim in affirmed} & {
        *STATE_ATTRIBUTES,
        "life",
        "killer",
        "kin",
    }


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('"I was born in Karn," said Mara.', "Mara was born in Karn"),
        ('Mara turned to Tam. "Oren is your father," said Mara.', "Oren is Tam's father"),
        ('Mara turned to Tam. "Your brother is dead," said Mara.', "Tam has a brother who is dead"),
        ('"Ilsa has gone off to Karn with Oren," said Mara.', "Ilsa has gone off to Karn with Oren"),
        ('"Oren\'s dead," said Mara.', "Oren is dead"),
        ('"Oren was my father," said Mara.', "Oren is Mara's father"),
        ('"Weaving needs moonlight," said Mara.', "Weaving needs moonlight"),
    ],
)
def test_speech_is_attributed_and_is_no_fact(text, said):
    story = Story(text)
    assert story.name(story.claim(said, Voice.SAID).by) == "Mara"
    assert story.told() == []


def test_a_denial_is_negated():
    story = Story('Mara turned to Tam. "Oren is not your father," said Mara.')
    statement = story.claim("Oren is not Tam's father", Voice.SAID).statement
    assert (statement.value, statement.negated) == ("father", True)


@pytest.mark.parametrize("what", ["a spy", "dead"])
def test_reported_speech_is_said_by_one_and_believed_by_the_other(what):
    story = Story(f"Mara told Tam that Oren was {what}.")
    belief = story.claim(f"Oren is {what}", Voice.BELIEVED)
    assert (story.name(belief.by), belief.learned, story.name(belief.source)) == ("Tam", Learned.TOLD, "Mara")
    assert story.name(story.claim(f"Oren is {what}", Voice.SAID).by) == "Mara"
    assert story.told() == []


@pytest.mark.parametrize(
    ("verb", "is_fact"),
    [
        ("believed", False),
        ("was sure", False),
        ("suspected", False),
        ("had heard", False),
        ("knew", True),
        ("discovered", True),
        ("learned", True),
    ],
)
def test_beliefs(verb, is_fact):
    story = Story(f"Mara {verb} that Oren was dead.")
    belief = story.claim("Oren is dead", Voice.BELIEVED)
    assert story.name(belief.by) == "Mara"
    assert story.told() == ["Oren is dead"] * is_fact
    # Only what is known is held with certainty.
    assert (belief.confidence > 0.8) is is_fact


@pytest.mark.parametrize(("verb", "confidence"), [("suspected", 0.5), ("feared", 0.5), ("believed", 0.75)])
def test_a_suspicion_is_an_uncertain_belief(verb, confidence):
    story = Story(f"Mara {verb} that Oren was a spy.")
    assert story.claim("Oren is a spy", Voice.BELIEVED).confidence == confidence


def test_a_suspected_deed_is_no_fact():
    story = Story("Mara suspected that Tam had killed Oren.")
    assert story.name(story.claim("Oren was killed by Tam", Voice.BELIEVED).by) == "Mara"
    assert story.told() == []


def test_a_statement_uses_no_name_from_later():
    hints = Hints((KnownEntity(EntityType.CHARACTER, ("Mara Voss", "Mara")), *HINTS.entities[1:]))
    story = Story("Mara waved to her brother Tam.", "Mara Voss waved to her brother Tam.", hints=hints)
    texts = [[claim.statement.text for claim in scene.claims] for scene in story.reading.scenes]
    assert texts == [["is Mara's brother", "is Tam's sister"], ["is Mara Voss's brother"]]


@pytest.mark.parametrize(
    ("text", "voice"),
    [
        ("Greycloak, whose true name was Oren, sat down.", Voice.NARRATED),
        ("Greycloak was none other than Oren.", Voice.NARRATED),
        ("Greycloak had been Oren all along.", Voice.NARRATED),
        ("Oren, known as Greycloak, sat down.", Voice.NARRATED),
        ("Oren called himself Greycloak.", Voice.NARRATED),
        ('"My real name is Oren," said Greycloak.', Voice.SAID),
        ("Mara suspected that Greycloak was Oren.", Voice.BELIEVED),
    ],
)
def test_reveals(text, voice):
    story = Story(text)
    found = [
        (story.name(reveal.guise), story.name(reveal.true_self), reveal.voice) for reveal in story.reveals
    ]
    assert found == [("Greycloak", "Oren", voice)]


def test_a_reveal_that_the_reader_doubts_is_not_narrated():
    reveals = Story("Greycloak turned out to be Oren.").reveals
    assert [reveal.voice for reveal in reveals] == [Voice.BELIEVED]


@pytest.mark.parametrize(
    "text",
    [
        "Greycloak was not Oren.",
        "Was Greycloak really Oren?",
        "Greycloak was really Oren's friend.",
        "Greycloak might have been Oren all along.",
        "Greycloak called Oren.",
    ],
)
def test_no_reveal(text):
    assert Story(text).reveals == []


def test_other_languages_give_no_claims():
    story = Story("Mara était la sœur de Tam, et elle habitait dans une petite maison près de Karn. " * 30)
    assert story.reading.notices
    assert story.claims == []


@pytest.mark.parametrize(
    ("text", "believer", "is_fact"),
    [
        ("Mara believed Oren to be dead.", "Mara", False),
        ("Mara thought Oren dead.", "Mara", False),
        ("Mara had always believed that Oren was dead.", "Mara", False),
        ("Mara learned of Oren's death.", "Mara", True),
        ("Mara told Tam about Oren's death.", "Tam", False),
        ("Mara watched Tam kill Oren.", "Mara", True),
        ("Mara did not know that Oren was dead.", None, True),
        ("Everyone believed that Oren was dead.", None, False),
    ],
)
def test_who_believes_it_and_whether_it_is_so(text, believer, is_fact):
    story = Story(text)
    believers = {story.name(claim.by) for claim in story.claims if claim.voice is Voice.BELIEVED}
    assert believers == {believer} - {None}
    assert ("Oren is dead" in story.told()) is is_fact


def test_hearsay_keeps_its_source():
    story = Story('Mara sat down. "Ilsa told me that Oren is dead," said Mara.')
    claim = story.claim("Oren is dead", Voice.SAID)
    assert (story.name(claim.by), claim.learned, story.name(claim.source)) == ("Mara", Learned.TOLD, "Ilsa")


def test_a_quote_reaches_the_tag_that_first_names_its_speaker():
    text = '"Tam is my brother," said Mara.'
    claim = Story(text).claim("Tam is Mara's brother", Voice.SAID)
    assert text[claim.start : claim.end].endswith("Mara")


@pytest.mark.parametrize(
    "text",
    [
        "Oren met Tam and Greycloak. He had red hair.",
        "Oren waited. A stranger came in. He was a spy.",
        "Oren and Tam came in. One of them was a spy.",
    ],
)
def test_an_unclear_pronoun_gives_no_fact(text):
    assert Story(text).told() == []


@pytest.mark.parametrize("repeats", [40, 400])
def test_a_run_on_sentence_does_not_stop_the_reading(repeats):
    story = Story(f"Mara had walked{' and walked' * repeats}.\n\nOren was a miller.")
    assert story.told() == ["Oren is a miller"]


def test_a_past_form_that_the_parser_does_not_know_is_not_given_a_present_ending():
    verb = Token(0, 0, "forgave", "forgave", "forgave", "VERB", "VBD", "ROOT")
    assert agreeing(verb, to_present=True, plural=False) == "forgave"
