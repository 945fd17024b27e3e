"""A CSV table with a row for each entity."""

import csv
import io

from kg.formats.cells import DERIVED_MARK, escape_formula
from kg.model.bible import Excerpt, Fact
from kg.model.compendium import Article, Compendium
from kg.model.text import shorten

_OWN = ("Name", "Type", "Aliases", "Description")
_DERIVED = ("First appears", "Scenes", "Facts", "Excerpts")
# A spreadsheet's cell holds 32,767 characters.
_MOST_EXCERPTS = 20
_LONGEST_EXCERPT = 1_000


def write(compendium: Compendium) -> dict[str, str]:
    properties = list(dict.fromkeys(name for one in compendium.articles for name in one.entity.properties))
    header = [*_OWN, *properties, *(f"{heading} {DERIVED_MARK}" for heading in _DERIVED)]
    rows = [header, *(_row(article, properties) for article in compendium.articles)]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(escape_formula, row) for row in rows)
    return {"bible.csv": text.getvalue()}


def _row(article: Article, properties: list[str]) -> list[str]:
    entity = article.entity
    return [
        entity.name,
        entity.type,
        "; ".join(entity.aliases),
        entity.note or "",
        *(entity.properties.get(name, "") for name in properties),
        entity.first_told.label if entity.first_told else "",
        str(entity.scenes or ""),
        "\n".join(_fact(fact) for fact in article.facts if fact.holds),
        "\n".join(map(_excerpt, article.excerpts[:_MOST_EXCERPTS])),
    ]


def _excerpt(excerpt: Excerpt) -> str:
    return f"“{shorten(excerpt.evidence.quote, _LONGEST_EXCERPT)}” ({excerpt.evidence.position.label})"


def _fact(fact: Fact) -> str:
    return f"{fact.text} ({fact.evidence[0].position.label})" if fact.evidence else fact.text
