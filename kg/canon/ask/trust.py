"""An answer's first line says how far to trust it: plainly, with "likely", or that there is no answer."""

from collections.abc import Iterable, Sequence

from kg.canon.base import result_text
from kg.canon.views import facts
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Line
from kg.model.bible import Claim, Fact
from kg.model.text import sentence

LIKELY = "Likely"
NO_ANSWER = "No answer was found"
NO_SIGN = "No sign was found"
# A fact that was read with less confidence than this is only likely.
_PLAIN_CONFIDENCE = 0.9
_FACTS_IN_FIRST_LINE = 3
_MOST_CLAIMS = 4


def first_line(text: str, *, sure: bool) -> Line:
    return Line(text if sure else f"{LIKELY}: {text}", 0)


def by_the_end_of(view_filter: ViewFilter) -> str:
    """Words to add to a line that says what was not found."""
    return f" by the end of {view_filter.position.label}" if view_filter.position else ""


def is_plain(line: Line) -> bool:
    return LIKELY.lower() not in line.text.lower() and not is_no_answer(line)


def is_no_answer(line: Line) -> bool:
    return line.text.startswith(("No answer", "No sign"))


def is_sure(found: Iterable[Fact]) -> bool:
    return all(fact.entered or fact.confidence >= _PLAIN_CONFIDENCE for fact in found)


def stated(found: Iterable[Fact]) -> str:
    return "; ".join(dict.fromkeys(sentence(fact.entity.name, fact.text) for fact in found))


def fact_answer(view_filter: ViewFilter, found: Sequence[Fact], *, sure: bool = True) -> list[Line]:
    """The first facts as the answer, or the two that clash, and then each with its quote."""
    if not found:
        return []
    leading = found[:_FACTS_IN_FIRST_LINE]
    if clash := _clash_among(view_filter, found):
        first, second = (f"{stated([f])}{f' ({f.since.label})' if f.since else ''}" for f in clash)
        opening = f"The story's statements clash: {first}, but {second}."
        found = list(dict.fromkeys([*clash, *found]))
    else:
        opening = first_line(f"{stated(leading)}.", sure=sure and is_sure(leading)).text
    return list(result_text.capped(opening, [*map(result_text.fact_line, found)], result_text.SHORT_LIST))


def with_claims(lines: Sequence[Line], claims: Sequence[Claim]) -> list[Line]:
    """What characters say follows the facts. Where there are none, it is the likely answer."""
    said = [
        Line(
            f"{sentence(c.entity.name, c.text)}, says {c.by.name if c.by else 'someone'}", 1, c.evidence, c.id
        )
        for c in claims
    ]
    if said and not lines:
        return list(result_text.capped(f"{LIKELY}: {said[0].text}.", said, _MOST_CLAIMS))
    return [*lines, *result_text.capped("What is said (not yet fact)", said, _MOST_CLAIMS)]


def _clash_among(view_filter: ViewFilter, found: Sequence[Fact]) -> tuple[Fact, Fact] | None:
    ids = {fact.id for fact in found}
    open_conflicts = facts.conflicts(view_filter) if len(ids) > 1 else []
    return next((one.facts for one in open_conflicts if all(fact.id in ids for fact in one.facts)), None)
