"""What each scene takes for granted from earlier ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from kg.canon.derive.beliefs import Held, Recall
from kg.canon.derive.cast import Cast
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.questions import LIFE, RELATIONSHIPS, UNKNOWN, WHEREABOUTS
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.scenes import Stage
from kg.canon.derive.timeline import Spot, Timeline
from kg.canon.terms import terms
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.bible import Need
from kg.model.decisions import AppliedRetcon, Assumption, DependencyRemoval
from kg.model.entries import Anchor, DependencyEntry
from kg.model.ids import content_id
from kg.model.moments import AUTHOR_ONLY, end_of
from kg.model.reading import SpeechKind
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType, Origin

_DEATH_TERMS = frozenset(terms("dead grave funeral buried mourn corpse killed murdered murder"))
_LIGHT_TERMS = frozenset(terms("has was got made went came took gave left found not never once"))
_ORPHANED = "what it needs is no longer in the story"
_BY_TYPE = {
    EntityType.ITEM: (Need.ITEM, "{} exists and can be used"),
    EntityType.EVENT: (Need.EVENT, "{} has happened"),
}


@dataclass(slots=True)
class Needed:
    spot: Spot
    kind: Need
    assumption: str
    entity: str | None = None
    fact: str | None = None
    belief: str | None = None
    slot: str | None = None
    entry: str | None = None
    # The fact or belief that the author's entry names is no longer in the story.
    orphaned: bool = False

    @property
    def id(self) -> str:
        return self.entry or content_id(
            "d", self.spot.scene.id, self.kind.value, self.fact or self.belief or self.entity
        )


class Needs:
    def __init__(self, cast: Cast, facts: Sequence[FactGroup], beliefs: Sequence[Held]) -> None:
        self._cast = cast
        self._facts = facts
        # By entity: the facts that a later sentence about it may allude to, with the words that do so.
        self._cues: dict[str, list[tuple[FactGroup, frozenset[str]]]] = defaultdict(list)
        self._holdings: dict[str, list[FactGroup]] = defaultdict(list)
        for fact in facts:
            if fact.first.statement.attribute == Attribute.HOLDER and fact.first.state:
                self._holdings[fact.subject].append(fact)
            elif cues := _cues(fact):
                self._cues[fact.subject].append((fact, cues))
        self._first_belief = {(b.holder, b.assertion.meaning): b for b in reversed(beliefs)}

    def of_story(self, stages: Iterable[Stage], recalls: Iterable[Recall]) -> Iterator[Needed]:
        for fact in self._facts:
            for later in fact.members[1:]:
                if later.spot and self._is_established(fact, later.spot) and fact.first.state != WHEREABOUTS:
                    yield self._fact(fact, later.spot)
        for stage in stages:
            yield from self._on_stage(stage)
            yield from self._allusions(stage)
        for recall in recalls:
            yield from self._knowledge(recall.belief, recall.spot)

    def _on_stage(self, stage: Stage) -> Iterator[Needed]:
        """Those who act or speak must be alive; things that the narration handles must exist."""
        shown: dict[str, int] = {}
        for start, _, who in stage.mentions:
            if who not in shown and not stage.line_at(start):
                stays = stage.presence.get(who)
                if not stays or any(a <= start < b for a, b in stays):
                    shown[who] = start
        for who, stays in stage.presence.items():
            spot = stage.sentence_at(shown.get(who, stays[0][0]))
            yield Needed(spot, Need.ALIVE, f"{self._name(who, spot)} is alive", who)
        for who, start in shown.items():
            if found := _BY_TYPE.get(self._cast.members[who].type):
                spot = stage.sentence_at(start)
                yield Needed(spot, found[0], found[1].format(self._name(who, spot)), who)
                for fact in self._holdings.get(who, ()):
                    held = fact.since < spot.when and (fact.until is None or spot.when <= fact.until)
                    if held and self._is_established(fact, spot) and fact.first.other in stage.presence:
                        yield self._fact(fact, spot)

    def _allusions(self, stage: Stage) -> Iterator[Needed]:
        said: dict[int, frozenset[str]] = {}
        for start, _, who in stage.mentions:
            if who not in self._cues:
                continue
            spot = stage.sentence_at(start)
            if spot.start not in said:
                said[spot.start] = frozenset(terms(spot.quote or ""))
            for fact, cues in self._cues[who]:
                if cues & said[spot.start] and self._is_established(fact, spot) and _fits(fact, stage, spot):
                    yield self._fact(fact, spot)
                    line = stage.line_at(start)
                    spoken = line and line.kind is not SpeechKind.THOUGHT
                    if (
                        line
                        and spoken
                        and (known := self._first_belief.get((line.speaker or "", fact.first.meaning)))
                    ):
                        yield from self._knowledge(known, spot)

    def _fact(self, fact: FactGroup, spot: Spot) -> Needed:
        said = fact.first.statement
        happened = said.category in (Category.EVENT, Category.LIFE)
        kind = Need.RELATIONSHIP if said.attribute in RELATIONSHIPS else Need.EVENT if happened else Need.FACT
        assumption = sentence(self._name(fact.subject, spot), said.text)
        return Needed(spot, kind, assumption, fact.subject, fact.id, slot=fact.first.question.slot)

    def _knowledge(self, belief: Held, spot: Spot) -> Iterator[Needed]:
        known = belief.assertion
        is_earlier = known.spot and known.spot.scene.order < spot.scene.order
        if known.subject and is_earlier and self._cast.routes.leads(known.told, spot.told):
            what = sentence(self._name(known.subject, spot), known.statement.text)
            assumption = f"{self._name(belief.holder, spot)} has learned that {what}"
            yield Needed(
                spot, Need.KNOWLEDGE, assumption, known.subject, None, belief.id, known.question.slot
            )

    def _name(self, entity: str, spot: Spot) -> str:
        return self._cast.members[entity].name_at(end_of(spot.scene.order), self._cast.routes)

    def _is_established(self, fact: FactGroup, spot: Spot) -> bool:
        start = Spot(spot.scene).told
        earlier = takewhile(lambda member: AUTHOR_ONLY < member.told < start, fact.members)
        return any(self._cast.routes.leads(member.told, start) for member in earlier)


def _cues(fact: FactGroup) -> frozenset[str]:
    said = fact.first.statement
    if said.negated or said.value == UNKNOWN:
        return frozenset()
    if fact.first.state == LIFE:
        return _DEATH_TERMS if said.value == "dead" else frozenset()
    if said.attribute in (Attribute.KIN, Attribute.ALLY, Attribute.ENEMY):
        return frozenset(terms(said.value or ""))
    if said.category is Category.EVENT:
        return frozenset([term for term in terms(said.text) if term not in _LIGHT_TERMS][:1])
    return frozenset()


def _fits(fact: FactGroup, stage: Stage, spot: Spot) -> bool:
    """ "Sister" alludes to Ann's being Bea's sister only in a sentence that has both."""
    other = fact.first.other
    return other is None or fact.first.state == LIFE or other in stage.mentioned_in(spot.start, spot.end)


def entered_needs(
    rulings: Rulings,
    timeline: Timeline,
    cast: Cast,
    facts: Mapping[str, FactGroup],
    beliefs: Mapping[str, Held],
) -> Iterator[Needed]:
    for key, entry in rulings.by_id(DependencyEntry).items():
        scene = timeline.find(entry.scene)
        quoted = entry.quote and timeline.find(
            Anchor(scene=scene.scene.id if scene else None, quote=entry.quote)
        )
        if not (spot := quoted or scene):
            continue
        fact, belief = facts.get(entry.fact or ""), beliefs.get(entry.belief or "")
        member = cast.require(entry.entity, spot.told) if entry.entity else None
        if belief:
            kind = Need.KNOWLEDGE
        elif fact:
            kind = Need.RELATIONSHIP if fact.first.statement.attribute in RELATIONSHIPS else Need.FACT
        else:
            by_type = _BY_TYPE.get(member.type) if member else None
            kind = Need.ALIVE if entry.alive else by_type[0] if by_type else Need.ENTITY
        entity = member.id if member else fact.subject if fact else belief.holder if belief else None
        yield Needed(
            spot,
            kind,
            entry.assumption,
            entity,
            fact.id if fact else None,
            belief.id if belief else None,
            entry=key,
            orphaned=bool((entry.fact and not fact) or (entry.belief and not belief)),
        )


def dependency_rows(needs: Iterable[Needed], rulings: Rulings) -> Iterator[Row]:
    removed = {_signature(ruling.dependency) for ruling in rulings.of(DependencyRemoval)}
    broken = {_signature(one): r.description for r in rulings.of(AppliedRetcon) for one in r.broken}
    first: dict[str, Needed] = {}
    for need in sorted(needs, key=lambda need: need.spot.told):
        # An edited dependency keeps its id, and takes the place of the one that was read.
        if need.entry or need.id not in first:
            first[need.id] = need
    for key, need in first.items():
        signature = (need.assumption, need.spot.quote or need.spot.scene.id)
        if need.entry or signature not in removed:
            yield Row(
                nodes.Dependency,
                id=key,
                name=need.assumption,
                kind=need.kind.value,
                origin=(Origin.AUTHOR if need.entry else Origin.READ).value,
                entity=need.entity,
                fact=need.fact,
                belief=need.belief,
                slot=need.slot,
                broken_by=broken.get(signature, _ORPHANED if need.orphaned else None),
                **need.spot.fields(),
            )


def _signature(seen: Assumption) -> tuple[str, str]:
    return seen.assumption, seen.quote or seen.scene
