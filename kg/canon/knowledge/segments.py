"""One revision's segments, with who comes to know each. They are loaded once and shared by all its views."""

import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kg.canon.base.terms import terms
from kg.canon.derive.passages import NARRATION
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.answers import Contact
from kg.model.bible import Citation
from kg.model.moments import STRIDE
from kg.model.text import Span, words
from kg.reading.discourse.words import SAME_RELATION

# For each segment of the story, in order, whether it is meant.
Mask = NDArray[np.bool_]
# By a key, the numbers of the segments that have it.
Inverted = dict[str, NDArray[np.int32]]

_TELLING_VERBS = """said says told tells explained explains confided confides admitted admits confessed
    confesses announced announces informed informs mentioned mentions reported reports revealed reveals
    described describes assured assures warned warns""".split()
# With any of these, nobody else may have been told: "She said nothing", "he told himself".
_UNTOLD = "not t never nothing nobody no myself himself herself themselves".split()
# In segments: how near to reported speech someone must be, before and after it, to have likely heard it.
_BESIDE_REPORT = np.array([1, 2, 3])


@dataclass(frozen=True, slots=True, eq=False)
class Segment:
    """The part of a sentence that is in one voice: speech with its quotation marks, or narration."""

    # Its place among the story's segments.
    number: int
    scene: str
    paragraph: int
    start: int
    end: int
    told: int
    when: int
    text: str
    # (start, end, entity), as offsets in the scene.
    mentions: Sequence[tuple[int, int, str]]
    # How each character who knows it came by it, by stored id.
    contacts: dict[str, Contact]
    # Those who may well know it too, though the text does not show that they are there.
    possible: Sequence[str]
    # How much it matters as news, from 0 to 1.
    weight: float
    is_speech: bool
    # Those who are said not to know it.
    unaware: Sequence[str]
    # Its questions, conditions and wishes, which state nothing.
    unreal: Sequence[Span]

    @property
    def speaker(self) -> str | None:
        return next((who for who, how in self.contacts.items() if how is Contact.SAID), None)

    @property
    def states_something(self) -> bool:
        return all((start, end) != (self.start, self.end) for start, end in self.unreal)

    @property
    def stated(self) -> str:
        """Its text, with spaces in place of what is unreal."""
        text = self.text
        for start, end in self.unreal:
            first, last = max(start - self.start, 0), min(max(end - self.start, 0), len(text))
            text = text[:first] + " " * (last - first) + text[max(first, last) :]
        return text

    def contact(self, ids: Iterable[str]) -> Contact | None:
        """`ids` are all those of one character."""
        return next((self.contacts[key] for key in ids if key in self.contacts), None)


class SegmentIndex:
    """Finds a story's segments by word, by entity, by who knows them and by place."""

    def __init__(self, scenes: Sequence[Record]) -> None:
        self.texts: dict[str, str] = {scene["id"]: scene["text"] for scene in scenes}
        self.segments: list[Segment] = []
        self.by_scene: dict[str, list[Segment]] = {}
        for scene in scenes:
            self.by_scene[scene["id"]] = list(_scene_segments(scene, len(self.segments)))
            self.segments += self.by_scene[scene["id"]]
        self._told = np.array([segment.told for segment in self.segments], np.int64)
        self._when = np.array([segment.when for segment in self.segments], np.int64)
        self.weights = np.array([segment.weight for segment in self.segments])
        self.stating = np.array([segment.states_something for segment in self.segments], np.bool_)
        self.scene_keys = self._told // STRIDE
        self._by_speaker = self._inverted((s.number, s.speaker) for s in self.segments if s.speaker)
        self._by_knower = self._inverted((s.number, key) for s in self.segments for key in s.contacts)
        self._by_possible = self._inverted((s.number, key) for s in self.segments for key in s.possible)
        self._by_entity = self._inverted((s.number, key) for s in self.segments for *_, key in s.mentions)

    def visible(self, view_filter: ViewFilter) -> Mask:
        bounds = view_filter.bounds
        is_unseen = np.isin(self.scene_keys, list(bounds.unseen))
        return (self._told <= bounds.told) & (self._when <= bounds.when) & ~is_unseen

    def in_hindsight(self, view_filter: ViewFilter) -> Mask:
        """For the author, the whole story. For a reader, no more than is visible."""
        if view_filter.spoiler_safe:
            return self.visible(view_filter)
        return ~np.isin(self.scene_keys, list(view_filter.bounds.off_route))

    def known_to(self, ids: Iterable[str]) -> Mask:
        return self._mask(self._by_knower, ids)

    def possibly_known_to(self, ids: Sequence[str]) -> Mask:
        known = self.known_to(ids) | self._mask(self._by_possible, ids)
        known[self._reports_near(ids, known)] = True
        return known

    def spoken_by(self, ids: Iterable[str]) -> Mask:
        return self._mask(self._by_speaker, ids)

    def mentioning(self, ids: Iterable[str]) -> Mask:
        return self._mask(self._by_entity, ids)

    def with_term(self, term: str) -> Mask:
        return self._mask(self._by_term, [term])

    def with_unreal_term(self, term: str) -> Mask:
        """Those that have it in a question, a condition or a wish."""
        return self._mask(self._by_unreal_term, [term])

    def with_words(self, any_of: Iterable[str]) -> Mask:
        return self._mask(self._by_word, any_of)

    def at(self, number: int) -> Segment | None:
        return self.segments[number] if 0 <= number < len(self.segments) else None

    def chosen(self, mask: Mask) -> list[Segment]:
        return [self.segments[number] for number in np.flatnonzero(mask)]

    def overlapping(self, scene: str, start: int, end: int) -> list[Segment]:
        segments = self.by_scene.get(scene, [])
        first = bisect_right(segments, start, key=lambda segment: segment.end)
        return segments[first : bisect_left(segments, end, key=lambda segment: segment.start)]

    def cite(self, view_filter: ViewFilter, first: Segment, last: Segment) -> Citation | None:
        start, end = first.start, last.end
        span = {"start": start, "end": end, "quote": self.texts[first.scene][start:end]}
        return view_filter.cite(span | {"scene": first.scene, "paragraph": first.paragraph})

    @cached_property
    def told(self) -> Mask:
        """Speech, whether quoted or reported."""
        found = np.array(
            [s.is_speech or Contact.HEARD in s.contacts.values() for s in self.segments], np.bool_
        )
        found[self._reports] = True
        return found

    @cached_property
    def _reports(self) -> NDArray[np.int64]:
        """The numbers of the segments of narration that report speech, but not who hears it."""

        def is_tag(segment: Segment) -> bool:
            beside = filter(None, (self.at(segment.number - 1), self.at(segment.number + 1)))
            return any(one.is_speech and one.paragraph == segment.paragraph for one in beside)

        found = self.chosen(self.with_words(_TELLING_VERBS) & ~self.with_words(_UNTOLD))
        narrated = (one for one in found if not (one.is_speech or Contact.HEARD in one.contacts.values()))
        return np.array([one.number for one in narrated if not is_tag(one)], np.int64)

    def _reports_near(self, ids: Sequence[str], known: Mask) -> list[int]:
        """Those that fall within what a character is there for, or that name them at its edge."""
        reports = self._reports[:, None]
        before, after = (
            (known[beside] & (self.scene_keys[beside] == self.scene_keys[reports])).any(axis=1)
            for beside in np.clip([reports - _BESIDE_REPORT, reports + _BESIDE_REPORT], 0, len(known) - 1)
        )
        near = self._reports[before & after | (before | after) & self.mentioning(ids)[self._reports]]
        return [number for number in near if set(ids).isdisjoint(self.segments[number].unaware)]

    @cached_property
    def _by_word(self) -> Inverted:
        return self._inverted((s.number, word) for s in self.segments for word in words(s.text))

    @cached_property
    def _by_term(self) -> Inverted:
        return self._inverted((s.number, term) for s in self.segments for term in _terms(s.stated))

    @cached_property
    def _by_unreal_term(self) -> Inverted:
        return self._inverted((s.number, term) for s in self.segments if s.unreal for term in _terms(s.text))

    @staticmethod
    def _inverted(pairs: Iterable[tuple[int, str]]) -> Inverted:
        found = defaultdict(list)
        for number, key in pairs:
            found[key].append(number)
        return {key: np.array(numbers, np.int32) for key, numbers in found.items()}

    def _mask(self, index: Inverted, keys: Iterable[str]) -> Mask:
        mask = np.zeros(len(self.segments), np.bool_)
        for key in keys:
            mask[index.get(key, [])] = True
        return mask


def segment_index(view_filter: ViewFilter) -> SegmentIndex:
    return view_filter.shared("segments", lambda: SegmentIndex(view_filter.read("knowledge/segments")))


def _terms(text: str) -> list[str]:
    """With "grandfather" beside "Grandad"."""
    return terms(" ".join([text, *filter(None, map(SAME_RELATION.get, words(text)))]))


def _scene_segments(scene: Record, number: int) -> Iterator[Segment]:
    mentions = sorted(
        (start, end, entity)
        for entity, starts, ends in scene["mentions"]
        for start, end in zip(starts or (), ends or (), strict=True)
    )
    for passage in sorted(scene["passages"], key=lambda passage: passage["start"]):
        for stored in json.loads(passage["segments"]) if passage["segments"] else [_of_format_1(passage)]:
            start, end = stored["span"]
            offset = start - passage["start"]
            yield Segment(
                number,
                scene["id"],
                passage["paragraph"],
                start,
                end,
                passage["told"] + offset,
                passage["when"] + offset,
                scene["text"][start:end],
                mentions[bisect_left(mentions, (start,)) : bisect_left(mentions, (end,))],
                {who: Contact(how) for who, how in stored.get("contacts", {}).items()},
                stored.get("possible", ()),
                stored.get("weight", 0.0),
                stored.get("is_speech", False),
                stored.get("unaware", ()),
                stored.get("unreal", ()),
            )
            number += 1


def _of_format_1(passage: Record) -> Record:
    """The whole passage is one segment. What bystanders could see of its narration is not known."""
    is_speech = passage["kind"] != NARRATION
    contacts = dict.fromkeys(passage["insiders"] or (), Contact.THOUGHT)
    if is_speech:
        contacts |= dict.fromkeys(passage["audience"] or (), Contact.HEARD)
        contacts |= dict.fromkeys(passage["speakers"] or (), Contact.SAID)
    return {"span": (passage["start"], passage["end"]), "is_speech": is_speech, "contacts": contacts}
