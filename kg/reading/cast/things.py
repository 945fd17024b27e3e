"""Find the objects and places that matter though they have no capital, and what "it" and "the ship" mean.

This runs once the people are resolved, since whose a thing is tells it from others of its kind.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.model.reading import MentionKind, ReadMention
from kg.model.vocabulary import EntityType
from kg.reading.book import Book, BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.cues import CHARACTER, ITEM, LOCATION
from kg.reading.cast.entries import enter
from kg.reading.cast.nouns import common_nouns, recurrence_bar, type_chance
from kg.reading.cast.sighting import FoldedName, Group, NameOccurrence
from kg.reading.encoder.marks import Choices
from kg.reading.encoder.scheme import ChangeKind
from kg.reading.told_names import ToldNames

# The chance that counts as one telling use.
_TELLING = 0.4
_MIN_TELLING_SHARE = 0.08
_MIN_DEFINITE_RATIO = 2.5
_SURE = 0.6
_LIKELY = 0.5
# Past this bar a story is long enough to have many a "room" and many a "letter".
_LONG_STORY = 2


def find_things(book: Book) -> None:
    for scene in book.scenes:
        _resolve_references(book, scene, pronouns=False)
    taken = {(scene.index, index) for scene in book.scenes for index in scene.mention_at}
    named = {
        (entity.type, FoldedName.of(name)): entity
        for entity in book.entities.values()
        for name in entity.names
    }
    bar, names, groups = recurrence_bar(book), ToldNames(book), []
    for name, sightings in _with_short_forms(common_nouns(book, taken), bar).items():
        if (kind := _type(sightings, bar)) is None:
            continue
        # "The guild" is the Guild, and "the amulet" the only Amber Amulet.
        ending = {
            e.key: e for (_, long), e in named.items() if long.words[-1:] == name.words and e.type is ITEM
        }
        if entity := named.get((kind, name)) or (kind is ITEM and len(ending) == 1 and ending.popitem()[1]):
            for sighting in sightings:
                mention = ReadMention(entity.key, sighting.first.start, sighting.end, MentionKind.DESCRIPTION)
                sighting.scene.add_mention(mention, sighting.first.index, sighting.last.index)
            continue
        variants = _by_colour(sightings) if bar < _LONG_STORY else [sightings]
        parts = [part for variant in variants for part in _by_owner(variant, names)]
        groups += [Group(kind, part) for part in parts if len(parts) == 1 or _type(part, bar / 2)]
    enter(book, groups)
    for scene in book.scenes:
        _resolve_references(book, scene, pronouns=True)


def _with_short_forms(
    nouns: dict[FoldedName, list[NameOccurrence]], bar: float
) -> dict[FoldedName, list[NameOccurrence]]:
    """In a short story, "the staff" is the one "oak staff"."""
    longer = defaultdict(list)
    for name in nouns if bar < _LONG_STORY else ():
        if len(name.words) > 1:
            longer[FoldedName("", name.words[-1:])].append(name)
    for short, (long, *others) in longer.items():
        if short in nouns and not others and _type(nouns[long], bar) is ITEM:
            nouns[long] = sorted(nouns[long] + nouns.pop(short), key=lambda sighting: sighting.position)
    return nouns


def _type(sightings: Sequence[NameOccurrence], bar: float) -> EntityType | None:
    if len(sightings) < bar:
        return None
    weights = {
        kind: sum(type_chance(sighting, kind) for sighting in sightings)
        for kind in (ITEM, LOCATION, CHARACTER)
    }
    kind = max(weights, key=weights.__getitem__)
    if kind is CHARACTER or weights[kind] < max(_TELLING * bar, _MIN_TELLING_SHARE * len(sightings)):
        return None
    if bar < _LONG_STORY:
        return kind
    # "A letter" and "a letter" again are many letters, not one that matters.
    indefinite = sum(sighting.before() in ("a", "an") for sighting in sightings)
    is_one = len(sightings) - indefinite >= _MIN_DEFINITE_RATIO * indefinite
    is_anywhere = sightings[0].text in lexicon.ANYWHERE
    return kind if is_one and not is_anywhere else None


def _by_colour(sightings: list[NameOccurrence]) -> list[list[NameOccurrence]]:
    """Keep "the red box" from "the blue box". "The box" is the one last named."""
    if len({sighting.before() for sighting in sightings} & lexicon.COLOURS) < 2:
        return [sightings]
    variants: dict[str, list[NameOccurrence]] = defaultdict(list)
    colour = next(sighting.before() for sighting in sightings if sighting.before() in lexicon.COLOURS)
    for sighting in sightings:
        if sighting.before() in lexicon.COLOURS:
            colour = sighting.before()
            sighting.first = sighting.scene.parsed.tokens[sighting.first.index - 1]
            sighting.text = f"{colour} {sighting.text}"
        variants[colour].append(sighting)
    return list(variants.values())


def _by_owner(sightings: list[NameOccurrence], names: ToldNames) -> Iterator[list[NameOccurrence]]:
    """Keep Ash's sword from Birch's, unless it changed hands. "The sword" is the scene's last one."""
    owners = [_owner(sighting) for sighting in sightings]
    receivers = {_receiver(sighting) for sighting in sightings}
    if receivers.issuperset(list(dict.fromkeys(filter(None, owners)))[1:]):
        yield sightings
        return
    parts: dict[str, list[NameOccurrence]] = defaultdict(list)
    titles: dict[str, str] = {}
    last: tuple[BookScene, str] | None = None
    for sighting, owner in zip(sightings, owners, strict=True):
        if owner and (name := titles.get(owner) or names.name(owner, sighting.scene, sighting.last)):
            titles[owner], last = name, (sighting.scene, owner)
            parts[owner].append(replace(sighting, text=f"{name}'s {sighting.text}"))
        elif last and last[0] is sighting.scene and sighting.before() == "the":
            parts[last[1]].append(replace(sighting, is_description=True))
    yield from parts.values()


def _owner(sighting: NameOccurrence) -> str | None:
    possessor = sighting.last.child("poss")
    mention = sighting.scene.mention_at.get(possessor.index) if possessor else None
    return mention.entity if mention else None


def _receiver(sighting: NameOccurrence) -> str | None:
    """Who comes to hold it here, unless it is called theirs already."""
    scene, index = sighting.scene, sighting.last.index
    for mark in scene.marks.statements if index in scene.marks.nouns else ():
        if mark.change is ChangeKind.HOLDS and mark.chance >= _LIKELY and mark.subject[0][0] == index:
            holder = scene.mention_at.get(mark.other[0][0])
            return holder.entity if holder and holder.entity != _owner(sighting) else None
    return None


def _resolve_references(book: Book, scene: BookScene, *, pronouns: bool) -> None:
    for index, choices in scene.marks.antecedents.items():
        token = scene.parsed.tokens[index]
        if index in scene.odds_at or index in scene.mention_at or (token.pos == "PRON") != pronouns:
            continue
        if not pronouns and sum(scene.marks.nouns.get(index, ())) < _LIKELY:
            continue
        odds = _things_pointed_at(book, scene, choices)
        thing = max(odds, key=odds.__getitem__, default=None)
        if thing and odds[thing] >= _SURE:
            kind = MentionKind.PRONOUN if pronouns else MentionKind.DESCRIPTION
            scene.add_mention(ReadMention(thing, token.start, token.end, kind), index, index)
            scene.odds_at[index] = {thing: odds[thing]}


def _things_pointed_at(book: Book, scene: BookScene, choices: Choices) -> dict[str, float]:
    odds: dict[str, float] = defaultdict(float)
    for index, chance in choices:
        for key, share in scene.referents(index).items():
            odds[key] += chance * share
    return odds
