"""Who may be meant where the text says "her sister"."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kg.model.reading import MentionKind
from kg.model.vocabulary import EntityType
from kg.reading.claims.context import Party, SceneContext
from kg.reading.encoder.linear import Features
from kg.reading.encoder.marks import NO_WORD, Mark
from kg.reading.tokens import Token

_LEAST_CHANCE = 0.03
# In tokens: how far to look for names, and the distance at which one counts for half.
_REACH, _HALF = 160, 30
_NEAREST = 2


def possible_relatives(
    context: SceneContext, mark: Mark, owner: Party, gender: str | None, *, is_called: bool
) -> Iterator[tuple[Party, Features]]:
    """Those whom the network points at, and those named nearby, each with their other signs."""
    anchor = context.tokens[mark.anchor]

    def fits(key: str) -> bool:
        entity = context.entities[key]
        is_other_sex = gender and entity.gender not in (None, gender)
        return key != owner.entity and entity.type is EntityType.CHARACTER and not is_other_sex

    parties = {party.entity: party for party in _pointed_at(context, mark) if fits(party.entity)}
    signs: dict[str, Features] = defaultdict(dict, {key: {} for key in parties})
    for key, party in parties.items():
        if party.token.index in context.scene.guessed:
            parties[key], signs[key]["guessed"] = replace(party, linked=0.0), 1
        elif context.is_name(party.token) or party.token.pos == "PRON":
            signs[key]["stated"] = party.chance
    if is_called and (listener := context.listener(anchor)) and fits(listener.entity):
        signs[listener.entity]["spoken to"] = listener.chance
    for side, step in (("before", -1), ("after", 1)):
        nearby = ((key, token) for key, token in _named_from(context, anchor, step) if fits(key))
        for rank, (key, token) in zip(range(_NEAREST), nearby, strict=False):
            signs[key][f"near {side}"] = math.pow(0.5, abs(token.index - anchor.index) / _HALF + rank)
            signs[key]["in the sentence"] = token.sentence is anchor.sentence and key not in parties
            signs[key]["new"] = (first := context.names.first_named(key)) is not None and (
                first[0] == context.scene.index and 0 < first[1] - anchor.end < 5 * _REACH and not rank
            )
    return ((parties.get(key) or Party(key, anchor, 1.0, 0.0), own) for key, own in signs.items())


def _pointed_at(context: SceneContext, mark: Mark) -> list[Party]:
    shares: dict[str, list[Party]] = defaultdict(list)
    for index, chance in mark.subject:
        if index != NO_WORD:
            token, scene = context.tokens[index], context.scene
            referents = scene.referents(index) if index in scene.guessed else context.referents(token)
            for key, linked in referents.items():
                shares[key].append(Party(key, token, chance, linked))
    found = [
        replace(max(own, key=lambda one: one.chance), pointed=1.0, linked=sum(one.chance for one in own))
        for own in shares.values()
    ]
    best = context.party(mark.subject)
    listed = context.together(best, mark.subject) if best else []
    return [party for party in (*found, *listed) if party.chance >= _LEAST_CHANCE]


def _named_from(context: SceneContext, anchor: Token, step: int) -> Iterator[tuple[str, Token]]:
    """Each entity that is named in one direction, the nearest first."""
    seen = set()
    for index in range(anchor.index + step, anchor.index + step * _REACH, step):
        mention = context.scene.mention_at.get(index)
        if mention and mention.kind is MentionKind.NAME and mention.entity not in seen:
            seen.add(mention.entity)
            yield mention.entity, context.tokens[index]
