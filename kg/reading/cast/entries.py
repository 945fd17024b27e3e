"""Write groups of sightings into the book, as entities and mentions."""

from collections import Counter
from collections.abc import Iterable

from kg.model.names import FEMALE, GIVEN_NAMES, PARTICLES, is_listed_pet_name
from kg.model.reading import MentionKind, ReadEntity, ReadMention
from kg.model.vocabulary import EntityType
from kg.reading.book import Book
from kg.reading.cast import lexicon
from kg.reading.cast.person import WIFELY_TITLES
from kg.reading.cast.sighting import FoldedName, Group

# A character is not listed under a name that is this many times rarer than their commonest.
_RARER = 15
_KEPT_TITLES = ("sir", "lady", "lord")


def enter(book: Book, groups: Iterable[Group]) -> dict[Group, str]:
    """Add the groups to the book, the most mentioned first, and return the key of each."""
    keys: dict[Group, str] = {}
    for group in sorted(groups, key=lambda group: -len(group.sightings)):
        if all(sighting.is_description for sighting in group.sightings):
            continue
        keys[group] = key = f"e{len(book.entities) + 1}"
        book.entities[key] = ReadEntity(key, group.type, _names(group), group.gender, group.known)
        for sighting in group.sightings:
            kind, name = (
                (MentionKind.DESCRIPTION, None)
                if sighting.is_description
                else (MentionKind.NAME, sighting.text)
            )
            mention = ReadMention(key, sighting.first.start, sighting.end, kind, name)
            sighting.scene.add_mention(mention, sighting.first.index, sighting.last.index)
    for scene in book.scenes:
        scene.found.mentions.sort(key=lambda mention: mention.start)
    return keys


def _names(group: Group) -> list[str]:
    counts = Counter(sighting.text for sighting in group.sightings if not sighting.is_description)
    names = [text for text, _ in counts.most_common()]
    if group.type is EntityType.CHARACTER:
        proper = [text for text in names if not text.islower()] or names
        commonest = FoldedName.of(proper[0])
        usual = [text for text in proper if counts[text] * _RARER >= counts[proper[0]]]
        options = [text for text in usual if not _is_familiar(text, counts)] or usual
        best = max(
            options, key=lambda text: (_fitness(FoldedName.of(text), counts[text], commonest), counts[text])
        )
        names = list(dict.fromkeys([*names, *map(_untitled, names)]))
        best = _untitled(best) if FoldedName.of(best).title not in _KEPT_TITLES else best
        # The full stop of "said Q." belongs to the sentence, if the book also has plain "Q".
        best = best.removesuffix(".") if best.removesuffix(".") in names else best
    else:
        best = max(names, key=lambda text: (counts[text] * 10 >= counts[names[0]], len(text.split())))
    return [best, *(text for text in names if text != best)]


def _untitled(text: str) -> str:
    """ "Inspector Ann Vale" is also "Ann Vale", but "Mrs. John Vale" is not John Vale."""
    name = FoldedName.of(text)
    rest = text.split()[-len(name.words) :]
    if not name.title or len(name.words) < 2 or not (rest[0].istitle() and rest[0].isalpha()):
        return text
    is_husbands = (
        name.gender == FEMALE and name.title in WIFELY_TITLES and GIVEN_NAMES.get(name.words[0]) != FEMALE
    )
    return text if is_husbands or name.words[0] in PARTICLES else " ".join(rest)


def _is_familiar(text: str, counts: Counter[str]) -> bool:
    """ "Tom Ash", of one who is also "Thomas Ash" and is never plain "Tom"."""
    words = FoldedName.of(text).words
    others = [FoldedName.of(other).words for other in counts] if len(words) > 1 else []
    return words[:1] not in others and any(
        other[1:] == words[1:] and is_listed_pet_name(words[0], other[0]) for other in others
    )


def _fitness(name: FoldedName, count: int, commonest: FoldedName) -> tuple[bool, bool, bool, bool]:
    """Prefer a given name with a surname, built on the name that the book uses most."""
    is_full = sum(len(word) > 1 for word in name.words) > 1 and not name.words[0].startswith("l'")
    is_numbered = name != commonest and not lexicon.NUMBERS.isdisjoint(name.words)
    if is_full and (is_numbered or (count == 1 and _is_play_on_words(name, commonest))):
        return False, False, False, False
    builds_on = set(commonest.words) <= set(name.words)
    keeps_title = bool(name.title) == (not is_full) or name.title in _KEPT_TITLES
    return bool(name.words), builds_on, is_full, keeps_title and (is_full or name == commonest)


def _is_play_on_words(name: FoldedName, commonest: FoldedName) -> bool:
    """As one "Lucky Ash" or "Ash the Bold" among a hundred "Ash"."""
    first = name.words[0]
    is_everyday = first not in commonest.words and first not in GIVEN_NAMES and lexicon.in_dictionary(first)
    return name != commonest and not name.title and (is_everyday or "the" in name.words)
