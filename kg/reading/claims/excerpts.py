"""Excerpt candidates: sentences that seem to say something about an entity but did not become a fact."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.model.reading import ReadExcerpt
from kg.model.vocabulary import Category
from kg.reading.claims.candidates import FactCandidate, quote_span
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.features import form_of
from kg.reading.claims.statements import CATEGORIES, likeliest
from kg.reading.claims.subjects import SubjectFinder
from kg.reading.encoder.linear import Features, log
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import GRADES, KINDS, UNREAL, ChangeKind, Grade
from kg.reading.tokens import Sentence, Token

_LIKELY = 0.5
_LEAST_CHANCE = 0.04
# The weight of a statement for an entity that it names but that is not its subject.
_NON_SUBJECT_WEIGHT = 0.5
_CHANGE_CATEGORIES = {
    ChangeKind.DEAD: Category.LIFE,
    ChangeKind.ALIVE: Category.LIFE,
    ChangeKind.DESTROYED: Category.LIFE,
    ChangeKind.MARRIED: Category.KINSHIP,
    ChangeKind.SAME: Category.ROLE,
}


@dataclass(frozen=True, slots=True)
class ExcerptCandidate:
    """A possible excerpt, with the features that the excerpt model scores."""

    context: SceneContext
    excerpt: ReadExcerpt
    features: Features


@dataclass(frozen=True, slots=True)
class _RelevantMark:
    """A mark that bears on an entity."""

    mark: Mark
    party: Party
    # How the entity is involved: as "subject", through a "relative", or as an "other" in the wording.
    part: str

    @property
    def chance(self) -> float:
        share = _NON_SUBJECT_WEIGHT if self.part == "other" else 1
        return share * self.mark.chance * self.party.chance * (1 - self.mark.chance_of(*UNREAL) / 2)

    @property
    def category(self) -> Category:
        if self.part == "relative":
            return Category.KINSHIP
        change = self.mark.change
        return _CHANGE_CATEGORIES[change] if change else CATEGORIES[likeliest(KINDS, self.mark.kinds)]


@dataclass(frozen=True, slots=True)
class Covered:
    """What a scene's claims already tell, by entity: the indexes of their words, and their sentences."""

    words: list[tuple[str, int]]
    sentences: list[tuple[str, Sentence]]

    @classmethod
    def by(cls, kept: Sequence[FactCandidate]) -> "Covered":
        return cls(
            [
                (party.entity, word.index)
                for one in kept
                for party in filter(None, (one.subject, one.other))
                for word in one.words
            ],
            [(one.subject.entity, one.anchor.sentence) for one in kept if one.mark.change is None],
        )


def excerpt_candidates(
    context: SceneContext, subjects: SubjectFinder, covered: Covered
) -> Iterator[ExcerptCandidate]:
    stated, quoted_already = set(covered.words), set(covered.sentences)
    relevant_marks: dict[tuple[str, Sentence], list[_RelevantMark]] = defaultdict(list)
    for mark in context.scene.marks.statements:
        for relevant in (
            _relevant_marks(context, subjects, mark) if mark.change in (None, *_CHANGE_CATEGORIES) else ()
        ):
            if (relevant.party.entity, mark.anchor) not in stated:
                relevant_marks[relevant.party.entity, context.tokens[mark.anchor].sentence].append(relevant)
    for (entity, sentence), own in relevant_marks.items():
        if sum(relevant.chance for relevant in own) >= _LEAST_CHANCE:
            best = max(own, key=lambda relevant: relevant.chance)
            words = _likely_words(context, best.mark)
            start, end = quote_span(sentence.tokens, words)
            span = max(words[0].start, start), min(words[-1].end, end)
            features = _features(context, best, own) | {"has a fact": (entity, sentence) in quoted_already}
            yield ExcerptCandidate(context, ReadExcerpt(entity, best.category, start, end, span), features)


def _relevant_marks(context: SceneContext, subjects: SubjectFinder, mark: Mark) -> Iterator[_RelevantMark]:
    seen = set()
    for party, relative in subjects.of(context, mark):
        seen.add(party.entity)
        yield _RelevantMark(mark, party, "relative" if relative else "subject")
    named = (context.party_at(word) for word in _likely_words(context, mark))
    for other in filter(None, (context.party(mark.other), *named)):
        if other.entity not in seen and other.chance >= _LIKELY:
            seen.add(other.entity)
            yield _RelevantMark(mark, other, "other")


def _likely_words(context: SceneContext, mark: Mark) -> list[Token]:
    indexes = {mark.anchor} | {index for index, chance in mark.wording if chance >= _LIKELY}
    return [context.tokens[index] for index in sorted(indexes)]


def _features(context: SceneContext, best: _RelevantMark, relevant_marks: list[_RelevantMark]) -> Features:
    mark, party = best.mark, best.party
    anchor = context.tokens[mark.anchor]
    sentence = anchor.sentence.tokens
    mentions = [t for t in sentence if context.referents(t).get(party.entity, 0) >= _LIKELY]
    grades = dict(zip(GRADES, mark.grades or (1, 0, 0), strict=True))
    return {
        "log all signs": log(sum(relevant.chance for relevant in relevant_marks)),
        "log mark": log(mark.chance),
        "log pointed": log(party.pointer_chance),
        "log linked": log(party.referent_chance),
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
