"""The text of an RTF file, as Scrivener keeps it."""

import re

from kg.model.errors import BadInputError

MAX_RTF_DEPTH = 200

_BRACE = re.compile(r"\\[\\{}]|([{}])")
# The parser prints a link's target after its words, unless a space stands here.
_FIELD_TARGET = re.compile(r"\\fldinst(?=\{)", re.I)
_FONT_TABLE = re.compile(r"\\fonttbl((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)")
_FONT = re.compile(r"(\\f\d{1,10})(?:\\[a-z]{1,32}\d{0,10} ?){0,10}?(\\fcharset\d{1,10})")


def rtf_text(name: str, data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    rtf = data.decode("cp1252", errors="replace")
    _check_depth(name, rtf)
    rtf = _FONT_TABLE.sub(_plain_fonts, _FIELD_TARGET.sub(r"\\fldinst ", rtf))
    try:
        text: str = rtf_to_text(rtf, errors="replace")  # type: ignore[no-untyped-call]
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


def _plain_fonts(table: re.Match[str]) -> str:
    """Only their character sets matter, and the parser takes cubic time over a font that has none."""
    return "\\fonttbl " + "".join(f"{font}{charset} x;\n" for font, charset in _FONT.findall(table[1]))
