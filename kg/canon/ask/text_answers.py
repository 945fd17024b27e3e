"""Answer a question from the book's own text."""

from collections.abc import Iterable, Sequence

from kg.canon.ask import trust
from kg.canon.ask.candidates import AnswerCandidate, candidates
from kg.canon.ask.names import QuestionName
from kg.canon.ask.positions import PlacedQuestion
from kg.canon.ask.question_form import asks_yes_or_no
from kg.canon.ask.shortlist import shortlist
from kg.canon.base import result_text
from kg.canon.views.search import search_by_words
from kg.judges import routing
from kg.model.answers import Line
from kg.model.errors import UnavailableError
from kg.model.text import shorten, words

# The least chances of being right at which an answer is given plainly, and as likely.
PLAIN_CHANCE = 0.85
LIKELY_CHANCE = 0.4
# For a matter that the reader looks for, such as kin or age, and did not settle. It is never given plainly.
_UNSETTLED_CHANCE = 0.6
_MOST_QUOTES = 6
_LONGEST_ANSWER = 100


def answer_from_text(at: PlacedQuestion, names: Sequence[QuestionName], *, unsettled: bool) -> list[Line]:
    """A first line, and then the sentences that are likeliest to hold the answer."""
    found = shortlist(at, names)
    try:
        ranked = sorted(candidates(found, at.view_filter.progress), key=lambda one: -one.chance)
    except UnavailableError as error:
        at.view_filter.progress.notice(f"No answer could be read from the text. {error}")
        hits = search_by_words(at.view_filter, at.text, limit=_MOST_QUOTES)
        return _no_answer(at, [*map(result_text.hit_line, hits)])
    quotes = _without_overlaps(one.source for one in ranked)[:_MOST_QUOTES]
    if not ranked or ranked[0].chance < (_UNSETTLED_CHANCE if unsettled else LIKELY_CHANCE):
        return _no_answer(at, quotes)
    return [_first_line(at.text, ranked[0], may_be_plain=not unsettled), *quotes]


def _first_line(question: str, best: AnswerCandidate, *, may_be_plain: bool) -> Line:
    if asks_yes_or_no(question):
        # The model marks words. It cannot say yes or no.
        return Line("The answer is likely in the first of these.", 0)
    answer = shorten(best.answer, _LONGEST_ANSWER)
    sure = may_be_plain and best.chance >= PLAIN_CHANCE and best.is_in_source
    return trust.first_line(f"{answer[0].upper() + answer[1:] if sure else answer}.", sure=sure)


def _no_answer(at: PlacedQuestion, closest: Sequence[Line]) -> list[Line]:
    position = at.view_filter.position
    by = f" by the end of {position.label}" if position else ""
    return [Line(f"{trust.NO_ANSWER}{by}.{' The closest:' * bool(closest)}", 0), *closest]


def _without_overlaps(lines: Iterable[Line]) -> list[Line]:
    kept: list[Line] = []
    for line in dict.fromkeys(lines):
        new = line.evidence
        earlier = (one.evidence for one in kept if one.evidence)
        if not (
            new
            and any(e.position == new.position and e.start < new.end and new.start < e.end for e in earlier)
        ):
            kept.append(line)
    return kept


def misspelling(at: PlacedQuestion, names: Sequence[QuestionName], *, needs_name: bool) -> str | None:
    """A suggestion for a name that the story never uses. Where a name is needed, it may lack its capital."""
    unknown = [name.text for name in names if not name.candidates]
    if needs_name and not names:
        unknown = [word for word in words(at.text) if word not in routing.router().vocabulary]
    for name in unknown:
        suggestion = at.view_filter.cast.suggestion(name)
        if suggestion and not all(search_by_words(at.view_filter, word, limit=1) for word in name.split()):
            return f'Nothing is called "{name}".{suggestion}'
    return None
