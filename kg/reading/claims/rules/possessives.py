"""What a possessive takes for granted: "her red hair", "his brother", "Tam's lantern"."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import subject_of
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.rules.bonds import bond_word, owner_of
from kg.reading.claims.rules.looks import feature, is_feature, whole_word
from kg.reading.claims.wording import with_article
from kg.reading.claims.words import (
    BELONGINGS,
    COLOURS,
    EYEWEAR,
    NATURES,
    ON_THE_PERSON,
    words,
)
from kg.reading.tokens import Token

_MARK_REACH = 10
_LOOKING = words("look gaze stare regard watch study peer glare")
_BODY = words(
    "face cheek brow forehead eyebrow temple chin jaw lip neck throat shoulder arm wrist hand palm chest"
)
_INHUMAN_PARTS = words("wings scales tail fangs claws talons horns tusks hooves gills")
# Everyone has a mother, and a cup now and then.
_SIBLINGS = words("brother sister")
_TELLING_KIN = _SIBLINGS | words("wife husband son daughter")
_TOO_COMMON = words("letter note paper cup glass plate chair seat book hat coat box bag bottle")
_GARMENTS = words("cloak robe robes cape cap hat hood coat uniform mask apron shawl boots gloves waistcoat")
_CUTS = frozenset(COLOURS) | words(
    "ragged tattered shabby patched leather fur silk velvet straw woollen iron"
)
# "His future wife", "my high horse"
_UNREAL = words("future intended imaginary high")
_UNTELLING = words("own other usual real true whole same such very present former natural general up")


def owned(passage: Passage, noun: Token) -> list[Finding]:
    owner = noun.child("poss")
    who = passage.character(owner)
    if owner is None or who is None:
        return []
    if is_feature(noun):
        parts = (part for part in conjuncts(noun) if part is noun or not part.child("poss", "det"))
        if found := [Finding(who, owner, look) for part in parts for look in feature(passage, part, who)]:
            return found
    if noun.lower in NATURES:
        return _nature(passage, owner, noun, [child for child in noun.children if child.dep == "amod"])
    statement = _belonging(passage, noun)
    if statement is None or passage.speech(noun) or not passage.is_unrivalled(owner):
        return []
    # A misread "her daughter" gives a girl a child, so only siblings rest on a pronoun.
    if statement.category is Category.KINSHIP and not (passage.is_name(owner) or noun.lemma in _SIBLINGS):
        return []
    if not passage.memory.is_new(who, statement):
        return []
    return [Finding(who, owner, statement, passage.entity(noun, EntityType.ITEM))]


def _belonging(passage: Passage, noun: Token) -> Statement | None:
    item = passage.entity(noun, EntityType.ITEM) if passage.is_name(noun) else None
    if item and not noun.text.islower():
        return Statement(f"owns {passage.name(item, noun)}", Category.POSSESSION, Attribute.OWNS)
    word = bond_word(passage, noun)
    if (
        passage.word(noun, 1) == "-"
        or noun.child("conj")
        or any(child.lower in _UNREAL for child in noun.children)
    ):
        return None
    kind = [child.lower for child in noun.children if child.dep == "compound" and child.text.islower()]
    thing = " ".join([*kind, whole_word(passage, noun)])
    if noun.tag != "NNS":
        thing = with_article(thing)
    if noun.lower in _GARMENTS and (cut := [c.lower for c in noun.children if c.lower in _CUTS]):
        thing = " ".join([*cut, noun.lower])
        return Statement(f"wears {thing if noun.tag == 'NNS' else with_article(thing)}", Category.LOOKS)
    if noun.lower in EYEWEAR:
        return Statement(f"wears {thing}", Category.LOOKS)
    if noun.lower in _INHUMAN_PARTS:
        return Statement(f"has {thing}", Category.LOOKS)
    if (
        word in _TELLING_KIN
        and not noun.child("appos")
        and not passage.mention(noun)
        and noun.dep not in ("attr", "poss", "oprd")
    ):
        return Statement(f"has {thing}", Category.KINSHIP)
    if noun.lower in BELONGINGS or (item and noun.lemma not in _TOO_COMMON | ON_THE_PERSON):
        return Statement(f"has {thing}", Category.POSSESSION, Attribute.OWNS)
    return None


def feature_described(passage: Passage, verb: Token) -> list[Finding]:
    """What "her eyes were green" and "her temper was mild" say of her."""
    noun = subject_of(verb) if verb.lemma == "be" else None
    owner = noun and noun.child("poss")
    first = verb.child("acomp", "attr")
    who = passage.character(owner)
    if noun is None or owner is None or who is None or first is None:
        return []
    if first.lower in ("colour", "color") and (shade := owner_of(first)):
        first = shade
    if verb.child("neg", "aux") or first.child("prep", "xcomp", "ccomp", "advcl") or verb.child("prep"):
        return []
    if noun.lower in NATURES:
        return _nature(passage, owner, noun, list(conjuncts(first)))
    return [Finding(who, owner, found) for found in feature(passage, noun, who, list(conjuncts(first)))]


def marked(passage: Passage, noun: Token) -> list[Finding]:
    """Whose face it is in "a scar ran across his cheek", and whose eyes in "looked up with green eyes"."""
    if noun.lower == "eyes" and noun.head.lower == "with" and noun.head.head.lemma in _LOOKING:
        owner = subject_of(noun.head.head)
        who = passage.character(owner)
        return [Finding(who, owner, look) for look in feature(passage, noun, who)] if who and owner else []
    if noun.lower not in ("scar", "tattoo", "birthmark") or noun.dep not in ("nsubj", "attr", "pobj"):
        return []
    for part in (word for word in passage.run(noun) if 0 < word.index - noun.index < _MARK_REACH):
        owner = part.child("poss")
        if owner and part.lower in _BODY and (who := passage.character(owner)):
            side = passage.word(part, -1)
            where = f"{side} {part.lower}" if side in ("left", "right") else part.lower
            return [Finding(who, owner, Statement(f"has a {noun.lower} on the {where}", Category.LOOKS))]
    return []


def _nature(passage: Passage, owner: Token, noun: Token, adjectives: list[Token]) -> list[Finding]:
    who = passage.character(owner)
    kept = [
        whole_word(passage, word)
        for word in adjectives
        if word.tag == "JJ" and word.lower not in _UNTELLING and not word.child("neg", "nsubj")
    ]
    if who is None or not kept or noun.child("prep"):
        return []
    text = f"{', '.join(kept)} {noun.lower}"
    statement = Statement(f"has {text if noun.tag == 'NNS' else with_article(text)}", Category.TRAIT)
    return [Finding(who, owner, statement)]
