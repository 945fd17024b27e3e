"""The text of an RTF file, as Scrivener keeps it."""

import re

from kg.formats.struck_text import END, START
from kg.model.errors import BadInputError

MAX_RTF_DEPTH = 200

_BRACE = re.compile(r"\\[\\{}]|([{}])")
# The parser prints a link's target after its words, unless a space stands here.
_FIELD_TARGET = re.compile(r"\\fldinst(?=\{)", re.I)
_FONT_TABLE = re.compile(r"\\fonttbl((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)")
_FONT = re.compile(r"(\\f\d{1,10})(?:\\[a-z]{1,32}\d{0,10} ?){0,10}?(\\fcharset\d{1,10})")
_STRIKE_OR_GROUP = re.compile(r"\\[\\{}]|[{}]|\\(striked?|plain)(?![a-zA-Z])(\d{0,10}) ?")


def rtf_text(name: str, data: bytes) -> str:
    """With struck-through text marked for `StruckText`."""
    from striprtf.striprtf import rtf_to_text

    rtf = data.decode("cp1252", errors="replace")
    _check_depth(name, rtf)
    rtf = _FONT_TABLE.sub(_plain_fonts, _FIELD_TARGET.sub(r"\\fldinst ", rtf))
    try:
        text: str = rtf_to_text(_with_struck_marked(rtf), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, LookupError, OverflowError):
        raise BadInputError(f"{name}: the rich text is damaged. Open and save it in Scrivener.") from None
    return text


def _check_depth(name: str, rtf: str) -> None:
    depth = 0
    for brace in _BRACE.finditer(rtf):
        depth += (brace[1] == "{") - (brace[1] == "}")
        if depth > MAX_RTF_DEPTH:
            raise BadInputError(
                f"{name}: the rich text is nested over {MAX_RTF_DEPTH} deep. Open and save it in Scrivener."
            )


def _with_struck_marked(rtf: str) -> str:
    is_struck, changes = False, 0
    # Both, as they were where each open group began.
    groups: list[tuple[bool, int]] = []

    def with_mark(token: re.Match[str]) -> str:
        nonlocal is_struck, changes
        has_changed = False
        if token[0] == "{":
            groups.append((is_struck, changes))
        elif token[0] == "}" and groups:
            is_struck, earlier = groups.pop()
            has_changed = changes > earlier
        elif token[1]:
            was_struck, is_struck = is_struck, token[1] != "plain" and token[2] != "0"
            has_changed = is_struck != was_struck
        changes += has_changed
        return token[0] + (START if is_struck else END) * has_changed

    return _STRIKE_OR_GROUP.sub(with_mark, rtf) if "\\strike" in rtf else rtf


def _plain_fonts(table: re.Match[str]) -> str:
    """Only their character sets matter, and the parser takes cubic time over a font that has none."""
    return "\\fonttbl " + "".join(f"{font}{charset} x;\n" for font, charset in _FONT.findall(table[1]))
