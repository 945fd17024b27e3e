"""The places in a scene that show a character to be there, arriving, leaving or dying."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from kg.model.manuscript import PARAGRAPH_BREAK
from kg.model.reading import SpeechKind
from kg.reading.discourse.phrases import People, Phrase, Role
from kg.reading.discourse.tags import Line
from kg.reading.tokens import Token


class Move(Enum):
    STAYS = auto()
    ENTERS = auto()
    LEAVES = auto()
    DIES = auto()


@dataclass(frozen=True, slots=True)
class Sighting:
    who: str
    start: int
    end: int
    move: Move = Move.STAYS
    # They do something, which a corpse or someone who has gone could not.
    active: bool = True


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These may be said of someone far away.
_STATES = _set(
    """be have live dwell own belong love like hate dislike prefer know believe want need seem remain become
    write send marry use owe deserve resemble possess work serve rule mean intend expect consider"""
)
_STILL = _set("lie hang rest float sprawl slump look stare")
_PERCEIVES = _set("see watch hear notice find spot")
_DONE_TO_THOSE_PRESENT = _set(
    """tell ask give hand show offer pass face watch kiss hug embrace touch grab push pull hit
    strike join greet interrupt follow lead help meet see find eye study answer"""
)
_AIMED_AT_THOSE_PRESENT = _set(
    "look glance stare smile grin nod glare turn say speak whisper shout wave frown bow hand give gaze talk"
)
_GOES = _set(
    """go walk run storm hurry rush step slip stride march stalk ride drive head wander dash
    limp burst come stomp"""
)
_ENTERS = _set("enter arrive appear reappear reenter join")
_LEAVES = _set("exit depart withdraw retire vanish disappear flee faint")
_KILLS = _set("kill slay murder behead execute")
_ROOMS = _set(
    """room house hall kitchen chamber study library office parlour parlor cabin hut tent shop inn tavern bar
    building garden yard cellar apartment door doorway table"""
)
# In characters of text: how long an exit may take.
_PARTING = 200
_WHEN = _set("when as while until till before after once")


def find_sightings(people: People, lines: list[Line]) -> list[Sighting]:
    found = [
        s
        for phrase in people.phrases
        if phrase.quote is None and phrase.is_sure and (s := sighting_of(people, phrase))
    ]
    for line in lines:
        speech = line.speech
        if speech.kind is SpeechKind.LETTER:
            found += [Sighting(who, speech.start, speech.end) for who in speech.hearers]
            continue
        if speech.speaker:
            found.append(Sighting(speech.speaker, speech.start, speech.end))
        if speech.kind is SpeechKind.SPOKEN and speech.addressee:
            found.append(Sighting(speech.addressee, speech.start, speech.end, active=False))
    return _exits_last(people.scene.parsed.text, sorted(found, key=lambda sighting: sighting.start))


def _exits_last(text: str, sightings: list[Sighting]) -> list[Sighting]:
    """What someone does just after their exit is part of it, and no return: "She slammed the door."."""
    kept: list[Sighting] = []
    # Where in `kept` each one's latest exit is.
    exits: dict[str, int] = {}
    for sighting in sightings:
        place = exits.get(sighting.who)
        if place is not None and sighting.start < kept[place].end:
            continue
        if place == len(kept) - 1 and _is_parting(text, kept[-1], sighting):
            kept[-1] = replace(kept[-1], end=sighting.end)
            continue
        if sighting.move in (Move.LEAVES, Move.DIES):
            exits[sighting.who] = len(kept)
        kept.append(sighting)
    return kept


def _is_parting(text: str, leaving: Sighting, then: Sighting) -> bool:
    soon = then.end - leaving.start < _PARTING and PARAGRAPH_BREAK not in text[leaving.end : then.start]
    return soon and then.move is Move.STAYS


def sighting_of(people: People, phrase: Phrase) -> Sighting | None:
    if phrase.who is None:
        return None
    token = phrase.head
    while token.dep in ("conj", "appos") and token.head.pos in ("NOUN", "PROPN", "PRON"):
        token = token.head
    start, end = people.scene.parsed.tokens[phrase.first].start, token.sentence.end
    verb = token.head.head if token.dep in ("pobj", "poss") else token.head
    if not _happens_now(people, verb):
        return None
    if (
        phrase.role is Role.AGENT
        and verb.lemma not in _STATES
        and token.head.lemma not in ("word", "thought")
    ):
        return Sighting(phrase.who, start, end, active=False)
    if phrase.role is Role.SUBJECT:
        move = _move(verb, token)
        if move is Move.STAYS and verb.lemma in _STATES and not _is_placed(verb):
            return None
        active = token.dep != "nsubjpass" and verb.lemma not in _STILL | _STATES
        return Sighting(phrase.who, start, end, move, active or move is Move.ENTERS)
    if phrase.role is Role.OBJECT and verb.lemma in _KILLS:
        return Sighting(phrase.who, start, end, Move.DIES)
    reached = _DONE_TO_THOSE_PRESENT if phrase.role is Role.OBJECT else _AIMED_AT_THOSE_PRESENT
    aimed = phrase.role is Role.OBJECT or (
        token.dep == "pobj" and token.head.lower in ("at", "to", "towards")
    )
    return Sighting(phrase.who, start, end, active=False) if aimed and verb.lemma in reached else None


def _happens_now(people: People, verb: Token) -> bool:
    """It is no memory, wish, denial or report."""
    while verb.index not in people.scene.speech_at:
        for child in verb.children:
            recalled = child.dep == "aux" and (
                child.lemma == "have" or child.lower == "'d" or child.tag == "MD"
            )
            if recalled or child.dep == "neg" or (child.dep == "mark" and child.lower not in _WHEN):
                return False
        if verb.head is verb or (verb.dep == "conj" and verb.child("nsubj", "nsubjpass")):
            return True
        if verb.dep == "ccomp" and verb.index < verb.head.index:
            return True
        if verb.dep not in ("conj", "advcl", "dep") and not (
            verb.dep == "ccomp" and verb.head.lemma in _PERCEIVES
        ):
            return False
        verb = verb.head
    return True


def _is_placed(verb: Token) -> bool:
    """ "Ann was there", "Ann was in the kitchen", "Ann was silent"."""
    if verb.lemma not in ("be", "remain"):
        return False
    inside = (p.child("pobj") for p in verb.children if p.lower in ("in", "at", "by"))
    said = any(
        child.lower in ("there", "here", "silent", "present") and child.dep != "expl"
        for child in verb.children
    )
    return said or any(place and place.lower in _ROOMS for place in inside)


def _move(verb: Token, subject: Token) -> Move:
    """The last of the moves that this subject makes: "Ann rose, bowed and left."."""
    move = Move.STAYS
    verbs = [verb]
    for current in verbs:
        verbs += [c for c in current.children if c.dep == "conj" and not c.child("nsubj", "nsubjpass", "neg")]
        made = _move_by(current, passive=subject.dep == "nsubjpass")
        move = move if made is Move.STAYS else made
    return move


def _move_by(verb: Token, *, passive: bool) -> Move:
    lemma, thing = verb.lemma, verb.child("dobj")
    ways = {child.lower for child in verb.children if child.dep in ("prt", "advmod", "acomp", "oprd")}
    paths = {child.lower: child.child("pobj") for child in verb.children if child.dep == "prep"}
    if lemma in ("die", "perish") or "dead" in ways or (passive and lemma in _KILLS):
        return Move.DIES
    if lemma in ("leave", "quit") and not passive:
        leaves = (
            thing is None or thing.lower in _ROOMS or not (paths or ways or verb.child("dative", "advcl"))
        )
        return Move.LEAVES if leaves else Move.STAYS
    if lemma in _LEAVES or (lemma == "fall" and "asleep" in ways) or (lemma == "go" and verb.tag == "VBN"):
        return Move.LEAVES
    if lemma in _ENTERS or (lemma in ("come", "return") and not thing and "out" not in ways):
        return Move.ENTERS
    if lemma not in _GOES:
        return Move.STAYS
    if ways & {"out", "away", "off", "home", "upstairs", "downstairs", "outside"} or "out" in paths:
        return Move.LEAVES
    if (goal := paths.get("to")) and goal.lower in ("bed", "sleep"):
        return Move.LEAVES
    return Move.ENTERS if ways & {"in", "inside"} or {"in", "into"} & paths.keys() else Move.STAYS
