"""Excerpts in a view."""

from collections.abc import Iterable

from kg.canon.lens import Lens
from kg.model.bible import Excerpt
from kg.model.vocabulary import Category


def excerpts_about(lens: Lens, entities: Iterable[str]) -> list[Excerpt]:
    """The weightiest first, and of equals the earliest. Merged entities list a shared one once."""
    found: dict[tuple[object, ...], Excerpt] = {}
    for row in lens.read("view/excerpts", entities=lens.roster.ids(entities)):
        node = row["excerpt"]
        subject, evidence = lens.roster.named(node["subject"]), lens.cite(node)
        if subject and evidence:
            words, start = node["words"], node["words_start"]
            found.setdefault(
                (subject.id, node["scene"], start, words),
                Excerpt(
                    node["id"], subject, Category(node["category"]), words, start, node["weight"], evidence
                ),
            )
    return list(found.values())
