"""Which elements a browser would not show, and which it would strike through."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from kg.formats.web_pages.elements import parse_html, text_of
from kg.model.errors import BadInputError

# Each property that can hide an element, with the values that do.
_HIDING = {
    "display": ("none",),
    "visibility": ("hidden", "collapse"),
    "opacity": ("0", "0.0"),
    "mso-hide": ("all",),
}
_DECORATIONS = ("text-decoration", "text-decoration-line")
_STRUCK_TAGS = ("s", "del", "strike")
_SCREENS = ("screen", "all")
_STYLE_ELEMENT = re.compile(r"<style\b[^<>]{0,200}>([^<]*)</style>", re.I)
_IMPORT = re.compile(r"""@import\s{0,9}(?:url\()?["']?([^"'()\s;]{1,500})""", re.I)
_TAG = re.compile(r"<(/?)(p|div|span|font|section|blockquote|small)(\s[^<>]{0,1000})?>", re.I)
# (whether it is !important, the property, whether its value hides or strikes through)
_Declaration = tuple[bool, str, bool]


def hidden_and_struck(root: Element, linked: Sequence[str] = ()) -> tuple[set[Element], set[Element]]:
    """By their own attributes, the page's styles, or the style sheets that it links to."""
    from cssselect2 import ElementWrapper

    matcher = _matcher((*linked, *map(text_of, root.iter("style"))))
    hidden, struck = set(), set()
    for wrapper in ElementWrapper.from_html_root(root).iter_subtree():
        element = wrapper.etree_element
        # From the weakest to the strongest.
        declared = [
            (False, "display", "hidden" in element.attrib),
            (False, _DECORATIONS[0], element.tag in _STRUCK_TAGS),
        ]
        declared += (each for *_, pseudo, some in matcher.match(wrapper) if not pseudo for each in some)
        declared += _declarations(element.get("style")) if "style" in element.attrib else ()
        applies = {name: value for _, name, value in sorted(declared, key=lambda each: each[0])}
        if applies.pop(_DECORATIONS[0]):
            struck.add(element)
        if any(applies.values()):
            hidden.add(element)
    return hidden, struck


def imported_sheets(sheet: str) -> list[str]:
    """The addresses in a style sheet's @import rules."""
    return _IMPORT.findall(sheet)


def without_hidden(text: str) -> str:
    """For HTML inside other text. It keeps the line numbers, and an element that is never closed."""
    if not re.search("hidden|none|opacity", text, re.I):
        return text
    sheets = _STYLE_ELEMENT.findall(text)
    text = _STYLE_ELEMENT.sub(lambda style: "\n" * style[0].count("\n"), text)
    kept, position = [], 0
    name, start, depth = "", 0, 0
    for tag in _TAG.finditer(text):
        if not depth and not tag[1] and tag[3] and _is_hidden(tag[0], tuple(sheets)):
            name, start, depth = tag[2].lower(), tag.start(), 1
        elif depth and tag[2].lower() == name:
            depth += -1 if tag[1] else 1
            if not depth:
                kept += [text[position:start], "\n" * text.count("\n", start, tag.end())]
                position = tag.end()
    return "".join(kept) + text[position:]


@lru_cache(maxsize=256)
def _is_hidden(tag: str, sheets: tuple[str, ...]) -> bool:
    try:
        return bool(hidden_and_struck(parse_html("", tag), sheets)[0])
    except BadInputError:
        return False


@lru_cache(maxsize=8)
def _matcher(sheets: tuple[str, ...]) -> Any:
    import cssselect2

    matcher = cssselect2.Matcher()
    for rule in (rule for sheet in sheets for rule in _rules(sheet)):
        if declared := _declarations(rule.content):
            # A browser too skips a rule whose selector it does not understand.
            with suppress(cssselect2.SelectorError, RecursionError, SyntaxError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, declared)
    return matcher


def _rules(sheet: str) -> Iterator[Any]:
    import tinycss2

    for rule in tinycss2.parse_stylesheet(sheet):
        is_media = rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content
        for_screens = is_media and _plain(rule.prelude) in _SCREENS
        inner = tinycss2.parse_rule_list(rule.content) if for_screens else [rule]
        yield from (each for each in inner if each.type == "qualified-rule")


def _declarations(block: object) -> list[_Declaration]:
    import tinycss2

    return [
        (each.important, each.lower_name, _plain(each.value) in _HIDING[each.lower_name])
        if each.lower_name in _HIDING
        else (each.important, _DECORATIONS[0], "line-through" in _plain(each.value).split())
        for each in tinycss2.parse_blocks_contents(block)
        if each.type == "declaration" and each.lower_name in (*_HIDING, *_DECORATIONS)
    ]


def _plain(tokens: Sequence[Any]) -> str:
    words = (token for token in tokens if token.type not in ("whitespace", "comment"))
    return " ".join(
        token.serialize() if token.type in ("ident", "number") else "?" for token in words
    ).lower()
