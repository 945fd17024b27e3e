import pytest

from kg.judges.nli import infer


# The chances are those that the transformers library gives for the same weights.
@pytest.mark.parametrize(
    ("premise", "hypothesis", "chances"),
    [
        ("Alex trusts Pell.", "Alex does not trust Corvin.", (0.32866, 0.05671, 0.61463)),
        ("Alex is Orla's brother.", "Alex is Devrin's brother.", (0.34898, 0.63458, 0.01644)),
        ("Alex does not eat meat.", "Alex is a vegetarian.", (0.00061, 0.83967, 0.15972)),
    ],
)
def test_the_graph_computes_the_published_model(premise, hypothesis, chances):
    assert infer([(premise, hypothesis)]) == [pytest.approx(chances, abs=1e-4)]


def test_an_answer_does_not_depend_on_its_batch():
    pairs = [(f"She has {n} {'very ' * (n % 3)}old hats.", "She has hats.") for n in range(30)]
    assert infer(pairs)[::7] == [infer([pair])[0] for pair in pairs[::7]]


@pytest.mark.parametrize("text", ["", "far " * 600, "\ud83d"])
def test_any_text_is_answered(text):
    assert sum(infer([(text, text)])[0]) == pytest.approx(1)
