"""Arrivals and departures at named places. Whereabouts are replaced by the next move, but these stay."""

from kg.model.reading import Statement
from kg.model.vocabulary import Category, EntityType
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding
from kg.reading.claims.granted import is_granted
from kg.reading.claims.passage import Passage
from kg.reading.tokens import Token

# By the verb or noun and its preposition. Plain "went to" is as often a step down the road.
_JOURNEYS = {
    (word, preposition): wording or f"arrived {preposition}"
    for wording, heads, prepositions in (
        ("", "arrive arrival", "at in"),
        ("left for", "leave depart departure set start sail embark", "for"),
        ("travelled to", "travel journey voyage trip", "to"),
        ("moved to", "removal relocate", "to"),
        ("fled to", "flee", "to"),
        ("visited", "visit", "to"),
        ("stayed at", "stay", "at"),
        ("returned from", "return", "from"),
    )
    for word in heads.split()
    for preposition in prepositions.split()
}
_WORDS = frozenset(word for word, _ in _JOURNEYS)


def journeyed(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.lemma not in _WORDS or clause.relative or passage.speech(clause.verb):
        return []
    if not clause.happens or clause.passive or clause.ongoing:
        return []
    if clause.object and not (clause.lemma == "leave" and passage.entity(clause.object, EntityType.LOCATION)):
        return []
    return _journey(passage, clause.subject, clause.lemma, clause.phrases)


def journey(passage: Passage, noun: Token) -> list[Finding]:
    """What "after her arrival in Karn" takes for granted."""
    owner = noun.child("poss") if noun.lower in _WORDS else None
    # A journey that is only spoken of may still be to come.
    is_past = noun.lower == "arrival" or noun.head.lower in ("after", "since", "during", "on", "from")
    if owner is None or not is_past or noun.child("amod") or not is_granted(passage, noun):
        return []
    phrases = [(child.lower, place) for child in noun.children if (place := child.child("pobj"))]
    return _journey(passage, owner, noun.lower, phrases)


def _journey(passage: Passage, person: Token, word: str, phrases: list[tuple[str, Token]]) -> list[Finding]:
    who = passage.character(person)
    for preposition, noun in phrases:
        wording, place = _JOURNEYS.get((word, preposition)), passage.entity(noun, EntityType.LOCATION)
        if who and wording and place and noun.text.istitle() and (name := passage.name(place, noun)):
            is_first = passage.memory.is_new(who, Statement(f"{wording.split()[0]} {place}"))
            return [Finding(who, person, Statement(f"{wording} {name}", Category.EVENT), place)] * is_first
    return []
