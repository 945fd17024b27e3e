"""Find each written answer in the text, and describe it so that it can be weighed."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.canon.ask.chances import chance
from kg.canon.ask.close_reading import CloseReading, Sentence
from kg.canon.ask.closest import CloseSentence
from kg.canon.ask.question_form import asks_for_name, asks_for_reason
from kg.canon.base.terms import terms
from kg.judges.short_answers import ShortAnswer
from kg.model.answers import Line
from kg.model.names import TITLES
from kg.model.text import Span, words

_LEAST_SCORE = -6.0
_EDGE_MARKS = ' ,.;:!?"“”_*'


@dataclass(frozen=True, slots=True)
class AnswerCandidate:
    """A short answer, with the sentence or entry that it was taken from."""

    answer: str
    source: Line
    # False for the model's own words, and for a name that was put in for a pronoun or a speaker.
    is_in_source: bool
    # Whether its passage has any of the question's terms, apart from names.
    has_matter: bool
    features: Mapping[str, float]

    @property
    def chance(self) -> float:
        return chance("answer", self.features)


def candidates(reading: CloseReading, closest: Sequence[CloseSentence]) -> list[AnswerCandidate]:
    """An answer that only repeats the question is none."""
    asked = set(words(reading.found.question))
    answers = [one for one in reading.answers if not asked.issuperset(words(one.text))]
    return [_candidate(reading, one, *_located(one, closest)) for one in answers]


def _candidate(
    reading: CloseReading, answer: ShortAnswer, sentence: Sentence, span: Span | None
) -> AnswerCandidate:
    found = reading.found
    line = sentence.line(found, span)
    text = sentence.source.text[slice(*span)] if span else answer.text
    text = " ".join(text.split()).strip(_EDGE_MARKS)
    is_in_source = bool(span) and words(text)[-1] in words(
        line.evidence.quote if line.evidence else line.text
    )
    new = found.new_terms(text)
    others = [other for other in reading.answers if other is not answer]
    agreeing = [other for other in others if new.intersection(terms(other.text))]
    rivals = [other for other in others if not new.intersection(terms(other.text))]
    marks = reading.marks_with(new)
    rival_marks = [one.mark for one in reading.sources if one.mark and one.mark not in marks]
    matter = found.share_of_matter(sentence.source.text)
    features = {
        "bias": 1.0,
        "score": max(answer.score, _LEAST_SCORE),
        "chance": math.exp(answer.score),
        "refusal score": max(answer.refusal_score, _LEAST_SCORE),
        "another agrees": float(bool(agreeing)),
        "chance of a rival": sum(math.exp(other.score) for other in rivals),
        "marks that agree": math.log1p(len(marks)),
        "best mark that agrees": max([0, *(mark.score for mark in marks)]),
        "its margin over no answer": max([0, *(mark.score - mark.no_answer_score for mark in marks)]),
        "best rival mark": max([0, *(mark.score for mark in rival_marks)]),
        "place in the shortlist": math.log1p(sentence.source.rank),
        "attention": sentence.attention,
        "terms in the sentence": found.share_of_terms(sentence.text),
        "no term but names in the passage": float(not matter),
        "terms but names in the passage": matter,
        "is not in its quote": float(not is_in_source),
        "asks for a name": float(asks_for_name(found.question)),
        "asks for a reason": float(asks_for_reason(found.question)),
    }
    return AnswerCandidate(text + "…" * answer.is_cut_off, line, is_in_source, matter > 0, features)


def _located(answer: ShortAnswer, closest: Sequence[CloseSentence]) -> tuple[Sentence, Span | None]:
    """The likeliest sentence that was read and has the answer, and the answer's span if it is all there."""
    read = [one.sentence for one in closest if one.sentence.source.answer is answer]
    # The model may give a name in full that the sentence gives in part.
    name_parts = set(words(answer.text)).difference(TITLES) if answer.text.istitle() else set()
    for sentence in read:
        span = next(_occurrences(answer, sentence), None)
        if span or name_parts.intersection(words(sentence.text)):
            return sentence, span
    return read[0], None


def _occurrences(answer: ShortAnswer, sentence: Sentence) -> Iterator[Span]:
    """Those that start in the sentence, whatever their case and punctuation."""
    said = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", answer.text)))
    ending = r"[^\W_]*" if answer.is_cut_off else r"(?![^\W_])"
    pattern = re.compile(rf"[$£€]?(?<![^\W_]){said}{ending}%?", re.IGNORECASE)
    matches = pattern.finditer(sentence.source.text, sentence.start)
    return (match.span() for match in matches if match.start() < sentence.end)
