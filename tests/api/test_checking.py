import pytest

CHECK = """{ check(story: $story) {
  slips { nodes { id kind sides { evidence { quote } } } } dismissed { nodes { status } } } }"""


@pytest.mark.parametrize(
    ("mutation", "dismissed"),
    [
        ('markIntentional(story: $story, slip: "{}")', [{"status": "INTENTIONAL"}]),
        ('letVary(story: $story, item: "{}")', [{"status": "VARIES"}]),
        ('pickSide(story: $story, slip: "{}", side: 1)', []),
    ],
)
def test_a_slip_is_listed_until_the_author_rules(own, mutation, dismissed):
    [slip] = own.data(CHECK)["check"]["slips"]["nodes"]
    green, brown = (side["evidence"][0]["quote"] for side in slip["sides"])
    doubted = own.data("{ check(story: $story, minConfidence: 1) { worthALook { id } } }")
    assert doubted["check"]["worthALook"] == [{"id": slip["id"]}]
    assert (slip["kind"], "green" in green, "brown" in brown) == ("FACTS", True, True)
    own.data(f"mutation {{ {mutation.format(slip['id'])} {{ revision }} }}")
    assert own.data(CHECK)["check"] == {"slips": {"nodes": []}, "dismissed": {"nodes": dismissed}}
    settled = own.data("{ check(story: $story) { settled { trueSide } } }")["check"]["settled"]
    assert ["green" in one["trueSide"] for one in settled] == ([] if dismissed else [True])
