"""Facts, claims and conflicts in a view."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from kg.canon.lens import Lens
from kg.canon.standing import with_ends_by_route
from kg.graph.store import Record
from kg.model.bible import Claim, Conflict, Fact, Named
from kg.model.vocabulary import Category, Origin

# Of the author's entries, and of what format 1 stored.
_UNWEIGHED = 0.5


def facts_about(
    lens: Lens,
    entities: Iterable[str],
    *,
    ended: bool = False,
    attributes: Sequence[str] | None = None,
    only: Collection[str] | None = None,
) -> list[Fact]:
    """In the order told. Those that have stopped holding come only with `ended`. `only` lists ids."""
    by_route = lens.outline.routes.branches and not lens.world_time
    rows = lens.read(
        "view/facts",
        entities=lens.roster.ids(entities),
        ended=ended or by_route,
        attributes=attributes,
        # Where a state ends on a route depends on the others of its kind.
        only=None if only is None or by_route else dict.fromkeys(only, True),
    )
    if by_route:
        rows = [row for row in with_ends_by_route(lens, rows) if ended or row["until"] is None]
        rows = [row for row in rows if only is None or row["id"] in only]
    return [_fact(lens, row, subject) for row in rows if (subject := lens.roster.named(row["subject"]))]


def facts_involving(lens: Lens, entities: Iterable[str], *, ended: bool = False) -> list[Fact]:
    """The facts of `entities`, and others' facts in which they are the other entity."""
    wanted = set(entities)
    [row] = lens.read("view/related", entities=lens.roster.ids(wanted))
    found = facts_about(lens, [*wanted, *row["subjects"]], ended=ended)
    return [fact for fact in found if fact.entity.id in wanted or (fact.other and fact.other.id in wanted)]


def once_each(facts: Iterable[Fact]) -> list[Fact]:
    """What is told of a disguise and of its wearer is stored twice, and shown once after the reveal."""
    shown: dict[object, Fact] = {}
    for fact in facts:
        key = (fact.entity, fact.text, fact.other) if fact.lasting and fact.holds else fact.id
        if first := shown.get(key):
            shown[key] = replace(
                first,
                wordings=tuple(dict.fromkeys(first.wordings + fact.wordings)),
                evidence=tuple(dict.fromkeys(first.evidence + fact.evidence)),
            )
        else:
            shown[key] = fact
    return list(shown.values())


def _fact(lens: Lens, row: Record, subject: Named) -> Fact:
    first, tellings = row["first"], row["tellings"]
    wordings = tuple(dict.fromkeys(telling["text"] for telling in tellings))
    return Fact(
        id=row["id"],
        entity=subject,
        text=wordings[0],
        wordings=wordings,
        category=Category(first["category"]),
        attribute=first["attribute"],
        value=first["value"],
        other=lens.roster.named(first["other"]),
        negated=first["negated"],
        lasting=row["lasting"],
        origin=Origin(first["origin"]),
        confidence=max(telling["confidence"] for telling in tellings),
        since=lens.happening_at(row["since"]),
        until=lens.happening_at(row["until"]),
        holds=row["until"] is None,
        evidence=tuple(dict.fromkeys(filter(None, map(lens.cite, tellings)))),
        constant=row["constant"],
        weight=max(map(_weight, tellings)),
        entered=any(telling["entry"] for telling in tellings),
    )


def _weight(telling: Record) -> float:
    return _UNWEIGHED if telling["weight"] is None else float(telling["weight"])


def claims_about(lens: Lens, entities: Iterable[str]) -> list[Claim]:
    claims = []
    for row in lens.read("view/claims", entities=lens.roster.ids(entities)):
        found = row["claim"]
        subject, evidence = lens.roster.named(found["subject"]), lens.cite(found)
        if subject and evidence:
            by = lens.roster.named(found["speaker"])
            category = Category(found["category"])
            claims.append(Claim(found["id"], subject, found["text"], category, by, evidence, _weight(found)))
    return claims


def conflicts(lens: Lens) -> list[Conflict]:
    rows = lens.read("view/conflicts")
    subjects = [subject for row in rows for subject in row["subjects"]]
    facts = {fact.id: fact for fact in facts_about(lens, subjects, ended=True)}
    return [
        Conflict(row["id"], (facts[row["facts"][0]], facts[row["facts"][1]]), row["reason"])
        for row in rows
        if all(key in facts for key in row["facts"])
    ]
