"""Choose the few statements that are most worth confirming."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg.canon.base.revision_cache import cached
from kg.canon.concordance.prose import as_hit, mentions_of, namings
from kg.canon.views.appearances import cast_of
from kg.canon.views.facts import facts_about, facts_involving
from kg.canon.views.ranking import fate_among
from kg.canon.views.rulings import entity_of, standing_rulings
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation, Entity, Fact, Named, Position
from kg.model.decisions import Confirmation
from kg.model.first_look import LookItem, LookKind
from kg.model.ids import content_id
from kg.model.text import listed, sentence
from kg.model.vocabulary import Attribute, EntityType

_MOST_PEOPLE = 8
_MOST_TIES = 10
# A death is worth confirming further down the cast than a name is.
_MOST_WITH_FATES = 20
# A main character who is in none of this last share of the scenes may have died unnoticed.
_ENDING = 0.2


def first_look(view_filter: ViewFilter) -> list[LookItem]:
    """People, then families, then fates. What is confirmed stays listed, so that the list comes to an end."""
    return list(cached(view_filter.story, ("first look", view_filter.bounds), lambda: _items(view_filter)))


def last_appearance(view_filter: ViewFilter, entity: str) -> Position | None:
    rows = view_filter.read("view/presence", entities=view_filter.cast.ids([entity]))
    scenes = [view_filter.outline.by_id[row["scene"]] for row in rows if row["present"]]
    return max(scenes, key=lambda scene: scene.world_order).position if scenes else None


def _items(view_filter: ViewFilter) -> list[LookItem]:
    people = [one for one in cast_of(view_filter, EntityType.CHARACTER) if one.mentions]
    return [
        *_people(view_filter, people[:_MOST_PEOPLE]),
        *_families(view_filter, people[:_MOST_PEOPLE]),
        *_fates(view_filter, people[:_MOST_WITH_FATES]),
    ]


def _people(view_filter: ViewFilter, people: Sequence[Entity]) -> Iterator[LookItem]:
    confirmed: dict[str, set[str]] = defaultdict(set)
    for ruling in standing_rulings(view_filter, Confirmation).values():
        if entity := entity_of(view_filter.cast, ruling.entity):
            confirmed[entity.id].update(ruling.names)
    for person in people:
        also = f", also called {listed(person.aliases)}" if person.aliases else ""
        yield LookItem(
            _id(LookKind.PERSON, person.id),
            LookKind.PERSON,
            Named(person.id, person.name),
            _as_sentence(f"{person.name} is a character{also}"),
            _first_naming(view_filter, person),
            confirmed[person.id].issuperset((person.name, *person.aliases)),
            if_wrong="Remove the entry",
        )


def _first_naming(view_filter: ViewFilter, person: Entity) -> Citation | None:
    """An unnamed narrator has only pronouns."""
    mentions = mentions_of(view_filter, person.id)
    first = next(iter(namings(person, mentions) or mentions), None)
    return as_hit(view_filter, first).evidence if first else None


def _families(view_filter: ViewFilter, people: Sequence[Entity]) -> Iterator[LookItem]:
    """One item for each pair of relatives, so that a tie and its converse are answered together."""
    rank = {key: n for n, key in enumerate(view_filter.cast.entities)}
    pairs: dict[tuple[int, ...], list[Fact]] = defaultdict(list)
    for fact in facts_involving(view_filter, (person.id for person in people)):
        if fact.attribute == Attribute.KIN and fact.other and not fact.negated:
            pairs[tuple(sorted((rank[fact.entity.id], rank[fact.other.id]), reverse=True))].append(fact)
    # The lesser of two relatives decides whether they are listed, and the greater one where.
    for _, facts in sorted(sorted(pairs.items())[:_MOST_TIES], key=lambda pair: pair[0][::-1]):
        shown = max(facts, key=lambda fact: len(fact.evidence))
        assert shown.other
        roles = list(dict.fromkeys(fact.value for fact in facts if fact.entity == shown.entity))
        said = listed(role or "relative" for role in roles)
        yield LookItem(
            _id(LookKind.FAMILY, *sorted(fact.id for fact in facts)),
            LookKind.FAMILY,
            shown.entity,
            _as_sentence(f"{shown.entity.name} is {shown.other.name}’s {said}"),
            next(iter(shown.evidence), None),
            confirmed={fact.value for fact in facts if fact.entered}.issuperset(roles),
            if_wrong="Remove the tie",
            facts=tuple(fact.id for fact in facts),
        )


def _fates(view_filter: ViewFilter, people: Sequence[Entity]) -> Iterator[LookItem]:
    lives: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts_about(view_filter, (person.id for person in people), attributes=[Attribute.LIFE]):
        lives[fact.entity.id].append(fact)
    for n, person in enumerate(people):
        facts = lives[person.id]
        if fate := fate_among(facts) or next((fact for fact in facts if fact.entered), None):
            yield LookItem(
                _id(LookKind.FATE, fate.id),
                LookKind.FATE,
                fate.entity,
                _as_sentence(sentence(person.name, fate.text)),
                next(iter(fate.evidence), None),
                fate.entered,
                if_wrong="Remove the fact",
                facts=(fate.id,),
            )
        elif n < _MOST_PEOPLE and (last := _early_exit(view_filter, person)):
            mentions = [one for one in mentions_of(view_filter, person.id) if one.scene.id == last.scene]
            yield LookItem(
                _id(LookKind.FATE, person.id),
                LookKind.FATE,
                Named(person.id, person.name),
                _as_sentence(f"Does {person.name} live on? Last seen in {last.label}"),
                as_hit(view_filter, mentions[-1]).evidence if mentions else None,
                confirmed=False,
                if_wrong="Record a death after that scene",
            )


def _early_exit(view_filter: ViewFilter, person: Entity) -> Position | None:
    """In a branching story, the scenes that come later are on other routes too."""
    last = None if view_filter.outline.routes.branches else last_appearance(view_filter, person.id)
    if last is None:
        return None
    scenes = [scene for scene in view_filter.visible_scenes() if scene.chapter.written]
    when = view_filter.outline.by_id[last.scene].world_order
    return last if sum(scene.world_order > when for scene in scenes) >= _ENDING * len(scenes) else None


def _id(kind: LookKind, *about: str) -> str:
    return content_id("l", kind.value, *about)


def _as_sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."
