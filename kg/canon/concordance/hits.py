"""Find every exact hit of a word, a phrase or an entity's names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kg.canon.concordance.patterns import has_capital, name_forms, phrase_pattern, spans_of
from kg.canon.concordance.prose import Occurrence, as_hit, mentions_of, searched_texts
from kg.canon.concordance.strips import count_by_chapter
from kg.canon.views.view_filter import ViewFilter
from kg.formats.paragraphs import drop_emphasis
from kg.model.concordance import Concordance
from kg.model.errors import BadInputError

_LONGEST_TEXT = 1000


@dataclass(frozen=True, slots=True)
class HitQuery:
    """What to find. Text in lower case matches any case, and text with a capital only its own."""

    text: str
    # The text names an entity, which is found under each of its names.
    all_names: bool = False
    whole_words: bool = False
    narration: bool = False
    speaker: str | None = None


def concordance(view_filter: ViewFilter, query: HitQuery) -> Concordance:
    found = find_occurrences(view_filter, query)
    return Concordance(tuple(as_hit(view_filter, one) for one in found), count_by_chapter(view_filter, found))


def find_occurrences(view_filter: ViewFilter, query: HitQuery) -> list[Occurrence]:
    """In reading order."""
    text = query.text.strip()
    if not text:
        raise BadInputError("There is nothing to find. Give a word, a phrase or a name.")
    if len(text) > _LONGEST_TEXT:
        raise BadInputError(f"The text to find is over {_LONGEST_TEXT:,} characters. Give a part of it.")
    if query.narration and query.speaker is not None:
        raise BadInputError("Narration has no speaker. Choose either the narration or a speaker.")
    if query.all_names:
        found = _names(view_filter, text)
    else:
        # The text is stored without the marks of emphasis, which a phrase copied from the file may have.
        pattern = phrase_pattern(drop_emphasis(text).strip() or text, match_case=has_capital(text))
        found = _matches(view_filter, pattern, whole_words=query.whole_words)
    if query.speaker is not None:
        ids = set(view_filter.cast.ids([view_filter.cast.find(query.speaker).id]))
        return [one for one in found if (line := one.line) and line.speaker in ids]
    if query.narration:
        return [one for one in found if not (one.heading or one.line)]
    return list(found)


def _matches(view_filter: ViewFilter, pattern: re.Pattern[str], *, whole_words: bool) -> Iterator[Occurrence]:
    for scene, heading in searched_texts(view_filter):
        for start, end in spans_of(pattern, heading or scene.text, whole_words=whole_words):
            yield Occurrence(scene, start, end, heading)


def _names(view_filter: ViewFilter, name: str) -> Iterator[Occurrence]:
    """A name that others share, alone or as part of theirs, counts only where it was read as this entity."""
    cast = view_filter.cast
    entity = cast.find(name)
    names = name_forms(entity)
    own = {one.casefold() for one in names if all(other.id == entity.id for other in cast.with_words(one))}
    read = {(one.scene, one.end) for one in mentions_of(view_filter, entity.id)}
    forms = names | {one.upper() for one in names}
    for found in _matches(view_filter, phrase_pattern(*forms, match_case=True), whole_words=True):
        if found.words.casefold() in own or (not found.heading and (found.scene, found.end) in read):
            yield found
