"""Make a scene's speech and segments agree with who a model says learns what."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from kg.model.reading import ReadClaim, ReadSegment, ReadSpeech, SceneReading, Voice
from kg.model.vocabulary import Learned

# Its segments then come first among the reader's news.
_NEWS_WEIGHT = 0.95

S = TypeVar("S", ReadClaim, ReadSpeech)


def expose_to_news(scene: SceneReading, claims: Iterable[ReadClaim]) -> None:
    """One who learns something knows the words that tell it. A model lists all who learn it, so anyone else
    whom our reader took to hear those words either knew already or was not there: they only may know them.
    """
    news = [one for one in claims if one.voice is Voice.BELIEVED and one.learned is not Learned.UNKNOWN]
    speech = []
    # The lines that tell news, each with only those who may know it as its hearers.
    unsure = []
    for line in scene.speech:
        if told := _overlapping(news, line):
            learners = [one.by for one in told if one.by and one.by != line.speaker]
            sure = {*learners, scene.viewpoint, *(one.source for one in told)}
            hearers = dict.fromkeys([*(key for key in line.hearers if key in sure), *learners])
            unsure.append(replace(line, hearers=tuple(key for key in line.hearers if key not in sure)))
            speech.append(replace(line, hearers=tuple(hearers)))
        else:
            speech.append(line)

    def exposed(segment: ReadSegment) -> ReadSegment:
        told, lines = _overlapping(news, segment), _overlapping(unsure, segment)
        if not (told or lines):
            return segment
        return replace(
            segment,
            weight=max(segment.weight, _NEWS_WEIGHT) if told else segment.weight,
            knowers=tuple(dict.fromkeys([*segment.knowers, *(one.by for one in told if one.by)])),
            possible=tuple(
                dict.fromkeys([*segment.possible, *(key for one in lines for key in one.hearers)])
            ),
        )

    scene.speech, scene.segments = speech, list(map(exposed, scene.segments))


def _overlapping(spans: Sequence[S], other: ReadSpeech | ReadSegment) -> list[S]:
    return [one for one in spans if one.start < other.end and other.start < one.end]
