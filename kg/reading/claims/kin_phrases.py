"""The grammar of phrases such as "Ann's mother's sister, Ruth": who owns whom, and who is who."""

from collections.abc import Iterator

from kg.reading.claims.kinship import kin_word, role_of
from kg.reading.noun_phrases import apposed, owned_by, owner_of
from kg.reading.tokens import Token


def is_kin_noun(word: Token) -> bool:
    return word.pos == "NOUN" and role_of(kin_word(word)) is not None


def other_people(kin_noun: Token) -> Iterator[Token]:
    """The words that cannot mean this relative: Ann and Ruth, for the mother in the phrase above."""
    for owner in filter(None, map(owner_of, apposed(kin_noun))):
        yield from filter(None, (owner, owner_of(owner)))
    if (owned := owned_by(kin_noun)) and is_kin_noun(owned):
        yield from apposed(owned)
        yield from filter(None, [owned.head.child("nsubj") if owned.dep == "attr" else None])


def subject_meant(word: Token, anchor: Token) -> Token:
    """The relative, if the word is Ann in "the father of Ann was a smith". Otherwise the word itself."""
    noun = owned_by(word)
    if noun is None or not is_kin_noun(noun) or noun.index > word.index:
        return word
    first = apposed(noun)[0]
    is_subject = first.dep in ("nsubj", "nsubjpass") and first.head in (anchor, anchor.head)
    return noun if is_subject else word
