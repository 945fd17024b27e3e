"""Verdicts on two statements that need no model."""

import re
from collections.abc import Callable, Hashable, Iterable

from kg.judges import lexicon
from kg.judges.differences import is_embedded, swaps_being_for_having
from kg.judges.statements import ARTICLES, MAX_STATEMENT_LENGTH, ParsedStatement, Tense
from kg.judges.traits import traits_of
from kg.model.text import words
from kg.model.verdicts import Certainty, Relation, Verdict

DENIAL = "one denies the other"
_MAX_ADDED_ADJECTIVES = 2
_MAX_ADDED_WORDS = 4
_OPENS_DETAIL = frozenset({"at", "in", "on", "of", "from", "named", "with", "across"})
_NO_DETAIL = lexicon.OCCASIONS | {"and", "or", "but", "s", "who", "that", "which", "name"}
_POSSESSIVES = frozenset({"his", "her", "their"})
_TONES = frozenset({"dark", "fair", "pale"})
_RELATIVE = re.compile(rf"\b{lexicon.KIN}(?:s|ren)?\b")
_ANY_RELATIVE = frozenset(
    word + ending for word in lexicon.EITHER_SEX.values() for ending in ("", "s", "ren")
)


def rule_on(a: ParsedStatement, b: ParsedStatement) -> Verdict | None:
    """None if only the NLI model can decide."""
    if max(len(a.statement.text), len(b.statement.text)) > MAX_STATEMENT_LENGTH:
        if a.statement.text == b.statement.text:
            return Verdict(Relation.EQUIVALENT, Certainty.HIGH, "the same words")
        return Verdict(Relation.COMPATIBLE, Certainty.LOW, "too long to compare", settled=False)
    if clash := _clash(a, b):
        return clash
    obstacle = obstacle_to_merging(a, b)
    if not obstacle and _same_words(a, b):
        return Verdict(Relation.EQUIVALENT, Certainty.HIGH, "they say the same")
    if obstacle and not denial_in(a, b):
        # One differing word may be a slip that no rule knows: "was wounded at Karn", "... at Orm".
        doubtful = (
            a.tense is b.tense and len(set(a.bare) - set(b.bare)) == len(set(b.bare) - set(a.bare)) == 1
        )
        return Verdict(Relation.COMPATIBLE, Certainty.MEDIUM, obstacle, settled=not doubtful)
    return None


def obstacle_to_merging(a: ParsedStatement, b: ParsedStatement) -> str | None:
    """The differences that the model overlooks."""
    if {a.tense, b.tense} == {Tense.PAST, Tense.PRESENT} or (a.former != b.former and not _both_was(a, b)):
        return "one is past and one is present"
    if a.hedged != b.hedged or is_embedded(a, b):
        return "only one says that it is so"
    if _names_differ(a, b):
        return "the names differ"
    if _both_state_and_differ(a, b, lambda w: _POSSESSIVES.intersection(w.words)):
        return "they are about different people"
    if a.numbers != b.numbers:
        return "the numbers differ"
    if _both_state_and_differ(a, b, lambda w: lexicon.SIDES.intersection(w.words)):
        return "the sides differ"
    if _both_state_and_differ(a, b, _colours):
        return "the colours differ"
    if _both_state_and_differ(a, b, lambda w: set(_RELATIVE.findall(w.form)) - _ANY_RELATIVE):
        return "the relatives differ"
    if _is_reversed(a, b) or _is_reversed(b, a) or swaps_being_for_having(a, b):
        return "they run opposite ways"
    if a.bare != b.bare and _singular(a.bare) == _singular(b.bare):
        return "the numbers differ"
    if _is_understated(a, b) or _is_understated(b, a) or (_traits_differ(a, b) and not _same_words(a, b)):
        return "one says more than the other"
    if a.negations != b.negations and _without_negation(a) == _without_negation(b):
        return "one may hold at another time"
    return None


def denial_in(a: ParsedStatement, b: ParsedStatement) -> tuple[ParsedStatement, ParsedStatement] | None:
    """The denial and the assertion, if they are of a kind to clash."""
    denial, assertion = (a, b) if a.denies else (b, a)
    if not denial.denies or assertion.denies or denial.passing or assertion.passing:
        return None
    for_all_time = "never" in denial.words and denial.tense is not Tense.PRESENT
    if not denial.unqualified or assertion.hedged:
        return None
    if not for_all_time and (denial.tense is not assertion.tense or not assertion.unqualified):
        return None
    if (
        denial.form.startswith("has no ")
        and all(_RELATIVE.search(w.form) for w in (a, b))
        and traits_of(denial)
    ):
        return None  # Family is counted by rule; the model takes a nephew for a child.
    return (denial, assertion) if set(denial.names) <= set(assertion.words) else None


def detail_in(a: ParsedStatement, b: ParsedStatement) -> tuple[ParsedStatement, ParsedStatement] | None:
    """The fuller and the plainer, if one is the other with a few describing words put in."""
    plain, full = sorted((a, b), key=lambda parsed: len(parsed.bare))
    if a.negations or b.negations or a.statement.attribute != b.statement.attribute:
        return None
    short, long = plain.bare, full.bare
    at = next((at for at, word in enumerate(short) if word != long[at]), len(short))
    added = long[at : at + len(long) - len(short)]
    if not added or long[at + len(added) :] != short[at:] or not _NO_DETAIL.isdisjoint(added):
        return None
    if set(added) <= set(full.names):
        # More of a name, which "Mrs." is not.
        fits = "mrs" not in added and not set(plain.names).isdisjoint(short[max(at - 1, 0) : at + 1])
    elif at < len(short):
        fits = len(added) <= _MAX_ADDED_ADJECTIVES and lexicon.DESCRIBING.issuperset(added)
    else:
        # After a noun it describes; after "is blind" or "is kind" it would narrow.
        after_noun = not ARTICLES.isdisjoint(plain.words[-3:])
        particular = added[-1] in full.names or not ARTICLES.isdisjoint(full.words[-len(added) :])
        fits = after_noun and particular and added[0] in _OPENS_DETAIL and len(added) <= _MAX_ADDED_WORDS
    return (full, plain) if fits else None


def _clash(a: ParsedStatement, b: ParsedStatement) -> Verdict | None:
    ours, theirs = traits_of(a), traits_of(b)
    clashing = [
        (ours[key].fixed or theirs[key].fixed, ours[key].name)
        for key in ours.keys() & theirs.keys()
        if ours[key].allows.isdisjoint(theirs[key].allows)
    ]
    if clashing:
        fixed, name = max(clashing)
        if fixed or a.tense is b.tense:
            return Verdict(
                Relation.CONTRADICTORY, Certainty.HIGH if fixed else Certainty.MEDIUM, f"{name} differs"
            )
    if (pair := denial_in(a, b)) and _without_negation(pair[0]) == _without_negation(pair[1]):
        return Verdict(Relation.CONTRADICTORY, Certainty.HIGH, DENIAL)
    return None


def _same_words(a: ParsedStatement, b: ParsedStatement) -> bool:
    """Or the same but that one is "Ana's parent" and the other "Ana's mother"."""
    if not a.bare:
        return a.form == b.form
    if a.bare[-2:-1] == ("s",) and a.bare[:-1] == b.bare[:-1]:
        ours, theirs = a.bare[-1], b.bare[-1]
        return ours in (theirs, lexicon.EITHER_SEX.get(theirs)) or theirs == lexicon.EITHER_SEX.get(ours)
    return a.bare == b.bare


def _both_was(a: ParsedStatement, b: ParsedStatement) -> bool:
    """ "was a sailor" and "used to be a sailor"."""
    return a.words[:1] == b.words[:1] == ("was",)


def _names_differ(a: ParsedStatement, b: ParsedStatement) -> bool:
    if set(a.names) == set(b.names):
        return a.names != b.names  # In another order they play other parts.
    same_but_for_case = set(a.names) <= set(b.words) and set(b.names) <= set(a.words)
    return not same_but_for_case and not detail_in(a, b)


def _both_state_and_differ(
    a: ParsedStatement, b: ParsedStatement, pick: Callable[[ParsedStatement], Iterable[Hashable]]
) -> bool:
    ours, theirs = set(pick(a)), set(pick(b))
    return bool(ours and theirs and ours != theirs)


def _colours(parsed: ParsedStatement) -> Iterable[Hashable]:
    shades = {lexicon.SHADES[word] for word in parsed.words if word in lexicon.SHADES}
    return shades or _TONES.intersection(parsed.words)


def _is_reversed(passive: ParsedStatement, active: ParsedStatement) -> bool:
    """ "is loved by Ana" and "loves Ana"."""
    done = re.match(r"(?:is|was) (\w+?)(?:ed)? by ", passive.form)
    return bool(done and "by" not in active.words and active.form.startswith(done[1]))


def _traits_differ(a: ParsedStatement, b: ParsedStatement) -> bool:
    ours, theirs = traits_of(a), traits_of(b)
    return any(ours[key].allows != theirs[key].allows for key in ours.keys() & theirs.keys())


def _singular(found: Iterable[str]) -> list[str]:
    return [word.removesuffix("s") for word in found]


def _is_understated(denial: ParsedStatement, other: ParsedStatement) -> bool:
    """ "is not rich" is less than "is poor", though "is not kind" is "is unkind"."""
    denied = re.match(r"(?:is|was) not (?:very )?(\w+)$", denial.form)
    return bool(denied and not other.negations and denied[1] not in other.form)


def _without_negation(parsed: ParsedStatement) -> list[str]:
    small = ARTICLES | {"does", "always", "can"}
    return _singular(word for word in words(parsed.denies or parsed.form) if word not in small)
