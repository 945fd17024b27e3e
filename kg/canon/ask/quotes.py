"""How much of a passage to quote for an answer. Spans are offsets in the scene."""

from collections.abc import Mapping

from kg.canon.base.terms import terms
from kg.canon.views.resolved_text import ResolvedText
from kg.model.text import Span

_LONGEST = 230
# A quote shorter than this takes in a neighbouring sentence, if that fits.
_SHORTEST = 80


def _sentences_around(window: ResolvedText, answer: Span) -> Span:
    sentences = window.sentences()
    start = max((start for start, _ in sentences if start <= answer[0]), default=window.start)
    return start, min((end for _, end in sentences if answer[1] <= end), default=window.end)


def quote_around(window: ResolvedText, answer: Span, weights: Mapping[str, float]) -> Span:
    """The answer's sentence. A short one gains the neighbours with most of the question's terms."""
    start, end = _sentences_around(window, answer)
    if end - start > _LONGEST:
        return _cut(window.scene.text, (start, end), answer)
    sentences = window.sentences()
    while end - start < _SHORTEST:
        after = [(start, b) for a, b in sentences if a >= end][:1]
        before = [(a, end) for a, b in sentences if b <= start][-1:]
        wider = [span for span in after + before if span[1] - span[0] <= _LONGEST]
        if not wider:
            break
        start, end = max(
            wider, key=lambda span: sum(weights.get(t, 0) for t in set(terms(window.part(span))))
        )
    return start, end


def _cut(text: str, sentence: Span, answer: Span) -> Span:
    """Whole words on both sides of the answer."""
    spare = max(_LONGEST - (answer[1] - answer[0]), 0)
    start = max(sentence[0], answer[0] - max(spare // 2, spare - (sentence[1] - answer[1])))
    end = min(sentence[1], max(start + _LONGEST, answer[1]))
    while sentence[0] < start < answer[0] and not (text[start - 1].isspace() and text[start].strip()):
        start += 1
    while answer[1] < end < sentence[1] and not (text[end].isspace() and text[end - 1].strip()):
        end -= 1
    return start, end
