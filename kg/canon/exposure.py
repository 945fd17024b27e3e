"""Who knows what, from what they believe and what they said, heard, read, saw or thought."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from kg.canon.beliefs import beliefs_of
from kg.canon.exposure_subject import Subject, subject_of
from kg.canon.exposure_tellings import CLEAR_SHARE, Telling, clear_hits, tellings_of
from kg.canon.exposure_tracing import traced
from kg.canon.lens import Lens
from kg.canon.search import named_in
from kg.canon.terms import terms
from kg.model.answers import Contact, Exposure, Knowledge
from kg.model.bible import Accuracy, Belief, Entity, Named, Position
from kg.model.vocabulary import EntityType, Learned, Origin

_MOST_EXPOSURES = 3
_LEARNED = {Contact.HEARD: Learned.TOLD, Contact.READ: Learned.READ, Contact.SAW: Learned.SAW}
# A sentence shorter than this is quoted with the one before it.
_SHORT_QUOTE = 50


def knows(lens: Lens, name: str, about: str) -> Knowledge:
    character, subject = lens.roster.find(name), subject_of(lens, about)
    tellings = tellings_of(lens, subject, character)
    hits = set(clear_hits(lens, subject, tellings, by_meaning=True))
    hits.update(traced(lens, character, subject, tellings, hits))
    return _knowledge(lens, character, subject, beliefs_of(lens, [character.id], ended=True), hits)


def who_knows(lens: Lens, about: str) -> list[Knowledge]:
    subject = subject_of(lens, about)
    tellings = tellings_of(lens, subject, None)
    hits = set(clear_hits(lens, subject, tellings, by_meaning=True))
    cast = [entity for entity in lens.roster.entities.values() if entity.type is EntityType.CHARACTER]
    # Whoever told one of them, or heard it with them or from them, knows too.
    hits.update([telling for one in cast for telling in traced(lens, one, subject, tellings, hits)])
    beliefs = defaultdict(list)
    for belief in beliefs_of(lens, (character.id for character in cast), ended=True):
        beliefs[belief.holder.id].append(belief)
    found = (_knowledge(lens, one, subject, beliefs[one.id], hits) for one in cast)
    return sorted((one for one in found if one.knows), key=lambda one: _moment(lens, one.exposures[0]))


def _knowledge(
    lens: Lens,
    character: Entity,
    subject: Subject,
    beliefs: Sequence[Belief],
    hits: Collection[Telling],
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
    found.sort(key=lambda exposure: _moment(lens, exposure))
    found = list(islice(_distinct(found), _MOST_EXPOSURES))
    if not found:
        return Knowledge(who, subject.text, False, None, None, None, ())
    first = found[0]
    return Knowledge(who, subject.text, True, first.position, first.learned, first.source, tuple(found))


def _states(lens: Lens, belief: Belief, subject: Subject) -> bool:
    said = set(terms(subject.stated_in(belief.text)))
    if subject.identity:
        return subject.identity.is_told_by(said)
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
