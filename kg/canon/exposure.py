"""Who knows what, from what they believe and what they said, heard, read, saw or thought."""

import math
from collections.abc import Iterator, Sequence

from kg.canon.beliefs import beliefs_of
from kg.canon.exposure_subject import Subject, asserted, subject_of
from kg.canon.facts import facts_about, importance
from kg.canon.lens import Lens
from kg.canon.selection import known_to
from kg.canon.terms import terms
from kg.graph.store import Record
from kg.model.answers import Contact, Exposure, Knowledge
from kg.model.bible import Fact, Named
from kg.model.text import sentence_spans
from kg.model.vocabulary import EntityType, Learned

_MOST_EXPOSURES = 3
_CLEAR_SHARE = 0.6
_LEARNED = {Contact.HEARD: Learned.TOLD, Contact.READ: Learned.READ, Contact.SAW: Learned.SAW}


def knows(lens: Lens, name: str, about: str) -> Knowledge:
    character = lens.roster.find(name)
    return _knowledge(lens, Named(character.id, character.name), subject_of(lens, about))


def who_knows(lens: Lens, about: str) -> list[Knowledge]:
    subject = subject_of(lens, about)
    cast = (Named(e.id, e.name) for e in lens.roster.entities.values() if e.type is EntityType.CHARACTER)
    return [found for one in cast if (found := _knowledge(lens, one, subject)).knows]


def unknown_to(lens: Lens, name: str, *, limit: int) -> list[Fact]:
    character = lens.roster.find(name).id
    known = {fact.id for fact in known_to(lens, character).facts}
    facts = [
        f for f in facts_about(lens, lens.roster.entities) if f.id not in known and f.entity.id != character
    ]
    facts.sort(key=lambda f: -importance(f) - math.log10(1 + lens.roster.entities[f.entity.id].mentions))
    return facts[:limit]


def _knowledge(lens: Lens, character: Named, subject: Subject) -> Knowledge:
    holders = lens.roster.ids([character.id])
    entities = [lens.roster.ids([entity.id]) for entity in subject.entities]
    rows = lens.read("knowledge/encounters", holders=holders, entities=entities, terms=subject.terms)
    found = [
        Exposure(Contact.BELIEVED, b.learned, b.source, b.since, b.evidence, b.text, b.id)
        for b in beliefs_of(lens, [character.id])
        if subject.share_in(terms(b.text)) >= _CLEAR_SHARE and all(e.name in b.text for e in subject.entities)
    ]
    found += [one for row in rows for one in _exposures(lens, row["passage"], holders, subject)]
    if not found:
        return Knowledge(character, subject.text, False, None, None, None, ())
    first = found[0]
    return Knowledge(
        character,
        subject.text,
        True,
        first.position,
        first.learned,
        first.source,
        tuple(found[:_MOST_EXPOSURES]),
    )


def _exposures(lens: Lens, passage: Record, holders: Sequence[str], subject: Subject) -> Iterator[Exposure]:
    quote = passage["quote"]
    stated = " ".join(asserted(quote[a:b]) for a, b in sentence_spans(quote, (0, len(quote))))
    parts = {"speakers": Contact.SAID, "audience": Contact.HEARD, "insiders": Contact.THOUGHT}
    contact = next((c for part, c in parts.items() if set(holders) & set(passage[part])), None)
    if contact and subject.share_in(terms(stated)) >= _CLEAR_SHARE and (cited := lens.cite(passage)):
        yield Exposure(contact, _LEARNED.get(contact, Learned.UNKNOWN), None, cited.position, cited)
