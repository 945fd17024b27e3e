"""Which story format's markup a story is in. The small dialects are defined here."""

import re

from kg.formats.twine import harlowe, markup, sugarcube
from kg.formats.twine.conditions import Opens
from kg.formats.twine.rendering import UNKNOWN, RenderedPassage
from kg.formats.twine.story import TwineStory


def _insert(page: RenderedPassage, match: re.Match[str]) -> None:
    name, strings = match[1].strip(), markup.strings_in(match[2])
    if name == "link to" and strings:
        page.link(strings[-1], strings[0])
    elif name == "embed passage" and strings:
        page.include(strings[:1])
    else:
        page.link(strings[0] if name == "reveal link" and strings else UNKNOWN)
        page.include(strings[1:2] if "passage:" in match[2] else ())


def _modifier(page: RenderedPassage, match: re.Match[str]) -> None:
    """A Chapbook modifier applies until the next one."""
    page.conditions.leave()
    condition = re.search(r"[\[;] *(if|ifnever|unless|else)\b", match[0])
    page.conditions.enter(
        Opens.PLAIN if not condition else Opens.ELSE if condition[1] == "else" else Opens.IF
    )


def _template(page: RenderedPassage, match: re.Match[str]) -> None:
    markup.as_code(page, match)
    code = match[0].removeprefix("<%").removesuffix("%>").strip()
    if code.startswith("}"):
        page.conditions.leave()
    if code.endswith("{"):
        page.conditions.enter(Opens.ELSE if code.lstrip("} \n").startswith("else") else Opens.IF)


_CHAPBOOK = markup.Dialect(
    (
        # Variables stand above a line of two hyphens.
        (r"\A(?s:.*?)(?m:^--[ \t]*$)", markup.skip),
        (
            markup.between(r"(?im:^\[(?:javascript|css|notes?|n\.b\.|todo|fixme)\]$)", r"(?m:^(?=\[\w))"),
            markup.skip,
        ),
        (r"(?m:^\[[^\[\n][^\n]{0,500}\]$)", _modifier),
        (r"\{([^{}:\n]{1,200})([^{}\n]{0,500})\}", _insert),
        *markup.HTML_AND_LINKS,
    )
)
# Snowman's templates are JavaScript. A format that we do not know has at least links.
_PLAIN = markup.Dialect(((markup.between("<%", "%>"), _template), *markup.HTML_AND_LINKS))

_BY_NAME = {"harlowe": harlowe.DIALECT, "sugar": sugarcube.DIALECT, "chapbook": _CHAPBOOK, "snowman": _PLAIN}
_BY_SIGN = (
    (re.compile(sugarcube.MACRO), sugarcube.DIALECT),
    (re.compile(harlowe.COMMON_MACRO, re.I), harlowe.DIALECT),
    (re.compile(r"\A\w+: .*\n(?:.+\n){0,50}?--\n"), _CHAPBOOK),
)


def dialect_of(story: TwineStory) -> markup.Dialect:
    """The one that it names, or else the one that most passages show signs of."""
    named = (story.story_format or "").lower()
    if dialect := next((dialect for name, dialect in _BY_NAME.items() if named.startswith(name)), None):
        return dialect
    signs = {dialect: sum(bool(sign.search(p.source)) for p in story.passages) for sign, dialect in _BY_SIGN}
    return max(signs, key=signs.__getitem__) if any(signs.values()) else _PLAIN
