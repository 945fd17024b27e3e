"""Which of the statements and excerpts that were read the author has removed."""

from collections.abc import Iterable
from itertools import product

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.model_reading.removed_ties import ties_resting_on
from kg.canon.derive.recognition import BELIEF, CLAIM, EXCERPT, FACT, Item, Recogniser, Search
from kg.canon.derive.rulings import Rulings
from kg.model.decisions import Removal

_SEARCHES = {
    FACT: Search([FACT], [CLAIM, EXCERPT], every_wording=True),
    CLAIM: Search([CLAIM], [FACT, EXCERPT], every_wording=True),
    EXCERPT: Search([EXCERPT], [FACT, CLAIM]),
    # A character comes to believe what they see and hear too.
    BELIEF: Search([FACT, CLAIM, BELIEF], every_wording=True),
}


class Removals:
    """Applies the author's `Removal`s to the current reading."""

    def __init__(self, recogniser: Recogniser, rulings: Rulings, read: Iterable[Assertion]) -> None:
        self.struck: set[Item] = set()
        # Those that match nothing, and whose sentences are gone.
        self.idle: list[Removal] = []
        # Each holder with an item that they do not believe.
        self.disbelieved: set[tuple[str, Item]] = set()
        for removal in rulings.of(Removal):
            search = _SEARCHES[removal.what]
            found = {item for wording in removal.wordings for item in recogniser.worded(wording, search)}
            if removal.what == BELIEF:
                self.disbelieved.update(product(recogniser.members(removal.holder), found))
            else:
                self.struck |= found
            if removal.wordings and not found and not any(map(recogniser.is_quoted, removal.wordings)):
                self.idle.append(removal)
        self.struck |= ties_resting_on(self.struck, read, recogniser.who)
