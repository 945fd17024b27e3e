"""The speaker's name in front of a line of a script."""

import re

_WORD = r"[^\W\d_a-z][\w'’.-]{0,30}"
_NAME = rf"({_WORD}(?: {_WORD}){{0,2}})"
_CUE = re.compile(rf"(?:[\[<【]{_NAME}[\]>】]:? ?|{_NAME}(?: \([^()]{{1,60}}\))?: )(?=\S)")
# What stands before a colon or in brackets in letters, diaries, forms and games.
_LABELS = frozenset(
    """to from cc re subject date time location place note notes ps p.s. p.p.s. nb n.b. name age class level
    status title skill quest reward warning error alert notice system item step rule fact lesson translation
    pov day night morning evening monday tuesday wednesday thursday friday saturday sunday chapter part scene
    act pro con pros cons problem solution question answer result example q a""".split()
)


def parse_cue(text: str) -> tuple[str, int] | None:
    """The name, and where the words after it start."""
    cue = _CUE.match(text)
    name = (cue[1] or cue[2]) if cue else ""
    return (name, cue.end()) if cue and _LABELS.isdisjoint(name.lower().split()) else None


def as_name(speaker: str) -> str:
    """MRS. O'NEIL is Mrs. O'Neil, and ANN'S FATHER is Ann's Father."""
    return re.sub(r"(?<=['’])S\b", "s", speaker.title()) if speaker.isupper() else speaker
