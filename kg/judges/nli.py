"""Natural language inference: whether one sentence follows from another, or denies it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg.judges.inference import encodable, in_parallel, open_session, open_tokenizer
from kg.model.progress import SILENT, Progress
from kg.runtime.models import hub_file

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_COMMIT = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
WEIGHTS_SHA256 = "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9"
_TOKENIZER_SHA256 = "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964"
# Made by scripts/make_nli_graph.py.
GRAPH = Path(__file__).with_name("nli.onnx")
# For both sentences together. Past this the model groups distances, which the graph leaves out.
MOST_TOKENS = 128
_BATCH = 8


class Chances(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


def infer(pairs: Sequence[tuple[str, str]], progress: Progress = SILENT) -> list[Chances]:
    """For each premise and hypothesis, how the second stands to the first."""
    if not pairs:
        return []
    tokenizer = hub_file(MODEL, "tokenizer.json", _TOKENIZER_SHA256, progress, commit=_COMMIT)
    return _load(weights_file(progress), tokenizer).infer(pairs)


def weights_file(progress: Progress = SILENT) -> Path:
    return hub_file(MODEL, "model.safetensors", WEIGHTS_SHA256, progress, commit=_COMMIT)


class _Model:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        self._session = open_session(GRAPH.read_bytes(), weights_folder=weights.parent)
        self._tokenizer = open_tokenizer(tokenizer, MOST_TOKENS)

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Chances]:
        tokens = [self._tokenizer.encode(encodable(a), encodable(b)).ids for a, b in pairs]
        # A batch is of one length, so nothing is padded.
        by_length = defaultdict(list)
        for index, ids in enumerate(tokens):
            by_length[len(ids)].append(index)
        batches = [
            same[at : at + _BATCH] for same in by_length.values() for at in range(0, len(same), _BATCH)
        ]
        results = in_parallel(self._run, [[tokens[index] for index in batch] for batch in batches])
        found: dict[int, Chances] = {}
        for batch, chances in zip(batches, results, strict=True):
            found.update(zip(batch, chances, strict=True))
        return [found[index] for index in range(len(pairs))]

    def _run(self, tokens: list[list[int]]) -> list[Chances]:
        length = len(tokens[0])
        places = np.arange(length, dtype=np.int64)
        inputs = {
            "tokens": np.array(tokens, np.int64),
            "distance_rows": np.arange(MOST_TOKENS - length, MOST_TOKENS + length, dtype=np.int64),
            "distance_picks": places[:, None] - places + length,
        }
        return [Chances(*row) for row in self._session.run(None, inputs)[0].tolist()]


_load = cache(_Model)
