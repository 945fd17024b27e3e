"""Move an anchor from the old text to the same place in the new."""

from collections.abc import Callable

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from kg.canon.base.terms import terms
from kg.canon.derive.timeline import TimedScene, Timeline
from kg.canon.revisions.binding import opening_of
from kg.canon.revisions.following.alignment import Alignment, TextRange
from kg.canon.revisions.following.renames import Renames
from kg.model.entries import Anchor
from kg.model.text import locate, sentence_spans, words

# How alike, out of 100, a quote must be to the words that stand in its place; or to a sentence elsewhere.
_ALIKE_IN_PLACE = 60
_ALIKE_ELSEWHERE = 85
# A quote that was lengthened is the same if it keeps this share of its words.
_WORDS_KEPT = 0.75
_MOST_GROWTH = 5
_FEWEST_WORDS = 3
_CONTEXT_CHARACTERS = 60
# A shorter sentence may be in another scene by chance.
_DISTINCTIVE_SENTENCE = 15
_NEGATIONS = frozenset({"no", "not", "never", "nor", "t"})

# Whether a decision still holds, given its quote (with renames applied) and the quote's new wording.
RewordingTest = Callable[[str, str], bool]


def any_rewording(old: str, new: str) -> bool:
    return True


def no_rewording(old: str, new: str) -> bool:
    return False


def still_stating(statement: str) -> RewordingTest:
    """The new wording keeps the words that stated it: "brown eyes" must not become "blue eyes"."""

    def test(old: str, new: str) -> bool:
        stating = set(terms(statement)).intersection(terms(old))
        same_polarity = _NEGATIONS.isdisjoint(words(old)) == _NEGATIONS.isdisjoint(words(new))
        return same_polarity and stating.issubset(terms(new))

    return test


class AnchorFollower:
    """Each method returns the anchor unchanged where the text around it is unchanged."""

    def __init__(self, old: Timeline, new: Timeline, alignment: Alignment, renames: Renames) -> None:
        self._old = old
        self._new = new
        self._alignment = alignment
        self._rename = renames.apply
        self._changed = alignment.old.texts
        self._unchanged = {scene.id for scene in old.scenes} - self._changed.keys()

    def quote(self, anchor: Anchor, holds: RewordingTest) -> Anchor:
        span = self._old.find(anchor)
        if span and span.scene.id in self._unchanged:
            return anchor
        renamed = anchor.model_copy(update={"quote": self._rename(anchor.quote or "")})
        if span is None:
            return renamed
        expected = self._rename(span.quote or "")
        in_place = self._alignment.follow(span.scene.id, span.start, span.end)
        if in_place and (exact := locate(in_place.text, expected)):
            start = in_place.start + exact[0]
            return self._at(anchor, in_place.scene, start, in_place.text[exact[0] : exact[1]])
        is_repeated = sum(scene.text.count(span.quote or "") for scene in self._old.scenes) > 1
        if not is_repeated and self._new.find(renamed):
            return renamed
        found = in_place if in_place and _is_light_edit(expected, in_place.text) else self._moved(expected)
        if found and holds(expected, found.text):
            return self._at(anchor, found.scene, found.start, found.text)
        if not is_repeated:
            return renamed
        # This occurrence was cut. Without its context, the anchor would find one of the others.
        context = span.scene.text[max(span.start - _CONTEXT_CHARACTERS, 0) : span.end + _CONTEXT_CHARACTERS]
        before = context[: min(span.start, _CONTEXT_CHARACTERS)]
        update = {"context": self._rename(context), "repeat": before.count(span.quote or "")}
        return renamed.model_copy(update=update)

    def position(self, anchor: Anchor) -> Anchor:
        """For the start of a scene: it stays with the scene's opening words."""
        span = None if anchor.scene in self._unchanged else self._old.find(anchor)
        if span is None or span.scene.id in self._unchanged:
            return anchor
        opening = anchor.opening or ""
        found = self._alignment.follow(span.scene.id, span.start, span.start + len(opening))
        if found and found.text.startswith(opening):
            return anchor.model_copy(update={"scene": found.scene}) if opening else anchor
        if found and _is_light_edit(self._rename(opening), found.text):
            return anchor.model_copy(update={"scene": found.scene, "opening": opening_of(found.text)})
        moved = anchor.model_copy(update={"opening": self._rename(opening) or None})
        heirs = self._heirs([span.scene.id])
        if not heirs or any(opening and self._rename(opening) in one.text for one in self._new.scenes):
            return moved
        return anchor.model_copy(update={"scene": heirs[0].id, "opening": opening_of(heirs[0].text)})

    def whole_scene(self, anchor: Anchor) -> Anchor:
        """For a ruling on all of a scene: it covers every part that the scene is split into."""
        scenes = [scene.id for scene in self._old.scenes_of(anchor)]
        if self._unchanged.issuperset(scenes):
            return anchor
        heirs, was, start = self._heirs(scenes), self._old.find(anchor), self.position(anchor)
        # If the scene had been joined to the one before, the ruling still starts at its opening words.
        if was and was.start and (now := self._new.find(start)):
            heirs = [scene for scene in heirs if scene.index >= now.scene.index]
        if not heirs:
            return start
        ids = [scene.id for scene in heirs]
        if start.scene == ids[0] and (start.opening or "") in heirs[0].text:
            return start.model_copy(update={"continues": tuple(ids[1:])})
        return anchor.model_copy(
            update={"scene": ids[0], "opening": opening_of(heirs[0].text), "continues": tuple(ids[1:])}
        )

    def told(self, anchor: Anchor) -> Anchor:
        """For where readers learn something: any sentence of the scene may tell it, wherever that moves."""
        followed = self.whole_scene(anchor)
        changed = [scene for scene in self._old.scenes_of(anchor) if scene.id in self._changed]
        if not changed or not (covered := self._new.scenes_of(followed)):
            return followed
        spans = (
            (one, span)
            for one in changed
            for part in one.paragraphs
            for span in sentence_spans(one.text, part)
        )
        sentences = [
            one.text[start:end] for one, (start, end) in spans if end - start >= _DISTINCTIVE_SENTENCE
        ]
        later = (
            scene.id
            for scene in self._new.scenes[covered[-1].index + 1 :]
            if scene.id in self._alignment.new.texts
            and any(
                self._rename(one) in scene.text and one not in self._changed.get(scene.id, "")
                for one in sentences
            )
        )
        return followed.model_copy(update={"continues": (*followed.continues, *later)})

    def _heirs(self, scenes: list[str]) -> list[TimedScene]:
        """The new scenes that these became, in reading order."""
        ids = self._alignment.heirs(scenes).union(scenes)
        return [scene for scene in self._new.scenes if scene.id in ids]

    def _moved(self, quote: str) -> TextRange | None:
        """A sentence that was both moved and reworded."""
        if len(words(quote)) <= _FEWEST_WORDS:
            return None
        sentences = self._alignment.new_sentences
        texts = [one.text for one in sentences]
        best = process.extractOne(quote, texts, scorer=fuzz.ratio, score_cutoff=_ALIKE_ELSEWHERE)
        is_new = best and not any(best[0] in self._rename(text) for text in self._changed.values())
        return sentences[best[2]] if best and is_new else None

    def _at(self, anchor: Anchor, scene: str, start: int, quote: str) -> Anchor:
        repeat = self._alignment.new.texts[scene].count(quote, 0, start)
        return anchor.model_copy(update={"scene": scene, "quote": quote, "repeat": repeat, "context": None})


def _is_light_edit(old: str, new: str) -> bool:
    was, now = words(old), words(new)
    kept = LCSseq.similarity(was, now)
    is_lengthened = len(was) >= _FEWEST_WORDS and kept >= _WORDS_KEPT * len(was)
    if is_lengthened and len(now) <= _MOST_GROWTH * len(was):
        return True
    # Unrelated sentences share many letters, so a longer quote must keep a third of its words too.
    keeps_words = len(was) < _FEWEST_WORDS or 3 * kept >= len(was)
    return keeps_words and fuzz.ratio(old, new) >= _ALIKE_IN_PLACE
