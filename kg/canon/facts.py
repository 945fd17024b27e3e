"""Facts, claims and conflicts in a view."""

import math
from collections.abc import Collection, Iterable, Sequence

from kg.canon.lens import Lens
from kg.canon.standing import with_ends_by_route
from kg.graph.store import Record
from kg.model.bible import Claim, Conflict, Entity, Fact, Named, Profile
from kg.model.text import listed
from kg.model.vocabulary import Attribute, Category, Origin

_SYNOPSIS_FACTS = 4
WEIGHTS = {
    Category.LIFE: 6.0,
    Category.ROLE: 5.0,
    Category.KINSHIP: 5.0,
    Category.EVENT: 4.0,
    Category.MEMBERSHIP: 4.0,
    Category.RELATIONSHIP: 4.0,
    Category.ORIGIN: 4.0,
    Category.RULE: 4.0,
    Category.AGE: 3.5,
    Category.LOOKS: 3.5,
    Category.ABILITY: 3.5,
    Category.POSSESSION: 3.0,
    Category.TRAIT: 2.5,
    Category.OTHER: 2.0,
    Category.WHEREABOUTS: 1.5,
}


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
    )


def importance(fact: Fact) -> float:
    weight = WEIGHTS[Category.ORIGIN if fact.attribute == Attribute.HOME else fact.category]
    return (weight + math.log1p(len(fact.evidence))) * fact.confidence + (fact.origin is Origin.AUTHOR)


def ranked(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: (not fact.holds, -importance(fact)))


def synopsis(entity: Entity, facts: Sequence[Fact]) -> str:
    """The author's own, or else a sentence of the best facts, one of each category."""
    if entity.note:
        return entity.note
    best: dict[Category, str] = {}
    for fact in ranked(facts):
        passing = fact.attribute == Attribute.LOCATION
        if fact.holds and not passing and fact.text[:1].islower():
            best.setdefault(fact.category, fact.text.rstrip("."))
    chosen = list(best.items())[:_SYNOPSIS_FACTS]
    # A death reads best at the end.
    texts = [text for _, text in sorted(chosen, key=lambda item: item[0] is Category.LIFE)]
    return f"{entity.name[:1].upper()}{entity.name[1:]} {listed(texts)}." if texts else ""


def claims_about(lens: Lens, entities: Iterable[str]) -> list[Claim]:
    claims = []
    for row in lens.read("view/claims", entities=lens.roster.ids(entities)):
        found = row["claim"]
        subject, evidence = lens.roster.named(found["subject"]), lens.cite(found)
        if subject and evidence:
            by = lens.roster.named(found["speaker"])
            claims.append(
                Claim(found["id"], subject, found["text"], Category(found["category"]), by, evidence)
            )
    return claims


def profile(lens: Lens, name: str) -> Profile:
    entity = lens.roster.find(name)
    facts = ranked(facts_about(lens, [entity.id]))
    claims = sorted(claims_about(lens, [entity.id]), key=lambda claim: -WEIGHTS[claim.category])
    return Profile(entity, synopsis(entity, facts), tuple(facts), tuple(claims))


def conflicts(lens: Lens) -> list[Conflict]:
    rows = lens.read("view/conflicts")
    subjects = [subject for row in rows for subject in row["subjects"]]
    facts = {fact.id: fact for fact in facts_about(lens, subjects, ended=True)}
    return [
        Conflict(row["id"], (facts[row["facts"][0]], facts[row["facts"][1]]), row["reason"])
        for row in rows
        if all(key in facts for key in row["facts"])
    ]
