"""Cut scenes into passages, and note who was exposed to each."""

import re
from collections.abc import Iterable, Iterator

from kg.canon.base.terms import term_line
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.timeline import TimedSpan
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.ids import IdSeries
from kg.model.reading import ReadClaim, SpeechKind, Voice
from kg.model.text import Span, shorten
from kg.model.vocabulary import Attribute
from kg.runtime.memo import memoize_each

_PASSAGE_CHARACTERS = 450
_NARRATION = "narration"
# Narration that bystanders cannot see: someone's mind, the past, or what is done by stealth.
_UNSEEN = re.compile(
    r"\b(?:th(?:ought|inks?)|kn(?:ew|ows?|own)|fe(?:lt|els?)|believ\w+|remember\w*|recall\w*|wonder\w*"
    r"|suspect\w*|reali[sz]\w+|hop(?:ed|es)|wish\w*|meant|decided|dream\w*|imagin\w+|secret\w*|unseen"
    r"|unnoticed|nobody|no one|had(?! (?:an?|the|no|to|some|his|her)\b))\b",
    re.IGNORECASE,
)


@memoize_each
def passage_rows(stage: ResolvedScene, claims: Iterable[ReadClaim]) -> Iterator[Row]:
    distant = [claim for claim in claims if _is_distant_death(claim)]
    series = IdSeries("p")
    text = stage.scene.text
    for sentences in _passages(stage):
        spot = TimedSpan(stage.scene, sentences[0][0], sentences[-1][1])
        lines = [line for line in stage.lines_in(spot.start, spot.end) if line.kind is not SpeechKind.THOUGHT]
        if lines:
            public = [text[max(line.start, spot.start) : min(line.end, spot.end)] for line in lines]
            audience = sorted({hearer for line in lines for hearer in line.hearers})
        else:
            here = ((a, b) for a, b in sentences if not any(c.start < b and a < c.end for c in distant))
            seen = (text[a:b] for a, b in here if not stage.lines_in(a, b))
            public = [sentence for sentence in seen if not _UNSEEN.search(sentence)]
            audience = stage.present_at(spot.start, spot.end)
        on_stage = stage.viewpoint in stage.present_at(spot.start, spot.end)
        follows_all = all(stage.viewpoint in (line.speaker, *line.hearers) for line in lines)
        quote = text[spot.start : spot.end]
        yield Row(
            nodes.Passage,
            id=series.next(stage.scene.id, quote),
            name=shorten(quote),
            terms=term_line(quote),
            public_terms=term_line(" ".join(public)),
            involves=stage.mentioned_in(spot.start, spot.end),
            speakers=sorted({line.speaker for line in lines if line.speaker}),
            audience=audience,
            insiders=[stage.viewpoint] if on_stage and follows_all else [],
            kind=lines[0].kind.value if lines else _NARRATION,
            **spot.fields(),
        )


def _is_distant_death(claim: ReadClaim) -> bool:
    """The narration tells of it, but not as happening in front of those who are present."""
    said = claim.statement
    is_death = (said.attribute, said.value, said.negated) == (Attribute.LIFE, "dead", False)
    return is_death and claim.voice is Voice.NARRATED and not claim.witnessed


def _passages(stage: ResolvedScene) -> Iterator[list[Span]]:
    for paragraph in stage.paragraphs:
        passage: list[Span] = []
        for span in (piece for whole in paragraph for piece in _pieces(stage.scene.text, whole)):
            if passage and span[1] - passage[0][0] > _PASSAGE_CHARACTERS:
                yield passage
                passage = []
            passage.append(span)
        if passage:
            yield passage


def _pieces(text: str, sentence: Span) -> Iterator[Span]:
    """A sentence, cut at spaces if it runs on and on."""
    start, end = sentence
    while end - start > 2 * _PASSAGE_CHARACTERS:
        limit = start + _PASSAGE_CHARACTERS
        space = text.rfind(" ", start + 1, limit)
        yield start, space if space > 0 else limit
        start = space + 1 if space > 0 else limit
    yield start, end
