"""Find a fact, claim, excerpt, belief or dependency by its id."""

from dataclasses import dataclass

from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Fact
from kg.model.errors import NotFoundError


@dataclass(frozen=True, slots=True)
class StoredItem:
    """As it is stored, whatever the view."""

    label: str
    node: Record
    # Of a fact, in the order told.
    evidence: list[Record]


def find_item(view_filter: ViewFilter, key: str) -> StoredItem | None:
    for row in view_filter.read("view/item", id=key):
        evidence = sorted(row["evidence"], key=lambda found: (found["told"] < 0, found["told"]))
        return StoredItem(row["label"], row["item"], evidence)
    return None


def require_item(view_filter: ViewFilter, key: str, *labels: str) -> StoredItem:
    item = find_item(view_filter, key)
    if item is None or item.label not in labels:
        raise NotFoundError(
            f'No {" or ".join(labels).lower()} has the id "{key}". `kg show NAME --ids` lists them.'
        )
    return item


def find_fact(view_filter: ViewFilter, key: str) -> Fact:
    subject = require_item(view_filter, key, "Fact").node["subject"]
    for fact in facts_about(view_filter, [subject], ended=True):
        if fact.id == key:
            return fact
    raise NotFoundError(f'No fact has the id "{key}". `kg show NAME --ids` lists them.')
