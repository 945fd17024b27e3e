"""What each scene takes for granted from earlier ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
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
from kg.model.reading import SpeechKind, Statement
from kg.model.text import sentence
from kg.model.vocabulary import BOND, Attribute, Category, EntityType, Origin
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
    # Unless it has an entry.
    origin: Origin = Origin.READ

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
        # By entity and then by word: the indexes of the facts that a later sentence may allude to.
        self._by_keyword: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._holdings: dict[str, list[FactGroup]] = defaultdict(list)
        for index, fact in enumerate(facts):
            if fact.first.statement.attribute == Attribute.HOLDER and fact.first.state:
                self._holdings[fact.subject].append(fact)
            else:
                for keyword in _allusion_terms(fact.first.statement, fact.first.state):
                    self._by_keyword[fact.subject][keyword].append(index)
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
        said = _terms_by_entity(scene)
        keywords = {
            who: found
            for who in said.keys() & self._by_keyword.keys()
            if (found := said[who].intersection(self._by_keyword[who]))
        }
        # Both hold for the whole scene, by the fact's index.
        is_established = cache(lambda index: self._is_established(self._facts[index], TimedSpan(scene.scene)))
        needed: set[int] = set()
        for start, who, span, found, mentioned in _alluding_mentions(scene, keywords):
            line = scene.line_at(start)
            speaker = line.speaker if line and line.kind is not SpeechKind.THOUGHT else None
            for index in sorted({index for keyword in found for index in self._by_keyword[who][keyword]}):
                fact = self._facts[index]
                if not (is_established(index) and _names_other_entity(fact, mentioned)):
                    continue
                if index not in needed:
                    needed.add(index)
                    yield self._fact(fact, span)
                if speaker and (known := self._first_belief.get((speaker, fact.first.meaning))):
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
def _sentence_terms(scene: ResolvedScene) -> dict[int, list[str]]:
    """The terms of each mention's sentence, by the mention's start."""
    terms_of = cache(terms)
    return {start: terms_of(scene.sentence_at(start).quote or "") for start, _, _ in scene.mentions}


@memoize_each
def _terms_by_entity(scene: ResolvedScene) -> dict[str, set[str]]:
    """The terms of all the sentences that mention it."""
    said, found = _sentence_terms(scene), defaultdict[str, set[str]](set)
    for start, _, who in scene.mentions:
        found[who].update(said[start])
    return found


def sole_evidence(fact: FactGroup, span: TimedSpan, kind: Need) -> str | None:
    """Earlier evidence counts. So does the scene's own statement of a trait, but not of an event."""
    start, end = TimedSpan(span.scene).told, end_of(span.scene.order)
    limit = start if fact.first.state or kind is Need.EVENT else end
    supports = [n for n, member in enumerate(fact.members) if member.told < limit] or range(len(fact.members))
    return fact.evidence_ids()[supports[0]] if len(supports) == 1 else None


@memoize_each
def _alluding_mentions(
    scene: ResolvedScene, keywords: Mapping[str, set[str]]
) -> Iterator[tuple[int, str, TimedSpan, set[str], list[str]]]:
    """Each mention whose sentence has its entity's keywords: start, entity, sentence, keywords, entities."""
    said = _sentence_terms(scene)
    for start, _, who in scene.mentions:
        if who in keywords and (found := keywords[who].intersection(said[start])):
            span = scene.sentence_at(start)
            yield start, who, span, found, scene.mentioned_in(span.start, span.end)


@lru_cache(maxsize=65_536)
def _allusion_terms(said: Statement, state: str | None) -> frozenset[str]:
    if said.negated or said.value == UNKNOWN:
        return frozenset()
    if state == LIFE:
        return _DEATH_TERMS if said.value == "dead" else frozenset()
    if said.attribute in (Attribute.KIN, Attribute.ALLY, Attribute.ENEMY, BOND):
        return frozenset(terms(said.value or ""))
    if said.category is Category.EVENT:
        return frozenset([term for term in terms(said.text) if term not in _LIGHT_TERMS][:1])
    return frozenset()


def _names_other_entity(fact: FactGroup, mentioned: Sequence[str]) -> bool:
    """ "Sister" alludes to Ann's being Bea's sister only in a sentence that has both."""
    other = fact.first.other
    return other is None or fact.first.state == LIFE or other in mentioned
