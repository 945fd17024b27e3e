"""What the author has decided about entities and statements, which no model may overturn."""

from collections.abc import Collection, Iterator

from kg.canon.derive.rulings import Rulings
from kg.model.decisions import Basis, Confirmation, Decision, EntityRemoval, Merge, Rejection, Split
from kg.model.entries import EntityRef, Model, Who
from kg.model.findings import ModelFinding
from kg.model.text import name_key

Names = Collection[str]


class AuthorLimits:
    """Names are given as name keys."""

    def __init__(self, decisions: Collection[Decision], rulings: Rulings) -> None:
        bodies = (decision.body for decision in decisions if not isinstance(decision.body, ModelFinding))
        self._decided_on = {name for body in bodies for ref in _refs(body) for name in _names(ref)}
        self._removed = [_names(removal.entity) for removal in rulings.of(EntityRemoval)]
        self._apart = [(_names(one.entity), _names(one.other)) for one in rulings.of(Rejection)]
        self._apart += [(_names(one.entity), set(map(name_key, one.aliases))) for one in rulings.of(Split)]
        # The author's merge joins these, and only from its reveal.
        self._apart += [(_names(one.entity), _names(one.into)) for one in rulings.of(Merge) if one.reveal]
        self._together = [set(map(name_key, one.names)) for one in rulings.of(Confirmation)]
        self._cited = {basis.text for basis in rulings.of(Basis)}

    def is_cited(self, wording: str) -> bool:
        """Whether a decision, such as an entered dependency, refers to a statement with this wording."""
        return wording in self._cited

    def confirmed(self, names: Names) -> set[str]:
        """Those of an entity's names that the author has said are one character's."""
        shared = (together.intersection(names) for together in self._together)
        return {name for some in shared if len(some) > 1 for name in some}

    def may_drop(self, names: Names) -> bool:
        return self._decided_on.isdisjoint(names)

    def may_join(self, these: Names, those: Names) -> bool:
        """Joining an entity that the author removed would remove the other too."""
        if any(removed.isdisjoint(these) != removed.isdisjoint(those) for removed in self._removed):
            return False
        return not any(
            not (one - other).isdisjoint(a) and not other.isdisjoint(b)
            for one, other in self._apart
            for a, b in ((these, those), (those, these))
        )


def _names(who: Who) -> set[str]:
    return set(map(name_key, who.names if isinstance(who, EntityRef) else (who,)))


def _refs(value: object) -> Iterator[EntityRef]:
    if isinstance(value, EntityRef):
        yield value
    elif isinstance(value, Model):
        yield from (ref for _, part in value for ref in _refs(part))
    elif isinstance(value, tuple):
        yield from (ref for part in value for ref in _refs(part))
