"""Ways in which the narration brings someone up who is not there: as dead, remembered or dreamt of."""

from kg.reading.discourse.moves import KILLS, NOT_QUITE
from kg.reading.discourse.phrases import Form, Phrase, Role
from kg.reading.tokens import Token

_OF_THE_DEAD = frozenset("death murder corpse funeral burial grave tomb coffin headstone gravestone".split())
_LIFELESS = frozenset("dead lifeless late murdered slain".split())
_DONE_TO_THE_DEAD = frozenset("mourn cremate entomb embalm".split())
_RECALLS = frozenset("remember recall recollect dream imagine picture miss".split())
_IMAGES = frozenset("dream nightmare memory mind vision photograph photo portrait painting".split())
_LONG_AGO = frozenset("ago earlier once years childhood".split())


def is_shown_dead(phrase: Phrase) -> bool:
    """ "Ann's grave", "the death of Ann", "they buried Ann", "Ann had died"."""
    token, governor = phrase.head, phrase.head.head
    if token.dep == "poss":
        lifeless = governor.lower == "body" and _is_lifeless(governor)
        return lifeless or (governor.lower in _OF_THE_DEAD and phrase.form is Form.NAME)
    if token.dep == "pobj":
        # "It would be the death of her" is a figure of speech.
        return governor.lower == "of" and governor.head.lower in _OF_THE_DEAD and governor.head.dep != "attr"
    if _is_lifeless(token):
        return True
    if governor.dep in ("relcl", "xcomp", "advcl"):
        return False
    if any(child.dep in ("neg", "mark") or child.tag in ("MD", "TO") for child in governor.children):
        return False
    if any(child.lower in NOT_QUITE for child in governor.children):
        return False
    if token.dep == "nsubj":
        return governor.lower == "dead" or (governor.lemma in ("die", "perish") and _is_perfect(governor))
    # "Ann was buried in a book" is alive and well.
    buried = governor.lemma == "bury" and not any(
        child.lower in ("in", "under") for child in governor.children
    )
    done = buried or governor.lemma in _DONE_TO_THE_DEAD or governor.lemma in KILLS
    found_dead = governor.lemma == "find" and any(child.lower == "dead" for child in governor.children)
    # Its role, since the parser takes the speaker in "…, mourned Ann" for an object.
    undergoes = phrase.role is Role.OBJECT or token.dep == "nsubjpass"
    return undergoes and governor.tag != "VBG" and (done or found_dead)


def _is_lifeless(noun: Token) -> bool:
    return any(child.dep == "amod" and child.lower in _LIFELESS for child in noun.children)


def is_pictured(verb: Token) -> bool:
    """ "In her dream, Ann smiled."."""
    settings = (child.child("pobj") for child in verb.children if child.lower == "in")
    return any(setting and setting.lemma in _IMAGES for setting in settings)


def is_recalled(phrase: Phrase) -> bool:
    """It opens a memory of them: "She thought of Ann.", "Years ago Ann had come."."""
    governor = phrase.head.head
    if phrase.role is Role.SUBJECT:
        dated = _is_perfect(governor) and any(t.lower in _LONG_AGO for t in phrase.head.sentence.tokens)
        return dated or (governor.dep == "ccomp" and governor.head.lemma in _RECALLS)
    if governor.lower in ("of", "about"):
        return governor.head.lemma in _RECALLS or governor.head.lemma in ("think", "thought", "memory")
    return phrase.role is Role.OBJECT and governor.lemma in _RECALLS


def is_echo(verb: Token) -> bool:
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
    return imagined or governor.lower == "used" or (governor.lemma in _RECALLS and verb.tag == "VBG")


def _is_perfect(verb: Token) -> bool:
    return verb.tag != "VB" and any(c.dep == "aux" and c.lower in ("had", "'d") for c in verb.children)
