"""Scan a passage by a story format's rules. These are the rules that the formats share."""

import re
from collections.abc import Callable, Sequence

from kg.formats.twine.rendering import UNKNOWN, RenderedPassage

# Takes what a pattern matched, and may return a later offset to go on from.
Handler = Callable[[RenderedPassage, re.Match[str]], int | None]
Rule = tuple[str, Handler]

# No string opens at an escaped quotation mark: that would make an unclosed one quadratic.
STRING = r"""(?<!\\)"(?:\\.|[^"\\\n])*+"|(?<![\w)\]\\])'(?:\\.|[^'\\\n])*+'"""
LINK = r"\[\[(?!\[)([^\]\n]{1,500})\](?:\[[^\n]{0,500}?\])?\]"
VARIABLE = r"(?:\$|(?<!\w)_)[A-Za-z](?:\w*[A-Za-z\d])?\b(?:\.[A-Za-z_]\w*){0,20}"

_STRING = re.compile(STRING)
_LINK = re.compile(LINK)
_ESCAPE = re.compile(r"\\(.)")
_SCRIPTED = re.compile(rf"(?:Engine\.play|story\.show|state\.display|data-passage=)\(?\s*({STRING})")
_BLOCK_TAGS = frozenset("p div br hr li tr td h1 h2 h3 h4 h5 h6 blockquote section center".split())


class Dialect:
    def __init__(self, rules: Sequence[Rule]) -> None:
        """Of rules that match at one place, the first is taken."""
        self._rules = [(re.compile(pattern), handler) for pattern, handler in rules]
        self._any = re.compile("|".join(f"(?:{pattern})" for pattern, _ in rules))

    def read(self, source: str) -> RenderedPassage:
        page, at = RenderedPassage(), 0
        while found := self._any.search(source, at):
            page.write(source[at : found.start()])
            page.line += source.count("\n", at, found.start())
            match, handler = next((m, h) for p, h in self._rules if (m := p.match(source, found.start())))
            at = handler(page, match) or match.end()
            page.line += source.count("\n", found.start(), at)
        page.write(source[at:])
        return page


def strings_in(code: str) -> list[str]:
    return [_ESCAPE.sub(r"\1", string[1:-1]) for string in _STRING.findall(code)]


def label_of(code: str) -> str:
    """What an argument shows."""
    code = code.strip()
    return strings_in(code)[0] if _STRING.fullmatch(code) else UNKNOWN


def targets_of(code: str) -> list[str]:
    """What an argument may name. `"Room " + $n` gives `Room $n`, and `either("A", "B")` gives both."""
    terms = [term.strip() for term in re.findall(rf"(?:{STRING}|[^+])+", code)]
    if all(_STRING.fullmatch(term) or not strings_in(term) for term in terms):
        known = ((strings_in(t) or [t if re.fullmatch(VARIABLE, t) else "$value"])[0] for t in terms)
        return [code.strip() if "previous()" in code or "(history:" in code else "".join(known)]
    return strings_in(code)


def follow_code(page: RenderedPassage, code: str) -> None:
    """Code shows nothing, but may hold links."""
    page.targets += (split_link(link)[1] for link in _LINK.findall(code))
    page.targets += (strings_in(string)[0] for string in _SCRIPTED.findall(code))


def split_link(link: str) -> tuple[str, str]:
    """Its label and its target."""
    if "->" in link:
        label, _, target = link.rpartition("->")
    elif "<-" in link:
        target, _, label = link.partition("<-")
    else:
        label, _, target = link.partition("|") if "|" in link else (link, "", link)
    return re.sub(VARIABLE, UNKNOWN, label), target


def between(opening: str, closing: str) -> str:
    """What is never closed runs to the passage's end, as it does in a browser."""
    return rf"{opening}(?s:.*?)(?:{closing}|\Z)"


def skip(_page: RenderedPassage, _match: re.Match[str]) -> None:
    """It shows nothing and leads nowhere."""


def as_code(page: RenderedPassage, match: re.Match[str]) -> None:
    follow_code(page, match[0])


def as_unknown(page: RenderedPassage, _match: re.Match[str]) -> None:
    page.write(UNKNOWN)


def as_written(page: RenderedPassage, match: re.Match[str]) -> None:
    page.write(match[1])


def _link(page: RenderedPassage, match: re.Match[str]) -> None:
    page.link(*split_link(match[1]))


def _anchor(page: RenderedPassage, match: re.Match[str]) -> None:
    follow_code(page, match[0])
    page.link(match[1])


def _tag(page: RenderedPassage, match: re.Match[str]) -> None:
    follow_code(page, match[0])
    if match[1].lower() in _BLOCK_TAGS:
        page.end_paragraph()


HTML_AND_LINKS: tuple[Rule, ...] = (
    (between("<!--", "-->"), skip),
    (between(r"(?i:<style\b)", "(?i:</style>)"), skip),
    (between(r"(?i:<script\b)", "(?i:</script>)"), as_code),
    (LINK, _link),
    (r"<(?:a|button)\s[^<>]*+>([^<>\[(]*+)</(?:a|button)>", _anchor),
    (r"""</?([A-Za-z][\w-]*+)(?:\s(?:"[^"<]*+"|[^<>])*+|/)?>""", _tag),
    # A backslash beside a line break takes it away.
    (r"\\[ \t]*+(?:\n|\Z)|\n[ \t]*+\\", lambda page, _: page.write(" ")),
)
