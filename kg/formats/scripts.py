"""Speech that prose sets out as a script: "[Nessa] Who is there?" or "Nessa: Who is there?"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from kg.formats.cues import as_name, parse_cue, parse_cue_alone
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, SceneText, Spoken

_QUOTED = re.compile(
    r"(?<!\w)(?:[\"“«]([^\"“”«»]+)(?:[\"”»]|$)|['‘](?=[A-Z])([^‘]{1,2000}?[.,!?…—])['’](?!\w))"
)
_DIRECTION = re.compile(r"(\([^()]{0,200}\)|\[[^\[\]]{0,200}\])")
_SAYS = r"(?:said|says|asked|asks|replied|whispered|shouted)"
_SPEAKER_IN_PROSE = re.compile(rf"\b{_SAYS} ([A-Z]\w+)|\b([A-Z]\w+) {_SAYS}\b")


@dataclass(frozen=True, slots=True)
class _Paragraph:
    start: int
    text: str
    # The name in front, and where the words after it start.
    name: str | None = None
    said_from: int = 0


def with_scripted_speech(chapters: Sequence[ChapterText]) -> tuple[ChapterText, ...]:
    scenes = [scene for chapter in chapters for scene in chapter.scenes if _is_prose(scene)]
    split = ((scene.text, list(_paragraphs(scene))) for scene in scenes)
    cued = {text: paragraphs for text, paragraphs in split if any(each.name for each in paragraphs)}
    if not cued:
        return tuple(chapters)
    speakers = {name for paragraphs in cued.values() for name in _speakers_taking_turns(paragraphs)}
    speakers.update(one or other for s in scenes for one, other in _SPEAKER_IN_PROSE.findall(s.text))

    def voiced(scene: SceneText) -> SceneText:
        paragraphs = cued.get(scene.text, []) if _is_prose(scene) else []
        if not any(paragraph.name in speakers for paragraph in paragraphs):
            return scene
        speech = tuple(span for paragraph in paragraphs for span in _speech(paragraph, speakers))
        return replace(scene, voices=replace(scene.voices, speech=speech))

    return tuple(replace(chapter, scenes=tuple(map(voiced, chapter.scenes))) for chapter in chapters)


def _is_prose(scene: SceneText) -> bool:
    return scene.voices.speech is None and scene.links is None


def _paragraphs(scene: SceneText) -> Iterator[_Paragraph]:
    start = 0
    texts = scene.text.split(PARAGRAPH_BREAK)
    alone = [parse_cue_alone(text) for text in texts]
    for index, text in enumerate(texts):
        # A name alone may also head a viewpoint or be a sign, but then no other stands two paragraphs away.
        above = alone[index - 1] if index and not alone[index] else None
        is_turn = above and (any(alone[index + 1 : index + 2]) or (index > 2 and alone[index - 3]))
        cue = (above, 0) if above and is_turn else parse_cue(text)
        yield _Paragraph(start, text, as_name(cue[0]), cue[1]) if cue else _Paragraph(start, text)
        start += len(text) + len(PARAGRAPH_BREAK)


def _speakers_taking_turns(paragraphs: Sequence[_Paragraph]) -> set[str]:
    """Labels in a list or a form do not come back after one line, as speakers do."""
    cues = [paragraph for paragraph in paragraphs if paragraph.name and _has_words(paragraph)]
    names = [cue.name or "" for cue in cues]
    converses = any(a == c != b for a, b, c in zip(names, names[1:], names[2:], strict=False))
    answers = any(
        above.name and below.name and above.name != below.name and _is_question(above, below)
        for above, below in pairwise(paragraphs)
    )
    return set(names) if converses or answers else set()


def _has_words(paragraph: _Paragraph) -> bool:
    return any(map(str.isalpha, paragraph.text[paragraph.said_from :]))


def _is_question(*paragraphs: _Paragraph) -> bool:
    return any(paragraph.text.endswith("?") for paragraph in paragraphs)


def _speech(paragraph: _Paragraph, speakers: set[str]) -> Iterator[Spoken]:
    """A scene that gives any of its speech must give all of it, so quotations are listed too."""
    speaker = paragraph.name if paragraph.name in speakers else None
    quoted = [quote.span(quote.lastindex or 0) for quote in _QUOTED.finditer(paragraph.text)]
    if speaker is None or (quoted and quoted[0][0] == paragraph.said_from + 1):
        yield from ((paragraph.start + start, paragraph.start + end, speaker) for start, end in quoted)
        return
    start = paragraph.start + paragraph.said_from
    for index, piece in enumerate(_DIRECTION.split(paragraph.text[paragraph.said_from :])):
        if index % 2 == 0 and piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()), speaker
        start += len(piece)
