"""Detect mentions of people who are not present, because they are dead, remembered or dreamt of."""

from kg.reading.discourse.phrases import Phrase, ScenePeople, SyntacticRole
from kg.reading.encoder.scheme import TAKEN_AS_TRUE, ChangeKind
from kg.reading.tokens import Token

_LIKELY = 0.5
_RECALL_VERBS = frozenset("remember recall recollect dream imagine picture miss".split())
_IMAGE_NOUNS = frozenset("dream nightmare memory mind vision photograph photo portrait painting".split())
_LONG_AGO = frozenset("ago earlier once years childhood".split())


def shown_dead(people: ScenePeople) -> set[Phrase]:
    """The phrases for people whose death the narration states or presupposes: "Ann's grave"."""
    scene = people.scene
    deaths = (
        mark
        for mark in scene.marks.statements
        if mark.change is ChangeKind.DEAD and mark.anchor not in scene.speech_at
    )
    return {
        phrase
        for mark in deaths
        if mark.chance * mark.chance_of(*TAKEN_AS_TRUE) * (1 - mark.denied) >= _LIKELY
        if (phrase := people.within.get(mark.subject[0][0]))
    }


def is_in_dream_or_picture(verb: Token) -> bool:
    """ "In her dream, Ann smiled."."""
    settings = (child.child("pobj") for child in verb.children if child.lower == "in")
    return any(setting and setting.lemma in _IMAGE_NOUNS for setting in settings)


def is_recalled(phrase: Phrase) -> bool:
    """Whether the phrase starts a memory of someone: "She thought of Ann.", "Years ago Ann had come."."""
    governor = phrase.head.head
    if phrase.role is SyntacticRole.SUBJECT:
        dated = _is_perfect(governor) and any(t.lower in _LONG_AGO for t in phrase.head.sentence.tokens)
        return dated or (governor.dep == "ccomp" and governor.head.lemma in _RECALL_VERBS)
    if governor.lower in ("of", "about"):
        return governor.head.lemma in _RECALL_VERBS or governor.head.lemma in ("think", "thought", "memory")
    return phrase.role is SyntacticRole.OBJECT and governor.lemma in _RECALL_VERBS


def is_remembered_speech(verb: Token) -> bool:
    """The speech of this tag was made at another time: "her father had said", "he used to say"."""
    verb = verb.head if verb.dep == "aux" else verb
    if verb.lower == "used" or (_is_perfect(verb) and not verb.child("mark")):
        return True
    if verb.dep not in ("xcomp", "ccomp", "acl"):
        return False
    governor = verb.head.head if verb.dep == "acl" else verb.head
    imagined = governor.lemma == "hear" and any(
        child.lower in ("still", "almost") for child in governor.children
    )
    return imagined or governor.lower == "used" or (governor.lemma in _RECALL_VERBS and verb.tag == "VBG")


def _is_perfect(verb: Token) -> bool:
    return verb.tag != "VB" and any(c.dep == "aux" and c.lower in ("had", "'d") for c in verb.children)
