"""Find numbers with their units in a sentence. The unit says what kind of quantity each is."""

import re
from collections.abc import Iterator

from kg.canon.base.terms import terms
from kg.judges.lexicon import MONTHS, either
from kg.judges.numbers import CARDINALS, MULTIPLES, ORDINALS
from kg.model.concordance import QuantityKind
from kg.model.text import Span

_UNITS = {
    QuantityKind.MEASURE: """foot feet inch inches yard mile league pace fathom acre metre meter centimetre
        centimeter kilometre kilometer cm km ft stone ounce ton kilo kilogram kg lb gallon pint litre
        liter""",
    QuantityKind.MONEY: """shilling penny pence guinea sovereign crown dollar cent franc euro rouble
        ruble kopeck florin ducat coin credit mark gold silver""",
    QuantityKind.MONEY_OR_WEIGHT: "pound",
    QuantityKind.DURATION: "second minute hour day night week fortnight month year decade century centuries",
}
_KIND_OF_UNIT = {unit: kind for kind, units in _UNITS.items() for unit in units.split()}
_NUMBER_WORDS = frozenset((*CARDINALS, *MULTIPLES, "million"))
_WORD = rf"(?:{either(_NUMBER_WORDS)})\b"
_NUMBER = (
    rf"(?:\d+(?:[,.:]\d+)*|(?:an? (?={either(MULTIPLES)}))?{_WORD})"
    rf"(?:(?:[ -]|-and-|(?<=hundred) and |(?<=thousand) and | and (?=twenty|thirty)| or ){_WORD})*"
    r"(?: and a half)?"
)
_ORDINAL = rf"(?:\d{{1,2}}(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?(?:{either(ORDINALS)}))"
_MONTH = f"(?-i:{MONTHS})"
_UNIT = rf"(?:{either(_KIND_OF_UNIT)})s?\b"
_PLURAL = r"(?:[a-z]{2,}[^\Wsui]s|[a-z]*men|children|people)\b"
_YEAR = r"(?:1\d|20)\d\d\b"
_DAY = rf"(?:{_ORDINAL}|\d{{1,2}})\b"
_QUANTITY = re.compile(
    rf"""(?P<money>[£$€¥] ?{_NUMBER})|(?<![^\W_])(?:"""
    rf"(?P<age>{_NUMBER}[ -](?:year|month|week)s?[ -](?:old|of age)\b|(?:aged|age of) {_NUMBER}"
    rf"|{_ORDINAL} birthday)"
    rf"|(?P<date>(?:{_DAY}(?: of)? {_MONTH}\b|{_MONTH}(?: the)? {_DAY})(?:,? {_YEAR})?|{_MONTH},? {_YEAR}"
    rf"|{_NUMBER} ?(?:o['’]clock|[ap]\.m\.|[ap]m\b)|{_YEAR}(?! {_UNIT}))"
    rf"|{_NUMBER}[ -]?(?P<unit>{_UNIT})(?:(?<=feet|foot) {_NUMBER}(?: inch(?:es)?)?)?"
    rf"|(?P<count>{_NUMBER}))",
    re.IGNORECASE,
)
# What is counted, after at most two words that describe it: "two youngest girls", "three sons-in-law".
_COUNTED = re.compile(rf"(?P<modifiers>(?: [a-z-]+){{0,2}}?) {_PLURAL}(?:-[a-z]+)*", re.IGNORECASE)
_TOKEN = re.compile(r"[a-z]+|\d")
_CUES = _NUMBER_WORDS | set(ORDINALS) | set("0123456789")


def find_quantities(text: str, sentence: Span) -> Iterator[tuple[Span, QuantityKind]]:
    # Most sentences have no number, and this test is far cheaper than the pattern.
    if _CUES.isdisjoint(_TOKEN.findall(text[sentence[0] : sentence[1]].lower())):
        return
    for match in _QUANTITY.finditer(text, *sentence):
        if unit := (match["unit"] or "").casefold():
            kind = _KIND_OF_UNIT.get(unit) or _KIND_OF_UNIT.get(unit[:-1], QuantityKind.COUNT)
            yield match.span(), kind
        # With no unit, "one" is mostly a pronoun.
        elif match["count"] and match[0].lower() != "one":
            yield (match.start(), _end_of_counted(text, match.end(), sentence[1])), QuantityKind.COUNT
        elif not match["count"]:
            yield match.span(), QuantityKind(match.lastgroup or "")


def _end_of_counted(text: str, start: int, limit: int) -> int:
    """`start`, if no plural follows, or if a word such as "of" comes before it."""
    counted = _COUNTED.match(text, start, limit)
    return counted.end() if counted and all(map(terms, counted["modifiers"].split())) else start
