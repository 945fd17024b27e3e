"""The features by which a segment is weighed as news: how much it would matter to someone who heard it."""

import math
from collections.abc import Sequence

from kg.reading.claims.context import SceneContext
from kg.reading.encoder.linear import Features
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import GRADES, KINDS, UNREAL, Grade
from kg.reading.tokens import Token

_ENOUGH_WORDS = 12


def news_features(context: SceneContext, tokens: Sequence[Token], marks: Sequence[Mark]) -> Features:
    features: Features = {
        "speech": any(map(context.speech, tokens)),
        "question": any(token.text == "?" for token in tokens[-2:]),
        "length": math.log(min(sum(token.text.isalnum() for token in tokens), _ENOUGH_WORDS) + 1),
        "number": any(token.pos == "NUM" for token in tokens),
        "someone": any(token.index in context.scene.mention_at for token in tokens),
    }

    def note(name: str, value: float) -> None:
        features[name] = max(features.get(name, 0.0), value)

    for mark in marks:
        # The root spreads out the low chances, which most news in dialogue has.
        chance = math.sqrt(mark.chance * (1 - mark.chance_of(*UNREAL)))
        if mark.change:
            note(mark.change, chance)
            continue
        note("statement", chance)
        note("major", chance * mark.grades[GRADES.index(Grade.MAJOR)])
        for kind, share in zip(KINDS, mark.kinds, strict=True):
            note(kind, chance * share)
    return features
