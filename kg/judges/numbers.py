"""Numbers that are written in words or in Roman numerals."""

import re
from collections.abc import Collection

from kg.judges.lexicon import either

_BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
UNITS = {word: number for number, word in enumerate(_BELOW_TWENTY)}
TENS = {
    word: 10 * n for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
}
MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000}
CARDINALS = UNITS | TENS
_IRREGULAR_ORDINALS = {
    1: "first",
    2: "second",
    3: "third",
    5: "fifth",
    8: "eighth",
    9: "ninth",
    12: "twelfth",
}
ORDINALS = {
    _IRREGULAR_ORDINALS.get(number, f"{re.sub('y$', 'ie', word)}th"): number
    for word, number in CARDINALS.items()
    if number
}
_ROMAN_UNITS = ["", *"i ii iii iv v vi vii viii ix".split()]
_ROMAN_TENS = ["", *"x xx xxx xl l lx lxx lxxx xc".split()]
ROMANS = {"c" * (n // 100) + _ROMAN_TENS[n // 10 % 10] + _ROMAN_UNITS[n % 10]: n for n in range(1, 400)}
_WORDS = CARDINALS | ORDINALS


def _words_for(numbers: Collection[int]) -> str:
    return f"(?:{either(word for word, number in _WORDS.items() if number in numbers)})"


_DIGIT = _words_for(range(1, 10))
_BELOW_HUNDRED = rf"(?:{_words_for(TENS.values())}[- ]{_DIGIT}\b|{_words_for(range(100))}\b)"
_IN_WORDS = rf"{_DIGIT}[- ]hundred(?:th)?(?:[- ](?:and[- ])?{_BELOW_HUNDRED})?|{_BELOW_HUNDRED}"
# A heading's number: "21", "XXI", "Twenty-One", "Twenty-First". Use it with re.IGNORECASE and `number_of`.
NUMERAL = rf"(?:\d{{1,4}}(?:st|nd|rd|th)?|{_IN_WORDS}|[ivxlc]{{1,11}})\b"

_NUMBER_WORD = either(CARDINALS | MULTIPLES)
_NUMBER = re.compile(
    rf"\b(?:a (?={either(MULTIPLES)}))?(?:{_NUMBER_WORD})"
    rf"(?:(?:[ -]|(?<=hundred) and |[ -]and[ -](?={either(TENS)}))(?:{_NUMBER_WORD}))*\b"
)


def number_of(numeral: str) -> int | None:
    """The value of a match of `NUMERAL`, or None for a word like "civil" that only looks Roman."""
    numeral = numeral.lower()
    if numeral[0].isdecimal():
        return int("".join(filter(str.isdecimal, numeral)))
    words = numeral.replace("-", " ").split()
    if words[0] not in _WORDS:
        return ROMANS.get(numeral)
    total = 0
    for word in words:
        total = total * 100 if word.startswith("hundred") else total + _WORDS.get(word, 0)
    return total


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
            total += CARDINALS[part]
    return str(total)
