"""Lasting facts that cannot both be true, in the manuscript or between it and the author's notes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kg.canon.derive.equivalence import Clash
from kg.canon.derive.facts import told_order
from kg.canon.derive.slips.finding import Found, Telling
from kg.model.slips import SlipKind
from kg.model.verdicts import Certainty
from kg.model.vocabulary import Origin

_BY_CERTAINTY = {Certainty.HIGH: 0.95, Certainty.MEDIUM: 0.8}


def contradictions(telling: Telling, clashes: Iterable[Clash]) -> Iterator[Found]:
    causes: dict[tuple[str, str], list[Clash]] = defaultdict(list)
    for clash in clashes:
        if not any(member.lasting is False for fact in clash.facts for member in fact.members):
            causes[telling.who(_about(telling, clash)[0]), clash.verdict.reason].append(clash)
    for (entity, reason), alike in causes.items():
        yield _finding(telling, entity, reason, alike)


def _about(telling: Telling, clash: Clash) -> tuple[str, str]:
    one, other = (fact.first for fact in clash.facts)
    if telling.who(one.subject) == telling.who(other.subject):
        return one.subject or "", other.subject or ""
    return one.question.topic or "", other.question.topic or ""


def _finding(telling: Telling, entity: str, reason: str, clashes: Sequence[Clash]) -> Found:
    facts = sorted({f for clash in clashes for f in clash.facts}, key=lambda f: (told_order(f.first), f.id))
    noted = any(fact.first.origin is Origin.AUTHOR for fact in facts)
    return Found(
        SlipKind.NOTES if noted else SlipKind.FACTS,
        entity,
        reason,
        f"{telling.name(entity)}: {reason}",
        max(_BY_CERTAINTY[clash.verdict.certainty] for clash in clashes),
        [telling.side(fact) for fact in facts],
        reason.removesuffix(" differs") if reason.endswith(" differs") else None,
        list(dict.fromkeys((clash.facts[0].id, clash.facts[1].id) for clash in clashes)),
        max(telling.identities.revealed(*_about(telling, clash)) for clash in clashes),
    )
