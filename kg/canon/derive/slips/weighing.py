"""Give each suspect a confidence, with two small linear models that `python -m training.slips` fits.

The first sees only what needs no model, and picks the few suspects that the models then read.
"""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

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
# Scales the pair model's log of the odds to the size of the other features.
_ODDS_FOR_A_UNIT = 3
# It overlooks some slips in long sentences, so it must not outweigh every other feature.
_LEAST_CLASH = -1.0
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


class Answered(NamedTuple):
    """A suspect that the models have read, with the features for the second model."""

    suspect: Suspect
    features: Features
    answers: Answers


def first_features(suspect: Suspect) -> Features:
    """A longer book has more chance pairs for each real slip."""
    return suspect.features() | {"bias": 1, "length": book_length(suspect.story)}


def shortlist(story: DetailedStory, scored: Iterable[Scored]) -> list[Scored]:
    likely = sorted((one for one in scored if one.chance >= _LEAST_TO_SHORTLIST), key=lambda one: -one.chance)
    return likely[: _SHORTLIST + story.words.total // _WORDS_FOR_ONE_MORE]


def weighed(listed: Sequence[Scored], prober: Prober) -> Iterator[tuple[Suspect, FoundSlip]]:
    """Those that are worth at least a look, the surest first."""
    weights = _weights()["verdict"]
    judged = ((chance(weights, one.suspect.check, one.features), one) for one in ask(prober, listed))
    for confidence, (suspect, _, answers) in sorted(judged, key=lambda one: -one[0]):
        if confidence >= LEAST_CONFIDENCE and not suspect.is_ruled_out(answers):
            yield suspect, suspect.slip(answers, min(confidence, _SUREST))


def ask(prober: Prober, listed: Sequence[Scored]) -> Iterator[Answered]:
    asked = [(one.suspect.clash(), one.suspect.probes()) for one in listed]
    probes = [probe for clash, own in asked for probe in (clash, *own.values()) if probe]
    found = _answers(probes, Uncompared(prober))
    for one, (clash, own) in zip(listed, asked, strict=True):
        answers = {name: found[probe] for name, probe in own.items()}
        features = one.features | one.suspect.answered(answers)
        if clash:
            features["clash"] = max(found[clash] / _ODDS_FOR_A_UNIT, _LEAST_CLASH)
        yield Answered(one.suspect, features, answers)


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
