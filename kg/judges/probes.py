"""Questions about what short texts mean, which the embedding and inference models answer with a number."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.judges import nli
from kg.judges.cache import Cache, content_key
from kg.judges.embeddings import DIMENSIONS, embed
from kg.judges.pair_models import NLI
from kg.model.progress import SILENT, Progress
from kg.model.text import words

_CHANCES = struct.Struct("3d")
_PAIRS_BETWEEN_SAVES = 64
_SHORTEST_WORD = 3
# The cosines of two unrelated words, and of two forms of one word.
_UNRELATED, _SAME = 0.45, 0.8


@dataclass(frozen=True, slots=True)
class Entails:
    """The chance that the hypothesis follows from the premise."""

    premise: str
    hypothesis: str


@dataclass(frozen=True, slots=True)
class Contradicts:
    """The chance that the hypothesis contradicts the premise."""

    premise: str
    hypothesis: str


@dataclass(frozen=True, slots=True)
class Alike:
    """The cosine of two texts."""

    one: str
    other: str


@dataclass(frozen=True, slots=True)
class Near:
    """How near a word of the text comes to one of the examples of an idea: 0 if unrelated, 1 if the same."""

    text: str
    examples: tuple[str, ...]

    @property
    def words(self) -> list[str]:
        return [word for word in words(self.text) if len(word) >= _SHORTEST_WORD]


Probe = Entails | Contradicts | Alike | Near


class Prober:
    """Answers probes. What the models compute is cached by content."""

    def __init__(self, cache_folder: Path | None = None, progress: Progress = SILENT) -> None:
        self._cache_folder = cache_folder
        self._progress = progress
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def answer(self, probes: Sequence[Probe]) -> dict[Probe, float]:
        inferences = [one for one in probes if isinstance(one, Entails | Contradicts)]
        chances = self._infer(list(dict.fromkeys((one.premise, one.hypothesis) for one in inferences)))
        self.vectors([text for one in probes for text in _texts_to_embed(one)])
        answers: dict[Probe, float] = {}
        for probe in probes:
            match probe:
                case Entails(premise, hypothesis):
                    answers[probe] = chances[premise, hypothesis].entailment
                case Contradicts(premise, hypothesis):
                    answers[probe] = chances[premise, hypothesis].contradiction
                case Alike(one, other):
                    answers[probe] = self.cosines(one, [other])[0]
                case Near(_, examples):
                    cosine = (self.vectors(probe.words) @ self.vectors(examples).T).max(initial=0)
                    answers[probe] = float(np.interp(cosine, (_UNRELATED, _SAME), (0, 1)))
        return answers

    def cosines(self, text: str, others: Sequence[str]) -> list[float]:
        vectors = self.vectors([text, *others])
        cosines: list[float] = (vectors[1:] @ vectors[0]).tolist()
        return cosines

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if missing := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(
                zip(missing, embed(missing, self._cache_folder, self._progress), strict=True)
            )
        return np.array([self._vectors[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)

    def _infer(self, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], nli.Chances]:
        cache = Cache(self._cache_folder, "inferences")
        keys = {pair: content_key(NLI.weights_sha256, *pair) for pair in pairs}
        known = cache.read(list(keys.values()))
        missing = [pair for pair in pairs if keys[pair] not in known]
        for start in range(0, len(missing), _PAIRS_BETWEEN_SAVES):
            self._progress.step("Looking for slips", start, len(missing))
            batch = missing[start : start + _PAIRS_BETWEEN_SAVES]
            found = zip(batch, nli.infer(batch, self._progress), strict=True)
            fresh = {keys[pair]: _CHANCES.pack(*chances) for pair, chances in found}
            cache.write(fresh)
            known |= fresh
        return {pair: nli.Chances(*_CHANCES.unpack(known[key])) for pair, key in keys.items()}


def _texts_to_embed(probe: Probe) -> Sequence[str]:
    if isinstance(probe, Near):
        return [*probe.words, *probe.examples]
    return [probe.one, probe.other] if isinstance(probe, Alike) else []
