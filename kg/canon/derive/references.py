"""Find the facts and beliefs that the ids in decisions refer to, after those ids have changed."""

from collections.abc import Sequence

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.beliefs import HeldBelief
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.recognition import BELIEF, CLAIM, ENTRY, FACT, Item, Recogniser, Search
from kg.canon.derive.removals import Removals
from kg.model.decisions import Basis
from kg.reading import pipeline

_FACTS = Search([FACT, ENTRY])
_BELIEFS = Search([FACT, CLAIM, BELIEF])


class References:
    """Looks up a fact or belief by its id, or else by the basis that was recorded for that id."""

    def __init__(
        self,
        recogniser: Recogniser,
        removals: Removals,
        facts: Sequence[FactGroup],
        beliefs: Sequence[HeldBelief],
    ) -> None:
        """`beliefs` are those that were read."""
        self.recogniser = recogniser
        self._removals = removals
        self._facts = facts
        self._beliefs = beliefs
        self._facts_by_id = {key: f for f in facts for key in (f.id, *(m.entry for m in f.members)) if key}

    def fact(self, key: str | None) -> FactGroup | None:
        if key is None or key in self._facts_by_id:
            return self._facts_by_id.get(key or "")
        bases = self.recogniser.bases(key)
        return next((fact for basis in bases for fact in self.facts(basis, everywhere=False)), None)

    def belief(self, key: str | None, beliefs: Sequence[HeldBelief]) -> HeldBelief | None:
        if key is None:
            return None
        same_id = (belief for belief in beliefs if belief.id == key)
        meant = (one for basis in self.recogniser.bases(key) for one in self.beliefs(basis, everywhere=False))
        return next(same_id, None) or next(meant, None)

    def facts(self, basis: Basis, *, everywhere: bool) -> list[FactGroup]:
        found = self.recogniser.find(basis, _FACTS, everywhere=everywhere)
        return [fact for fact in self._facts if not found.isdisjoint(one.as_stated for one in fact.members)]

    def beliefs(self, basis: Basis, *, everywhere: bool) -> list[HeldBelief]:
        """The holder may have learned it from an earlier statement, which the last reader missed."""
        found = self.recogniser.find(basis, _BELIEFS, everywhere=everywhere)
        meanings = {item.meaning for item in found if isinstance(item, Assertion)}
        who, holder = self.recogniser.who, self.recogniser.who(basis.holder)
        held = [
            one for one in self._beliefs if one.assertion.meaning in meanings and who(one.holder) == holder
        ]
        return sorted(held, key=lambda one: one.assertion.as_stated not in found)

    def is_only_unread(self, basis: Basis) -> bool:
        """Another reader found it, the text still has its sentence, and the author has not removed it."""
        holder = self.recogniser.who(basis.holder)

        def is_removed(item: Item) -> bool:
            return item in self._removals.struck or (holder, item) in self._removals.disbelieved

        if basis.reader == pipeline.VERSION or not self.recogniser.has_quote(basis):
            return False
        return not any(map(is_removed, self.recogniser.find(basis, _BELIEFS, everywhere=False)))
