"""Aims that are stated early, and whose words never come together again."""

from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from kg.canon.base.terms import terms
from kg.canon.knowledge.segments import Mask, SegmentIndex, segment_index
from kg.canon.threads.told_text import ToldText
from kg.canon.views.appearances import cast_of
from kg.canon.views.excerpts import excerpts_about
from kg.canon.views.facts import claims_about, facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation, Entity, Named
from kg.model.ids import content_id
from kg.model.threads import LooseThread, ThreadKind
from kg.model.vocabulary import Category, EntityType

# Only the aims of this many of the most mentioned characters are followed.
_MOST_CHARACTERS = 12
# The reader gives less weight to what someone means to do in the next hour.
_LEAST_WEIGHT = 0.5
# Many excerpts that are filed under aims state none.
_LEAST_EXCERPT_WEIGHT = 0.7
_FEWEST_TERMS = 2
# An aim returns where neighbouring segments have terms of it that are together this rare, as a share of
# the rarity of its few rarest.
_RETURNING_SHARE = 0.6
_RAREST_TERMS = 4
_NEIGHBOURS = 3
# For this many segments, the scene is still stating the aim, and not returning to it.
_SAME_PASSAGE = 30


class _Aim(NamedTuple):
    entity: Named
    words: str
    weight: float
    evidence: Citation


def dropped_aims(view_filter: ViewFilter, text: ToldText) -> Iterator[LooseThread]:
    """The weightiest first."""
    people = {one.id: one for one in cast_of(view_filter, EntityType.CHARACTER)[:_MOST_CHARACTERS]}
    index = segment_index(view_filter)
    visible, seen = index.visible(view_filter), set()
    for aim in sorted(_stated_aims(view_filter, list(people)), key=lambda one: -one.weight):
        cited = aim.evidence
        place = (cited.position.scene, cited.start)
        if aim.weight < _LEAST_WEIGHT or place in seen or not text.is_early(cited.position.scene, cited.end):
            continue
        seen.add(place)
        if not _may_return(index, visible, aim, people[aim.entity.id]):
            said = f"“{aim.words}” does not come up again, at least in these words."
            key = content_id("t", ThreadKind.AIM.value, aim.entity.id, cited.quote)
            yield LooseThread(key, ThreadKind.AIM, aim.entity, said, (cited,))


def _stated_aims(view_filter: ViewFilter, people: list[str]) -> Iterator[_Aim]:
    for fact in facts_about(view_filter, people):
        if fact.category is Category.AIM and fact.evidence and not fact.negated:
            yield _Aim(fact.entity, fact.text, fact.weight, fact.evidence[-1])
    for claim in claims_about(view_filter, people):
        if claim.category is Category.AIM:
            yield _Aim(claim.entity, claim.text, claim.weight, claim.evidence)
    for excerpt in excerpts_about(view_filter, people):
        if excerpt.category is Category.AIM and excerpt.weight >= _LEAST_EXCERPT_WEIGHT:
            yield _Aim(excerpt.entity, excerpt.words, excerpt.weight, excerpt.evidence)


def _may_return(index: SegmentIndex, visible: Mask, aim: _Aim, owner: Entity) -> bool:
    """Also true of an aim that has too few words to follow."""
    own_names = set(terms(" ".join((owner.name, *owner.aliases))))
    # The first term is the verb of wanting or planning, which a later passage need not repeat.
    wanted = set([term for term in terms(aim.words) if term not in own_names][1:])
    if len(wanted) < _FEWEST_TERMS:
        return True
    cited = aim.evidence
    stating = index.overlapping(cited.position.scene, cited.start, cited.end)
    if not stating:
        return True
    end_of_scene = index.by_scene[cited.position.scene][-1].number
    later = visible.copy()
    later[: min(stating[-1].number + _SAME_PASSAGE, end_of_scene) + 1] = False
    found, rarities = np.zeros(len(later)), []
    for term in wanted:
        uses = index.with_term(term) & visible
        rarity = np.log((1 + visible.sum()) / (1 + uses.sum()))
        found += rarity * (np.convolve(uses & later, np.ones(_NEIGHBOURS))[: len(later)] > 0)
        rarities.append(rarity)
    return bool(found.max() >= _RETURNING_SHARE * sum(nlargest(_RAREST_TERMS, rarities)))
