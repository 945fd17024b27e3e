"""Numbers that are written in words."""

import re

from kg.judges.lexicon import MULTIPLES, TENS, UNITS, either

_NUMBER_WORD = either(UNITS | TENS | MULTIPLES)
_NUMBER = re.compile(
    rf"\b(?:a (?={either(MULTIPLES)}))?(?:{_NUMBER_WORD})"
    rf"(?:(?:[ -]|(?<=hundred) and |[ -]and[ -](?={either(TENS)}))(?:{_NUMBER_WORD}))*\b"
)


def with_digits(text: str) -> str:
    """ "twenty-six years" gives "26 years"."""
    return _NUMBER.sub(_in_digits, text)


def _in_digits(number: re.Match[str]) -> str:
    parts = re.findall(_NUMBER_WORD, number[0])
    if len(parts) > 1 and all(part in UNITS for part in parts):  # "six two" is no sum.
        return " ".join(str(UNITS[part]) for part in parts)
    total = 0
    for part in parts:
        if part in MULTIPLES:
            multiplied = total % MULTIPLES[part]
            total += (multiplied or 1) * MULTIPLES[part] - multiplied
        else:
            total += (UNITS | TENS)[part]
    return str(total)
