"""File a sentence under an entity where it seems to tell something that did not become a fact."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.model.reading import ReadExcerpt
from kg.model.vocabulary import Category
from kg.reading.claims.candidates import FactCandidate, quoted
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.features import form_of
from kg.reading.claims.statements import CATEGORIES, likeliest
from kg.reading.claims.subjects import Subjects
from kg.reading.encoder.linear import Features, log
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import GRADES, KINDS, UNREAL, ChangeKind, Grade
from kg.reading.tokens import Sentence, Token

_LIKELY = 0.5
_LEAST_CHANCE = 0.04
# How much a statement counts for someone whom it names, beside its subject.
_OF_THE_OTHER = 0.5
_OF_CHANGES = {
    ChangeKind.DEAD: Category.LIFE,
    ChangeKind.ALIVE: Category.LIFE,
    ChangeKind.DESTROYED: Category.LIFE,
    ChangeKind.MARRIED: Category.KINSHIP,
    ChangeKind.SAME: Category.ROLE,
}


@dataclass(frozen=True, slots=True)
class ExcerptCandidate:
    context: SceneContext
    excerpt: ReadExcerpt
    features: Features


@dataclass(frozen=True, slots=True)
class _Sign:
    """A mark that bears on an entity."""

    mark: Mark
    party: Party
    # How the entity is involved: as "subject", through a "relative", or as an "other" in the wording.
    part: str

    @property
    def chance(self) -> float:
        share = _OF_THE_OTHER if self.part == "other" else 1
        return share * self.mark.chance * self.party.chance * (1 - self.mark.chance_of(*UNREAL) / 2)

    @property
    def category(self) -> Category:
        if self.part == "relative":
            return Category.KINSHIP
        change = self.mark.change
        return _OF_CHANGES[change] if change else CATEGORIES[likeliest(KINDS, self.mark.kinds)]


def excerpt_candidates(
    context: SceneContext, subjects: Subjects, kept: Sequence[FactCandidate]
) -> Iterator[ExcerptCandidate]:
    stated = {
        (party.entity, word.index)
        for one in kept
        for party in filter(None, (one.subject, one.other))
        for word in one.words
    }
    quoted_already = {(one.subject.entity, one.anchor.sentence) for one in kept if one.mark.change is None}
    signs: dict[tuple[str, Sentence], list[_Sign]] = defaultdict(list)
    for mark in context.scene.marks.statements:
        for sign in _signs(context, subjects, mark) if mark.change in (None, *_OF_CHANGES) else ():
            if (sign.party.entity, mark.anchor) not in stated:
                signs[sign.party.entity, context.tokens[mark.anchor].sentence].append(sign)
    for (entity, sentence), own in signs.items():
        if sum(sign.chance for sign in own) >= _LEAST_CHANCE:
            best = max(own, key=lambda sign: sign.chance)
            words = _likely_words(context, best.mark)
            start, end = quoted(sentence.tokens, words)
            span = max(words[0].start, start), min(words[-1].end, end)
            features = _features(context, best, own) | {"has a fact": (entity, sentence) in quoted_already}
            yield ExcerptCandidate(context, ReadExcerpt(entity, best.category, start, end, span), features)


def _signs(context: SceneContext, subjects: Subjects, mark: Mark) -> Iterator[_Sign]:
    seen = set()
    for party, relative in subjects.of(context, mark.subject):
        seen.add(party.entity)
        yield _Sign(mark, party, "relative" if relative else "subject")
    named = (context.meant(word) for word in _likely_words(context, mark))
    for other in filter(None, (context.party(mark.other), *named)):
        if other.entity not in seen and other.chance >= _LIKELY:
            seen.add(other.entity)
            yield _Sign(mark, other, "other")


def _likely_words(context: SceneContext, mark: Mark) -> list[Token]:
    indexes = {mark.anchor} | {index for index, chance in mark.wording if chance >= _LIKELY}
    return [context.tokens[index] for index in sorted(indexes)]


def _features(context: SceneContext, best: _Sign, signs: list[_Sign]) -> Features:
    mark, party = best.mark, best.party
    anchor = context.tokens[mark.anchor]
    sentence = anchor.sentence.tokens
    mentions = [t for t in sentence if context.referents(t).get(party.entity, 0) >= _LIKELY]
    grades = dict(zip(GRADES, mark.grades or (1, 0, 0), strict=True))
    return {
        "log all signs": log(sum(sign.chance for sign in signs)),
        "log mark": log(mark.chance),
        "log pointed": log(party.pointed),
        "log linked": log(party.linked),
        "log real": log(1 - mark.chance_of(*UNREAL)),
        "major": grades[Grade.MAJOR],
        "excerpt": grades[Grade.EXCERPT],
        f"as {best.part}": 1,
        f"kind {mark.change or likeliest(KINDS, mark.kinds)}": 1,
        f"form {form_of(context, party.token)}": 1,
        f"type {context.entity(party).type}": 1,
        f"mentions {min(len(mentions), 3)}": 1,
        "named": any(map(context.is_name, mentions)),
        "common noun": context.entity(party).names[0].islower(),
        "spoken": context.speech(anchor) is not None,
        "question": any(token.text == "?" for token in sentence[-2:]),
        "log sentence length": math.log(len(sentence) / 20),
    }
