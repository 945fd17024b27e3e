"""Lasting facts that cannot both be true, in the manuscript or between it and the author's notes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.equivalence import Clash
from kg.canon.derive.facts import FactGroup, told_order
from kg.canon.derive.slips.changes_over_time import NO_SLIP, chance_unexplained
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.slips.traits import FAMILY_TIE, SIDE, traits_in
from kg.judges.traits import Trait
from kg.model.slips import SlipKind
from kg.model.text import name_key
from kg.model.verdicts import Certainty, Relation, Verdict
from kg.model.vocabulary import Attribute, Origin
from kg.reading.discourse.words import RELATION_NOUNS

_BY_CERTAINTY = {Certainty.HIGH: 0.95, Certainty.MEDIUM: 0.85}
# For each side whose subject is a pronoun.
_BY_PRONOUN = 0.88
# For a relative who is known only as "Mum", and may be anyone who has a name.
_BY_RELATION = 0.25
# The first assertions of a fact are enough to weigh it.
_ASSERTIONS_WEIGHED = 5
_DIFFERS = " differs"


@dataclass(frozen=True, slots=True)
class _Weighed:
    facts: tuple[FactGroup, FactGroup]
    about: tuple[str, str]
    confidence: float


def clashing_facts(story: CheckedStory, judged: Iterable[Clash]) -> Iterator[FoundSlip]:
    clashes = {
        frozenset(clash.facts): clash for clash in (*_by_traits(story), *judged) if not _is_ageing(clash)
    }
    causes: dict[tuple[str, str], list[_Weighed]] = defaultdict(list)
    filed_under: dict[frozenset[str], str] = {}
    for clash in (*clashes.values(), *_ages(story)):
        can_meet = story.share_a_route(*(fact.members for fact in clash.facts))
        if can_meet and (weighed := _weigh(story, clash)).confidence > NO_SLIP:
            entity = story.who(weighed.about[0])
            # A tie is a fact of both relatives, but two ties that clash are one slip.
            if relatives := _relatives(story, clash):
                entity = filed_under.setdefault(relatives, entity)
            causes[entity, clash.verdict.reason].append(weighed)
    for (entity, reason), alike in causes.items():
        yield _slip(story, entity, reason, alike)


def _relatives(story: CheckedStory, clash: Clash) -> frozenset[str] | None:
    """The two people, if both facts are family ties between the same two."""
    firsts = [fact.first for fact in clash.facts]
    if not all(one.statement.attribute == Attribute.KIN and one.other for one in firsts):
        return None
    people = frozenset(story.who(key) for one in firsts for key in (one.subject, one.other))
    return people if len(people) == 2 else None


def _by_traits(story: CheckedStory) -> Iterator[Clash]:
    """The judge misses one scar in two wordings, and "Ann is Bea's aunt" beside "Bea is Ann's sister"."""
    rivals: dict[Hashable, list[tuple[FactGroup, Trait]]] = defaultdict(list)
    for fact in story.facts:
        for about, trait in traits_in(story, fact.first):
            if trait.name in (FAMILY_TIE, SIDE):
                rivals[about, trait.key].append((fact, trait))
    for facts in rivals.values():
        for (one, trait), (other, rival) in combinations(facts, 2):
            if trait.allows.isdisjoint(rival.allows):
                yield Clash((one, other), _differs(trait.name, Certainty.HIGH))


def _ages(story: CheckedStory) -> Iterator[Clash]:
    """An age may grow, but not shrink."""
    ages: dict[str, list[FactGroup]] = defaultdict(list)
    for fact in story.facts:
        if _age(fact) is not None:
            ages[story.who(fact.subject)].append(fact)
    for facts in ages.values():
        for pair in combinations(facts, 2):
            younger, older = sorted(pair, key=lambda fact: _age(fact) or 0)
            shrinks = _age(younger) != _age(older) and older.since < max(one.when for one in younger.members)
            if shrinks and story.details.can_precede(older.members, younger.members):
                yield Clash((older, younger), _differs(Attribute.AGE, Certainty.MEDIUM))


def _age(fact: FactGroup) -> int | None:
    """The age, if it has a position in the story."""
    said = fact.first.statement
    is_age = said.attribute == Attribute.AGE and not (said.negated or said.former)
    return int(said.value) if is_age and fact.first.span and said.value and said.value.isdecimal() else None


def _is_ageing(clash: Clash) -> bool:
    return all(_age(fact) is not None for fact in clash.facts)


def _differs(what: str, certainty: Certainty) -> Verdict:
    return Verdict(Relation.CONTRADICTORY, certainty, what + _DIFFERS)


def _weigh(story: CheckedStory, clash: Clash) -> _Weighed:
    one, other = sorted(clash.facts, key=_reading_order)
    topic = clash.verdict.reason.removesuffix(_DIFFERS)
    varies = any(member.lasting is False for member in (*one.members, *other.members))
    unexplained = max(
        chance_unexplained(story, a, b, topic) * _reliance(story, a) * _reliance(story, b)
        for a, b in product(one.members[:_ASSERTIONS_WEIGHED], other.members[:_ASSERTIONS_WEIGHED])
    )
    confidence = NO_SLIP if varies else _BY_CERTAINTY[clash.verdict.certainty] * unexplained
    return _Weighed((one, other), _about(story, one.first, other.first), confidence)


def _reliance(story: CheckedStory, assertion: Assertion) -> float:
    relatives = (assertion.subject, assertion.other) if assertion.other else ()
    if any(name_key(story.name(key)) in RELATION_NOUNS for key in relatives):
        return _BY_RELATION
    return 1.0 if story.details.is_by_name(assertion) else _BY_PRONOUN


def _about(story: CheckedStory, one: Assertion, other: Assertion) -> tuple[str, str]:
    """The entity that both speak of, as each calls it. Two fathers are about the child."""
    options = product(
        (one.subject, one.question.topic, one.other), (other.subject, other.question.topic, other.other)
    )
    return next((a, b) for a, b in options if a and b and story.who(a) == story.who(b))


def _reading_order(fact: FactGroup) -> tuple[tuple[bool, int], str]:
    return told_order(fact.first), fact.id


def _slip(story: CheckedStory, entity: str, reason: str, clashes: Sequence[_Weighed]) -> FoundSlip:
    facts = sorted({fact for clash in clashes for fact in clash.facts}, key=_reading_order)
    is_noted = any(fact.first.origin is Origin.AUTHOR and not fact.first.span for fact in facts)
    return FoundSlip(
        SlipKind.NOTES if is_noted else SlipKind.FACTS,
        entity,
        reason,
        f"{story.name(entity)}: {reason}",
        max(clash.confidence for clash in clashes),
        [story.side(fact) for fact in facts],
        reason.removesuffix(_DIFFERS) if reason.endswith(_DIFFERS) else None,
        list(dict.fromkeys((clash.facts[0].id, clash.facts[1].id) for clash in clashes)),
        max(story.identities.revealed(*clash.about) for clash in clashes),
    )
