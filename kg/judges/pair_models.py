"""Pretrained transformers that read a pair of texts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg.judges.inference import encodable, in_parallel, open_session
from kg.judges.pinned_models import PinnedModel, open_tokenizer
from kg.model.progress import SILENT, Progress

if TYPE_CHECKING:
    from tokenizers import Encoding, Tokenizer

_BATCH_SIZE = 8


class PairOutput(NamedTuple):
    tokens: "Encoding"
    logits: NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class PairModel(PinnedModel):
    # For both texts together. The longer one is truncated first.
    max_tokens: int
    # Whether its dense layers run on 8-bit integers: faster on passages, and less exact.
    quantised: bool

    def run(self, pairs: Sequence[tuple[str, str]], progress: Progress = SILENT) -> list[PairOutput]:
        """One output for each pair. The model is downloaded and loaded when first needed."""
        if not pairs:
            return []
        session, tokenizer = _load(self, self.weights(progress), self.vocabulary(progress))
        tokens = [tokenizer.encode(encodable(a), encodable(b)) for a, b in pairs]
        # Quantisation scales by the whole batch's range, so one pair would affect another.
        batches = _batches_of_equal_length(tokens, 1 if self.quantised else _BATCH_SIZE)
        results = in_parallel(lambda batch: _run_batch(session, [tokens[i] for i in batch]), batches)
        logits: dict[int, NDArray[np.float32]] = {}
        for batch, rows in zip(batches, results, strict=True):
            logits.update(zip(batch, rows, strict=True))
        return [PairOutput(encoding, logits[index]) for index, encoding in enumerate(tokens)]


NLI = PairModel(
    repo="cross-encoder/nli-deberta-v3-xsmall",
    commit="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    weights_sha256="4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    tokenizer_sha256="5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
    max_tokens=128,
    quantised=False,
)
RERANKER = PairModel(
    repo="cross-encoder/ms-marco-MiniLM-L6-v2",
    commit="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    weights_sha256="821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    tokenizer_sha256="d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    max_tokens=512,
    quantised=True,
)
ANSWER_FINDER = PairModel(
    repo="deepset/tinyroberta-squad2",
    commit="12b287c9df677e28b07f0a023850dba68c997dbf",
    weights_sha256="39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
    tokenizer_sha256="33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd",
    max_tokens=384,
    quantised=True,
)


@cache
def _load(model: PairModel, weights: Path, vocabulary: Path) -> tuple[Any, "Tokenizer"]:
    session = open_session(model.graph().read_bytes(), weights_folder=weights.parent)
    return session, open_tokenizer(vocabulary, model.max_tokens)


def _batches_of_equal_length(tokens: Sequence["Encoding"], size: int) -> list[list[int]]:
    """Indexes into `tokens`. With no padding, a pair's output does not depend on its batch."""
    by_length = defaultdict(list)
    for index, encoding in enumerate(tokens):
        by_length[len(encoding)].append(index)
    return [same[at : at + size] for same in by_length.values() for at in range(0, len(same), size)]


def _run_batch(session: Any, batch: Sequence["Encoding"]) -> NDArray[np.float32]:
    columns = {"input_ids": [one.ids for one in batch], "token_type_ids": [one.type_ids for one in batch]}
    inputs = {wanted.name: np.array(columns[wanted.name], np.int64) for wanted in session.get_inputs()}
    return np.asarray(session.run(None, inputs)[0])
