"""The dependencies that a model read: each is tied to the earlier fact or belief that it states again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg.canon.base.terms import terms
from kg.canon.derive.assertions import Assertion
from kg.canon.derive.beliefs import HeldBelief
from kg.canon.derive.cast import Cast
from kg.canon.derive.dependencies import DerivedDependency, sole_evidence
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.identity import Identities
from kg.canon.derive.timeline import TimedSpan, Timeline
from kg.model.bible import Need
from kg.model.moments import AUTHOR_ONLY, end_of
from kg.model.reading import Reading
from kg.model.text import sentence
from kg.model.vocabulary import Origin

# The share of an assumption's words that the earlier statement must have.
_LEAST_SHARED = 0.5

_Source = tuple[Assertion, FactGroup | HeldBelief]


def assumed_needs(
    reading: Reading,
    timeline: Timeline,
    cast: Cast,
    identities: Identities,
    facts: Sequence[FactGroup],
    beliefs: Sequence[HeldBelief],
) -> Iterator[DerivedDependency]:
    if not any(scene.assumptions for scene in reading.scenes):
        return
    sources: dict[str, list[_Source]] = defaultdict(list)
    stated: list[_Source] = [(member, fact) for fact in facts for member in fact.members]
    for source in (*stated, *((belief.assertion, belief) for belief in beliefs)):
        sources[identities.survivor(source[0].subject or "")].append(source)
    for scene, found in zip(timeline.scenes, reading.scenes, strict=True):
        start = TimedSpan(scene).told
        for assumption in found.assumptions:
            if not (subject := cast.id_of(assumption.subject)):
                continue
            span = TimedSpan(scene, assumption.start, assumption.end)
            text = sentence(cast.members[subject].name_at(end_of(scene.order), cast.routes), assumption.text)
            earlier = [
                source
                for source in sources[identities.survivor(subject)]
                if AUTHOR_ONLY < source[0].told < start
                and cast.routes.leads(source[0].told, start)
                and identities.revealed(subject, source[0].subject or "") <= end_of(scene.order)
            ]
            need = DerivedDependency(span, Need.FACT, text, subject, origin=Origin.MODEL)
            match _closest(assumption.text, earlier):
                case FactGroup() as fact:
                    need.fact, need.evidence = fact.id, sole_evidence(fact, span, need.kind)
                    need.slot = fact.first.question.slot
                case HeldBelief() as belief:
                    need.kind, need.belief = Need.KNOWLEDGE, belief.id
                    need.slot = belief.assertion.question.slot
                case None:
                    need.unread = assumption.text
            yield need


def _closest(text: str, sources: Sequence[_Source]) -> FactGroup | HeldBelief | None:
    """Of equally close ones, the first: facts come before beliefs."""
    wanted = set(terms(text))

    def shared(source: _Source) -> float:
        return len(wanted.intersection(terms(source[0].statement.text))) / max(len(wanted), 1)

    best = max(sources, key=shared, default=None)
    return best[1] if best and shared(best) >= _LEAST_SHARED else None
