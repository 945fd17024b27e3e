"""The features of a candidate for the acceptance models. Their names are the keys of the fitted weights."""

import math
from itertools import pairwise

from kg.model.names import TITLES
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.wording import Predicate
from kg.reading.encoder.linear import Features, log
from kg.reading.encoder.scheme import GRADES, ChangeKind, Grade, PredicateStart, StatementKind
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON
from kg.reading.tokens import Token

_DEICTIC_WORDS = frozenset("this that these those such there here then so now same other another".split())
_COMPLEMENTS = ("dobj", "attr", "acomp", "pobj", "xcomp", "ccomp", "oprd", "pcomp", "prt", "neg", "agent")
_SUBJECTS = ("nsubj", "nsubjpass")
_NEAR, _SHORT_SCENE, _LONG_SCENE = 60, 30, 1000  # tokens


def change_features(candidate: FactCandidate, change: ChangeKind) -> Features:
    other, denied = candidate.other, candidate.mark.denied
    return _common_features(candidate) | {
        "change": 1,
        f"change {change}": 1,
        f"change {change} {candidate.statement.attribute}": 1,
        "log change": log(candidate.mark.chance),
        "log doubt of change": log(1 - candidate.mark.chance),
        f"change {change} at {candidate.anchor.pos}": 1,
        "log other": log(other.chance) if other else 0,
        "log denial": log(max(denied, 1 - denied)),
        "other is a common noun": bool(other and other.token.text.islower() and other.token.pos == "NOUN"),
    }


def wording_features(
    candidate: FactCandidate, kind: StatementKind, lead: PredicateStart, wording: Predicate
) -> Features:
    mark, kept, context = candidate.mark, wording.kept, candidate.context
    inside = set(kept)
    margins = [max(chance, 1 - chance) for _, chance in mark.wording]
    left_out = [
        child for token in kept for child in token.children if child not in inside and child.pos != "PUNCT"
    ]
    return _common_features(candidate) | {
        f"kind {kind}": 1,
        f"lead {lead.name}": 1,
        f"lead {lead.name} before {kept[0].tag}": 1,
        f"ends in {kept[-1].pos}": 1,
        f"length {min(len(kept), 5) if len(kept) < 9 else 9 if len(kept) < 15 else 15}": 1,
        "log statement": log(mark.chance),
        "log doubt of statement": log(1 - mark.chance),
        "log doubt of phrasing": log(1 - wording.chance),
        f"kind {kind} of {context.entity(candidate.subject).type}": 1,
        "log kind": log(max(mark.kinds)),
        "log lead": log(max(mark.leads)),
        "log no excerpt": log(1 - mark.grades[GRADES.index(Grade.EXCERPT)]),
        "major": mark.grades[GRADES.index(Grade.MAJOR)],
        "log wording": max(sum(map(log, margins)), -6) / 2,
        "log phrasing": log(wording.chance),
        "log least sure word": log(min(margins, default=1)),
        "log others": sum(log(other.chance) for other in wording.others),
        "names another": bool(wording.others),
        "gaps": min(sum(_is_gap(context, one, other) for one, other in pairwise(kept)), 3),
        "separate phrases": min(sum(token.head not in inside for token in kept), 4) - 1,
        "pointing words": any(
            token.lower in _DEICTIC_WORDS and token.dep not in ("mark", "expl") for token in kept
        ),
        "bare definite nouns": min(sum(_is_bare_definite(context, token, inside) for token in kept), 2),
        "drops a denial": any(child.lower == "no" for child in left_out),
        "drops a complement": any(child.dep in _COMPLEMENTS for child in left_out),
        "drops a phrase": any(child.dep == "prep" for child in left_out),
        "has a clause": any(token.dep in _SUBJECTS for token in kept)
        and lead is not PredicateStart.POSSESSIVE,
        "holds its subject": candidate.subject.token in inside and candidate.subject.token.pos != "PRON",
    }


def _common_features(candidate: FactCandidate) -> Features:
    context, subject, anchor = candidate.context, candidate.subject, candidate.anchor
    form = form_of(context, subject.token)
    clause = _clause(anchor)
    voice = context.same_speaker_tokens(anchor)
    return {
        "log pointed": log(subject.pointer_chance),
        "log linked": log(subject.referent_chance),
        "log doubt of subject": log(1 - subject.chance),
        "log stance": log(candidate.attribution.chance),
        f"subject {form}": 1,
        f"subject {context.entity(subject).type}": 1,
        f"subject is {_relation(subject.token, anchor, clause)}": 1,
        "subject is a bare title": all(
            name.lower().removeprefix("the ") in TITLES for name in context.entity(subject).names
        ),
        "subject is a common noun": context.entity(subject).names[0].islower(),
        "named nearby": form not in ("name", "narrator") and _is_named_nearby(context, subject),
        f"stance {candidate.attribution.stance}": 1,
        f"clause {clause.dep}": 1,
        "spoken": context.speech(anchor) is not None,
        "question": voice[-1].text == "?",
        "modal": any(child.tag == "MD" and child.lemma not in ("can", "could") for child in clause.children),
        "conditional": any(token.lower in ("if", "unless", "whether") for token in voice),
        "log sentence length": math.log(len(anchor.sentence.tokens) / 20),
        "log scene length": math.log(min(max(len(context.tokens), _SHORT_SCENE) / _LONG_SCENE, 1)),
        "in the first person": context.scene.narrator is not None,
    }


def form_of(context: SceneContext, token: Token) -> str:
    """How the token refers to its entity: by name, by pronoun, by description and so on."""
    if context.is_name(token):
        return "name"
    if token.lower in FIRST_PERSON:
        return "speaker" if context.speech(token) else "narrator"
    if token.lower in SECOND_PERSON:
        return "listener"
    if token.pos == "PRON":
        return "spoken pronoun" if context.speech(token) else "pronoun"
    return "guess" if token.index in context.scene.guessed else "description"


def _clause(token: Token) -> Token:
    """The verb, at or above a word, that has a subject."""
    while token.head is not token and not token.child(*_SUBJECTS):
        token = token.head
    return token


def _relation(subject: Token, anchor: Token, clause: Token) -> str:
    if subject.sentence is not anchor.sentence:
        return "elsewhere"
    while subject.dep in ("compound", "conj"):
        subject = subject.head
    if subject.head is clause and subject.dep in _SUBJECTS:
        return "the clause's subject"
    if subject.dep == "poss":
        return "the owner"
    return "above" if anchor in subject.subtree() else "below" if subject.head is anchor else "apart"


def _is_named_nearby(context: SceneContext, party: Party) -> bool:
    at = party.token.index
    nearby = (context.scene.mention_at.get(index) for index in range(max(0, at - _NEAR), at))
    return any(mention and mention.name and mention.entity == party.entity for mention in nearby)


def _is_gap(context: SceneContext, one: Token, other: Token) -> bool:
    return any(token.pos != "PUNCT" for token in context.tokens[one.index + 1 : other.index])


def _is_bare_definite(context: SceneContext, noun: Token, kept: set[Token]) -> bool:
    """ "The letter", with nothing to say which."""
    determiner = noun.child("det")
    if noun.pos != "NOUN" or determiner is None or determiner.lower != "the" or context.party_at(noun):
        return False
    return not any(child in kept for child in noun.children if child is not determiner)
