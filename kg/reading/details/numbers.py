"""Counts, ages, dates, and the years that pass."""

import re
from collections.abc import Iterator

from kg.judges.lexicon import MONTHS, WEEKDAYS
from kg.judges.numbers import ORDINALS, with_digits
from kg.model.details import Aspect, Cue, ReadDetail
from kg.reading.claims.kinship import kin_word, role_of
from kg.reading.details.grammar import NOUNS, clause_head, is_plural, lemma, subject_of
from kg.reading.details.scene import DetailScene
from kg.reading.encoder.scheme import StatementKind
from kg.reading.tokens import Token

_OLDEST = 120
_YEAR = re.compile(r"(?:1[0-9]|2[01])\d\d")
_MONTHS = frozenset(MONTHS.split("|"))
_ORDINAL = re.compile(r"(\d{1,3})(?:st|nd|rd|th)")
_MOST_DIGITS = 9
_COUNTED_FAMILY = ("brother", "sister", "sibling", "son", "daughter", "child")
_LIKELY = 0.3


def numbers(scene: DetailScene) -> Iterator[ReadDetail]:
    for first, last, value in _written_numbers(scene):
        after = [word for word in scene.tokens[last.index + 1 : last.index + 5] if word.text != "-"]
        following = [lemma(word) for word in after]
        if following[:1] == ["year"] and [word.lower for word in after[1:2]] == ["old"]:
            yield from _age(scene, last, value, after[1])
        elif following[:3] == ["year", "of", "age"]:
            yield from _age(scene, last, value, after[0])
        elif following[:1] == ["of"] and first.index and scene.tokens[first.index - 1].lower == "all":
            # "all four of her sons"
            if noun := next((word for word in after if is_plural(word)), None):
                yield scene.detail(Aspect.COUNT, last, value, noun=noun)
        elif following[:1] == ["year"] and _moves_on(scene, after[0]):
            yield scene.detail(Aspect.YEARS_PASS, last, value)
        elif _YEAR.fullmatch(last.text):
            yield scene.detail(Aspect.DATE, last, value, called="year", owner=scene.doer(last))
        elif noun := _counted(last):
            if value != "1" or role_of(kin_word(noun)) or noun.child("advmod") or last.child("advmod"):
                is_ago = any(word.lower in ("ago", "since") for word in after[1:3])
                cues = [*[Cue.ASSERTED] * (not noun.child("poss", "det")), *[Cue.AGO] * is_ago]
                # In "grew up with three brothers" only the trained reader says whose they are.
                is_family = role_of(kin_word(noun)) and not noun.child("det", "poss")
                owner = scene.owner(noun) or (scene.marked_person(noun) if is_family else None)
                yield scene.detail(Aspect.COUNT, last, value, noun=noun, owner=owner, cues=cues)
        elif (
            first.index and (label := scene.tokens[first.index - 1]).pos in NOUNS and not first.text.islower()
        ):
            # "Room 12" numbers a room, but "May 12" numbers no May.
            if not is_date(label):
                yield scene.detail(Aspect.RANK, last, value, noun=label)
        elif last.head.lower == "of" and last.head.head.tag == "JJS":
            # "The youngest of five" has four brothers and sisters.
            owner, others = scene.doer(last), str(int(value) - 1)
            cues = [Cue.RELATIVE, Cue.ASSERTED]
            yield scene.detail(Aspect.COUNT, last, others, called="sibling", owner=owner, cues=cues)
        elif value != "1":
            yield from _age(scene, last, value, last)


def lapses_and_ordinals(scene: DetailScene) -> Iterator[ReadDetail]:
    """ "Years later", "the third floor"."""
    for token in scene.tokens:
        if token.lower in ("years", "decades") and not token.child("nummod") and _moves_on(scene, token):
            yield scene.detail(Aspect.YEARS_PASS, token)
        elif token.dep == "amod" and token.head.pos == "NOUN" and (rank := _rank(token)):
            yield scene.detail(Aspect.RANK, token, rank, noun=token.head)


def _written_numbers(scene: DetailScene) -> Iterator[tuple[Token, Token, str]]:
    """The first and last word of each whole number, and its digits."""
    end = -1
    for first in scene.tokens:
        if first.tag != "CD" or first.index <= end:
            continue
        last = first
        for word in scene.tokens[first.index + 1 : first.sentence.tokens[-1].index + 1]:
            if word.tag == "CD":
                last = word
            elif word.lower not in ("-", "and") or word.index > last.index + 1:
                break
        end = last.index
        digits = with_digits(scene.scene.parsed.text[first.start : last.end].lower().replace(",", ""))
        if digits.isdecimal() and len(digits) <= _MOST_DIGITS:
            yield first, last, str(int(digits))


def _counted(number: Token) -> Token | None:
    noun = number.head
    is_count = number.dep in ("nummod", "compound") and noun.pos == "NOUN" and noun.index > number.index
    return noun if is_count else None


def _rank(token: Token) -> str | None:
    if token.lower in ORDINALS:
        return str(ORDINALS[token.lower])
    match = _ORDINAL.fullmatch(token.lower)
    return match[1] if match else None


def _moves_on(scene: DetailScene, years: Token) -> bool:
    """ "Ten years later", "ten years passed"."""
    after = [word.lower for word in scene.tokens[years.index + 1 : years.index + 3]]
    goes_by = years.dep == "nsubj" and years.head.lemma in ("pass", "go")
    is_later = after[:1] in (["later"], ["afterwards"], ["afterward"], ["after"]) or after == ["on", ","]
    return not scene.is_spoken(years) and (goes_by or is_later)


def _age(scene: DetailScene, number: Token, value: str, head: Token) -> Iterator[ReadDetail]:
    """`head` is the word by which the age hangs in the sentence."""
    weight = scene.weight(number, StatementKind.AGE)
    while head.dep in ("npadvmod", "nummod") and head.head.lower in ("old", "years", "year"):
        head = head.head
    clauses = (one for word in (head, clause_head(head)) for one in word.children if one.dep == "advcl")
    is_dated = any(word.lower == "when" for clause in clauses for word in clause.children)
    cues = [Cue.ASSERTED, *[Cue.DATED] * is_dated]
    if head.dep in ("attr", "acomp"):
        whose = subject_of(clause_head(head))
    elif head.dep in ("appos", "amod"):
        whose = head.head
    elif weight >= _LIKELY or head is not number:
        whose = next(scene.marked_subjects(number), None) or subject_of(clause_head(head))
        cues.append(Cue.GUESSED)
    else:
        return
    if whose is None or int(value) > _OLDEST:
        return
    if owner := scene.person(whose):
        yield scene.detail(Aspect.AGE, number, value, owner=owner, weight=weight, cues=cues)
    elif whose.pos == "NOUN" and scene.owner(whose):
        yield scene.detail(Aspect.AGE, number, value, noun=whose, weight=weight, cues=cues)


def implied_counts(scene: DetailScene) -> Iterator[ReadDetail]:
    """ "had no car", "an only child", "both her sons", and "my sister", which is at least one."""
    for noun in scene.tokens:
        if noun.pos != "NOUN" or not noun.children or noun.child("nummod"):
            continue
        words = {child.lower: child for child in noun.children}
        is_family = kin_word(noun) in _COUNTED_FAMILY or lemma(noun) in _COUNTED_FAMILY
        if "only" in words and lemma(noun) == "child" and not noun.child("poss"):
            owner = scene.person(noun.head) or scene.doer(noun) or scene.marked_person(noun)
            cues = [Cue.RELATIVE, Cue.ASSERTED]
            yield scene.detail(Aspect.COUNT, noun, "0", called="sibling", owner=owner, cues=cues)
        elif _is_lacked(noun):
            if scene.owner(noun) and (is_family or scene.weight(noun, StatementKind.OWNS) >= _LIKELY):
                yield scene.detail(Aspect.COUNT, noun, "0", noun=noun, cues=[Cue.ASSERTED])
        elif is_family and scene.owner(noun):
            exact = "1" if "only" in words and not is_plural(noun) else "2" if "both" in words else None
            cues = [*[Cue.AT_LEAST] * (not exact), *[Cue.ASSERTED] * (not noun.child("poss"))]
            least = "2" if is_plural(noun) else "1"
            yield scene.detail(Aspect.COUNT, noun, exact or least, noun=noun, cues=cues)


def _is_lacked(noun: Token) -> bool:
    while noun.dep == "conj":
        noun = noun.head
    is_denied = noun.head.child("neg") or any(child.lower in ("no", "neither") for child in noun.children)
    return noun.dep == "dobj" and bool(is_denied) and not noun.child("poss")


def is_date(token: Token) -> bool:
    return token.pos in NOUNS and (token.text in _MONTHS or token.text.removesuffix("s") in WEEKDAYS)


def dates(scene: DetailScene) -> Iterator[ReadDetail]:
    for token in scene.tokens:
        if is_date(token) and not scene.is_person(token):
            value = token.text.removesuffix("s")
            kind, cues = "day" if value in WEEKDAYS else "month", [Cue.PLURAL] * (value != token.text)
            yield scene.detail(Aspect.DATE, token, value, called=kind, owner=scene.doer(token), cues=cues)
