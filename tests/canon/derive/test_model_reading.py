"""How a model's findings change a reading. The reading is made up here, so no reader or database runs."""

import re
from itertools import permutations
from types import SimpleNamespace

import pytest

from kg.canon.derive.model_reading.combining import add_findings
from kg.canon.derive.rulings import Rulings
from kg.model.decisions import Basis, Confirmation, Decision, EntityRemoval, Merge, Rejection, load_body
from kg.model.entries import EntityRef
from kg.model.findings import SceneFinding, scene_digest
from kg.model.reading import (
    MentionKind,
    Presence,
    ReadClaim,
    ReadEntity,
    Reading,
    ReadMention,
    ReadSegment,
    ReadSpeech,
    SceneReading,
    Statement,
)
from kg.model.text import name_pattern
from kg.model.vocabulary import EntityType


def person(name, *aliases, **more):
    return {"name": name, "type": "character", "aliases": aliases, **more}


def kin(entity, value, other, quote, **more):
    said = {"entity": entity, "text": f"is {other}'s {value}", "quote": quote}
    return said | {"attribute": "kin", "value": value, "other": other, **more}


def dead(entity, quote, **more):
    return {"entity": entity, "text": "died", "quote": quote, "attribute": "life", "value": "dead", **more}


def ref(*names):
    return EntityRef(id=names[0], names=names)


class Book:
    """Our reader has found the `entities`, each a list of names and keyed by the first."""

    def __init__(self, entities, *texts):
        self.texts = texts
        found = {names[0]: ReadEntity(names[0], EntityType.CHARACTER, names) for names in entities}
        owners = {name: names[0] for names in entities for name in names}
        scenes = [
            SceneReading(
                mentions=[
                    ReadMention(owners[one[0]], *one.span(), name=one[0])
                    for one in name_pattern(owners).finditer(text)
                ],
                speech=[ReadSpeech(*one.span(1)) for one in re.finditer(r'"(.*?)"', text)],
            )
            for text in texts
        ]
        self.reading = Reading(found, scenes)

    def claim(self, scene, subject, text, quote, other=None, **said):
        start = self.texts[scene].index(quote)
        claim = ReadClaim(subject, Statement(text, **said), start, start + len(quote), start, other)
        self.reading.scenes[scene].claims.append(claim)

    def read(self, *findings, decided=()):
        bodies = [
            SceneFinding(model="m", digest=scene_digest(text), **{"saw_draft": True} | finding)
            for text, finding in zip(self.texts, findings, strict=False)
        ]
        decisions = [Decision(str(n), body) for n, body in enumerate([*bodies, *decided])]
        timeline = SimpleNamespace(scenes=[SimpleNamespace(text=text) for text in self.texts])
        add_findings(self.reading, timeline, decisions, Rulings(decisions))
        return self

    def cast(self):
        """The names by which each entity is mentioned."""
        mentions = [one for scene in self.reading.scenes for one in scene.mentions if one.name]
        names = ({one.name for one in mentions if one.entity == key} for key in self.reading.entities)
        return sorted(sorted(own) for own in names if own)

    def claims(self, voice="narrated"):
        return sorted(
            f"{self.reading.entities[one.subject].names[0]} {one.statement.text}"
            for scene in self.reading.scenes
            for one in scene.claims
            if one.voice == voice
        )


def test_names_are_added_joined_retyped_and_dropped():
    book = Book(
        [["Amon"], ["Pa"], ["Kestrel"], ["Lord"]], "Amon, Pa to us, gave Tib the Kestrel. Lord!", "Pa left."
    )
    cast = [person("Amon", "Pa"), person("Tib"), {"name": "Kestrel", "type": "item"}]
    book.read({"entities": cast, "not_entities": ["Lord", "Amon"]})
    assert book.cast() == [["Amon", "Pa"], ["Kestrel"], ["Tib"]]
    assert book.reading.entities["Kestrel"].type is EntityType.ITEM


def test_two_that_our_reader_joined_are_parted_in_every_scene_with_their_claims():
    book = Book([["Tam Orr", "Tam", "Mrs. Orr"]], "Tam Orr, or Tam, met Mrs. Orr.", "Mrs. Orr was tall.")
    book.claim(1, "Tam Orr", "is tall", "Mrs. Orr was tall")
    book.read({"entities": [person("Mrs. Orr"), person("Tam Orr", "Tam")]})
    assert book.claims() == ["Mrs. Orr is tall"]
    assert [one.names for one in book.reading.entities.values()] == [["Mrs. Orr"], ["Tam Orr", "Tam"]]


def test_a_name_listed_beside_its_longer_form_parts_nobody():
    book = Book([["Tam Orr", "Tam"]], "Tam Orr came. Tam sat.")
    assert book.read({"entities": [person("Tam"), person("Tam Orr")]}).cast() == [["Tam", "Tam Orr"]]


def test_a_name_that_two_people_go_by_does_not_join_them():
    book = Book([["Amon"], ["Obed"], ["Dad"]], "Amon was Dad.", "Obed was Dad.")
    book.read({"entities": [person("Amon", "Dad")]}, {"entities": [person("Obed", "Dad")]})
    assert book.cast() == [["Amon", "Dad"], ["Dad", "Obed"]]


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("ours", [[["Jon"], ["Lew"], ["Mr. Orr"]], [["Jon", "Mr. Orr"], ["Lew"]]])
def test_brothers_who_go_by_their_fathers_name_stay_three_people(ours, order):
    ties = [kin("Mr. Orr", "father", son, "Mr. Orr had raised") for son in ("Jon", "Lew")]
    cast = [person("Jon"), person("Lew"), person("Mr. Orr")]
    scenes = [
        ("Mr. Orr had raised Jon and Lew.", {"entities": cast, "statements": ties}),
        ("Jon was Mr. Orr now.", {"entities": [person("Jon", "Mr. Orr")]}),
        ("Lew was Mr. Orr too.", {"entities": [person("Lew", "Mr. Orr")]}),
    ]
    texts, findings = zip(*(scenes[n] for n in order), strict=True)
    book = Book(ours, *texts).read(*findings)
    assert book.cast() == [["Jon", "Mr. Orr"], ["Lew", "Mr. Orr"], ["Mr. Orr"]]
    assert not any(scene.reveals for scene in book.reading.scenes)


def test_a_common_word_joins_no_things_that_were_listed_apart_or_differ_in_type():
    will, letter = ({"name": name, "type": "item"} for name in ("will", "letter"))
    manor = {"name": "Manor", "type": "location", "aliases": ["Hall"]}
    book = Book(
        [["Hall"]], "Hall had the will and a letter.", "The will, a letter, lay at the Manor, or Hall."
    )
    book.read(
        {"entities": [will, letter, person("Hall")]}, {"entities": [will | {"aliases": ["letter"]}, manor]}
    )
    assert book.cast() == [["Hall"], ["Hall", "Manor"], ["letter"], ["letter", "will"]]
    assert not any(scene.reveals for scene in book.reading.scenes)


def test_two_whom_the_reader_has_met_become_one_only_from_the_scene_that_says_so():
    book = Book([["Strider"], ["Aragorn"]], "Strider sang of Aragorn.", "Strider was Aragorn.")
    book.read(
        {"entities": [person("Strider"), person("Aragorn")]}, {"entities": [person("Aragorn", "Strider")]}
    )
    assert book.cast() == [["Aragorn"], ["Strider"]]
    reveals = [[(one.guise, one.true_self) for one in scene.reveals] for scene in book.reading.scenes]
    assert reveals == [[], [("Strider", "Aragorn")]]


def test_the_unnamed_narrator_gets_the_name_that_a_later_scene_gives():
    book = Book([["Narrator"], ["Sid"]], "I sat.", 'I rose. "Sid!"')
    for scene in book.reading.scenes:
        scene.viewpoint = "Narrator"
        scene.mentions.insert(0, ReadMention("Narrator", 0, 1, MentionKind.PRONOUN))
    book.read({"viewpoint": "Narrator"}, {"viewpoint": "Sid", "entities": [person("Sid")]})
    assert [entity.names for entity in book.reading.entities.values()] == [["Sid", "Narrator"]]
    assert [scene.mentions[0].entity for scene in book.reading.scenes] == ["Sid", "Sid"]


@pytest.mark.parametrize(
    "decision",
    [
        Rejection(entity=ref("Amon"), other=ref("Pa")),
        EntityRemoval(entity=ref("Pa")),
        Merge(entity=ref("Pa"), into=ref("Amon"), reveal="9"),
    ],
)
def test_no_model_joins_or_drops_against_the_authors_decision(decision):
    book = Book([["Amon"], ["Pa"]], "Amon met Pa.")
    book.read({"entities": [person("Amon", "Pa")], "not_entities": ["Pa"]}, decided=[decision])
    assert book.cast() == [["Amon"], ["Pa"]]


def test_no_model_parts_the_names_that_the_author_has_confirmed():
    book = Book([["Tam Orr", "Red"]], "Tam Orr came. Red sat.")
    confirmed = Confirmation(entity=ref("Tam Orr", "Red"), names=("Tam Orr", "Red"))
    book.read({"entities": [person("Tam Orr"), person("Red")]}, decided=[confirmed])
    assert book.cast() == [["Red", "Tam Orr"]]


def test_nobody_is_dropped_whom_the_model_tells_of_or_an_unread_scene_mentions():
    book = Book([["Will"], ["Ann"], ["Lord"]], "Will it rain? Lord! Ann is tall.", "Will came.")
    tall = {"entity": "Ann", "text": "is tall", "quote": "Ann is tall"}
    book.read({"statements": [tall], "not_entities": ["Will", "Ann", "Lord"]})
    assert book.cast() == [["Ann"], ["Will"]]


def test_the_authors_entry_keeps_its_type_and_names():
    book = Book([["Wren", "Bird"], ["Tam"]], "Wren, Bird and Tam.")
    book.reading.entities["Wren"].known = 0
    book.read({"entities": [{"name": "Wren", "type": "item"}, person("Tam", "Bird")]})
    assert book.cast() == [["Bird", "Wren"], ["Tam"]]
    assert book.reading.entities["Wren"].type is EntityType.CHARACTER


def test_a_statement_replaces_ours_from_its_sentence_and_silence_removes_nothing():
    book = Book([["Tam"], ["Ann"]], "Tam met Ann. She was tall. Tam was bald. Tam flew at her.")
    book.claim(0, "Tam", "is tall", "She was tall.")
    book.claim(0, "Tam", "is bald", "Tam was bald.")
    book.claim(0, "Tam", "is able to fly", "Tam flew at her.")
    tall = {"entity": "Ann", "text": "is tall", "quote": "She was tall"}
    book.read({"statements": [tall], "misreadings": [{"entity": "Tam", "text": "can fly"}]})
    assert book.claims() == ["Ann is tall", "Tam is bald"]


@pytest.mark.parametrize("is_moved_up", [False, True])
def test_a_scene_that_is_moved_up_loses_the_wordings_with_names_from_later(is_moved_up):
    said = [
        {"entity": "Tam", "text": text, "quote": "Tam shot the stranger"}
        for text in ("has a gun", "shot Zorvan")
    ]
    scenes = [
        ("Zorvan came.", {}),
        ("Tam shot the stranger.", {"summary": "Zorvan dies.", "statements": said}),
    ]
    texts, findings = zip(*(scenes[::-1] if is_moved_up else scenes), strict=True)
    book = Book([["Tam"], ["Zorvan"]], *texts).read(*findings)
    assert book.claims() == ["Tam has a gun"] + ["Tam shot Zorvan"] * (not is_moved_up)
    assert [scene.summary for scene in book.reading.scenes] == [None, None if is_moved_up else "Zorvan dies."]


def test_a_later_name_is_left_out_in_lower_case_too_unless_it_is_an_ordinary_word():
    wordings = ("shot zorvan", "shot zoe", "is a captain", "is a father", "has a will")
    said = [{"entity": "Tam", "text": text, "quote": "Tam fired"} for text in wordings]
    later = "Captain Zorvan, Zoë and Father came. Will had a will."
    book = Book([["Tam"], ["Captain Zorvan"], ["Zoë"], ["Father"], ["Will"]], "Tam fired.", later)
    book.read({"summary": "Tam shoots zorvan.", "statements": said})
    assert book.claims() == ["Tam has a will", "Tam is a captain", "Tam is a father"]
    assert book.reading.scenes[0].summary is None


def test_a_finding_of_format_1_only_adds():
    book = Book([["Tam"]], "Tam was tall and bald.")
    book.claim(0, "Tam", "is tall", "Tam was tall and bald.")
    stored = load_body(
        '{"model":"m","prompt":"p-1","kind":"scene_finding","digest":"d","statements":[{"entity":"Tam",'
        '"text":"is bald","quote":"tall and bald","category":"looks","holder":null,"learned":"unknown"}]}'
    )
    book.read(stored.model_dump(exclude={"model", "digest"}))
    assert book.claims() == ["Tam is bald", "Tam is tall"]


def test_ties_get_their_converse_and_siblings_and_beat_our_readers():
    book = Book([["Tam"], ["Ann"], ["Bo"]], "Tam had a daughter, Ann.", "Tam had a son, Bo. Ann sat.")
    book.claim(1, "Ann", "is Tam's wife", "Ann sat.", "Tam", attribute="kin", value="wife")
    book.read(
        {
            "entities": [person("Ann", gender="female")],
            "statements": [kin("Ann", "daughter", "Tam", "a daughter")],
        },
        {"entities": [person("Tam", gender="male")], "statements": [kin("Tam", "father", "Bo", "a son")]},
    )
    assert book.claims() == [
        "Ann is Bo's sister",
        "Ann is Tam's daughter",
        "Bo is Ann's sibling",
        "Bo is Tam's child",
        "Tam is Ann's father",
        "Tam is Bo's father",
    ]


@pytest.mark.parametrize("other", ["Mr Orr", None])
def test_two_names_that_are_joined_are_not_each_others_relatives(other):
    book = Book([["Cyril"], ["Mr Orr"]], "Cyril raised Mr Orr.", "Cyril, or Mr Orr, sat.")
    tie = kin("Cyril", "father", "Mr Orr", "Cyril raised") | {"other": other}
    book.read({"entities": [person("Cyril", "Mr Orr")], "statements": [tie]})
    assert book.claims() == []


@pytest.mark.parametrize(
    ("relative", "converse"),
    [("sister", "has a sister"), ("Bran's sister", "has a sister"), ("nurse", "is the nurse's sibling")],
)
def test_a_word_for_a_relative_is_not_used_as_a_name(relative, converse):
    book = Book([["Bran"]], "Bran's sister was a nurse.")
    tie = kin(relative, "sister", "Bran", "sister was a nurse")
    book.read({"entities": [person(relative), person("Bran")], "statements": [tie]})
    assert set(book.claims()) == {f"Bran {converse}", f"{relative} is Bran's sister"}


def test_of_what_is_said_only_a_tie_that_is_neither_doubted_nor_denied_is_a_fact():
    line = '"My wife Ann, my son Cal and my aunt Di saw Bo die."'
    book = Book([["Tam"], ["Ann"], ["Bo"], ["Cal"], ["Di"]], f"{line} Tam sat.", "Cal was not his.")
    book.reading.scenes[0].speech[0].speaker = "Tam"
    told = [
        {"entity": "Bo", "text": "is dead", "quote": "saw Bo die", "attribute": "life", "value": "dead"},
        kin("Ann", "wife", "Tam", "My wife Ann"),
        kin("Cal", "son", "Tam", "my son Cal"),
        kin("Di", "aunt", "Tam", "my aunt Di", doubtful=True),
    ]
    denial = kin("Cal", "son", "Tam", "was not his", negated=True, text="is not Tam's son")
    book.read({"statements": told}, {"statements": [denial]})
    assert book.claims() == ["Ann is Tam's wife", "Cal is not Tam's son", "Tam is Ann's spouse"]
    assert book.claims("said") == ["Bo is dead", "Cal is Tam's son", "Di is Tam's aunt"]


def test_a_speaker_is_corrected_and_one_who_learns_from_a_line_hears_it():
    book = Book([["Tam"], ["Ann"], ["Bo"]], 'Tam, Ann and Bo sat. "Tam is poor."')
    book.reading.scenes[0].speech[0].speaker = book.reading.scenes[0].viewpoint = "Tam"
    news = {"entity": "Tam", "text": "is poor", "quote": "Tam is poor", "holder": "Bo", "learned": "told"}
    book.read({"speakers": [{"quote": "Tam is poor", "speaker": "Ann"}], "statements": [news]})
    [line] = book.reading.scenes[0].speech
    assert (line.speaker, line.hearers) == ("Ann", ("Tam", "Bo"))


@pytest.mark.parametrize(
    ("later", "finding", "is_fact"),
    [
        ('"Bo is gone."', {"statements": [dead("Bo", "Bo is gone", speaker="Ann")]}, False),
        ('"Bo is gone."', {"statements": [dead("Bo", "Bo is gone")]}, False),
        ("Ann dug.", {"assumptions": [{"entity": "Bo", "text": "is dead", "quote": "Ann dug"}]}, True),
        ("Ann dug.", {"assumptions": [{"entity": "Bo", "text": "is rich", "quote": "Ann dug"}]}, False),
        *(
            ("Ann dug.", {"assumptions": [{"entity": "Bo", "text": text, "quote": "Ann dug"}]}, False)
            for text in ("is not dead", "faked his death", "is rumoured to be dead")
        ),
        ("Ann wore black.", {"statements": [kin("Ann", "widow", "Bo", "wore black")]}, True),
        *(
            ("Ann paled.", {"statements": [news | {"holder": "Ann", "learned": how}]}, how == "saw")
            for news in [{"entity": "Bo", "text": "is dead", "quote": "Ann paled"}]
            for how in ("saw", "rumour")
        ),
    ],
)
def test_a_spoken_death_is_a_fact_from_the_scene_that_bears_it_out(later, finding, is_fact):
    book = Book([["Tam"], ["Ann"], ["Bo"]], '"Bo died," Tam told Ann.', later)
    book.read({"statements": [dead("Bo", "Bo died", speaker="Tam")]}, finding)
    facts = [
        [one for one in scene.claims if one.statement.text == "is dead"] for scene in book.reading.scenes
    ]
    assert [sum(one.voice == "narrated" for one in found) for found in facts] == [0, is_fact]
    assert "Bo died" in book.claims("said")


@pytest.mark.parametrize("sign", ["denial", "presence", "guise", "flashback"])
def test_a_death_that_is_witnessed_is_no_fact_if_the_dead_turn_out_to_live(sign):
    book = Book([["Tam"], ["Ann"], ["Bo"], ["Cal"]], '"Bo died," Tam said. Ann paled.', "Cal is Bo.")
    seen = {"entity": "Bo", "text": "is dead", "quote": "Ann paled", "holder": "Ann", "learned": "saw"}
    told = [dead("Bo", "Bo died", speaker="Tam"), seen]
    last, finding = book.reading.scenes[1], {}
    if sign == "denial":
        finding = {"statements": [dead("Bo", "Cal is Bo", text="lives", value="alive", speaker="Cal")]}
    elif sign == "guise":
        finding = {"reveals": [{"guise": "Cal", "true_self": "Bo", "quote": "Cal is Bo"}]}
    if sign != "denial":
        last.presence, last.flashback = [Presence("Cal" if finding else "Bo", 0, 9)], sign == "flashback"
    assert book.read({"statements": told}, finding).claims() == ["Bo is dead"] * (sign == "flashback")


def test_one_who_is_shown_killed_is_dead():
    shot = {"entity": "Bo", "text": "was shot", "quote": "Tam shot Bo", "attribute": "killer", "other": "Tam"}
    book = Book([["Tam"], ["Bo"]], "Tam shot Bo.")
    assert book.read({"statements": [shot]}).claims() == ["Bo is dead", "Bo was shot"]


@pytest.mark.parametrize("doubtful", [False, True])
def test_a_death_that_our_reader_found_a_line_to_take_for_granted_stands_unless_doubted(doubtful):
    book = Book([["Bo"]], '"It has rained since Bo died."')
    book.claim(0, "Bo", "is dead", "since Bo died", attribute="life", value="dead")
    book.read({"statements": [dead("Bo", "since Bo died", doubtful=doubtful)]})
    assert book.claims() == ["Bo is dead"] * (not doubtful)


@pytest.mark.parametrize(
    ("exact", "is_news", "values"),
    [
        ("stepmother", False, {"stepmother", "stepchild"}),
        ("kind foster mother", False, {"foster-mother", "foster-child"}),
        ("mother in law", False, {"mother-in-law", "child-in-law"}),
        ("stepmother", True, {"stepmother", "stepchild", "mother", "child"}),
    ],
)
def test_a_stepmother_who_is_called_mother_is_no_parent_unless_that_comes_as_news(exact, is_news, values):
    book = Book([["Ann"], ["Tam"]], "Ann raised Tam.", "Tam kissed his mother.")
    plain = kin("Ann", "mother", "Tam", "his mother")
    news = {key: plain[key] for key in ("entity", "text", "quote")} | {"holder": "Tam", "learned": "told"}
    book.read(
        {"statements": [kin("Ann", exact, "Tam", "Ann raised")]}, {"statements": [plain, *[news] * is_news]}
    )
    assert {one.statement.value for scene in book.reading.scenes for one in scene.claims} == values


def test_a_revealed_parent_is_one_only_from_the_news():
    book = Book([["Ann"], ["Tam"]], "Ann raised Tam.", "Tam kissed his mother.", "Ann bore Tam.")
    news = {
        "entity": "Ann",
        "text": "gave birth to Tam",
        "quote": "Ann bore",
        "holder": "Tam",
        "learned": "told",
    }
    book.read(
        {"statements": [kin("Ann", "stepmother", "Tam", "Ann raised")]},
        {"statements": [kin("Ann", "mother", "Tam", "his mother")]},
        {"statements": [kin("Ann", "mother", "Tam", "Ann bore Tam"), news]},
    )
    is_mother = [any(one.statement.value == "mother" for one in s.claims) for s in book.reading.scenes]
    assert is_mother == [False, False, True]


def test_a_mother_who_later_becomes_a_stepmother_keeps_both_ties_for_the_checks():
    book = Book([["Ann"], ["Tam"]], "Tam kissed his mother.", "Ann raised Tam.")
    book.read(
        {"statements": [kin("Ann", "mother", "Tam", "his mother")]},
        {"statements": [kin("Ann", "stepmother", "Tam", "Ann raised")]},
    )
    assert {"Ann is Tam's mother", "Ann is Tam's stepmother"} <= set(book.claims())


def test_our_fact_that_a_decision_refers_to_outlasts_a_thorough_reading():
    book = Book([["Tam"]], "Tam kept hens. Tam was a prophet.")
    book.claim(0, "Tam", "is a prophet", "Tam was a prophet.")
    said = [{"entity": "Tam", "text": f"keeps hen {n}", "quote": "kept hens"} for n in range(5)]
    book.read(
        {"statements": said, "prompt": "p"}, decided=[Basis(key="f-1", entity="Tam", text="is a prophet")]
    )
    assert "Tam is a prophet" in book.claims()


@pytest.mark.parametrize(("count", "is_thorough"), [(4, False), (5, True)])
def test_our_facts_that_a_thorough_reading_passes_over_become_excerpts(count, is_thorough):
    book = Book([["Tam"]], "Tam kept hens. Tam was a prophet.")
    book.claim(0, "Tam", "is a prophet", "Tam was a prophet.")
    said = [{"entity": "Tam", "text": f"keeps hen {n}", "quote": "kept hens"} for n in range(count)]
    book.read({"statements": said, "prompt": "p"})
    assert ("Tam is a prophet" in book.claims()) is not is_thorough
    assert [(one.entity, one.start) for one in book.reading.scenes[0].excerpts] == [("Tam", 15)] * is_thorough


def test_a_later_name_is_left_out_though_its_words_have_been_told():
    wordings = (
        "met Mara Voss",
        "met mara voss",
        "met Mara and Voss",
        "met Hope",
        "has hope",
        "met Black Tam",
    )
    said = [{"entity": "Tam", "text": text, "quote": "Tam had hope"} for text in wordings]
    first = "Tam had hope, more hope, and a black hat. Mara hated Voss."
    book = Book([["Tam", "Black Tam"], ["Mara Voss"], ["Hope"]], first, "Mara Voss, Hope and Black Tam sat.")
    assert book.read({"statements": said}).claims() == ["Tam has hope", "Tam met Mara and Voss"]


def test_a_hearer_whom_the_model_does_not_list_among_the_learners_only_may_know_the_news():
    book = Book([["Tam"], ["Ann"], ["Bo"], ["Cal"]], '"Tam is poor."')
    [scene] = book.reading.scenes
    scene.speech[0].speaker, scene.speech[0].hearers = "Ann", ("Tam", "Bo", "Cal")
    scene.viewpoint, scene.segments = "Cal", [ReadSegment(0, 14, 0.1)]
    news = {"entity": "Tam", "text": "is poor", "quote": "Tam is poor", "holder": "Bo", "learned": "told"}
    [scene] = book.read({"statements": [news]}).reading.scenes
    assert (scene.speech[0].hearers, scene.segments[0].possible) == (("Bo", "Cal"), ("Tam",))


@pytest.mark.parametrize("is_told", [True, False])
def test_an_unnamed_relative_is_named_where_described_unless_that_gives_a_later_name(is_told):
    book = Book([["Ann"]], "Ann wept. Her mother died." if is_told else "Her mother died.", "Ann left.")
    mother = person("Ann's mother", described_as="Her mother")
    book.read({"entities": [mother], "statements": [dead("Ann's mother", "Her mother died")]})
    assert ("Ann's mother" in [one.name for one in book.reading.scenes[0].mentions]) is is_told
    assert len(book.claims()) == is_told
