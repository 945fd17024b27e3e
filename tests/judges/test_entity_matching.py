import random

import pytest

from kg.judges.entities import scan, scanning
from kg.judges.entities.precedents import Precedent, ranked_by_precedent
from kg.model.entries import EntityRef
from kg.model.likeness import ADVISED_ABOVE, DEFAULT_THRESHOLD, EntityRecord, IdentityClue, SignalKind
from kg.model.reading import Statement
from kg.model.vocabulary import EntityType


def read(*names, id=None, kind=EntityType.CHARACTER, facts=(), **more):
    return EntityRecord(id or names[0], kind, names, facts=tuple(map(Statement, facts)), **more)


def entry(*names, **more):
    return read(*names, entered=True, **more)


def found(*records, clues=(), threshold=DEFAULT_THRESHOLD):
    return scan(records, clues, threshold=threshold)


def clear(*records):
    return {(match.a, match.b) for match in found(*records) if match.clear}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["Gandalf"], ["Gandolf"]),
        (["Aragorn", "Strider"], ["Strider"]),
        (["Captain Orla Venn"], ["Orla Venn"]),
        (["Peggy"], ["Margaret Thole"]),
        (["Bill Thole"], ["William Thole"]),
        (["Orla"], ["Orla Venn"]),
        (["Orla Venn"], ["Orla Maud Venn"]),
        (["Dr. Thole"], ["Doctor Thole"]),
    ],
)
def test_like_names_are_candidates_but_not_advised(one, other):
    (match,) = found(read(*one), read(*other))
    assert DEFAULT_THRESHOLD <= match.score <= ADVISED_ABOVE
    assert not match.clear
    assert [signal.kind for signal in match.signals] == list(SignalKind)[:5]
    assert all(signal.reason and -1 <= signal.strength <= 1 for signal in match.signals)


@pytest.mark.parametrize("make", [read, entry])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mr. Thole", "Mrs. Thole"),
        ("Miss Thole", "Mrs. Thole"),
        ("Guard 1", "Guard 2"),
        ("Guard A", "Guard B"),
        ("First Guard", "Second Guard"),
        ("Guard", "Guard 2"),
        ("Osric II", "Osric III"),
        ("Hugh Thole", "Hugh Thole Jr."),
        ("Hugh Thole", "Simon Thole"),
        ("Osric of Karn", "Osric of Orm"),
        ("King of Karn", "King of Orm"),
        ("Mara Venn", "Lara Venn"),
    ],
)
def test_names_that_tell_people_apart(make, one, other):
    alike = {"facts": ["lives in Karn", "keeps the gate"]}
    assert found(make(one, **alike), make(other, **alike)) == []


@pytest.mark.parametrize(("one", "other"), [("Jon", "Joan"), ("Gandalf", "Gandolf"), ("Orla", "Orla Venn")])
def test_talking_to_each_other_counts_against(one, other):
    pair = read(one, talks_to=((other, 4),)), read(other)
    assert found(*pair) == []
    (match,) = found(*pair, threshold=0)
    assert {signal.kind: signal.strength for signal in match.signals}[SignalKind.SCENES] < 0


@pytest.mark.parametrize(("lines", "others", "expected"), [(2, 0, 1), (5, 200, 1), (5, 0, 0), (30, 200, 0)])
def test_a_few_misread_lines_do_not_outweigh_a_lead(lines, others, expected):
    orla = read("Orla", talks_to=(("Wren", lines), ("Hugh", others)))
    wren = read("Wren", talks_to=(("Orla", lines), ("Hugh", others)))
    assert (
        len(found(orla, wren, clues=[IdentityClue("Orla", "Wren", 0.8, "one answers for the other")]))
        == expected
    )


def test_what_the_reader_kept_apart_needs_more_than_part_of_a_name():
    assert found(read("Orla", mentions=40), read("Orla Venn", mentions=9)) == []
    assert len(found(read("Tesmer", mentions=40), read("Tesmar", mentions=1))) == 1


@pytest.mark.parametrize(
    ("short", "full", "expected"),
    [
        ("Guild", "Ash Guild", 1),
        ("Order", "Order of the Thorn", 1),
        ("Karn", "North Karn", 0),
        ("Karn", "Karn Road", 0),
    ],
)
def test_short_names_of_things(short, full, expected):
    assert len(found(read(short, kind=EntityType.FACTION), entry(full, kind=EntityType.FACTION))) == expected


def test_a_father_is_not_his_son():
    assert found(entry("Mr. Thole"), entry("Hugh Thole", bonds=frozenset({("son", "Mr. Thole")}))) == []


def test_shared_relationships_raise_the_score():
    bonds = frozenset({("sister", "Hugh")})
    (plain,) = found(read("Tesmer"), read("Tesmar"))
    (tied,) = found(read("Tesmer", bonds=bonds), read("Tesmar", bonds=bonds), read("Hugh"))
    assert tied.score > plain.score
    assert tied.signals[4].reason == "they have the same tie to Hugh"


def test_types_are_never_mixed():
    pair = entry("Karn", id="a"), entry("Karn", id="b", kind=EntityType.LOCATION)
    assert found(*pair, clues=[IdentityClue("a", "b", 0.99, "said so", stated=True)], threshold=0) == []


@pytest.mark.parametrize("stated", [True, False])
def test_only_the_texts_own_word_makes_a_lead_safe(stated):
    clues = [
        IdentityClue("Strider", "Aragorn", 0.95, "whose true name was Aragorn", stated),
        IdentityClue("x", "y", 1, ""),
    ]
    (match,) = found(read("Strider"), read("Aragorn"), clues=clues)
    assert (match.score > ADVISED_ABOVE) is stated
    assert (match.signals[-1].kind is SignalKind.TEXT) is stated


@pytest.mark.parametrize(
    "synopses",
    [
        ["An elven ranger."] * 3,
        [
            "Aelwyn is an elven ranger who guards the northern forest.",
            "An elf ranger of the Silverwood, deadly with a longbow.",
            "A quiet elven ranger and tracker.",
        ],
    ],
)
def test_three_entries_for_one_ranger_and_one_for_a_knight(synopses):
    names = ["Aelwyn", "Aelwyn Silverleaf", "Ael"]
    rangers = [entry(name, synopsis=synopsis) for name, synopsis in zip(names, synopses, strict=True)]
    matches = found(*rangers, entry("Aelric", synopsis="A human knight."))
    assert {name for match in matches if match.clear for name in (match.a, match.b)} == set(names)
    assert all("Aelric" not in (match.a, match.b) for match in matches)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Brother of Eddard. Died in the capital.", "Son of Eddard, a climber."),
        ("Eddard's elder brother.", "Eddard's son."),
        ("A lord, 40 years old.", "A 7-year-old boy."),
        ("Brandon Stark is dead.", "He is alive."),
        ("Has grey eyes.", "Has brown eyes."),
    ],
)
def test_namesakes_whose_entries_contradict_stay_apart(one, other):
    entries = entry("Brandon Stark", id="a", synopsis=one), entry("Brandon Stark", id="b", synopsis=other)
    assert found(*entries) == []
    assert clear(*entries, read("Brandon Stark", id="c")) == set()


@pytest.mark.parametrize(
    ("arriving", "known"),
    [
        (entry("Orla Venn", id="a"), read("orla venn", id="b")),
        (entry("Orla Venn", id="a"), read("Orla", id="b")),
        (entry("Aragorn", "Strider", id="a"), read("Strider", id="b")),
        (
            entry("The Ash Guild", id="a", kind=EntityType.FACTION),
            entry("Ash Guild", id="b", kind=EntityType.FACTION),
        ),
        # The manuscript's slip must meet the entry to be found.
        (entry("Orla", id="a", facts=["has green eyes"]), read("Orla", id="b", facts=["has brown eyes"])),
    ],
)
def test_one_clear_match_merges_whatever_the_threshold(arriving, known):
    (match,) = found(arriving, known, threshold=1)
    assert match.clear
    assert match.score > ADVISED_ABOVE


@pytest.mark.parametrize(
    "records",
    [
        [entry("Hugh"), read("Hugh Thole"), read("Hugh Venn")],
        [entry("Hugh"), read("Hugh Thole", "Hugh"), read("Hugh Venn", "Hugh")],
        [entry("Gandalf", synopsis="A grey wizard."), entry("Gandolf", synopsis="A grey wizard.")],
        [entry("Mary", "the captain"), entry("Lilah", "the captain")],
        [entry("Hugh Thole", "Mr. Thole"), read("Mr. Thole", "Simon Thole")],
        [entry("Ael"), entry("Aelwyn")],
        [entry("Orla", facts=["lives in Karn"]), entry("Orla Venn", facts=["lives in Orm"])],
        [entry("Tes Mer"), entry("Tesmer")],
        [entry("Aunt Margaret", "Margaret Thole"), read("Peggy Venn")],
        [entry("Karn", kind=EntityType.LOCATION), entry("North Karn", kind=EntityType.LOCATION)],
    ],
)
def test_doubt_keeps_apart(records):
    assert all(not match.clear and match.score <= ADVISED_ABOVE for match in found(*records))


def test_the_full_entries_choose_between_namesakes():
    assert clear(
        entry("Hugh", synopsis="The village blacksmith, who shoes horses."),
        entry("Hugh Thole", synopsis="A blacksmith in the village."),
        entry("Hugh Venn", synopsis="A bishop at court."),
    ) == {("Hugh", "Hugh Thole")}


def test_a_chain_never_joins_two_who_talk():
    matches = clear(
        entry("Orla Venn", "Wren"), read("Orla Venn", id="b", talks_to=(("Wren", 3),)), read("Wren")
    )
    assert matches == {("Orla Venn", "b")}


def test_invented_names_with_similar_facts_are_never_joined():
    chance = random.Random(1)
    syllables = "ka ren dor mi thal os wyn bel ur is".split()
    names = {"".join(chance.choices(syllables, k=chance.randint(2, 4))).title() for _ in range(150)}
    trades, towns = ("guard", "smith", "scribe"), ("Karn", "Orm", "Vell")
    records = [
        entry(name, facts=[f"is a {chance.choice(trades)}", f"lives in {chance.choice(towns)}"])
        for name in sorted(names)
    ]
    matches = found(*records)
    assert all(not match.clear and match.score <= ADVISED_ABOVE for match in matches)
    assert matches == found(*reversed(records))
    assert matches == sorted(matches, key=lambda match: -match.score)


def test_a_low_threshold_finds_entities_by_their_descriptions_alone():
    records = (
        entry("Orla", synopsis="Keeps the lighthouse on the cape."),
        entry("Wren", synopsis="The keeper of the cape's lighthouse."),
        entry("Hugh", synopsis="Sells onions."),
    )
    assert found(*records) == []
    assert [(match.a, match.b) for match in found(*records, threshold=0.1)] == [("Orla", "Wren")]


def test_nothing_is_embedded_unless_a_pair_needs_it(monkeypatch):
    asked, embed = [], scanning.embed
    monkeypatch.setattr(scanning, "embed", lambda texts, *more: asked.extend(texts) or embed(texts, *more))
    assert (
        len(found(entry("Orla", synopsis="A pilot."), entry("Hugh", synopsis="A cook."), read("Orla Venn")))
        == 1
    )
    assert asked == []


@pytest.mark.parametrize("name", ["", "  ", "?!", "7", "the", "Mr.", "of the", "李明", "a" * 5_000])
def test_odd_names_match_only_themselves(name):
    assert clear(entry(name, id="a"), entry(name, id="b"), read("Orla")) == {("a", "b")}


def test_a_tie_to_one_person_counts_though_it_differs_unless_both_are_family():
    def relationships(ours, theirs):
        (match,) = found(read("Aragorn", **ours), read("Aragon", **theirs), read("Gandalf"))
        signal = next(signal for signal in match.signals if signal.kind is SignalKind.RELATIONSHIPS)
        return signal.strength > 0, signal.reason

    friend = {"bonds": frozenset({("friend", "Gandalf")}), "associates": frozenset({"Gandalf"})}
    son, brother = ({"bonds": frozenset({(role, "Gandalf")})} for role in ("son", "brother"))
    pupil = {"associates": frozenset({"Gandalf"})}
    assert relationships(friend, pupil) == (True, "both are tied to Gandalf, in different ways")
    assert relationships(son, brother) == (False, "they are different relatives of Gandalf")


@pytest.mark.parametrize(("same", "first"), [(True, "Gandalf"), (False, "Orla")])
def test_rulings_on_like_pairs_reorder_matches_but_never_advise(same, first):
    records = {name: read(name) for name in ("Gandalf", "Gandolf", "Orla", "Orla Venn")}
    typo = Precedent(*(EntityRef(id=name, names=[name]) for name in ("Saruman", "Saraman")), same)
    ranked = ranked_by_precedent(found(*records.values()), records, [typo] * 20)
    assert (len(ranked), ranked[0].a) == (2, first)
    assert max(match.score for match in ranked) <= ADVISED_ABOVE
    assert [
        signal.reason for match in ranked for signal in match.signals if signal.kind is SignalKind.RULINGS
    ] == [f"you merged {20 * same} of 20 pairs with names alike in this way"]
