"""Find a fact, claim, excerpt, belief or dependency by its id."""

from dataclasses import dataclass

from kg.canon.facts import facts_about
from kg.canon.lens import Lens
from kg.graph.store import Record
from kg.model.bible import Fact
from kg.model.errors import NotFoundError


@dataclass(frozen=True, slots=True)
class Item:
    """As it is stored, whatever the view."""

    label: str
    node: Record
    # Of a fact, in the order told.
    evidence: list[Record]


def find_item(lens: Lens, key: str) -> Item | None:
    for row in lens.read("view/item", id=key):
        evidence = sorted(row["evidence"], key=lambda found: (found["told"] < 0, found["told"]))
        return Item(row["label"], row["item"], evidence)
    return None


def require_item(lens: Lens, key: str, *labels: str) -> Item:
    item = find_item(lens, key)
    if item is None or item.label not in labels:
        raise NotFoundError(
            f'No {" or ".join(labels).lower()} has the id "{key}". `kg show NAME --ids` lists them.'
        )
    return item


def find_fact(lens: Lens, key: str) -> Fact:
    subject = require_item(lens, key, "Fact").node["subject"]
    for fact in facts_about(lens, [subject], ended=True):
        if fact.id == key:
            return fact
    raise NotFoundError(f'No fact has the id "{key}". `kg show NAME --ids` lists them.')
