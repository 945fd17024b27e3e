"""The dependencies that the author entered, removed, or broke by a retcon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kg.canon.derive.beliefs import HeldBelief
from kg.canon.derive.cast import Cast
from kg.canon.derive.dependencies import NEED_OF_TYPE, PLAIN_NEEDS, DerivedDependency, sole_evidence
from kg.canon.derive.questions import RELATIONSHIPS
from kg.canon.derive.references import References
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import TimedSpan, Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.bible import Need
from kg.model.decisions import AppliedRetcon, Assumption, Basis, DependencyRemoval
from kg.model.entries import Anchor, DependencyEntry
from kg.model.text import locate
from kg.model.vocabulary import Origin
from kg.reading import pipeline
from kg.runtime.memo import memoize_each, memoize_last

_ORPHANED = "what it needs is no longer in the story"


def entered_needs(
    rulings: Rulings,
    timeline: Timeline,
    cast: Cast,
    references: References,
    beliefs: Sequence[HeldBelief],
) -> Iterator[DerivedDependency]:
    bases = references.recogniser.bases
    for key, entry in rulings.by_id(DependencyEntry).items():
        scene = timeline.find(entry.scene)
        quoted = entry.quote and timeline.find(
            Anchor(scene=scene.scene.id if scene else None, quote=entry.quote)
        )
        if not (span := quoted or scene):
            continue
        fact, belief = references.fact(entry.fact), references.belief(entry.belief, beliefs)
        missing = [key for key, found in ((entry.fact, fact), (entry.belief, belief)) if key and not found]
        member = cast.require(entry.entity, span.told) if entry.entity else None
        if belief:
            kind = Need.KNOWLEDGE
        elif fact:
            kind = Need.RELATIONSHIP if fact.first.statement.attribute in RELATIONSHIPS else Need.FACT
        else:
            by_type = NEED_OF_TYPE.get(member.type) if member else None
            kind = Need.ALIVE if entry.alive else by_type or Need.ENTITY
        entity = member.id if member else fact.subject if fact else belief.holder if belief else None
        yield DerivedDependency(
            span,
            kind,
            entry.assumption,
            entity,
            fact.id if fact else None,
            belief.id if belief else None,
            evidence=sole_evidence(fact, span, kind) if fact else None,
            entry=key,
            orphaned=not all(any(map(references.is_only_unread, bases(one))) for one in missing),
        )


def standing_needs(
    needs: Sequence[DerivedDependency], rulings: Rulings, timeline: Timeline, references: References
) -> list[DerivedDependency]:
    """One for each thing that a scene needs, without those removed, and with the broken ones marked."""
    first = _first_of_each(needs)
    retcons, removals = rulings.of(AppliedRetcon), rulings.of(DependencyRemoval)
    if not (retcons or removals):
        return list(first.values())
    first = first | {need.id: need for retcon in retcons for need in _lines_left(retcon, timeline)}
    matcher = _NeedMatcher(first.values(), timeline, references)
    for retcon in retcons:
        for assumption in retcon.broken:
            for need in matcher.find(assumption) or matcher.restore(assumption):
                first[need.id] = replace(first.get(need.id, need), broken_by=retcon.description)
    removed = {need.id for one in removals for need in matcher.find(one.dependency) if not need.entry}
    return [need for key, need in first.items() if key not in removed]


@memoize_last
def _first_of_each(needs: Sequence[DerivedDependency]) -> dict[str, DerivedDependency]:
    first: dict[str, DerivedDependency] = {}
    for need in sorted(needs, key=lambda need: need.span.told):
        # An edited dependency keeps its id, and takes the place of the one that was read.
        if (key := need.id) not in first or need.entry:
            first[key] = need
    return first


def _lines_left(retcon: AppliedRetcon, timeline: Timeline) -> Iterator[DerivedDependency]:
    for line in retcon.lines:
        found = timeline.find(Anchor(scene=line.scene))
        if found and (span := locate(found.scene.text, line.sentence)):
            yield DerivedDependency(
                TimedSpan(found.scene, *span),
                Need.LINE,
                line.reason,
                unread=line.sentence,
                broken_by=retcon.description,
            )


class _NeedMatcher:
    """Matches an assumption stored in a decision to the current dependencies in the scene of its quote."""

    def __init__(
        self, needs: Iterable[DerivedDependency], timeline: Timeline, references: References
    ) -> None:
        self._timeline = timeline
        self._references = references
        self._who = references.recogniser.who
        self._bases = references.recogniser.bases
        self._needed: dict[Basis, set[str]] = {}
        self._by_scene: dict[str, list[DerivedDependency]] = defaultdict(list)
        for need in needs:
            self._by_scene[need.span.scene.id].append(need)

    def find(self, seen: Assumption) -> list[DerivedDependency]:
        if not (span := self._span(seen)):
            return []
        there = [
            need
            for need in self._by_scene[span.scene.id]
            if span.scene.id == seen.scene or need.span.overlaps(seen.quote or "")
        ]
        same = [need for need in there if need.assumption == seen.assumption]
        # A scene's lines to rewrite share a few reasons, so only the quote tells them apart.
        same = [need for need in same if need.kind is not Need.LINE or need.span.quote == seen.quote]
        bases = self._bases(seen.assumption)
        return same or [need for need in there if any(self._is_of(basis, need) for basis in bases)]

    def restore(self, seen: Assumption) -> list[DerivedDependency]:
        """Recreate a broken dependency that only an earlier reader found, for the to-do list."""
        span = self._span(seen)
        for basis in self._bases(seen.assumption) if span and span.scene.id == seen.scene else ():
            is_plain = basis.text in PLAIN_NEEDS
            stands = basis.reader != pipeline.VERSION if is_plain else self._references.is_only_unread(basis)
            if span and stands and basis.need and (entity := self._who(basis.entity)):
                need = DerivedDependency(
                    span, basis.need, seen.assumption, entity, unread=None if is_plain else basis.key
                )
                self._by_scene[span.scene.id].append(need)
                return [need]
        return []

    def _span(self, seen: Assumption) -> TimedSpan | None:
        return self._timeline.find(Anchor(scene=seen.scene, quote=seen.quote))

    def _is_of(self, basis: Basis, need: DerivedDependency) -> bool:
        if need.entry or need.unread:
            return False
        if basis.text in PLAIN_NEEDS:
            return not (need.fact or need.belief) and self._who(need.entity) == self._who(basis.entity)
        if basis not in self._needed:
            find = self._references.beliefs if basis.holder else self._references.facts
            self._needed[basis] = {one.id for one in find(basis, everywhere=True)}
        return (need.fact or need.belief) in self._needed[basis]


@memoize_last
def dependency_rows(needs: Sequence[DerivedDependency]) -> list[Row]:
    return [_row(need.id, need) for need in needs]


@memoize_each
def _row(key: str, need: DerivedDependency) -> Row:
    return Row(
        nodes.Dependency,
        id=key,
        name=need.assumption,
        kind=need.kind.value,
        origin=(Origin.AUTHOR if need.entry else need.origin).value,
        entity=need.entity,
        fact=need.fact,
        belief=need.belief,
        slot=need.slot,
        evidence=need.evidence,
        broken_by=need.broken_by or (_ORPHANED if need.orphaned else None),
        **need.span.fields(),
    )
