"""What the reader knows and a character does not."""

import math
from itertools import islice

from kg.canon.base.terms import terms
from kg.canon.knowledge.sentences import clear_hits, tellings_of
from kg.canon.knowledge.subject import Subject, weighed
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.facts import facts_about
from kg.canon.views.ranking import importance
from kg.canon.views.selection import select
from kg.canon.views.view_filter import ViewFilter, ViewOptions, open_view_filter
from kg.model.bible import Accuracy, Entity, Fact
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType, Origin

# What anyone who meets a character can see is no secret.
_PLAIN_TO_SEE = (Category.LOOKS, Category.AGE, Category.TRAIT)
_MISTAKEN_WEIGHT = 4.0
_RECENCY_WEIGHT = 2.0


def unknown_to(view_filter: ViewFilter, name: str, *, limit: int) -> list[Fact]:
    """The reader has only what has been told, so the author's notes never count."""
    reader = open_view_filter(
        view_filter.store,
        view_filter.story,
        ViewOptions(
            view_filter.last_scene.id if view_filter.last_scene else None, True, view_filter.world_time
        ),
    )
    character = reader.cast.find(view_filter.cast.ref(name).id)
    known = {fact.id for fact in select(reader, character.id).facts}
    beliefs = beliefs_of(reader, [character.id])
    mistaken = {belief.fact for belief in beliefs if belief.accuracy is Accuracy.FALSE}
    scenes = {stop.id: n for n, stop in enumerate(reader.visible_scenes(), 1)}

    def weight(fact: Fact) -> float:
        recency = scenes.get(fact.since.scene, 0) / len(scenes) if fact.since else 0
        fame = math.log10(1 + reader.cast.entities[fact.entity.id].mentions)
        return importance(fact) + fame + _RECENCY_WEIGHT * recency + _MISTAKEN_WEIGHT * (fact.id in mistaken)

    secrets = [
        fact
        for fact in facts_about(reader, reader.cast.entities)
        if fact.id not in known and _could_be_news(reader, fact, character, mistaken=fact.id in mistaken)
    ]
    secrets.sort(key=weight, reverse=True)
    unheard = (fact for fact in secrets if fact.id in mistaken or not _has_heard(reader, character, fact))
    return list(islice(unheard, max(limit, 0)))


def _could_be_news(view_filter: ViewFilter, fact: Fact, character: Entity, *, mistaken: bool) -> bool:
    if fact.attribute == Attribute.LOCATION:
        return view_filter.cast.entities[fact.entity.id].type is not EntityType.CHARACTER
    own = character.id in (fact.entity.id, fact.other and fact.other.id)
    return mistaken or fact.origin is Origin.AUTHOR or not (own or fact.category in _PLAIN_TO_SEE)


def _has_heard(view_filter: ViewFilter, character: Entity, fact: Fact) -> bool:
    """Whether they came across it somewhere other than where the reader did."""
    entities = tuple(view_filter.cast.entities[named.id] for named in (fact.entity, fact.other) if named)
    names = terms(" ".join(name for entity in entities for name in (entity.name, *entity.aliases)))
    wanted = tuple(term for term in terms(fact.text) if term not in names)
    subject = Subject(
        sentence(fact.entity.name, fact.text), entities, weighed(view_filter, wanted), frozenset()
    )
    return bool(
        clear_hits(
            view_filter, subject, tellings_of(view_filter, subject, character, worded=True), by_meaning=False
        )
    )
