"""What characters claim, and what they come to believe by seeing, hearing and reading."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from kg.canon.base.routes import Routes
from kg.canon.derive.assertions import Assertion, AssertionBuilder
from kg.canon.derive.cast import Cast, CastMember, EntityIds
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.identity import Identities
from kg.canon.derive.questions import LIFE, PARENT_SLOTS, STATES, WHEREABOUTS
from kg.canon.derive.recognition import Item
from kg.canon.derive.removals import Removals
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.timeline import TimedSpan, Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.entries import BeliefEntry
from kg.model.ids import IdSeries
from kg.model.moments import AUTHOR_ONLY
from kg.model.reading import ReadClaim, ReadSegment, SpeechKind, Voice
from kg.model.text import sentence, shorten
from kg.model.vocabulary import EntityType, Learned
from kg.runtime.memo import ByFields, memoize_each, memoize_last, reuse

_TOLD_CONFIDENCE = 0.8
_LONGEST_NAME_WORDS = 5
# A closing quotation mark and a space.
_QUOTE_GAP = 2


@dataclass(slots=True, eq=False)
class HeldBelief:
    """One character's belief in an assertion, on its way to a Belief node."""

    id: str
    holder: str
    assertion: Assertion
    learned: Learned
    confidence: float
    source: str | None = None
    # The author's wording, verdict, and where the reader learns the verdict.
    sentence: str | None = None
    verdict: bool | None = None
    verdict_told: int | None = None
    # Where the reader learns that the holder, who only said it, knew better.
    lie_told: int | None = None


@dataclass(frozen=True, slots=True)
class Recall:
    """A character says something that they had learned in an earlier scene."""

    belief: HeldBelief
    span: TimedSpan


@dataclass(frozen=True, slots=True)
class _Holders:
    """All that following beliefs needs to know of the entities and of the author's decisions."""

    ids: EntityIds
    characters: set[str]
    # For each entity that is merged into another in every view: that one.
    survivors: dict[str, str]
    disbelieved: set[tuple[str, Item]]


def read_beliefs(
    assertions: Sequence[Assertion],
    scenes: Sequence[ResolvedScene],
    cast: Cast,
    identities: Identities,
    removals: Removals,
) -> tuple[list[HeldBelief], list[Recall]]:
    """`assertions` are those that were read."""
    characters = {key for key, member in cast.members.items() if member.type is EntityType.CHARACTER}
    survivors = {key: identities.survivor_from_start(key) for key in identities.links}
    holders = _Holders(cast.entity_ids(), characters, survivors, removals.disbelieved)
    return _read_beliefs(assertions, scenes, holders, cast.routes)


@memoize_last
def _read_beliefs(
    assertions: Sequence[Assertion], scenes: Sequence[ResolvedScene], holders: _Holders, routes: Routes
) -> tuple[list[HeldBelief], list[Recall]]:
    tracker = _BeliefTracker(scenes, holders, routes)
    tracker.follow(assertions)
    return tracker.beliefs, tracker.recalls


class _BeliefTracker:
    """Follows what each character has been exposed to, in the order that things happen."""

    def __init__(self, scenes: Sequence[ResolvedScene], holders: _Holders, routes: Routes) -> None:
        self.beliefs: list[HeldBelief] = []
        self.recalls: list[Recall] = []
        self._scenes = scenes
        self._holders = holders
        self._ids = holders.ids
        self._routes = routes
        self._series = IdSeries("b")
        self._held: dict[tuple[str, str | None, str], list[HeldBelief]] = defaultdict(list)

    def follow(self, assertions: Iterable[Assertion]) -> None:
        narrated = defaultdict(list)
        for assertion in sorted(assertions, key=lambda assertion: assertion.when):
            claim, span = assertion.claim, assertion.span
            if claim is None or span is None:
                continue
            by = self._ids.id_of(claim.by)
            if claim.voice is Voice.SAID:
                self._hear(assertion, claim, span, speaker_of(assertion, self._scenes, self._ids))
            elif claim.voice is Voice.BELIEVED and by:
                self._learn(by, assertion, claim.learned, claim.confidence, self._ids.id_of(claim.source))
            elif claim.voice is Voice.NARRATED:
                narrated[assertion.question.topic, assertion.question.slot].append(assertion)
                for witness in self._witnesses(assertion, span, by) if claim.witnessed else ():
                    self._learn(witness, assertion, Learned.SAW, 1.0)
        for belief in self.beliefs:
            said = belief.assertion
            if said.claim and said.claim.voice is Voice.SAID and belief.learned is Learned.UNKNOWN:
                truths = narrated[said.question.topic, said.question.slot]
                belief.lie_told = min((one.told for one in truths if self._is_lie(belief, one)), default=None)

    def _is_lie(self, belief: HeldBelief, truth: Assertion) -> bool:
        """Whether the narration shows the speaker's words to be false, and that they must have known it."""
        said, speaker = belief.assertion, self._survivor_from_start(belief.holder)
        if not _refutes(truth, said) or truth.span is None:
            return False
        if said.question.slot in PARENT_SLOTS and speaker == said.question.topic:
            return False  # People can be wrong about their own parents.
        if speaker in (said.question.topic, said.question.answer, truth.question.answer):
            return True
        segment = self._segment(truth)
        is_learned = any(one.assertion.span == truth.span for one in self._held[self._key(speaker, said)])
        return segment is not None and belief.holder in segment.knowers and not is_learned

    def _segment(self, assertion: Assertion) -> ReadSegment | None:
        claim, span = assertion.claim, assertion.span
        return self._scenes[span.scene.index].segment_at(claim.mention) if claim and span else None

    def _hear(self, assertion: Assertion, claim: ReadClaim, span: TimedSpan, speaker: str | None) -> None:
        lines = self._scenes[span.scene.index].lines_in(claim.start, claim.end)
        # A tag such as "she lied" is a secret of the speaker's.
        tag = self._scenes[span.scene.index].segment_at(lines[0].end + _QUOTE_GAP) if lines else None
        if speaker and not (tag and tag.is_secret and speaker in tag.knowers):
            known = self._latest(speaker, assertion)
            # One who says other than what they know is lying, and their belief stays as it was.
            if known is None:
                self._learn(speaker, assertion, Learned.UNKNOWN, _TOLD_CONFIDENCE)
            elif known.assertion.meaning == assertion.meaning and known.learned is not Learned.UNKNOWN:
                self.recalls.append(Recall(known, span))
        for line in lines[:1]:
            learned = Learned.READ if line.kind is SpeechKind.LETTER else Learned.TOLD
            for hearer in line.hearers:
                if not self._knows_better(hearer, assertion):
                    self._learn(hearer, assertion, learned, _TOLD_CONFIDENCE, speaker)

    def _knows_better(self, hearer: str, assertion: Assertion) -> bool:
        """Hearsay does not undo a lasting thing that one has seen."""
        known = self._latest(hearer, assertion)
        return known is not None and known.learned is Learned.SAW and assertion.question.slot != WHEREABOUTS

    def _witnesses(self, assertion: Assertion, span: TimedSpan, doer: str | None) -> list[str]:
        segment = self._segment(assertion)
        if segment and segment.is_secret:
            return list(segment.knowers)
        involved = [who for who in (doer, assertion.other) if who and who in self._holders.characters]
        return sorted({*self._scenes[span.scene.index].present_at(span.start, span.end), *involved})

    def _learn(
        self,
        holder: str,
        assertion: Assertion,
        learned: Learned,
        confidence: float,
        source: str | None = None,
    ) -> None:
        key = self._key(holder, assertion)
        known = self._latest(holder, assertion)
        same = known is not None and known.assertion.meaning == assertion.meaning
        if same and known and known.confidence >= confidence and known.assertion.told <= assertion.told:
            return
        # Where one is, or that one lives, is no belief worth listing.
        own_state = assertion.state and key[0] == assertion.question.topic
        is_removed = (holder, assertion.as_stated) in self._holders.disbelieved
        if own_state or is_removed or holder not in self._holders.characters:
            return
        scene = assertion.span and assertion.span.scene.id
        belief_id = self._series.next(holder, assertion.subject, assertion.statement.text, scene)
        self.beliefs.append(HeldBelief(belief_id, holder, assertion, learned, confidence, source))
        self._held[key].append(self.beliefs[-1])

    def _latest(self, holder: str, assertion: Assertion) -> HeldBelief | None:
        """Their last answer to the same question, but none that they came by on another branch."""
        earlier = reversed(self._held[self._key(holder, assertion)])
        leads = self._routes.leads
        return next((held for held in earlier if leads(held.assertion.told, assertion.told)), None)

    def _key(self, holder: str, assertion: Assertion) -> tuple[str, str | None, str]:
        return self._survivor_from_start(holder), assertion.question.topic, assertion.question.slot

    def _survivor_from_start(self, entity: str) -> str:
        return self._holders.survivors.get(entity, entity)


def _refutes(truth: Assertion, said: Assertion) -> bool:
    is_same_answer = truth.question.answer == said.question.answer
    if said.question.slot in STATES:
        # A state may have changed in between, but what is alive or whole later was so before.
        is_whole = truth.statement.negated if is_same_answer else truth.question.answer == "alive"
        return said.state == LIFE and is_whole and truth.when > said.when
    if is_same_answer:
        return truth.statement.negated != said.statement.negated
    return not (truth.statement.negated or said.statement.negated)


def speaker_of(assertion: Assertion, scenes: Sequence[ResolvedScene], cast: Cast | EntityIds) -> str | None:
    """The line's speaker, whom the author may have corrected, or else who is reported to have said it."""
    claim, span = assertion.claim, assertion.span
    line = claim and span and scenes[span.scene.index].line_at(claim.mention)
    return line.speaker if line else cast.id_of(claim.by if claim else None)


def entered_beliefs(
    rulings: Rulings,
    timeline: Timeline,
    cast: Cast,
    builder: AssertionBuilder,
    find_fact: Callable[[str | None], FactGroup | None],
) -> list[HeldBelief]:
    entries = rulings.by_id(BeliefEntry)
    beliefs = []
    for key, entry in entries.items():
        holder = cast.require(entry.holder)
        about, text = _split_subject(entry, holder, cast)
        assertion = builder.entered(key, entry, about.id if about else None, text)[0]
        if fact := find_fact(entry.fact):
            assertion = replace(assertion, subject=fact.subject, question=fact.first.question)
        assertion = reuse(key, assertion)
        cast.require(holder.id, assertion.told)
        source = cast.require(entry.source, assertion.told).id if entry.source else None
        learned = entry.learned or (Learned.TOLD if source else Learned.UNKNOWN)
        revealed = timeline.find_told(entry.revealed)
        told = revealed.told if revealed else timeline.unplaced
        belief = HeldBelief(
            key, holder.id, assertion, learned, entry.confidence, source, entry.text, entry.true, told
        )
        beliefs.append(reuse(key, belief))
    return beliefs


def with_superseded_ended(
    beliefs: Sequence[HeldBelief],
    rulings: Rulings,
    timeline: Timeline,
    find_belief: Callable[[str | None, Sequence[HeldBelief]], HeldBelief | None],
) -> list[HeldBelief]:
    by_id = {belief.id: belief for belief in beliefs}
    ended: dict[HeldBelief, HeldBelief] = {}
    for key, entry in rulings.by_id(BeliefEntry).items():
        start = by_id[key].assertion.span or timeline.find(entry.since or entry.told)
        if (found := find_belief(entry.supersedes, beliefs)) and start:
            old = ended.get(found, found)
            assertion = reuse((old.id, key), replace(old.assertion, until=start))
            is_revealed_here = old.verdict is False and old.verdict_told == AUTHOR_ONLY
            told = start.told if is_revealed_here else old.verdict_told
            ended[found] = reuse((old.id, key), replace(old, assertion=assertion, verdict_told=told))
    return [ended.get(belief, belief) for belief in beliefs]


def _split_subject(entry: BeliefEntry, holder: CastMember, cast: Cast) -> tuple[CastMember | None, str]:
    """ "Ned is his father", held by Jon, is about Ned and says "is Jon's father"."""
    said = entry.text.rstrip(".").split()
    about = cast.require(entry.about) if entry.about else None
    for length in range(min(_LONGEST_NAME_WORDS, len(said) - 1), 0, -1):
        opening = " ".join(said[:length])
        subject = holder if opening.lower() in ("he", "she", "they") else cast.find(opening)
        if subject and about in (None, subject):
            rest = " ".join(said[length:])
            return subject, re.sub(r"^(is|was)( not)? (?:his|her|their)\b", _possessive(holder), rest)
    return about, entry.text


def _possessive(holder: CastMember) -> Callable[[re.Match[str]], str]:
    return lambda match: f"{match[1]}{match[2] or ''} {holder.name}'s"


@memoize_last
def belief_rows(beliefs: Sequence[HeldBelief], members: Mapping[str, CastMember]) -> list[Row]:
    names = {key: member.name for key, member in members.items()}
    return [_belief_row(one.id, ByFields(one), names.get(one.assertion.subject or "", "")) for one in beliefs]


@memoize_each
def _belief_row(key: str, compared: ByFields[HeldBelief], subject: str) -> Row:
    belief = compared.value
    own = {
        "holder": belief.holder,
        "source": belief.source,
        "learned": belief.learned.value,
        "confidence": belief.confidence,
        "sentence": belief.sentence,
        "verdict": belief.verdict,
        "verdict_told": None if belief.verdict is None else belief.verdict_told,
        "lie_told": belief.lie_told,
        "name": shorten(belief.sentence or sentence(subject, belief.assertion.statement.text), 120),
    }
    return Row(nodes.Belief, id=key, **belief.assertion.fields() | own)


@memoize_last
def claim_rows(claims: Sequence[Assertion], scenes: Sequence[ResolvedScene], ids: EntityIds) -> Iterator[Row]:
    series = IdSeries("c")
    for claim in claims:
        key = series.next(claim.subject, claim.statement.text, claim.span and claim.span.scene.id)
        yield _claim_row(key, claim, speaker_of(claim, scenes, ids))


@memoize_each
def _claim_row(key: str, claim: Assertion, speaker: str | None) -> Row:
    return Row(nodes.Claim, id=key, speaker=speaker, **claim.fields())
