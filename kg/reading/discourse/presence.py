"""Find when each character is there, and so who hears each speech.

A character is seen when they speak, are spoken to, or act in the narration's present. Sightings close
together make one stretch, which an entrance opens and an exit, a lapse of time or a long silence ends.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from kg.model.reading import Presence, SpeechKind
from kg.reading.discourse import words
from kg.reading.discourse.lapses import moves_on
from kg.reading.discourse.phrases import People
from kg.reading.discourse.sightings import Move, Sighting, find_sightings
from kg.reading.discourse.tags import Line

# In characters of text. Someone unseen for longer than this was away in between.
_LONGEST_SILENCE = 5000
# They are taken to stay this long after they were last seen, and to have been there this long before.
_LINGERS = 1200
_ALREADY_THERE = 400


@dataclass(slots=True)
class _Stay:
    start: int
    seen_until: int


class _Stage:
    """Who is there, as the scene is read from its start."""

    def __init__(self, people: People, dead: set[str]) -> None:
        self._people, self._dead = people, dead
        self._stays: dict[str, _Stay] = {}
        self._gone_at: dict[str, int] = {}
        self._opened = 0
        self._just_left: Sighting | None = None
        self.stretches: list[Presence] = []

    def see(self, sighting: Sighting) -> None:
        who = sighting.who
        if who in self._dead and not sighting.active:
            return
        if sighting.move is Move.DIES:
            self._dead.add(who)
            self._close(who, sighting.end)
            return
        self._dead.discard(who)
        left = self._just_left
        if left and left.who == who and sighting.active and sighting.move is not Move.ENTERS:
            self._follow(left)
        elif who in self._gone_at and not sighting.active:
            return
        if sighting.active and (who in self._stays or (left and left.who == who)):
            self._just_left = None
        self._open(sighting).seen_until = sighting.end
        if sighting.move is Move.LEAVES:
            self._close(who, sighting.end)
            self._just_left = sighting

    def clear(self, at: int) -> None:
        for who in list(self._stays):
            self._close(who, at)
        self._gone_at.clear()
        self._opened, self._just_left = at, None

    def _follow(self, leaving: Sighting) -> None:
        """The story went with the one who left, so it is the others who are no longer there."""
        for who, stay in list(self._stays.items()):
            if stay.start < leaving.start:
                self._close(who, leaving.end)
        self._gone_at.clear()
        self._opened = leaving.end

    def _open(self, sighting: Sighting) -> _Stay:
        who = sighting.who
        stay = self._stays.get(who)
        silence = sighting.start - stay.seen_until if stay else 0
        was_away = silence > (_LINGERS if sighting.move is Move.ENTERS else _LONGEST_SILENCE)
        if was_away and who != self._people.narrator:
            self._close(who, sighting.start)
            stay = None
        if stay is None:
            start = sighting.start
            if who == self._people.narrator and who not in self._gone_at:
                start = self._opened
            elif sighting.move is not Move.ENTERS and who not in self._gone_at:
                start = max(
                    self._just_left.start if self._just_left else self._opened, start - _ALREADY_THERE
                )
            stay = self._stays[who] = _Stay(min(start, sighting.start), sighting.end)
            self._gone_at.pop(who, None)
        return stay

    def _close(self, who: str, at: int) -> None:
        if stay := self._stays.pop(who, None):
            end = at if who == self._people.narrator else min(at, stay.seen_until + _LINGERS)
            if stay.start < end:
                self.stretches.append(Presence(who, stay.start, end))
        self._gone_at[who] = at


def find_presence(people: People, lines: list[Line], dead: set[str]) -> None:
    """`dead` holds those who have died so far, and is kept up to date."""
    scene = people.scene
    lapses = list(_lapses(people))[::-1]
    stage = _Stage(people, dead)
    for sighting in find_sightings(people, lines):
        while lapses and lapses[-1] <= sighting.start:
            stage.clear(lapses.pop())
        stage.see(sighting)
    stage.clear(lapses[-1] if lapses else len(scene.parsed.text))
    scene.found.presence = sorted(stage.stretches, key=lambda stretch: (stretch.start, stretch.entity))
    _find_hearers(scene.found.presence, lines)


def _lapses(people: People) -> Iterator[int]:
    for sentence in people.scene.parsed.sentences:
        if sentence.tokens[0].index not in people.scene.speech_at and moves_on(sentence):
            yield sentence.start


def _find_hearers(presence: list[Presence], lines: list[Line]) -> None:
    starts = [stretch.start for stretch in presence]
    there: list[Presence] = []
    taken = 0
    tag = None
    for line in lines:
        speech = line.speech
        arrived = bisect_right(starts, speech.start)
        there = [stretch for stretch in (*there, *presence[taken:arrived]) if stretch.end > speech.start]
        taken = arrived
        tag = line.tag or (tag if line.joined else None)
        hearers = [stretch.entity for stretch in there if stretch.entity != speech.speaker]
        if speech.kind is SpeechKind.LETTER:
            speech.hearers = tuple(dict.fromkeys((*speech.hearers, *(hearers if line.aloud else ()))))
            continue
        if speech.kind is SpeechKind.THOUGHT or (tag and tag.to_self):
            hearers = []
        elif tag and tag.verb and tag.verb.lemma in words.WHISPERING_VERBS:
            hearers = [who for who in hearers if who == speech.addressee]
        if speech.addressee is None and speech.speaker and len(hearers) == 1:
            speech.addressee = hearers[0]
        speech.addressee = speech.addressee if speech.addressee in hearers else None
        speech.hearers = tuple(dict.fromkeys(hearers))
