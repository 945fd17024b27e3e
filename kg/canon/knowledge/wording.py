"""A segment as the models should read it: with names for pronouns, and without what states nothing."""

import re
from collections.abc import Iterable

from kg.canon.base.terms import terms
from kg.canon.knowledge.segments import Mask, Segment, SegmentIndex
from kg.canon.knowledge.topic import Topic
from kg.canon.views.view_filter import ViewFilter
from kg.model.vocabulary import EntityType

_PERSONAL = frozenset("i me he him she her you it".split())
_POSSESSIVE = frozenset("my his your".split())
_SPEAKER_OR_LISTENER = frozenset("i me my you your".split())
_AGREEMENT = {
    "m": " is",
    "re": " is",
    "ve": " has",
    "am": " is",
    "are": " is",
    "have": " has",
    "were": " was",
}
_AGREEING = re.compile(rf"['’ ]({'|'.join(_AGREEMENT)})\b")
_OWNED = re.compile(
    r"\s+(?!(?:an?|the|to|in|into|on|at|for|from|with|by|of|and|but|that|as|up|down|out|off)\b)\w"
)
_MARKS = re.compile(r"[\"“”*_]|(?<!\w)['‘]|(?<![\ws])['’](?!\w)")
# In characters.
_CONTEXT_BEFORE, _CONTEXT_AFTER = 170, 80
_LONGEST_QUOTE = 280


def resolved(view_filter: ViewFilter, topic: Topic, segment: Segment, *, stated_only: bool = False) -> str:
    """An entity of the topic goes by the topic's name for it."""
    names = topic.names_by_entity()
    text = segment.text
    edits = [(start, end, "") for start, end in segment.unreal] if stated_only else []
    named: set[str] = set()
    for start, end, key in segment.mentions:
        if entity := view_filter.cast.named(key):
            word, rest = text[start - segment.start : end - segment.start], text[end - segment.start :]
            name, lower = names.get(entity.id, entity.name), word.lower()
            if entity.id in named and lower not in _SPEAKER_OR_LISTENER:
                continue
            if lower in _POSSESSIVE or (lower == "her" and _OWNED.match(rest)):
                edits.append((start, end, f"{name}'s"))
            elif lower in _PERSONAL:
                verb = _AGREEING.match(rest)
                edits.append(
                    (start, end + verb.end(), name + _AGREEMENT[verb[1]]) if verb else (start, end, name)
                )
            elif entity.id in names and lower not in name.lower():
                edits.append((start, end, name if word != lower else f"{word} {name}"))
            named.add(entity.id)
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        start, end = max(start - segment.start, 0), end - segment.start
        if start >= done:
            pieces += [text[done:start], replacement]
        done = max(done, end)
    return " ".join(_MARKS.sub("", "".join([*pieces, text[done:]])).split())


def without_names(view_filter: ViewFilter, segment: Segment) -> str:
    """With "they" for each character's name, as `Topic.without_names` has."""
    text, limit = segment.text, segment.end
    for start, end, key in reversed(segment.mentions):
        entity = view_filter.cast.entities.get(view_filter.cast.shown(key))
        before, name, after = (
            text[: start - segment.start],
            text[start - segment.start : end - segment.start],
            text[end - segment.start :],
        )
        if (
            entity
            and entity.type is EntityType.CHARACTER
            and end <= limit
            and name[:1].isupper()
            and terms(name)
        ):
            text, limit = f"{before}they{after}", start
    return _MARKS.sub("", text)


def with_context(index: SegmentIndex, segment: Segment) -> list[Segment]:
    """The segment and its neighbours, but only those that everyone who knows it knows too."""

    def nearest(others: Iterable[Segment], room: int) -> list[Segment]:
        kept = []
        for other in others:
            if other.scene != segment.scene or room <= 0:
                break
            room -= len(other.text)
            if other.contacts.keys() >= segment.contacts.keys() and room > -_CONTEXT_AFTER:
                kept.append(other)
        return kept

    number, segments = segment.number, index.segments
    before = nearest(reversed(segments[max(number - 6, 0) : number]), _CONTEXT_BEFORE)
    return [*reversed(before), segment, *nearest(segments[number + 1 : number + 3], _CONTEXT_AFTER)]


def quoted_with(index: SegmentIndex, segment: Segment, known: Mask) -> tuple[Segment, Segment]:
    """The first and last segment of a quote: as much of this one's paragraph as is known and fits."""
    first = last = segment

    def fits(other: Segment | None) -> bool:
        return (
            other is not None
            and bool(known[other.number])
            and (other.scene, other.paragraph) == (segment.scene, segment.paragraph)
            and max(other.end, last.end) - min(other.start, first.start) <= _LONGEST_QUOTE
        )

    while True:
        before, after = index.at(first.number - 1), index.at(last.number + 1)
        if (
            before
            and fits(before)
            and (segment.start - first.start <= last.end - segment.end or not fits(after))
        ):
            first = before
        elif after and fits(after):
            last = after
        else:
            return first, last
