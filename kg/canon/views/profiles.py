"""All that a view has on one entity, with what matters first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.canon.views.excerpts import excerpts_about
from kg.canon.views.facts import claims_about, facts_involving, once_each
from kg.canon.views.ranking import fate_among, ranked, ranked_claims, synopsis
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Excerpt, Fact, Profile
from kg.model.vocabulary import Category


@dataclass(frozen=True, slots=True)
class Section:
    category: Category
    facts: list[Fact]
    excerpts: list[Excerpt]


def profile(view_filter: ViewFilter, name: str) -> Profile:
    entity = view_filter.cast.find(name)
    involving = ranked(once_each(facts_involving(view_filter, [entity.id])))
    facts = [fact for fact in involving if fact.entity.id == entity.id]
    kin = [fact for fact in involving if fact.category is Category.KINSHIP]
    own_kin = [fact for fact in kin if fact.entity.id == entity.id]
    return Profile(
        entity,
        synopsis(entity, facts),
        tuple(facts),
        tuple(ranked_claims(claims_about(view_filter, [entity.id]))),
        tuple(excerpts_about(view_filter, [entity.id])),
        fate_among(facts),
        (*own_kin, *without_reciprocals([fact for fact in kin if fact.entity.id != entity.id], own_kin)),
    )


def without_reciprocals(ties: Sequence[Fact], own: Sequence[Fact]) -> tuple[Fact, ...]:
    """Drop "Ana is his mother" where his own facts have "is Ana's son"."""
    told = {(fact.attribute, fact.other) for fact in own if fact.holds}
    return tuple(tie for tie in ties if (tie.attribute, tie.entity) not in told)


def sections(facts: Iterable[Fact], excerpts: Iterable[Excerpt]) -> list[Section]:
    """Ranked facts and excerpts by category, in the order of each one's best fact, or else best excerpt."""
    found: dict[Category, tuple[list[Fact], list[Excerpt]]] = defaultdict(lambda: ([], []))
    for fact in facts:
        found[fact.category][0].append(fact)
    for excerpt in excerpts:
        found[excerpt.category][1].append(excerpt)
    return [Section(category, *lists) for category, lists in found.items()]
