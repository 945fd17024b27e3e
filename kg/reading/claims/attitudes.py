"""Who holds what follows a verb of saying, knowing or believing, and how firmly."""

from dataclasses import dataclass, replace

from kg.model.reading import Voice
from kg.model.vocabulary import Learned
from kg.reading.claims.clauses import PERCEIVING, auxiliaries, is_negated, modal_of, subject_of
from kg.reading.claims.passage import Passage
from kg.reading.claims.words import words
from kg.reading.tokens import Token

SURE = 0.9
FAIRLY_SURE = 0.75
UNSURE = 0.5

_SAYING = words("""
    say tell inform explain declare claim insist admit confess announce report assure swear write whisper
    reveal confide warn mention reply lie
""")
FACTIVE = {
    **dict.fromkeys(words("know remember recall recollect learn discover find aware"), Learned.UNKNOWN),
    **dict.fromkeys(words("realise realize understand"), Learned.INFERRED),
    **dict.fromkeys(PERCEIVING | words("notice perceive"), Learned.SAW),
}
_BELIEVING = {
    **dict.fromkeys(words("believe think sure certain convinced"), (Learned.UNKNOWN, FAIRLY_SURE)),
    **dict.fromkeys(words("conclude deduce assume presume"), (Learned.INFERRED, FAIRLY_SURE)),
    **dict.fromkeys(words("suspect guess suppose fear afraid reckon"), (Learned.INFERRED, UNSURE)),
    "hear": (Learned.RUMOUR, UNSURE),
    "read": (Learned.READ, FAIRLY_SURE),
}
ATTITUDES = _SAYING | set(FACTIVE) | set(_BELIEVING) | words("seem appear hope wish wonder doubt ask")
# "I saw him take it", "I'm afraid he is dead"
_VOUCHING = PERCEIVING | {"afraid"}
_EVERYONE = words("they people everyone everybody it folk some rumour rumor")


@dataclass(frozen=True, slots=True)
class Stance:
    voice: Voice = Voice.NARRATED
    by: str | None = None
    learned: Learned = Learned.UNKNOWN
    source: str | None = None
    confidence: float = SURE
    # It is the content of a "that" clause, and so need not be happening before anyone's eyes.
    reported: bool = False


def verb_of(attitude: Token) -> Token:
    """The attitude itself, or the verb in "was sure" and "had no idea"."""
    return attitude.head if attitude.dep in ("acomp", "dobj") else attitude


def attitude_stances(passage: Passage, attitude: Token, outer: Stance) -> list[Stance]:
    """Who holds the attitude's content, given who vouches for the attitude."""
    verb = verb_of(attitude)
    lemma = attitude.lemma if verb is attitude else attitude.lower
    if outer.reported or modal_of(verb):
        return []
    is_unknown = lemma in ("forget", "unaware") or (lemma == "idea" and passage.word(attitude, -1) == "no")
    if is_unknown or (is_negated(verb) and lemma in ("know", "realise", "realize", "aware")):
        # "Did not know that..." still takes it for granted, though in speech it may be a polite doubt.
        found = [outer] if outer.voice is Voice.NARRATED else []
    elif is_negated(verb):
        found = []
    elif outer.voice is Voice.NARRATED:
        found = _narrated(passage, verb, lemma)
    else:
        found = _spoken(passage, verb, lemma, outer)
    return [replace(stance, reported=True) for stance in found]


def _narrated(passage: Passage, verb: Token, lemma: str) -> list[Stance]:
    holder = passage.character(subject_of(verb))
    if holder is None and lemma in ("know", "learn", "discover", "realise", "realize"):
        # Whoever it is that knows it, it is so.
        return [Stance()]
    if holder is None:
        return [Stance(Voice.SAID, None, Learned.RUMOUR, None, UNSURE)] if _is_rumour(verb, lemma) else []
    if lemma in _SAYING:
        return _telling(passage, verb, holder)
    source = passage.character(_noun_after(verb, "from"))
    if lemma in FACTIVE:
        return [Stance(Voice.BELIEVED, holder, Learned.TOLD if source else FACTIVE[lemma], source), Stance()]
    if lemma not in _BELIEVING or _is_given_up(verb, lemma):
        return []
    learned, confidence = (Learned.TOLD, FAIRLY_SURE) if source else _BELIEVING[lemma]
    return [Stance(Voice.BELIEVED, holder, learned, source, confidence)]


def _is_rumour(verb: Token, lemma: str) -> bool:
    subject = subject_of(verb)
    is_common = lemma in ("say", "believe", "whisper", "rumour", "rumor")
    return is_common and subject is not None and subject.lower in _EVERYONE


def _is_given_up(verb: Token, lemma: str) -> bool:
    """Someone who "had thought" so thinks so no longer."""
    is_perfect = any(aux.lemma == "have" for aux in auxiliaries(verb))
    return is_perfect and lemma != "hear" and not any(c.lower in ("always", "long") for c in verb.children)


def _parties(passage: Passage, verb: Token) -> tuple[str | None, str | None]:
    """Who tells, and who is told."""
    subject = passage.character(subject_of(verb))
    if verb.child("auxpass"):
        return passage.character(_noun_after(verb, "by")), subject
    return subject, passage.character(verb.child("dobj", "dative") or _noun_after(verb, "to"))


def _telling(passage: Passage, verb: Token, subject: str) -> list[Stance]:
    teller, hearer = _parties(passage, verb)
    found = [Stance(Voice.SAID, teller)] if teller == subject else []
    if hearer and hearer != teller:
        found.append(Stance(Voice.BELIEVED, hearer, Learned.TOLD, teller, FAIRLY_SURE))
    return found


def _spoken(passage: Passage, verb: Token, lemma: str, speaker: Stance) -> list[Stance]:
    subject = subject_of(verb)
    if subject is None or subject.lower in ("nobody", "one"):
        return []
    is_own = subject.lower == "i" and not verb.child("auxpass")
    if lemma in ("know", "learn", "discover", "realise", "realize") or (
        is_own and lemma in _VOUCHING and verb.lower != "was"
    ):
        return [speaker]
    if _is_rumour(verb, lemma):
        return [replace(speaker, learned=Learned.RUMOUR, confidence=UNSURE)]
    if lemma in _SAYING:
        teller, hearer = _parties(passage, verb)
        if hearer and hearer == speaker.by:
            return [replace(speaker, learned=Learned.TOLD, source=teller, confidence=FAIRLY_SURE)]
        return [speaker] if is_own and verb.tag != "VBD" else []
    if speaker.by and is_own and lemma in _BELIEVING and (verb.tag != "VBD" or lemma == "hear"):
        learned, confidence = _BELIEVING[lemma]
        return (
            []
            if _is_given_up(verb, lemma)
            else [Stance(Voice.BELIEVED, speaker.by, learned, None, confidence)]
        )
    return []


def _noun_after(verb: Token, preposition: str) -> Token | None:
    return next((child.child("pobj") for child in verb.children if child.lower == preposition), None)
