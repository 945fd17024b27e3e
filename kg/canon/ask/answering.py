"""From a question to its answer."""

from collections.abc import Iterable, Iterator, Mapping

from kg.canon.ask.asked import Asked
from kg.canon.ask.grammar import Rule, rules, tidied
from kg.canon.ask.positions import Marked, Placed, marked, placed
from kg.canon.ask.what_ifs import what_if
from kg.canon.base import result_text
from kg.canon.views.search import search
from kg.canon.views.view_filter import ViewFilter, open_view_filter
from kg.model.answers import Answer, Line, QuestionKind
from kg.model.bible import Entity
from kg.model.errors import AmbiguousError, BadInputError, NotFoundError
from kg.model.text import words
from kg.model.vocabulary import EntityType

_LONGEST_QUESTION = 500
_SEARCH_RESULTS = 6
_LONGEST_MISSPELT = 3
_HELD_BACK = "This spoiler-safe view has not reached that position, so the answer is for its own."
_NO_RETCONS = (
    "A retcon's effects lie in later chapters, so a spoiler-safe view cannot show them. Ask as the author."
)


class _UnknownNameError(Exception):
    """A phrasing fits, but what it took for a name is none."""

    def __init__(self, name: str) -> None:
        self.name = name


def ask(view_filter: ViewFilter, question: str) -> Answer:
    if not words(question):
        raise BadInputError('Ask a question, such as "Where is Mara in chapter 3?".')
    if len(question) > _LONGEST_QUESTION:
        raise BadInputError(f"The question is too long. Keep it to {_LONGEST_QUESTION} characters.")
    try:
        kind, view_filter, lines = _answer(view_filter, marked(view_filter, tidied(question)), question)
    except (AmbiguousError, NotFoundError, BadInputError) as error:
        kind, lines = QuestionKind.UNCLEAR, [Line(str(error), 0)]
    return Answer(question, kind, view_filter.position, result_text.as_text(lines), tuple(lines))


def _answer(
    view_filter: ViewFilter, question: Marked, typed: str
) -> tuple[QuestionKind, ViewFilter, list[Line]]:
    unknown: list[str] = []
    understood = False
    for rule, at, slots in _fitting(view_filter, question):
        if rule.kind is QuestionKind.RETCON:
            return rule.kind, at.view_filter, list(what_if(at.view_filter, typed))
        try:
            entities = _entities(at.view_filter, slots)
        except _UnknownNameError as error:
            unknown.append(error.name)
            continue
        understood = True
        if lines := list(rule.answerer(Asked(at.view_filter, entities, slots, question.positions, at.stops))):
            return rule.kind, at.view_filter, [*_notice(at), *lines]
    at = placed(view_filter, question)
    suggestions = [] if understood else list(_suggestions(at.view_filter, unknown))
    heading = "The bible has nothing on that." if understood else "There is no direct answer to that."
    lines = [*_notice(at), *_search_results(at, suggestions[0] if suggestions else heading)]
    return QuestionKind.UNCLEAR if suggestions else QuestionKind.SEARCH, at.view_filter, lines


def _fitting(view_filter: ViewFilter, question: Marked) -> Iterator[tuple[Rule, Placed, dict[str, str]]]:
    """The rules that fit, each with the view that it is answered from."""
    at = None
    for rule in rules():
        if not rule.takes_positions:
            at = at or placed(view_filter, question)
            if (slots := rule.slots(at.text)) is not None:
                yield rule, at, slots
        elif (slots := rule.slots(question.text)) is not None:
            if rule.kind is not QuestionKind.RETCON:
                yield rule, _at_last_mark(view_filter, question), slots
            elif view_filter.spoiler_safe:
                raise BadInputError(_NO_RETCONS)
            else:
                yield (
                    rule,
                    Placed(question.text, open_view_filter(view_filter.store, view_filter.story)),
                    slots,
                )


def _at_last_mark(view_filter: ViewFilter, question: Marked) -> Placed:
    """Changes are seen from the later of two positions, and from the view's own if they are "since" one."""
    if {"since", "after"} & set(words(question.text)):
        return Placed(question.text, view_filter)
    views = [placed(view_filter, Marked("", (position,))) for position in question.positions]
    return max(views, key=lambda at: (at.view_filter.bounds.told, at.held_back))


def _entities(view_filter: ViewFilter, slots: Mapping[str, str]) -> tuple[Entity, ...]:
    if "xy" not in slots:
        return tuple(_entity(view_filter, slots[slot]) for slot in ("x", "y") if slot in slots)
    said = slots["xy"].split()
    splits = [(" ".join(said[:n]), " ".join(said[n:])) for n in range(1, len(said))]
    # "Ann Orr Tam" is Ann Orr and Tam, though "Ann" is a name too.
    splits.sort(key=lambda names: -sum(bool(view_filter.cast.matching(name)) for name in names))
    for x, y in splits:
        try:
            return _entity(view_filter, x), _entity(view_filter, y)
        except _UnknownNameError:
            continue
    raise _UnknownNameError("")


def _entity(view_filter: ViewFilter, name: str) -> Entity:
    try:
        return view_filter.cast.find(name)
    except NotFoundError:
        owner, _, owned = name.rpartition("'s ")
        things = [e for e in view_filter.cast.matching(owned) if owner and e.type is not EntityType.CHARACTER]
        if len(things) == 1:
            return things[0]
        raise _UnknownNameError(name) from None


def _suggestions(view_filter: ViewFilter, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        # A longer phrase that holds a real name is no misspelling of it.
        if (
            len(words(name)) <= _LONGEST_MISSPELT
            and "'s" not in name
            and (suggestion := view_filter.cast.suggestion(name))
        ):
            yield f'Nothing is called "{name}".{suggestion}'


def _notice(at: Placed) -> list[Line]:
    return [Line(_HELD_BACK, 0)] * at.held_back


def _search_results(at: Placed, reason: str) -> list[Line]:
    hits = search(at.view_filter, at.text, limit=_SEARCH_RESULTS)
    found = (
        f"Search results {result_text.at(at.view_filter.position)}:" if hits else "A search found nothing."
    )
    return [Line(f"{reason} {found}", 0), *map(result_text.hit_line, hits)]
