"""A character who says something, or uses a name, before they learn it.

People learn much between scenes, so silence proves nothing: a later passage must give them the news, or
an earlier one must call it a secret.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import SOMEONE, Detail
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.suspects import Answers, DetailPair, Features, needed, own_words
from kg.judges.probes import Alike, Entails, Near, Probe
from kg.model.details import Aspect, Cue
from kg.model.slips import SlipKind
from kg.model.text import shorten

_FEWEST_TERMS = 2
# Of the shared words, by `DetailedStory.rarity`.
_LEAST_RARITY = 0.7
# A word that one speaker uses in more sentences than this is not looked up.
_MOST_SAYINGS = 8
# In characters: how much of what follows a line may show that it was news.
_REACTION = 220


class _Sayings:
    """The statements in each character's dialogue, by their words."""

    def __init__(self, story: DetailedStory) -> None:
        self._story = story
        self.speakers: dict[Detail, str] = {}
        self._by_term: dict[str, dict[str, list[Detail]]] = defaultdict(lambda: defaultdict(list))
        for saying in story.of(Aspect.SAYING):
            if speaker := saying.speaker:
                self.speakers[saying] = who = story.who(speaker)
                for term in saying.read.terms:
                    self._by_term[who][term].append(saying)

    def with_term(self, who: str, term: str) -> Sequence[Detail]:
        return self._by_term[who].get(term, ())

    def like(self, who: str, news: Detail) -> list[Detail]:
        """Their statements that share rare words with the news, the earliest first."""
        counts: dict[Detail, int] = {}
        for own in filter(None, map(self._by_term[who].get, news.read.terms)):
            for one in own if len(own) <= _MOST_SAYINGS else ():
                counts[one] = counts.get(one, 0) + 1
        terms, rarity = set(news.read.terms), self._story.rarity
        alike = (one for one, count in counts.items() if count >= _FEWEST_TERMS and not one.has(Cue.UNREAL))
        matching = (one for one in alike if rarity(terms.intersection(one.read.terms)) >= _LEAST_RARITY)
        return sorted(matching, key=lambda one: one.when)


def known_too_early(story: DetailedStory) -> Iterator[DetailPair]:
    sayings = _Sayings(story)
    for learning in story.of(Aspect.LEARNING):
        if learning.read.values:
            yield from _early_names(story, sayings, learning)
        elif learning.owner and learning.has(Cue.SECRET):
            yield from _leaks(story, sayings, learning)
        elif learning.owner and not learning.has(Cue.UNREAL):
            for said in _before(sayings.like(learning.owner, learning), learning):
                yield _EarlyNews(story, "news", said, learning, learning.owner)
    for told, teller in sayings.speakers.items():
        if not told.has(Cue.UNREAL) and (hearer := _listener(story, told)) and hearer != teller:
            for said in _before(sayings.like(hearer, told), told):
                yield _EarlyNews(story, "told", said, told, hearer)


def _before(sayings: Sequence[Detail], news: Detail) -> list[Detail]:
    """Within a scene, people repeat what they have just heard before the narration catches up."""
    return [one for one in sayings[:1] if one.when < news.when and one.scene is not news.scene]


def _listener(story: DetailedStory, detail: Detail) -> str | None:
    line = detail.scene.line_at(detail.read.word[0])
    if line is None:
        return detail.scene.viewpoint and story.who(detail.scene.viewpoint)
    replies = detail.scene.lines_in(line.end, line.end + _REACTION)
    answers = next((one.speaker for one in replies if one.speaker != line.speaker), None)
    who = line.addressee or answers or (line.hearers[0] if len(line.hearers) == 1 else None)
    return who and story.who(who)


def _early_names(story: DetailedStory, sayings: _Sayings, learning: Detail) -> Iterator[DetailPair]:
    if who := learning.owner or _listener(story, learning):
        for said in _before(sayings.with_term(who, learning.value.lower()), learning):
            yield _EarlyName(story, "new name", said, learning, who)


def _leaks(story: DetailedStory, sayings: _Sayings, secret: Detail) -> Iterator[DetailPair]:
    """The first to speak of a secret should be the one who keeps it."""
    told = [
        (one, who) for who in dict.fromkeys(sayings.speakers.values()) for one in sayings.like(who, secret)
    ]
    if told:
        said, who = min(told, key=lambda one: one[0].when)
        if who != secret.owner:
            yield _EarlyNews(story, "news", said, secret, who)


@dataclass(eq=False)
class _EarlyNews(DetailPair):
    """`earlier` is what they say. `later` is the passage by which they cannot have known it then."""

    knower: str

    def features(self) -> Features:
        said, news = self.both
        line = said.scene.line_at(said.read.word[0])
        hearers = set(map(self.story.who, line.hearers if line else ()))
        general = super().features()
        return {name: general[name] for name in ("shared words", "share of words", "most weight")} | {
            "secret": news.has(Cue.SECRET),
            "news is negated": news.has(Cue.NEGATED),
            "news is spoken": news.has(Cue.SPOKEN),
            "learned before": news.has(Cue.PERFECT) and not news.has(Cue.NEGATED),
            "is told": news.has(Cue.OBJECT),
            "teller had it from them": self.story.who(news.speaker) in hearers,
        }

    def probes(self) -> dict[str, Probe]:
        said, news = self.both
        probes: dict[str, Probe] = {
            "says the news": Entails(said.sentence_text(), news.clause_text()),
            "guesses": Near(said.sentence_text(), ("perhaps", "suppose", "suspect", "hope")),
            "alike": Alike(said.clause_text(), news.clause_text()),
        }
        if self.check == "told":
            end = news.read.sentence[1]
            reaction = " ".join(news.scene.scene.text[end : end + _REACTION].split())
            probes["is news"] = Near(reaction, ("surprised", "astonished", "stared", "unaware", "idea"))
        elif not news.has(Cue.SECRET):
            knowing = ("know", "hear", "idea") if news.has(Cue.NEGATED) else ()
            probes["is news"] = Near(
                news.read.verb, ("learn", "discover", "find", "tell", "inform", *knowing)
            )
        return probes

    def answered(self, answers: Answers) -> Features:
        features = dict(answers) | {"is news": needed(answers.get("is news", 1))}
        return features | {"guesses": -needed(1 - answers.get("guesses", 0))}

    def _what(self) -> str:
        return f"“{shorten(own_words(self.later))}”"

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        name, what = self.story.name(self.knower), self._what()
        sides = [
            FoundSide(f"{name} has yet to learn it", [self.later.span]),
            FoundSide(f"{name} knows it already", [self.earlier.span]),
        ]
        return FoundSlip(
            SlipKind.KNOWLEDGE, self.knower, what, f"{name} knows {what} too early", confidence, sides
        )


@dataclass(eq=False)
class _EarlyName(_EarlyNews):
    def features(self) -> Features:
        learning = self.later
        return {
            "never": learning.has(Cue.NEVER),
            "spoken": learning.has(Cue.SPOKEN),
            "rare name": 2 * self.story.rarity([learning.value.lower()]),
        }

    def probes(self) -> dict[str, Probe]:
        learning = self.later
        unknown = f"{SOMEONE} does not know who {learning.value} is."
        return {
            "is unknown": Entails(learning.sentence_text(), unknown),
            "is news": Near(learning.sentence_text(), ("heard", "name", "introduced")),
        }

    def _what(self) -> str:
        return f"the name {self.later.value}"
