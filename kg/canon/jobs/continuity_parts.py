"""Lay out a story for the continuity pass: each entity's statements in order, or a short story's text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.beliefs import speaker_of
from kg.canon.derive.bible import Bible
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.timeline import TimedSpan
from kg.judges.llm.continuity import ContinuityBatch, ContinuityPart
from kg.judges.llm.fitting import batches, size
from kg.model.findings import ContinuityFinding
from kg.model.reading import Voice
from kg.model.text import shorten
from kg.model.vocabulary import Origin

_WHOLE_TEXT = "(the whole text)"
# A model overlooks more in a longer prompt.
_LONGEST_TEXT_BYTES = 40_000
_LONGEST_BATCH_BYTES = 80_000
_LONGEST_QUOTE = 400
_MOST_PARTS = 40


class _Line(NamedTuple):
    span: TimedSpan
    # Lines with the same topic stay in one part, where an entity needs several.
    topic: str
    text: str


def unchecked_batches(
    bible: Bible, room: int, findings: Iterable[ContinuityFinding]
) -> list[ContinuityBatch]:
    """The parts that have changed since these findings, in batches of at most `room` bytes."""
    room, story = min(room, _LONGEST_BATCH_BYTES), bible.checked
    checked = {finding.digest for finding in findings}
    parts = (part for part in _parts(story, room) if part.digest not in checked)
    texts = [one.scene.text for one in story.scenes]
    sized = ((part, size(part.text) + 2) for part in parts)
    return [ContinuityBatch(batch, texts) for batch in batches(sized, room, _MOST_PARTS)]


def _fits_whole(story: CheckedStory, room: int) -> bool:
    """Then a model is shown the text, which has every detail that the statements leave out."""
    return size(_text(story)) <= min(room, _LONGEST_TEXT_BYTES) and not story.cast.routes.branches


def _text(story: CheckedStory) -> str:
    return "\n\n".join(f"[{one.scene.chapter.label}]\n{one.scene.text}" for one in story.scenes)


def _parts(story: CheckedStory, room: int) -> Iterator[ContinuityPart]:
    if _fits_whole(story, room):
        yield from [ContinuityPart(_WHOLE_TEXT, _text(story))] if story.scenes else []
        return
    by_entity: dict[str, dict[str, _Line]] = defaultdict(dict)
    for entity, line in _lines(story):
        by_entity[story.who(entity)].setdefault(line.text, line)
    # Namesakes are numbered too: a finding replaces any other with its part's key.
    numbers: Counter[str] = Counter()
    for entity, lines in sorted(by_entity.items(), key=lambda pair: -len(pair[1])):
        if len(lines) < 2:
            continue
        name = story.name(entity)
        by_topic = sorted(lines.values(), key=lambda line: (line.topic, line.span.told))
        sized = ((line, size(line.text) + 1) for line in by_topic)
        for some in batches(sized, room - size(name) - 8, len(lines)):
            numbers[name] += 1
            in_order = (line.text for line in sorted(some, key=lambda line: line.span.told))
            key = name if numbers[name] == 1 else f"{name}, {numbers[name]}"
            yield ContinuityPart(key, "\n".join([f"## {name}", *in_order]))


def _lines(story: CheckedStory) -> Iterator[tuple[str | None, _Line]]:
    def stated(assertion: Assertion, lead: str) -> Iterator[tuple[str | None, _Line]]:
        if assertion.span and assertion.span.quote:
            said = assertion.statement
            yield assertion.subject, _line(assertion.span, said.category, lead + story.worded(assertion))

    for fact in story.facts:
        for member in fact.members:
            yield from stated(member, "")
    for claim in story.said:
        speaker = speaker_of(claim, story.scenes, story.cast)
        yield from stated(claim, f"{story.name(speaker) if speaker else 'Someone'} says that ")
    for belief in story.beliefs:
        if belief.assertion.claim and belief.assertion.claim.voice is Voice.BELIEVED:
            yield from stated(belief.assertion, f"{story.name(belief.holder)} learns or thinks that ")
    for need in story.needs:
        if need.origin is Origin.MODEL:
            yield need.entity, _line(need.span, "event", f"It is taken as known that {need.assumption}")


def _line(span: TimedSpan, topic: str, text: str) -> _Line:
    scene = span.scene
    place = scene.chapter.label + (", out of order" if scene.world_order != scene.order else "")
    return _Line(span, topic, f"[{place}] {text} | {shorten(span.quote or '', _LONGEST_QUOTE).rstrip('…')}")
