"""Who knows what, from what they believe and what they said, heard, read, saw or thought."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from kg.canon.base.terms import terms
from kg.canon.knowledge.sentences import CLEAR_SHARE, SubjectSentence, clear_hits, tellings_of
from kg.canon.knowledge.subject import Subject, subject_of
from kg.canon.knowledge.tracing import traced
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.search import named_in
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Contact, Exposure, Knowledge
from kg.model.bible import Accuracy, Belief, Entity, Named, Position
from kg.model.vocabulary import EntityType, Learned, Origin

_MOST_EXPOSURES = 3
_LEARNED = {Contact.HEARD: Learned.TOLD, Contact.READ: Learned.READ, Contact.SAW: Learned.SAW}
# A sentence shorter than this is quoted with the one before it.
_SHORT_QUOTE = 50


def knows(view_filter: ViewFilter, name: str, about: str) -> Knowledge:
    character, subject = view_filter.cast.find(name), subject_of(view_filter, about)
    tellings = tellings_of(view_filter, subject, character)
    hits = set(clear_hits(view_filter, subject, tellings, by_meaning=True))
    hits.update(traced(view_filter, character, subject, tellings, hits))
    return _knowledge(
        view_filter, character, subject, beliefs_of(view_filter, [character.id], ended=True), hits
    )


def who_knows(view_filter: ViewFilter, about: str) -> list[Knowledge]:
    subject = subject_of(view_filter, about)
    tellings = tellings_of(view_filter, subject, None)
    hits = set(clear_hits(view_filter, subject, tellings, by_meaning=True))
    cast = [entity for entity in view_filter.cast.entities.values() if entity.type is EntityType.CHARACTER]
    # Whoever told one of them, or heard it with them or from them, knows too.
    hits.update([telling for one in cast for telling in traced(view_filter, one, subject, tellings, hits)])
    beliefs = defaultdict(list)
    for belief in beliefs_of(view_filter, (character.id for character in cast), ended=True):
        beliefs[belief.holder.id].append(belief)
    found = (_knowledge(view_filter, one, subject, beliefs[one.id], hits) for one in cast)
    return sorted((one for one in found if one.knows), key=lambda one: _moment(view_filter, one.exposures[0]))


def _knowledge(
    view_filter: ViewFilter,
    character: Entity,
    subject: Subject,
    beliefs: Sequence[Belief],
    hits: Collection[SubjectSentence],
) -> Knowledge:
    who = Named(character.id, character.name)
    apt = [belief for belief in beliefs if _states(view_filter, belief, subject)]
    held = [belief for belief in apt if belief.held]
    # To be wrong about where a thing is is still to know of the thing.
    sound = [belief for belief in held if belief.accuracy is not Accuracy.FALSE or not subject.terms]
    if held and not sound:
        return Knowledge(who, subject.text, False, None, None, None, tuple(map(_believed, held)))
    # What the author says is forgotten is not known from the passages before that.
    forgotten = [
        _order(view_filter, b.until) for b in apt if b.origin is Origin.AUTHOR and not b.held and not sound
    ]
    exposed = (exposure for hit in hits if (exposure := _exposure(view_filter, character, hit)))
    found = [
        *map(_believed, sound),
        *(e for e in exposed if all(_order(view_filter, e.position) > f for f in forgotten)),
    ]
    found.sort(key=lambda exposure: _moment(view_filter, exposure))
    found = list(islice(_distinct(found), _MOST_EXPOSURES))
    if not found:
        return Knowledge(who, subject.text, False, None, None, None, ())
    first = found[0]
    return Knowledge(who, subject.text, True, first.position, first.learned, first.source, tuple(found))


def _states(view_filter: ViewFilter, belief: Belief, subject: Subject) -> bool:
    said = set(terms(subject.stated_in(belief.text)))
    if subject.identity:
        return subject.identity.is_told_by(said)
    if not subject.required <= said or subject.share_in(said) < CLEAR_SHARE:
        return False
    involved = {
        named.id for named in (belief.about, belief.other, *named_in(view_filter, belief.text)) if named
    }
    wanted = {entity.id for entity in subject.entities}
    return (wanted - {belief.holder.id} or wanted) <= involved | (
        {belief.holder.id} if subject.terms else set()
    )


def _believed(belief: Belief) -> Exposure:
    return Exposure(
        Contact.BELIEVED, belief.learned, belief.source, belief.since, belief.evidence, belief.text, belief.id
    )


def _exposure(view_filter: ViewFilter, character: Entity, telling: SubjectSentence) -> Exposure | None:
    contact = telling.contact(view_filter, character)
    passage, (start, end) = telling.passage, telling.span
    if end - start < _SHORT_QUOTE and start < 2 * _SHORT_QUOTE:
        start = 0
    offsets = {"start": passage["start"] + start, "end": passage["start"] + end}
    cited = contact and view_filter.cite(passage | offsets | {"quote": passage["quote"][start:end]})
    if not contact or not cited:
        return None
    told = contact in (Contact.HEARD, Contact.READ)
    speakers = [
        one for one in view_filter.cast.all_named(passage["speakers"]) if told and one.id != character.id
    ]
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


def _order(view_filter: ViewFilter, position: Position | None) -> float:
    return view_filter.outline.by_id[position.scene].world_order if position else -math.inf


def _moment(view_filter: ViewFilter, exposure: Exposure) -> tuple[float, int]:
    return _order(view_filter, exposure.position), exposure.evidence.start if exposure.evidence else 0
