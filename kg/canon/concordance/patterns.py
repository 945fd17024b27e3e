"""Match a writer's words in the text, whatever their spacing, emphasis and style of quotation marks."""

import re
import unicodedata
from collections.abc import Iterator

from kg.model.bible import Entity
from kg.model.text import Span, lookalike_pattern, without_article

WORD_END = r"(?!(?<=[^\W_])[^\W_])"
_GAP = r"[_*]*\s+[_*]*"


def phrase_source(phrase: str) -> str:
    """The source of a regular expression."""
    return _GAP.join(map(lookalike_pattern, unicodedata.normalize("NFC", phrase).split()))


def phrase_pattern(*phrases: str, match_case: bool) -> re.Pattern[str]:
    """Matches any of them, the longest first. A longer one that ends inside a word gives way to a shorter."""
    choices = "|".join(map(phrase_source, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return re.compile(f"(?:{choices}){WORD_END}" if phrases[1:] else choices, 0 if match_case else re.I)


def name_forms(entity: Entity) -> set[str]:
    """Each of its names without an article, also as it would open a sentence."""
    names = map(without_article, (entity.name, *entity.aliases))
    return {form for name in names for form in (name, name[0].upper() + name[1:])}


def has_capital(phrase: str) -> bool:
    return phrase != phrase.lower()


def spans_of(pattern: re.Pattern[str], text: str, *, whole_words: bool = True) -> Iterator[Span]:
    """Word boundaries are tested here, because a look-behind would stop `re` from skipping ahead."""
    if not whole_words:
        yield from map(re.Match.span, pattern.finditer(text))
        return
    position = 0
    while match := pattern.search(text, position):
        start, end = match.span()
        if _is_inside_word(text, start) or _is_inside_word(text, end):
            position = start + 1
        else:
            yield start, end
            position = end


def _is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1].isalnum() and text[offset].isalnum()
