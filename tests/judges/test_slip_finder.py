import pytest

from kg.judges.probes import Clashes, Contradicts, Prober

EARLIER = "Alex had run the ferry at Orme for twenty-two years."


@pytest.mark.parametrize(
    ("later", "is_slip"),
    [
        ("In nine years of running the ferry Alex had never been late.", True),
        ("In twenty-two years of running the ferry Alex had never been late.", False),
        ("Alex sat in the kitchen for nine minutes and ate an egg.", False),
    ],
)
def test_a_slip_is_told_from_two_things_that_merely_differ(later, is_slip):
    probe = Clashes(EARLIER, later)
    assert (Prober().answer([probe])[probe] > 0) is is_slip


def test_the_adapter_leaves_the_published_model_and_its_cache_alone(tmp_path):
    pair = ("Alex was asleep on the sofa.", "Alex was running down the street.")
    clash, contradiction = Clashes(*pair), Contradicts(*pair)
    assert Prober(tmp_path).answer([clash])[clash] < 0
    assert Prober(tmp_path).answer([contradiction])[contradiction] > 0.9
