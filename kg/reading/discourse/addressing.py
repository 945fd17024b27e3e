"""Whom each line calls by name."""

from bisect import bisect_left
from collections import Counter

from kg.reading.discourse.phrases import People, Phrase, PhraseForm, SyntacticRole
from kg.reading.discourse.relations import Relations
from kg.reading.discourse.tags import QuotedLine

# How many names in the narration, on each side of the line, show who is about.
_NAMES_NEARBY = 12


def find_addressed(people: People, lines: list[QuotedLine], relations: Relations) -> None:
    narrated = [
        phrase for phrase in people.phrases if phrase.form is PhraseForm.NAME and phrase.quote is None
    ]
    for line in lines:
        for name in line.phrases:
            if name.role is SyntacticRole.ADDRESS and name.who:
                place = bisect_left(narrated, name.first, key=lambda phrase: phrase.first)
                nearby = narrated[max(0, place - _NAMES_NEARBY) : place + _NAMES_NEARBY]
                who = _answering_to(people, name, nearby, relations) or name.who
                if who not in line.addressed:
                    line.addressed.append(who)


def _answering_to(people: People, name: Phrase, nearby: list[Phrase], relations: Relations) -> str | None:
    """ "Miss Vale" may be said to any of the Vale sisters, so it means whichever is most in view."""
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
