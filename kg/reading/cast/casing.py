"""Tell from the whole book which capitals mark a name, and which only open a sentence or shout."""

import re
from collections import Counter
from functools import lru_cache

from kg.model.names import GIVEN_NAMES, TITLES
from kg.reading.book import Book
from kg.reading.cast import lexicon
from kg.reading.cast.lexicon import fold
from kg.reading.tokens import Token

ABBREVIATIONS = frozenset("mr mrs ms dr prof st capt col gen lt lieut sgt rev m mme mlle fr mt".split())

# A token may still carry punctuation or a contraction.
_WORD = re.compile(r"[^\W\d_]+(?:['-](?!(?:s|S|ll|d|n|ee|m|t|ve|re|lt|st|em)\b)[^\W\d_]+)*")
_OPENERS = frozenset("\"'.!?:([‹…—–-#>")
_MIN_ENGLISH_SHARE = 0.7
_LANGUAGE_SAMPLE = 500
# A word is a name wherever it stands if its telling capitals are this many times its lower-case uses.
_MOSTLY_CAPITAL = 4
_MIN_CAPITALS_TO_OVERRULE = 8


@lru_cache(maxsize=1 << 16)
def word_of(text: str) -> str:
    match = _WORD.match(text)
    return match[0] if match else ""


class Casing:
    def __init__(self, book: Book) -> None:
        self._lower: Counter[str] = Counter()
        self._capital: Counter[str] = Counter()  # where nothing but the word calls for a capital
        doubtful: list[tuple[str, Token]] = []
        for scene in book.scenes:
            tokens = scene.parsed.tokens
            self._lower.update(token.text for token in tokens)
            for token in (token for token in tokens if token.text[0].isupper()):
                word = fold(word_of(token.text))
                if token.text.isupper() or opens(token, tokens):
                    doubtful.append((word, token))
                else:
                    self._capital[word] += 1
        self.length = self._lower.total()
        self.english = self._is_english()
        # A word that shows itself a name at the start of one sentence is one at the start of the next.
        self._new_names = {word for word, token in doubtful if self._is_new_name(token, word)}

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
        capitals = self._capital[word]
        mostly_capital = capitals > _MOSTLY_CAPITAL * self._lower[word]
        if self.english and (word in lexicon.FUNCTION_WORDS or _is_contraction(text)):
            return mostly_capital and capitals >= _MIN_CAPITALS_TO_OVERRULE and token.pos == "PROPN"
        if mostly_capital or word in TITLES or not (text.isupper() or opens(token, tokens)):
            return True
        if capitals:
            return token.tag == "NNP" and (not self.is_common(word) or _acts(token))
        return self._is_new_name(token, word) if self._lower[word] else word in self._new_names

    def _is_new_name(self, token: Token, word: str) -> bool:
        """Judge a word whose every capital could have another cause."""
        if word in GIVEN_NAMES or word in lexicon.PLACES:
            return not self._lower[word] or (token.tag == "NNP" and _acts(token))
        if self._lower[word]:
            return False
        if not self.english:
            return len(word) > 3 and self._lower[token.text] > 2
        if lexicon.in_dictionary(word):
            opens_full_name = token.tag == "NNP" and token.dep == "compound" and token.head.text.istitle()
            return opens_full_name or (token.pos in ("PROPN", "NOUN") and _acts(token) and token.tag != "NNS")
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
    is_initial = len(previous) == 2 and previous.isupper() and previous != "I."
    return previous[-1] in _OPENERS and not is_initial and fold(previous) not in ABBREVIATIONS


def _is_contraction(text: str) -> bool:
    """ "D'you" and "We'se", but not "D'Arcy"."""
    first, _, rest = text.partition("'")
    return rest.islower() and (len(first) == 1 or first.lower() in lexicon.FUNCTION_WORDS)


def _acts(token: Token) -> bool:
    if token.dep != "nsubj" or token.child("det"):
        return False
    verb = token.head.lemma
    # Night comes and fear takes hold, so such verbs count only where the tagger sees a name.
    if verb in lexicon.GOING or verb in lexicon.HANDLING or verb in ("turn", "die"):
        return token.tag == "NNP"
    return verb in lexicon.SPEAKING or verb in lexicon.LIVING


def _before_verb(token: Token) -> bool:
    words = token.sentence.tokens
    following = token.index - words[0].index + 1
    return following < len(words) and words[following].tag in ("VBD", "VBZ")
