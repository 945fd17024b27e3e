"""Count how a book uses its words."""

from collections import Counter, defaultdict
from typing import NamedTuple

from kg.model.details import BookWords, CapitalisedWord
from kg.model.text import CAPITALISED_WORD
from kg.reading.book import Book, BookScene
from kg.reading.details.grammar import is_content, is_indefinite, lemma

_PLACES_KEPT = 20


class _SceneWords(NamedTuple):
    total: int
    uses: Counter[str]
    indefinite_uses: Counter[str]
    # Where each capitalised word stands.
    capitalised: dict[str, list[int]]
    lower_case: list[str]


def count_words(book: Book) -> BookWords:
    counted = [book.cache.run(_count, scene) for scene in book.scenes]
    lower_case = {word for own in counted for word in own.lower_case}
    uses: Counter[str] = Counter()
    indefinite_uses: Counter[str] = Counter()
    capitalised: dict[str, CapitalisedWord] = {}
    for index, own in enumerate(counted):
        uses.update(own.uses)
        indefinite_uses.update(own.indefinite_uses)
        for text, offsets in own.capitalised.items():
            if (word := capitalised.get(text)) is None:
                word = capitalised[text] = CapitalisedWord(is_ordinary=text.lower() in lower_case)
            word.count += len(offsets)
            word.places += [(index, at) for at in offsets[: _PLACES_KEPT - len(word.places)]]
    return BookWords(sum(own.total for own in counted), dict(uses), dict(indefinite_uses), capitalised)


def _count(scene: BookScene) -> _SceneWords:
    tokens = [token for token in scene.parsed.tokens if token.pos != "PUNCT"]
    capitalised = defaultdict(list)
    for match in CAPITALISED_WORD.finditer(scene.parsed.text):
        capitalised[match[0]].append(match.start())
    return _SceneWords(
        len(tokens),
        Counter(lemma(token) for token in tokens if is_content(token)),
        Counter(lemma(token) for token in tokens if token.pos == "NOUN" and is_indefinite(token)),
        dict(capitalised),
        list(dict.fromkeys(token.text for token in tokens if token.text.islower())),
    )
