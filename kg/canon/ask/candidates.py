"""Rerank a shortlist, extract an answer from each of the best, and weigh those answers."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kg.canon.ask.question_form import asks_for_name, has_wrong_form
from kg.canon.ask.quotes import quote_around, sentences_around
from kg.canon.ask.shortlist import Shortlist
from kg.canon.base.terms import terms
from kg.canon.views.resolved_text import ResolvedText
from kg.judges import relevance, spans
from kg.judges.spans import AnswerSpan
from kg.model.answers import Line
from kg.model.progress import Progress
from kg.model.text import words

WEIGHTS = Path(relevance.__file__).with_name("weights") / "answers.json"
_MOST_READ = 7
# The reranker misses some passages that the searches put first, so a place in the shortlist counts too.
_SHORTLIST_WEIGHT = 1.5


@dataclass(frozen=True, slots=True)
class AnswerCandidate:
    """A short answer, with the sentence or entry that it was taken from."""

    answer: str
    source: Line
    # False for a name that was put in for a pronoun or a speaker, which the quote does not show.
    is_in_source: bool
    features: Mapping[str, float]

    @property
    def chance(self) -> float:
        """That the answer is right. `python -m training.answers` fits the weights."""
        score = sum(weight * self.features[name] for name, weight in _weights().items())
        return (1 + math.tanh(score / 2)) / 2


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))


@dataclass(frozen=True, slots=True)
class _Extracted:
    source: ResolvedText | Line
    # Its source's place in the shortlist, and its score from the reranker.
    rank: int
    relevance: float
    span: AnswerSpan
    # The score of its source's best span.
    best_score: float

    @property
    def answer(self) -> str:
        return " ".join(self.source.text[self.span.start : self.span.end].split()).strip(' ,.;:!?"“”_*')


def candidates(found: Shortlist, progress: Progress) -> list[AnswerCandidate]:
    question = f"{found.question[:1].upper()}{found.question[1:]}?"
    sources: list[ResolvedText | Line] = [*found.entries, *found.windows]
    scores = relevance.score_passages(question, [source.text for source in sources], progress)
    best = sorted(range(len(sources)), key=lambda n: _SHORTLIST_WEIGHT * math.log1p(n) - scores[n])[
        :_MOST_READ
    ]
    answers = spans.find_answer_spans(question, [sources[n].text for n in best], progress)
    extracted = [
        _Extracted(sources[n], n, scores[n], span, own[0].score)
        for n, own in zip(best, answers, strict=True)
        for span in own
    ]
    extracted = [one for one in extracted if words(one.answer)]
    return [_candidate(found, one, extracted) for one in extracted]


def _candidate(found: Shortlist, one: _Extracted, extracted: Sequence[_Extracted]) -> AnswerCandidate:
    if isinstance(one.source, Line):
        line, sentence, is_inserted = one.source, one.source.text, False
    else:
        span = one.source.in_scene(one.span.start, one.span.end)
        line = Line("", 1, one.source.scene.cite(quote_around(one.source, span, found.weights)))
        sentence = one.source.part(sentences_around(one.source, span))
        is_inserted = not line.evidence or words(one.answer)[-1] not in words(line.evidence.quote)
    asked = set(found.weights).union(*(terms(name) for e in found.entities for name in (e.name, *e.aliases)))
    new = set(terms(one.answer)) - asked
    agreeing = [o for o in extracted if o.source is not one.source and new.intersection(terms(o.answer))]
    rivals = [o.span.score for o in extracted if o is not one and o not in agreeing]
    names = {
        term for entity in found.entities for name in (entity.name, *entity.aliases) for term in terms(name)
    }
    matter = {term: weight for term, weight in found.weights.items() if term not in names}
    features = {
        "bias": 1.0,
        "relevance": one.relevance,
        "relevance behind the best": one.relevance - max(other.relevance for other in extracted),
        "place in the shortlist": math.log1p(one.rank),
        "span score": one.span.score,
        "span behind the best of its passage": one.span.score - one.best_score,
        "span ahead of its rivals": max(one.span.score - max(rivals, default=0), 0),
        "margin over no answer": max(one.span.score - one.span.no_answer_score, 0),
        "others that agree": math.log1p(len({other.rank for other in agreeing})),
        "best score that agrees": max([0, *(other.span.score for other in agreeing)]),
        "terms in the sentence": _share(found.weights, sentence),
        "terms but names in the sentence": _share(matter, sentence),
        "terms but names in the passage": _share(matter, one.source.text),
        "terms not in the story": sum(found.weights[term] for term in found.absent)
        / (sum(found.weights.values()) or 1),
        "only repeats the question": float(not new),
        "is a name put in for a pronoun": float(is_inserted),
        "wrong form": float(has_wrong_form(found.question, one.answer)),
        "asks for a name": float(asks_for_name(found.question)),
        "answer length": math.log(len(one.answer.split())),
    }
    return AnswerCandidate(one.answer, line, not is_inserted, features)


def _share(weights: Mapping[str, float], text: str) -> float:
    present = set(terms(text))
    return sum(weight for term, weight in weights.items() if term in present) / (sum(weights.values()) or 1)
