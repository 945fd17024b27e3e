"""Draft a view's style sheet from its text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from kg.canon.base.revision_cache import cached
from kg.canon.concordance.patterns import has_capital, name_forms, phrase_pattern, spans_of
from kg.canon.concordance.prose import Occurrence, ProseScene, as_hit, visible_prose
from kg.canon.style.rules import shown_rule, stored_rules
from kg.canon.style.word_counts import Form, WordCounts
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Entity
from kg.model.style import ListedName, StyleSheet, Variants, WordUse
from kg.model.text import name_key, words
from kg.model.vocabulary import EntityType, Origin

_OWNER = re.compile(r".*['’]s? ")


def style_sheet(view_filter: ViewFilter) -> StyleSheet:
    return cached(view_filter.story, ("style sheet", view_filter.bounds), lambda: _draft(view_filter))


def _draft(view_filter: ViewFilter) -> StyleSheet:
    def use(form: Form) -> WordUse:
        return WordUse(form[0], form[1], as_hit(view_filter, form[2]))

    cast, scenes = view_filter.cast, {scene.id: scene for scene in visible_prose(view_filter)}
    counts = _word_counts(tuple(scenes.values()))
    entities = sorted(filter(_has_proper_name, cast.entities.values()), key=lambda one: name_key(one.name))
    named = {word for entity in entities for name in (entity.name, *entity.aliases) for word in words(name)}
    named |= {word + plural for word in named for plural in ("s", "es")}
    firsts = (next(_first_uses(scenes, entity), None) for entity in entities)
    return StyleSheet(
        tuple(shown_rule(cast, key, rule) for key, rule in stored_rules(view_filter).items()),
        tuple(Variants(kind, tuple(map(use, forms))) for kind, forms in counts.variants),
        tuple(
            ListedName(entity, as_hit(view_filter, first) if first else None)
            for entity, first in zip(entities, firsts, strict=True)
        ),
        tuple(use(form) for form in counts.unknown_words if not named.issuperset(words(form[0]))),
    )


def _has_proper_name(entity: Entity) -> bool:
    """The cast also has things such as "the kitchen" and "Ann's letter", which a style sheet leaves out."""
    is_proper = has_capital(_OWNER.sub("", entity.name))
    return entity.type is EntityType.CHARACTER or entity.origin is Origin.AUTHOR or is_proper


# A new rule makes a new revision with the same scenes, whose words need not be counted again.
@lru_cache(maxsize=2)
def _word_counts(scenes: tuple[ProseScene, ...]) -> WordCounts:
    return WordCounts(scenes)


def _first_uses(scenes: Mapping[str, ProseScene], entity: Entity) -> Iterator[Occurrence]:
    """The uses of its names, from the scene in which it is first named."""
    if not entity.mentions:
        return
    pattern = phrase_pattern(*name_forms(entity), match_case=True)
    keys, first = list(scenes), entity.first_told.scene if entity.first_told else ""
    for key in keys[keys.index(first) if first in scenes else 0 :]:
        yield from (Occurrence(scenes[key], *span) for span in spans_of(pattern, scenes[key].text))
