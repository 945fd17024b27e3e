"""Who vouches for a clause: the narration, a speaker, a believer, or nobody."""

from dataclasses import dataclass, replace

from kg.model.reading import SpeechKind, Voice
from kg.model.vocabulary import Learned
from kg.reading.claims.clauses import auxiliaries, is_habit, is_negated, modal_of, subject_of
from kg.reading.claims.passage import Passage
from kg.reading.claims.words import words
from kg.reading.tokens import Token

SURE = 0.9
FAIRLY_SURE = 0.75
UNSURE = 0.5

_CONDITIONS = words("if unless whether lest until till provided supposing suppose whenever before like than")
_HEDGES = words("""
    perhaps maybe probably possibly apparently seemingly supposedly presumably surely almost nearly hardly
    scarcely barely practically virtually half hopefully likely how why either basically essentially
""")
_FANCIES = words("dream dreamt nightmare imagine pretend daydream fantasy")
_SAYING = words(
    "say tell inform explain declare claim insist admit confess announce report assure swear write"
)
_FACTIVE = {
    **dict.fromkeys(words("know remember recall recollect"), Learned.UNKNOWN),
    **dict.fromkeys(words("learn discover find"), Learned.UNKNOWN),
    **dict.fromkeys(words("realise realize understand"), Learned.INFERRED),
    **dict.fromkeys(words("see notice perceive"), Learned.SAW),
}
_BELIEVING = {
    **dict.fromkeys(words("believe think sure certain convinced"), (Learned.UNKNOWN, FAIRLY_SURE)),
    **dict.fromkeys(words("conclude deduce assume"), (Learned.INFERRED, FAIRLY_SURE)),
    **dict.fromkeys(words("suspect guess suppose fear reckon"), (Learned.INFERRED, UNSURE)),
    "hear": (Learned.RUMOUR, UNSURE),
    "read": (Learned.READ, FAIRLY_SURE),
}
_ATTITUDES = _SAYING | set(_FACTIVE) | set(_BELIEVING) | words("seem appear hope wish wonder doubt ask")
_CLAUSE_BREAKS = words(", ; : - -- — – … ...")


@dataclass(frozen=True, slots=True)
class Stance:
    voice: Voice = Voice.NARRATED
    by: str | None = None
    learned: Learned = Learned.UNKNOWN
    source: str | None = None
    confidence: float = SURE
    # It is the content of a "that" clause.
    reported: bool = False


def own_voice(passage: Passage, token: Token) -> list[Stance]:
    """The stance of whoever utters a word, unless they ask or fancy it."""
    run = passage.run(token)
    if any(word.text == "?" for word in run if word.index > token.index) or passage.word(run[-1], 1) == "?":
        return []
    if any(word.lemma in _FANCIES for word in run if word.index < token.index):
        return []
    speech = passage.speech(token)
    if speech is None:
        return [Stance()]
    if speech.kind is SpeechKind.THOUGHT:
        thought = Stance(Voice.BELIEVED, speech.speaker, Learned.INFERRED, None, FAIRLY_SURE)
        return [thought] if speech.speaker else []
    return [Stance(Voice.SAID, passage.speaker(token))]


def stances(passage: Passage, verb: Token) -> list[Stance]:
    """Everyone who holds the verb's clause to be so."""
    if is_habit(verb):
        return stances(passage, verb.head)
    if _is_supposed(passage, verb):
        return []
    head = verb.head
    if head is verb or not passage.same_voice(head, verb):
        return own_voice(passage, verb)
    if verb.dep == "relcl":
        return _relative_stances(passage, verb)
    if verb.dep == "ccomp" and not _stands_apart(passage, verb):
        return _reported_stances(passage, verb)
    if verb.dep in ("conj", "ccomp", "advcl") and head.pos in ("VERB", "AUX"):
        return _joined_stances(passage, verb)
    return []


def _is_supposed(passage: Passage, verb: Token) -> bool:
    subject = verb.child("nsubj", "nsubjpass")
    for child in verb.children:
        if child.dep in ("mark", "advmod", "intj") and (child.lower in _CONDITIONS or child.lower in _HEDGES):
            return True
        if child.dep == "mark" and passage.word(child, -1) in ("as", "so", "case", "order"):
            return True
        if child.dep == "advcl" and any(word.lower in ("if", "unless") for word in child.children):
            return passage.word(child.subtree()[0], 0) != "as"
        if child.dep == "advcl" and is_negated(verb) and child.subtree()[0].lower in ("until", "till"):
            return True
        if child.dep == "parataxis" and child.lemma in _ATTITUDES and child.lemma not in _FACTIVE:
            return True
    if subject is None:
        return verb.tag == "VB" and verb.dep != "conj"
    if passage.word(subject.subtree()[0], -1) in _CONDITIONS:
        return True
    # "Had he died", "were she here"
    first = next(iter(auxiliaries(verb)), verb)
    return first.tag == "VBG" or (first.index < subject.index and first.lemma in ("be", "have", "do"))


def _stands_apart(passage: Passage, verb: Token) -> bool:
    """The parser also calls the first of two clauses side by side a complement."""
    if verb.index > verb.head.index:
        return passage.word(verb.subtree()[0], -1) in (";", ":") and verb.head.lemma not in _ATTITUDES
    between = passage.tokens[verb.index : verb.head.index]
    if verb.head.lemma in _ATTITUDES and not verb.head.child("dobj", "xcomp"):
        return any(word.text == ";" for word in between)
    return any(word.text in _CLAUSE_BREAKS for word in between)


def _joined_stances(passage: Passage, verb: Token) -> list[Stance]:
    head = verb.head
    if verb.dep == "ccomp":
        return own_voice(passage, verb)
    if verb.dep == "advcl" and (modal_of(head) or head.tag == "VB" or _is_timeless_when(verb)):
        return []
    if verb.dep == "conj" and any(child.lower == "or" for child in head.children):
        return []
    # In "she thought that he was dead and the ring was lost" the parser may hang the last on "thought".
    content = next((c for c in head.children if c.dep == "ccomp" and head.index < c.index < verb.index), None)
    if content and verb.child("nsubj", "nsubjpass"):
        return []
    return stances(passage, head)


def _is_timeless_when(verb: Token) -> bool:
    is_present = next(iter(auxiliaries(verb)), verb).tag in ("VBZ", "VBP")
    return is_present and any(child.lower in ("when", "once", "after", "as") for child in verb.children)


def _relative_stances(passage: Passage, verb: Token) -> list[Stance]:
    subject = subject_of(verb)
    # In "the man she loved" the verb's object is missing, so its clause cannot stand alone.
    if subject is not verb.head or not passage.is_name(subject):
        return []
    # "It was Oren who..." is only as true as "it was".
    return stances(passage, subject.head) if subject.dep == "attr" else own_voice(passage, verb)


def _reported_stances(passage: Passage, verb: Token) -> list[Stance]:
    attitude = verb.head
    frame = attitude.head if attitude.dep == "acomp" else attitude
    if next(iter(auxiliaries(verb)), verb).tag not in ("VBD", "VBZ", "VBP", "MD"):
        return []
    if verb.index < attitude.index or verb.subtree()[0].tag in ("WP", "WRB", "WDT"):
        return []
    outer = stances(passage, frame)
    if len(outer) != 1 or outer[0].reported or is_negated(frame) or modal_of(frame):
        return []
    holder = passage.character(subject_of(frame))
    if outer[0].voice is Voice.NARRATED:
        found = _narrated_attitude(passage, attitude, holder)
    else:
        found = _spoken_attitude(attitude, frame, holder, outer[0])
    return [replace(stance, reported=True) for stance in found]


def _narrated_attitude(passage: Passage, attitude: Token, holder: str | None) -> list[Stance]:
    lemma = attitude.lower if attitude.dep == "acomp" else attitude.lemma
    if holder is None:
        return []
    if lemma in _SAYING:
        return _telling(passage, attitude, holder)
    if lemma in _FACTIVE:
        return [Stance(Voice.BELIEVED, holder, _FACTIVE[lemma]), Stance()]
    # "Had thought" is a belief given up.
    if lemma in _BELIEVING and (lemma == "hear" or not any(a.lemma == "have" for a in auxiliaries(attitude))):
        learned, confidence = _BELIEVING[lemma]
        source = passage.character(_noun_after(attitude, "from"))
        if source:
            learned, confidence = Learned.TOLD, FAIRLY_SURE
        return [Stance(Voice.BELIEVED, holder, learned, source, confidence)]
    return []


def _telling(passage: Passage, verb: Token, subject: str) -> list[Stance]:
    teller: str | None = subject
    hearer = passage.character(verb.child("dobj", "dative") or _noun_after(verb, "to"))
    if verb.child("auxpass"):
        teller, hearer = passage.character(_noun_after(verb, "by")), subject
    found = [Stance(Voice.SAID, teller)] if teller else []
    if hearer and hearer != teller:
        found.append(Stance(Voice.BELIEVED, hearer, Learned.TOLD, teller, FAIRLY_SURE))
    return found


def _spoken_attitude(attitude: Token, frame: Token, holder: str | None, speaker: Stance) -> list[Stance]:
    lemma = attitude.lower if attitude.dep == "acomp" else attitude.lemma
    if lemma in ("know", "learn", "discover", "realise", "realize"):
        return [speaker]
    if holder is None or holder != speaker.by or (frame.tag == "VBD" and lemma != "hear"):
        return []
    if lemma in _BELIEVING:
        learned, confidence = _BELIEVING[lemma]
        return [Stance(Voice.BELIEVED, holder, learned, None, confidence)]
    return [speaker] if lemma in _SAYING and not frame.child("auxpass") else []


def _noun_after(verb: Token, preposition: str) -> Token | None:
    return next((child.child("pobj") for child in verb.children if child.lower == preposition), None)
