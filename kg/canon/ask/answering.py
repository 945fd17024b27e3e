"""From a question to its answer: from the graph where its route has one, and otherwise from the text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kg.canon.ask import trust, unknown_names, what_ifs
from kg.canon.ask.asked import Asked
from kg.canon.ask.names import QuestionName, masked, names_in, subject_after, without_owners
from kg.canon.ask.positions import MarkedQuestion, PlacedQuestion, marked, placed, placed_at_later
from kg.canon.ask.routes import PROPERTY_ROUTE, RETCON_ROUTE, ROUTES, Route, TextUse
from kg.canon.ask.shortlist import Shortlist, shortlist
from kg.canon.ask.text_answers import answer_from_text
from kg.canon.base import result_text
from kg.canon.views.view_filter import ViewFilter, ViewOptions, open_view_filter
from kg.judges import routing
from kg.model.answers import Answer, Line, QuestionKind
from kg.model.errors import AmbiguousError, BadInputError, NotFoundError, UnavailableError
from kg.model.progress import Progress
from kg.model.text import words

_LONGEST_QUESTION = 500
# A route that is less probable than this is not taken: the text is searched instead.
_LEAST_ROUTE_CHANCE = 0.5
_TYPOGRAPHY = str.maketrans("‘’`“”", "'''\"\"")
HELD_BACK = "This spoiler-safe view has not reached that position, so the answer is for its own."
_NO_RETCONS = (
    "A retcon's effects lie in later chapters, so a spoiler-safe view cannot show them. Ask as the author."
)


class _Warnings(Progress):
    """Passes steps on, and keeps notices for the answer's warning, so that every front end shows them."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.notices: dict[str, None] = {}

    def step(self, stage: str, done: int = 0, total: int | None = None) -> None:
        self._progress.step(stage, done, total)

    def notice(self, message: str) -> None:
        self.notices[message] = None


def ask(view_filter: ViewFilter, question: str) -> Answer:
    if not words(question):
        raise BadInputError('Ask a question, such as "Where is Mara in chapter 3?".')
    if len(question) > _LONGEST_QUESTION:
        raise BadInputError(f"The question is too long. Keep it to {_LONGEST_QUESTION} characters.")
    warnings = _Warnings(view_filter.progress)
    try:
        kind, view_filter, lines = _answer(replace(view_filter, progress=warnings), question)
    except (AmbiguousError, NotFoundError, BadInputError) as error:
        kind, lines = QuestionKind.UNCLEAR, [Line(f"No answer. {error}", 0)]
    text, warning = result_text.as_text(lines), " ".join(warnings.notices) or None
    return Answer(question, kind, view_filter.position, text, tuple(lines), warning=warning)


def shortlist_for(view_filter: ViewFilter, question: str) -> Shortlist:
    """The passages that may answer a question, up to the view's position even if it names another."""
    at = replace(placed(view_filter, marked(view_filter, _tidied(question))), view_filter=view_filter)
    return shortlist(at, names_in(view_filter.cast, at.text))


def _answer(view_filter: ViewFilter, typed: str) -> tuple[QuestionKind, ViewFilter, list[Line]]:
    question = marked(view_filter, _tidied(typed))
    name = _route_name(view_filter, question)
    if name == RETCON_ROUTE:
        if view_filter.spoiler_safe:
            raise BadInputError(_NO_RETCONS)
        whole = open_view_filter(
            view_filter.store, view_filter.story, ViewOptions(progress=view_filter.progress)
        )
        return QuestionKind.RETCON, whole, list(what_ifs.what_if(whole, typed))
    route = ROUTES.get(name, PROPERTY_ROUTE)
    at = placed_at_later(view_filter, question) if name == "changes" else placed(view_filter, question)
    kind, lines = _from_graph_or_text(route, at, question.positions)
    return kind, at.view_filter, [*lines, *[Line(HELD_BACK, 0)] * at.held_back]


def _tidied(question: str) -> str:
    question = " ".join(question.translate(_TYPOGRAPHY).split()).strip(" ?!.")
    return re.sub(r"(?<=\ws)'(?= \w)", "'s", question)


def _route_name(view_filter: ViewFilter, question: MarkedQuestion) -> str:
    text = masked(question.text, without_owners(question.text, names_in(view_filter.cast, question.text)))
    try:
        vector = routing.question_vector(text, view_filter.progress)
    except UnavailableError as error:
        view_filter.progress.notice(f"The question was understood by its words only. {error}")
        vector = None
    name, chance = max(routing.router().chances(text, vector).items(), key=lambda route: route[1])
    lacks_position = name in ("changes", "changes_within") and not question.positions
    return routing.TEXT_ROUTE if chance < _LEAST_ROUTE_CHANCE or lacks_position else name


def _from_graph_or_text(
    route: Route, at: PlacedQuestion, positions: tuple[str, ...]
) -> tuple[QuestionKind, list[Line]]:
    names = names_in(at.view_filter.cast, at.text)
    asked = _asked(route, at, without_owners(at.text, names), positions)
    from_graph = list(route.answerer(asked)) if asked else []
    if from_graph and not _needs_text(route, from_graph):
        return route.kind, from_graph
    if not from_graph:
        return _from_text_alone(route, at, names, is_routed=bool(asked))
    from_text = answer_from_text(at, names, unsettled=route.text_use is TextUse.BEATS_DOUBT)
    if route.text_use is not TextUse.FOLLOWS and not trust.is_no_answer(from_text[0]):
        items = [line for line in from_graph if line.depth]
        return route.kind, [*from_text, *result_text.capped("In the bible", items, None)]
    return route.kind, [*from_graph, *_as_section(from_text)]


def _from_text_alone(
    route: Route, at: PlacedQuestion, names: Sequence[QuestionName], *, is_routed: bool
) -> tuple[QuestionKind, list[Line]]:
    """`is_routed` is false if the question lacks the names that its route needs."""
    needs_name = not is_routed and route is not PROPERTY_ROUTE
    unknown = unknown_names.never_used(at, names, needs_name=needs_name)
    absent = next((name for name in names if name.text in unknown), None)
    unsettled = bool(absent) or (is_routed and route.text_use is TextUse.BEATS_DOUBT)
    from_text = answer_from_text(at, names, unsettled=unsettled)
    if suggestion := unknown_names.misspelling(at, unknown):
        return QuestionKind.UNCLEAR, [suggestion, *_as_section(from_text)]
    if route.kind is QuestionKind.KNOWS and names and not names[0].candidates:
        return route.kind, [unknown_names.unknown_knower(at, names[0]), *_as_section(from_text)]
    if not absent:
        return QuestionKind.SEARCH, from_text
    if trust.is_no_answer(from_text[0]) or (needs_name and absent is names[0]):
        return QuestionKind.SEARCH, [unknown_names.no_answer(at, absent), *_as_section(from_text)]
    # It may be no name at all, as in "her Christian name", so the answer stands.
    return QuestionKind.SEARCH, [*from_text, unknown_names.absence(absent.text)]


def _needs_text(route: Route, from_graph: Sequence[Line]) -> bool:
    if route.text_use is TextUse.LEADS:
        return any(line.evidence for line in from_graph) or not trust.is_plain(from_graph[0])
    return route.text_use is not TextUse.NONE and not trust.is_plain(from_graph[0])


def _as_section(from_text: Sequence[Line]) -> list[Line]:
    return list(result_text.capped("Closest passages", from_text[1:], None))


def _asked(
    route: Route, at: PlacedQuestion, names: Sequence[QuestionName], positions: tuple[str, ...]
) -> Asked | None:
    """None if the question does not have the names that the route needs."""
    said = {"question": at.text}
    if route.has_subject:
        names = names[: route.names[0]]
        said["about"] = subject_after(at.text, names[-1].end if names else 0)
    if len(names) not in route.names or not all(name.candidates for name in names) or not all(said.values()):
        return None
    if route is PROPERTY_ROUTE:
        return Asked(at.view_filter, names[0].candidates[:1], said, positions, at.scenes)
    entities = tuple(
        name.candidates[0] if len(name.candidates) == 1 else at.view_filter.cast.find(name.text)
        for name in names
    )
    return Asked(at.view_filter, entities, said, positions, at.scenes)
