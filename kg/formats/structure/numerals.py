"""Numbers as headings spell them: "21", "XXI", "Twenty-One", "the Twenty-First"."""

_UNITS = "one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_ROMAN_UNITS = ["", *"i ii iii iv v vi vii viii ix".split()]
_ROMAN_TENS = ["", *"x xx xxx xl l lx lxx lxxx xc".split()]
_ROMANS = {"c" * (n // 100) + _ROMAN_TENS[n // 10 % 10] + _ROMAN_UNITS[n % 10]: n for n in range(1, 400)}
_CARDINALS = {
    "zero": 0,
    **{word: n for n, word in enumerate(_UNITS + _TEENS, start=1)},
    **{word: 10 * n for n, word in enumerate(_TENS, start=2)},
}


def _ordinal(cardinal: str) -> str:
    regular = cardinal[:-1] + "ieth" if cardinal.endswith("y") else cardinal + "th"
    return _IRREGULAR_ORDINALS.get(cardinal, regular)


def _any_of(words: list[str]) -> str:
    return "(?:" + "|".join(sorted([*words, *map(_ordinal, words)], key=len, reverse=True)) + ")"


_WORDS = _CARDINALS | {_ordinal(word): n for word, n in _CARDINALS.items()}
_BELOW_HUNDRED = rf"(?:{_any_of(_TENS)}[- ]{_any_of(_UNITS)}\b|{_any_of(list(_CARDINALS))}\b)"
_IN_WORDS = rf"{_any_of(_UNITS)}[- ]hundred(?:th)?(?:[- ](?:and[- ])?{_BELOW_HUNDRED})?|{_BELOW_HUNDRED}"

# A pattern for use with re.IGNORECASE; `number_of` has the last word on what it matches.
NUMERAL = rf"(?:\d{{1,4}}(?:st|nd|rd|th)?|{_IN_WORDS}|[ivxlc]{{1,11}})\b"


def number_of(numeral: str) -> int | None:
    """The value of a match of `NUMERAL`, or None for a word like "civil" that only looks Roman."""
    numeral = numeral.lower()
    if numeral[0].isdecimal():
        return int("".join(filter(str.isdecimal, numeral)))
    words = numeral.replace("-", " ").split()
    if words[0] not in _WORDS:
        return _ROMANS.get(numeral)
    total = 0
    for word in words:
        total = total * 100 if word.startswith("hundred") else total + _WORDS.get(word, 0)
    return total
