"""Find, by its grammar, the part of a what-if question that states the change, and what it acts on."""

import re
from dataclasses import dataclass

from kg.model.text import sentence_spans
from kg.reading.parse import parse_scenes
from kg.reading.tokens import Token

_CONDITION = re.compile(
    r"\b(?:if|suppos(?:e|ing)|assum(?:e|ing)|imagine|^say)\b(?: that\b)?,? ", re.IGNORECASE
)
# After a comma or a dash, a question word or an auxiliary starts the question about the change.
_QUESTION = re.compile(
    r"\s*(?:[,:;—–]| -+)\s*(?:(?:then|and|so) )?"
    r"(?:what|which|where|who|how|does|do|will|would|is|are|can|could)\b.*",
    re.IGNORECASE,
)
# The thing that is acted on is the first noun with the first of these roles.
_ROLES = ("dobj", "nsubjpass", "pobj", "attr", "nsubj", "ROOT", "ccomp", "oprd", "xcomp", "conj", "dep")
_PREMODIFIERS = ("det", "poss", "amod", "compound", "nummod", "nmod")


@dataclass(frozen=True, slots=True)
class NounPhrase:
    start: int
    end: int
    head: str
    role: str
    # "Mara's eyes"
    has_owner: bool


@dataclass(frozen=True, slots=True)
class ChangeClause:
    text: str
    # Those most likely to be acted on come first.
    nouns: tuple[NounPhrase, ...]
    negated: bool


def clause_text(question: str) -> str:
    """What follows "if" or "suppose", or else the first sentence, without the question that follows it."""
    sentences = [question[start:end] for start, end in sentence_spans(question, (0, len(question)))]
    conditions = (one[found.end() :] for one in sentences if (found := _CONDITION.search(one)))
    clause = next(conditions, sentences[0]).split("?")[0]
    return _QUESTION.sub("", clause).strip(" .!")


def parse_clause(text: str) -> ChangeClause:
    tokens = parse_scenes([text])[0].tokens
    heads = [t for t in tokens if t.pos in ("NOUN", "PROPN") and t.dep in _ROLES and not _is_asked_for(t)]
    heads.sort(key=lambda token: _ROLES.index(token.dep))
    negated = any(token.dep == "neg" for token in tokens)
    return ChangeClause(text, tuple(map(_phrase, heads)), negated)


def _is_asked_for(noun: Token) -> bool:
    """As "chapters" is in "Which chapters need the key?"."""
    return any(child.tag in ("WDT", "WP") and child.index < noun.index for child in noun.children)


def _phrase(head: Token) -> NounPhrase:
    before = [child for child in head.children if child.dep in _PREMODIFIERS and child.index < head.index]
    start = min((child.subtree()[0].start for child in before), default=head.start)
    of = next((child for child in head.children if child.lower == "of"), None)
    end = of.subtree()[-1].end if of else head.end
    return NounPhrase(start, end, head.lower, head.dep, any(child.dep == "poss" for child in before))
