"""Where characters and items are, and who holds what."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, happening
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.words import words
from kg.reading.tokens import Token

UNKNOWN = "unknown"

_GOING = words("""
    go come move travel journey walk run hurry rush return ride drive fly sail step climb wander stroll
    stride creep slip sneak crawl flee retire withdraw march dash burst storm stumble limp race get proceed
    retreat
""")
_STAYING = words("be sit stand lie stay remain wait sleep arrive land appear kneel stop wake hide dine")
_ENTERING = words("enter reach")
_LEAVING = words("leave exit quit flee depart")
_TAKING = words(
    "take get grab seize snatch steal carry hold draw lift fetch receive pocket clutch retrieve pick"
)
_GIVING = words("give hand pass lend return toss")
_PUTTING = words(
    "put place move hide set lay drop leave slip tuck stow lock throw return bury thrust push shove"
)
_DROPPING = words("drop discard leave lose abandon")
STATE_VERBS = _GOING | _STAYING | _ENTERING | _LEAVING | _TAKING | _GIVING | _PUTTING | _DROPPING

_HABITUALLY = words("sometimes often usually always generally frequently seldom occasionally")
_INSIDE = ("in", "inside", "at", "within", "aboard")
_CONTAINED = ("in", "into", "inside", "on", "onto", "upon", "under", "beneath", "behind", "to", "at")


def whereabouts(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.lemma not in STATE_VERBS or not clause.happens or clause.relative:
        return []
    if clause.adverbs & _HABITUALLY or (clause.is_plan and clause.lemma not in _STAYING | {"carry", "hold"}):
        return []
    kind = passage.entities[clause.who].type
    if clause.time is Time.BEFORE:
        return _past_journey(passage, clause) if kind is EntityType.CHARACTER else []
    if kind is EntityType.ITEM:
        return _item_as_subject(passage, clause)
    if kind is not EntityType.CHARACTER:
        return []
    objects = conjuncts(clause.object) if clause.object else ()
    handled = [
        finding
        for noun in objects
        if (item := passage.entity(noun, EntityType.ITEM))
        for finding in _handling(passage, clause, item, noun)
    ]
    return handled or ([] if clause.passive else _movement(passage, clause))


def _destination(passage: Passage, clause: Clause) -> tuple[str, Token] | None:
    """The place where the subject is after the clause, and whether in it or at it."""
    options: list[tuple[str, Token]] = []
    if clause.object:
        options = [("in", clause.object)] if clause.lemma in _ENTERING else []
    elif clause.lemma in _GOING and not clause.ongoing:
        options = [("in", noun) for word, noun in clause.phrases if word in ("to", "into", "inside")]
    elif clause.lemma in _STAYING and not (clause.lemma == "be" and clause.verb.child("attr", "acomp")):
        options = [("at" if word == "at" else "in", noun) for word, noun in clause.phrases if word in _INSIDE]
    return next((option for option in options if passage.entity(option[1], EntityType.LOCATION)), None)


def _movement(passage: Passage, clause: Clause) -> list[Finding]:
    if destination := _destination(passage, clause):
        return _placed(passage, clause.who, clause.subject, *destination)
    noun = clause.object if clause.lemma in _LEAVING else None
    if clause.object is None and clause.lemma in _GOING:
        noun = clause.noun_after("out of")
    place = passage.entity(noun, EntityType.LOCATION)
    if noun is None or place is None or clause.ongoing or not (name := passage.name(place, noun)):
        return []
    return [Finding(clause.who, clause.subject, _location(f"has left {name}", UNKNOWN), place, visible=True)]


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


def _item_as_subject(passage: Passage, clause: Clause) -> list[Finding]:
    is_put = clause.passive and clause.lemma in _PUTTING
    if is_put or (clause.lemma in ("be", "lie", "sit", "stand", "remain") and not clause.verb.child("attr")):
        return _stored(passage, clause, clause.who, clause.subject)
    if clause.passive and clause.lemma in _GIVING | _TAKING:
        holder = clause.noun_after("to" if clause.lemma in _GIVING else "by")
        return held(passage, clause.who, clause.subject, holder)
    return []


def _handling(passage: Passage, clause: Clause, item: str, noun: Token) -> list[Finding]:
    lemma = clause.lemma
    if clause.passive:
        return held(passage, item, noun, clause.subject) if lemma in _GIVING else []
    if lemma in _GIVING:
        receiver = clause.noun_after("to") or clause.verb.child("dative")
        if passage.character(receiver):
            return held(passage, item, noun, receiver, clause.who)
    if lemma in _PUTTING and (stored := _stored(passage, clause, item, noun, clause.who)):
        return stored
    if lemma in _DROPPING or (lemma in _PUTTING and "down" in clause.adverbs):
        return _dropped(passage, clause, item, noun)
    if lemma in _TAKING and "off" not in clause.adverbs:
        return held(passage, item, noun, clause.subject, clause.who)
    return []


def _stored(
    passage: Passage, clause: Clause, item: str, token: Token, actor: str | None = None
) -> list[Finding]:
    # The parser may hang "to the box" on the object.
    hung = [
        (c.lower, noun) for c in token.children if actor and c.dep == "prep" and (noun := c.child("pobj"))
    ]
    for preposition, noun in clause.phrases + hung:
        if preposition in _CONTAINED and passage.entity(noun, EntityType.LOCATION, EntityType.ITEM):
            shown = {"into": "in", "to": "in", "onto": "on", "upon": "on"}.get(preposition, preposition)
            return _placed(passage, item, token, shown, noun, actor)
    return []


def _placed(
    passage: Passage, subject: str, token: Token, preposition: str, noun: Token, actor: str | None = None
) -> list[Finding]:
    place = passage.entity(noun)
    if place is None or place == subject or not (name := passage.name(place, noun)):
        return []
    return [Finding(subject, token, _location(f"is {preposition} {name}"), place, visible=True, actor=actor)]


def _dropped(passage: Passage, clause: Clause, item: str, noun: Token) -> list[Finding]:
    place = passage.places.get(clause.who) if clause.lemma != "lose" else None
    if place and (name := passage.name(place, noun)):
        return [Finding(item, noun, _location(f"is in {name}"), place, visible=True, actor=clause.who)]
    if holder := passage.name(clause.who, clause.subject):
        statement = _location(f"is no longer held by {holder}", UNKNOWN)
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


def _location(text: str, value: str | None = None) -> Statement:
    return Statement(text, Category.WHEREABOUTS, Attribute.LOCATION, value)
