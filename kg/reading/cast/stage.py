"""The steps from parsed scenes to entities."""

from collections import defaultdict

from kg.reading.book import Book
from kg.reading.cast.casing import Casing
from kg.reading.cast.cues import CHARACTER
from kg.reading.cast.entries import enter
from kg.reading.cast.kinds import decide_gender, decide_types
from kg.reading.cast.known import KnownNames
from kg.reading.cast.people import join_people
from kg.reading.cast.sighting import Group, Name, Sighting
from kg.reading.cast.spans import find_spans
from kg.reading.cast.things import find_things

_NOT_ENGLISH = "Reading is English only: this text has its structure, names and search, but no facts."


def find_cast(book: Book) -> None:
    """Fill in the book's entities, their name mentions and the likenesses between them."""
    casing = Casing(book)
    book.english = casing.english
    if not book.english:
        book.notices.append(_NOT_ENGLISH)
    known = KnownNames(book.hints.entities, casing)
    entries: dict[int, Group] = {}
    forms: dict[Name, list[Sighting]] = defaultdict(list)
    taken: list[set[int]] = []
    for scene in book.scenes:
        taken.append(set())
        for sighting in known.find(scene):
            assert sighting.known is not None
            kind = book.hints.entities[sighting.known].type
            entries.setdefault(sighting.known, Group(kind, known=sighting.known)).sightings.append(sighting)
            taken[-1].update(range(sighting.first.index, sighting.last.index + 1))
        for sighting in find_spans(scene, casing, taken[-1]):
            forms[sighting.name].append(sighting)
    types = decide_types(forms, casing)
    groups = join_people({name: forms[name] for name in types if types[name] is CHARACTER})
    groups += [Group(kind, forms[name]) for name, kind in types.items() if kind is not CHARACTER]
    groups += entries.values()
    if book.english:
        groups += find_things(book, taken)
    for group in groups:
        if group.type is CHARACTER:
            group.gender = group.gender or decide_gender(group.sightings)
    enter(book, groups)
