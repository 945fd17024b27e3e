"""Facts that cannot both be true."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from kg.canon.derive.facts import FactGroup
from kg.canon.derive.identity import Identities
from kg.canon.derive.questions import YES
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.ids import content_id


def conflict_rows(groups: Iterable[FactGroup], identities: Identities) -> Iterator[Row]:
    answers: dict[tuple[str, str], list[FactGroup]] = defaultdict(list)
    for group in groups:
        if group.lasting:
            asked = group.first.question
            answers[identities.survivor(asked.topic or ""), asked.slot].append(group)
    for rivals in answers.values():
        for one, other in combinations(rivals, 2):
            if reason := _clash(one, other, identities):
                topics = (one.first.question.topic or "", other.first.question.topic or "")
                yield Row(
                    nodes.Conflict,
                    id=content_id("x", one.id, other.id),
                    name=reason,
                    facts=[one.id, other.id],
                    told=identities.revealed(*topics),
                    status="open",
                )


def _clash(one: FactGroup, other: FactGroup, identities: Identities) -> str | None:
    (asked, denied), (also_asked, also_denied) = one.first.meaning, other.first.meaning
    if identities.survivor(asked.answer) == identities.survivor(also_asked.answer):
        return "one denies the other" if denied != also_denied else None
    return None if denied or also_denied or asked.answer == YES else f"{asked.slot} differs"
