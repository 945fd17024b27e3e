"""A few words that answer a question from some passages, written by Flan-T5."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg.judges.inference import encodable, in_parallel, open_session
from kg.judges.pinned_models import PinnedModel, open_tokenizer
from kg.model.progress import SILENT, Progress

if TYPE_CHECKING:
    from tokenizers import Tokenizer

ANSWER_WRITER = PinnedModel(
    repo="google/flan-t5-base",
    commit="7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    weights_sha256="1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8",
    tokenizer_sha256="fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a",
)
# One of the prompts that the model was trained with.
_INSTRUCTION = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
_REFUSAL = "unanswerable"
_SEPARATOR = "\n\n"
# One character for one, so that offsets stay the same.
_TYPOGRAPHY = str.maketrans("‘’“”—_*", "''\"\"-  ")
_MAX_PROMPT_TOKENS = 1024
_MAX_ANSWER_TOKENS = 16
START_TOKEN, END_TOKEN = 0, 1
# The decoder's layers whose attention falls on the answer's sentence.
_POINTING_LAYERS = slice(7, 12)


@dataclass(frozen=True, slots=True)
class ShortAnswer:
    """The model's best answer, even if it would rather give none."""

    text: str
    is_cut_off: bool
    # Log probabilities: of the whole answer, of its first token, and of a refusal in its place.
    score: float
    first_score: float
    refusal_score: float
    # For each passage and each of its characters, the model's attention as it began to answer.
    attention: list[NDArray[np.float32]]


class _Writer(NamedTuple):
    encoder: Any
    decoder: Any
    tokenizer: "Tokenizer"


class _Output(NamedTuple):
    tokens: list[int]
    scores: list[float]
    refusal_score: float
    # A row for each of the decoder's layers, and a column for each token of the prompt.
    attention: NDArray[np.float32]


def write_answers(
    question: str, groups: Sequence[Sequence[str]], progress: Progress = SILENT
) -> list[ShortAnswer]:
    """One answer from each group of passages. A group should have no more than about 2,000 characters."""
    if not groups:
        return []
    writer = _load(ANSWER_WRITER.weights(progress), ANSWER_WRITER.vocabulary(progress))
    return list(in_parallel(partial(_answer, writer, question), groups))


@cache
def _load(weights: Path, vocabulary: Path) -> _Writer:
    graphs = [ANSWER_WRITER.graph(part).read_bytes() for part in ("encoder", "decoder")]
    encoder, decoder = in_parallel(partial(open_session, weights_folder=weights.parent), graphs)
    return _Writer(encoder, decoder, open_tokenizer(vocabulary, _MAX_PROMPT_TOKENS))


def _answer(writer: _Writer, question: str, passages: Sequence[str]) -> ShortAnswer:
    prompt = encodable(_SEPARATOR.join([_INSTRUCTION, *passages, question])).translate(_TYPOGRAPHY)
    tokens = writer.tokenizer.encode(prompt)
    output = _generate(writer, tokens.ids)
    by_character = np.zeros(len(prompt), np.float32)
    shares = output.attention[_POINTING_LAYERS].mean(axis=0)
    for (start, end), share in zip(tokens.offsets, shares, strict=True):
        # The model rests its spare attention on punctuation.
        if any(map(str.isalnum, prompt[start:end])):
            by_character[end - 1] += share
    ends = np.cumsum([len(part) + len(_SEPARATOR) for part in (_INSTRUCTION, *passages)])
    return ShortAnswer(
        text=writer.tokenizer.decode(output.tokens),
        is_cut_off=output.tokens[-1] != END_TOKEN,
        score=sum(output.scores),
        first_score=output.scores[0],
        refusal_score=output.refusal_score,
        attention=[by_character[at : at + len(text)] for at, text in zip(ends, passages, strict=False)],
    )


def _generate(writer: _Writer, prompt: list[int]) -> _Output:
    """Greedy decoding, in which the answer may not begin as a refusal does."""
    names = [output.name for output in writer.encoder.get_outputs()]
    memory = dict(zip(names, writer.encoder.run(None, {"tokens": np.array(prompt, np.int64)}), strict=True))

    def step(written: list[int]) -> Any:
        return writer.decoder.run(None, {"tokens": np.array([START_TOKEN, *written], np.int64), **memory})

    next_scores, attention = step([])
    refusal = writer.tokenizer.encode(_REFUSAL).ids[0]
    output = _Output([], [], float(next_scores[refusal]), attention)
    next_scores[refusal] = -math.inf
    while True:
        output.tokens.append(int(next_scores.argmax()))
        output.scores.append(float(next_scores.max()))
        if output.tokens[-1] == END_TOKEN or len(output.tokens) == _MAX_ANSWER_TOKENS:
            return output
        next_scores, _ = step(output.tokens)
