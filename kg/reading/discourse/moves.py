"""Read entrances and exits from verbs of motion."""

from enum import Enum, auto

from kg.reading.book import BookScene
from kg.reading.tokens import Token


class Move(Enum):
    """How a verb changes whether its subject is present."""

    STAYS = auto()
    ENTERS = auto()
    LEAVES = auto()
    DIES = auto()


# These nouns may mean any room, so they never count as a different place.
_ANY_ROOM = frozenset("room house chamber building apartment place door doorway table".split())
ROOMS = _ANY_ROOM | frozenset(
    """attic bar barn basement bathroom bedroom cabin cellar corridor courtyard garage garden hall hallway
    hut inn kitchen library lounge office pantry parlor parlour shop stable study tavern tent yard""".split()
)
_GOES = frozenset(
    """go walk run storm hurry rush step slip stride march stalk ride drive head wander dash limp burst
    come stomp travel journey move return""".split()
)
_ENTERS = frozenset("enter arrive appear reappear reenter join".split())
_LEAVES = frozenset("exit depart withdraw retire vanish disappear flee faint".split())
_NON_MOTION_VERBS = frozenset("come look stare gaze peer peep lean call shout stay keep".split())
_OUTWARD = frozenset("out away off home upstairs downstairs outside".split())


def last_move(scene: BookScene, verb: Token, *, passive: bool) -> tuple[Move, str]:
    """The last move in "Ann rose, bowed and left", and the room that it leads to, if one is named."""
    found = Move.STAYS, ""
    verbs = [verb]
    for current in verbs:
        if current.index in scene.speech_at:
            continue
        verbs += [c for c in current.children if c.dep == "conj" and not c.child("nsubj", "nsubjpass", "neg")]
        move, place = _move_by(current, passive=passive), _destination(scene, current)
        if place or move is not Move.STAYS:
            found = Move.ENTERS if place else move, place
    return found


def _destination(scene: BookScene, verb: Token) -> str:
    goal = verb.child("dobj")
    if verb.lemma != "enter":
        if goal or verb.lemma not in _GOES:
            return ""
        paths = (path for child in verb.children for path in (child, *child.children))
        goal = next((path.child("pobj") for path in paths if path.lower in ("to", "into")), None)
        if goal is None or goal.lower not in ROOMS:
            return ""
    if goal is None:
        return ""
    if mention := scene.mention_at.get(goal.index):
        return mention.entity
    name = " ".join([*(child.lower for child in goal.children if child.dep == "compound"), goal.lower])
    return "" if name in _ANY_ROOM else name


def _move_by(verb: Token, *, passive: bool) -> Move:
    lemma, thing = verb.lemma, verb.child("dobj")
    ways = {child.lower for child in verb.children if child.dep in ("prt", "advmod", "acomp", "oprd")}
    paths = {child.lower: child.child("pobj") for child in verb.children if child.dep == "prep"}
    if lemma in ("leave", "quit") and not passive:
        # "She left her hat on the chair" is no exit.
        puts = thing and thing.lower not in ROOMS and (paths or ways or verb.child("dative", "advcl"))
        return Move.STAYS if puts else Move.LEAVES
    if _takes_leave(verb):
        return Move.LEAVES
    if lemma in _LEAVES or (lemma == "fall" and "asleep" in ways) or (lemma == "go" and verb.tag == "VBN"):
        return Move.LEAVES
    if lemma in _ENTERS and not (lemma == "appear" and verb.child("xcomp", "oprd")):
        return Move.ENTERS
    if lemma in ("come", "return"):
        arrives = {"in", "back", "home"} & ways or {"in", "into"} & paths.keys() or not (ways or paths)
        return Move.ENTERS if arrives and not thing and not verb.child("ccomp") else Move.STAYS
    return _going(ways, paths) if lemma in _GOES and not thing else Move.STAYS


def _takes_leave(verb: Token) -> bool:
    """ "took her leave", and "out of the room" by any verb that moves no one else."""
    thing = verb.child("dobj")
    if thing and not thing.lower.endswith("self"):
        return verb.lemma == "take" and thing.lower in ("leave", "departure")
    outs = (link for child in verb.children if child.lower == "out" for link in child.children)
    rooms = (link.child("pobj") for link in outs if link.lower == "of")
    return verb.lemma not in _NON_MOTION_VERBS and any(room and room.lower in ROOMS for room in rooms)


def _going(ways: set[str], paths: dict[str, Token | None]) -> Move:
    goal = paths.get("to")
    if ways & _OUTWARD or "out" in paths or (goal and goal.lower in ("bed", "sleep")):
        return Move.LEAVES
    return Move.ENTERS if ways & {"in", "inside"} or {"in", "into"} & paths.keys() else Move.STAYS
