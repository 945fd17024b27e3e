"""What the reader knows and a character does not."""

import math
from itertools import islice

from kg.canon.knowledge.account import account_of
from kg.canon.knowledge.exposure import knowledge_of
from kg.canon.views.facts import facts_about
from kg.canon.views.ranking import importance
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Accuracy, Fact
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType, Origin

# What anyone who meets a character can see is no secret.
_PLAIN_TO_SEE = (Category.LOOKS, Category.AGE, Category.TRAIT)
_MISTAKEN_WEIGHT = _KEPT_WEIGHT = 4.0
_RECENCY_WEIGHT = 2.0


def unknown_to(view_filter: ViewFilter, name: str, *, limit: int) -> list[Fact]:
    """The reader has only what has been told, so the author's notes never count."""
    reader = view_filter.for_reader()
    account = account_of(reader, reader.cast.shown(view_filter.cast.ref(name).id))
    mistaken = {one.fact for one in account.beliefs if one.held and one.accuracy is Accuracy.FALSE}
    scenes = {scene.id: n for n, scene in enumerate(reader.visible_scenes(), 1)}

    def weight(fact: Fact) -> float:
        recency = scenes.get(fact.since.scene, 0) / len(scenes) if fact.since else 0
        fame = math.log10(1 + reader.cast.entities[fact.entity.id].mentions)
        is_kept = _KEPT_WEIGHT * account.is_kept_from_them(fact)
        return (
            importance(fact)
            + fame
            + _RECENCY_WEIGHT * recency
            + _MISTAKEN_WEIGHT * (fact.id in mistaken)
            + is_kept
        )

    def could_be_news(fact: Fact) -> bool:
        if fact.attribute == Attribute.LOCATION:
            return reader.cast.entities[fact.entity.id].type is not EntityType.CHARACTER
        is_plain = fact.category in _PLAIN_TO_SEE and fact.origin is not Origin.AUTHOR
        return not is_plain or fact.id in mistaken or account.is_kept_from_them(fact)

    facts = filter(could_be_news, facts_about(reader, reader.cast.entities))
    secrets = sorted((fact for fact in facts if not account.source_of(fact)), key=weight, reverse=True)
    unheard = (f for f in secrets if not knowledge_of(account, sentence(f.entity.name, f.text), reader).knows)
    return list(islice(unheard, max(limit, 0)))
