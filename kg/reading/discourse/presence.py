"""Find when each character is present, and so who hears each speech.

The narration follows one place at a time. A character's stay there starts at a presence cue. It ends at an
exit, a time skip, a long gap with no cue, or a change of place.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from kg.model.reading import Presence, SpeechKind
from kg.reading.discourse import words
from kg.reading.discourse.moves import Move
from kg.reading.discourse.phrases import PhraseForm, ScenePeople
from kg.reading.discourse.presence_cues import PresenceCue, find_presence_cues, presence_cue
from kg.reading.discourse.quoted_lines import QuotedLine
from kg.reading.discourse.time_shifts import skips_ahead

# In characters of text. Someone unseen for longer than this was away in between.
_MAX_UNSEEN_GAP = 5000
# Someone is taken to stay this long after they were last seen, here or wherever else that was.
_STAYS_FOR = 1200
# The same for someone who was only seen once.
_STAYS_FOR_IF_SEEN_ONCE = 500


@dataclass(slots=True)
class _Stay:
    """A character's presence that has not yet ended. Offsets are in the scene's text."""

    start: int
    seen_until: int
    stays_for: int = _STAYS_FOR_IF_SEEN_ONCE
    # For someone who was not seen to arrive: the earliest that they can have been there.
    not_before: int | None = None


@dataclass(frozen=True, slots=True)
class _Whereabouts:
    """A place, and the offset from which someone is known to be there."""

    # Empty for a place that the text has not named.
    place: str
    since: int

    def holds_at(self, offset: int) -> bool:
        return offset - self.since < _STAYS_FOR


class _PresenceTracker:
    """Tracks who is present while a scene's cues are applied in order."""

    def __init__(self, people: ScenePeople, dead: set[str]) -> None:
        self._narrator, self._dead = people.narrator, dead
        self._sentences = people.scene.parsed.sentences
        self._stays: dict[str, _Stay] = {}
        self._here = _Whereabouts("", 0)
        self._elsewhere: dict[str, _Whereabouts] = {}
        self._last_there: dict[str, int] = {}
        self._place_start = 0
        # The last exit, until someone who stayed is seen. The narration may have followed the one who left.
        self._just_left: PresenceCue | None = None
        self.stretches: list[Presence] = []

    def apply(self, cue: PresenceCue) -> None:
        who = cue.who
        if cue.move is Move.DIES:
            self._dead.add(who)
            self._close(who, cue.end)
            return
        if who in self._dead and not self._acts_despite_death(cue):
            return
        if who in self._elsewhere and not cue.active:
            return
        was_here = who in self._stays
        if was_here and cue.active:
            self._just_left = None
        elif cue.active and not cue.replies and self._narrator is None:
            self._follow(cue)
        self._open(cue)
        moves_away = was_here and cue.place and cue.place != self._here.place
        if moves_away or cue.move is Move.LEAVES:
            self._leave(cue)
        elif cue.place:
            self._here = _Whereabouts(cue.place, cue.start)

    def _acts_despite_death(self, cue: PresenceCue) -> bool:
        """Whether a dead character acts by name.

        They count as alive again only if they speak or act twice.
        """
        if not (cue.active and cue.named):
            return False
        if cue.speaks or cue.who in self._stays:
            self._dead.discard(cue.who)
        return True

    def clear(self, at: int) -> None:
        for who in list(self._stays):
            self._close(who, at)
        self._elsewhere.clear()
        self._here, self._place_start, self._just_left = _Whereabouts("", at), at, None

    def _follow(self, cue: PresenceCue) -> None:
        """Change place to follow an absent character who now acts, if they are known to be elsewhere."""
        known = self._elsewhere.get(cue.who)
        if cue.place:
            if self._here.place not in ("", cue.place) and self._here.holds_at(cue.start):
                self._change_place(cue.place, cue.start)
        elif known and known.holds_at(cue.start) and cue.move is not Move.ENTERS:
            left = self._just_left
            if left and left.who == cue.who:
                self._change_place(known.place, left.end, keep_from=left.start)
            else:
                self._change_place(known.place, cue.start)

    def _change_place(self, place: str, at: int, *, keep_from: int | None = None) -> None:
        """Move to `place`: end the stays here, and resume those of the people known to be there."""
        for who, stay in list(self._stays.items()):
            if who != self._narrator and (keep_from is None or stay.start < keep_from):
                self._elsewhere[who] = _Whereabouts(self._here.place, stay.seen_until)
                self._close(who, at)
        for who, known in list(self._elsewhere.items()):
            if known.place == place and known.holds_at(at):
                del self._elsewhere[who]
                self._stays[who] = _Stay(max(at, known.since), max(at, known.since))
        self._here, self._place_start, self._just_left = _Whereabouts(place, at), at, None

    def _leave(self, cue: PresenceCue) -> None:
        # Those who go out in one sentence go together.
        place = cue.place or f"away at {cue.end}"
        if cue.who == self._narrator:
            self._change_place(place, cue.end)
        elif cue.place and len(self._stays) == 1:
            self._change_place(place, cue.start, keep_from=0)
        else:
            self._close(cue.who, cue.end)
            self._elsewhere[cue.who] = _Whereabouts(place, cue.end)
            self._just_left = cue

    def _open(self, cue: PresenceCue) -> None:
        who, arrives = cue.who, cue.move is Move.ENTERS
        stay = self._stays.get(who)
        if stay and who != self._narrator:
            gap = cue.start - stay.seen_until
            # Whoever comes in had gone out, though the text did not say when.
            if gap > (_STAYS_FOR_IF_SEEN_ONCE if arrives else _MAX_UNSEEN_GAP):
                self._close(who, stay.seen_until if arrives else cue.start)
                stay = None
        if stay:
            stay.seen_until, stay.stays_for = max(stay.seen_until, cue.end), _STAYS_FOR
            # "Tam nodded" may show them first, but their reply shows that they had heard.
            if cue.replies and stay.not_before is not None:
                stay.start = min(stay.start, max(stay.not_before, cue.since))
            return
        not_before = None
        if who == self._narrator:
            start = self._place_start
        elif arrives or cue.place or who in self._elsewhere:
            start = cue.start
        else:
            not_before = self._just_left.start if self._just_left else self._place_start
            start = max(not_before, cue.since)
        self._stays[who] = _Stay(min(start, cue.start), cue.end, not_before=not_before)
        self._elsewhere.pop(who, None)

    def _close(self, who: str, at: int) -> None:
        stay = self._stays.pop(who, None)
        if stay is None:
            return
        bounds = (stay.start if stay.not_before is None else min(stay.start, stay.not_before), at)
        if who != self._narrator:
            last = (
                bisect_right(self._sentences, stay.seen_until + stay.stays_for, key=attrgetter("start")) - 1
            )
            at = min(at, max(stay.seen_until, self._sentences[last].end))
        start = max(stay.start, self._last_there.get(who, 0))
        if start < at:
            self.stretches.append(Presence(who, start, at, bounds))
            self._last_there[who] = at


def find_presence(
    people: ScenePeople, lines: list[QuotedLine], dead: set[str], throughout: list[str]
) -> None:
    """Fill in the scene's presence and hearers. `dead` holds those who have died so far, and is updated."""
    scene = people.scene
    time_skips = list(_time_skips(people))[::-1]
    # What a flashback shows does not change who is alive now.
    tracker = _PresenceTracker(people, set() if scene.found.flashback else dead)
    for cue in find_presence_cues(people, lines):
        while time_skips and time_skips[-1] <= cue.start:
            tracker.clear(time_skips.pop())
        tracker.apply(cue)
    tracker.clear(time_skips[-1] if time_skips else len(scene.parsed.text))
    stretches = [stretch for stretch in tracker.stretches if stretch.entity not in throughout]
    stretches += (Presence(who, 0, len(scene.parsed.text)) for who in set(throughout) - dead)
    scene.found.presence = sorted(stretches, key=lambda stretch: (stretch.start, stretch.entity))
    _find_hearers(scene.found.presence, lines)


def acting_by_name(people: ScenePeople, among: set[str]) -> set[str]:
    names = (p for p in people.phrases if p.who in among and p.form is PhraseForm.NAME and p.quote is None)
    return {seen.who for name in names if (seen := presence_cue(people, name)) and seen.active}


def _time_skips(people: ScenePeople) -> Iterator[int]:
    for sentence in people.scene.parsed.sentences:
        # The first token may be a quotation mark, which is outside the speech.
        spoken = any(token.index in people.scene.speech_at for token in sentence.tokens[:2])
        if not spoken and skips_ahead(sentence):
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
        if speech.kind is SpeechKind.THOUGHT or (tag and tag.to_self) or line.remembered:
            hearers = []
        elif tag and tag.verb and tag.verb.lemma in words.WHISPERING_VERBS:
            hearers = [who for who in hearers if who == speech.addressee]
        if speech.addressee is None and speech.speaker and len(hearers) == 1:
            speech.addressee = hearers[0]
        speech.addressee = speech.addressee if speech.addressee in hearers else None
        speech.hearers = tuple(dict.fromkeys(hearers))
