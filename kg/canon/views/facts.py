"""Facts, claims and conflicts in a view."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from kg.canon.views.route_states import with_ends_by_route
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Claim, Conflict, Fact, Named
from kg.model.vocabulary import Attribute, Category, Origin

# The weight of the author's entries, and of what format 1 stored.
_DEFAULT_WEIGHT = 0.5


def facts_about(
    view_filter: ViewFilter,
    entities: Iterable[str],
    *,
    ended: bool = False,
    attributes: Sequence[str] | None = None,
    also: Collection[str] = (),
) -> list[Fact]:
    """In the order told. Those that have stopped holding come only with `ended`.

    `attributes` narrows the entities' facts, and `also` has the ids of further ones.
    """
    by_route = view_filter.outline.routes.branches and not view_filter.world_time
    subjects, wanted = dict.fromkeys(map(view_filter.cast.shown, entities)), dict.fromkeys(also, True)
    if not subjects and not wanted:
        return []
    rows = view_filter.read(
        "view/facts",
        entities=view_filter.cast.ids(subjects),
        attributes=attributes,
        only=wanted or None,
        # Where a state ends on a route depends on the others of its kind.
        ended=ended or by_route,
        rivals=by_route,
    )
    if by_route:
        rows = [row for row in with_ends_by_route(view_filter, rows) if ended or row["until"] is None]
        rows = [row for row in rows if row["subject"] in subjects or row["id"] in wanted]
    facts = (
        _fact(view_filter, row, subject)
        for row in rows
        if (subject := view_filter.cast.named(row["subject"]))
    )
    return [fact for fact in facts if fact.entered or not _is_own_relative(fact)]


def _is_own_relative(fact: Fact) -> bool:
    """Whether it is a family tie between two entities that are one in this view."""
    return fact.attribute == Attribute.KIN and fact.other == fact.entity


def facts_with_ids(view_filter: ViewFilter, ids: Collection[str], *, ended: bool = False) -> list[Fact]:
    return facts_about(view_filter, (), ended=ended, also=ids)


def facts_involving(view_filter: ViewFilter, entities: Iterable[str], *, ended: bool = False) -> list[Fact]:
    """The facts of `entities`, and others' facts in which they are the other entity."""
    wanted = set(entities)
    [row] = view_filter.read("view/related", entities=view_filter.cast.ids(wanted))
    found = facts_about(view_filter, wanted, ended=ended, also=row["facts"])
    return [fact for fact in found if fact.entity.id in wanted or (fact.other and fact.other.id in wanted)]


def once_each(facts: Iterable[Fact]) -> list[Fact]:
    """What is told of a disguise and of its wearer is stored twice, and shown once after the reveal."""
    return list(map(combined, repeats(facts)))


def repeats(facts: Iterable[Fact]) -> list[list[Fact]]:
    """Group the lasting facts that say the same of one entity. Any other fact is a group of one."""
    groups: dict[object, list[Fact]] = {}
    for fact in facts:
        key = (fact.entity, fact.text, fact.other) if fact.lasting and fact.holds else fact.id
        groups.setdefault(key, []).append(fact)
    return list(groups.values())


def combined(group: list[Fact]) -> Fact:
    """The first fact, with the wordings and the evidence of all."""
    if len(group) == 1:
        return group[0]
    return replace(
        group[0],
        wordings=tuple(dict.fromkeys(text for fact in group for text in fact.wordings)),
        evidence=tuple(dict.fromkeys(citation for fact in group for citation in fact.evidence)),
        includes=tuple(fact.id for fact in group[1:]),
    )


def _fact(view_filter: ViewFilter, row: Record, subject: Named) -> Fact:
    first, evidence = row["first"], row["evidence"]
    wordings = tuple(dict.fromkeys(view_filter.worded(one["text"], row["subject"]) for one in evidence))
    return Fact(
        id=row["id"],
        entity=subject,
        text=wordings[0],
        wordings=wordings,
        category=Category(first["category"]),
        attribute=first["attribute"],
        value=first["value"],
        other=view_filter.cast.named(first["other"]),
        negated=first["negated"],
        lasting=row["lasting"],
        origin=Origin(first["origin"]),
        confidence=max(one["confidence"] for one in evidence),
        since=view_filter.happening_at(row["since"]),
        until=view_filter.happening_at(row["until"]),
        holds=row["until"] is None,
        evidence=tuple(dict.fromkeys(filter(None, map(view_filter.cite, evidence)))),
        constant=row["constant"],
        weight=max(map(_weight, evidence)),
        entered=any(one["entry"] for one in evidence),
    )


def _weight(row: Record) -> float:
    return _DEFAULT_WEIGHT if row["weight"] is None else float(row["weight"])


def claims_about(view_filter: ViewFilter, entities: Iterable[str]) -> list[Claim]:
    claims = []
    for row in view_filter.read("view/claims", entities=view_filter.cast.ids(entities)):
        found = row["claim"]
        subject, evidence = view_filter.cast.named(found["subject"]), view_filter.cite(found)
        if subject and evidence:
            by = view_filter.cast.named(found["speaker"])
            category, text = Category(found["category"]), view_filter.worded(found["text"], found["subject"])
            claims.append(Claim(found["id"], subject, text, category, by, evidence, _weight(found)))
    return claims


def conflicts(view_filter: ViewFilter) -> list[Conflict]:
    rows = view_filter.read("view/conflicts")
    ids = [key for row in rows for key in row["facts"]]
    facts = {fact.id: fact for fact in facts_with_ids(view_filter, ids, ended=True)}
    return [
        Conflict(row["id"], (facts[row["facts"][0]], facts[row["facts"][1]]), row["reason"])
        for row in rows
        if all(key in facts for key in row["facts"])
    ]
