"""A character who says something, or uses a name, before anyone could have told them.

People learn much between scenes, so silence proves nothing: the text must mark the learning, or the secret.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from kg.canon.base.terms import terms
from kg.canon.derive.scenes import ResolvedScene, SpokenLine
from kg.canon.derive.slips import learning
from kg.canon.derive.slips.cues import is_unreal, paragraph_of
from kg.canon.derive.slips.learning import Learning
from kg.canon.derive.slips.values import CheckedStory, FoundSlip, SlipSide
from kg.canon.derive.timeline import TimedSpan
from kg.model.reading import SpeechKind
from kg.model.slips import SlipKind
from kg.model.text import shorten

_OF_NEWS = 0.75
_OF_NAME = 0.7
_OF_SECRET = 0.65
# Of the telling words in what is learned: how many there must be, and the share that was said before.
_FEWEST_TERMS = 2
_SHARE_SAID = 0.75

_ANY_USE = r"\b{}\b"
_ADDRESS = r"(?:, |^[“\"‘']?)(?:[A-Z][\w.]* )*{}[,.!?]"
_GUESSING = re.compile(
    r"\b(?:perhaps|maybe|suppose|wonder|suspect|guess|think|hope|fear|if|whether)\b|\?", re.I
)


class _Speeches:
    def __init__(self, telling: CheckedStory) -> None:
        self._by_speaker: dict[str, list[tuple[ResolvedScene, SpokenLine]]] = defaultdict(list)
        for stage in telling.stages:
            for line in stage.lines:
                if line.speaker and line.kind is not SpeechKind.THOUGHT:
                    self._by_speaker[telling.who(line.speaker)].append((stage, line))
        self.speakers = list(self._by_speaker)

    def with_letters(self, who: str, letters: str) -> Iterator[TimedSpan]:
        for stage, line in self._by_speaker.get(who, ()):
            if (at := stage.scene.text.find(letters, line.start, line.end)) >= 0:
                yield stage.sentence_at(at)

    def stating(self, who: str, news: str) -> list[TimedSpan]:
        """The sentences in which they say as much, in the order that they happen."""
        wanted = set(terms(news))
        if len(wanted) < _FEWEST_TERMS:
            return []
        # A stem is how its word starts, but for the last letter, and the first may be a capital.
        longest = sorted(wanted, key=lambda term: (-len(term), term))[:2]
        spots = dict.fromkeys(spot for term in longest for spot in self.with_letters(who, term[1:-1] or term))
        return [
            spot
            for spot in sorted(spots, key=lambda spot: spot.when)
            if len(wanted.intersection(terms(spot.quote or ""))) >= _SHARE_SAID * len(wanted)
            and not _GUESSING.search(spot.quote or "")
            and is_unreal(spot.quote or "") == is_unreal(news)
        ]


def known_too_early(telling: CheckedStory) -> Iterator[FoundSlip]:
    speeches = _Speeches(telling)
    first: dict[tuple[str | None, TimedSpan], FoundSlip] = {}
    for check in (_early_news, _early_names, _leaked_secrets):
        for found in check(telling, speeches):
            first.setdefault((found.entity, found.sides[-1].spots[0]), found)
    return iter(first.values())


def _early_news(telling: CheckedStory, speeches: _Speeches) -> Iterator[FoundSlip]:
    for news in learning.news(telling):
        # Within a scene, people repeat what they have just heard before the narration catches up.
        if said := [
            s for s in speeches.stating(news.who, news.what) if s.when < TimedSpan(news.span.scene).when
        ]:
            yield _finding(telling, news, said, f"“{shorten(news.what)}”", _OF_NEWS)


def _early_names(telling: CheckedStory, speeches: _Speeches) -> Iterator[FoundSlip]:
    # One may know of someone before meeting them, but cannot call them by name.
    for names, use in ((learning.new_names(telling), _ANY_USE), (learning.introductions(telling), _ADDRESS)):
        for name in names:
            word, learned = name.what.split()[-1], paragraph_of(name.span).when
            used = re.compile(use.format(re.escape(word)))
            spots = speeches.with_letters(name.who, word)
            if said := [spot for spot in spots if spot.when < learned and used.search(spot.quote or "")]:
                yield _finding(telling, name, said, f"the name {name.what}", _OF_NAME)


def _leaked_secrets(telling: CheckedStory, speeches: _Speeches) -> Iterator[FoundSlip]:
    """The first to speak of a secret should be the one who keeps it."""
    for secret in learning.secrets(telling):
        told = [(spot, who) for who in speeches.speakers for spot in speeches.stating(who, secret.what)]
        spot, who = min(told, key=lambda one: one[0].when, default=(secret.span, secret.who))
        if who != secret.who and not _comes_out(telling, secret, spot):
            unaware = Learning(who, secret.span, secret.what)
            yield _finding(telling, unaware, [spot], f"“{shorten(secret.what)}”", _OF_SECRET)


def _comes_out(telling: CheckedStory, secret: Learning, said: TimedSpan) -> bool:
    wanted = set(terms(secret.what))
    return any(
        secret.span.when < news.span.when <= said.when and not wanted.isdisjoint(terms(news.what))
        for news in learning.news(telling)
    )


def _finding(
    telling: CheckedStory, learned: Learning, said: list[TimedSpan], what: str, confidence: float
) -> FoundSlip:
    name = telling.name(learned.who)
    sides = [
        SlipSide(f"{name} has yet to learn it", [learned.span]),
        SlipSide(f"{name} knows it already", said),
    ]
    return FoundSlip(
        SlipKind.KNOWLEDGE, learned.who, what, f"{name} knows {what} too early", confidence, sides
    )
