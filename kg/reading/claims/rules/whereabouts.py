"""Where characters and items are, and who holds what."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time
from kg.reading.claims.finding import Finding, happening
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.verbs import past
from kg.reading.claims.words import ON_THE_PERSON, words
from kg.reading.tokens import Token

UNKNOWN = "unknown"

_GOING = words("""
    go come move travel journey walk run hurry rush return ride drive fly sail step climb wander stroll
    stride creep slip sneak crawl flee retire withdraw march dash burst storm stumble limp race get proceed
    retreat
""")
_STAYING = words(
    "be sit stand lie stay remain wait sleep arrive land appear kneel stop wake hide dine pause halt linger alight settle"
)
_ENTERING = words("enter reach visit board")
_LEAVING = words("leave exit quit flee depart")
_TAKING = words(
    "take get grab seize snatch steal carry hold draw lift fetch receive pocket clutch retrieve pick"
    " accept wrest wrench pry pluck grasp recover reclaim confiscate buy inherit pull unhook scoop keep"
)
_GIVING = words(
    "give hand pass lend return toss surrender entrust sell deliver bequeath present yield throw slip"
)
_PUTTING = words(
    "put place move hide set lay drop leave slip tuck stow lock throw return bury thrust push shove press"
    " hang fling hurl cast stuff"
)
_DROPPING = words("drop discard leave lose abandon")
STATE_VERBS = _GOING | _STAYING | _ENTERING | _LEAVING | _TAKING | _GIVING | _PUTTING | _DROPPING

_GRIP = words("arm palm lap fist finger neck keeping possession")
_DEPTHS = words("sea ocean river lake well harbour harbor water wave chasm abyss canal pond")
_HABITUALLY = words("sometimes often usually always generally frequently seldom occasionally")
_RESTING = words("be lie sit stand remain hang rest")
_ESCORTING = words("take lead follow bring accompany escort drag")
_MEETING = words("find meet join")
_CONFINING = words("lock imprison confine take bring carry lead drag throw")
_REMOTE = words("think dream talk look stare point expect live")
_INTO = ("to", "into", "inside")
_INSIDE = ("in", "inside", "at", "within", "aboard")
_CONTAINED = ("in", "into", "inside", "on", "onto", "upon", "under", "beneath", "behind", "to", "at")


def whereabouts(passage: Passage, clause: Clause) -> list[Finding]:
    if not clause.happens or clause.relative or clause.adverbs & _HABITUALLY:
        return []
    if any(word.lower in ("every", "each") for child in clause.verb.children for word in child.children):
        return []
    if clause.is_plan and clause.lemma not in _STAYING | {"carry", "hold", "hang"}:
        return []
    kind = passage.entities[clause.who].type
    if clause.time is Time.BEFORE:
        return _past_journey(passage, clause) if kind is EntityType.CHARACTER else []
    if kind is EntityType.ITEM:
        return _item_as_subject(passage, clause)
    if kind is not EntityType.CHARACTER:
        return []
    found = _movement(passage, clause)
    for noun in conjuncts(clause.object) if clause.object else ():
        if item := passage.entity(noun, EntityType.ITEM):
            found += _handling(passage, clause, item, noun)
        elif (who := passage.character(noun)) and (destination := _where_met(passage, clause)):
            found += _placed(passage, clause.who, clause.subject, *destination)
            found += _placed(passage, who, noun, *destination)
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
    for word, noun in _phrases(clause):
        if word in prepositions and (place := passage.entity(noun, EntityType.LOCATION)):
            return {"to": passage.preposition(place), "at": "at", "aboard": "aboard"}.get(word, "in"), noun
    return None


def _phrases(clause: Clause) -> list[tuple[str, Token]]:
    """The verb's phrases, and those that the parser may have hung on its object instead."""
    children = clause.object.children if clause.object else []
    return clause.phrases + [
        (c.lower, noun) for c in children if c.dep == "prep" and (noun := c.child("pobj"))
    ]


def _movement(passage: Passage, clause: Clause) -> list[Finding]:
    if destination := _destination(passage, clause):
        return _placed(passage, clause.who, clause.subject, *destination)
    if clause.passive:
        return []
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
    if passage.words_after(clause.verb, 1) in ("missing", "gone") or clause.verb.lower in (
        "gone",
        "missing",
        "vanished",
    ):
        return [Finding(clause.who, clause.subject, _location("is missing", UNKNOWN), visible=True)]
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


def _handling(passage: Passage, clause: Clause, item: str, noun: Token) -> list[Finding]:
    lemma = clause.lemma
    if clause.passive:
        return held(passage, item, noun, clause.subject) if lemma in _GIVING else []
    if lost := _lost(passage, clause, item, noun):
        return lost
    if lemma in _GIVING or (lemma == "leave" and clause.noun_after("with")):
        receivers = (
            noun for word, noun in _phrases(clause) if word == ("with" if lemma == "leave" else "to")
        )
        receiver = next(receivers, None) or clause.verb.child("dative")
        if passage.character(receiver):
            return held(passage, item, noun, receiver, clause.who)
    if (lemma in _PUTTING or lemma == "find") and (
        stored := _stored(passage, clause, item, noun, clause.who)
    ):
        return stored
    surface = next((noun for word, noun in _phrases(clause) if word in ("on", "onto", "upon")), None)
    is_set_down = "down" in clause.adverbs or (surface is not None and surface.child("det") is not None)
    if lemma in _DROPPING or (lemma in _PUTTING and is_set_down):
        return _dropped(passage, clause, item, noun)
    if lemma in _TAKING and "off" not in clause.adverbs:
        return held(passage, item, noun, clause.subject, clause.who)
    return []


def _lost(passage: Passage, clause: Clause, item: str, token: Token) -> list[Finding]:
    """Thrown into the sea, or given away to nobody in particular."""
    actor = passage.character(clause.subject)
    depth = next((noun for word, noun in _phrases(clause) if word in ("into", "in", "down", "to")), None)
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
    return [Finding(item, token, _location(text, UNKNOWN), visible=True, actor=actor)]


def _stored(
    passage: Passage, clause: Clause, item: str, token: Token, actor: str | None = None
) -> list[Finding]:
    for preposition, noun in _phrases(clause):
        if preposition not in _CONTAINED:
            continue
        if noun.lemma in ON_THE_PERSON | _GRIP and passage.character(owner := noun.child("poss")):
            return held(passage, item, token, owner, actor)
        if passage.entity(noun, EntityType.LOCATION, EntityType.ITEM):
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
