"""Fit which words tell of a mind or of a secret, to the marked sentences of cues.txt.

A word's weight is partly its own and partly a function of its embedding, so that it carries over to words
of like meaning that no sentence has. The two parts are summed for each word of the reader's training text.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from kg.judges.embeddings import embed
from kg.reading.claims.mind_cues import MODELS, MindCue, cue_features, is_candidate, word_feature
from kg.reading.encoder.linear import BIAS, LinearModel
from kg.reading.parse import parse_scenes
from kg.reading.tokens import Token

_SENTENCES = Path(__file__).with_name("cues.txt")
_STORIES = Path(__file__).parents[1] / "stories"
_MARKS = {"{": MindCue.MIND, "[": MindCue.UNAWARE, "<": MindCue.COVERT}
_MARKED = re.compile(r"([{\[<])(\w+)[}\]>]")
_STRENGTH, _EMBEDDING_SCALE = 20.0, 3.0
_PROSE_STEP, _PROSE_WEIGHT = 5, 0.02
# A word is listed if its weight brings some model's score at least this near to even odds.
_LEAST_SCORE = -2.5


def fit_cues(cache_folder: Path) -> Iterator[tuple[LinearModel, dict[str, float]]]:
    marked, prose = list(_examples(cache_folder)), _prose(cache_folder)
    # Cues are rare, so any other word of ordinary prose is taken for none, at a low weight.
    cue_words = {token.lemma for token, cue in marked if cue}
    unmarked = [(token, None) for token in prose[::_PROSE_STEP] if token.lemma not in cue_words]
    tokens, cues = zip(*marked, *unmarked, strict=True)
    worth = [1.0] * len(marked) + [_PROSE_WEIGHT] * len(unmarked)
    names = DictVectorizer()
    own = names.fit_transform(map(cue_features, tokens))
    words = list(map(word_feature, tokens))
    features = sparse.hstack([own, _vectors(words, cache_folder)]).tocsr()
    lemmas = {token.lemma.lower() for token in prose}
    vocabulary = sorted({*words, *(f"{kind} {lemma}" for lemma in lemmas for kind in ("plain", "denied"))})
    vectors = _vectors(vocabulary, cache_folder)
    fitted = {}
    for cue, model in MODELS.items():
        fit = LogisticRegression(C=_STRENGTH, max_iter=2000).fit(
            features, [one is cue for one in cues], worth
        )
        weights = Counter(dict(zip(names.feature_names_, fit.coef_[0], strict=False)))
        weights.update(dict(zip(vocabulary, vectors @ fit.coef_[0][own.shape[1] :], strict=True)))
        fitted[model] = {BIAS: fit.intercept_[0], **weights}
    unlisted = {
        word
        for word in vocabulary
        if all(one[BIAS] + one[word.split()[0]] + one[word] < _LEAST_SCORE for one in fitted.values())
    } - {word for word, cue in zip(words, cues, strict=True) if cue}
    for model, one in fitted.items():
        yield model, {name: weight for name, weight in one.items() if name.split(",")[0] not in unlisted}


def _examples(cache_folder: Path) -> Iterator[tuple[Token, MindCue | None]]:
    lines = [line for line in _SENTENCES.read_text(encoding="utf-8").splitlines() if line[0] != "#"]
    cues = {}
    marked = "\n\n".join(lines)
    for earlier, match in enumerate(_MARKED.finditer(marked)):
        cues[match.start() - 2 * earlier] = _MARKS[match[1]]
    [scene] = parse_scenes([_MARKED.sub(r"\2", marked)], cache_folder=cache_folder)
    return ((token, cues.get(token.start)) for token in scene.tokens if is_candidate(token))


def _prose(cache_folder: Path) -> list[Token]:
    texts = [file.read_text(encoding="utf-8") for file in sorted(_STORIES.glob("*.md"))]
    tokens = (token for scene in parse_scenes(texts, cache_folder=cache_folder) for token in scene.tokens)
    return [token for token in tokens if is_candidate(token) and token.pos != "PROPN"]


def _vectors(words: list[str], cache_folder: Path) -> np.ndarray:
    """A denied word and a plain one have separate columns."""
    vectors = _EMBEDDING_SCALE * embed([word.split()[1] for word in words], cache_folder)
    is_denied = np.array([[word.startswith("denied")] for word in words])
    return np.hstack([vectors * is_denied, vectors * ~is_denied])
