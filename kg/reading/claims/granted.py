"""Whether a phrase like "his love for Mara" is taken for real."""

from kg.reading.claims.clauses import is_negated, modal_of
from kg.reading.claims.passage import Passage
from kg.reading.claims.words import words
from kg.reading.tokens import Token

# "His future wife", "my high horse"
_UNREAL = words("future intended imaginary high supposed apparent former momentary sudden")
DOUBTING = words("doubt question lose forget regain overcome test suspect want lack accuse")
_UNSETTLING = DOUBTING | words("""
    if whether unless before until hope expect await wish plan prevent feign pretend profess deny believe
    wait imagine suppose fancy win gain earn
""")
_DOUBT_REACH = 12  # tokens


def is_called_unreal(noun: Token) -> bool:
    return any(child.lower in _UNREAL for child in noun.children)


def is_granted(passage: Passage, noun: Token) -> bool:
    """Whether the narration takes what a noun names for real, and does not doubt it or look ahead to it."""
    if passage.speech(noun) or is_called_unreal(noun):
        return False
    before = (word for word in passage.run(noun) if noun.index - _DOUBT_REACH < word.index < noun.index)
    if noun.dep.startswith("nsubj") and (modal_of(noun.head) or is_negated(noun.head)):
        return False
    return not any(word.tag == "MD" or word.lemma in _UNSETTLING for word in before)
