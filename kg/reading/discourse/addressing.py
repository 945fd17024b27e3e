"""Find whom each quoted line addresses by name."""

from bisect import bisect_left
from collections import Counter

from kg.model.text import Span
from kg.reading.book import BookScene
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, SyntacticRole, is_address
from kg.reading.discourse.quoted_lines import QuotedLine
from kg.reading.discourse.relations import KnownRelations

# How many names in the narration, on each side of the line, count as nearby.
_NAMES_NEARBY = 12


def find_addressed(people: ScenePeople, lines: list[QuotedLine], relations: KnownRelations) -> None:
    narrated = [
        phrase for phrase in people.phrases if phrase.form is PhraseForm.NAME and phrase.quote is None
    ]
    for line in lines:
        for name in line.phrases:
            if name.role is SyntacticRole.ADDRESS and name.who:
                place = bisect_left(narrated, name.first, key=lambda phrase: phrase.first)
                nearby = narrated[max(0, place - _NAMES_NEARBY) : place + _NAMES_NEARBY]
                who = _nearby_namesake(people, name, nearby, relations) or name.who
                if who not in line.addressed:
                    line.addressed.append(who)


def address_spans(scene: BookScene, line: QuotedLine) -> tuple[Span, ...]:
    """The names and terms by which the line addresses somebody."""
    tokens = scene.parsed.tokens
    names = [(name.first, name.last) for name in line.phrases if name.role is SyntacticRole.ADDRESS]
    terms = [
        (token.index, token.index)
        for token in line.tokens
        if token.lower in line.terms
        and is_address(scene, token.index, token.index)
        and not any(first <= token.index <= last for first, last in names)
    ]
    return tuple((tokens[first].start, tokens[last].end) for first, last in sorted(names + terms))


def _nearby_namesake(
    people: ScenePeople, name: Phrase, nearby: list[Phrase], relations: KnownRelations
) -> str | None:
    """ "Miss Vale" may be said to any of the Vale sisters, so choose the one named most often nearby."""
    if name.last - name.first > 1 or name.who == people.narrator:
        return None
    surname = people.scene.parsed.tokens[name.last].lower
    family = Counter(
        phrase.who
        for phrase in nearby
        if phrase.who and phrase.gender == name.gender and relations.is_called(phrase.who, surname)
    )
    likeliest = max(family, key=family.__getitem__, default=None)
    if family[name.who or ""] * 3 >= family[likeliest or ""]:
        return None
    return likeliest
