"""Whom a statement is about: an entity, several joined by "and", or an entity's unnamed relative."""

from collections.abc import Iterator
from dataclasses import replace

from kg.model.vocabulary import EntityType
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.family import FamilyTree
from kg.reading.claims.kin_phrases import subject_meant
from kg.reading.claims.kinship import kin_word, role_of
from kg.reading.encoder.marks import NO_WORD, Mark
from kg.reading.noun_phrases import owner_of
from kg.reading.tokens import Token

_LIKELY = 0.5


class SubjectFinder:
    """Resolves a mark's subject pointer, using the family tree for phrases such as "her father"."""

    def __init__(self, family: FamilyTree) -> None:
        self._family = family

    def of(self, context: SceneContext, mark: Mark) -> Iterator[tuple[Party, str | None]]:
        """Each subject, with the word for their relative if it is about that one: (Mara, "father")."""
        anchor = context.tokens[mark.anchor]
        choices = [
            (index if index == NO_WORD else subject_meant(context.tokens[index], anchor).index, chance)
            for index, chance in mark.subject
        ]
        party = context.party(choices)
        index, pointer_chance = choices[0] if choices else (NO_WORD, 0.0)
        is_own = party and party.chance >= _LIKELY and party.token.index not in context.scene.guessed
        if (
            index != NO_WORD
            and not is_own
            and (relative := self._relative(context, context.tokens[index], pointer_chance))
        ):
            yield relative
        elif party:
            yield from ((one, None) for one in context.with_conjuncts(party, choices, anchor))

    def _relative(
        self, context: SceneContext, noun: Token, pointer_chance: float
    ) -> tuple[Party, str | None] | None:
        word = kin_word(noun)
        owner = context.party_at(owner_of(noun), EntityType.CHARACTER) if role_of(word) else None
        if owner is None or noun.tag == "NNS":
            return None
        if known := self._family.relative(owner.entity, word, context.scene):
            return Party(known, noun, pointer_chance, owner.referent_chance), None
        return replace(owner, pointer_chance=pointer_chance), word
