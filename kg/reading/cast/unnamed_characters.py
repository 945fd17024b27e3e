"""Find the people who matter though they have no name: "the innkeeper"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.reading.book import Book
from kg.reading.cast import lexicon
from kg.reading.cast.cues import CHARACTER, is_trade_after_name, speaks
from kg.reading.cast.name_usage import refers_to_many_people
from kg.reading.cast.nouns import common_nouns, min_noun_uses, type_chance
from kg.reading.cast.occurrence import NameOccurrence, OccurrenceGroup
from kg.reading.tokens import Token

_LIKELY = 0.5
_ACTOR_USES_FACTOR = 3


def find_unnamed_characters(book: Book, taken: set[tuple[int, int]]) -> Iterator[OccurrenceGroup]:
    min_uses = min_noun_uses(book)
    for occurrences in common_nouns(book, taken).values():
        if (
            len(occurrences) >= min_uses
            and _is_a_person(occurrences)
            and _is_one_recurring_person(occurrences, min_uses)
        ):
            yield OccurrenceGroup(CHARACTER, list(filter(None, map(_with_article, occurrences))))


def _is_a_person(occurrences: Sequence[NameOccurrence]) -> bool:
    definite = [occurrence for occurrence in occurrences if _definite_article(occurrence)]
    chances = sum(type_chance(occurrence, CHARACTER) for occurrence in definite)
    return occurrences[0].last.tag != "NNS" and chances > _LIKELY * len(definite)


def _is_one_recurring_person(occurrences: Sequence[NameOccurrence], min_uses: float) -> bool:
    noun = occurrences[0].last.lower
    if noun in ("latter", "former", "voice") or noun in lexicon.ANYONE:
        return False
    if refers_to_many_people(occurrences) and noun not in lexicon.UNNAMED:
        return False
    speeches = sum(speaks(s.last) and not s.spoken and _definite_article(s) is not None for s in occurrences)
    as_subject = [s for s in occurrences if s.last.dep == "nsubj" and s.before() == "the" and not s.spoken]
    if min_uses <= 1:
        return speeches > 0 or len(as_subject) > 1
    # An apposition ("Mr. Ash, the vicar") shows that it is one person, so fewer speeches are needed.
    is_apposition = any(
        (s.last.dep == "appos" and s.last.head.text.istitle() and s.before(2) == ",")
        or is_trade_after_name(s)
        for s in occurrences
    )
    # So does often being a subject, where the noun does not refer back to a name.
    definite = sum(s.before() == "the" for s in occurrences)
    is_actor = (
        sum(not _follows_a_name(s) for s in as_subject) >= max(min_uses, len(as_subject) * 0.7)
        and definite >= _ACTOR_USES_FACTOR * min_uses
    )
    return speeches >= (1 if is_apposition or is_actor else max(2.0, min_uses * 0.8))


def _follows_a_name(occurrence: NameOccurrence) -> bool:
    marks = occurrence.scene.marks
    named = (
        chance for index, chance in marks.antecedents.get(occurrence.last.index, ()) if index in marks.names
    )
    return sum(named) > _LIKELY / 2


def _definite_article(occurrence: NameOccurrence) -> Token | None:
    article = occurrence.last.child("det")
    return article if article and article.lower == "the" else None


def _with_article(occurrence: NameOccurrence) -> NameOccurrence | None:
    """ "The stranger" is one person; "a stranger" is anyone."""
    if not (article := _definite_article(occurrence)):
        return None
    if article.index + 1 != occurrence.first.index:
        return replace(occurrence, is_description=True)
    return replace(occurrence, first=article, text=f"the {occurrence.text}")
