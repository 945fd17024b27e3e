"""How the wordings of two statements differ, which decides how far the NLI model can be trusted.

The model overrates a pair that swaps one word for a related one ("a fur coat", "a fur cloak"), and
underrates a pair that says one thing in two constructions ("is stout", "has a stout body").
"""

from collections.abc import Iterable
from itertools import pairwise

from py_rust_stemmers import SnowballStemmer

from kg.judges.statements import ARTICLES, FUNCTION_WORDS, ParsedStatement, Tense

_STEMMER = SnowballStemmer("english")
_MIN_STEM_LENGTH = 3
_BE = ("is", "was")
_HAVE = ("has", "had")
_BEFORE_PREDICATE = frozenset({*_BE, *_HAVE, *"been can cannot does did not never very".split()})


def both_add_words(a: ParsedStatement, b: ParsedStatement) -> bool:
    """Whether each has a content word that the other lacks, leaving aside how they name other entities."""

    def adds(one: ParsedStatement, other: ParsedStatement) -> bool:
        # A possessor may stand for a name: "the countess's son", "Orla's son".
        possessors = {word for word, following in pairwise(one.words) if following == "s"}
        return not possessors.issuperset(_absent_from(other, _content_words(one)))

    return adds(a, b) and adds(b, a)


def swapped_terms(a: ParsedStatement, b: ParsedStatement) -> tuple[str, str] | None:
    """The nouns and modifiers that each has in place of the other's: "coat" and "cloak"."""
    ours, theirs = (" ".join(_absent_from(other, _terms(one))) for one, other in ((a, b), (b, a)))
    return (ours, theirs) if ours and theirs else None


def is_embedded(a: ParsedStatement, b: ParsedStatement) -> bool:
    """Whether one's verb depends on another verb in the other: "returned", "decided to return"."""
    return any(_embeds(outer, inner) for outer, inner in ((a, b), (b, a)))


def swaps_being_for_having(a: ParsedStatement, b: ParsedStatement) -> bool:
    """Whether one is what the other has: "is an apprentice", "has an apprentice"."""
    return any(
        _construction(one) == "be"
        and not ARTICLES.isdisjoint(one.words[1:2])
        and _construction(other) == "have"
        and _same_stem(one.words[-1], other.words[-1])
        for one, other in ((a, b), (b, a))
    )


def is_restructured(a: ParsedStatement, b: ParsedStatement) -> bool:
    """Whether they share their subject matter, but differ in construction or in word order."""
    ours, theirs = _content_words(a), _content_words(b)
    if a.names or b.names or _absent_from(b, ours) == ours:
        return False
    if sorted(a.bare) == sorted(b.bare):
        return False  # Only the order carries the meaning: "a house boat", "a boat house".
    if _construction(a) != _construction(b):
        return True
    return _predicate(a) == _predicate(b) and _shared_stems(ours, theirs) != _shared_stems(theirs, ours)


def _shared_stems(words: list[str], others: list[str]) -> list[str]:
    """In the order of `words`."""
    shared = set(_STEMMER.stem_words(others))
    return [stem for stem in _STEMMER.stem_words(words) if stem in shared]


def _embeds(outer: ParsedStatement, inner: ParsedStatement) -> bool:
    verb = _predicate(inner)
    if not verb or inner.words[0] in ("can", "cannot") or _same_stem(verb, _predicate(outer) or ""):
        return False
    return any(
        _same_stem(verb, word) and (before == "to" or (before == _predicate(outer) and word.endswith("ing")))
        for before, word in pairwise(outer.words)
    )


def _predicate(parsed: ParsedStatement) -> str | None:
    """Its main verb or adjective. None for "is a sailor" and "has red hair"."""
    if parsed.words[:1] and parsed.words[0] in _HAVE and parsed.tense is not Tense.EITHER:
        return None
    for word in parsed.words:
        if word not in _BEFORE_PREDICATE:
            return None if word in ARTICLES | FUNCTION_WORDS or word in parsed.names else word
    return None


def _construction(parsed: ParsedStatement) -> str:
    """ "be" or "have" where that is the main verb, and otherwise "verb"."""
    first, predicate = next(iter(parsed.words), ""), _predicate(parsed) or ""
    if first in _BE and not predicate.endswith("ing"):
        return "be"
    return "have" if first in _HAVE and not predicate else "verb"


def _terms(parsed: ParsedStatement) -> list[str]:
    """Its content words, less its verbs: "is sitting and reading" has two."""
    predicate = _predicate(parsed) or ""
    rest = [word for word in _content_words(parsed) if word != predicate]
    return [word for word in rest if not word.endswith("ing")] if predicate.endswith("ing") else rest


def _content_words(parsed: ParsedStatement) -> list[str]:
    return [word for word in parsed.bare if word not in FUNCTION_WORDS and word not in parsed.names]


def _absent_from(parsed: ParsedStatement, words: Iterable[str]) -> list[str]:
    return [word for word in words if not any(_same_stem(word, own) for own in parsed.words)]


def _same_stem(one: str, other: str) -> bool:
    """Also "teach" and "teacher", which the stemmer leaves apart."""
    short, long = sorted((_STEMMER.stem_word(one), _STEMMER.stem_word(other)), key=len)
    return bool(short == long or (len(short) >= _MIN_STEM_LENGTH and long.startswith(short)))
