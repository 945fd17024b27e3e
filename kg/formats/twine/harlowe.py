"""Harlowe's markup: macros in round brackets, and the hooks in square ones that they act on."""

import re

from kg.formats.twine import markup
from kg.formats.twine.conditions import MAX_NESTING, Opens, TooDeepError
from kg.formats.twine.markup import STRING, VARIABLE
from kg.formats.twine.rendering import RenderedPassage

# Identifies Harlowe where a file does not name its format.
COMMON_MACRO = r"\((?:set|put|if|unless|else|print|display|either|go-?to|link[\w-]*|click[\w-]*|live):"

_OPENS_MACRO = re.compile(r"\(([A-Za-z_$][\w-]*+):(?!//)")
# A string may run over lines here.
_TOKEN = re.compile(rf'(?<!\\)"(?:\\.|[^"\\])*+"|{STRING}|[(),]')
_LONGEST_MACRO = 20_000
_CONDITIONS = {"if": Opens.IF, "unless": Opens.IF, "elseif": Opens.ELSE, "else": Opens.ELSE}
_GOES = frozenset(
    "goto redirect linkgoto linkrevealgoto clickgoto mouseovergoto mouseoutgoto linkstorylet".split()
)
_PRINTS = frozenset({"print", "either", "verbatimprint", "nth", "cond", "str", "string", "text"})


def _macro(page: RenderedPassage, match: re.Match[str]) -> int:
    name = _name(match)
    arguments, end = _arguments(match.string, match.end())
    if name.startswith("link") and arguments:
        page.link(markup.label_of(arguments[0]))
    elif name in _PRINTS:
        page.write(markup.label_of(",".join(arguments)).replace("[[", "").replace("]]", ""), is_label=True)
    page.next_hook = _CONDITIONS.get(name, page.next_hook)
    _follow(page, name, arguments)
    markup.follow_code(page, match.string[match.start() : end])
    return end


def _follow(page: RenderedPassage, name: str, arguments: list[str], depth: int = 0) -> None:
    if name in _GOES and arguments:
        page.targets += markup.targets_of(arguments[min(len(arguments), 2) - 1])
    elif name == "display" and arguments:
        page.include(markup.targets_of(arguments[0]))
    else:
        for argument in arguments:
            at = 0
            while inner := _OPENS_MACRO.search(argument, at):
                nested, at = _arguments(argument, inner.end())
                if depth > MAX_NESTING:
                    raise TooDeepError
                _follow(page, _name(inner), nested, depth + 1)


def _open_hook(page: RenderedPassage, match: re.Match[str]) -> None:
    opens, page.next_hook = page.next_hook, Opens.PLAIN
    # "[=" is never closed, and a passage may be a long chain of them.
    if match[0] == "[" or opens is not Opens.PLAIN:
        page.conditions.enter(opens)
    if opens is Opens.ELSE:
        page.write(" ")


def _close_hook(page: RenderedPassage, _match: re.Match[str]) -> None:
    page.conditions.leave()


def _name(match: re.Match[str]) -> str:
    return re.sub("[-_]", "", match[1].lower())


def _arguments(source: str, start: int) -> tuple[list[str], int]:
    """A macro's arguments, and where it ends. One that is never closed ends with its line."""
    arguments, depth, at = [], 0, start
    for token in _TOKEN.finditer(source, start, start + _LONGEST_MACRO):
        if depth == 0 and token[0] in ",)":
            arguments.append(source[at : token.start()])
            at = token.end()
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth < 0:
            return [argument for argument in arguments if argument.strip()], at
        if depth > MAX_NESTING:
            raise TooDeepError
    line_end = source.find("\n", start)
    return [], len(source) if line_end < 0 else line_end


DIALECT = markup.Dialect(
    (
        (r"`{1,5}([^`]{1,2000})`{1,5}", markup.as_written),
        (_OPENS_MACRO.pattern, _macro),
        # A hook's name stands before it or after it.
        (r"\|[\w-]++[>)](?=\[)", markup.skip),
        (r"\](?:[<(][\w-]++\|)?", _close_hook),
        *markup.HTML_AND_LINKS,
        (rf"{VARIABLE}(?=\[(?!\[)|\[\[\[|\+)\+?|[{{}}]+", markup.skip),
        (r"\[=*", _open_hook),
        (VARIABLE, markup.as_unknown),
    )
)
