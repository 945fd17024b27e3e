"""Add groups of name occurrences to the book, as entities and mentions."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

from kg.model.names import FEMALE, GIVEN_NAMES, PARTICLES, is_listed_pet_name
from kg.model.reading import MentionKind, ReadEntity, ReadMention
from kg.model.vocabulary import EntityType
from kg.reading.book import Book
from kg.reading.cast import lexicon
from kg.reading.cast.occurrence import FoldedName, OccurrenceGroup
from kg.reading.cast.person import MARRIED_TITLES
from kg.reading.cast.spelling import without_post

# A character's main name is never more than this many times rarer than their commonest name.
_MAX_RARITY_OF_MAIN_NAME = 15
_KEPT_TITLES = ("sir", "lady", "lord")


def add_entities(book: Book, groups: Iterable[OccurrenceGroup]) -> dict[OccurrenceGroup, str]:
    """Add the groups to the book, the most mentioned first, and return the key of each."""
    keys: dict[OccurrenceGroup, str] = {}
    for group in sorted(groups, key=lambda group: -len(group.occurrences)):
        if all(occurrence.is_description for occurrence in group.occurrences):
            continue
        names = _names(group)
        # By name and not by rank, so that an edit leaves the other entities' keys as they were.
        numbered = (f"{group.type} {names[0]} {number}" for number in count(1))
        keys[group] = key = next(key for key in numbered if key not in book.entities)
        book.entities[key] = ReadEntity(key, group.type, names, group.gender, group.known)
        for occurrence in group.occurrences:
            kind, name = (
                (MentionKind.DESCRIPTION, None)
                if occurrence.is_description
                else (MentionKind.NAME, occurrence.text)
            )
            mention = ReadMention(key, occurrence.first.start, occurrence.end, kind, name)
            occurrence.scene.add_mention(mention, occurrence.first.index, occurrence.last.index)
    for scene in book.scenes:
        scene.found.mentions.sort(key=lambda mention: mention.start)
    return keys


def _names(group: OccurrenceGroup) -> list[str]:
    """Every name of the group, with the best one to display first."""
    counts = Counter(occurrence.text for occurrence in group.occurrences if not occurrence.is_description)
    names = [text for text, _ in counts.most_common()]
    if group.type is EntityType.CHARACTER:
        proper = [text for text in names if not text.islower()] or names
        commonest = FoldedName.of(proper[0])
        usual = [text for text in proper if counts[text] * _MAX_RARITY_OF_MAIN_NAME >= counts[proper[0]]]
        options = [text for text in usual if not _is_pet_form(text, counts)] or usual
        best = max(
            options,
            key=lambda text: (_main_name_rank(FoldedName.of(text), counts[text], commonest), counts[text]),
        )
        names = list(dict.fromkeys([*names, *map(_without_title, names)]))
        best = _without_title(best) if FoldedName.of(best).title not in _KEPT_TITLES else best
        # The full stop of "said Q." belongs to the sentence, if the book also has plain "Q".
        best = best.removesuffix(".") if best.removesuffix(".") in names else best
    else:
        best = max(names, key=lambda text: (counts[text] * 10 >= counts[names[0]], len(text.split())))
    return [best, *(text for text in names if text != best)]


def _without_title(text: str) -> str:
    """ "Inspector Ann Vale" is also "Ann Vale", but "Mrs. John Vale" is not John Vale."""
    name = FoldedName.of(text)
    words = without_post(name.words)
    rest = text.split()[-len(words) :]
    if len(words) < 2 or not (rest[0].istitle() and rest[0].isalpha()):
        return text
    is_husbands = (
        name.gender == FEMALE and name.title in MARRIED_TITLES and GIVEN_NAMES.get(name.words[0]) != FEMALE
    )
    return text if is_husbands or name.words[0] in PARTICLES else " ".join(rest)


def _is_pet_form(text: str, counts: Counter[str]) -> bool:
    """Whether it is like "Tom Ash" for someone who is also "Thomas Ash" and is never just "Tom"."""
    words = FoldedName.of(text).words
    others = [FoldedName.of(other).words for other in counts] if len(words) > 1 else []
    return words[:1] not in others and any(
        other[1:] == words[1:] and is_listed_pet_name(words[0], other[0]) for other in others
    )


def _main_name_rank(name: FoldedName, count: int, commonest: FoldedName) -> tuple[bool, bool, bool, bool]:
    """Prefer a given name with a surname, built on the name that the book uses most."""
    is_full = sum(len(word) > 1 for word in name.words) > 1 and not name.words[0].startswith("l'")
    is_numbered = name != commonest and not lexicon.NUMBERS.isdisjoint(name.words)
    if is_full and (is_numbered or (count == 1 and _is_one_off_nickname(name, commonest))):
        return False, False, False, False
    builds_on = set(commonest.words) <= set(name.words)
    keeps_title = bool(name.title) == (not is_full) or name.title in _KEPT_TITLES
    return bool(name.words), builds_on, is_full, keeps_title and (is_full or name == commonest)


def _is_one_off_nickname(name: FoldedName, commonest: FoldedName) -> bool:
    """Whether it is like a single "Lucky Ash" or "Ash the Bold" among many uses of "Ash"."""
    first = without_post(name.words)[0]
    is_everyday = first not in commonest.words and first not in GIVEN_NAMES and lexicon.in_dictionary(first)
    return name != commonest and not name.title and (is_everyday or "the" in name.words)
