"""Make a verb agree with a named subject, in the present tense or in the past."""

from kg.judges.verbs import third_person
from kg.reading.tokens import Token

_SPELLED_OUT = {
    "n't": "not",
    "'ll": "will",
    "'ve": "have",
    "'m": "am",
    "'re": "are",
    "ca": "can",
    "wo": "will",
    "sha": "shall",
}
_BE = {(False, False): "is", (False, True): "are", (True, False): "was", (True, True): "were"}
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_LASTING = frozenset("always never ever for since all long".split())


def spelled_out(token: Token) -> str | None:
    """The full word for a part of a contraction."""
    if token.lower == "'d":
        return "had" if token.head.tag in ("VBN", "VBD") or token.tag == "VBD" else "would"
    if token.lower == "'s" and token.tag != "POS":
        return "has" if token.lemma == "have" or token.head.lower in ("been", "got") else "is"
    return _SPELLED_OUT.get(token.lower)


def is_finite(token: Token) -> bool:
    return token.tag in _FINITE


def is_over(verb: Token) -> bool:
    """ "Had been fair" tells of an earlier time, unless something makes it last: "had always been fair"."""
    main = verb.head
    is_state = main.lemma in ("be", "have") or main.child("auxpass")
    if verb.tag != "VBD" or verb.dep != "aux" or main.tag != "VBN" or not is_state:
        return False
    return not any(word.lower in _LASTING or word.dep == "nummod" for word in main.subtree())


def be(*, past: bool, plural: bool) -> str:
    return _BE[past, plural]


def present(lemma: str, *, plural: bool) -> str:
    if lemma == "be":
        return be(past=False, plural=plural)
    return lemma if plural else third_person(lemma)


def agreeing(verb: Token, *, to_present: bool, plural: bool) -> str:
    """The verb as it would follow a name. A past form stays past unless `to_present`."""
    word = spelled_out(verb) or verb.lower
    if verb.tag == "MD" or word in ("can", "will", "would", "shall"):
        return "can" if to_present and word == "could" else word
    lemma = (
        "be"
        if word in ("am", "is", "are")
        else "have"
        if word in ("has", "had", "have")
        else verb.lemma.lower()
    )
    # The parser gives a past form that it does not know as its own lemma, so that one stays past.
    if (verb.tag in ("VBD", "VBN") or word == "had") and (not to_present or lemma == word):
        return be(past=True, plural=plural) if lemma == "be" else word
    return present(lemma, plural=plural)


def article(word: str) -> str:
    lower = word.lower()
    sounds_vowel = lower.startswith(("a", "e", "i", "o", "u", "hon", "heir", "hour"))
    return "an" if sounds_vowel and not lower.startswith(("uni", "use", "eu", "one")) else "a"
