"""Names, quotes and sentences in a writer's text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

Span = tuple[int, int]

# "McBride" is one word.
CAPITALISED_WORD = re.compile(r"(?:[A-ZÀ-Þ][a-zß-ÿ]+)+")
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")
_SENTENCE_END = re.compile(
    r"[.!?…](?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\b(?:Mrs|Mme)\.)(?<!\bMlle\.)"
    r"[\"'”’)]{0,3}(?=\s+[\"'“‘(]?[^\Wa-z])"
)
_LOOKALIKES = {mark: f"[{marks}]" for marks in ("'‘’", '"“”') for mark in marks}


def words(text: str) -> list[str]:
    """Lower case, without accents or punctuation."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """The same for "the Creature" and "Creature", "Mr. Orr" and "mr orr"."""
    found = words(name)
    return " ".join(found[1:] if len(found) > 1 and found[0] == "the" else found) or name.strip()


def without_article(name: str) -> str:
    return re.sub(r"^[Tt]he (?=\S)", "", name)


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Matches any of the names as whole words, the longest first. Case counts."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])")


def locate(text: str, quote: str) -> Span | None:
    """Where `quote` first stands in `text`, whatever its spacing and style of quotation marks."""
    quote = unicodedata.normalize("NFC", quote).strip()
    if not quote:
        return None
    if (start := text.find(quote)) >= 0:
        return start, start + len(quote)
    match = re.search(r"\s+".join(map(lookalike_pattern, quote.split())), text)
    return match.span() if match else None


def lookalike_pattern(word: str) -> str:
    """A regular expression for the word, with straight or curly quotation marks."""
    return "".join(_LOOKALIKES.get(character) or re.escape(character) for character in word)


def paragraph_spans(text: str) -> list[Span]:
    return [match.span() for match in _PARAGRAPH.finditer(text)]


def sentence_spans(text: str, paragraph: Span) -> list[Span]:
    start, end = paragraph
    spans = []
    for stop in [*(match.end() for match in _SENTENCE_END.finditer(text, start, end)), end]:
        start += len(text[start:stop]) - len(text[start:stop].lstrip())
        if start < stop:
            spans.append((start, stop))
        start = stop
    return spans


def shorten(text: str, limit: int = 60) -> str:
    line = " ".join(text[: limit * 2].split())
    return line if len(line) <= limit and len(text) <= limit * 2 else line[: limit - 1].rstrip() + "…"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """A list as prose: "a, b and c"."""
    *first, last = list(items) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def sentence(subject: str, text: str) -> str:
    """A statement with its subject put back: "Mara has red hair", "Mara: hair is red"."""
    first = text.split(maxsplit=1)[0] if text.strip() else ""
    needs_colon = first[:1].isupper() or re.match(r"(?:(?:left|right) )?\w+ (?:is|are|was|were) ", text)
    return f"{subject}{':' if needs_colon else ''} {text}"
