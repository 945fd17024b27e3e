"""Give each suspect a confidence, with two small linear models that `python -m training.slips` fits.

The first sees only what needs no model, and picks the few suspects that the models then read.
"""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.suspects import Answers, Features, Suspect, book_length
from kg.judges.probes import Probe, Prober
from kg.model.slips import LEAST_CONFIDENCE
from kg.runtime.memo import Uncompared, memoize_last

WEIGHTS = Path(__file__).with_name("weights.json")
# For each check, the weight of each feature.
Weights = Mapping[str, Mapping[str, float]]

# Any reading may be wrong.
_SUREST = 0.95
_LEAST_TO_SHORTLIST = 0.03
# The models read this many suspects, and one more for each so many words.
_SHORTLIST, _WORDS_FOR_ONE_MORE = 24, 4_000


@dataclass(frozen=True, slots=True, eq=False)
class Scored:
    """A suspect, and its chance by the first model."""

    suspect: Suspect
    features: Features
    chance: float

    @staticmethod
    def of(suspect: Suspect, weights: Weights | None = None) -> "Scored":
        features = first_features(suspect)
        return Scored(suspect, features, chance(weights or _weights()["shortlist"], suspect.check, features))


def first_features(suspect: Suspect) -> Features:
    """A longer book has more chance pairs for each real slip."""
    return suspect.features() | {"bias": 1, "length": book_length(suspect.story)}


def shortlist(story: DetailedStory, scored: Iterable[Scored]) -> list[Scored]:
    likely = sorted((one for one in scored if one.chance >= _LEAST_TO_SHORTLIST), key=lambda one: -one.chance)
    return likely[: _SHORTLIST + story.words.total // _WORDS_FOR_ONE_MORE]


def weighed(listed: Sequence[Scored], prober: Prober) -> Iterator[tuple[Suspect, FoundSlip]]:
    """Those that are worth at least a look, the surest first."""
    weights, suspects = _weights()["verdict"], [one.suspect for one in listed]
    judged = (
        (
            chance(weights, one.suspect.check, one.features | one.suspect.answered(answers)),
            one.suspect,
            answers,
        )
        for one, answers in zip(listed, ask(prober, suspects), strict=True)
    )
    for confidence, suspect, answers in sorted(judged, key=lambda one: -one[0]):
        if confidence >= LEAST_CONFIDENCE and not suspect.is_ruled_out(answers):
            yield suspect, suspect.slip(answers, min(confidence, _SUREST))


def ask(prober: Prober, suspects: Sequence[Suspect]) -> list[Answers]:
    probes = [suspect.probes() for suspect in suspects]
    answers = _answers([probe for own in probes for probe in own.values()], Uncompared(prober))
    return [{name: answers[probe] for name, probe in own.items()} for own in probes]


@memoize_last
def _answers(probes: Sequence[Probe], prober: Uncompared[Prober]) -> dict[Probe, float]:
    return prober.value.answer(probes)


def chance(weights: Weights, check: str, features: Features) -> float:
    if (own := weights.get(check)) is None:
        return 0.0
    score = sum(own.get(name, 0.0) * value for name, value in features.items())
    return (1 + math.tanh(score / 2)) / 2


@cache
def _weights() -> dict[str, Weights]:
    weights: dict[str, Weights] = json.loads(WEIGHTS.read_bytes())
    return weights
