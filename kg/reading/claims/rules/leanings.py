"""Loves and hates that a noun takes for granted: "her fondness for Tam", "his hatred of priests"."""

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.finding import Finding
from kg.reading.claims.granted import is_granted
from kg.reading.claims.passage import Passage
from kg.reading.claims.wording import phrase
from kg.reading.claims.words import words
from kg.reading.tokens import Token

_LEANINGS = {
    noun: wording
    for wording, nouns in {
        "loves": "love passion",
        "is fond of": "affection fondness liking tenderness",
        "is partial to": "partiality",
        "is attached to": "attachment",
        "is devoted to": "devotion",
        "is loyal to": "loyalty",
        "is infatuated with": "infatuation",
        "admires": "admiration",
        "respects": "respect reverence deference",
        "dislikes": "dislike aversion antipathy distaste",
        "hates": "hatred loathing abhorrence",
        "despises": "contempt",
        "distrusts": "distrust mistrust",
        "is jealous of": "jealousy",
        "has a taste for": "taste",
        "has a talent for": "talent gift knack aptitude",
    }.items()
    for noun in nouns.split()
}
# "Her gift to Tam" and "his taste of freedom" mean something else.
_FOR_ONLY = words("taste talent gift knack aptitude")
# Elsewhere, as in "spoke of his admiration to Tam", these belong to the verb.
_OWN_PREPOSITION = {"infatuation": "with"} | dict.fromkeys(
    words("attachment devotion loyalty aversion antipathy partiality"), "to"
)
_DEGREES = words("""
    great deep strong own evident obvious secret passionate intense natural old real warm sincere growing
    extraordinary profound fierce lifelong
""")


def leaning(passage: Passage, noun: Token) -> list[Finding]:
    wording = _LEANINGS.get(noun.lower)
    owner = noun.child("poss") if wording else None
    who = passage.character(owner)
    if owner is None or who is None or not passage.is_unrivalled(owner) or not is_granted(passage, noun):
        return []
    if not _DEGREES.issuperset(
        word.lower for word in passage.tokens[owner.index + 1 : noun.index] if word.dep != "case"
    ):
        return []
    preposition = passage.word(noun, 1)
    others = () if noun.lower in _FOR_ONLY else ("of", "towards")
    if preposition not in ("for", *others, _OWN_PREPOSITION.get(noun.lower)):
        return []
    target = passage.tokens[noun.index + 1].child("pobj")
    if target is None or (other := passage.character(target)) == who:
        return []
    if other:
        is_clear = passage.is_unrivalled(target) and noun.lower not in _FOR_ONLY
        text = passage.name(other, target) if is_clear else None
    else:
        # "Her love of books" lasts; "her dislike of the plan" does not.
        is_general = target.pos == "NOUN" and not target.child("det", "poss", "relcl", "acl")
        is_general = is_general and not any(
            c.dep == "amod" and c.index > target.index for c in target.children
        )
        text = phrase(passage, target, who, without=("conj", "cc", "prep")) if is_general else None
    category = Category.RELATIONSHIP if other else Category.TRAIT
    return [Finding(who, owner, Statement(f"{wording} {text}", category), other)] if text else []
