"""Illness, injury and the law: "fell ill", "sprained her ankle", "after his imprisonment"."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding
from kg.reading.claims.granted import is_granted
from kg.reading.claims.passage import Passage
from kg.reading.claims.verbs import past
from kg.reading.tokens import Token

_LIMB = r"(?:left |right )?(?:ankle|wrist|knee|shoulder|arm|leg|hand|foot|ribs?|nose|collarbone)"
_DISEASE = r"(?:cold|chill|fever|pneumonia|measles|smallpox|influenza|typhoid|plague|consumption)"
# A verb and the words after it.
_MISHAP = re.compile(
    rf"(?:(?:faint|swoon)(?= [.,;]| away| and)|fall (?:ill|sick)|lose consciousness"
    rf"|(?:sprain|twist|dislocate|fracture) (?:his|her|an?) (?:left |right )?ankle"
    rf"|(?:sprain|dislocate|fracture|injure|burn|scald) (?:his|her|an?) {_LIMB}"
    rf"|(?:catch|contract) (?:an? |the )?(?:\w+ )?{_DISEASE}"
    rf"|(?:have|suffer) an? (?:stroke|heart attack|miscarriage|seizure|breakdown)(?! of)"
    rf"|go (?:blind|deaf|bankrupt))\b"
)
_SUFFERED = re.compile(
    r"take ill|try for (?:his life|her life|murder|treason|theft)|knock (?:unconscious|senseless)"
    rf"|hit in the (?:{_LIMB}|chest|side|thigh)|(?:fire|sack|dismiss) from (?:his|her) (?:job|post)"
)
_UNDERGONE = {
    "imprisonment": "was imprisoned",
    "captivity": "was held captive",
    "arrest": "was arrested",
    "acquittal": "was acquitted",
    "banishment": "was banished",
    "exile": "was exiled",
    "expulsion": "was expelled",
    "illness": "was ill",
    "elopement": "eloped",
    "divorce": "was divorced",
    "bankruptcy": "went bankrupt",
    "coronation": "was crowned",
}


def mishap(passage: Passage, clause: Clause) -> list[Finding]:
    if not clause.happens or clause.ongoing or clause.is_plan or not passage.character(clause.subject):
        return []
    told = f"{clause.lemma} {passage.words_after(clause.verb, 4)}"
    if not (match := (_SUFFERED if clause.passive else _MISHAP).match(told)):
        return []
    verb = f"was {clause.verb.lower}" if clause.passive else past(clause.lemma)
    statement = Statement(verb + match[0].removeprefix(clause.lemma), Category.EVENT)
    return [Finding(clause.who, clause.subject, statement, visible=True)]


def undergone(passage: Passage, noun: Token) -> list[Finding]:
    text = _UNDERGONE.get(noun.lower)
    owner = noun.child("poss") if text else None
    who = passage.character(owner)
    if not (text and owner and who and passage.is_unrivalled(owner) and is_granted(passage, noun)):
        return []
    # "Demanded his arrest" and "before her coronation" look ahead. "His arrest of Tam" is Tam's.
    is_past = noun.head.lower in ("after", "since", "during", "from") or passage.word(noun, -1) == "long"
    is_past = is_past or (noun.head.lower == "of" and noun.head.head.lemma in ("year", "day", "time", "news"))
    if not is_past or passage.word(noun, 1) == "of":
        return []
    statement = Statement(text, Category.EVENT)
    return [Finding(who, owner, statement)] * passage.memory.is_new(who, statement)
