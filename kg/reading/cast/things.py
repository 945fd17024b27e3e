"""Find the objects and places that matter though they have no capital, and what "it" and "the ship" mean.

This runs once the people are resolved, since a thing's owner tells it from others of its kind.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.model.reading import MentionKind, ReadMention
from kg.model.vocabulary import EntityType
from kg.reading.book import Book, BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.cues import CHARACTER, ITEM, LOCATION
from kg.reading.cast.entities import add_entities
from kg.reading.cast.nouns import common_nouns, min_noun_uses, type_chance
from kg.reading.cast.occurrence import FoldedName, NameOccurrence, OccurrenceGroup
from kg.reading.encoder.marks import Choices
from kg.reading.encoder.scheme import ChangeKind
from kg.reading.told_names import ToldNames

# This much of the network's chance counts as one significant use of a noun.
_CHANCE_PER_USE = 0.4
_MIN_MEAN_CHANCE = 0.08
_MIN_DEFINITE_RATIO = 2.5
_SURE = 0.6
_LIKELY = 0.5
# A story whose `min_uses` reaches this is long enough to have many different rooms and letters.
_LONG_STORY_MIN_USES = 2


def find_things(book: Book) -> None:
    for scene in book.scenes:
        _resolve_references(book, scene, pronouns=False)
    taken = {(scene.index, index) for scene in book.scenes for index in scene.mention_at}
    named = {
        (entity.type, FoldedName.of(name)): entity
        for entity in book.entities.values()
        for name in entity.names
    }
    min_uses, names, groups = min_noun_uses(book), ToldNames(book), []
    for name, occurrences in _with_short_forms(common_nouns(book, taken), min_uses).items():
        if (kind := _type(occurrences, min_uses)) is None:
            continue
        # "The guild" is the Guild, and "the amulet" the only Amber Amulet.
        ending = {
            e.key: e for (_, long), e in named.items() if long.words[-1:] == name.words and e.type is ITEM
        }
        if entity := named.get((kind, name)) or (kind is ITEM and len(ending) == 1 and ending.popitem()[1]):
            for occurrence in occurrences:
                mention = ReadMention(
                    entity.key, occurrence.first.start, occurrence.end, MentionKind.DESCRIPTION
                )
                occurrence.scene.add_mention(mention, occurrence.first.index, occurrence.last.index)
            continue
        variants = _by_colour(occurrences) if min_uses < _LONG_STORY_MIN_USES else [occurrences]
        parts = [part for variant in variants for part in _by_owner(variant, names)]
        groups += [
            OccurrenceGroup(kind, part) for part in parts if len(parts) == 1 or _type(part, min_uses / 2)
        ]
    add_entities(book, groups)
    for scene in book.scenes:
        _resolve_references(book, scene, pronouns=True)


def _with_short_forms(
    nouns: dict[FoldedName, list[NameOccurrence]], min_uses: float
) -> dict[FoldedName, list[NameOccurrence]]:
    """In a short story, "the staff" is the one "oak staff"."""
    longer = defaultdict(list)
    for name in nouns if min_uses < _LONG_STORY_MIN_USES else ():
        if len(name.words) > 1:
            longer[FoldedName("", name.words[-1:])].append(name)
    for short, (long, *others) in longer.items():
        if short in nouns and not others and _type(nouns[long], min_uses) is ITEM:
            nouns[long] = sorted(nouns[long] + nouns.pop(short), key=lambda occurrence: occurrence.position)
    return nouns


def _type(occurrences: Sequence[NameOccurrence], min_uses: float) -> EntityType | None:
    if len(occurrences) < min_uses:
        return None
    weights = {
        kind: sum(type_chance(occurrence, kind) for occurrence in occurrences)
        for kind in (ITEM, LOCATION, CHARACTER)
    }
    kind = max(weights, key=weights.__getitem__)
    if kind is CHARACTER or weights[kind] < max(
        _CHANCE_PER_USE * min_uses, _MIN_MEAN_CHANCE * len(occurrences)
    ):
        return None
    if min_uses < _LONG_STORY_MIN_USES:
        return kind
    # A noun that is often indefinite ("a letter") refers to many things, not to one.
    indefinite = sum(occurrence.before() in ("a", "an") for occurrence in occurrences)
    is_one = len(occurrences) - indefinite >= _MIN_DEFINITE_RATIO * indefinite
    is_anywhere = occurrences[0].text in lexicon.ANYWHERE
    return kind if is_one and not is_anywhere else None


def _by_colour(occurrences: list[NameOccurrence]) -> list[list[NameOccurrence]]:
    """Keep "the red box" from "the blue box". "The box" is the one last named."""
    if len({occurrence.before() for occurrence in occurrences} & lexicon.COLOURS) < 2:
        return [occurrences]
    variants: dict[str, list[NameOccurrence]] = defaultdict(list)
    colour = next(occurrence.before() for occurrence in occurrences if occurrence.before() in lexicon.COLOURS)
    for occurrence in occurrences:
        if occurrence.before() in lexicon.COLOURS:
            colour = occurrence.before()
            occurrence.first = occurrence.scene.parsed.tokens[occurrence.first.index - 1]
            occurrence.text = f"{colour} {occurrence.text}"
        variants[colour].append(occurrence)
    return list(variants.values())


def _by_owner(occurrences: list[NameOccurrence], names: ToldNames) -> Iterator[list[NameOccurrence]]:
    """Split Ash's sword from Birch's, unless it changed hands. "The sword" is the scene's last one."""
    owners = [_owner(occurrence) for occurrence in occurrences]
    receivers = {_receiver(occurrence) for occurrence in occurrences}
    if receivers.issuperset(list(dict.fromkeys(filter(None, owners)))[1:]):
        yield occurrences
        return
    parts: dict[str, list[NameOccurrence]] = defaultdict(list)
    titles: dict[str, str] = {}
    last: tuple[BookScene, str] | None = None
    for occurrence, owner in zip(occurrences, owners, strict=True):
        if owner and (name := titles.get(owner) or names.name(owner, occurrence.scene, occurrence.last)):
            titles[owner], last = name, (occurrence.scene, owner)
            parts[owner].append(replace(occurrence, text=f"{name}'s {occurrence.text}"))
        elif last and last[0] is occurrence.scene and occurrence.before() == "the":
            parts[last[1]].append(replace(occurrence, is_description=True))
    yield from parts.values()


def _owner(occurrence: NameOccurrence) -> str | None:
    possessor = occurrence.last.child("poss")
    mention = occurrence.scene.mention_at.get(possessor.index) if possessor else None
    return mention.entity if mention else None


def _receiver(occurrence: NameOccurrence) -> str | None:
    """Who receives the thing here, unless this occurrence already names them as its owner."""
    scene, index = occurrence.scene, occurrence.last.index
    for mark in scene.marks.statements if index in scene.marks.nouns else ():
        if mark.change is ChangeKind.HOLDS and mark.chance >= _LIKELY and mark.subject[0][0] == index:
            holder = scene.mention_at.get(mark.other[0][0])
            return holder.entity if holder and holder.entity != _owner(occurrence) else None
    return None


def _resolve_references(book: Book, scene: BookScene, *, pronouns: bool) -> None:
    for index, choices in scene.marks.antecedents.items():
        token = scene.parsed.tokens[index]
        if index in scene.referent_chances or index in scene.mention_at or (token.pos == "PRON") != pronouns:
            continue
        if not pronouns and sum(scene.marks.nouns.get(index, ())) < _LIKELY:
            continue
        chances = _things_pointed_at(book, scene, choices)
        thing = max(chances, key=chances.__getitem__, default=None)
        if thing and chances[thing] >= _SURE:
            kind = MentionKind.PRONOUN if pronouns else MentionKind.DESCRIPTION
            scene.add_mention(ReadMention(thing, token.start, token.end, kind), index, index)
            scene.referent_chances[index] = {thing: chances[thing]}


def _things_pointed_at(book: Book, scene: BookScene, choices: Choices) -> dict[str, float]:
    chances: dict[str, float] = defaultdict(float)
    for index, chance in choices:
        for key, share in scene.referents(index).items():
            chances[key] += chance * share
    return chances
