"""What each scene takes for granted from earlier ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from kg.canon.base.terms import terms
from kg.canon.derive.beliefs import HeldBelief, Recall
from kg.canon.derive.cast import Cast
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.questions import LIFE, RELATIONSHIPS, UNKNOWN, WHEREABOUTS
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.timeline import TimedSpan
from kg.model.bible import Need
from kg.model.ids import recurring_id
from kg.model.moments import AUTHOR_ONLY, end_of
from kg.model.reading import SpeechKind
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.runtime.memo import memoize_each

_DEATH_TERMS = frozenset(terms("dead grave funeral buried mourn corpse killed murdered murder"))
_LIGHT_TERMS = frozenset(terms("has was got made went came took gave left found not never once"))
NEED_OF_TYPE = {EntityType.ITEM: Need.ITEM, EntityType.EVENT: Need.EVENT}
# Stored decisions have these wordings, and are understood by them.
HAS_LEARNED = " has learned that "
PLAIN_NEEDS = {"is alive": Need.ALIVE, "exists and can be used": Need.ITEM, "has happened": Need.EVENT}
_PLAIN_WORDINGS = {need: text for text, need in PLAIN_NEEDS.items()}


@dataclass(slots=True)
class DerivedDependency:
    """One thing that a scene needs, and the sentence that first needs it."""

    span: TimedSpan
    kind: Need
    assumption: str
    entity: str | None = None
    fact: str | None = None
    belief: str | None = None
    slot: str | None = None
    # The id of the one piece of evidence that supports its fact, if there is only one.
    evidence: str | None = None
    entry: str | None = None
    # The fact or belief that the author's entry names is no longer in the story.
    orphaned: bool = False
    # With no fact or belief to point to: the wording that an earlier reader found, or a line to rewrite.
    unread: str | None = None
    # The applied retcon that broke it.
    broken_by: str | None = None

    @property
    def id(self) -> str:
        return self.entry or recurring_id(
            "d", self.span.scene.id, self.kind.value, self.fact or self.belief or self.unread or self.entity
        )


class DependencyFinder:
    """Finds the dependencies of every scene in its reading: presence, restated facts and recalled beliefs."""

    def __init__(self, cast: Cast, facts: Sequence[FactGroup], beliefs: Sequence[HeldBelief]) -> None:
        self._cast = cast
        self._facts = facts
        # By entity: the facts that a later sentence about it may allude to, with the words that do so.
        self._keywords_of: dict[str, list[tuple[FactGroup, frozenset[str]]]] = defaultdict(list)
        self._all_keywords: dict[str, set[str]] = defaultdict(set)
        self._holdings: dict[str, list[FactGroup]] = defaultdict(list)
        for fact in facts:
            if fact.first.statement.attribute == Attribute.HOLDER and fact.first.state:
                self._holdings[fact.subject].append(fact)
            elif keywords := _allusion_terms(fact):
                self._keywords_of[fact.subject].append((fact, keywords))
                self._all_keywords[fact.subject] |= keywords
        self._first_belief = {(b.holder, b.assertion.meaning): b for b in reversed(beliefs)}

    def of_story(
        self, scenes: Iterable[ResolvedScene], recalls: Iterable[Recall]
    ) -> Iterator[DerivedDependency]:
        for fact in self._facts:
            for later in fact.members[1:]:
                if later.span and self._is_established(fact, later.span) and fact.first.state != WHEREABOUTS:
                    yield self._fact(fact, later.span)
        for scene in scenes:
            yield from self._presence_needs(scene)
            yield from self._allusions(scene)
        for recall in recalls:
            yield from self._knowledge(recall.belief, recall.span)

    def _presence_needs(self, scene: ResolvedScene) -> Iterator[DerivedDependency]:
        """Those who act or speak must be alive; things that the narration handles must exist."""
        present, shown = _first_shown(scene)
        for who, span in present:
            yield self._plain(Need.ALIVE, who, span)
        for who, start in shown.items():
            if kind := NEED_OF_TYPE.get(self._cast.members[who].type):
                span = scene.sentence_at(start)
                yield self._plain(kind, who, span)
                for fact in self._holdings.get(who, ()):
                    held = fact.since < span.when and (fact.until is None or span.when <= fact.until)
                    if held and self._is_established(fact, span) and fact.first.other in scene.presence:
                        yield self._fact(fact, span)

    def _allusions(self, scene: ResolvedScene) -> Iterator[DerivedDependency]:
        mentions = _mentions_by_entity(scene)
        alluding = sorted(
            (start, who, said)
            for who in mentions.keys() & self._all_keywords.keys()
            if (found := self._all_keywords[who] & mentions[who][0])
            for start, said in mentions[who][1]
            if not found.isdisjoint(said)
        )
        for start, who, said in alluding:
            span = scene.sentence_at(start)
            for fact, keywords in self._keywords_of[who]:
                if (
                    not keywords.isdisjoint(said)
                    and self._is_established(fact, span)
                    and _names_other_entity(fact, scene, span)
                ):
                    yield self._fact(fact, span)
                    line = scene.line_at(start)
                    spoken = line and line.kind is not SpeechKind.THOUGHT
                    if (
                        line
                        and spoken
                        and (known := self._first_belief.get((line.speaker or "", fact.first.meaning)))
                    ):
                        yield from self._knowledge(known, span)

    def _plain(self, kind: Need, entity: str, span: TimedSpan) -> DerivedDependency:
        return DerivedDependency(span, kind, f"{self._name(entity, span)} {_PLAIN_WORDINGS[kind]}", entity)

    def _fact(self, fact: FactGroup, span: TimedSpan) -> DerivedDependency:
        said = fact.first.statement
        happened = said.category in (Category.EVENT, Category.LIFE)
        kind = Need.RELATIONSHIP if said.attribute in RELATIONSHIPS else Need.EVENT if happened else Need.FACT
        assumption = sentence(self._name(fact.subject, span), said.text)
        slot, evidence = fact.first.question.slot, sole_evidence(fact, span, kind)
        return DerivedDependency(span, kind, assumption, fact.subject, fact.id, slot=slot, evidence=evidence)

    def _knowledge(self, belief: HeldBelief, span: TimedSpan) -> Iterator[DerivedDependency]:
        known = belief.assertion
        is_earlier = known.span and known.span.scene.order < span.scene.order
        if known.subject and is_earlier and self._cast.routes.leads(known.told, span.told):
            what = sentence(self._name(known.subject, span), known.statement.text)
            assumption = f"{self._name(belief.holder, span)}{HAS_LEARNED}{what}"
            yield DerivedDependency(
                span, Need.KNOWLEDGE, assumption, known.subject, None, belief.id, known.question.slot
            )

    def _name(self, entity: str, span: TimedSpan) -> str:
        return self._cast.members[entity].name_at(end_of(span.scene.order), self._cast.routes)

    def _is_established(self, fact: FactGroup, span: TimedSpan) -> bool:
        start = TimedSpan(span.scene).told
        earlier = takewhile(lambda member: AUTHOR_ONLY < member.told < start, fact.members)
        return any(self._cast.routes.leads(member.told, start) for member in earlier)


@memoize_each
def _first_shown(scene: ResolvedScene) -> tuple[list[tuple[str, TimedSpan]], dict[str, int]]:
    """The first sentence of each who is present, and where the narration first shows each entity."""
    shown: dict[str, int] = {}
    for start, _, who in scene.mentions:
        if who not in shown and not scene.line_at(start):
            stays = scene.presence.get(who)
            if not stays or any(a <= start < b for a, b in stays):
                shown[who] = start
    return [
        (who, scene.sentence_at(shown.get(who, stays[0][0]))) for who, stays in scene.presence.items()
    ], shown


@memoize_each
def _mentions_by_entity(scene: ResolvedScene) -> dict[str, tuple[set[str], list[tuple[int, list[str]]]]]:
    """The terms of all the sentences that mention it, and each mention's start with its sentence's terms."""
    said: dict[int, list[str]] = {}
    found: dict[str, tuple[set[str], list[tuple[int, list[str]]]]] = {}
    for start, _, who in scene.mentions:
        span = scene.sentence_at(start)
        if span.start not in said:
            said[span.start] = terms(span.quote or "")
        all_terms, mentions = found.setdefault(who, (set(), []))
        all_terms.update(said[span.start])
        mentions.append((start, said[span.start]))
    return found


def sole_evidence(fact: FactGroup, span: TimedSpan, kind: Need) -> str | None:
    """Earlier evidence counts. So does the scene's own statement of a trait, but not of an event."""
    start, end = TimedSpan(span.scene).told, end_of(span.scene.order)
    limit = start if fact.first.state or kind is Need.EVENT else end
    supports = [n for n, member in enumerate(fact.members) if member.told < limit] or range(len(fact.members))
    return fact.evidence_ids()[supports[0]] if len(supports) == 1 else None


def _allusion_terms(fact: FactGroup) -> frozenset[str]:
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


def _names_other_entity(fact: FactGroup, scene: ResolvedScene, span: TimedSpan) -> bool:
    """ "Sister" alludes to Ann's being Bea's sister only in a sentence that has both."""
    other = fact.first.other
    return other is None or fact.first.state == LIFE or other in scene.mentioned_in(span.start, span.end)
