"""What to ask the model about a pair that the rules leave open, and what to make of its answers."""

from collections.abc import Generator

from kg.judges.differences import both_add_words, is_restructured
from kg.judges.nli import Chances
from kg.judges.rules import DENIAL, denial_in, detail_in, obstacle_to_merging
from kg.judges.statements import ParsedStatement, as_sentence
from kg.model.verdicts import Certainty, Relation, Verdict

# The model is sure of most things, so even 0.9 is a doubt.
_SURE = 0.99
_NEARLY_SURE = 0.975
_LIKELY = 0.95
_PROBABLE = 0.85
_POSSIBLE = 0.5

MAYBE_EQUIVALENT = Verdict(Relation.EQUIVALENT, Certainty.LOW, "they may say the same", settled=False)

# Yields a premise and a hypothesis, and is sent the model's answer. It asks no more than it needs.
Inquiry = Generator[tuple[str, str], Chances, Verdict]


def ask_nli(a: ParsedStatement, b: ParsedStatement) -> Inquiry:
    if denial := denial_in(a, b):
        return _ask_denial(*denial)
    if detail := detail_in(a, b):
        return _ask_detail(*detail)
    return _ask_equivalence(a, b)


def _question(premise: str, hypothesis: str) -> tuple[str, str]:
    return as_sentence(premise), as_sentence(hypothesis)


def _ask_equivalence(a: ParsedStatement, b: ParsedStatement) -> Inquiry:
    # The shorter is the less likely to imply the other, which then spares the second question.
    short, long = sorted((a.form, b.form), key=lambda form: (len(form), form))
    forward = yield _question(short, long)
    if forward.entailment < _POSSIBLE:
        return _compatible(forward)
    backward = yield _question(long, short)
    both = min(forward.entailment, backward.entailment)
    if both < _POSSIBLE:
        return Verdict(Relation.COMPATIBLE, Certainty.MEDIUM, "one says more than the other")
    if both < _entailment_needed(a, b):
        return MAYBE_EQUIVALENT
    certainty = Certainty.HIGH if both >= _SURE else Certainty.MEDIUM
    return Verdict(Relation.EQUIVALENT, certainty, "they say the same")


def _entailment_needed(a: ParsedStatement, b: ParsedStatement) -> float:
    if is_restructured(a, b):
        return _PROBABLE
    if both_add_words(a, b):
        # The model leans on a shared name: it takes "fears Wren" for "frightens Wren".
        return _SURE if a.names else _NEARLY_SURE
    return _LIKELY if a.roots & b.roots else _NEARLY_SURE


def _ask_detail(full: ParsedStatement, plain: ParsedStatement) -> Inquiry:
    chances = yield _question(full.form, plain.form)
    if chances.entailment >= _LIKELY:
        return Verdict(Relation.EQUIVALENT, Certainty.MEDIUM, "one only adds a detail")
    return _compatible(chances)


def _ask_denial(denial: ParsedStatement, assertion: ParsedStatement) -> Inquiry:
    """The model calls any two different things a contradiction, so the very thing denied must follow."""
    against = yield _question(assertion.form, denial.form)
    if against.entailment >= _POSSIBLE and not obstacle_to_merging(denial, assertion):
        return (yield from _ask_equivalence(denial, assertion))
    if against.contradiction < _SURE or not denial.denies:
        return _compatible(against)
    implied = yield _question(assertion.form, denial.denies)
    if denial.roots & assertion.roots:
        clashes = implied.entailment >= _PROBABLE
    else:
        # With no word in common it may be a mere association, as of flying with riding.
        clashes = implied.entailment >= _NEARLY_SURE
        clashes = clashes and (yield _question(denial.form, assertion.form)).contradiction >= _NEARLY_SURE
    return Verdict(Relation.CONTRADICTORY, Certainty.MEDIUM, DENIAL) if clashes else _compatible(against)


def _compatible(chances: Chances) -> Verdict:
    if chances.neutral >= _PROBABLE:
        return Verdict(Relation.COMPATIBLE, Certainty.HIGH, "they say different things")
    return Verdict(Relation.COMPATIBLE, Certainty.LOW, "both may be true", settled=False)
