"""Markdown to blocks.

Novelists do not write CommonMark: they leave out the space in "#Chapter", put "---" directly under
prose, indent paragraphs, and set telepathy in <angle brackets>. A strict parser loses their text:
tests/formats/test_markdown.py shows where markdown-it does.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.formats.accents import composed
from kg.formats.blocks import Document
from kg.formats.gutenberg import without_boilerplate, without_illustrations
from kg.formats.paragraphs import (
    MAX_WRAP_WIDTH,
    MIN_WRAP_WIDTH,
    SourceLine,
    drop_emphasis,
    is_scene_break,
    split_lines,
    to_blocks,
    unescape_entities,
)
from kg.formats.struck_text import StruckText, marked
from kg.formats.structure.headings import MAX_TITLE_WORDS, ends_sentence, is_title_case, parse_heading
from kg.formats.web_pages.hidden import without_hidden

_KEY = r"""(?:[\w-][\w ()/&'’?+-]{0,59}|"[^"\n]{1,60}"|'[^'\n]{1,60}')[:=]"""
_FRONT_MATTER = re.compile(
    rf"\A\s*(?:---|\+\+\+)[ \t]*\n(?=\n?{_KEY})((?:(?>{_KEY}.*|[ \t#-].*)?\n){{1,2000}}?)"
    r"(?:---|\.\.\.|\+\+\+)[ \t]*$",
    re.M,
)
_TITLE_FIELD = re.compile(r"^title ?[:=](.+)", re.M | re.I)
# With CriticMarkup's comments and deletions, and the queries of Obsidian's plugins.
_COMMENT_MARKS = (("<!--", "-->"), ("%%", "%%"), ("{>>", "<<}"), ("{--", "--}"), ("```dataview", "```"))
_HASH_HEADING = re.compile(r"(#{1,6})(?: (.+)|([^\s#].*))")
_HEADING_TAIL = re.compile(r" (?:#{1,6}|\{[#.-][^{}]{0,80}\})$")
_UNDERLINE = re.compile(r"={2,}|-{2,}")
_NOT_PROSE = re.compile(
    r"```[\w-]*$"
    r"|:{3,}(?: ?\{[^{}]*\}| ?[\w-]+)?$"  # Pandoc's fences
    r"|\|(?: ?:?-+:? ?\|)+$"  # the rule under a table's header
    r"|(?:#[a-z][a-z/_-]*+(?: |$))++$"  # tags
    r"|\\(?:newpage|pagebreak)$"
    r"|\[(?!\^)[^\]]{1,200}\]: ?(?:<|#|/|\w+://)"  # a link's target
    r"|(?:[-*+]|\d{1,3}\.) \[[^\]]{1,200}\]\(#[^)]{0,200}\)$"  # an entry of a generated contents list
)
_FOOTNOTE = re.compile(r"\[\^[^\[\]\s]{1,50}\]:")
_FOOTNOTE_INDENT = 4
# A shorter line was not broken by hard wrapping.
_MIN_WRAPPED_LENGTH = 55
_BULLETS = ("* ", "+ ", "- ")
_LINE_MARKS = re.compile(r"^(?:> ?)+(?:\[![\w-]{1,30}\][+-]?)?|(?<!\\)\\$| \^[a-z\d]{6}$")
_TARGET = r"\((?:[^()]|\([^()]{0,200}\)){0,2000}\)"
_TAGS = "a|b|i|u|s|p|em|strong|span|div|center|small|big|sup|sub|font|img|blockquote|section|h[1-6]"
_INLINE = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"!\[[^\[\]]{0,500}\]\(data:[^()\s]*\)", ""),
        (rf"!\[\[[^\[\]]{{1,500}}\]\]|!\[[^\[\]]{{0,500}}\](?:{_TARGET}|\[[^\[\]]{{0,200}}\])", ""),
        (r"\[\^[^\[\]\s]{1,50}\]:?", ""),
        (r"\[\[(?:[^\[\]|#/]{1,100}/){0,20}([^\[\]|#/]{1,500})(?:#[^\[\]|]{0,500})?\]\]", r"\1"),
        (r"\[\[(?:[^\[\]|]{1,500}\|)?([^\[\]|]{1,500})\]\]", r"\1"),
        (r"\[([^\[\]]{1,1000})\]\{[.#][^{}]{1,80}\}", r"\1"),
        (r"\{~~[^{}~]{0,2000}~>|~~\}|\{\+\+|\+\+\}|\{==|==\}", ""),
        (rf"(?<!\\)\[([^\[\]]{{0,1000}})\](?:{_TARGET}|\[[^\[\]]{{0,200}}\])", r"\1"),
        (r"<br ?/?>", " "),
        (r"^<hr ?/?>$", "***"),
        (rf"</?(?:{_TAGS})(?: [\w-]{{1,30}}=[^<>]{{0,1000}})? ?/?>", ""),
        (r"(~~|==|`)(?=[^\s~=`])([^~=`]{1,2000})(?<! )\1", r"\2"),
    )
)
# Google Docs leaves a run's first or last space inside its marks: "*Run, *she thought", "the* Gazette *said".
_SPACED_EMPHASIS = re.compile(
    r"(?<![\\*])(?:(?<!\w)(\*{1,3})(?=[^\s*])|(?<=[^\s*])(?<!\b\w)(\*{1,3})(?= )|(?<=\b[aI])(\*{1,3})(?= ))"
    r"([^*]{1,2000}?)(?<!\\)(?:\1|\2|\3)(?!\*)(?!(?<= \*) )"
)
_SPACED_UNDERSCORES = re.compile(
    r"(?:(?<![\w\\])_(?=[^\s_])|(?<=[^\s_\\])_(?= ))([^_]{1,2000}?)(?: _(?=[^\s_])|(?<=[^\s\\])_(?!\w))"
)
# Emphasis over several paragraphs opens in the first and closes in the last.
_OPEN_EMPHASIS = re.compile(r"^\*(?=[A-Z“\"‘])|(?<=[.!?…”\"’])\*$")
# Tildes strike through within one paragraph. Those that end a word, as in "Hello~~", open nothing.
_STRUCK = re.compile(
    r"(?<![~{\\])(?:(?<![^\s*_(“‘—])~~(?=[^\s~])|~~(?=\w))"
    r"(?P<tildes>(?:[^~\n]|\n(?![ \t]*\n))++)(?<!\s)~~(?!~)"
    r"|<(s|del|strike)(?: [\w-]{1,30}=[^<>]{0,1000})?>(?P<tags>(?:[^<]|<(?!/?\2\b))*+)</\2>",
    re.I,
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def read_markdown(name: str, text: str, struck: StruckText) -> Document:
    front_matter, text = split_front_matter(text)
    title = field[1].strip(" \t\"'") if (field := _TITLE_FIELD.search(front_matter)) else None
    for opening, closing in _COMMENT_MARKS:
        text = without_comments(text, opening, closing)
    text = struck.remove(_STRUCK.sub(_marked_as_struck, without_hidden(text)))
    lines, header_title = without_boilerplate(split_lines(without_illustrations(text)))
    headed = list(_mark_headings(list(_without_footnotes(lines))))
    return Document(to_blocks(headed, name, without_markup), title or header_title)


def looks_like_markdown(text: str) -> bool:
    """For a file whose name does not say."""
    return bool(
        _FRONT_MATTER.match(text) or re.search(r"^#{1,6} \w|^#{1,6}Chapter|\w\n[=-]{3,}$", text, re.M)
    )


def split_front_matter(text: str) -> tuple[str, str]:
    """The front matter, and the rest with its line numbers kept."""
    match = _FRONT_MATTER.match(text)
    return (match[1], "\n" * match[0].count("\n") + text[match.end() :]) if match else ("", text)


def without_comments(text: str, opening: str, closing: str) -> str:
    """Keeps the line numbers. A comment that is never closed stays, so that it hides no prose."""
    kept, position = [], 0
    while (start := text.find(opening, position)) >= 0:
        end = text.find(closing, start + len(opening))
        if end < 0:
            break
        kept += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end + len(closing)
    return "".join(kept) + text[position:]


def _marked_as_struck(match: re.Match[str]) -> str:
    """A scene break such as "~~*~~" stays."""
    return (
        match[0] if is_scene_break(match["tildes"] or "") else marked(match["tildes"] or match["tags"] or "")
    )


def _without_footnotes(lines: Sequence[SourceLine]) -> Iterator[SourceLine]:
    """Blanks each footnote, with its wrapped lines and its indented paragraphs.

    An indent continues a footnote only where the prose itself is not mostly indented.
    """
    above = SourceLine("", 0)
    in_footnote = is_set_off = False
    indented = flush = 0
    for line in lines:
        if _FOOTNOTE.match(line.text):
            is_set_off = not above.text or (in_footnote and is_set_off)
            in_footnote = True
        elif line.text:
            is_indented = line.indent >= (2 if above.text else _FOOTNOTE_INDENT)
            is_continued = is_indented and indented <= flush // 2
            in_footnote = in_footnote and (is_continued or _is_wrapped(above.text, line.text, is_set_off))
            if not in_footnote:
                indented += is_indented
                flush += not (is_indented or above.text or line.text.startswith("#"))
        above = line
        yield replace(line, text="") if in_footnote else line


def _is_wrapped(above: str, text: str, is_set_off: bool) -> bool:
    """After a whole sentence the next line may be prose, unless a blank line sets the footnote off."""
    if _hash_heading(text) or is_scene_break(text):
        return False
    if is_set_off and len(above) >= MIN_WRAP_WIDTH and max(len(above), len(text)) <= MAX_WRAP_WIDTH:
        return True
    return len(above) >= _MIN_WRAPPED_LENGTH and not ends_sentence(above)


def _mark_headings(lines: Sequence[SourceLine]) -> Iterator[SourceLine]:
    texts = ["", *(_LINE_MARKS.sub("", line.text).strip() for line in lines), ""]
    has_hashes = any(map(_hash_heading, texts))
    underlined = False
    for line, above, text, below in zip(lines, texts, texts[1:], texts[2:], strict=False):
        if underlined or _NOT_PROSE.match(text):
            underlined = False
            yield replace(line, text="")
        elif hashed := _hash_heading(text):
            yield replace(line, text=hashed[1], level=hashed[0])
        elif text.startswith(_BULLETS) and not is_scene_break(text):
            # A hyphen stays, since it may be a dash that opens speech.
            yield replace(line, text=text.removeprefix("* ").removeprefix("+ "), opens=True)
        elif not above and _is_underlined_heading(text, below, has_hashes):
            underlined = True
            yield replace(line, text=text, level=1 if below[0] == "=" else 2)
        else:
            yield replace(line, text=text)


def _hash_heading(text: str) -> tuple[int, str] | None:
    match = _HASH_HEADING.fullmatch(text)
    if not match:
        return None
    title = _HEADING_TAIL.sub("", match[2] or match[3])
    # With no space it may be a hashtag, or "#1 on her list was sleep."
    if match[3] and len(match[1]) == 1 and not (is_title_case(title) or parse_heading(title)):
        return None
    return len(match[1]), title


def _is_underlined_heading(text: str, below: str, has_hashes: bool) -> bool:
    if not text or not _UNDERLINE.fullmatch(below) or is_scene_break(text):
        return False
    # Who writes "# Title" for headings means a scene break by "---", even under a short line.
    if has_hashes and below == "---":
        return False
    is_short = len(text.split()) <= MAX_TITLE_WORDS and text[-1] not in ",;"
    return bool(parse_heading(text)) or (is_short and (below[0] == "=" or not ends_sentence(text)))


def without_markup(text: str) -> str:
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    text = _SPACED_EMPHASIS.sub(r"\4", drop_emphasis(text))
    text = _OPEN_EMPHASIS.sub("", text) if text.count("*") == 1 else text
    text = _ESCAPE.sub(r"\1", _SPACED_UNDERSCORES.sub(lambda run: run[0].replace("_", ""), text))
    return composed(unescape_entities(text))
