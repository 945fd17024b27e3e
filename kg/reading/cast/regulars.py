"""Find the people who matter though they have no name: "the innkeeper"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.reading.book import Book
from kg.reading.cast import lexicon
from kg.reading.cast.cues import CHARACTER, is_byname, speaks
from kg.reading.cast.form import is_many_people
from kg.reading.cast.nouns import common_nouns, recurrence_bar, type_chance
from kg.reading.cast.sighting import Group, NameOccurrence

_LIKELY = 0.5
_ACTOR_BARS = 3


def find_regulars(book: Book, taken: set[tuple[int, int]]) -> Iterator[Group]:
    bar = recurrence_bar(book)
    for sightings in common_nouns(book, taken).values():
        if len(sightings) >= bar and _is_a_person(sightings) and _is_one_regular(sightings, bar):
            yield Group(CHARACTER, list(filter(None, map(_with_article, sightings))))


def _is_a_person(sightings: Sequence[NameOccurrence]) -> bool:
    definite = [sighting for sighting in sightings if _with_article(sighting)]
    chances = sum(type_chance(sighting, CHARACTER) for sighting in definite)
    return sightings[0].last.tag != "NNS" and chances > _LIKELY * len(definite)


def _is_one_regular(sightings: Sequence[NameOccurrence], bar: float) -> bool:
    noun = sightings[0].last.lower
    if noun in ("latter", "former", "voice") or noun in lexicon.ANYONE:
        return False
    if is_many_people(sightings) and noun not in lexicon.UNNAMED:
        return False
    speeches = sum(speaks(s.last) and not s.spoken and _with_article(s) is not None for s in sightings)
    deeds = [s for s in sightings if s.last.dep == "nsubj" and s.before() == "the" and not s.spoken]
    if bar <= 1:
        return speeches > 0 or len(deeds) > 1
    # "Mr. Ash, the vicar" makes the word his, so that less speech will do.
    is_gloss = any(
        (s.last.dep == "appos" and s.last.head.text.istitle() and s.before(2) == ",") or is_byname(s)
        for s in sightings
    )
    # So does acting time after time, where the word does not stand for someone just named.
    definite = sum(s.before() == "the" for s in sightings)
    is_actor = (
        sum(not _follows_a_name(s) for s in deeds) >= max(bar, len(deeds) * 0.7)
        and definite >= _ACTOR_BARS * bar
    )
    return speeches >= (1 if is_gloss or is_actor else max(2.0, bar * 0.8))


def _follows_a_name(sighting: NameOccurrence) -> bool:
    marks = sighting.scene.marks
    named = (
        chance for index, chance in marks.antecedents.get(sighting.last.index, ()) if index in marks.names
    )
    return sum(named) > _LIKELY / 2


def _with_article(sighting: NameOccurrence) -> NameOccurrence | None:
    """ "The stranger" is one person; "a stranger" is anyone."""
    article = sighting.last.child("det")
    if article is None or article.lower != "the":
        return None
    if article.index + 1 != sighting.first.index:
        return replace(sighting, is_description=True)
    return replace(sighting, first=article, text=f"the {sighting.text}")
