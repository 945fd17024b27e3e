"""Single quotation marks that a word processor curled the wrong way."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, SceneText

_WRONG_WAY = re.compile(r"(?:^|(?<=[.,:;!?…—–] )|(?<=[a-z][—–])|(?<=said ))’(?=[^\W\d_]|[.…])(\w*)")
_CLOSER = re.compile(r"[.,!?…—–]’(?!\w)|(?<=\w)’(?=[.,](?: |$))")
# "‘Go,‘ she said"
_WRONG_WAY_CLOSER = re.compile(r"(?<=\w[.,!?…])‘(?!\S)")
_OPENER_OR_CLOSER = re.compile(rf"[‘“”]|{_CLOSER.pattern}")
# The mark stands for dropped letters: ’tis, ’em, and whatever the book itself writes so in mid-sentence.
_ELIDED = frozenset(
    "tis twas twere twill twould em im er e ere til till cause cos bout round n ave ow".split()
)
_ELISION = re.compile(r"(?<=\w )(?<!said )’(\w+)")


def with_opening_quotes(chapters: Sequence[ChapterText]) -> tuple[ChapterText, ...]:
    """Each mark is replaced by one character, so offsets stay valid."""
    texts = (scene.text for chapter in chapters for scene in chapter.scenes)
    elided = _ELIDED.union(word.lower() for text in texts for word in _ELISION.findall(text))
    return tuple(
        replace(c, scenes=tuple(_with_opening_quotes(scene, elided) for scene in c.scenes)) for c in chapters
    )


def _with_opening_quotes(scene: SceneText, elided: frozenset[str]) -> SceneText:
    paragraphs = _WRONG_WAY_CLOSER.sub("’", scene.text).split(PARAGRAPH_BREAK)
    # Speech of several paragraphs opens each, and closes only the last. So they are taken from the end.
    continues = False
    for index in reversed(range(len(paragraphs))):
        text = paragraphs[index] = _paragraph_with_opening_quotes(paragraphs[index], elided, continues)
        continues = text.startswith("‘")
    return replace(scene, text=PARAGRAPH_BREAK.join(paragraphs))


def _paragraph_with_opening_quotes(text: str, elided: frozenset[str], continues: bool) -> str:
    suspects = [mark.start() for mark in _WRONG_WAY.finditer(text) if mark[1].lower() not in elided]
    if not suspects:
        return text
    marks = {mark.end() - 1: mark[0] for mark in _OPENER_OR_CLOSER.finditer(text)}
    last_closer = max((at for at, mark in marks.items() if mark[-1] == "’"), default=-1)
    characters, is_open = list(text), False
    for at in sorted({*suspects, *marks}):
        if at in marks:
            is_open = marks[at] in "‘“"
        elif not is_open and (at < last_closer or continues):
            characters[at], is_open = "‘", True
    return "".join(characters)
