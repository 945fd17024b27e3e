"""Tell from the whole book which capitals mark a name, and which only open a sentence or shout."""

import re
from collections import Counter
from functools import lru_cache

from kg.reading.book import Book
from kg.reading.cast import lexicon
from kg.reading.cast.lexicon import fold
from kg.reading.tokens import Token

# The tokeniser leaves some punctuation on a word: `Ash.--"But`.
_WORD = re.compile(r"[^\W\d_]+(?:['-](?!(?:s|S|ll|d|n|ee|m|t|ve|re|lt|st|em)\b)[^\W\d_]+)*")
_OPENERS = frozenset("\"'.!?:([«„‹…—–-#>")
_ENGLISH = frozenset("the and of to was is he she it that with his her you i had not".split())
_MIN_ENGLISH_SHARE = 0.06
_MIN_WORDS_TO_JUDGE_LANGUAGE = 12
_FOREIGN = frozenset(
    """el la los las del que y en un una por con se su le les et est il elle du des dans une der die das und ist
    nicht ein eine sie zu mit di che e per non um uma com não het een och att på się nie w""".split()
)
_MIN_FOREIGN_SHARE = 0.1


@lru_cache(maxsize=1 << 16)
def word_of(text: str) -> str:
    match = _WORD.match(text)
    return match[0] if match else ""


class Casing:
    def __init__(self, book: Book) -> None:
        self._lower: Counter[str] = Counter()
        self._capital: Counter[str] = Counter()  # where nothing but the word calls for a capital
        for scene in book.scenes:
            tokens = scene.parsed.tokens
            self._lower.update(token.text for token in tokens)
            self._capital.update(
                fold(word_of(token.text))
                for token in tokens
                if token.text[0].isupper() and not token.text.isupper() and not opens(token, tokens)
            )
        self.length = self._lower.total()
        self.english = self._is_english()

    def _is_english(self) -> bool:
        words: Counter[str] = Counter()
        for word, count in self._lower.items():
            if word.isalpha():
                words[word.lower()] += count
        total = words.total()
        if sum(words[word] for word in _ENGLISH) >= _MIN_ENGLISH_SHARE * total:
            return True
        foreign = sum(count for word, count in words.items() if word in _FOREIGN or not word.isascii())
        return total < _MIN_WORDS_TO_JUDGE_LANGUAGE and foreign < _MIN_FOREIGN_SHARE * total

    def lower_count(self, word: str) -> int:
        return self._lower[word]

    def is_common(self, word: str) -> bool:
        """The book writes it in lower case more often than not."""
        return self._lower[word] > self._capital[word]

    def is_name(self, token: Token, tokens: list[Token]) -> bool:
        text = word_of(token.text)
        word = fold(text)
        if len(text) < 2 or not text[0].isupper():
            return False
        if self.english and (word in lexicon.FUNCTION_WORDS or _is_contraction(text)):
            return False
        if not text.isupper() and not opens(token, tokens):
            return True
        if word in lexicon.TITLES:
            return True
        if self._capital[word]:
            if self._lower[word] * 4 < self._capital[word]:
                return True
            return token.tag == "NNP" and (not self.is_common(word) or _acts(token))
        return self._is_new_name(token, word)

    def _is_new_name(self, token: Token, word: str) -> bool:
        """Judge a word whose every capital could have another cause."""
        if word in lexicon.GIVEN_NAMES or word in lexicon.PLACES:
            return not self._lower[word] or (token.tag == "NNP" and _acts(token))
        if self._lower[word]:
            return False
        if not self.english:
            return word not in _FOREIGN and self._lower[token.text] > 2
        if lexicon.in_dictionary(word):
            return token.pos in ("PROPN", "NOUN") and _acts(token) and token.tag != "NNS"
        if token.dep in ("nsubj", "nsubjpass", "poss") or _before_verb(token):
            return True
        # An unknown word that opens a speech is most often an exclamation.
        return token.tag == "NNP" and (token.dep == "compound" or self._lower[token.text] > 2)


def opens(token: Token, tokens: list[Token]) -> bool:
    """It opens a paragraph, a sentence or a speech, where any word takes a capital."""
    index = token.index - 1
    if index < 0 or tokens[index].sentence.paragraph != token.sentence.paragraph:
        return True
    previous = tokens[index].text
    if previous == "-":
        return tokens[index - 1].end != tokens[index].start
    if previous == ".":
        return tokens[index - 1].lower not in ABBREVIATIONS
    return previous[-1] in _OPENERS and fold(previous) not in ABBREVIATIONS


ABBREVIATIONS = frozenset("mr mrs ms dr prof st capt col gen lt lieut sgt rev m mme mlle fr mt".split())


def _is_contraction(text: str) -> bool:
    """ "D'you" and "We'se", but not "D'Arcy"."""
    first, _, rest = text.partition("'")
    return rest.islower() and (len(first) == 1 or first.lower() in lexicon.FUNCTION_WORDS)


def _acts(token: Token) -> bool:
    verb = token.head.lemma
    return (
        token.dep == "nsubj"
        and token.child("det") is None
        and (verb in lexicon.SPEAKING or verb in lexicon.LIVING)
        and (token.tag == "NNP" or verb not in ("come", "go", "take", "give", "turn", "run", "die"))
    )


def _before_verb(token: Token) -> bool:
    words = token.sentence.tokens
    following = token.index - words[0].index + 1
    return following < len(words) and words[following].tag in ("VBD", "VBZ")
