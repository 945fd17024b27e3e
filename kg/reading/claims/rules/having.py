"""What a character has or wears, where it lasts: belongings, relatives, gifts and features."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding, holding
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.rules.items import held
from kg.reading.claims.rules.looks import feature, is_feature, part_in, whole_word
from kg.reading.claims.wording import holding_verb, is_former, phrase
from kg.reading.claims.words import BELONGINGS, EYEWEAR, HOMES, KIN, NATURES, USUALLY, words
from kg.reading.tokens import Token

_BELONGINGS = HOMES - {"room"} | BELONGINGS | words("fortune income property pounds")
_GIFTS = words("talent gift knack aptitude genius skill")
_WAYS = NATURES | words("""
    habit reputation passion weakness accent lisp stammer voice mind heart imagination memory tongue horror
    spirits sense charm manner wit conscience
""")
_LEANINGS = words("""
    propensity fondness dislike hatred contempt respect love regard leaning susceptibility aversion partiality
    predilection penchant antipathy distaste
""")
_SENSES = words("humour humor duty honour honor justice direction good common")
_BENTS = words("turn taste ear head eye flair")
_APPEARANCES = words("countenance face figure complexion features eyes hair nose chin brow teeth jaw skin")


def having(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.object is None or clause.has("xcomp", "ccomp", "prt") or clause.negated:
        return []
    if clause.lemma == "wear":
        return _wearing(passage, clause, clause.object)
    nouns = (
        part_in(noun) for noun in conjuncts(clause.object) if not noun.child("poss") or _is_inherited(noun)
    )
    return [finding for noun in nouns for finding in _had(passage, clause, noun)]


def _is_inherited(noun: Token) -> bool:
    """As in "had her mother's green eyes"."""
    owner = noun.child("poss")
    return owner is not None and owner.lower in KIN and is_feature(noun) and noun.child("amod") is not None


def _wearing(passage: Passage, clause: Clause, noun: Token) -> list[Finding]:
    is_usual = bool(USUALLY & clause.adverbs) or whole_word(passage, noun) in EYEWEAR | {"wig"}
    return holding(passage, clause, Category.LOOKS) if is_usual and not noun.child("poss") else []


def _had(passage: Passage, clause: Clause, noun: Token) -> list[Finding]:
    former = is_former(clause)
    if noun.lemma in ("scar", "tattoo", "birthmark") and clause.phrases:
        return holding(passage, clause, Category.LOOKS)
    if is_feature(noun) and not former and (looks := feature(passage, noun, clause.who)):
        return [Finding(clause.who, clause.subject, look) for look in looks]
    item = passage.entity(noun, EntityType.ITEM)
    lacks = _is_lacking(noun)
    if lacks and passage.word(noun, 1).isalpha() and not noun.child("prep", "cc"):
        return []
    # The "no" of "no brothers or sisters" denies both.
    shares_denial = noun.dep == "conj" and passage.word(noun, -1) in ("or", "nor") and _is_lacking(noun.head)
    lacks = lacks or shares_denial
    if item and clause.lemma == "have" and not (former or lacks):
        return held(passage, item, noun, clause.subject)
    category = Category.POSSESSION if clause.lemma == "own" else _kind_had(noun)
    text = phrase(passage, noun, clause.who, without=("conj", "cc"))
    if category is None or text is None or text == noun.lemma or noun.child("acl"):
        return []
    if any(word.tag == "TO" and word.head.pos == "VERB" for word in noun.subtree()) and noun.lemma in KIN:
        return []
    if noun.lower == "memory" and any(child.lower == "of" for child in noun.children):
        return []
    # "Had bigger eyes than Tam" and "a dislike of those who did" lean on their context.
    compares = noun.lemma not in KIN and any(word.tag == "JJR" for word in noun.subtree())
    if compares or any(word.dep == "relcl" and word.text in text.split() for word in noun.subtree()):
        return []
    attribute = Attribute.OWNS if category is Category.POSSESSION and not lacks else None
    text = f"no {text}" if shares_denial else text
    statement = Statement(f"{holding_verb(clause)} {text}", category, attribute, former=former)
    return [Finding(clause.who, clause.subject, statement, passage.entity(noun))]


def _is_lacking(noun: Token) -> bool:
    return any(child.lower in ("no", "neither", "not") for child in noun.children)


def _kind_had(noun: Token) -> Category | None:
    if noun.lemma in _BELONGINGS:
        return Category.POSSESSION
    if noun.lower in ("degree", "doctorate", "diploma") and any(c.lower == "in" for c in noun.children):
        return Category.ROLE
    if noun.lower == "crush" and noun.child("prep"):
        return Category.RELATIONSHIP
    if noun.lower == "kids" or (noun.lower == "family" and noun.child("amod")):
        return Category.KINSHIP
    if noun.lemma in KIN and (noun.lemma not in ("mother", "father") or noun.child("amod")):
        return Category.KINSHIP
    is_for = any(child.lower == "for" for child in noun.children)
    if (noun.lemma in _GIFTS and noun.child("prep", "amod")) or (noun.lemma in _BENTS and is_for):
        return Category.ABILITY
    if noun.lower == "sense" and not any(word.lower in _SENSES for word in noun.subtree()):
        return None
    if noun.lower in _LEANINGS and not noun.child("prep"):
        return None
    if (
        noun.lower in _WAYS | _LEANINGS
        and noun.child("prep", "amod")
        and (noun.lower in _LEANINGS or not any(c.lower == "to" for c in noun.children))
    ):
        return Category.TRAIT
    return Category.LOOKS if noun.lower in _APPEARANCES and noun.child("amod") else None
