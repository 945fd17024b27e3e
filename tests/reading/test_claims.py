"""Facts, attributed claims, beliefs and reveals, read from small stories."""

import pytest

from kg.model.reading import Hints, KnownEntity, SceneInput, Voice
from kg.model.vocabulary import EntityType, Learned
from kg.reading.pipeline import read

CAST = {
    EntityType.CHARACTER: ["Mara", "Oren", "Tam", "Ilsa", "Greycloak"],
    EntityType.LOCATION: ["Karn", "kitchen", "cellar"],
    EntityType.ITEM: ["lantern", "chest"],
    EntityType.FACTION: ["Guild", "Wardens"],
    EntityType.LORE: ["Weaving"],
}
HINTS = Hints(tuple(KnownEntity(kind, (name,)) for kind, names in CAST.items() for name in names))


class Story:
    def __init__(self, *scenes, hints=HINTS):
        self.reading = read([SceneInput(text) for text in scenes], hints=hints)
        self.claims = [claim for scene in self.reading.scenes for claim in scene.claims]
        self.reveals = [reveal for scene in self.reading.scenes for reveal in scene.reveals]

    def name(self, key):
        return key and self.reading.entities[key].names[0]

    def sentence(self, claim):
        return f"{self.name(claim.subject)} {claim.statement.text}"

    def told(self, voice=Voice.NARRATED):
        return [self.sentence(claim) for claim in self.claims if claim.voice is voice]

    def claim(self, sentence, voice=Voice.NARRATED):
        assert sentence in self.told(voice)
        return next(c for c in self.claims if c.voice is voice and self.sentence(c) == sentence)


@pytest.mark.parametrize(
    ("text", "fact", "attribute", "value", "other"),
    [
        ("Mara had red hair.", "Mara has red hair", "hair colour", "red", None),
        (
            "Mara sat down. She brushed her long black hair.",
            "Mara has black hair",
            "hair colour",
            "black",
            None,
        ),
        ("Mara's eyes were emerald.", "Mara has emerald eyes", "eye colour", "green", None),
        ("Oren was a tall man with gray eyes.", "Oren has gray eyes", "eye colour", "grey", None),
        ("Oren was tall and thin.", "Oren is tall", "height", "tall", None),
        ("Oren had a scar on his left cheek.", "Oren has a scar on his left cheek", None, None, None),
        ("Tam was left-handed.", "Tam is left-handed", "handedness", "left", None),
        ("Mara was nineteen years old.", "Mara is nineteen years old", "age", "19", None),
        ("Mara was a woman of five-and-twenty.", "Mara is five-and-twenty years old", "age", "25", None),
        ("Ilsa was Mara's sister.", "Ilsa is Mara's sister", "kin", "sister", "Mara"),
        ("Mara waved to her brother Tam.", "Tam is Mara's brother", "kin", "brother", "Mara"),
        ("Oren, Mara's papa, came in.", "Oren is Mara's father", "kin", "father", "Mara"),
        ("Ilsa was the half-sister of Tam.", "Ilsa is Tam's half-sister", "kin", "half-sister", "Tam"),
        ("Tam was Oren's apprentice.", "Tam is Oren's apprentice", "ally", "apprentice", "Oren"),
        ("Tam was Oren's rival.", "Tam is Oren's rival", "enemy", "rival", "Oren"),
        ("Oren was a blacksmith.", "Oren is a blacksmith", None, None, None),
        ("Oren, the miller, came in.", "Oren is the miller", None, None, None),
        ("Mara was born in Karn.", "Mara was born in Karn", "birthplace", "karn", "Karn"),
        ("Mara lived in Karn.", "Mara lives in Karn", "home", None, "Karn"),
        ("Mara could not swim.", "Mara cannot swim", None, None, None),
        ("Mara was afraid of horses.", "Mara is afraid of horses", None, None, None),
        ("Mara hated Oren.", "Mara hates Oren", None, None, "Oren"),
        ("Tam owned a small farm.", "Tam owns a small farm", "owns", None, None),
        ("Tam had joined the Guild.", "Tam is a member of the Guild", "member", None, "Guild"),
        ("Tam had betrayed Oren.", "Tam betrayed Oren", None, None, "Oren"),
        ("Mara eloped with Tam.", "Mara eloped with Tam", None, None, "Tam"),
        ("Oren died that winter.", "Oren is dead", "life", "dead", None),
        ("Oren was found dead.", "Oren is dead", "life", "dead", None),
        ("Tam killed Oren.", "Oren was killed by Tam", "killer", None, "Tam"),
        ("Mara's mother, Ilsa, had died young.", "Ilsa is dead", "life", "dead", None),
        ("Mara had her mother's green eyes.", "Mara has green eyes", "eye colour", "green", None),
        ("Mara and Tam were twins.", "Mara is Tam's twin", "kin", "twin", "Tam"),
        ("Tam was the son of Oren and Ilsa.", "Tam is Ilsa's son", "kin", "son", "Ilsa"),
        ("Mara, nineteen, sat down.", "Mara is nineteen years old", "age", "19", None),
        ("Nineteen-year-old Mara came in.", "Mara is nineteen years old", "age", "19", None),
        ("Oren was six feet tall.", "Oren is six feet tall", None, None, None),
        ("Oren was blind in one eye.", "Oren is blind in one eye", None, None, None),
        ("Oren was by no means deaf.", "Oren is not deaf", None, None, None),
        ("Oren walked with a limp.", "Oren walks with a limp", None, None, None),
        ("A scar ran across Oren's left cheek.", "Oren has a scar on the left cheek", None, None, None),
        ("Mara pulled at Oren's ragged cloak.", "Oren wears a ragged cloak", None, None, None),
        ("Oren kept the inn at Karn.", "Oren keeps the inn at Karn", None, None, "Karn"),
        ("Mara could see in the dark.", "Mara can see in the dark", None, None, None),
        ("Mara had never learned to swim.", "Mara cannot swim", None, None, None),
        ("Mara came from Karn.", "Mara comes from Karn", None, None, "Karn"),
        ("Mara had lived in Karn all her life.", "Mara has lived in Karn all her life", "home", None, "Karn"),
        ("The lantern was made of brass.", "lantern is made of brass", None, None, None),
        ("The Guild controlled the harbour.", "Guild controls the harbour", None, None, None),
        ("Only the Wardens could open the gate.", "Wardens alone can open the gate", None, None, None),
        ("The fever killed Oren.", "Oren is dead", "life", "dead", None),
        ("They found Oren's body in the snow.", "Oren is dead", "life", "dead", None),
        ("Oren did not survive the night.", "Oren is dead", "life", "dead", None),
        ("Tam stabbed Oren to death.", "Oren was killed by Tam", "killer", None, "Tam"),
        ("Tam killed Oren.", "Tam killed Oren", None, None, "Oren"),
        ("Oren came back to life.", "Oren has returned from death", "life", "returned", None),
        ("Mara smashed the lantern.", "lantern is destroyed", "life", "destroyed", None),
        ("Mara's father was a tanner.", "Mara has a father who is a tanner", None, None, None),
        ("The Weaving required blood.", "Weaving requires blood", None, None, None),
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
        ("Oren was no longer a soldier.", "Oren was a soldier"),
        ("Oren had left the Guild.", "Oren was a member of the Guild"),
        ("Oren had been a soldier.", "Oren was a soldier"),
    ],
)
def test_what_no_longer_holds_is_former(text, fact):
    assert Story(text).claim(fact).statement.former


@pytest.mark.parametrize(
    ("text", "state", "other"),
    [
        ("Mara went back to the kitchen.", "Mara is in the kitchen", "kitchen"),
        ("Mara enters the cellar.", "Mara is in the cellar", "cellar"),
        ("At dusk Mara and Tam arrived at Karn.", "Tam is at Karn", "Karn"),
        ("Mara left the kitchen.", "Mara has left the kitchen", "kitchen"),
        ("Tam picked up the lantern.", "lantern is held by Tam", "Tam"),
        ("Tam gave Mara the lantern.", "lantern is held by Mara", "Mara"),
        ("Tam handed the lantern to Mara.", "lantern is held by Mara", "Mara"),
        ("The lantern is in the chest.", "lantern is in the chest", "chest"),
        ("Tam hid the lantern in the chest.", "lantern is in the chest", "chest"),
        ("Tam went to the cellar. Tam put down the lantern.", "lantern is in the cellar", "cellar"),
        ("Mara followed Tam into the kitchen.", "Tam is in the kitchen", "kitchen"),
        ("Mara slipped the lantern into her pocket.", "lantern is held by Mara", "Mara"),
        ("The lantern was gone.", "lantern is missing", None),
        ("Tam dropped the lantern.", "lantern is no longer held by Tam", None),
    ],
)
def test_states_are_witnessed(text, state, other):
    story = Story(text)
    claim = story.claim(state)
    assert (claim.witnessed, story.name(claim.other)) == (True, other)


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
        '"I will kill Oren," said Mara.',
        "Oren was dead tired.",
        "Oren nearly died.",
        "Oren was dying.",
        "Oren died of shame.",
        "Oren did not die.",
        "Oren pretended to be a soldier.",
        "Mara wished that Oren was dead.",
        "Mara dreamed that Tam killed Oren.",
        "Mara wondered whether Oren was a spy.",
        "Oren lay as if he were dead.",
        "Perhaps Oren was dead.",
        "Oren might have killed Tam.",
        "Mara wanted to go to Karn.",
        "Mara did not go to the cellar.",
        "Mara did not believe that Oren was dead.",
        "Mara went to the cellar every evening.",
        "Mara could hear the bells.",
        "At about four-thirty, Mara was tired.",
        "Oren stroked his false beard.",
        "The news killed Oren's appetite.",
        "Mara could not be Oren's wife.",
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
    ("text", "said"),
    [
        ('"I was born in Karn," said Mara.', "Mara was born in Karn"),
        ('Mara turned to Tam. "Oren is your father," said Mara.', "Oren is Tam's father"),
        ('Mara turned to Tam. "Your brother is dead," said Mara.', "Tam has a brother who is dead"),
        ('"Ilsa has gone off to Karn with Oren," said Mara.', "Ilsa went off to Karn with Oren"),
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


def test_reported_speech_is_said_by_one_and_believed_by_the_other():
    story = Story("Mara told Tam that Oren was a spy.")
    belief = story.claim("Oren is a spy", Voice.BELIEVED)
    assert (story.name(belief.by), belief.learned, story.name(belief.source)) == ("Tam", Learned.TOLD, "Mara")
    assert story.name(story.claim("Oren is a spy", Voice.SAID).by) == "Mara"
    assert story.told() == []


@pytest.mark.parametrize(
    ("verb", "is_sure", "is_fact"),
    [
        ("believed", True, False),
        ("was sure", True, False),
        ("suspected", False, False),
        ("had heard", False, False),
        ("knew", True, True),
        ("discovered", True, True),
    ],
)
def test_beliefs(verb, is_sure, is_fact):
    story = Story(f"Mara {verb} that Oren was dead.")
    belief = story.claim("Oren is dead", Voice.BELIEVED)
    assert (story.name(belief.by), belief.confidence >= 0.7) == ("Mara", is_sure)
    assert story.told() == ["Oren is dead"] * is_fact


def test_a_statement_uses_no_name_from_later():
    hints = Hints((KnownEntity(EntityType.CHARACTER, ("Mara Voss", "Mara")), *HINTS.entities[1:]))
    story = Story("Mara waved to her brother Tam.", "Mara Voss waved to her brother Tam.", hints=hints)
    assert story.told() == ["Tam is Mara's brother", "Tam is Mara Voss's brother"]


@pytest.mark.parametrize(
    ("text", "voice"),
    [
        ("Greycloak, whose true name was Oren, sat down.", Voice.NARRATED),
        ("Greycloak was none other than Oren.", Voice.NARRATED),
        ("Greycloak had been Oren all along.", Voice.NARRATED),
        ("Oren, known as Greycloak, sat down.", Voice.NARRATED),
        ("Greycloak and Oren were one and the same.", Voice.NARRATED),
        ("Greycloak turned out to be Oren.", Voice.NARRATED),
        ("Oren called himself Greycloak.", Voice.NARRATED),
        ('"My real name is Oren," said Greycloak.', Voice.SAID),
        ("Mara suspected that Greycloak was really Oren.", Voice.BELIEVED),
    ],
)
def test_reveals(text, voice):
    story = Story(text)
    found = [
        (story.name(reveal.guise), story.name(reveal.true_self), reveal.voice) for reveal in story.reveals
    ]
    assert found == [("Greycloak", "Oren", voice)]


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
        ("Mara saw Tam kill Oren.", "Mara", True),
        ("Mara did not know that Oren was dead.", None, True),
        ("Everyone believed that Oren was dead.", None, False),
        ("Mara had thought that Oren was dead.", None, False),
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
        "Lord Oren nodded to Lord Tam. He was a spy.",
        "Lord Oren waited. The statue raised his sword.",
    ],
)
def test_an_unclear_pronoun_gives_no_fact(text):
    assert Story(text).told() == []


@pytest.mark.parametrize("repeats", [40, 400])
def test_a_run_on_sentence_does_not_stop_the_reading(repeats):
    story = Story(f"Mara had walked{' and walked' * repeats}.\n\nOren was a miller.")
    assert story.told() == ["Oren is a miller"]
