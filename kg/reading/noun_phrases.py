"""The owner of a noun, and the words in apposition with it."""

from kg.reading.tokens import Token


def owner_of(noun: Token) -> Token | None:
    """Ann, in "Ann's father" or "the father of Ann"."""
    of = next((child for child in noun.children if child.lower == "of"), None)
    return noun.child("poss") or (of.child("pobj") if of else None)


def owned_by(word: Token) -> Token | None:
    """The father, in "Ann's father" or "the father of Ann"."""
    word = word.head if word.dep == "compound" else word
    return next((noun for noun in (word.head, word.head.head) if owner_of(noun) is word), None)


def apposed(noun: Token) -> list[Token]:
    """The noun and the words in apposition with it."""
    first = noun.head if noun.dep == "appos" else noun
    return [first, *(child for child in first.children if child.dep == "appos")]
