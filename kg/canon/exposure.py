"""Who knows what, from what they believe and what they said, heard, read, saw or thought."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from kg.canon.beliefs import beliefs_of
from kg.canon.exposure_subject import Subject, subject_of
from kg.canon.exposure_tellings import CLEAR_SHARE, Telling, clear_hits, likeness, tellings_of
from kg.canon.facts import facts_about, importance
from kg.canon.lens import Lens, Vantage, open_lens
from kg.canon.search import named_in
from kg.canon.selection import known_to
from kg.canon.terms import terms
from kg.model.answers import Contact, Exposure, Knowledge
from kg.model.bible import Accuracy, Belief, Entity, Fact, Named, Position
from kg.model.text import sentence
from kg.model.vocabulary import Attribute, Category, EntityType, Learned, Origin

_MOST_EXPOSURES = 3
_LEARNED = {Contact.HEARD: Learned.TOLD, Contact.READ: Learned.READ, Contact.SAW: Learned.SAW}
# Looking back for where someone was told: over how many sentences, and how like their own words one must be.
_LOOK_BACK = 80
_SOURCE_LIKENESS = 0.35
# A sentence shorter than this is quoted with the one before it.
_SHORT_QUOTE = 50
# What anyone who meets a character can see is no secret.
_PLAIN_TO_SEE = (Category.LOOKS, Category.AGE, Category.TRAIT)
_MISTAKEN_WEIGHT = 4.0
_RECENCY_WEIGHT = 2.0


def knows(lens: Lens, name: str, about: str) -> Knowledge:
    character, subject = lens.roster.find(name), subject_of(lens, about)
    tellings = tellings_of(lens, subject, character)
    hits = clear_hits(lens, subject, tellings, by_meaning=True)
    return _knowledge(lens, character, subject, beliefs_of(lens, [character.id], ended=True), tellings, hits)


def who_knows(lens: Lens, about: str) -> list[Knowledge]:
    subject = subject_of(lens, about)
    tellings = tellings_of(lens, subject, None)
    hits = clear_hits(lens, subject, tellings, by_meaning=True)
    cast = [entity for entity in lens.roster.entities.values() if entity.type is EntityType.CHARACTER]
    beliefs = defaultdict(list)
    for belief in beliefs_of(lens, (character.id for character in cast), ended=True):
        beliefs[belief.holder.id].append(belief)
    found = (_knowledge(lens, one, subject, beliefs[one.id], tellings, hits) for one in cast)
    return sorted((one for one in found if one.knows), key=lambda one: _moment(lens, one.exposures[0]))


def _knowledge(
    lens: Lens,
    character: Entity,
    subject: Subject,
    beliefs: Sequence[Belief],
    tellings: Sequence[Telling],
    hits: Sequence[Telling],
) -> Knowledge:
    who = Named(character.id, character.name)
    apt = [belief for belief in beliefs if _states(lens, belief, subject)]
    held = [belief for belief in apt if belief.held]
    # To be wrong about where a thing is is still to know of the thing.
    sound = [belief for belief in held if belief.accuracy is not Accuracy.FALSE or not subject.terms]
    if held and not sound:
        return Knowledge(who, subject.text, False, None, None, None, tuple(map(_believed, held)))
    # What the author says is forgotten is not known from the passages before that.
    forgotten = [_order(lens, b.until) for b in apt if b.origin is Origin.AUTHOR and not b.held and not sound]
    exposed = (exposure for hit in hits if (exposure := _exposure(lens, character, hit)))
    found = [
        *map(_believed, sound),
        *(e for e in exposed if all(_order(lens, e.position) > f for f in forgotten)),
    ]
    found = list(islice(_distinct(sorted(found, key=lambda e: _moment(lens, e))), _MOST_EXPOSURES))
    if not found:
        return Knowledge(who, subject.text, False, None, None, None, ())
    if not forgotten and (source := _source(lens, character, subject, found[0], tellings)):
        found = [source, *found[:-1]] if len(found) == _MOST_EXPOSURES else [source, *found]
    return Knowledge(
        who, subject.text, True, found[0].position, found[0].learned, found[0].source, tuple(found)
    )


def _states(lens: Lens, belief: Belief, subject: Subject) -> bool:
    said = set(terms(subject.stated_in(belief.text)))
    if not subject.required <= said or subject.share_in(said) < CLEAR_SHARE:
        return False
    involved = {named.id for named in (belief.about, belief.other, *named_in(lens, belief.text)) if named}
    wanted = {entity.id for entity in subject.entities}
    return (wanted - {belief.holder.id} or wanted) <= involved | (
        {belief.holder.id} if subject.terms else set()
    )


def _believed(belief: Belief) -> Exposure:
    return Exposure(
        Contact.BELIEVED, belief.learned, belief.source, belief.since, belief.evidence, belief.text, belief.id
    )


def _exposure(lens: Lens, character: Entity, telling: Telling) -> Exposure | None:
    contact = telling.contact(lens, character)
    passage, (start, end) = telling.passage, telling.span
    if end - start < _SHORT_QUOTE and start < 2 * _SHORT_QUOTE:
        start = 0
    offsets = {"start": passage["start"] + start, "end": passage["start"] + end}
    cited = contact and lens.cite(passage | offsets | {"quote": passage["quote"][start:end]})
    if not contact or not cited:
        return None
    told = contact in (Contact.HEARD, Contact.READ)
    speakers = [one for one in lens.roster.all_named(passage["speakers"]) if told and one.id != character.id]
    source = speakers[0] if len(speakers) == 1 else None
    return Exposure(contact, _LEARNED.get(contact, Learned.UNKNOWN), source, cited.position, cited)


def _source(
    lens: Lens, character: Entity, subject: Subject, first: Exposure, tellings: Sequence[Telling]
) -> Exposure | None:
    """One who speaks or thinks of a thing came by it earlier, perhaps in quite other words."""
    if first.learned is not Learned.UNKNOWN or not first.evidence or not subject.terms:
        return None
    earlier = [
        (telling, exposure)
        for telling in tellings
        if (exposure := _exposure(lens, character, telling))
        and exposure.contact in (Contact.HEARD, Contact.READ)
        and _moment(lens, exposure) < _moment(lens, first)
    ][-_LOOK_BACK:]
    scores = likeness(lens, f"{subject.text}. {first.evidence.quote}", [t.stated for t, _ in earlier])
    best = max(range(len(scores)), key=scores.__getitem__, default=None)
    return earlier[best][1] if best is not None and scores[best] >= _SOURCE_LIKENESS else None


def _distinct(exposures: Sequence[Exposure]) -> Iterator[Exposure]:
    """A belief and the passage that it was read from are one exposure."""
    believed = [e.evidence for e in exposures if e.belief and e.evidence]
    for exposure in exposures:
        cited = None if exposure.belief else exposure.evidence
        if not cited or not any(
            b.position == cited.position and b.start < cited.end and cited.start < b.end for b in believed
        ):
            yield exposure


def _order(lens: Lens, position: Position | None) -> float:
    return lens.outline.by_id[position.scene].world_order if position else -math.inf


def _moment(lens: Lens, exposure: Exposure) -> tuple[float, int]:
    return _order(lens, exposure.position), exposure.evidence.start if exposure.evidence else 0


def unknown_to(lens: Lens, name: str, *, limit: int) -> list[Fact]:
    """The reader has only what has been told, so the author's notes never count."""
    member = lens.roster.ref(name).id
    reader = open_lens(lens.store, lens.story, Vantage(lens.stop and lens.stop.id, True, lens.world_time))
    character = reader.roster.find(member or name)
    known = {fact.id for fact in known_to(reader, character.id).facts}
    beliefs = beliefs_of(reader, [character.id])
    mistaken = {belief.fact for belief in beliefs if belief.accuracy is Accuracy.FALSE}
    scenes = {stop.id: n for n, stop in enumerate(reader.stops(), 1)}

    def weight(fact: Fact) -> float:
        recency = scenes.get(fact.since.scene, 0) / len(scenes) if fact.since else 0
        fame = math.log10(1 + reader.roster.entities[fact.entity.id].mentions)
        return importance(fact) + fame + _RECENCY_WEIGHT * recency + _MISTAKEN_WEIGHT * (fact.id in mistaken)

    secrets = [
        fact
        for fact in facts_about(reader, reader.roster.entities)
        if fact.id not in known and _could_be_news(reader, fact, character, mistaken=fact.id in mistaken)
    ]
    secrets.sort(key=weight, reverse=True)
    unheard = (fact for fact in secrets if fact.id in mistaken or not _has_heard(reader, character, fact))
    return list(islice(unheard, max(limit, 0)))


def _could_be_news(lens: Lens, fact: Fact, character: Entity, *, mistaken: bool) -> bool:
    if fact.attribute == Attribute.LOCATION:
        return lens.roster.entities[fact.entity.id].type is not EntityType.CHARACTER
    own = character.id in (fact.entity.id, fact.other and fact.other.id)
    return mistaken or fact.origin is Origin.AUTHOR or not (own or fact.category in _PLAIN_TO_SEE)


def _has_heard(lens: Lens, character: Entity, fact: Fact) -> bool:
    """Whether they came across it somewhere other than where the reader did."""
    entities = tuple(lens.roster.entities[named.id] for named in (fact.entity, fact.other) if named)
    names = terms(" ".join(name for entity in entities for name in (entity.name, *entity.aliases)))
    wanted = tuple(term for term in terms(fact.text) if term not in names)
    subject = Subject(sentence(fact.entity.name, fact.text), entities, wanted, frozenset())
    return bool(clear_hits(lens, subject, tellings_of(lens, subject, character), by_meaning=False))
