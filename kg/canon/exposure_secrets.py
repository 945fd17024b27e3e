"""What the reader knows and a character does not."""

import math
from itertools import islice

from kg.canon.beliefs import beliefs_of
from kg.canon.exposure_subject import Subject, weighed
from kg.canon.exposure_tellings import clear_hits, tellings_of
from kg.canon.facts import facts_about
from kg.canon.lens import Lens, Vantage, open_lens
from kg.canon.ranking import importance
from kg.canon.selection import select
from kg.canon.terms import terms
from kg.model.bible import Accuracy, Entity, Fact
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType, Origin

# What anyone who meets a character can see is no secret.
_PLAIN_TO_SEE = (Category.LOOKS, Category.AGE, Category.TRAIT)
_MISTAKEN_WEIGHT = 4.0
_RECENCY_WEIGHT = 2.0


def unknown_to(lens: Lens, name: str, *, limit: int) -> list[Fact]:
    """The reader has only what has been told, so the author's notes never count."""
    reader = open_lens(
        lens.store, lens.story, Vantage(lens.stop.id if lens.stop else None, True, lens.world_time)
    )
    character = reader.roster.find(lens.roster.ref(name).id)
    known = {fact.id for fact in select(reader, character.id).facts}
    beliefs = beliefs_of(reader, [character.id])
    mistaken = {belief.fact for belief in beliefs if belief.accuracy is Accuracy.FALSE}
    scenes = {stop.id: n for n, stop in enumerate(reader.stops(), 1)}

    def weight(fact: Fact) -> float:
        recency = scenes.get(fact.since.scene, 0) / len(scenes) if fact.since else 0
        fame = math.log10(1 + reader.roster.entities[fact.entity.id].mentions)
        return importance(fact) + fame + _RECENCY_WEIGHT * recency + _MISTAKEN_WEIGHT * (fact.id in mistaken)

    secrets = [
        fact
        for fact in facts_about(reader, reader.roster.entities)
        if fact.id not in known and _could_be_news(reader, fact, character, mistaken=fact.id in mistaken)
    ]
    secrets.sort(key=weight, reverse=True)
    unheard = (fact for fact in secrets if fact.id in mistaken or not _has_heard(reader, character, fact))
    return list(islice(unheard, max(limit, 0)))


def _could_be_news(lens: Lens, fact: Fact, character: Entity, *, mistaken: bool) -> bool:
    if fact.attribute == Attribute.LOCATION:
        return lens.roster.entities[fact.entity.id].type is not EntityType.CHARACTER
    own = character.id in (fact.entity.id, fact.other and fact.other.id)
    return mistaken or fact.origin is Origin.AUTHOR or not (own or fact.category in _PLAIN_TO_SEE)


def _has_heard(lens: Lens, character: Entity, fact: Fact) -> bool:
    """Whether they came across it somewhere other than where the reader did."""
    entities = tuple(lens.roster.entities[named.id] for named in (fact.entity, fact.other) if named)
    names = terms(" ".join(name for entity in entities for name in (entity.name, *entity.aliases)))
    wanted = tuple(term for term in terms(fact.text) if term not in names)
    subject = Subject(sentence(fact.entity.name, fact.text), entities, weighed(lens, wanted), frozenset())
    return bool(
        clear_hits(lens, subject, tellings_of(lens, subject, character, worded=True), by_meaning=False)
    )
