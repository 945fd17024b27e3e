"""Find the named parent whom a story also calls "Mom" or "Pa"."""

from collections import defaultdict
from collections.abc import Iterator

from kg.model.reading import MentionKind, ReadEntity
from kg.reading.book import Book
from kg.reading.claims.family import MIN_TIE_CHANCE, FamilyTree
from kg.reading.claims.kinship import PARENT, gender_of, role_of


def parents_called_by_kin_word(book: Book, family: FamilyTree) -> Iterator[tuple[str, str]]:
    """Pairs of "Mom" and the one other woman who is the mother of the same children."""
    children: dict[str, set[str]] = defaultdict(set)
    for tie, chance in family.chances.items():
        for side in (tie, tie.converse):
            if side.role == PARENT and chance >= MIN_TIE_CHANCE:
                children[side.relative].add(side.owner)
    joined: set[str] = set()
    for key in children:
        if not (gender := _gender_of_kin_word(book.entities[key])):
            continue
        others = [
            other
            for other in children
            if other != key
            and other not in joined
            and book.entities[other].gender == gender
            and children[other] & children[key]
        ]
        named = [other for other in others if not _gender_of_kin_word(book.entities[other])] or others
        if len(named) == 1 and not _appear_together(book, key, named[0]):
            joined.add(key)
            yield key, named[0]


def _gender_of_kin_word(entity: ReadEntity) -> str | None:
    """None unless every name of the entity is a word for a parent, and the author did not enter it."""
    words = [name.lower() for name in entity.names]
    is_kin_word = entity.known is None and all(role_of(word) == PARENT for word in words)
    return gender_of(words[0]) if is_kin_word else None


def _appear_together(book: Book, one: str, other: str) -> bool:
    """Whether one talks to the other, or one voice names both in a sentence."""
    for scene in book.scenes:
        named: dict[tuple[int, int | None], set[str]] = defaultdict(set)
        for index, mention in scene.mention_at.items():
            if mention.kind is MentionKind.NAME and mention.entity in (one, other):
                span = scene.speech_at.get(index)
                named[scene.parsed.tokens[index].sentence.start, span].add(mention.entity)
        exchanges = ({line.speaker, line.addressee} for line in scene.found.speech)
        if {one, other} in (*named.values(), *exchanges):
            return True
    return False
