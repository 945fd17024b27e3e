"""The contradictions that a model found, for as long as the story has both quotes."""

from collections.abc import Iterable, Iterator

from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.timeline import TimedSpan, Timeline
from kg.model.entries import Anchor
from kg.model.findings import ContinuityFinding
from kg.model.verdicts import Certainty

_CONFIDENCE = {Certainty.HIGH: 0.85, Certainty.MEDIUM: 0.65, Certainty.LOW: 0.4}


def model_slips(
    story: CheckedStory, timeline: Timeline, findings: Iterable[ContinuityFinding]
) -> Iterator[FoundSlip]:
    for finding in findings:
        for found in finding.contradictions:
            spans = [span for one in found.accounts if (span := timeline.find(Anchor(quote=one.quote)))]
            if len(spans) < len(found.accounts):
                continue
            placed = sorted(zip(spans, found.accounts, strict=True), key=lambda pair: pair[0].told)
            member = story.cast.find(found.entity) if found.entity else None
            yield FoundSlip(
                found.slip,
                story.who(member.id) if member else None,
                found.topic,
                f"{found.summary} (found by {finding.model})",
                _CONFIDENCE[found.certainty],
                [FoundSide(account.text, [_sentences(story, span)]) for span, account in placed],
            )


def _sentences(story: CheckedStory, span: TimedSpan) -> TimedSpan:
    scene = story.scene_of(span)
    first, last = scene.sentence_at(span.start), scene.sentence_at(span.end - 1)
    return TimedSpan(span.scene, min(first.start, span.start), max(last.end, span.end))
