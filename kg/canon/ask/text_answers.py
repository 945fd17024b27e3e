"""Answer a question from the book's own text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from kg.canon.ask import trust
from kg.canon.ask.candidates import AnswerCandidate, candidates
from kg.canon.ask.close_reading import CloseReading, read_closely
from kg.canon.ask.closest import close_sentences
from kg.canon.ask.names import QuestionName
from kg.canon.ask.positions import PlacedQuestion
from kg.canon.ask.question_form import asks_yes_or_no
from kg.canon.ask.shortlist import shortlist
from kg.canon.base import result_text
from kg.canon.views.search import search_by_words
from kg.model.answers import Line
from kg.model.bible import Citation
from kg.model.errors import UnavailableError
from kg.model.text import shorten

# The least chances of being right at which an answer is given plainly, and as likely.
PLAIN_CHANCE = 0.85
LIKELY_CHANCE = 0.48
# For a passage that shares only names with the question, and for a matter that the reader looks for, such
# as kin or age, and did not settle. The latter is never given plainly.
_STRICT_CHANCE = 0.6
# For a question of yes or no: the least chance that the first sentence holds the answer.
_SENTENCE_CHANCE = 0.3
_MOST_QUOTES = 6
_LONGEST_ANSWER = 100


def answer_from_text(at: PlacedQuestion, names: Sequence[QuestionName], *, unsettled: bool) -> list[Line]:
    """A first line, and then the sentences that are likeliest to hold the answer."""
    found = shortlist(at, names)
    try:
        reading = read_closely(found, at.view_filter.progress)
    except UnavailableError as error:
        at.view_filter.progress.notice(f"No answer could be read from the text. {error}")
        hits = search_by_words(at.view_filter, at.text, limit=_MOST_QUOTES)
        return _no_answer(at, [*map(result_text.hit_line, hits)])
    opening, quotes = _answer_and_quotes(reading, unsettled=unsettled)
    return [opening, *quotes] if opening else _no_answer(at, quotes)


def _answer_and_quotes(reading: CloseReading, *, unsettled: bool) -> tuple[Line | None, list[Line]]:
    closest = close_sentences(reading)
    best = max(candidates(reading, closest), key=lambda one: one.chance, default=None)
    opening, sources = None, []
    if asks_yes_or_no(reading.found.question):
        # The model's yes or no is little better than a guess.
        if closest and closest[0].chance >= _SENTENCE_CHANCE:
            opening = Line("The answer is likely in the first of these.", 0)
    elif best and best.chance >= (_STRICT_CHANCE if unsettled or not best.has_matter else LIKELY_CHANCE):
        opening, sources = _first_line(best, may_be_plain=not unsettled), [best.source]
    lines = chain(sources, (one.sentence.line(reading.found) for one in closest))
    return opening, list(islice(_without_overlaps(lines), _MOST_QUOTES))


def _first_line(best: AnswerCandidate, *, may_be_plain: bool) -> Line:
    answer = shorten(best.answer, _LONGEST_ANSWER)
    sure = may_be_plain and best.chance >= PLAIN_CHANCE and best.is_in_source
    answer += "." * (not answer.endswith("…"))
    return trust.first_line(answer[0].upper() + answer[1:] if sure else answer, sure=sure)


def _no_answer(at: PlacedQuestion, closest: Sequence[Line]) -> list[Line]:
    by = trust.by_the_end_of(at.view_filter)
    return [Line(f"{trust.NO_ANSWER}{by}.{' The closest:' * bool(closest)}", 0), *closest]


def _without_overlaps(lines: Iterable[Line]) -> Iterator[Line]:
    kept: list[Line] = []
    for line in lines:
        if line not in kept and not any(_overlap(line.evidence, one.evidence) for one in kept):
            kept.append(line)
            yield line


def _overlap(one: Citation | None, other: Citation | None) -> bool:
    if one is None or other is None:
        return False
    return one.position == other.position and one.start < other.end and other.start < one.end
