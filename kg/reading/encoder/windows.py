"""Cut a parsed scene into the windows that the network reads, and compute their input features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kg.judges.inference import encodable
from kg.reading.tokens import ParsedScene, Token

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Ints = NDArray[np.int64]

# In word pieces. A window starts with up to CONTEXT pieces that the one before has already marked.
LENGTH = 300
CONTEXT = 80
_MOST_PIECES_IN_WORD = 6
_UNKNOWN, _OPENING, _CLOSING = 100, 101, 102

_TAGS = """CC CD DT EX FW IN JJ JJR JJS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP TO UH VB VBD VBG VBN
    VBP VBZ WDT WP WP$ WRB , . : `` '' HYPH"""
_DEPS = """ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj
    dative dep det dobj expl intj mark neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj
    poss prep prt punct relcl xcomp"""
_TAG_IDS, _DEP_IDS = ({name: i for i, name in enumerate(names.split(), 1)} for names in (_TAGS, _DEPS))
# The number of values of each column of `Window.features`: case, tag, dependency, and what the word opens.
WORD_FEATURES = (4, len(_TAG_IDS) + 1, len(_DEP_IDS) + 1, 3)

_DISTANCES = np.array(
    [-160, -80, -45, -28, -17, -10, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 11, 18, 29, 46, 81]
)
_MAX_GAP = 4
_MOST_STEPS = 4
# The second pair feature of two words in one sentence.
SAME_SENTENCE = _MAX_GAP
# The number of values of each column of `Window.pair_features`.
PAIR_FEATURES = (
    len(_DISTANCES) + 1,
    2 * _MAX_GAP + 1,
    2 * _MAX_GAP + 1,
    2,
    (_MOST_STEPS + 1) ** 2 + 1,
    3 * (len(_DEP_IDS) + 1) + 1,
)


@dataclass(eq=False)
class Window:
    """A run of tokens that the network reads in one call.

    Row 0 of each array stands for "no word", so the token `tokens[n]` has row n + 1.
    """

    tokens: list[Token]
    pieces: list[list[int]]
    # How many of the tokens are only context.
    context: int = 0

    def row(self, token_index: int) -> int:
        return token_index - self.tokens[0].index + 1

    def inputs(self) -> dict[str, Ints]:
        lengths = [1, *map(len, self.pieces)]
        return {
            "pieces": np.array([_OPENING, *chain.from_iterable(self.pieces), _CLOSING], dtype=np.int64),
            "features": np.repeat(self.features[[*range(len(lengths)), 0]], [*lengths, 1], axis=0),
            "firsts": np.array([0, *accumulate(lengths[:-1])], dtype=np.int64),
            "heads": self._heads,
        }

    @cached_property
    def features(self) -> Ints:
        rows = [(_case(t.text), _TAG_IDS.get(t.tag, 0), _DEP_IDS.get(t.dep, 0), 0) for t in self.tokens]
        features = np.array([(0, 0, 0, 0), *rows], dtype=np.int64)
        features[1:, 3] = (np.diff(self._positions[:, :2], axis=0) != 0).sum(axis=1)
        return features

    def pair_features(self, rows: Ints) -> Ints:
        """The distance and the parse path from each of the given rows to every word of the window."""
        apart = self._positions[None] - self._positions[rows, None]
        near = np.clip(apart[..., :2], -_MAX_GAP, _MAX_GAP) + _MAX_GAP
        distance = np.searchsorted(_DISTANCES, np.arange(len(self._positions))[None] - rows[:, None], "right")
        columns = (distance, near[..., 0], near[..., 1], apart[..., 2] == 0, *self._paths(rows))
        return np.stack(columns, axis=-1).astype(np.int64)

    def _paths(self, rows: Ints) -> tuple[Ints, Ints]:
        """The steps up and down the tree to each word, and the dependency at which the path turns down."""
        above = [np.arange(len(self._heads))]
        for _ in range(_MOST_STEPS):
            above.append(self._heads[above[-1]])
        ancestors, width = np.stack(above, axis=1), _MOST_STEPS + 1
        steps, turns = np.zeros((2, len(rows), len(ancestors)), dtype=np.int64)
        query, word = np.nonzero(self._positions[None, :, 0] == self._positions[rows, None, 0])
        own = ancestors[rows[query], :, None]
        meets = ((own == ancestors[word, None, :]) & (own > 0)).reshape(len(word), width * width)
        found = meets.any(axis=1)
        query, word, path = query[found], word[found], meets[found].argmax(axis=1)
        up, down = np.divmod(path, width)
        turn = self.features[ancestors[word, np.maximum(down - 1, 0)], 2] * (down > 0)
        steps[query, word] = path + 1
        turns[query, word] = np.minimum(up, 2) * WORD_FEATURES[2] + turn + 1
        return steps, turns

    @cached_property
    def _heads(self) -> Ints:
        rows = (0 if token.head is token else self.row(token.head.index) for token in self.tokens)
        return np.array([0, *(row if 0 < row <= len(self.tokens) else 0 for row in rows)], dtype=np.int64)

    @cached_property
    def _positions(self) -> Ints:
        """Each word's sentence, its paragraph, and a number that equal words share."""
        sentences: dict[int, int] = {}
        words: dict[str, int] = {}
        rows = [
            (
                sentences.setdefault(token.sentence.start, len(sentences)),
                token.sentence.paragraph,
                words.setdefault(token.lower, len(words)),
            )
            for token in self.tokens
        ]
        return np.array([(-LENGTH, -LENGTH, -1), *rows], dtype=np.int64)


def _case(word: str) -> int:
    return 0 if word.islower() else 1 if not word[0].isupper() else 2 + (word.isupper() and len(word) > 1)


def word_pieces(scene: ParsedScene, tokenizer: "Tokenizer") -> list[list[int]]:
    words = list({token.lower: None for token in scene.tokens})
    encoded = tokenizer.encode(
        [encodable(word) for word in words], is_pretokenized=True, add_special_tokens=False
    )
    pieces: dict[str, list[int]] = {}
    for word, piece in zip(encoded.word_ids, encoded.ids, strict=True):
        pieces.setdefault(words[word or 0], []).append(piece)
    return [pieces.get(token.lower, [_UNKNOWN])[:_MOST_PIECES_IN_WORD] for token in scene.tokens]


def cut(
    scene: ParsedScene, pieces: Sequence[list[int]], *, context: int = CONTEXT, first_length: int = LENGTH
) -> Iterator[Window]:
    """Windows start and end with sentences, and end with a paragraph where one ends late enough."""
    tokens = scene.tokens
    before = [0, *accumulate(map(len, pieces))]
    start = done = 0
    while done < len(tokens):
        room = before[start] + (LENGTH if done else first_length)
        limit = done + 1
        while limit < len(tokens) and before[limit + 1] <= room:
            limit += 1
        end = limit if limit == len(tokens) else _last_break(tokens, done, limit)
        yield Window(tokens[start:end], list(pieces[start:end]), done - start)
        openings = (i for i in range(start, end) if tokens[i].sentence.tokens[0] is tokens[i])
        start = next((i for i in openings if before[end] - before[i] <= context), end)
        done = end


def _last_break(tokens: list[Token], start: int, limit: int) -> int:
    breaks = [i for i in range(limit, start, -1) if tokens[i].sentence is not tokens[i - 1].sentence]
    late = (i for i in breaks if 4 * (limit - i) < limit - start)
    paragraphs = (i for i in late if tokens[i].sentence.paragraph != tokens[i - 1].sentence.paragraph)
    return next(paragraphs, breaks[0] if breaks else limit)
