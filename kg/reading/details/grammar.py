"""What the parse shows about a word's phrase and clause."""

from kg.model.details import Cue
from kg.reading.tokens import Token

NOUNS = ("NOUN", "PROPN")
SUBJECTS = ("nsubj", "nsubjpass")
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
_CONDITIONS = frozenset({"if", "unless", "whether", "lest"})
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
_OWN_CLAUSE = frozenset({"conj", "advcl", "ccomp", "parataxis"})


def lemma(token: Token) -> str:
    return token.lemma.lower()


def is_content(token: Token) -> bool:
    return token.pos in _CONTENT and token.lemma not in ("be", "have", "do")


def is_verb(token: Token) -> bool:
    return token.pos in ("VERB", "AUX") and token.dep not in ("amod", "aux", "auxpass", "compound")


def is_plural(noun: Token) -> bool:
    return noun.tag in ("NNS", "NNPS")


def is_indefinite(noun: Token) -> bool:
    """It brings in a new thing: "a cup", "cups"."""
    determiner = noun.child("det", "poss")
    if determiner is None:
        return is_plural(noun)
    return determiner.dep == "det" and determiner.lower not in _DEFINITE


def clause_head(token: Token) -> Token:
    while not is_verb(token) and token.head is not token:
        token = token.head
    return token


def clause_span(token: Token) -> tuple[int, int]:
    """Without the clauses that are joined to it."""
    head = clause_head(token)
    while head.dep in ("xcomp", "pcomp", "acl"):
        head = clause_head(head.head)
    if head.dep == "relcl":
        head = head.head
    own = [head]
    for word in own:
        own += (child for child in word.children if not (child.dep in _OWN_CLAUSE and is_verb(child)))
    words = [word for word in own if word.pos not in ("PUNCT", "CCONJ")]
    return min(word.start for word in (token, *words)), max(word.end for word in (token, *words))


def subject_of(verb: Token) -> Token | None:
    """Its own, or that of the verb that it is joined to. For "who" and "which", the noun before."""
    while (subject := verb.child(*SUBJECTS)) is None:
        if verb.dep in ("acl", "relcl"):
            return verb.head
        if verb.dep not in ("conj", "xcomp", "advcl", "pcomp"):
            return None
        verb = clause_head(verb.head)
    return verb.head if verb.dep == "relcl" and subject.tag in ("WDT", "WP") else subject


def object_of(verb: Token) -> Token | None:
    """The direct object, or else that of its first preposition."""
    preposition = verb.child("prep")
    return verb.child("dobj") or (preposition and preposition.child("pobj"))


def _auxiliaries(verb: Token) -> list[Token]:
    """Its own, or those that it shares: "had come and gone"."""
    own = [child for child in verb.children if child.dep in ("aux", "auxpass", "neg")]
    if own or verb.dep != "conj" or verb.child(*SUBJECTS) or verb.tag in ("VBD", "VBZ"):
        return own
    return _auxiliaries(verb.head)


def clause_cues(verb: Token) -> set[Cue]:
    auxiliaries = _auxiliaries(verb)
    words = {word.lower for word in auxiliaries}
    cues = {
        cue
        for cue, holds in (
            (Cue.NEGATED, any(word.dep == "neg" for word in auxiliaries)),
            (Cue.NEVER, "never" in words),
            (Cue.CAN, not words.isdisjoint(("can", "ca", "could"))),
            (Cue.PERFECT, verb.tag != "VB" and not words.isdisjoint(("had", "'d", "has", "have", "'ve"))),
            (Cue.PAST, any(word.tag == "VBD" for word in (verb, *auxiliaries))),
            (Cue.PASSIVE, any(word.dep == "auxpass" for word in auxiliaries)),
            (Cue.SUBORDINATE, _is_subordinate(verb)),
            (Cue.UNREAL, _is_unreal(verb)),
        )
        if holds
    }
    if verb.dep in ("xcomp", "advcl") and verb.head is not verb:
        # "When he came" lies as far back as the "had gone" that it hangs on.
        cues |= clause_cues(clause_head(verb.head)) & {Cue.PERFECT}
    return cues


def _is_subordinate(verb: Token) -> bool:
    while verb.dep == "conj":
        verb = verb.head
    # The parser hangs the first of two main clauses, and a quotation, under the verb that follows.
    is_run_on = verb.dep == "ccomp" and verb.index < verb.head.index and not verb.child("mark")
    return verb.head is not verb and not is_run_on


def _is_unreal(verb: Token) -> bool:
    if any(word.text == "?" for word in verb.sentence.tokens[-2:]) and not _is_subordinate(verb):
        return True
    is_gerund = verb.dep in ("pcomp", "pobj") and verb.tag == "VBG"
    if is_gerund or any(word.tag in ("MD", "TO") for word in _auxiliaries(verb)):
        return True
    if any(child.lower in ("nearly", "almost") for child in verb.children):
        return True
    marks = [child.lower for child in verb.children if child.dep == "mark"]
    if not _CONDITIONS.isdisjoint(marks) or marks == ["as", "though"]:
        return True
    return verb.dep in ("xcomp", "conj") and not verb.child(*SUBJECTS) and _is_unreal(verb.head)


def noun_cues(noun: Token) -> set[Cue]:
    first = noun
    while first.dep == "conj" and first.head.pos in NOUNS:
        first = first.head
    is_compared = first.dep == "pobj" and first.head.lower in ("like", "as", "than")
    return {
        cue
        for cue, holds in (
            (Cue.INDEFINITE, is_indefinite(noun)),
            (Cue.PLURAL, is_plural(noun)),
            (Cue.SUBJECT, first.dep in SUBJECTS),
            (Cue.OBJECT, first.dep == "dobj"),
            (Cue.UNREAL, is_compared),
        )
        if holds
    }


def modifiers_of(noun: Token) -> tuple[str, ...]:
    """The words that tell one such thing from another: "back" in "the back door"."""
    own = [child for child in noun.children if child.dep in ("amod", "compound", "nmod")]
    return tuple(lemma(word) for word in own)
