"""Tell pounds of money from pounds of weight, by the words around them and by the book's other pounds."""

from collections import Counter
from collections.abc import Sequence

from kg.judges.embeddings import embed
from kg.model.concordance import QuantityKind
from kg.model.errors import UnavailableError
from kg.model.progress import SILENT, Progress

_MONEY = ("money", "a sum of money")
_WEIGHT = ("weight", "a heavy weight")
_WORDS_EACH_SIDE = 10
# By which the likeness to one meaning must exceed that to the other.
_MARGIN = 0.05
# A book has a usual meaning if this many of its clear uses have it, and this share of them.
_FEWEST_FOR_USUAL = 3
_SHARE_FOR_USUAL = 0.75


def kinds_of_pounds(uses: Sequence[tuple[str, str]], progress: Progress = SILENT) -> list[QuantityKind]:
    """For all the uses in one book, each given as its sentence before and after the quantity."""
    try:
        kinds = list(map(_kind, _leanings_to_money(uses, progress))) if uses else []
    except UnavailableError:
        return [QuantityKind.MONEY_OR_WEIGHT] * len(uses)
    clear = Counter(kind for kind in kinds if kind is not QuantityKind.MONEY_OR_WEIGHT)
    enough = max(_FEWEST_FOR_USUAL, _SHARE_FOR_USUAL * clear.total())
    usual = next((kind for kind, count in clear.items() if count >= enough), QuantityKind.MONEY_OR_WEIGHT)
    return [kind if kind in clear else usual for kind in kinds]


def _leanings_to_money(uses: Sequence[tuple[str, str]], progress: Progress) -> list[float]:
    # The model takes the word "pounds" itself for a weight, so it is shown neutral words in its place.
    contexts = [
        " ".join((*before.split()[-_WORDS_EACH_SIDE:], "that much", *after.split()[:_WORDS_EACH_SIDE]))
        for before, after in uses
    ]
    money, weight = (embed(meaning, None, progress).mean(axis=0) for meaning in (_MONEY, _WEIGHT))
    return list(map(float, embed(contexts, None, progress) @ (money - weight)))


def _kind(leaning: float) -> QuantityKind:
    if abs(leaning) < _MARGIN:
        return QuantityKind.MONEY_OR_WEIGHT
    return QuantityKind.MONEY if leaning > 0 else QuantityKind.MEASURE
