"""Find the words of narration that tell of a character's mind, or of something kept from someone."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import pairwise

from kg.reading.encoder.linear import Features, LinearModel
from kg.reading.tokens import Token

_LIKELY = 0.5
_INVERSION_WORDS = 4
_NEGATIVE_WORDS = frozenset("no not n't never nobody none nothing neither without little".split())
_CONTENT = ("VERB", "NOUN", "ADJ", "ADV", "PROPN", "INTJ", "ADP", "SCONJ")


class MindCue(StrEnum):
    # "thought", "hated": it goes on in the subject's mind.
    MIND = "mind"
    # "had no idea", "was oblivious": the subject does not know what the narration gives away.
    UNAWARE = "unaware"
    # "secretly", "unknown to": it is kept from others.
    COVERT = "covert"


MODELS = {
    MindCue.MIND: LinearModel.MIND,
    MindCue.UNAWARE: LinearModel.UNAWARE,
    MindCue.COVERT: LinearModel.COVERT,
}


def find_cues(tokens: Iterable[Token]) -> Iterator[tuple[Token, MindCue]]:
    weights = LinearModel.MIND.weights
    for token in tokens:
        # The models list the same words, and a word that they leave out is no cue.
        if is_candidate(token) and word_feature(token) in weights:
            features = cue_features(token)
            chance, cue = max((model.chance(features), cue) for cue, model in MODELS.items())
            if chance >= _LIKELY:
                yield token, cue


def is_candidate(token: Token) -> bool:
    return token.pos in _CONTENT and token.text.isalpha()


def word_feature(token: Token) -> str:
    return f"{'denied' if _is_denied(token) else 'plain'} {token.lemma.lower()}"


def cue_features(token: Token) -> Features:
    word = word_feature(token)
    clause = token.child("ccomp", "xcomp", "acl", "relcl")
    is_open = clause is not None and any(
        one.tag.startswith("W") or one.lower in ("whether", "if") for one in clause.subtree()[:2]
    )
    around = [f"above {child.lower}" for child in token.children if child.dep in ("prep", "prt", "agent")]
    around += [f"with {child.lower}" for child in token.children if child.dep == "mark"]
    around += [f"below {token.head.lemma.lower()}"] * (token.head is not token)
    around += ["open clause"] * is_open + ["passive"] * bool(token.child("auxpass")) + [token.pos]
    return dict.fromkeys([word, word.split()[0], *(f"{word}, {one}" for one in around), *around[-3:]], 1)


def _is_denied(token: Token) -> bool:
    """By its own modifiers, subject or object, or by those of the verb or preposition that it completes."""
    # The parser misreads the inversion in "Little did he know".
    opening = token.sentence.tokens[: min(token.index - token.sentence.tokens[0].index, _INVERSION_WORDS)]
    if token.dep == "ROOT" and any(
        a.lower == "little" and b.lemma in ("do", "did") for a, b in pairwise(opening)
    ):
        return True
    governors = [token]
    if token.dep in ("dobj", "acomp", "attr", "xcomp", "pcomp", "pobj"):
        governors.append(token.head)
    dependents = [child for governor in governors for child in governor.children if child.dep != "conj"]
    nouns = (one for one in dependents if one.dep in ("nsubj", "nsubjpass", "dobj", "dative"))
    dependents += [word for noun in nouns for word in noun.children if word.dep in ("det", "neg")]
    return any(word.lower in _NEGATIVE_WORDS and word.dep != "amod" for word in (*governors, *dependents))
