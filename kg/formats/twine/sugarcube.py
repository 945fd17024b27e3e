"""SugarCube's markup, which Twine 1's formats share."""

import re

from kg.formats.twine import markup
from kg.formats.twine.conditions import Opens
from kg.formats.twine.markup import LINK, STRING, VARIABLE, between
from kg.formats.twine.rendering import RenderedPassage

MACRO = rf"<<(/?[A-Za-z][\w-]*+|[=-])((?:{STRING}|(?!<<|>>)(?s:.))*+)>>"
GO_BACK = "previous()"

_ARGUMENT = re.compile(rf"`[^`]*+`|{STRING}|\S+")
_LINK = re.compile(LINK)
_LINKS = frozenset({"link", "button", "click", "choice"})
_REVEALS = frozenset({"linkappend", "linkprepend", "linkreplace"})
_CHOICES = frozenset({"if", "switch"})
_ALTERNATIVES = frozenset({"else", "elseif", "case", "default"})
_SILENT = frozenset({"silently", "silent", "widget"})


def _macro(page: RenderedPassage, match: re.Match[str]) -> None:
    name, code = match[1], match[2]
    arguments = _ARGUMENT.findall(code)
    if name in _LINKS and (link := _LINK.search(code)):
        page.link(*markup.split_link(link[1]))
    elif "[[" in code and name not in ("include", "display"):
        markup.follow_code(page, code)
    elif name == "return":
        page.targets += _named(arguments[1]) if arguments[1:] else [GO_BACK]
    elif arguments:
        _use_arguments(page, name, code, arguments)
    opened = name.removeprefix("/").removeprefix("end")
    if name in _CHOICES:
        page.conditions.enter(Opens.IF)
    elif name in _ALTERNATIVES:
        page.conditions.turn()
        page.write(" ")
    elif opened in _CHOICES:
        page.conditions.leave()
    elif opened in _SILENT:
        page.is_silent = name in _SILENT


def _use_arguments(page: RenderedPassage, name: str, code: str, arguments: list[str]) -> None:
    if name in _LINKS | _REVEALS:
        page.link(markup.label_of(arguments[0]))
        named = arguments[:1] if name == "choice" else arguments[1:2] if name in _LINKS else []
        page.targets += (target for argument in named for target in _named(argument))
    elif name == "goto":
        page.targets += _named(code.strip())
    elif name == "actions":
        page.targets += markup.strings_in(code)
    elif name in ("include", "display"):
        link = _LINK.search(code)
        page.include([link[1]] if link else _named(arguments[0]))
    elif name in ("print", "=", "-"):
        page.write(markup.label_of(code))
    else:
        markup.follow_code(page, code)


def _named(argument: str) -> list[str]:
    is_bare_name = re.fullmatch(r"[^\W_]\w*", argument)
    return [argument] if is_bare_name else markup.targets_of(argument.strip("`"))


def _image(page: RenderedPassage, match: re.Match[str]) -> None:
    page.link("", match[1])


DIALECT = markup.Dialect(
    (
        (between(r"/\*", r"\*/"), markup.skip),
        (between("/%", "%/"), markup.skip),
        (between(r"<<script\b", "<</script>>"), markup.as_code),
        (between(r"\{\{\{", r"\}\}\}"), markup.skip),
        (r'"""((?s:.){0,2000}?)"""', markup.as_written),
        (MACRO, _macro),
        (r"\[[<>]?img\[[^\]\n]{0,2000}\](?:\[([^\]\n]{0,500})\](?:\[[^\]\n]{0,500}\])?)?\]", _image),
        *markup.HTML_AND_LINKS,
        (r"@@(?:[.#][\w.#-]++;|[\w-]++:[^;\n@]{0,100};)*+", markup.skip),
        (rf"{VARIABLE}(?:\[[^\[\]\n]{{1,50}}\])*", markup.as_unknown),
    )
)
