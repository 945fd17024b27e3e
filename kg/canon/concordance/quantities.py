"""The quantities that the text states of each entity."""

import re
from collections.abc import Iterator

from kg.canon.base.revision_cache import cached
from kg.canon.concordance.measures import find_quantities
from kg.canon.concordance.prose import Occurrence, ProseScene, as_hit, mentions_of, visible_prose
from kg.canon.views.excerpts import excerpts_about
from kg.canon.views.facts import claims_about, facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.judges.numbers import with_digits
from kg.judges.pounds import kinds_of_pounds
from kg.model.bible import Citation, Named
from kg.model.concordance import Quantity, QuantityKind
from kg.model.text import words
from kg.model.vocabulary import Category

_KINDS = list(QuantityKind)
_POUND = re.compile("[Pp]ound|POUND")


def quantities_of(view_filter: ViewFilter, name: str | None = None) -> list[Quantity]:
    """By entity and kind, then in reading order. With a name, those beside a mention of it follow."""
    entity = None if name is None else view_filter.cast.find(name).id
    key = ("quantities", view_filter.bounds, entity)
    return list(cached(view_filter.story, key, lambda: _collect(view_filter, entity)))


def quantity_order(view_filter: ViewFilter, found: Quantity) -> tuple[int | str, ...]:
    entity, hit = view_filter.cast.entities[found.entity.id], found.hit
    scene = view_filter.outline.by_id[hit.position.scene]
    group = (-entity.mentions, entity.id, int(not found.stated), _KINDS.index(found.kind))
    return *group, scene.order, hit.start + hit.offset


def _collect(view_filter: ViewFilter, entity: str | None) -> list[Quantity]:
    scenes = {scene.id: scene for scene in visible_prose(view_filter)}
    found: dict[tuple[Named, Occurrence], Quantity] = {}

    def add(subject: Named, place: Occurrence, kind: QuantityKind, *, stated: bool) -> None:
        if (subject, place) in found:
            return
        if kind is QuantityKind.MONEY_OR_WEIGHT:
            pounds = cached(view_filter.story, ("pounds", view_filter.bounds), lambda: _pounds(view_filter))
            kind = pounds.get((place.scene.id, place.end), kind)
        found[subject, place] = Quantity(subject, kind, as_hit(view_filter, place), stated)

    entities = [entity] if entity else list(view_filter.cast.entities)
    for subject, wording, category, evidence in _statements(view_filter, entities):
        if scene := scenes.get(evidence.position.scene):
            for place, kind in _stated_in(scene, evidence, wording):
                is_age = category is Category.AGE and _may_be_an_age(place, kind)
                add(subject, place, QuantityKind.AGE if is_age else kind, stated=True)
    if named := view_filter.cast.named(entity):
        mentions = mentions_of(view_filter, named.id)
        for scene, sentence in {(one.scene, one.scene.sentence_at(one.start)) for one in mentions}:
            for span, kind in find_quantities(scene.text, sentence):
                add(named, Occurrence(scene, *span), kind, stated=False)
    return sorted(found.values(), key=lambda one: quantity_order(view_filter, one))


def _pounds(view_filter: ViewFilter) -> dict[tuple[str, int], QuantityKind]:
    """The kind of every quantity in pounds in the view's text, by its scene and its end."""
    uses = {
        (scene.id, end): (scene.text[sentence[0] : start], scene.text[end : sentence[1]])
        for scene in visible_prose(view_filter)
        for sentence in {scene.sentence_at(word.start()) for word in _POUND.finditer(scene.text)}
        for (start, end), kind in find_quantities(scene.text, sentence)
        if kind is QuantityKind.MONEY_OR_WEIGHT
    }
    return dict(zip(uses, kinds_of_pounds(list(uses.values()), view_filter.progress), strict=True))


def _statements(
    view_filter: ViewFilter, entities: list[str]
) -> Iterator[tuple[Named, str, Category, Citation]]:
    for fact in facts_about(view_filter, entities, ended=True):
        yield from ((fact.entity, " ".join(fact.wordings), fact.category, one) for one in fact.evidence)
    yield from ((c.entity, c.text, c.category, c.evidence) for c in claims_about(view_filter, entities))
    yield from ((e.entity, e.words, e.category, e.evidence) for e in excerpts_about(view_filter, entities))


def _stated_in(
    scene: ProseScene, evidence: Citation, wording: str
) -> Iterator[tuple[Occurrence, QuantityKind]]:
    """The quantities of a quote that its statement has too. The others may be somebody else's."""
    for span, kind in find_quantities(scene.text, (evidence.start, evidence.end)):
        place = Occurrence(scene, *span)
        if place.words in wording or _numbers(place.words) & _numbers(wording):
            yield place, kind


def _may_be_an_age(place: Occurrence, kind: QuantityKind) -> bool:
    """As in "a girl of fifteen" and "fifteen years", but not in "the two youngest" or "two sons"."""
    last_word = place.words.split()[-1].lower()
    if kind is QuantityKind.DURATION:
        return last_word.endswith("years")
    follows_article = place.scene.text[max(place.start - len("the "), 0) : place.start].lower() == "the "
    return kind is QuantityKind.COUNT and bool(_numbers(last_word)) and not follows_article


def _numbers(text: str) -> set[str]:
    return {word for word in words(with_digits(text.lower())) if word.isdigit()}
