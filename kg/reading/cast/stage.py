"""The steps from parsed scenes to entities."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from kg.model.reading import Likeness
from kg.reading.book import Book
from kg.reading.cast.aliases import join_aliases
from kg.reading.cast.casing import Casing
from kg.reading.cast.company import NameNeighbours
from kg.reading.cast.cues import CHARACTER
from kg.reading.cast.entries import enter
from kg.reading.cast.form import takes_article
from kg.reading.cast.gender import FIRM, LIKELY, PROBABLE, decide_gender
from kg.reading.cast.kinds import decide_types
from kg.reading.cast.known import KnownNames
from kg.reading.cast.likeness import settle_likenesses
from kg.reading.cast.namesakes import part_namesakes
from kg.reading.cast.people import PersonMerger
from kg.reading.cast.person import Doubt, Person
from kg.reading.cast.places import join_short_names
from kg.reading.cast.regulars import find_regulars
from kg.reading.cast.repairs import repair
from kg.reading.cast.sighting import FoldedName, Group, NameOccurrence
from kg.reading.cast.spans import find_spans

# A word that more of the author's entries share than this points to none of them.
_MAX_NAMESAKES = 3
_NOT_ENGLISH = "Reading is English only: this text has its structure, names and search, but no facts."


def find_cast(book: Book) -> None:
    """Fill in the book's entities, their name mentions and the likenesses between them."""
    groups = named_groups(book)
    people, company, doubts = gather_people(book, groups)
    if book.english:
        doubts += list(join_aliases(people, company, doubts))
    people = [person for person in people if person.forms]
    for person in people:
        person.gender = person.gender or decide_gender(person.sightings, LIKELY)
    others = join_short_names(_by_entry(group for group in groups if group.type is not CHARACTER))
    namesakes = list(part_namesakes(people))
    book.likenesses += _likenesses(doubts, enter(book, [*people, *namesakes, *others]))


def named_groups(book: Book) -> list[Group]:
    """One group for each name or regular description. It also notes whether the book is in English."""
    casing = Casing(book)
    book.english = casing.english
    if not book.english:
        book.notices.append(_NOT_ENGLISH)
    groups = _named(book, casing)
    return _with_regulars(book, groups) if book.english else groups


def _named(book: Book, casing: Casing) -> list[Group]:
    """One group for each name. An author's name gives way only to a longer name around it."""
    known = KnownNames(book.hints.entities, casing)
    forms: dict[FoldedName, list[NameOccurrence]] = defaultdict(list)
    listed: list[NameOccurrence] = []
    for scene in book.scenes:
        hits = list(known.find(scene))
        listed += hits
        hit_at = {index: hit for hit in hits for index in hit.indexes}
        for span in find_spans(scene, casing):
            if all(span.surrounds(hit_at[index]) for index in span.indexes if index in hit_at):
                forms[span.name].append(span)
    repair(forms)
    entered = {hit.name: book.hints.entities[hit.known].type for hit in listed if hit.known is not None}
    groups = [Group(kind, forms[name]) for name, kind in decide_types(forms, casing, entered).items()]
    taken = _taken(groups)
    entries: dict[tuple[int, FoldedName], Group] = {}
    for hit in listed:
        if hit.known is not None and hit.position not in taken:
            entry = Group(book.hints.entities[hit.known].type, known=hit.known)
            entries.setdefault((hit.known, hit.name), entry).sightings.append(hit)
    return [*entries.values(), *groups]


def _taken(groups: Iterable[Group]) -> set[tuple[int, int]]:
    return {(s.scene.index, index) for group in groups for s in group.sightings for index in s.indexes}


def _with_regulars(book: Book, groups: list[Group]) -> list[Group]:
    """Add the people who have no name. "The doctor" and "the Doctor" are one name."""
    by_name = {(group.type, group.sightings[0].name): group for group in groups}
    regulars = []
    for regular in find_regulars(book, _taken(groups)):
        if named := by_name.get((regular.type, regular.sightings[0].name)):
            named.sightings += regular.sightings
        else:
            regulars.append(regular)
    return groups + regulars


def gather_people(book: Book, groups: list[Group]) -> tuple[list[Person], NameNeighbours, list[Doubt]]:
    """Join the names that are one person's by their form."""
    people = [
        Person(
            CHARACTER,
            group.sightings,
            decide_gender(group.sightings, FIRM),
            group.known,
            forms=[group.sightings[0].name],
            described=takes_article(group.sightings),
        )
        for group in groups
        if group.type is CHARACTER
    ]
    people += _unseen_names(book, people)
    company = NameNeighbours({person.forms[0]: person.sightings for person in people})
    roster = PersonMerger(people, company)
    for person in roster.people:
        person.gender = person.gender or decide_gender(person.sightings, PROBABLE)
    doubts = roster.doubts + settle_likenesses(roster.people, company)
    return roster.people, company, doubts


def _unseen_names(book: Book, people: list[Person]) -> Iterator[Person]:
    """The author's "Mary Ash" may be the text's "Mary", though the text never has her name in full."""
    seen = {person.forms[0] for person in people}
    words = {word for name in seen for word in name.words}
    unseen = {
        name: index
        for index, entry in enumerate(book.hints.entities)
        for name in map(FoldedName.of, entry.names if entry.type is CHARACTER else ())
        if name not in seen
    }
    bearers = Counter(word for name in unseen for word in name.words if word in words)
    for name, index in unseen.items():
        if any(0 < bearers[word] <= _MAX_NAMESAKES for word in name.words):
            yield Person(CHARACTER, gender=name.gender, known=index, forms=[name])


def _by_entry(groups: Iterable[Group]) -> list[Group]:
    joined: dict[object, Group] = {}
    for group in groups:
        owner = joined.setdefault(group if group.known is None else group.known, group)
        if owner is not group:
            owner.sightings += group.sightings
    return list(joined.values())


def _likenesses(doubts: list[Doubt], keys: dict[Group, str]) -> list[Likeness]:
    found: dict[frozenset[Person], Likeness] = {}
    for one, other, score, reason in sorted(doubts, key=lambda doubt: -doubt.score):
        if one in keys and other in keys and one.admits(other):
            found.setdefault(
                frozenset((one, other)), Likeness(keys[one], keys[other], round(score, 2), reason)
            )
    return list(found.values())
