import pytest

from kg.judges import facts
from kg.judges.attributes import interpret
from kg.judges.facts import FactJudge
from kg.model.reading import Statement
from kg.model.verdicts import Certainty, Relation
from kg.model.vocabulary import Category

FOR_THE_MODEL = [
    ("leads the rebels", "is the leader of the rebels"),
    ("has no scars", "has a scar on the chin"),
]


def said(*texts):
    return tuple(interpret(text)[0] for text in texts)


def verdict_on(a, b):
    """Checks on the way that the order does not matter."""
    forth, back = (FactJudge().judge([pair])[0] for pair in (said(a, b), said(b, a)))
    assert forth == back
    return forth


def outcome(a, b):
    """What an import would do."""
    verdict = verdict_on(a, b)
    acted_on = FactJudge().shortlist([said(a, b)]) == [[(0, 1)]] and verdict.certainty.reaches(
        Certainty.MEDIUM
    )
    return verdict.relation if acted_on else Relation.COMPATIBLE


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("has grey eyes", "Her eyes are gray."),
        ("is forty-two", "is 42 years old"),
        ("can’t ride", "is unable to ride"),
        ("is Wren's father", "has a son named Wren"),
        ("is married to Lio", "is the husband of Lio"),
        ("used to be a sailor", "is a former sailor"),
        ("betrayed the prince", "has betrayed the prince"),
        ("was exiled from Dorrin", "was banished from Dorrin"),
        ("is a clerk", "is a clerk at the Mint"),
        ("carries a knife", "carries a small knife"),
        ("saved Wren", "saved Wren Ashby"),
        ("is stout", "has a stout body"),
        ("owns a car", "owns an automobile"),
        ("can swim", "knows how to swim"),
    ],
)
def test_one_truth_in_two_wordings_merges(a, b):
    assert outcome(a, b) is Relation.EQUIVALENT


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("has green eyes", "eyes are a deep blue", "eye colour differs"),
        ("had green eyes", "is brown-eyed", "eye colour differs"),
        ("has dark hair", "is blonde", "hair colour differs"),
        ("is five feet tall", "stands six feet two inches tall", "height differs"),
        ("has two sons", "has three sons", "number of sons differs"),
        ("has two children", "has three daughters", "number of daughters differs"),
        ("has no siblings", "is Wren's sister", "number of siblings differs"),
        ("has three towers", "has five towers", "number of towers differs"),
        ("is Wren's uncle", "is the nephew of Wren", "family tie differs"),
        ("is the firstborn", "has an elder sister", "order of birth differs"),
        ("was born in Dorrin", "is a native of Kesh", "birthplace differs"),
        ("was born in May 1802", "was born in 1811", "year of birth differs"),
        ("was founded by Hal", "was founded by Lio", "founder differs"),
        ("is an elf", "is human", "species differs"),
        ("is made of oak", "is made of black iron", "material differs"),
        ("lies north of Kesh", "is south of Kesh", "direction differs"),
        ("has a scar over the left eye", "has a scar over his right eye", "side of the body differs"),
        ("has never married", "is a widower", "marital history differs"),
        ("trusts Hal", "distrusts Hal", "one denies the other"),
        ("never wears shoes", "always wears shoes", "one denies the other"),
        ("cannot ride", "rides every morning", "one denies the other"),
        ("has no magic", "can cast spells", "one denies the other"),
    ],
)
def test_what_cannot_both_be_true_is_flagged(a, b, reason):
    assert outcome(a, b) is Relation.CONTRADICTORY
    assert verdict_on(a, b).reason == reason


@pytest.mark.parametrize(
    ("a", "b"),
    [
        # Another time.
        ("was a clerk", "is a clerk"),
        ("had children", "has children"),
        ("is a priest", "is no longer a priest"),
        ("had brown hair as a child", "has white hair"),
        ("has green eyes", "eyes turn red with anger"),
        ("is twelve", "is thirteen"),
        ("is angry", "is not angry"),
        ("is eating", "is not eating"),
        ("has not met Hal", "has met Hal"),
        ("could not swim", "can swim"),
        # Room for both.
        ("owns a bow", "owns a mule"),
        ("has ten coins", "has four coins"),
        ("wears a red cloak", "wears a blue cloak"),
        ("has dark hair", "has black hair"),
        ("has auburn hair", "has red hair"),
        ("has red hair", "has a daughter with black hair"),
        ("has blue eyes", "has red-rimmed eyes"),
        ("is Wren's cousin", "is Wren's wife"),
        ("has no children", "has a nephew"),
        ("was born in Dorrin", "was born in a stable"),
        ("can fly", "cannot ride"),
        ("never drinks wine", "drinks ale"),
        ("trusts Hal", "does not trust Lio"),
        # Alike, and not the same.
        ("is Wren's brother", "is Hal's brother"),
        ("is Wren's brother", "is Wren's half-brother"),
        ("serves Mr. Orr", "serves Mrs. Orr"),
        ("killed his brother", "killed her brother"),
        ("gave Hal's ring to Lio", "gave Lio's ring to Hal"),
        ("loves Hal", "is loved by Hal"),
        ("has an apprentice", "is an apprentice"),
        ("has a house boat", "has a boat house"),
        ("loves Hal", "loves Hal's sister"),
        ("has a sister", "has sisters"),
        ("is a knight", "wants to be a knight"),
        ("is a priest", "is a high priest"),
        ("is kind", "is kind to animals"),
        ("fought the duke", "fought for the duke"),
        ("is not rich", "is poor"),
        # One word in place of a related one.
        ("wears a fur coat", "wears a fur cloak"),
        ("has a scar on the jaw", "has a scar on the cheek"),
        ("is a landowner in the province", "is a landlord in the province"),
        ("has beautiful eyes", "has luminous eyes"),
        ("admires the captain", "loves the captain"),
        ("fears Wren", "frightens Wren"),
        # A verb that depends on another.
        ("decided to return to Kesh", "returned to Kesh"),
        ("began learning the harp", "learned the harp"),
        ("has no brothers", "is an only child"),
    ],
)
def test_the_rest_stand_side_by_side(a, b):
    assert outcome(a, b) is Relation.COMPATIBLE


def test_the_readers_attribute_counts_where_the_words_are_unknown():
    pair = (Statement("has a coppery mane", Category.LOOKS, "hair colour", "red"), *said("has black hair"))
    assert FactJudge().judge([pair])[0].reason == "hair colour differs"


@pytest.mark.parametrize(
    ("a", "b", "settled"),
    [
        ("is of noble birth", "was born a peasant", False),
        ("was wounded at Kesh", "was wounded at Dorrin", False),
        ("was a clerk", "is a clerk", True),
        ("is brave", "plays the flute", True),
    ],
)
def test_a_doubtful_pair_is_left_open(a, b, settled):
    verdict = verdict_on(a, b)
    assert (verdict.relation, verdict.settled) == (Relation.COMPATIBLE, settled)


@pytest.mark.parametrize("text", ["", " ", "?", "the", "\ud83d", "有红头发", "has 9" + "9" * 5000 + " sons"])
def test_odd_text_matches_only_itself(text):
    assert verdict_on(text, text).relation is Relation.EQUIVALENT
    assert outcome(text, "has red hair") is Relation.COMPATIBLE


def test_long_statements_that_differ_only_at_the_end_stay_apart():
    opening = "walked a long way " * 40
    assert outcome(f"{opening} and lived", f"{opening} and drowned") is Relation.COMPATIBLE


def test_rules_spare_the_model():
    judge = FactJudge()
    judge.judge(
        [said("has red hair", "hair is red"), said("is tall", "is short"), said("hates Hal", "hates Lio")]
    )
    assert judge.nli_calls == 0


def test_a_verdict_is_cached_in_either_order_until_the_rules_change(tmp_path, monkeypatch):
    def run(pairs):
        judge = FactJudge(tmp_path)
        return judge.judge([said(*pair) for pair in pairs]), judge.nli_calls

    verdicts, calls = run(FOR_THE_MODEL)
    assert calls > 0
    assert run([pair[::-1] for pair in FOR_THE_MODEL]) == (verdicts, 0)
    monkeypatch.setattr(facts, "RULES_VERSION", facts.RULES_VERSION + 1)
    assert run(FOR_THE_MODEL * 2) == (verdicts * 2, calls)


def test_the_shortlist_keeps_subjects_apart_and_drops_the_unrelated():
    first = said("owns a mule", "has red hair", "plays the flute", "is red-haired")
    assert FactJudge().shortlist([first, [], said("has red hair")]) == [[(1, 3)], [], []]


def test_the_shortlist_of_many_facts_is_short_and_finds_the_needles():
    verbs, things = (
        "sold mended painted hid found burned".split(),
        "cart boat door coat map drum lamp".split(),
    )
    crowd = [f"{verb} the {thing}" for verb in verbs for thing in things]
    statements = said(
        "is an only child", "leads the rebels", *crowd, "is Hal's sister", "is the rebels' leader"
    )
    [pairs] = FactJudge().shortlist([statements])
    assert {(0, len(statements) - 2), (1, len(statements) - 1)} <= set(pairs)
    assert len(pairs) <= 3 * len(statements)
