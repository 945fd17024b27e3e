"""Find a book's entities: detect names, decide their types, and merge the names of each entity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from kg.model.reading import Likeness
from kg.reading.book import Book
from kg.reading.cast.aliases import join_aliases
from kg.reading.cast.author_names import AuthorNameFinder
from kg.reading.cast.casing import Capitalisation
from kg.reading.cast.cooccurrence import NameNeighbours
from kg.reading.cast.cues import CHARACTER
from kg.reading.cast.entities import add_entities
from kg.reading.cast.entity_types import decide_types
from kg.reading.cast.gender import CLEAR_LEAD, SLIGHT_LEAD, STRONG_LEAD, decide_gender
from kg.reading.cast.matches import match_people
from kg.reading.cast.name_usage import takes_article
from kg.reading.cast.namesakes import split_namesakes
from kg.reading.cast.occurrence import FoldedName, NameOccurrence, OccurrenceGroup
from kg.reading.cast.person import Person, PossibleMatch
from kg.reading.cast.person_merger import PersonMerger
from kg.reading.cast.repairs import repair
from kg.reading.cast.short_names import join_short_names
from kg.reading.cast.spans import find_spans
from kg.reading.cast.unnamed_characters import find_unnamed_characters

# A word that is in more of the author's names than this is too ambiguous to match any of them.
_MAX_NAMESAKES = 3
_NOT_ENGLISH = "Reading is English only: this text has its structure, names and search, but no facts."


def find_cast(book: Book) -> None:
    """Fill in the book's entities, their name mentions and the likenesses between them."""
    groups = named_groups(book)
    people, neighbours, possible_matches = gather_people(book, groups)
    if book.english:
        possible_matches += list(join_aliases(people, neighbours, possible_matches))
    people = [person for person in people if person.forms]
    for person in people:
        person.gender = person.gender or decide_gender(person.occurrences, SLIGHT_LEAD)
    others = join_short_names(_merged_by_entry(group for group in groups if group.type is not CHARACTER))
    namesakes = list(split_namesakes(people))
    book.likenesses += _likenesses(possible_matches, add_entities(book, [*people, *namesakes, *others]))
    book.cache.note_scenes_changed(book.scenes)


def named_groups(book: Book) -> list[OccurrenceGroup]:
    """One group for each name or recurring description. Also sets `book.english`."""
    casing = Capitalisation(book)
    book.english = casing.english
    if not book.english:
        book.notices.append(_NOT_ENGLISH)
    groups = _name_groups(book, casing)
    return _with_unnamed_characters(book, groups) if book.english else groups


def _name_groups(book: Book, casing: Capitalisation) -> list[OccurrenceGroup]:
    """One group for each name. The author's names win, unless a longer detected name contains them."""
    known = AuthorNameFinder(book.hints.entities, casing)
    forms: dict[FoldedName, list[NameOccurrence]] = defaultdict(list)
    listed: list[NameOccurrence] = []
    for scene in book.scenes:
        hits = list(known.find(scene))
        listed += hits
        hit_at = {index: hit for hit in hits for index in hit.indexes}
        for span in find_spans(book, scene, casing):
            if not hits or all(span.surrounds(hit_at[index]) for index in span.indexes if index in hit_at):
                forms[span.name].append(span)
    repair(forms)
    entered = {hit.name: book.hints.entities[hit.known].type for hit in listed if hit.known is not None}
    groups = [
        OccurrenceGroup(kind, forms[name]) for name, kind in decide_types(forms, casing, entered).items()
    ]
    taken = _covered_tokens(groups)
    entries: dict[tuple[int, FoldedName], OccurrenceGroup] = {}
    for hit in listed:
        if hit.known is not None and hit.position not in taken:
            entry = OccurrenceGroup(book.hints.entities[hit.known].type, known=hit.known)
            entries.setdefault((hit.known, hit.name), entry).occurrences.append(hit)
    return [*entries.values(), *groups]


def _covered_tokens(groups: Iterable[OccurrenceGroup]) -> set[tuple[int, int]]:
    return {(s.scene.index, index) for group in groups for s in group.occurrences for index in s.indexes}


def _with_unnamed_characters(book: Book, groups: list[OccurrenceGroup]) -> list[OccurrenceGroup]:
    """Add the people who have no name. "The doctor" and "the Doctor" are one name."""
    by_name = {(group.type, group.occurrences[0].name): group for group in groups}
    unnamed_characters = []
    for unnamed in find_unnamed_characters(book, _covered_tokens(groups)):
        if named := by_name.get((unnamed.type, unnamed.occurrences[0].name)):
            named.occurrences += unnamed.occurrences
        else:
            unnamed_characters.append(unnamed)
    return groups + unnamed_characters


def gather_people(
    book: Book, groups: list[OccurrenceGroup]
) -> tuple[list[Person], NameNeighbours, list[PossibleMatch]]:
    """Merge the names of each character by spelling and co-occurrence, before the alias model runs."""
    people = [
        Person(
            CHARACTER,
            group.occurrences,
            decide_gender(group.occurrences, STRONG_LEAD),
            group.known,
            forms=[group.occurrences[0].name],
            described=takes_article(group.occurrences),
        )
        for group in groups
        if group.type is CHARACTER
    ]
    people += _unseen_names(book, people)
    neighbours = NameNeighbours({person.forms[0]: person.occurrences for person in people})
    merger = PersonMerger(people, neighbours)
    for person in merger.people:
        person.gender = person.gender or decide_gender(person.occurrences, CLEAR_LEAD)
    possible_matches = merger.possible_matches + match_people(merger.people, neighbours)
    return merger.people, neighbours, possible_matches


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


def _merged_by_entry(groups: Iterable[OccurrenceGroup]) -> list[OccurrenceGroup]:
    joined: dict[object, OccurrenceGroup] = {}
    for group in groups:
        owner = joined.setdefault(group if group.known is None else group.known, group)
        if owner is not group:
            owner.occurrences += group.occurrences
    return list(joined.values())


def _likenesses(possible_matches: list[PossibleMatch], keys: dict[OccurrenceGroup, str]) -> list[Likeness]:
    found: dict[frozenset[Person], Likeness] = {}
    for one, other, score, reason in sorted(possible_matches, key=lambda match: -match.score):
        if one in keys and other in keys and one.is_compatible(other):
            found.setdefault(
                frozenset((one, other)), Likeness(keys[one], keys[other], round(score, 2), reason)
            )
    return list(found.values())
