"""The bible as one Markdown file."""

from collections.abc import Iterator

from kg.formats.exports.escaping import inline
from kg.formats.exports.markdown_parts import MarkdownParts, bullets, has_more_than_a_name, joined
from kg.model.compendium import Article, Compendium


def write(compendium: Compendium) -> dict[str, str]:
    return {"bible.md": joined(_blocks(compendium))}


def _blocks(compendium: Compendium) -> Iterator[str]:
    writer = MarkdownParts(compendium, lambda named: inline(named.name))
    sections = {title: joined(_section(writer, articles)).rstrip() for title, articles in writer.sections()}
    sections |= {"Continuity": writer.conflicts(), "Who is in each chapter": writer.chapters()}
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
