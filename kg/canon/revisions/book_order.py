"""The reading order of a series' books."""

import re
from collections.abc import Mapping, Sequence

from kg.canon.base.drafts import Draft
from kg.judges.numbers import NUMERAL, number_of
from kg.model.errors import BadInputError, NotFoundError
from kg.model.text import listed, words

_BY_UNIT = re.compile(rf"(?:\b(?:book|bk|volume|vol|part|season) ?|^(?=\w+$))(?P<number>{NUMERAL})")
_BY_DIGITS = re.compile(r"(?P<leading>\d{1,3})\b|(?P<stem>.*?) ?(?<!\d)(?P<trailing>\d{1,3})$")


def books_in(drafts: Mapping[str, Draft]) -> list[str]:
    """The sources that have text, as opposed to notes."""
    return [name for name, draft in drafts.items() if draft.chapters]


def with_new_book(drafts: Mapping[str, Draft], name: str, draft: Draft) -> list[str]:
    """The sources in order. The new book goes before the first with a higher number, or else last."""
    series, number = _number(name, draft) or (None, 0)
    order = [source for source in drafts if source != name]
    numbers = ((source, _number(source, drafts[source])) for source in order if drafts[source].chapters)
    later = next((source for source, n in numbers if n and n[0] == series and n[1] > number), None)
    order.insert(order.index(later) if later else len(order), name)
    return order


def as_ordered(drafts: Mapping[str, Draft], names: Sequence[str]) -> list[str]:
    """The sources with the books in the order that the author gave."""
    books = books_in(drafts)
    by_key = {book.casefold(): book for book in books}
    if unknown := [name for name in names if name.strip().casefold() not in by_key]:
        raise NotFoundError(f'No book is called "{unknown[0]}". The story has {listed(books) or "none"}.')
    chosen = [by_key[name.strip().casefold()] for name in names]
    if sorted(chosen) != sorted(books):
        raise BadInputError(f"Name each book once, in reading order: {listed(books)}.")
    if chosen == books:
        raise BadInputError("The books are in that order already.")
    return [*chosen, *(name for name in drafts if name not in books)]


def restored(current: Sequence[str], before: Sequence[str], after: Sequence[str]) -> list[str]:
    """The order once a change from `before` to `after` is undone. Later changes to the order stay."""
    if set(before) == set(after):
        places = iter(name for name in before if name in current)
        return [next(places) if name in before else name for name in current]
    order = list(current)
    for index, name in enumerate(before):
        if name not in order and name not in after:
            previous = next((one for one in reversed(before[:index]) if one in order), None)
            order.insert(order.index(previous) + 1 if previous else 0, name)
    return order


def _number(name: str, draft: Draft) -> tuple[str, int] | None:
    """(what the numbering is shared by, the number), from "Book 2", "02 The Tower" or "saga-2"."""
    plain = " ".join(words(name))
    headings = draft.chapters[0].parts[:1] if draft.chapters else ()
    for text in (plain, *(" ".join(words(heading)) for heading in headings)):
        if (found := _BY_UNIT.search(text)) and (number := number_of(found["number"])) is not None:
            return "", number
        if text is plain and (found := _BY_DIGITS.match(text)):
            return found["stem"] or "", int(found["leading"] or found["trailing"])
    return None
