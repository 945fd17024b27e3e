"""The bible as an Obsidian vault: a note for each entity, joined by wikilinks."""

import yaml

from kg.formats.exports.escaping import NoteNames, inline
from kg.formats.exports.markdown_parts import MarkdownParts, bullets, joined
from kg.model.bible import Entity, Named
from kg.model.compendium import Compendium

_INDEX = "Story bible"


def write(compendium: Compendium) -> dict[str, str]:
    names = NoteNames([_INDEX])
    stems = {article.entity.id: names.claim(article.entity.name) for article in compendium.articles}

    def link(named: Named | Entity) -> str:
        return f"[[{stems[named.id]}]]" if named.id in stems else inline(named.name)

    writer = MarkdownParts(compendium, link)
    notes, index = {}, {}
    for title, articles in writer.sections():
        index[title] = bullets(link(article.entity) for article in articles)
        for article in articles:
            entity, stem = article.entity, stems[article.entity.id]
            blocks = [_front_matter(entity, stem), f"# {inline(entity.name)}", *writer.article(article)]
            notes[f"{title}/{stem}.md"] = joined(blocks)
    index |= {"Continuity": writer.conflicts(), "Who is in each chapter": writer.chapters()}
    lists = (f"## {title}\n\n{text}" for title, text in index.items() if text)
    return {
        f"{_INDEX}.md": joined([f"# {inline(compendium.title)}", inline(compendium.scope), *lists])
    } | notes


def _front_matter(entity: Entity, stem: str) -> str:
    aliases = [name for name in (entity.name, *entity.aliases) if name != stem]
    fields = {"type": entity.type.value, "aliases": [" ".join(alias.split()) for alias in aliases]}
    return f"---\n{yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)}---"
