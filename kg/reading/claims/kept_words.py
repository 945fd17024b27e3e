"""Mend the chosen words of a statement, so that they break off no name, word or phrase."""

from itertools import pairwise

from kg.reading.claims.context import SceneContext
from kg.reading.claims.phrasing import best_words, is_word
from kg.reading.encoder.linear import LinearModel
from kg.reading.encoder.marks import Mark
from kg.reading.tokens import Token

_DROPPED_AT_END = ("CCONJ", "SCONJ", "DET", "PUNCT")
_ARTICLES = ("a", "an", "the")


def kept_words(context: SceneContext, mark: Mark) -> tuple[list[Token], float]:
    """The chosen words, extended to whole names and hyphenated words, and the chance that they are right."""
    tokens, mention_at = context.tokens, context.scene.mention_at
    best, chance = best_words(tokens, mark, LinearModel.PHRASING.weights)
    is_spoken = mark.anchor in context.scene.speech_at
    chosen = {token.index for token in best if (token.index in context.scene.speech_at) == is_spoken}
    sentence = tokens[mark.anchor].sentence.tokens
    for order in (sentence, sentence[::-1]):
        for token, following in pairwise(order):
            is_one_name = token.index in mention_at and mention_at[token.index] is mention_at.get(
                following.index
            )
            if token.index in chosen and (is_one_name or _is_one_word(token, following)):
                chosen.add(following.index)
    chosen.update(_rest_of_noun_phrase([tokens[index] for index in sorted(chosen)]))
    words = [tokens[index] for index in sorted(chosen) if is_word(tokens[index])]
    while len(words) > 1 and _dangles(words[-1]) and words[-1].index != mark.anchor:
        words.pop()
    while len(words) > 1 and words[0].pos == "CCONJ":
        words.pop(0)
    return words or [tokens[mark.anchor]], chance


def _rest_of_noun_phrase(words: list[Token]) -> range:
    """The indexes that complete "eyes of a pale", when the text goes on "rinsed blue"."""
    nouns = [word.head for word in words[1:-1] if word.lower in _ARTICLES and word.dep == "det"]
    return range(words[-1].index, nouns[-1].index + 1) if nouns else range(0)


def _dangles(last: Token) -> bool:
    """Whether a wording that ends on this word breaks off: "captain of", when the text goes on "the ship"."""
    return (
        last.pos in _DROPPED_AT_END
        or last.lower in _ARTICLES
        or any(child.dep == "pobj" and child.index > last.index for child in last.children)
    )


def _is_one_word(one: Token, other: Token) -> bool:
    first, second = sorted((one, other), key=lambda token: token.index)
    return first.end == second.start and "-" in (first.text, second.text)
