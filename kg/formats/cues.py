"""The speaker's name in front of a line of a script."""

import re

_WORD = r"[^\W\d_a-z][\w'’.-]{0,30}"
_NAME = rf"({_WORD}(?: {_WORD}){{0,2}})"
_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?"
_IN_CAPITALS = r"(?!(?:MRS?|MS|DR|ST)\. [A-Z][a-z])([A-Z]{2,20}(?:\.? [A-Z]{2,20})?)"
_FORMS = (
    rf"[\[<【]{_NAME}[\]>】]:? ?",
    rf"\({_NAME}\):? ",
    r"<([a-z][\w-]{1,30})> ",
    rf"{_NAME}(?: \([^()]{{1,60}}\))?: ",
    # Not "Nessa - I knew her well - was late."
    rf"{_NAME} - (?![a-z]|.{{0,200}} - )",
    # As plays are printed.
    rf"{_IN_CAPITALS}\. (?=[A-Z]\W?[a-z]|I )",
)
_CUE = re.compile(rf"(?:{_TIME} )?(?:{'|'.join(_FORMS)})(?=\S)")
_CUE_ALONE = re.compile(rf"\[{_NAME}\]:?|{_NAME}:|{_IN_CAPITALS}")
# What stands before a colon or in brackets in letters, diaries, forms and games.
_LABELS = frozenset(
    """to from cc re subject date time location place note notes ps p.s. p.p.s. nb n.b. name age class level
    status title skill quest reward warning error alert notice system item step rule fact lesson translation
    pov day night morning evening monday tuesday wednesday thursday friday saturday sunday chapter part scene
    act pro con pros cons problem solution question answer result example q a yes no ok""".split()
)


def parse_cue(text: str) -> tuple[str, int] | None:
    """The name, and where the words after it start."""
    cue = _CUE.match(text)
    name = _speaker(cue)
    return (name, cue.end()) if cue and name else None


def parse_cue_alone(text: str) -> str | None:
    """The name in a paragraph that holds nothing else, above the words that they speak."""
    return _speaker(_CUE_ALONE.fullmatch(text))


def _speaker(cue: re.Match[str] | None) -> str | None:
    name = cue[cue.lastindex or 0] if cue else None
    return name if name and _LABELS.isdisjoint(name.lower().split()) else None


def as_name(speaker: str) -> str:
    """MRS. O'NEIL is Mrs. O'Neil, and ANN'S FATHER is Ann's Father."""
    return re.sub(r"(?<=['’])S\b", "s", speaker.title()) if speaker.isupper() else speaker
