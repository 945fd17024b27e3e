"""Build the `Compendium`, one article for each entity, that the exports are written from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from kg.canon.derive.questions import UNKNOWN
from kg.canon.exporting.original_lore import OriginalLore
from kg.canon.knowledge.selection import Selection, select
from kg.canon.views import facts as fact_views
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.excerpts import excerpts_about
from kg.canon.views.profiles import without_reciprocals
from kg.canon.views.ranking import fate_among, ranked, ranked_claims, synopsis
from kg.canon.views.scenes import chapters, scenes
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Accuracy, Belief, Claim, Fact, Named
from kg.model.compendium import Article, ChapterCast, Compendium
from kg.model.vocabulary import BOND, WHEREABOUTS_ATTRIBUTES, Attribute, EntityType, Learned, Origin

T = TypeVar("T")
Told = TypeVar("Told", Fact, Claim, Belief)

_TIES = (
    Attribute.KIN,
    Attribute.ALLY,
    Attribute.ENEMY,
    BOND,
    Attribute.MEMBER,
    Attribute.HOME,
    Attribute.HOLDER,
)


def build_compendium(view_filter: ViewFilter, character: str | None) -> Compendium:
    selection = select(view_filter, character)
    view_filter = selection.view_filter
    names = {entity.id: Named(entity.id, entity.name) for entity in selection.entities}
    lore = OriginalLore(view_filter, selection)
    shown = _without_past_whereabouts(fact_views.once_each(selection.facts))
    facts = ranked(_renamed(fact, names) for fact in shown)
    claims = (
        _renamed(claim, names)
        for claim in fact_views.claims_about(view_filter, names)
        if selection.has(claim.evidence)
    )
    facts_of = _grouped(facts, lambda fact: fact.entity)
    ties_to = _grouped(facts, lambda fact: fact.other if fact.attribute in _TIES and fact.holds else None)
    claims_of = _grouped(ranked_claims(claims), lambda claim: claim.entity)
    excerpts = (one for one in excerpts_about(view_filter, names) if selection.has(one.evidence))
    excerpts_of = _grouped(
        (replace(one, entity=names[one.entity.id]) for one in excerpts), lambda one: one.entity
    )
    held_by = _grouped(
        (_renamed(b, names) for b in _beliefs(view_filter, selection)), lambda belief: belief.holder
    )
    articles = tuple(
        Article(
            entity,
            synopsis(entity, facts_of[entity.id]),
            tuple(facts_of[entity.id]),
            fate_among(facts_of[entity.id]),
            tuple(excerpts_of[entity.id]),
            tuple(claims_of[entity.id]),
            tuple(held_by[entity.id]),
            without_reciprocals(ties_to[entity.id], facts_of[entity.id]),
            lore.entries_of(entity),
            lore.names_of(entity),
        )
        for entity in selection.entities
    )
    return Compendium(
        view_filter.story.name,
        _scope(view_filter, names.get(selection.character or "")),
        articles,
        () if character else _chapters(view_filter),
        () if character else tuple(fact_views.conflicts(view_filter)),
        lore.housekeeping(),
        lore.settings(),
    )


def _without_past_whereabouts(facts: Sequence[Fact]) -> list[Fact]:
    """Of all the places where something has been, only the last belongs in a bible."""
    last = {fact.entity.id: fact for fact in facts if fact.attribute in WHEREABOUTS_ATTRIBUTES and fact.holds}

    def belongs(fact: Fact) -> bool:
        if fact is last.get(fact.entity.id):
            return fact.value != UNKNOWN
        # Who had a thing before is its history. A character is not told when that ended.
        return fact.attribute not in WHEREABOUTS_ATTRIBUTES or (
            fact.attribute == Attribute.HOLDER and not fact.holds
        )

    return list(filter(belongs, facts))


def _beliefs(view_filter: ViewFilter, selection: Selection) -> list[Belief]:
    """A character's own, or else those that the facts do not already tell: the mistaken and the author's."""
    if selection.character:
        return [
            replace(
                belief,
                accuracy=Accuracy.UNVERIFIED,
                evidence=belief.evidence if belief.evidence and selection.has(belief.evidence) else None,
            )
            for belief in beliefs_of(view_filter, [selection.character])
            if belief.attribute != Attribute.LOCATION and belief.learned is not Learned.SAW
        ]
    return [
        belief
        for belief in beliefs_of(view_filter, view_filter.cast.entities)
        if belief.origin is Origin.AUTHOR
        or (belief.accuracy is Accuracy.FALSE and belief.attribute not in WHEREABOUTS_ATTRIBUTES)
    ]


def _renamed(item: Told, names: Mapping[str, Named]) -> Told:
    """A character may know someone by another name than the reader does, or not at all."""
    if isinstance(item, Fact):
        return replace(item, entity=names[item.entity.id], other=item.other and names.get(item.other.id))
    if isinstance(item, Claim):
        return replace(item, entity=names[item.entity.id], by=item.by and names.get(item.by.id))
    return replace(item, source=item.source and names.get(item.source.id))


def _grouped(items: Iterable[T], owner: Callable[[T], Named | None]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        if found := owner(item):
            groups[found.id].append(item)
    return groups


def _chapters(view_filter: ViewFilter) -> tuple[ChapterCast, ...]:
    present = {
        scene.id: scene.present
        for scene in scenes(view_filter, (scene.id for scene in view_filter.visible_scenes()))
    }
    people = [
        Named(e.id, e.name) for e in view_filter.cast.entities.values() if e.type is EntityType.CHARACTER
    ]
    casts = []
    for chapter in chapters(view_filter):
        there = {named.id for key in chapter.scene_ids for named in present[key]}
        casts.append(ChapterCast(chapter.label, tuple(named for named in people if named.id in there)))
    return tuple(casts)


def _scope(view_filter: ViewFilter, character: Named | None) -> str:
    where = f"up to the end of {view_filter.position.label}" if view_filter.position else "in the whole story"
    if character:
        return f"What {character.name} has come across {where}."
    if view_filter.spoiler_safe:
        return f"What the reader has been told {where}."
    return f"Everything {where}, with the author's notes."
