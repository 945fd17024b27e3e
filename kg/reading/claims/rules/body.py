"""Looks and nature, told through a part of someone: "her red hair", "his voice was deep"."""

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.clauses import Clause, is_negated, modal_of, subject_of
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.rules.bonds import owner_of
from kg.reading.claims.rules.looks import feature, handed, is_feature, part_in, whole_word
from kg.reading.claims.wording import with_article
from kg.reading.claims.words import COLOURS, NATURES, PEOPLE, ROLES, TRAITS, words
from kg.reading.tokens import Token

_MARK_REACH = 10
_LOOKING = words("look gaze stare regard watch study peer glare fix pin survey")
_BODY = words(
    "face cheek brow forehead eyebrow temple chin jaw lip neck throat shoulder arm wrist hand palm chest"
)
_UNTELLING = words("""
    own other usual real true whole same such very present former natural general up different better
""")
_HUES = words("colour color shade hue")
_SHINING = words("shine gleam glint glitter sparkle")
_CHARACTER = words("character mind heart")
_HANDIWORK = words("write draw sign paint sew fence")
_STRONGER_HAND = words("dominant writing stronger")


def bodily(passage: Passage, noun: Token) -> list[Finding]:
    """What a phrase takes for granted: "her red hair", "her eyes, green as glass", "his mild temper"."""
    if noun.lower in NATURES:
        return _nature(passage, noun, [child for child in noun.children if child.dep == "amod"])
    owner = _bearer(passage, noun) if is_feature(noun) else None
    who = passage.character(owner)
    if owner is None or who is None:
        return []
    parts = (part for part in conjuncts(noun) if part is noun or not part.child("poss", "det"))
    looks = [look for part in parts for look in feature(passage, part, who)]
    # "The green of her eyes"
    if noun.head.lower == "of" and noun.head.head.lower in COLOURS and noun.head.head.child("det"):
        looks += feature(passage, noun, who, [noun.head.head])
    return [Finding(who, owner, look) for look in looks]


def _bearer(passage: Passage, noun: Token) -> Token | None:
    whole = noun.head.head if noun.dep == "pobj" and part_in(noun.head.head) is noun else noun
    owner = noun.child("poss") or (owner_of(noun) if whole is noun else whole.child("poss"))
    if owner is not None:
        named = passage.tokens[owner.index - 1 - (passage.word(owner, -1) == ",")]
        return named if owner.lower == "whose" else owner
    if noun is not whole and whole.dep == "dobj":
        # "Pushed a strand of red hair from her face"
        faces = (w for w in whole.head.subtree() if w.lower in ("face", "eyes", "ear", "forehead", "brow"))
        return next((face.child("poss") for face in faces), None)
    verb = noun.head.head if noun.head.head.pos == "VERB" else noun.head.head.head
    is_looking = noun.lower == "eyes" and noun.head.lower in ("with", "through") and verb.lemma in _LOOKING
    is_anothers = noun.head.head is not verb and noun.head.head.lower in PEOPLE | ROLES
    return subject_of(verb) if is_looking and not is_anothers and not passage.entity(noun.head.head) else None


def feature_described(passage: Passage, verb: Token) -> list[Finding]:
    """What "her eyes were green" and "her temper was mild" say of her."""
    if verb.lemma in ("go", "turn", "grow") and passage.word(verb, 1) in ("white", "grey", "gray"):
        return _greyed(passage, verb)
    noun = subject_of(verb) if verb.lemma == "be" or verb.lemma in _SHINING else None
    first = verb.child("acomp", "attr", "oprd")
    if noun is None or first is None or is_negated(verb) or modal_of(verb):
        return []
    if verb.child("aux") and passage.word(verb, -1) != "always":
        return []
    if first.lower in _HUES and (shade := owner_of(first)):
        first = shade
    # "White with flour" and "black in the lamplight" do not last.
    phrases = [child for child in (*verb.children, *first.children) if child.dep == "prep"]
    if any(word.lower not in ("as", "like", "of") for word in phrases) or first.child("xcomp", "ccomp"):
        return []
    if noun.lower in NATURES | _CHARACTER:
        return [] if phrases or first.child("advcl") else _nature(passage, noun, list(conjuncts(first)))
    owner = _bearer(passage, noun)
    who = passage.character(owner)
    if owner is None or who is None:
        return []
    adjectives = [word for word in conjuncts(first) if not word.child("nsubj", "neg")]
    looks = feature(passage, noun, who, adjectives) if adjectives else []
    return [Finding(who, owner, look) for look in looks]


def _greyed(passage: Passage, verb: Token) -> list[Finding]:
    """A change that the text owns to is no slip, so it is not given as the hair's one colour."""
    noun = subject_of(verb)
    owner = noun.child("poss") if noun and noun.lower == "hair" else None
    who = passage.character(owner)
    if owner is None or who is None or is_negated(verb) or modal_of(verb):
        return []
    return [
        Finding(who, owner, Statement(f"has hair that has turned {passage.word(verb, 1)}", Category.LOOKS))
    ]


def marked(passage: Passage, noun: Token) -> list[Finding]:
    """Whose face it is in "a scar ran across his cheek"."""
    if noun.lower not in ("scar", "tattoo", "birthmark") or noun.dep not in ("nsubj", "attr", "pobj"):
        return []
    for part in (word for word in passage.run(noun) if 0 < word.index - noun.index < _MARK_REACH):
        owner = part.child("poss")
        if owner and part.lower in _BODY and (who := passage.character(owner)):
            side = passage.word(part, -1)
            where = f"{side} {part.lower}" if side in ("left", "right") else part.lower
            return [Finding(who, owner, Statement(f"has a {noun.lower} on the {where}", Category.LOOKS))]
    return []


def handedness(passage: Passage, clause: Clause) -> list[Finding]:
    """Someone writes with their stronger hand, whatever they may hold or wave with the other."""
    if not clause.happens or not passage.character(clause.subject):
        return []
    for side in (word for word in clause.verb.subtree() if word.lower in ("left", "right")):
        is_hand = passage.word(side, 1) == "hand" and passage.word(side, -1) in ("his", "her", "my")
        is_used = clause.lemma in _HANDIWORK and (
            passage.word(side, 2) == "handed" or (is_hand and passage.word(side, -2) == "with")
        )
        is_preferred = is_hand and (
            clause.lemma in ("favour", "favor")
            or (clause.lemma == "use" and "always" in clause.adverbs)
            or not _STRONGER_HAND.isdisjoint(passage.words_after(side, 5).split())
        )
        if is_used or is_preferred:
            return [Finding(clause.who, clause.subject, handed(side.lower))]
    return []


def _nature(passage: Passage, noun: Token, adjectives: list[Token]) -> list[Finding]:
    owner = noun.child("poss")
    who = passage.character(owner)
    kept = [
        whole_word(passage, word)
        for word in adjectives
        if word.tag == "JJ"
        and word.lower not in _UNTELLING
        and not word.child("neg", "nsubj")
        and passage.word(word, -1) != "more"
        if noun.lower in NATURES or word.lower in TRAITS
    ]
    if owner is None or who is None or not kept or noun.child("prep"):
        return []
    text = f"{', '.join(kept)} {noun.lower}"
    statement = Statement(f"has {text if noun.tag == 'NNS' else with_article(text)}", Category.TRAIT)
    return [Finding(who, owner, statement)]
