"""One who speaks or thinks of a thing came by it earlier, perhaps in quite other words. Find where."""

from collections.abc import Collection, Sequence

from kg.canon.exposure_subject import Subject
from kg.canon.exposure_tellings import CLEAR_SHARE, Telling, likeness, nameless
from kg.canon.lens import Lens
from kg.model.answers import Contact
from kg.model.bible import Entity

# Over how many sentences, and how like the character's own words one must be: in the same chapter, and in an
# earlier one. Of those nearly as like as the best, the first is taken.
_LOOK_BACK = 80
_JUST_TOLD = 0.4
_TOLD_EARLIER = 0.55
_NEARLY = 0.12


def traced(
    lens: Lens, character: Entity, subject: Subject, tellings: Sequence[Telling], hits: Collection[Telling]
) -> tuple[Telling, ...]:
    """Where they were told, and their own words that led there. Nothing, if their first hit needs no source.

    Their words are a lead even if they name nobody ("my brother has fled"), so long as what they had just
    been told does.
    """
    told: list[Telling] = []
    for telling in tellings if subject.terms else ():
        contact = telling.contact(lens, character)
        if contact in (Contact.HEARD, Contact.READ) and _names_all(lens, subject, telling):
            told.append(telling)
        elif contact in (Contact.SAID, Contact.THOUGHT) and (telling in hits or _is_lead(telling)):
            recent = [one for one in told if telling in hits or _same_chapter(lens, one, telling)]
            if source := _source(lens, (character, *subject.entities), telling, recent[-_LOOK_BACK:]):
                return source, telling
        if contact and telling in hits:
            break
    return ()


def _is_lead(telling: Telling) -> bool:
    return not telling.involved and telling.share >= CLEAR_SHARE


def _names_all(lens: Lens, subject: Subject, telling: Telling) -> bool:
    involved = {lens.roster.shown(who) for who in telling.passage["involves"]}
    return all(entity.id in involved for entity in subject.entities)


def _source(lens: Lens, named: Sequence[Entity], lead: Telling, told: Sequence[Telling]) -> Telling | None:
    spoken, *heard = (
        nameless(named, text) for text in (lead.passage["quote"], *(one.stated for one in told))
    )
    alike = {
        one: score
        for one, score in zip(told, likeness(lens, spoken, heard), strict=True)
        if score >= (_JUST_TOLD if _same_chapter(lens, one, lead) else _TOLD_EARLIER)
    }
    return next((one for one, score in alike.items() if score >= max(alike.values()) - _NEARLY), None)


def _same_chapter(lens: Lens, one: Telling, other: Telling) -> bool:
    first, second = (lens.outline.by_id[telling.passage["scene"]].chapter for telling in (one, other))
    return first.id == second.id
