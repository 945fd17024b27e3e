"""What someone is shown doing that tells what they do: whoever lights his cigar smokes."""

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.claims.verbs import third_person
from kg.reading.claims.words import words
from kg.reading.tokens import Token

_TOBACCO = {"cigar": "smokes cigars", "cigarette": "smokes cigarettes", "pipe": "smokes a pipe"}
_SMOKING = words("smoke light puff roll finish")
_INSTRUMENTS = words("piano pianoforte violin fiddle harp flute guitar cello lute organ accordion banjo")
_GAMES = words("chess whist poker tennis golf cricket football billiards")
# With no object, so not "knitted her brows".
_CRAFTS = words("knit sew crochet embroider sketch paint whittle")
_SPELLS = words("spell spells enchantment incantation")
_BY_POSSESSIVE = {
    "knitting": ("knits", Category.TRAIT),
    "sewing": ("sews", Category.TRAIT),
    "needlework": ("sews", Category.TRAIT),
    "embroidery": ("embroiders", Category.TRAIT),
    "easel": ("paints", Category.TRAIT),
    "cigar": (_TOBACCO["cigar"], Category.TRAIT),
    "cigarette": (_TOBACCO["cigarette"], Category.TRAIT),
    "pipe": (_TOBACCO["pipe"], Category.TRAIT),
    "magic": ("can use magic", Category.ABILITY),
    "spell": ("can use magic", Category.ABILITY),
}


def pastime(passage: Passage, clause: Clause) -> list[Finding]:
    if not clause.happens or clause.passive or clause.relative or passage.speech(clause.verb):
        return []
    statement = _shown_by(clause)
    if statement is None or not passage.character(clause.subject):
        return []
    return _once_sure(passage, clause.who, clause.subject, statement)


def _shown_by(clause: Clause) -> Statement | None:
    noun = clause.object or clause.noun_after("on", "at")
    thing = noun.lemma if noun else ""
    if clause.lemma in _SMOKING and thing in _TOBACCO and (thing != "pipe" or clause.lemma != "finish"):
        return Statement(_TOBACCO[thing], Category.TRAIT)
    if clause.lemma == "play" and thing in _INSTRUMENTS:
        return Statement(f"plays the {thing}", Category.ABILITY)
    if clause.lemma == "play" and noun and noun.lower in _GAMES:
        return Statement(f"plays {noun.lower}", Category.TRAIT)
    if clause.lemma in ("cast", "weave", "chant") and thing in _SPELLS and not clause.noun_after("over"):
        return Statement("can use magic", Category.ABILITY)
    if clause.object is not None or (clause.verb.dep == "conj" and not clause.phrases):
        return None
    if clause.lemma == "teleport":
        return Statement("can teleport", Category.ABILITY)
    return Statement(third_person(clause.lemma), Category.TRAIT) if clause.lemma in _CRAFTS else None


def pursuit(passage: Passage, noun: Token) -> list[Finding]:
    """What "her knitting" takes for granted."""
    shown = _BY_POSSESSIVE.get(noun.lemma if noun.tag == "NNS" else noun.lower)
    owner = noun.child("poss") if shown else None
    who = passage.character(owner)
    # "Fell under her spell", "worked his magic"
    is_figure = noun.head.lemma in ("under", "work") or noun.child("prep", "compound") is not None
    if shown is None or owner is None or who is None or is_figure or passage.speech(noun):
        return []
    return _once_sure(passage, who, owner, Statement(*shown))


def _once_sure(passage: Passage, who: str, person: Token, statement: Statement) -> list[Finding]:
    is_settled = passage.is_unrivalled(person) and passage.memory.is_settled(
        who, statement, is_sure=passage.is_firm(person)
    )
    return [Finding(who, person, statement)] * is_settled
