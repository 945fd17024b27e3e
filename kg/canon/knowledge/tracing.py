"""One who speaks or thinks of a thing came by it earlier, perhaps in quite other words. Find where."""

from collections.abc import Collection, Sequence

from kg.canon.knowledge.sentences import CLEAR_SHARE, SubjectSentence, likeness, nameless
from kg.canon.knowledge.subject import Subject
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Contact
from kg.model.bible import Entity

# Over how many sentences, and how like the character's own words one must be: in the same chapter, and in an
# earlier one. Of those nearly as like as the best, the first is taken.
_LOOK_BACK = 80
_JUST_TOLD = 0.4
_TOLD_EARLIER = 0.55
_NEARLY = 0.12


def traced(
    view_filter: ViewFilter,
    character: Entity,
    subject: Subject,
    tellings: Sequence[SubjectSentence],
    hits: Collection[SubjectSentence],
) -> tuple[SubjectSentence, ...]:
    """Where they were told, and their own words that led there. Nothing, if their first hit needs no source.

    Their words are a lead even if they name nobody ("my brother has fled"), so long as what they had just
    been told does.
    """
    told: list[SubjectSentence] = []
    for telling in tellings if subject.terms else ():
        contact = telling.contact(view_filter, character)
        if contact in (Contact.HEARD, Contact.READ) and _names_all(view_filter, subject, telling):
            told.append(telling)
        elif contact in (Contact.SAID, Contact.THOUGHT) and (telling in hits or _is_lead(telling)):
            recent = [one for one in told if telling in hits or _same_chapter(view_filter, one, telling)]
            if source := _source(view_filter, (character, *subject.entities), telling, recent[-_LOOK_BACK:]):
                return source, telling
        if contact and telling in hits:
            break
    return ()


def _is_lead(telling: SubjectSentence) -> bool:
    return not telling.involved and telling.share >= CLEAR_SHARE


def _names_all(view_filter: ViewFilter, subject: Subject, telling: SubjectSentence) -> bool:
    involved = {view_filter.cast.shown(who) for who in telling.passage["involves"]}
    return all(entity.id in involved for entity in subject.entities)


def _source(
    view_filter: ViewFilter, named: Sequence[Entity], lead: SubjectSentence, told: Sequence[SubjectSentence]
) -> SubjectSentence | None:
    spoken, *heard = (
        nameless(named, text) for text in (lead.passage["quote"], *(one.stated for one in told))
    )
    alike = {
        one: score
        for one, score in zip(told, likeness(view_filter, spoken, heard), strict=True)
        if score >= (_JUST_TOLD if _same_chapter(view_filter, one, lead) else _TOLD_EARLIER)
    }
    return next((one for one, score in alike.items() if score >= max(alike.values()) - _NEARLY), None)


def _same_chapter(view_filter: ViewFilter, one: SubjectSentence, other: SubjectSentence) -> bool:
    first, second = (view_filter.outline.by_id[telling.passage["scene"]].chapter for telling in (one, other))
    return first.id == second.id
