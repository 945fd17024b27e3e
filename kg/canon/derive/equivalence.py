"""Merge facts that mean the same, and find those that cannot both be true."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from kg.canon.derive.cast import Cast
from kg.canon.derive.facts import FactGroup, told_order
from kg.canon.derive.identity import THE_RULES, Identities
from kg.canon.derive.questions import YES
from kg.canon.derive.recognition import ENTRY, FACT, Recogniser, Search
from kg.canon.derive.rulings import Rulings
from kg.graph import nodes
from kg.graph.rows import Row
from kg.judges.differences import both_add_words
from kg.judges.facts import FactJudge
from kg.judges.statements import parse_statement
from kg.model.decisions import FactRuling, ScanOptions
from kg.model.findings import FactFinding
from kg.model.ids import content_id
from kg.model.merging import CandidateKind, FactTally, Status
from kg.model.reading import Statement
from kg.model.verdicts import Certainty, Relation, Verdict

# Two groups of identically worded claims, as indexes, the lower first.
Pair = tuple[int, int]

_SAME_ANSWER = Verdict(Relation.EQUIVALENT, Certainty.HIGH, "they say the same")
_OTHER_ENTITIES = Verdict(Relation.COMPATIBLE, Certainty.HIGH, "they are about different entities")
_FACTS = Search([FACT, ENTRY])
_PAST = ("was", "were", "had")


@dataclass(frozen=True, slots=True)
class _Judged:
    verdict: Verdict
    by: str = THE_RULES


@dataclass(frozen=True, slots=True)
class Clash:
    """Two facts that cannot hold at one time."""

    facts: tuple[FactGroup, FactGroup]
    verdict: Verdict


class Equivalence:
    """Merges groups of identically worded claims by meaning, into `facts`, and finds their clashes."""

    def __init__(
        self,
        groups: Sequence[FactGroup],
        cast: Cast,
        identities: Identities,
        rulings: Rulings,
        judge: FactJudge,
        recogniser: Recogniser,
    ) -> None:
        self._groups = groups
        self._cast = cast
        self._identities = identities
        self._judge = judge
        self._recogniser = recogniser
        # Rulings that no longer apply: one side matches no fact, and its quote has left the text.
        self.idle: list[FactRuling] = []
        self._findings = {frozenset((found.a, found.b)): found for found in rulings.of(FactFinding)}
        self._judged: dict[Pair, _Judged] = {}
        self._by_subject: dict[str, list[int]] = defaultdict(list)
        for index, group in enumerate(groups):
            if not group.first.state and not group.first.until:
                self._by_subject[identities.survivor(group.subject)].append(index)
        self._author_rulings = {
            pair: ruling for ruling in rulings.of(FactRuling) for pair in self._pairs_ruled_on(ruling)
        }
        self._clusters = {index: [index] for index in range(len(groups))}
        self._joined: list[Pair] = []
        self._judge_pairs([*self._shortlist(), *self._same_question()])
        self._merge(rulings.latest(ScanOptions).merge_from)
        self._facts = {
            cluster[0]: FactGroup(
                sorted((m for index in cluster for m in groups[index].members), key=told_order),
                until=groups[cluster[0]].until,
            )
            for index, cluster in self._clusters.items()
            if index == cluster[0]
        }
        self.facts = list(self._facts.values())

    def tally(self) -> FactTally:
        decisive = (j.verdict for j in self._judged.values() if j.verdict.relation is not Relation.COMPATIBLE)
        counts = Counter(verdict.certainty for verdict in decisive)
        return FactTally(
            len(self._groups), len(self.facts), {c: counts[c] for c in Certainty}, self._judge.nli_calls
        )

    def open_pairs(self) -> dict[str, list[tuple[Statement, Statement]]]:
        found = defaultdict(list)
        for (a, b), judged in self._judged.items():
            if (
                not judged.verdict.settled
                and (a, b) not in self._author_rulings
                and self._fact(a) is not self._fact(b)
            ):
                found[self._identities.survivor(self._groups[a].subject)].append(
                    (self._statement(a), self._statement(b))
                )
        return dict(found)

    def clashes(self) -> Iterator[Clash]:
        """Call it once the facts have their ids."""
        for (a, b), judged in sorted(self._judged.items()):
            verdict = judged.verdict
            clash = verdict.relation is Relation.CONTRADICTORY and verdict.certainty.reaches(Certainty.MEDIUM)
            if clash and self._fact(a) is not self._fact(b):
                yield Clash((self._fact(a), self._fact(b)), verdict)

    def rows(self) -> Iterator[Row]:
        """Call it once the facts have their ids."""
        rows = list(self._candidate_rows())
        return iter({row.values["id"]: row for row in reversed(rows)}.values())

    def _shortlist(self) -> Iterator[Pair]:
        lists = list(self._by_subject.values())
        if any(len(indexes) > 1 for indexes in lists):
            found = self._judge.shortlist(
                [[self._statement(index) for index in indexes] for indexes in lists]
            )
            yield from (
                (indexes[a], indexes[b])
                for indexes, pairs in zip(lists, found, strict=True)
                for a, b in pairs
            )

    def _same_question(self) -> Iterator[Pair]:
        rivals: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index in sorted(index for indexes in self._by_subject.values() for index in indexes):
            asked = self._groups[index].first.question
            rivals[self._identities.survivor(asked.topic or ""), asked.slot].append(index)
        return (pair for indexes in rivals.values() for pair in combinations(indexes, 2))

    def _judge_pairs(self, pairs: Iterable[Pair]) -> None:
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._judged]
        self._judged |= {pair: _Judged(verdict) for pair in new if (verdict := self._by_entities(*pair))}
        unruled = [pair for pair in new if pair not in self._judged]
        verdicts = (
            self._judge.judge([(self._statement(a), self._statement(b)) for a, b in unruled])
            if unruled
            else []
        )
        for (a, b), verdict in zip(unruled, verdicts, strict=True):
            found = self._findings.get(frozenset((self._statement(a).text, self._statement(b).text)))
            # A model settles only what is open, and never joins what may contradict.
            if found and not verdict.settled:
                overruled = (
                    verdict.relation is Relation.CONTRADICTORY and found.relation is Relation.EQUIVALENT
                )
                relation = Relation.COMPATIBLE if overruled else found.relation
                self._judged[a, b] = _Judged(Verdict(relation, found.certainty, found.reason), found.model)
            else:
                self._judged[a, b] = _Judged(verdict)

    def _by_entities(self, a: int, b: int) -> Verdict | None:
        """What follows from knowing which entities the words stand for, which the judge does not."""
        one, other = self._groups[a].first, self._groups[b].first
        who = self._identities.survivor
        same_subject = who(one.subject or "") == who(other.subject or "")
        asked, also_asked = one.question, other.question
        if (who(asked.topic or ""), asked.slot) != (who(also_asked.topic or ""), also_asked.slot):
            return None
        denied = one.statement.negated, other.statement.negated
        if who(asked.answer) != who(also_asked.answer):
            between_entities = asked.answer in self._cast.members and also_asked.answer in self._cast.members
            if any(denied) or asked.answer == YES or not between_entities:
                return None if same_subject else _OTHER_ENTITIES
            return Verdict(Relation.CONTRADICTORY, Certainty.HIGH, f"{asked.slot} differs")
        if one.wording.startswith(_PAST) != other.wording.startswith(_PAST):
            return None if same_subject else _OTHER_ENTITIES
        if denied[0] != denied[1]:
            return Verdict(Relation.CONTRADICTORY, Certainty.HIGH, "one denies the other")
        if not same_subject:
            return _OTHER_ENTITIES
        if not (one.other or other.other):
            return _SAME_ANSWER if one.wording == other.wording else None
        # One tie to one entity can still be two facts: "elder sister" and "younger sister".
        ours, theirs = parse_statement(one.statement), parse_statement(other.statement)
        return None if both_add_words(ours, theirs) or ours.hedged != theirs.hedged else _SAME_ANSWER

    def _merge(self, minimum: Certainty) -> None:
        for pair, ruling in self._author_rulings.items():
            if ruling.same and self._keeps_disguises(*pair):
                self._join(*pair)
        likely = [pair for pair in self._judged if self._is_equivalent(pair, minimum)]
        for a, b in sorted(
            likely, key=lambda pair: (list(Certainty).index(self._judged[pair].verdict.certainty), pair)
        ):
            if self._clusters[a] is not self._clusters[b]:
                # Check every pair, since A = B and B = C could otherwise join an A and a C that differ.
                across = [(min(pair), max(pair)) for pair in product(self._clusters[a], self._clusters[b])]
                self._judge_pairs(across)
                if all(self._is_equivalent(pair, Certainty.LOW) for pair in across):
                    self._join(a, b)

    def _is_equivalent(self, pair: Pair, minimum: Certainty) -> bool:
        verdict = self._judged[pair].verdict
        said = verdict.relation is Relation.EQUIVALENT and verdict.certainty.reaches(minimum)
        others = {
            self._identities.survivor(key) for index in pair if (key := self._groups[index].first.other)
        }
        return said and pair not in self._author_rulings and len(others) < 2 and self._keeps_disguises(*pair)

    def _keeps_disguises(self, a: int, b: int) -> bool:
        """False if merging would put a disguise and its wearer in one fact, and so reveal the disguise."""
        return self._identities.survivor_from_start(
            self._groups[a].subject
        ) == self._identities.survivor_from_start(self._groups[b].subject)

    def _join(self, a: int, b: int) -> None:
        if self._clusters[a] is not self._clusters[b]:
            both = sorted(self._clusters[a] + self._clusters[b])
            self._clusters |= dict.fromkeys(both, both)
            self._joined.append((a, b))

    def _pairs_ruled_on(self, ruling: FactRuling) -> Iterator[Pair]:
        sides = [self._recogniser.worded(side, _FACTS) for side in (ruling.a, ruling.b)]
        if not all(
            found or self._recogniser.is_quoted(w)
            for found, w in zip(sides, (ruling.a, ruling.b), strict=True)
        ):
            self.idle.append(ruling)
        indexes = self._by_subject.get(self._recogniser.who(ruling.a.entity) or "", [])
        a, b = ([n for n in indexes if not found.isdisjoint(self._groups[n].members)] for found in sides)
        return ((min(pair), max(pair)) for pair in product(a, b) if pair[0] != pair[1])

    def _candidate_rows(self) -> Iterator[Row]:
        for pair, ruling in self._author_rulings.items():
            status = Status.MERGED if ruling.same else Status.REJECTED
            yield self._candidate(pair, status, by=ruling.by, at=ruling.at, reason=ruling.reason)
        joined = set(self._joined)
        for pair, judged in sorted(self._judged.items()):
            apart = self._fact(pair[0]) is not self._fact(pair[1])
            if pair not in self._author_rulings and (
                pair in joined or (apart and self._is_equivalent(pair, Certainty.LOW))
            ):
                status, by = (Status.PENDING, None) if apart else (Status.MERGED, judged.by)
                yield self._candidate(pair, status, by=by, reason=judged.verdict.reason)

    def _candidate(self, pair: Pair, status: Status, **more: object) -> Row:
        sides = [self._statement(index).text for index in pair]
        subject = self._identities.survivor(self._groups[pair[0]].subject)
        judged = self._judged.get(pair)
        return Row(
            nodes.MergeCandidate,
            id=content_id("k", subject, *sorted(sides)),
            name=" / ".join(sides),
            kind=CandidateKind.FACT.value,
            facts=list(dict.fromkeys(self._fact(index).id for index in pair)),
            sides=sides,
            subject=subject,
            certainty=judged.verdict.certainty.value if judged else None,
            status=status.value,
            **more,
        )

    def _fact(self, index: int) -> FactGroup:
        return self._facts[self._clusters[index][0]]

    def _statement(self, index: int) -> Statement:
        return self._groups[index].first.statement
