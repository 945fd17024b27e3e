"""Look for entities that are one: merge the clear cases, and list the rest for review."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.cast import Cast
from kg.canon.derive.entity_records import entity_records
from kg.canon.derive.identity import THE_RULES, Identities, IdentityLink
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.timeline import TimedSpan
from kg.graph import nodes
from kg.graph.rows import Row
from kg.judges.entities import scan
from kg.judges.entities.precedents import Precedent, ranked_by_precedent
from kg.model.decisions import EntityEdit, Merge, Rejection, ScanOptions
from kg.model.entries import EntityEntry, EntityRef, Who
from kg.model.findings import EntityFinding
from kg.model.ids import content_id
from kg.model.likeness import EntityRecord, IdentityClue, Match
from kg.model.merging import CandidateKind, Status
from kg.model.moments import BACKGROUND
from kg.model.progress import Progress
from kg.model.reading import Reading, Voice
from kg.model.text import shorten

_STATED_SCORE = 0.85


class Matching:
    """Finds duplicate entities. `run` adds the certain ones to `identities`, and `rows` lists them all."""

    def __init__(self, cast: Cast, identities: Identities, rulings: Rulings) -> None:
        self._cast = cast
        self._identities = identities
        self._rulings = rulings
        self._records: dict[str, EntityRecord] = {}
        self._pending: dict[frozenset[str], Match] = {}
        self._reveals: dict[frozenset[str], list[TimedSpan]] = {}
        self._true_identities: set[str] = set()
        self._findings: dict[frozenset[str], EntityFinding] = {}

    def run(
        self,
        reading: Reading,
        scenes: Sequence[ResolvedScene],
        facts: Iterable[Assertion],
        folder: Path,
        progress: Progress,
    ) -> bool:
        """Whether any entities were merged."""
        links = len(self._identities.links)
        options = self._rulings.latest(ScanOptions)
        self._records = {d.id: d for d in entity_records(self._cast, self._identities, scenes, facts)}
        clues = [clue for clue in self._clues(reading, scenes) if clue.a != clue.b]
        matches = scan(
            list(self._records.values()),
            clues,
            threshold=options.threshold,
            cache_folder=folder,
            progress=progress,
        )
        for match in matches:
            if match.clear:
                strongest = max(match.signals, key=lambda signal: signal.strength)
                self._join(match.a, match.b, THE_RULES, strongest.reason, match)
        self._apply_model_verdicts()
        open_matches = [
            m for m in matches if m.score >= options.threshold and self._identities.may_join(m.a, m.b)
        ]
        for match in ranked_by_precedent(open_matches, self._records, self._precedents()):
            if len(self._pending) < options.limit:
                self._pending.setdefault(self._pair(match.a, match.b), match)
        return len(self._identities.links) > links

    def open_matches(self) -> list[tuple[EntityRecord, EntityRecord]]:
        """The pending pairs that no model has been asked about."""
        unasked = (match for pair, match in self._pending.items() if pair not in self._findings)
        return [(self._records[match.a], self._records[match.b]) for match in unasked]

    def rows(self) -> Iterator[Row]:
        rows = {}
        for rejection in self._rulings.of(Rejection):
            one, other = self._cast.find(rejection.entity), self._cast.find(rejection.other)
            if one and other and one is not other:
                attribution = {"by": rejection.by, "at": rejection.at, "reason": rejection.reason}
                rows[frozenset((one.id, other.id))] = self._row(
                    one.id, other.id, Status.REJECTED, None, **attribution
                )
        for absorbed, link in self._identities.links.items():
            attribution = {"by": link.by, "at": link.at, "reason": link.reason}
            rows[frozenset((link.into, absorbed))] = self._row(
                link.into, absorbed, Status.MERGED, link.match, **attribution
            )
        for pair, match in self._pending.items():
            # A model's "no" is shown, but only the author takes a pair off the list.
            finding, reveal = self._findings.get(pair), next(iter(self._reveals.get(pair, ())), None)
            doubt = f"{finding.model} thinks not: {finding.reason}" if finding else None
            a, b = self._survivor_first(*pair)
            rows[pair] = self._row(
                a,
                b,
                Status.PENDING,
                match,
                reason=doubt,
                reveal=reveal.scene.id if reveal else None,
            )
        return iter(rows.values())

    def _clues(self, reading: Reading, scenes: Sequence[ResolvedScene]) -> Iterator[IdentityClue]:
        def ids(*keys: str) -> list[str]:
            return [self._identities.survivor(key) for key in self._cast.ids_of(keys)]

        for likeness in reading.likenesses:
            if len(pair := ids(likeness.a, likeness.b)) == 2:
                yield IdentityClue(pair[0], pair[1], likeness.score, likeness.reason)
        for scene, found in zip(scenes, reading.scenes, strict=True):
            for reveal in found.reveals:
                if (
                    reveal.voice is not Voice.NARRATED
                    and len(pair := ids(reveal.guise, reveal.true_self)) == 2
                ):
                    spans = self._reveals.setdefault(frozenset(pair), [])
                    spans.append(TimedSpan(scene.scene, reveal.start, reveal.end))
                    span = spans[0]
                    self._true_identities.update(ids(reveal.true_self))
                    yield IdentityClue(
                        pair[0], pair[1], _STATED_SCORE, shorten(span.quote or "", 200), stated=True
                    )

    def _precedents(self) -> Iterator[Precedent]:
        rulings = [
            *((merge.entity, merge.into, True) for merge in self._rulings.of(Merge)),
            *((rejection.entity, rejection.other, False) for rejection in self._rulings.of(Rejection)),
        ]
        for first, second, same in rulings:
            one, other = self._reference(first), self._reference(second)
            if one and other:
                yield Precedent(one, other, same)

    def _reference(self, who: Who) -> EntityRef | None:
        """A story file's ruling may have only a name or an id."""
        if isinstance(who, EntityRef):
            return who
        member = self._cast.find(who)
        return EntityRef(id=member.id, type=member.type, names=tuple(member.names)) if member else None

    def _apply_model_verdicts(self) -> None:
        for finding in self._rulings.of(EntityFinding):
            one, other = self._cast.find(finding.a), self._cast.find(finding.b)
            if not one or not other or one.type is not other.type:
                continue
            if not finding.same:
                self._findings[self._pair(one.id, other.id)] = finding
            elif self._join(one.id, other.id, finding.model, finding.reason, None) and finding.synopsis:
                self._refine_synopsis(one.id, finding)

    def _refine_synopsis(self, entity: str, finding: EntityFinding) -> None:
        members = [self._cast.members[key] for key in self._identities.members(entity)]
        written: list[EntityEntry | EntityEdit] = [
            e for e in self._rulings.of(EntityEntry) if self._cast.find(e.id or "") in members
        ]
        written += [edit for edit in self._rulings.of(EntityEdit) if self._cast.find(edit.entity) in members]
        if not any(body.synopsis and self._rulings.came_after(body, finding) for body in written):
            for member in members:
                member.synopsis = None
            # The model wrote it from the whole book, so spoiler-safe views must hide it.
            members[0].synopsis, members[0].told = finding.synopsis, self._cast.unplaced

    def _join(self, one: str, other: str, by: str, reason: str, match: Match | None) -> bool:
        if not self._identities.may_join(one, other):
            return False
        into, absorbed = self._survivor_first(one, other)
        told, *again = [span.told for span in self._reveals.get(self._pair(one, other), ())] or [BACKGROUND]
        retold = tuple(again) if self._cast.routes.branches else ()
        self._identities.join(absorbed, IdentityLink(into, told, by, reason, match=match, retold=retold))
        return True

    def _survivor_first(self, one: str, other: str) -> list[str]:
        """The true name survives, or else the more mentioned, or the one with more or fuller names."""

        def weight(key: str) -> tuple[bool, int, int, int, str]:
            record = self._records.get(key)
            member = self._cast.members[key]
            mentions = record.mentions if record else 0
            return key not in self._true_identities, -mentions, -len(member.names), -len(member.name), key

        return sorted(self._pair(one, other), key=weight)

    def _pair(self, one: str, other: str) -> frozenset[str]:
        return frozenset(map(self._identities.survivor, (one, other)))

    def _row(self, a: str, b: str, status: Status, match: Match | None, **more: object) -> Row:
        names = [self._cast.members[key].name for key in (a, b)]
        return Row(
            nodes.MergeCandidate,
            id=content_id("k", *sorted((a, b))),
            name=" / ".join(names),
            kind=CandidateKind.ENTITY.value,
            entities=[a, b],
            sides=names,
            score=round(match.score, 3) if match else None,
            signals=[asdict(signal) for signal in match.signals] if match else None,
            status=status.value,
            **more,
        )
