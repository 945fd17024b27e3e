"""Who holds an item, where it is put, and how it is lost."""

from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.claims.verbs import past
from kg.reading.claims.words import ON_THE_PERSON, words
from kg.reading.tokens import Token

UNKNOWN = "unknown"

_TAKING = words("""
    take get grab seize snatch steal carry hold draw lift fetch receive pocket clutch retrieve pick accept
    wrest wrench pry pluck grasp recover reclaim confiscate buy inherit pull unhook scoop keep
""")
_GIVING = words("""
    give hand pass lend return toss surrender entrust sell deliver bequeath present yield throw slip
""")
_PUTTING = words("""
    put place move hide set lay drop leave slip tuck stow lock throw return bury thrust push shove press hang
    fling hurl cast stuff
""")
_DROPPING = words("drop discard leave lose abandon")
HANDLING = _TAKING | _GIVING | _PUTTING | _DROPPING

_GRIP = words("arm palm lap fist finger neck keeping possession")
_DEPTHS = words("sea ocean river lake well harbour harbor water wave chasm abyss canal pond")
_RESTING = words("be lie sit stand remain hang rest")
_CONTAINED = ("in", "into", "inside", "on", "onto", "upon", "under", "beneath", "behind", "to", "at")


def item_as_subject(passage: Passage, clause: Clause) -> list[Finding]:
    if passage.words_after(clause.verb, 1) in ("missing", "gone") or clause.verb.lower in (
        "gone",
        "missing",
        "vanished",
    ):
        return [Finding(clause.who, clause.subject, location("is missing", UNKNOWN), visible=True)]
    if lost := _lost(passage, clause, clause.who, clause.subject):
        return lost
    if clause.lemma == "pass" and not clause.object:
        return held(passage, clause.who, clause.subject, clause.noun_after("to"))
    is_put = clause.passive and clause.lemma in _PUTTING
    if is_put or (clause.lemma in _RESTING and not clause.verb.child("attr")):
        return _stored(passage, clause, clause.who, clause.subject)
    if clause.passive and clause.lemma in _GIVING | _TAKING:
        holder = clause.noun_after("to" if clause.lemma in _GIVING else "by")
        return held(passage, clause.who, clause.subject, holder)
    return []


def handling(passage: Passage, clause: Clause, item: str, noun: Token) -> list[Finding]:
    lemma = clause.lemma
    if clause.passive:
        return held(passage, item, noun, clause.subject) if lemma in _GIVING else []
    if lost := _lost(passage, clause, item, noun):
        return lost
    if lemma in _GIVING or (lemma == "leave" and clause.noun_after("with")):
        receivers = (
            noun for word, noun in clause.all_phrases if word == ("with" if lemma == "leave" else "to")
        )
        receiver = next(receivers, None) or clause.verb.child("dative")
        if passage.character(receiver):
            return held(passage, item, noun, receiver, clause.who)
    if (lemma in _PUTTING or lemma == "find") and (
        stored := _stored(passage, clause, item, noun, clause.who)
    ):
        return stored
    surface = next((noun for word, noun in clause.all_phrases if word in ("on", "onto", "upon")), None)
    is_set_down = "down" in clause.adverbs or (surface is not None and surface.child("det") is not None)
    if lemma in _DROPPING or (lemma in _PUTTING and is_set_down):
        return _dropped(passage, clause, item, noun)
    if lemma in _TAKING and "off" not in clause.adverbs:
        return held(passage, item, noun, clause.subject, clause.who)
    return []


def long_gone(passage: Passage, clause: Clause) -> list[Finding]:
    """Backstory hands nothing over, but what "had been sold" is still gone."""
    noun = clause.object or clause.subject
    item = passage.entity(noun, EntityType.ITEM)
    return [replace(found, visible=False) for found in _lost(passage, clause, item, noun)] if item else []


def _lost(passage: Passage, clause: Clause, item: str, token: Token) -> list[Finding]:
    """Thrown into the sea, or given away to nobody in particular."""
    actor = passage.character(clause.subject)
    depth = next((noun for word, noun in clause.all_phrases if word in ("into", "in", "down", "to")), None)
    is_cast = clause.lemma in _PUTTING | _DROPPING | {"toss", "fall", "sink"}
    if is_cast and depth and depth.lemma in _DEPTHS:
        text = f"is lost in the {depth.lower}"
    elif is_cast and "overboard" in clause.adverbs:
        text = "is lost overboard"
    elif clause.lemma in ("give", "throw") and "away" in clause.adverbs and not clause.noun_after("to"):
        text = f"has been {'given' if clause.lemma == 'give' else 'thrown'} away"
    elif clause.lemma in ("sell", "pawn") and not clause.noun_after("to") and not clause.verb.child("dative"):
        text = f"has been {past(clause.lemma)}"
    elif clause.passive and clause.lemma in ("lose", "steal") and not clause.noun_after("by"):
        text = f"is {clause.verb.lower}"
    else:
        return []
    return [Finding(item, token, location(text, UNKNOWN), visible=True, actor=actor)]


def _stored(
    passage: Passage, clause: Clause, item: str, token: Token, actor: str | None = None
) -> list[Finding]:
    for preposition, noun in clause.all_phrases:
        if preposition not in _CONTAINED:
            continue
        if noun.lemma in ON_THE_PERSON | _GRIP and passage.character(owner := noun.child("poss")):
            return held(passage, item, token, owner, actor)
        if passage.entity(noun, EntityType.LOCATION, EntityType.ITEM):
            shown = {"into": "in", "to": "in", "onto": "on", "upon": "on"}.get(preposition, preposition)
            return placed(passage, item, token, shown, noun, actor)
    return []


def placed(
    passage: Passage, subject: str, token: Token, preposition: str, noun: Token, actor: str | None = None
) -> list[Finding]:
    place = passage.entity(noun)
    if place is None or place == subject or not (name := passage.name(place, noun)):
        return []
    return [Finding(subject, token, location(f"is {preposition} {name}"), place, visible=True, actor=actor)]


def _dropped(passage: Passage, clause: Clause, item: str, noun: Token) -> list[Finding]:
    place = passage.places.get(clause.who) if clause.lemma != "lose" else None
    if place and (name := passage.name(place, noun)):
        return [Finding(item, noun, location(f"is in {name}"), place, visible=True, actor=clause.who)]
    if holder := passage.name(clause.who, clause.subject):
        statement = location(f"is no longer held by {holder}", UNKNOWN)
        return [Finding(item, noun, statement, visible=True, actor=clause.who)]
    return []


def held(
    passage: Passage, item: str, token: Token, holder: Token | None, actor: str | None = None
) -> list[Finding]:
    who = passage.character(holder)
    if holder is None or who is None or not (name := passage.name(who, holder)):
        return []
    statement = Statement(f"is held by {name}", Category.POSSESSION, Attribute.HOLDER)
    return [Finding(item, token, statement, who, visible=True, actor=actor)]


def location(text: str, value: str | None = None) -> Statement:
    return Statement(text, Category.WHEREABOUTS, Attribute.LOCATION, value)
