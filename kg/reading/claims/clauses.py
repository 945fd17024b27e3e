"""Clauses: who does what to whom, and when."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile

from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.words import KIN, words
from kg.reading.discourse.words import PERSON_NOUNS
from kg.reading.tokens import Token

_NEGATIONS = words("not n't never no neither nor")
_PERFECT = words("had 'd has have 've")
PERCEIVING = words("see watch")
_LONG_AGO = words("formerly ago previously originally earlier")
_RELATIVES = KIN | {"parents": "parents"}
_RELATIVE_PRONOUNS = words("who which that")


class Time(Enum):
    NOW = auto()  # the story's present, in whichever tense it is told
    RESULT = auto()  # "has gone": done, and it still matters
    BEFORE = auto()


@dataclass(slots=True)
class Clause:
    verb: Token
    lemma: str
    subject: Token
    # The entity that the subject stands for or, with `relative`, whose relative it is.
    who: str
    relative: str | None = None
    time: Time = Time.NOW
    passive: bool = False
    negated: bool = False
    ongoing: bool = False
    habit: bool = False  # "used to"
    modal: str | None = None
    # In speech, the simple present of an action tells a plan or a supposition: "I go to Karn".
    is_plan: bool = False
    object: Token | None = None
    # Each preposition, with its noun.
    phrases: list[tuple[str, Token]] = field(default_factory=list)
    # Particles and adverbs.
    adverbs: frozenset[str] = frozenset()

    @property
    def plural(self) -> bool:
        if (
            self.relative
            or not self.subject.lower.endswith(("s", "men", "folk"))
            or self.subject.child("conj")
        ):
            return False
        agrees = any(word.lower in ("are", "were") for word in (self.verb, *auxiliaries(self.verb)))
        return agrees or (self.subject.tag in ("NNS", "NNPS") and self.verb.lower not in ("is", "was"))

    @property
    def happens(self) -> bool:
        return not (self.negated or self.modal or self.habit)

    @property
    def all_phrases(self) -> list[tuple[str, Token]]:
        """The verb's phrases, and those that the parser may have hung on its object instead."""
        children = self.object.children if self.object else []
        hung = [(c.lower, noun) for c in children if c.dep == "prep" and (noun := c.child("pobj"))]
        return self.phrases + hung

    def has(self, *deps: str) -> bool:
        """Whether the verb has such a part. The parser also hangs the clause before a semicolon on it."""
        return any(
            child.dep in deps and not (child.dep == "ccomp" and _ends_at_semicolon(child))
            for child in self.verb.children
        )

    def noun_after(self, *prepositions: str) -> Token | None:
        return next((noun for preposition, noun in self.phrases if preposition in prepositions), None)


def _ends_at_semicolon(verb: Token) -> bool:
    return any(
        word.text == ";" and verb.index < word.index < verb.head.index for word in verb.sentence.tokens
    )


def clauses_of(passage: Passage, verb: Token) -> Iterator[Clause]:
    """One clause for each of a verb's subjects that the story knows."""
    finite = verb.head if is_habit(verb) else verb
    first = subject_of(finite)
    if first is None or not passage.same_voice(first, verb) or first.child("preconj"):
        return
    # "Tam, go out and shut the gate"
    if passage.speech(first) and passage.word(first, 1) == "," and first.head.index == first.index + 2:
        return
    if any(child.lower in ("or", "nor", "no", "a", "an", "another", "any") for child in first.children):
        return
    for noun in conjuncts(first) if first.index < verb.index else [first]:
        subject = _named(passage, noun)
        if who := passage.entity(subject):
            yield _clause(passage, verb, finite, Clause(verb, verb.lemma.lower(), subject, who))
        elif subject.lower in _RELATIVES and (who := passage.character(subject.child("poss"))):
            clause = Clause(verb, verb.lemma.lower(), subject, who, relative=_RELATIVES[subject.lower])
            yield _clause(passage, verb, finite, clause)


def _named(passage: Passage, noun: Token) -> Token:
    """The name in "her brother Tam"; any other noun as it is."""
    name = noun.child("appos")
    if (
        name is None
        or noun.lower not in KIN
        or not passage.is_name(name)
        or not (who := passage.character(name))
    ):
        return noun
    is_addressed = passage.speech(name) is not None and passage.word(noun, 1) == "," and noun.dep == "dobj"
    genders = {PERSON_NOUNS.get(noun.lower), passage.entities[who].gender}
    return noun if is_addressed or genders == {"female", "male"} else name


def is_habit(verb: Token) -> bool:
    return verb.dep == "xcomp" and verb.head.lower == "used" and verb.head.child("auxpass", "dobj") is None


def is_perceived(verb: Token) -> bool:
    """The second verb of "saw Tam take it"."""
    return (
        verb.dep == "ccomp"
        and verb.head.lemma in PERCEIVING
        and verb.tag in ("VB", "VBG")
        and not auxiliaries(verb)
    )


def subject_of(verb: Token) -> Token | None:
    while not (subjects := [child for child in verb.children if child.dep in ("nsubj", "nsubjpass")]):
        shares = verb.dep == "conj" and verb.head.pos in ("VERB", "AUX") and verb.child("expl") is None
        if not shares or _may_continue_another(verb):
            return None
        verb = verb.head
    if subjects[-1].lower in _RELATIVE_PRONOUNS:
        return verb.head if verb.dep == "relcl" else None
    return subjects[-1]


def _may_continue_another(verb: Token) -> bool:
    """In "I know the men who came and killed him", the parser may join "killed" to "know"."""
    between = (token for token in verb.sentence.tokens if verb.head.index < token.index < verb.index)
    is_like = verb.head.tag == verb.tag
    return any(
        token.text == "…" or (token.dep == "relcl" and token.tag == verb.tag and not is_like)
        for token in between
    )


def auxiliaries(verb: Token) -> list[Token]:
    """A verb's own auxiliaries, or those that it shares: "had come and gone"."""
    holder = _holder_of_auxiliaries(verb)
    helpers = _own_auxiliaries(holder)
    return (
        helpers if holder is verb else [aux for aux in helpers if aux.dep == "aux" or not verb.child("dobj")]
    )


def _own_auxiliaries(verb: Token) -> list[Token]:
    return [child for child in verb.children if child.dep in ("aux", "auxpass")]


def _holder_of_auxiliaries(verb: Token) -> Token:
    holder = verb
    while holder.dep == "conj" and not holder.child("aux", "auxpass", "nsubj", "nsubjpass"):
        holder = holder.head
    # The tagger takes the "gone" of "had come and gone" for a past tense as often as not.
    is_perfect = any(aux.lower in _PERFECT for aux in _own_auxiliaries(holder))
    return holder if verb.tag in ("VB", "VBN", "VBG") or (verb.tag == "VBD" and is_perfect) else verb


def is_negated(verb: Token) -> bool:
    for child in verb.children:
        if child.lower in _NEGATIONS and child.dep not in ("intj", "cc"):
            after = verb.sentence.tokens[child.index - verb.sentence.tokens[0].index + 1 :]
            return not (after and after[0].lower in ("only", "merely", "just", "simply"))
        if child.dep == "advmod" and any(word.lower == "no" for word in child.children):
            return True
        if child.lower in ("by", "far") and [word.lower for word in child.subtree()][1:2] in (
            ["no"],
            ["from"],
        ):
            return True
    holder = _holder_of_auxiliaries(verb)
    return verb.tag != "VBD" and holder is not verb and is_negated(holder)


def modal_of(verb: Token) -> str | None:
    helpers = auxiliaries(verb)
    for aux in helpers:
        means_had = aux.lower == "'d" and verb.tag in ("VBN", "VBD") and all(h.tag != "VB" for h in helpers)
        if (aux.tag in ("MD", "TO") or aux.lower == "'d") and not means_had:
            return "can" if aux.lower == "ca" else aux.lower
    return None


def _clause(passage: Passage, verb: Token, finite: Token, clause: Clause) -> Clause:
    helpers = auxiliaries(finite)
    clause.habit = finite is not verb
    can_be_passive = verb.tag != "VBG" and verb.lower not in ("gone", "come", "been", "got")
    clause.passive = can_be_passive and any(aux.dep == "auxpass" for aux in helpers)
    clause.negated = is_negated(finite)
    clause.ongoing = verb.tag == "VBG" and not is_perceived(verb)
    # "Believed him to be dead" is no plan or wish.
    clause.modal = None if verb.dep == "ccomp" and modal_of(verb) == "to" else modal_of(finite)
    clause.object = _named(passage, noun) if (noun := verb.child("dobj")) else None
    # "Had eyes the colour of slate"
    if clause.lemma == "have" and (first := verb.child("dative")):
        clause.object = first
    clause.phrases = list(_phrases(verb)) + _misread_phrase(passage, clause.object)
    clause.adverbs = frozenset(child.lower for child in verb.children if child.dep in ("prt", "advmod"))
    clause.time = Time.BEFORE if clause.habit else _time(passage, clause, helpers)
    clause.is_plan = clause.time is Time.NOW and not clause.passive and passage.speech(verb) is not None
    return clause


def _phrases(head: Token) -> Iterator[tuple[str, Token]]:
    for child in head.children:
        if child.dep in ("prep", "agent", "dative", "advmod", "prt"):
            if noun := child.child("pobj"):
                yield (f"out {child.lower}" if head.lower == "out" else child.lower), noun
            elif child.pos in ("ADP", "ADV"):
                yield from _phrases(child)


def _misread_phrase(passage: Passage, noun: Token | None) -> list[tuple[str, Token]]:
    """The parser may take the unknown name in "handed it to Tam" for a verb."""
    if noun is None or passage.word(noun, 1) != "to" or not passage.word(noun, 2):
        return []
    name = passage.tokens[noun.index + 2]
    return [("to", name)] if name.pos == "VERB" and passage.is_name(name) else []


def _time(passage: Passage, clause: Clause, helpers: list[Token]) -> Time:
    verb = clause.verb
    if is_perceived(verb):
        verb, helpers = verb.head, auxiliaries(verb.head)
    told_in_past = passage.past_tense and passage.speech(verb) is None
    has = ("'s",) if verb.tag == "VBN" and (clause.object or verb.lower == "been") else ()
    perfect = next((aux for aux in helpers if aux.lower in _PERFECT or aux.lower in has), None)
    if verb.lower in ("gone", "come") and helpers and not perfect:
        return Time.RESULT
    if perfect:
        is_past = perfect.lower in ("had", "'d") and not (told_in_past and _goes_on(passage, clause))
        return Time.BEFORE if is_past else Time.RESULT
    if (
        any(child.lower == "since" and child.dep == "mark" for child in verb.children)
        and clause.lemma != "be"
    ):
        return Time.BEFORE
    if clause.adverbs & _LONG_AGO or ("once" in clause.adverbs and clause.lemma in ("be", "live", "own")):
        return Time.BEFORE
    is_past = (helpers[0] if helpers else verb).tag in ("VBD", "VBN")
    return Time.BEFORE if is_past and not told_in_past else Time.NOW


def _goes_on(passage: Passage, clause: Clause) -> bool:
    """A state like "had lived there all her life" reaches the present."""
    rest = (token.lower for token in passage.run(clause.verb) if token.index > clause.verb.index)
    following = list(takewhile(lambda word: word not in (",", ";"), rest))
    is_lasting = any(set(cue) <= set(following) for cue in (["since"], ["all", "life"], ["for", "years"]))
    has_ended = any(word in following for word in ("before", "until", "when", "ago"))
    return (
        is_lasting
        and not has_ended
        and clause.lemma in ("be", "live", "work", "serve", "love", "hate", "know")
    )
