"""Find when each character is there, and so who hears each speech.

The story looks at one place at a time. A character's stay there is opened by a sighting, and ended by
an exit, a lapse of time, a long silence, or the story's turning to another place.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from kg.model.reading import Presence, SpeechKind
from kg.reading.discourse import words
from kg.reading.discourse.lapses import moves_on
from kg.reading.discourse.moves import Move
from kg.reading.discourse.phrases import People, PhraseForm
from kg.reading.discourse.sightings import PresenceCue, find_sightings, sighting_of
from kg.reading.discourse.tags import QuotedLine

# In characters of text. Someone unseen for longer than this was away in between.
_LONGEST_SILENCE = 5000
# Someone is taken to stay this long after they were last seen, here or wherever else that was.
_LINGERS = 1200
# The same for someone who was only seen once.
_PASSES_BY = 500


@dataclass(slots=True)
class _Stay:
    start: int
    seen_until: int
    lingers: int = _PASSES_BY
    # For someone who was not seen to arrive: the earliest that they can have been there.
    not_before: int | None = None


@dataclass(frozen=True, slots=True)
class _Whereabouts:
    # Empty for a place that the text has not named.
    place: str
    since: int

    def holds_at(self, offset: int) -> bool:
        return offset - self.since < _LINGERS


class _Stage:
    """Who is there, as the scene is read from its start."""

    def __init__(self, people: People, dead: set[str]) -> None:
        self._narrator, self._dead = people.narrator, dead
        self._sentences = people.scene.parsed.sentences
        self._stays: dict[str, _Stay] = {}
        self._here = _Whereabouts("", 0)
        self._elsewhere: dict[str, _Whereabouts] = {}
        self._last_there: dict[str, int] = {}
        self._opened = 0
        # An exit after which no one who stayed has yet been seen: the story may have gone with it.
        self._just_left: PresenceCue | None = None
        self.stretches: list[Presence] = []

    def see(self, sighting: PresenceCue) -> None:
        who = sighting.who
        if sighting.move is Move.DIES:
            self._dead.add(who)
            self._close(who, sighting.end)
            return
        if who in self._dead and not self._rises(sighting):
            return
        if who in self._elsewhere and not sighting.active:
            return
        was_here = who in self._stays
        if was_here and sighting.active:
            self._just_left = None
        elif sighting.active and not sighting.replies and self._narrator is None:
            self._turn_to(sighting)
        self._open(sighting)
        moves_away = was_here and sighting.place and sighting.place != self._here.place
        if moves_away or sighting.move is Move.LEAVES:
            self._leave(sighting)
        elif sighting.place:
            self._here = _Whereabouts(sighting.place, sighting.start)

    def _rises(self, sighting: PresenceCue) -> bool:
        """The dead are there only where they act by name. One deed may be a report, so it revives no one."""
        if not (sighting.active and sighting.named):
            return False
        if sighting.speaks or sighting.who in self._stays:
            self._dead.discard(sighting.who)
        return True

    def clear(self, at: int) -> None:
        for who in list(self._stays):
            self._close(who, at)
        self._elsewhere.clear()
        self._here, self._opened, self._just_left = _Whereabouts("", at), at, None

    def _turn_to(self, sighting: PresenceCue) -> None:
        """Go to where someone is seen who is not here, if that is known to be somewhere else."""
        known = self._elsewhere.get(sighting.who)
        if sighting.place:
            if self._here.place not in ("", sighting.place) and self._here.holds_at(sighting.start):
                self._cut(sighting.place, sighting.start)
        elif known and known.holds_at(sighting.start) and sighting.move is not Move.ENTERS:
            left = self._just_left
            if left and left.who == sighting.who:
                self._cut(known.place, left.end, keep_from=left.start)
            else:
                self._cut(known.place, sighting.start)

    def _cut(self, place: str, at: int, *, keep_from: int | None = None) -> None:
        for who, stay in list(self._stays.items()):
            if who != self._narrator and (keep_from is None or stay.start < keep_from):
                self._elsewhere[who] = _Whereabouts(self._here.place, stay.seen_until)
                self._close(who, at)
        for who, known in list(self._elsewhere.items()):
            if known.place == place and known.holds_at(at):
                del self._elsewhere[who]
                self._stays[who] = _Stay(max(at, known.since), max(at, known.since))
        self._here, self._opened, self._just_left = _Whereabouts(place, at), at, None

    def _leave(self, sighting: PresenceCue) -> None:
        # Those who go out in one sentence go together.
        place = sighting.place or f"away at {sighting.end}"
        if sighting.who == self._narrator:
            self._cut(place, sighting.end)
        elif sighting.place and len(self._stays) == 1:
            self._cut(place, sighting.start, keep_from=0)
        else:
            self._close(sighting.who, sighting.end)
            self._elsewhere[sighting.who] = _Whereabouts(place, sighting.end)
            self._just_left = sighting

    def _open(self, sighting: PresenceCue) -> None:
        who, arrives = sighting.who, sighting.move is Move.ENTERS
        stay = self._stays.get(who)
        if stay and who != self._narrator:
            silence = sighting.start - stay.seen_until
            # Whoever comes in had gone out, though the text did not say when.
            if silence > (_PASSES_BY if arrives else _LONGEST_SILENCE):
                self._close(who, stay.seen_until if arrives else sighting.start)
                stay = None
        if stay:
            stay.seen_until, stay.lingers = max(stay.seen_until, sighting.end), _LINGERS
            # "Tam nodded" may show them first, but their reply shows that they had heard.
            if sighting.replies and stay.not_before is not None:
                stay.start = min(stay.start, max(stay.not_before, sighting.since))
            return
        not_before = None
        if who == self._narrator:
            start = self._opened
        elif arrives or sighting.place or who in self._elsewhere:
            start = sighting.start
        else:
            not_before = self._just_left.start if self._just_left else self._opened
            start = max(not_before, sighting.since)
        self._stays[who] = _Stay(min(start, sighting.start), sighting.end, not_before=not_before)
        self._elsewhere.pop(who, None)

    def _close(self, who: str, at: int) -> None:
        stay = self._stays.pop(who, None)
        if stay is None:
            return
        if who != self._narrator:
            last = bisect_right(self._sentences, stay.seen_until + stay.lingers, key=attrgetter("start")) - 1
            at = min(at, max(stay.seen_until, self._sentences[last].end))
        start = max(stay.start, self._last_there.get(who, 0))
        if start < at:
            self.stretches.append(Presence(who, start, at))
            self._last_there[who] = at


def find_presence(people: People, lines: list[QuotedLine], dead: set[str], throughout: list[str]) -> None:
    """`dead` holds those who have died so far, and is kept up to date."""
    scene = people.scene
    lapses = list(_lapses(people))[::-1]
    # What a flashback shows does not change who is alive now.
    stage = _Stage(people, set() if scene.found.flashback else dead)
    for sighting in find_sightings(people, lines):
        while lapses and lapses[-1] <= sighting.start:
            stage.clear(lapses.pop())
        stage.see(sighting)
    stage.clear(lapses[-1] if lapses else len(scene.parsed.text))
    stretches = [stretch for stretch in stage.stretches if stretch.entity not in throughout]
    stretches += (Presence(who, 0, len(scene.parsed.text)) for who in set(throughout) - dead)
    scene.found.presence = sorted(stretches, key=lambda stretch: (stretch.start, stretch.entity))
    _find_hearers(scene.found.presence, lines)


def acting_by_name(people: People, among: set[str]) -> set[str]:
    names = (p for p in people.phrases if p.who in among and p.form is PhraseForm.NAME and p.quote is None)
    return {seen.who for name in names if (seen := sighting_of(people, name)) and seen.active}


def _lapses(people: People) -> Iterator[int]:
    for sentence in people.scene.parsed.sentences:
        # The first token may be a quotation mark, which is outside the speech.
        spoken = any(token.index in people.scene.speech_at for token in sentence.tokens[:2])
        if not spoken and moves_on(sentence):
            yield sentence.start


def _find_hearers(presence: list[Presence], lines: list[QuotedLine]) -> None:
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
        if speech.kind is SpeechKind.THOUGHT or (tag and tag.to_self) or line.echo:
            hearers = []
        elif tag and tag.verb and tag.verb.lemma in words.WHISPERING_VERBS:
            hearers = [who for who in hearers if who == speech.addressee]
        if speech.addressee is None and speech.speaker and len(hearers) == 1:
            speech.addressee = hearers[0]
        speech.addressee = speech.addressee if speech.addressee in hearers else None
        speech.hearers = tuple(dict.fromkeys(hearers))
