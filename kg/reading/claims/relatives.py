"""Who may be meant where the text says "her sister"."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kg.model.reading import MentionKind
from kg.model.vocabulary import EntityType
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.kin_phrases import other_people
from kg.reading.encoder.linear import Features
from kg.reading.encoder.marks import Mark
from kg.reading.tokens import Token

_LEAST_CHANCE = 0.03
# Where the sentence says this clearly who the relative is, names nearby are not candidates.
_SURE = 0.9
# In tokens: how far to look for names, and the distance at which one counts for half.
_REACH, _HALF_WEIGHT_DISTANCE = 160, 30
_NAMES_PER_SIDE = 2


def possible_relatives(
    context: SceneContext, mark: Mark, owner: Party, gender: str | None, *, is_addressed: bool
) -> Iterator[tuple[Party, Features]]:
    """The people whom the network points at and those named nearby, each with features for the tie model."""
    anchor = context.tokens[mark.anchor]

    others = (context.party_at(word) for word in other_people(anchor) if context.is_name(word))
    barred = {owner.entity, *(party.entity for party in others if party)}

    def fits(key: str) -> bool:
        entity = context.entities[key]
        is_other_sex = gender and entity.gender not in (None, gender)
        return key not in barred and entity.type is EntityType.CHARACTER and not is_other_sex

    parties = {party.entity: party for party in _pointed_at(context, mark) if fits(party.entity)}
    features: dict[str, Features] = defaultdict(dict, {key: {} for key in parties})
    for key, party in parties.items():
        if party.token.index in context.scene.guessed:
            parties[key], features[key]["guessed"] = replace(party, referent_chance=0.0), 1
        elif context.is_name(party.token) or party.token.pos == "PRON":
            features[key]["stated"] = party.chance
    if is_addressed and (listener := context.listener(anchor)) and fits(listener.entity):
        features[listener.entity]["spoken to"] = listener.chance
    for side, step in (("before", -1), ("after", 1)):
        nearby = ((key, token) for key, token in _named_from(context, anchor, step) if fits(key))
        for rank, (key, token) in zip(range(_NAMES_PER_SIDE), nearby, strict=False):
            features[key][f"near {side}"] = math.pow(
                0.5, abs(token.index - anchor.index) / _HALF_WEIGHT_DISTANCE + rank
            )
            features[key]["in the sentence"] = token.sentence is anchor.sentence and key not in parties
            first = context.names.first_named(key, context.scene)
            features[key]["new"] = first is not None and 0 < first - anchor.end < 5 * _REACH and not rank
    is_stated = any(own.get("stated", 0) >= _SURE for own in features.values())
    possible = parties if is_stated else features
    return ((parties.get(key) or Party(key, anchor, 1.0, 0.0), features[key]) for key in possible)


def _pointed_at(context: SceneContext, mark: Mark) -> list[Party]:
    found = [
        replace(
            max(own, key=lambda one: one.chance),
            pointer_chance=1.0,
            referent_chance=sum(one.chance for one in own),
        )
        for own in context.parties_by_entity(mark.subject, with_guesses=True)
    ]
    best = context.party(mark.subject)
    listed = context.with_conjuncts(best, mark.subject, context.tokens[mark.anchor]) if best else []
    return [party for party in (*found, *listed) if party.chance >= _LEAST_CHANCE]


def _named_from(context: SceneContext, anchor: Token, step: int) -> Iterator[tuple[str, Token]]:
    """Each entity that is named in one direction, the nearest first."""
    seen = set()
    for index in range(anchor.index + step, anchor.index + step * _REACH, step):
        mention = context.scene.mention_at.get(index)
        if mention and mention.kind is MentionKind.NAME and mention.entity not in seen:
            seen.add(mention.entity)
            yield mention.entity, context.tokens[index]
