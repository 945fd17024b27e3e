"""Group assertions into facts: one for each truth, with all its wordings and evidence."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from kg.canon.base.routes import Routes
from kg.canon.base.terms import term_line
from kg.canon.derive.assertions import Assertion
from kg.canon.derive.cast import Cast
from kg.canon.derive.identity import Identities
from kg.canon.derive.questions import LIFE, ONE_VALUE, RELATIONSHIPS, STATES, UNKNOWN, WHEREABOUTS
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.ids import IdSeries
from kg.model.moments import AUTHOR_ONLY
from kg.model.text import sentence, shorten
from kg.model.vocabulary import Attribute, Category, is_relationship
from kg.runtime.memo import memoize_each, reuse

_CHANGEABLE = (Category.WHEREABOUTS, Category.POSSESSION, Category.AGE, Category.LIFE)
_EDGES: dict[str, str] = {Attribute.LOCATION: "IS_IN", Attribute.HOLDER: "HELD_BY"}
_EDGES |= {Attribute.KILLER: "KILLED_BY", Attribute.BIRTHPLACE: "BORN_IN"}
_EDGES |= RELATIONSHIPS


@dataclass(slots=True, eq=False)
class FactGroup:
    """The assertions that make one fact."""

    # In reading order, with the author's unplaced entries last.
    members: list[Assertion]
    id: str = ""
    until: int | None = None

    @property
    def first(self) -> Assertion:
        return self.members[0]

    @property
    def subject(self) -> str:
        return self.first.subject or ""

    @property
    def since(self) -> int:
        return min(member.when for member in self.members)

    @property
    def lasting(self) -> bool:
        ruled = next((member.lasting for member in self.members if member.lasting is not None), None)
        passing = self.first.statement.category in _CHANGEABLE and self.first.question.slot not in ONE_VALUE
        changeable = passing or self.first.until is not None
        return not changeable if ruled is None else ruled

    def evidence_ids(self) -> list[str]:
        """One for each member."""
        series, spans = IdSeries("v"), (member.span or member.placed for member in self.members)
        return [series.next(self.id, span and span.scene.id, span and span.quote) for span in spans]


def told_order(assertion: Assertion) -> tuple[bool, int]:
    return assertion.told == AUTHOR_ONLY, assertion.told


def group_exactly(assertions: Sequence[Assertion], identities: Identities, routes: Routes) -> list[FactGroup]:
    """Group assertions with the same wording. Each unbroken period in a state is a separate fact."""
    alike: dict[Hashable, list[Assertion]] = defaultdict(list)
    states: dict[Hashable, list[Assertion]] = defaultdict(list)
    for assertion in assertions:
        subject = identities.survivor_from_start(assertion.subject or "")
        if assertion.state and not assertion.until:
            states[subject, assertion.state].append(assertion)
        else:
            # An entry with an end covers only its own period, so it is grouped with no other.
            alike[subject, assertion.meaning, assertion.wording, assertion.until and assertion.entry].append(
                assertion
            )
    groups = [
        FactGroup(members, until=members[0].until.when if members[0].until else None)
        for members in alike.values()
    ]
    for history in states.values():
        groups += _branch_states(history, routes) if routes.branches else _periods(history)
    for group in groups:
        group.members.sort(key=told_order)
    return groups


def with_ended_states(assertions: Sequence[Assertion], identities: Identities) -> list[Assertion]:
    """ "Is not dead" ends "is dead", and what is destroyed is no longer anywhere."""
    current: dict[tuple[str, str], list[Assertion]] = {}
    replaced: dict[Assertion, Assertion] = {}
    changes = (assertion for assertion in assertions if assertion.question.slot in STATES)
    for assertion in sorted(changes, key=lambda assertion: assertion.when):
        subject, asked = identities.survivor_from_start(assertion.subject or ""), assertion.question
        period = current.get((subject, asked.slot), [])
        same = bool(period) and period[0].question == asked
        ended = current.pop((subject, asked.slot)) if assertion.statement.negated and same else []
        if assertion.state:
            current[subject, asked.slot] = [*period, assertion] if same else [assertion]
            if asked.answer == "destroyed":
                ended = current.pop((subject, WHEREABOUTS), [])
        for earlier in ended:
            until = earlier.until or assertion.span or assertion.placed
            replaced[earlier] = reuse(earlier, replace(earlier, until=until, unended=earlier))
    return [replaced.get(assertion, assertion) for assertion in assertions]


def _periods(history: Sequence[Assertion]) -> list[FactGroup]:
    in_world = sorted(history, key=lambda assertion: assertion.when)
    periods = [FactGroup(list(run)) for _, run in groupby(in_world, key=lambda assertion: assertion.meaning)]
    for period, following in pairwise(periods):
        period.until = following.since
    return periods


def _branch_states(history: Sequence[Assertion], routes: Routes) -> list[FactGroup]:
    """A branching story has no single order of scenes, so a state is one fact across all branches."""
    in_world = sorted(history, key=lambda assertion: assertion.when)
    alike: dict[Hashable, list[Assertion]] = defaultdict(list)
    for assertion in in_world:
        alike[assertion.meaning].append(assertion)

    def end_of(last: Assertion) -> int | None:
        later = in_world[bisect_right(in_world, last.when, key=lambda assertion: assertion.when) :]
        return next((one.when for one in later if routes.leads(last.told, one.told)), None)

    return [FactGroup(members, until=end_of(members[-1])) for members in alike.values()]


def assign_fact_ids(groups: list[FactGroup]) -> None:
    """Put facts in the order told and give them ids: the author's own, where there is one."""
    groups.sort(key=lambda group: told_order(group.first))
    series = IdSeries("f")
    entered = {member.entry for group in groups for member in group.members}
    used: set[str] = set()
    for group in groups:
        first = group.first
        entry = next((m.entry for m in group.members if m.entry and m.entry not in used), None)
        scene = first.span.scene.id if first.state and first.span else None
        group.id = entry or series.next(first.subject, first.statement.text, scene, avoid=entered)
        used.add(group.id)


def fact_rows(groups: Sequence[FactGroup], cast: Cast) -> Iterator[Row]:
    unavoidable = cast.routes.unavoidable([[member.told for member in group.members] for group in groups])
    for group, constant in zip(groups, unavoidable, strict=True):
        name = cast.members[group.subject].name
        yield from _rows_of_fact(
            group.id, group.members, group.until, name, constant if cast.routes.branches else None
        )


@memoize_each
def _rows_of_fact(
    fact: str, members: list[Assertion], until: int | None, name: str, constant: bool | None
) -> Iterator[Row]:
    group = FactGroup(members, fact, until)
    first, said = group.first, group.first.statement
    other = next((member.other for member in group.members if member.other), None)
    yield Row(
        nodes.Fact,
        id=group.id,
        name=shorten(sentence(name, said.text), 120),
        subject=group.subject,
        other=other,
        wordings=list(dict.fromkeys(member.statement.text for member in group.members)),
        category=said.category.value,
        attribute=said.attribute and str(said.attribute),
        value=said.value,
        lasting=group.lasting,
        constant=constant,
        origin=first.origin.value,
        state=first.state,
        edge=_edge_type(first, has_other=other is not None),
        told=first.told,
        since=group.since,
        until=group.until,
    )
    for member, key in zip(group.members, group.evidence_ids(), strict=True):
        fields = member.fields()
        fields["name"] = shorten(fields.get("quote") or "The author's word", 80)
        yield Row(nodes.Evidence, id=key, fact=group.id, terms=term_line(member.statement.text), **fields)


def _edge_type(assertion: Assertion, *, has_other: bool) -> str | None:
    said = assertion.statement
    if assertion.state == LIFE:
        return "BECOMES"
    if not has_other or said.negated or said.value == UNKNOWN:
        return None
    if said.attribute in _EDGES and not said.former:
        return _EDGES[said.attribute]
    return "RELATED_TO" if is_relationship(said.category, said.attribute) else None
