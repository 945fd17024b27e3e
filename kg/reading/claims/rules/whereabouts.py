"""Where characters are, and what they do with the items at hand."""

from kg.model.vocabulary import EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, happening
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.rules.items import (
    HANDLING,
    UNKNOWN,
    handling,
    item_as_subject,
    location,
    long_gone,
    placed,
)
from kg.reading.claims.words import words
from kg.reading.tokens import Token

_GOING = words("""
    go come move travel journey walk run hurry rush return ride drive fly sail step climb wander stroll
    stride creep slip sneak crawl flee retire withdraw march dash burst storm stumble limp race get proceed
    retreat
""")
_STAYING = words("""
    be sit stand lie stay remain wait sleep arrive land appear kneel stop wake hide dine pause halt linger
    alight settle
""")
_ENTERING = words("enter reach visit board")
_LEAVING = words("leave exit quit flee depart")
STATE_VERBS = _GOING | _STAYING | _ENTERING | _LEAVING | HANDLING

_HABITUALLY = words("sometimes often usually always generally frequently seldom occasionally")
_ESCORTING = words("take lead follow bring accompany escort drag")
_MEETING = words("find meet join")
_CONFINING = words("lock imprison confine take bring carry lead drag throw")
_REMOTE = words("think dream talk look stare point expect live")
_INTO = ("to", "into", "inside")
_INSIDE = ("in", "inside", "at", "within", "aboard")


def whereabouts(passage: Passage, clause: Clause) -> list[Finding]:
    if not clause.happens or clause.relative or clause.adverbs & _HABITUALLY:
        return []
    if any(word.lower in ("every", "each") for child in clause.verb.children for word in child.children):
        return []
    if clause.is_plan and clause.lemma not in _STAYING | {"carry", "hold", "hang"}:
        return []
    kind = passage.entities[clause.who].type
    if clause.time is Time.BEFORE and (gone := long_gone(passage, clause)):
        return gone
    if clause.time is Time.BEFORE:
        return _past_journey(passage, clause) if kind is EntityType.CHARACTER else []
    if kind is EntityType.ITEM:
        return item_as_subject(passage, clause)
    if kind is not EntityType.CHARACTER:
        return []
    found = _movement(passage, clause)
    for noun in conjuncts(clause.object) if clause.object else ():
        if item := passage.entity(noun, EntityType.ITEM):
            found += handling(passage, clause, item, noun)
        elif (who := passage.character(noun)) and (destination := _where_met(passage, clause)):
            found += placed(passage, clause.who, clause.subject, *destination)
            found += placed(passage, who, noun, *destination)
    return found


def _destination(passage: Passage, clause: Clause) -> tuple[str, Token] | None:
    """The place where the subject is after the clause, and whether in it or at it."""
    lemma, noun = clause.lemma, clause.object
    if clause.passive:
        return _place_after(passage, clause, _INTO + _INSIDE) if lemma in _CONFINING else None
    if noun and lemma in _ENTERING:
        place = passage.entity(noun, EntityType.LOCATION)
        return ("in" if lemma == "enter" else passage.preposition(place), noun) if place else None
    is_going = (
        lemma in _GOING if noun is None else noun.lower == "way" or (lemma, noun.pos) == ("carry", "NOUN")
    )
    if is_going and not clause.ongoing and (goal := _place_after(passage, clause, _INTO)):
        return goal
    if lemma == "be" and clause.verb.child("attr", "acomp"):
        return None
    is_busy = (
        clause.ongoing
        and lemma not in _GOING
        and lemma not in _REMOTE
        and passage.speech(clause.verb) is None
    )
    # "In the kitchen, Mara poured the tea"
    sets_scene = passage.speech(clause.verb) is None and any(
        word in _INSIDE and site.index < clause.subject.index and site.head is site.sentence.tokens[0]
        for word, site in clause.phrases
    )
    return (
        _place_after(passage, clause, _INSIDE)
        if is_busy or sets_scene or (noun is None and lemma in _STAYING)
        else None
    )


def _where_met(passage: Passage, clause: Clause) -> tuple[str, Token] | None:
    """The place where the subject and another character both are after the clause."""
    if clause.ongoing or clause.passive or clause.lemma not in _ESCORTING | _MEETING:
        return None
    return _place_after(passage, clause, _INTO if clause.lemma in _ESCORTING else _INSIDE)


def _place_after(passage: Passage, clause: Clause, prepositions: tuple[str, ...]) -> tuple[str, Token] | None:
    for word, noun in clause.all_phrases:
        if word in prepositions and (place := passage.entity(noun, EntityType.LOCATION)):
            return {"to": passage.preposition(place), "at": "at", "aboard": "aboard"}.get(word, "in"), noun
    return None


def _movement(passage: Passage, clause: Clause) -> list[Finding]:
    if destination := _destination(passage, clause):
        return placed(passage, clause.who, clause.subject, *destination)
    if clause.passive:
        return []
    noun = clause.object if clause.lemma in _LEAVING else None
    if clause.object is None and clause.lemma in _GOING:
        noun = clause.noun_after("out of")
    place = passage.entity(noun, EntityType.LOCATION)
    if noun is None or place is None or clause.ongoing or not (name := passage.name(place, noun)):
        return []
    return [Finding(clause.who, clause.subject, location(f"has left {name}", UNKNOWN), place, visible=True)]


def _past_journey(passage: Passage, clause: Clause) -> list[Finding]:
    """Backstory moves nobody, but a journey to a named place is worth keeping."""
    destination = _destination(passage, clause)
    if (
        destination is None
        or not destination[1].text.istitle()
        or clause.lemma not in _GOING
        or clause.passive
    ):
        return []
    return happening(passage, clause)
