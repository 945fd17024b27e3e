"""Answers about one attribute of an entity: its looks, age, home, role and the like."""

from collections.abc import Collection, Iterable

from kg.canon.ask import trust
from kg.canon.ask.asked import Answerer, Asked
from kg.canon.base import result_text
from kg.canon.base.terms import terms
from kg.canon.views import profiles
from kg.model.answers import Line
from kg.model.bible import Entity, Fact
from kg.model.vocabulary import Attribute, Category

# A role or an origin covers many things, so a fact that was read may not be the one that was asked for.
_BROAD = (Category.ROLE, Category.ORIGIN, Category.AGE, Category.ABILITY, Attribute.HOME)
_MOST_EXCERPTS = 4


def answerer(filed_under: Collection[Attribute | Category], property_names: str) -> Answerer:
    """It answers from the facts filed under those, and from the author's properties with those names."""
    wanted = set(terms(property_names))

    def answer(asked: Asked) -> Iterable[Line]:
        found = profiles.profile(asked.view_filter, asked.entities[0].id)
        facts = [
            fact for fact in found.facts if fact.attribute in filed_under or fact.category in filed_under
        ]
        if Category.AGE in filed_under:
            facts.sort(key=lambda fact: _scene_order(asked, fact), reverse=True)
        sure = all(fact.entered for fact in facts) or not any(one in _BROAD for one in filed_under)
        names = [name for name in found.entity.properties if wanted.intersection(terms(name))]
        lines = [*_properties(found.entity, names), *trust.fact_answer(asked.view_filter, facts, sure=sure)]
        lines = trust.with_claims(lines, [claim for claim in found.claims if claim.category in filed_under])
        excerpts = [
            Line("", 1, one.evidence, one.id) for one in found.excerpts if one.category in filed_under
        ]
        heading = "In the book's words" if lines else "The answer is likely in these."
        return [*lines, *result_text.capped(heading, excerpts, _MOST_EXCERPTS)]

    return answer


def named_property(asked: Asked) -> Iterable[Line]:
    """A property whose name is all that the question asks of the entity: "What is Mara's sigil?"."""
    entity = asked.entities[0]
    wanted = set(terms(asked.words["question"])).difference(*map(terms, (entity.name, *entity.aliases)))
    return _properties(entity, [name for name in entity.properties if wanted and set(terms(name)) == wanted])


def _properties(entity: Entity, names: Iterable[str]) -> list[Line]:
    said = "; ".join(f"{name}: {entity.properties[name]}" for name in names)
    return [Line(f"{entity.name}, {said} (the author's entry).", 0, item=entity.id)] if said else []


def _scene_order(asked: Asked, fact: Fact) -> float:
    return asked.view_filter.outline.by_id[fact.since.scene].world_order if fact.since else float("-inf")
