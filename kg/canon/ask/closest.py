"""Rank the sentences of a shortlist by their chance of holding the answer."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kg.canon.ask.chances import chance
from kg.canon.ask.close_reading import CloseReading, Sentence
from kg.canon.ask.question_form import has_wrong_form
from kg.canon.base.terms import terms

_LEAST_ATTENTION = 0.002


@dataclass(frozen=True, slots=True)
class CloseSentence:
    sentence: Sentence
    features: Mapping[str, float]

    @property
    def chance(self) -> float:
        return chance("sentence", self.features)


def close_sentences(reading: CloseReading) -> list[CloseSentence]:
    """The likeliest first."""
    return sorted(_described(reading), key=lambda one: -one.chance)


def _described(reading: CloseReading) -> Iterator[CloseSentence]:
    found, sentences = reading.found, reading.sentences
    best_relevance = max((one.relevance for one in reading.sources), default=0)
    matter = [found.share_of_matter(one.text) for one in sentences]
    answers = [(found.new_terms(answer.text), math.exp(answer.score)) for answer in reading.answers]
    for index, sentence in enumerate(sentences):
        source, said = sentence.source, set(terms(sentence.text))
        mark = sentence.mark
        marked = found.new_terms(source.text[mark.start : mark.end]) if mark else set()
        before, after = (
            matter[n] if 0 <= n < len(sentences) and sentences[n].source is source else 0.0
            for n in (index - 1, index + 1)
        )
        features = {
            "bias": 1.0,
            "was read": float(source.answer is not None),
            "attention": math.log1p(sentence.attention / _LEAST_ATTENTION),
            "attention, by the chance of its answer": sentence.attention * math.exp(source.answer.score)
            if source.answer
            else 0.0,
            "chance of refusal": math.exp(source.answer.refusal_score) if source.answer else 0.0,
            "chance of the answers in it": sum(weight for new, weight in answers if new and new <= said),
            "is marked": float(mark is not None),
            "score of its mark": max(mark.score, 0) if mark else 0.0,
            "marks that agree": math.log(len(reading.marks_with(marked)) or 1),
            "relevance behind the best": source.relevance - best_relevance,
            "place in the shortlist": math.log1p(source.rank),
            "terms": found.share_of_terms(sentence.text),
            "terms but names": matter[index],
            "terms but names in the sentence before": before,
            "terms but names in the sentence after": after,
            "wrong form": float(has_wrong_form(found.question, sentence.text[1:])),
            "is a question": float("?" in sentence.text[-2:]),
            "length": math.log(len(sentence.text)),
        }
        yield CloseSentence(sentence, features)
