"""Decide from the whole book which capitals mark a name, and which only start a sentence or are emphasis."""

import re
from collections import Counter
from functools import lru_cache

from kg.model.names import GIVEN_NAMES, TITLES
from kg.reading.book import Book, BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.lexicon import fold
from kg.reading.tokens import ParsedScene, Token
from kg.runtime.memo import memoize_each

ABBREVIATIONS = frozenset("mr mrs ms dr prof st capt col gen lt lieut sgt rev m mme mlle fr mt".split())

# A token may still carry punctuation or a contraction.
_WORD = re.compile(r"[^\W\d_]+(?:['-](?!(?:s|S|ll|d|n|ee|m|t|ve|re|lt|st|em)\b)[^\W\d_]+)*")
_OPENERS = frozenset("\"'.!?:([‹…—–-#>")
_MIN_ENGLISH_SHARE = 0.7
_LANGUAGE_SAMPLE = 500
# A word is always a name if it is capitalised mid-sentence this many times as often as it is lower-case.
_MOSTLY_CAPITAL = 4
_MIN_CAPITALS_FOR_FUNCTION_WORD = 8
# Where a capital may have another cause, the network decides. An everyday word needs the higher chance.
_LIKELY, _SURE = 0.4, 0.8
_MOST_INITIALS = 5


@lru_cache(maxsize=1 << 16)
def word_of(text: str) -> str:
    match = _WORD.match(text)
    return match[0] if match else ""


@memoize_each
def _words(parsed: ParsedScene) -> tuple[list[str], list[str]]:
    """The scene's words, and those of them that are capitalised in mid-sentence, folded."""
    tokens = parsed.tokens
    capitalised = (token for token in tokens if token.text[0].isupper() and not token.text.isupper())
    inside = [fold(word_of(token.text)) for token in capitalised if not is_first_word(token, tokens)]
    return [token.text for token in tokens], inside


class Capitalisation:
    """Counts how the book capitalises each word, to tell names from ordinary words."""

    def __init__(self, book: Book) -> None:
        self._lower: Counter[str] = Counter()
        self._capital: Counter[str] = Counter()  # uses that are capitalised in mid-sentence
        for scene in book.scenes:
            words, capitals = _words(scene.parsed)
            self._lower.update(words)
            self._capital.update(capitals)
        self.length = self._lower.total()
        self.english = self._is_english()

    def _is_english(self) -> bool:
        common = [
            (word, count) for word, count in self._lower.most_common(_LANGUAGE_SAMPLE) if word.isalpha()
        ]
        words = Counter({word: count for word, count in common if not word[0].isupper()})
        english = sum(
            count
            for word, count in words.items()
            if word in lexicon.FUNCTION_WORDS or (len(word) > 2 and lexicon.in_dictionary(word))
        )
        return english >= _MIN_ENGLISH_SHARE * words.total()

    def is_written(self, text: str, times: int = 1) -> bool:
        """The book has exactly this spelling at least so many times."""
        return self._lower[text] >= times

    def is_common(self, word: str) -> bool:
        """The book writes it in lower case more often than not."""
        return self._lower[word] > self._capital[word]

    def is_mostly_capital(self, word: str, times: int = 1) -> bool:
        return self._capital[word] >= times and self._capital[word] > _MOSTLY_CAPITAL * self._lower[word]

    def is_initials(self, word: str) -> bool:
        """Whether an all-capitals word is an acronym ("TVA"), and not a shouted name ("ASH")."""
        letters = fold(word_of(word))
        is_word = self._capital[letters] or self._lower[word.title()] or self._lower[letters]
        return (
            len(letters) <= _MOST_INITIALS
            and not is_word
            and letters not in TITLES
            and letters not in GIVEN_NAMES
        )


def is_name(token: Token, scene: BookScene, casing: Capitalisation, *, english: bool) -> bool:
    text = word_of(token.text)
    word = fold(text)
    if len(text) < 2 or not text[0].isupper():
        return False
    chance = sum(scene.marks.names.get(token.index, ()))
    if english and (word in lexicon.FUNCTION_WORDS or _is_contraction(text)):
        is_usual = token.pos == "PROPN" and casing.is_mostly_capital(word, _MIN_CAPITALS_FOR_FUNCTION_WORD)
        return is_usual or (chance >= _SURE and word != "the")
    if (
        word in TITLES
        or not (token.text.isupper() or is_first_word(token, scene.parsed.tokens))
        or casing.is_mostly_capital(word)
    ):
        return True
    if not english:
        return not casing.is_written(word) and (
            word in GIVEN_NAMES or (len(word) > 3 and casing.is_written(token.text, 3))
        )
    return chance >= (_SURE if casing.is_common(word) else _LIKELY)


def is_first_word(token: Token, tokens: list[Token]) -> bool:
    """Whether the token starts a paragraph, a sentence or a speech, where any word takes a capital."""
    index = token.index - 1
    if index < 0 or tokens[index].sentence.paragraph != token.sentence.paragraph:
        return True
    previous = tokens[index].text
    if previous == "-":
        return tokens[index - 1].end != tokens[index].start
    if previous == ".":
        return tokens[index - 1].lower not in ABBREVIATIONS
    is_initial = len(previous) == 2 and previous.isupper() and previous != "I."
    return previous[-1] in _OPENERS and not is_initial and fold(previous) not in ABBREVIATIONS


def _is_contraction(text: str) -> bool:
    """ "D'you" and "We'se", but not "D'Arcy"."""
    first, _, rest = text.partition("'")
    return rest.islower() and (len(first) == 1 or first.lower() in lexicon.FUNCTION_WORDS)
