"""The edges that an entity's facts draw: its relationships, its whereabouts and its life."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from kg.graph.periods import ChapterIndex, Period, Timing, own_period, state_periods
from kg.graph.store import Record
from kg.model.moments import BACKGROUND


def tie_rows(entity: str, facts: Sequence[Record], chapters: ChapterIndex, *, branches: bool) -> list[Record]:
    """The rows of `edges/draw_ties`, for one row of `edges/clear_ties`."""
    # A story that was changed by hand may have a fact with no evidence.
    facts = [fact for fact in facts if fact["evidence"]]
    timings = {fact["id"]: [Timing(*one) for one in fact["evidence"]] for fact in facts}
    edges: dict[Hashable, Record] = {}
    for fact, period, rivals in _periods(facts, timings, chapters, branches=branches):
        # A change of life has no other entity, so its edge leads to the fact.
        other = fact["uid"] if fact["edge"] == "BECOMES" else fact["other"]
        # No self-loops, which a merge would make of a fact that joins its two sides.
        if fact["edge"] is None or other in (None, entity):
            continue
        own = timings[fact["id"]]
        end_told, end_when = _sure_end(own, rivals)
        properties = {"name": fact["name"], "role": fact["value"], "facts": []} | chapters.properties(period)
        properties |= {"told": own[0].told, "end_told": end_told, "end_when": end_when}
        # Facts that say the same share an edge, except each stay in a place.
        stay = fact["id"] if fact["state"] else None
        edge = edges.setdefault(
            (fact["edge"], other, fact["value"], stay, period.end, end_told, end_when),
            {"entity": entity, "type": fact["edge"], "other": other, "properties": properties},
        )["properties"]
        edge["facts"].append(fact["id"])
        edge["told"] = min(edge["told"], *(one.told for one in own))
    return list(edges.values())


def _periods(
    facts: Sequence[Record], timings: dict[str, list[Timing]], chapters: ChapterIndex, *, branches: bool
) -> list[tuple[Record, Period, list[Timing]]]:
    """Each fact with each of its periods, the earliest first, and its subject's states of that kind."""
    found: list[tuple[Record, Period, list[Timing]]] = []
    by_state: dict[str, list[Record]] = defaultdict(list)
    for fact in facts:
        if fact["state"] and not branches:
            by_state[fact["state"]].append(fact)
            continue
        period = own_period(chapters, timings[fact["id"]])
        if fact["state"] and period.end is None and fact["until"] is not None:
            # The order of the scenes says nothing here, but the fact's end follows their links.
            period = Period(period.start, max(period.start, chapters.reached(BACKGROUND, fact["until"])))
        found.append((fact, period, []))
    for group in by_state.values():
        periods = state_periods(chapters, {fact["id"]: timings[fact["id"]] for fact in group})
        # Before a reveal, a disguise's states do not end its wearer's.
        by_subject: dict[str, list[Timing]] = defaultdict(list)
        for fact in group:
            by_subject[fact["subject"]] += timings[fact["id"]]
        found += [(fact, one, by_subject[fact["subject"]]) for fact in group for one in periods[fact["id"]]]
    return sorted(found, key=lambda one: one[1].start)


def _sure_end(own: Sequence[Timing], rivals: Sequence[Timing]) -> tuple[int, int] | tuple[None, None]:
    """A moment of telling and one of world time, past both of which no view needs to read the fact."""

    def ends() -> Iterator[tuple[int, int]]:
        latest = max(one.when for one in own)
        yield from ((one.told, one.when) for one in rivals if one.told >= BACKGROUND and one.when > latest)
        for told, when, until_told, until in own:
            if told >= BACKGROUND and until_told is not None and until is not None:
                yield max(told, until_told), max(when, until)

    return min(ends(), default=(None, None))
