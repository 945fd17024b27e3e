"""When the author removes a family tie that a model found, remove the ties that were inferred from it."""

from collections.abc import Callable, Collection, Iterable

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.model_reading.family import plain_tie
from kg.canon.derive.recognition import Item
from kg.reading.claims.kinship import PARENT, SIBLING, Tie


def ties_resting_on(
    removed: Collection[Item], read: Iterable[Assertion], who: Callable[[str | None], str | None]
) -> set[Assertion]:
    """Each has the quote of the tie that `complete_ties` inferred it from. `who` follows merges."""
    ties = {
        one: Tie(who(one.subject) or "", tie.role, who(one.other) or "")
        for one in (read if removed else ())
        if one.claim and (tie := plain_tie(one.claim))
    }
    struck = {(one.told, tie.key) for one, tie in ties.items() if one in removed}
    resting = {one for one, tie in ties.items() if (one.told, tie.key) in struck}
    parents = {one: tie for one, tie in ties.items() if tie.role == PARENT}
    standing = [tie for one, tie in parents.items() if one not in resting]
    quoted = {one.told for one in parents}
    return resting | {
        one
        for one, tie in ties.items()
        if tie.role == SIBLING
        and one.told in quoted
        and _share_a_parent(tie, parents.values())
        and not _share_a_parent(tie, standing)
    }


def _share_a_parent(siblings: Tie, parents: Collection[Tie]) -> bool:
    first, second = (
        {tie.relative for tie in parents if tie.owner == child}
        for child in (siblings.relative, siblings.owner)
    )
    return bool(first & second)
