"""The bible as one Markdown file."""

from collections.abc import Iterable, Iterator

from kg.formats.exports import copyedit_sections as lists
from kg.formats.exports.escaping import inline
from kg.formats.exports.markdown_parts import MarkdownParts, bullets, has_more_than_a_name, joined
from kg.model.compendium import Article, Compendium
from kg.model.style import CopyeditExport


def write(compendium: Compendium, copyedit: CopyeditExport | None) -> dict[str, str]:
    return {"bible.md": joined(_blocks(compendium, copyedit))}


def _blocks(compendium: Compendium, copyedit: CopyeditExport | None) -> Iterator[str]:
    writer = MarkdownParts(compendium, lambda named: inline(named.name))
    sections = {title: joined(_section(writer, articles)).rstrip() for title, articles in writer.sections()}
    sections |= {"Continuity": writer.conflicts(), "Who is in each chapter": writer.chapters()}
    sections |= _copyedit_sections(copyedit) if copyedit else {}
    sections = {title: text for title, text in sections.items() if text}
    yield f"# {inline(compendium.title)}: story bible"
    yield inline(compendium.scope)
    yield " · ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in sections)
    for title, text in sections.items():
        yield f"## {title}"
        yield text


def _section(writer: MarkdownParts, articles: list[Article]) -> Iterator[str]:
    described = [article for article in articles if has_more_than_a_name(article)]
    named = [article.entity for article in articles if not has_more_than_a_name(article)]
    for article in described:
        yield f"### {inline(article.entity.name)}"
        yield from writer.article(article)
    if described and named:
        yield "### Others"
    yield bullets(f"**{inline(entity.name)}** {writer.summary(entity)}".rstrip() for entity in named)


def _copyedit_sections(export: CopyeditExport) -> dict[str, str]:
    return {
        "First look": _subsections(lists.first_look_sections(export)),
        "Outline": _entries(lists.outline(export)),
        "Timeline": _entries(lists.timeline(export, brief=True)),
        "Loose threads": _subsections(lists.thread_sections(export)),
        "Mentions by chapter": _entries(lists.strips(export)),
        "Style sheet": _subsections(lists.word_sections(export)),
        "Forms of address": _entries(lists.forms_of_address(export)),
        "Numbers": _entries(lists.numbers(export)),
    }


def _subsections(sections: Iterable[lists.Section]) -> str:
    return "\n\n".join(f"### {heading}\n\n{_entries(entries)}" for heading, entries in sections if entries)


def _entries(entries: Iterable[lists.Entry]) -> str:
    return bullets(f"**{inline(headword)}** {inline(text)}".rstrip() for headword, text in entries)
