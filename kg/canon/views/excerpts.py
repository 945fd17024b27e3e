"""Excerpts in a view."""

from collections.abc import Iterable

from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Excerpt
from kg.model.vocabulary import Category


def excerpts_about(view_filter: ViewFilter, entities: Iterable[str]) -> list[Excerpt]:
    """The weightiest first, and of equals the earliest. Merged entities list a shared one once."""
    found: dict[tuple[object, ...], Excerpt] = {}
    for row in view_filter.read("view/excerpts", entities=view_filter.cast.ids(entities)):
        node = row["excerpt"]
        subject, evidence = view_filter.cast.named(node["subject"]), view_filter.cite(node)
        if subject and evidence:
            words, start = node["words"], node["words_start"]
            found.setdefault(
                (subject.id, node["scene"], start, words),
                Excerpt(
                    node["id"], subject, Category(node["category"]), words, start, node["weight"], evidence
                ),
            )
    return list(found.values())
