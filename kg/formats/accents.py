"""Composed accents (NFC), in linear time."""

import re
import unicodedata
from functools import cache

# Unicode's limit for stream-safe text. Normalising a longer run of combining marks takes quadratic time.
MAX_MARKS = 30
_LAST_MARK = 0x1EFFF


def composed(text: str) -> str:
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _long_run_of_marks().sub(r"\1", text))


@cache
def _long_run_of_marks() -> re.Pattern[str]:
    characters = map(chr, range(_LAST_MARK))
    marks = "".join(c for c in characters if unicodedata.combining(unicodedata.normalize("NFD", c)[0]))
    # The lookahead skips the long character class for Latin letters.
    return re.compile(rf"(?=[^\x00-\u02ff])([{marks}]{{{MAX_MARKS}}})[{marks}]+")
