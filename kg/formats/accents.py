"""Composed accents (NFC), in linear time."""

import re
import unicodedata
from functools import cache

# Unicode's own bound for text that is safe to stream. Sorting a longer pile takes quadratic time.
MAX_MARKS = 30
_LAST_MARK = 0x1EFFF


def composed(text: str) -> str:
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _pile().sub(r"\1", text))


@cache
def _pile() -> re.Pattern[str]:
    characters = map(chr, range(_LAST_MARK))
    marks = "".join(c for c in characters if unicodedata.combining(unicodedata.normalize("NFD", c)[0]))
    # The range in front spares Latin letters the long list.
    return re.compile(rf"(?=[^\x00-\u02ff])([{marks}]{{{MAX_MARKS}}})[{marks}]+")
