"""What each scene takes for granted from earlier ones."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile

from kg.canon.base.routes import Routes
from kg.canon.base.terms import terms
from kg.canon.derive.beliefs import HeldBelief, Recall
from kg.canon.derive.cast import Cast, CastMember
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.questions import LIFE, RELATIONSHIPS, UNKNOWN, WHEREABOUTS, Question
from kg.canon.derive.scenes import ResolvedScene, entities_in
from kg.canon.derive.timeline import TimedSpan
from kg.model.bible import Need
from kg.model.ids import recurring_id
from kg.model.moments import AUTHOR_ONLY, end_of
from kg.model.reading import SpeechKind, Statement
from kg.model.text import sentence
from kg.model.vocabulary import BOND, Attribute, Category, EntityType, Origin
from kg.runtime.memo import ByFields, memoize_each, memoize_last, reuse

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


@dataclass(frozen=True, slots=True, eq=False)
class _Subject:
    """An entity, with those of its facts that a scene can need without stating them."""

    member: CastMember
    facts: list[FactGroup]


# A line's speaker alludes to a fact with this meaning, in this sentence.
_Allusion = tuple[str, tuple[Question, bool], TimedSpan]


def read_needs(
    scenes: Sequence[ResolvedScene],
    cast: Cast,
    facts: Sequence[FactGroup],
    beliefs: Sequence[HeldBelief],
    recalls: Sequence[Recall],
) -> Iterator[DerivedDependency]:
    """The dependencies that the reading shows: restated facts, presence, allusions and recalled beliefs."""
    implied = [
        reuse(fact.id, fact)
        for fact in facts
        if _is_holding(fact) or _allusion_terms(fact.first.statement, fact.first.state)
    ]
    routes, subjects = cast.routes, _subjects(cast.members, implied)
    for fact in facts:
        if len(fact.members) > 1 and fact.first.state != WHEREABOUTS:
            yield from _restatements(fact.id, ByFields(fact), subjects[fact.subject], routes)
    allusions: list[_Allusion] = []
    for scene in scenes:
        needs, spoken = _needs_of_scene(scene, {who: subjects[who] for who in entities_in(scene)}, routes)
        yield from needs
        allusions += spoken
    yield from _knowledge_needs(allusions, beliefs, recalls, subjects, routes)


@memoize_last
def _subjects(members: Mapping[str, CastMember], facts: Sequence[FactGroup]) -> dict[str, _Subject]:
    own = defaultdict(list)
    for fact in facts:
        own[fact.subject].append(fact)
    return {key: reuse(key, _Subject(member, own[key])) for key, member in members.items()}


@memoize_each
def _restatements(
    _key: str, fact: ByFields[FactGroup], subject: _Subject, routes: Routes
) -> Iterator[DerivedDependency]:
    finder = _NeedFinder({fact.value.subject: subject}, routes)
    for later in fact.value.members[1:]:
        if later.span and finder.is_established(fact.value, later.span):
            yield finder.fact_need(fact.value, later.span)


@memoize_each
def _needs_of_scene(
    scene: ResolvedScene, subjects: Mapping[str, _Subject], routes: Routes
) -> tuple[list[DerivedDependency], list[_Allusion]]:
    finder = _NeedFinder(subjects, routes)
    needs, spoken = list(finder.presence_needs(scene)), []
    needed: set[str] = set()
    for fact, span, speaker in finder.allusions(scene):
        if fact.id not in needed:
            needed.add(fact.id)
            needs.append(finder.fact_need(fact, span))
        if speaker:
            spoken.append((speaker, fact.first.meaning, span))
    return needs, spoken


@memoize_last
def _knowledge_needs(
    allusions: Sequence[_Allusion],
    beliefs: Sequence[HeldBelief],
    recalls: Sequence[Recall],
    subjects: Mapping[str, _Subject],
    routes: Routes,
) -> Iterator[DerivedDependency]:
    finder = _NeedFinder(subjects, routes)
    first = {(belief.holder, belief.assertion.meaning): belief for belief in reversed(beliefs)}
    for speaker, meaning, span in allusions:
        if known := first.get((speaker, meaning)):
            yield from finder.knowledge_needs(known, span)
    for recall in recalls:
        yield from finder.knowledge_needs(recall.belief, recall.span)


class _NeedFinder:
    """Finds and words the dependencies on some entities."""

    def __init__(self, subjects: Mapping[str, _Subject], routes: Routes) -> None:
        self._subjects = subjects
        self._routes = routes

    def presence_needs(self, scene: ResolvedScene) -> Iterator[DerivedDependency]:
        """Those who act or speak must be alive; things that the narration handles must exist."""
        present, shown = _first_shown(scene)
        for who, span in present:
            yield self._plain(Need.ALIVE, who, span)
        for who, start in shown.items():
            subject = self._subjects[who]
            if kind := NEED_OF_TYPE.get(subject.member.type):
                span = scene.sentence_at(start)
                yield self._plain(kind, who, span)
                for fact in filter(_is_holding, subject.facts):
                    held = fact.since < span.when and (fact.until is None or span.when <= fact.until)
                    if held and self.is_established(fact, span) and fact.first.other in scene.presence:
                        yield self.fact_need(fact, span)

    def allusions(self, scene: ResolvedScene) -> Iterator[tuple[FactGroup, TimedSpan, str | None]]:
        """Each earlier fact that a sentence alludes to, with who speaks that sentence."""
        said = _terms_by_entity(scene)
        by_keyword = {who: _by_keyword(self._subjects[who]) for who in said}
        keywords = {who: found for who in said if (found := said[who].intersection(by_keyword[who]))}
        is_established = cache(lambda fact: self.is_established(fact, TimedSpan(scene.scene)))
        for start, who, span, found, mentioned in _alluding_mentions(scene, keywords):
            line = scene.line_at(start)
            speaker = line.speaker if line and line.kind is not SpeechKind.THOUGHT else None
            for index in sorted({index for keyword in found for index in by_keyword[who][keyword]}):
                fact = self._subjects[who].facts[index]
                if is_established(fact) and _names_other_entity(fact, mentioned):
                    yield fact, span, speaker

    def fact_need(self, fact: FactGroup, span: TimedSpan) -> DerivedDependency:
        said = fact.first.statement
        happened = said.category in (Category.EVENT, Category.LIFE)
        kind = Need.RELATIONSHIP if said.attribute in RELATIONSHIPS else Need.EVENT if happened else Need.FACT
        assumption = sentence(self._name(fact.subject, span), said.text)
        slot, evidence = fact.first.question.slot, sole_evidence(fact, span, kind)
        return DerivedDependency(span, kind, assumption, fact.subject, fact.id, slot=slot, evidence=evidence)

    def knowledge_needs(self, belief: HeldBelief, span: TimedSpan) -> Iterator[DerivedDependency]:
        known = belief.assertion
        is_earlier = known.span and known.span.scene.order < span.scene.order
        if known.subject and is_earlier and self._routes.leads(known.told, span.told):
            what = sentence(self._name(known.subject, span), known.statement.text)
            assumption = f"{self._name(belief.holder, span)}{HAS_LEARNED}{what}"
            yield DerivedDependency(
                span, Need.KNOWLEDGE, assumption, known.subject, None, belief.id, known.question.slot
            )

    def is_established(self, fact: FactGroup, span: TimedSpan) -> bool:
        start = TimedSpan(span.scene).told
        earlier = takewhile(lambda member: AUTHOR_ONLY < member.told < start, fact.members)
        return any(self._routes.leads(member.told, start) for member in earlier)

    def _plain(self, kind: Need, entity: str, span: TimedSpan) -> DerivedDependency:
        return DerivedDependency(span, kind, f"{self._name(entity, span)} {_PLAIN_WORDINGS[kind]}", entity)

    def _name(self, entity: str, span: TimedSpan) -> str:
        return self._subjects[entity].member.name_at(end_of(span.scene.order), self._routes)


def _is_holding(fact: FactGroup) -> bool:
    return fact.first.statement.attribute == Attribute.HOLDER and bool(fact.first.state)


@memoize_each
def _by_keyword(subject: _Subject) -> dict[str, list[int]]:
    """For each word, the indexes of the facts that a later sentence may allude to by it."""
    found = defaultdict(list)
    for index, fact in enumerate(subject.facts):
        for keyword in () if _is_holding(fact) else _allusion_terms(fact.first.statement, fact.first.state):
            found[keyword].append(index)
    return dict(found)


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
