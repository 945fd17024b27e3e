"""What to say of a name in a question that the view does not have."""

from collections.abc import Sequence

from kg.canon.ask import trust
from kg.canon.ask.names import QuestionName
from kg.canon.ask.positions import PlacedQuestion
from kg.canon.views.search import search_by_words, search_terms
from kg.canon.views.view_filter import ViewFilter
from kg.judges import routing
from kg.model.answers import Line
from kg.model.text import words


def never_used(at: PlacedQuestion, names: Sequence[QuestionName], *, needs_name: bool) -> list[str]:
    """The names with a word that the view never uses. Where a name is needed, it may lack its capital."""
    unknown = [name.text for name in names if not name.candidates]
    if needs_name and not names:
        unknown = [word for word in words(at.text) if word not in routing.router().vocabulary]
    return [name for name in unknown if not is_used(at.view_filter, name)]


def is_used(view_filter: ViewFilter, name: str) -> bool:
    return all(search_by_words(view_filter, word, limit=1) for word in name.split() if search_terms(word))


def misspelling(at: PlacedQuestion, unknown: Sequence[str]) -> Line | None:
    for name in unknown:
        if suggestion := at.view_filter.cast.suggestion(name):
            return Line(f'No answer. Nothing is called "{name}".{suggestion}', 0)
    return None


def unknown_knower(at: PlacedQuestion, name: QuestionName) -> Line:
    by = trust.by_the_end_of(at.view_filter)
    return Line(f"{trust.NO_SIGN} that {name.text} knows this: nobody of that name has appeared{by}.", 0)


def absence(name: str) -> Line:
    return Line(f'The name "{name}" has not appeared.', 0)


def no_answer(at: PlacedQuestion, name: QuestionName) -> Line:
    by = trust.by_the_end_of(at.view_filter)
    return Line(f"{trust.NO_ANSWER}{by}. {absence(name.text).text}", 0)
