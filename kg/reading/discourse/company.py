"""Who is about at each line of a scene's dialogue, and so might speak it."""

from collections.abc import Iterable

from kg.reading.discourse.lapses import moves_on
from kg.reading.discourse.moves import Move
from kg.reading.discourse.phrases import STAND_IN, People, Phrase, SyntacticRole, is_entity
from kg.reading.discourse.sightings import sighting_of
from kg.reading.discourse.tags import QuotedLine

Weights = dict[str, float]

ANYONE = STAND_IN + "anyone"

# What each sign of being there counts for.
_SPEAKS = 1.0
_ADDRESSED = 0.5
_SHOWN = 0.6
_MENTIONED = 0.1
_GONE = 0.05
_UNNAMED = 0.3
_FROM_LATER = 0.5
# A sign fades a little with each line, by half over so many tokens of narration, and most as time lapses.
_LINE_FADE = 0.88
_HALF_LIFE = 150
_LAPSE_FADE = 0.2
_SCENE_FADE = 0.05
_NARRATOR_SHARE = 0.2
_ANYONE_SHARE = 0.02
_MOST_PEOPLE = 6
_REMEMBERED = 10


class RecentCharacters:
    """Keeps a faint memory of each scene for the next, which may go on with the same talk."""

    def __init__(self) -> None:
        self._earlier: Weights = {}

    def around(self, people: People, lines: list[QuotedLine]) -> list[Weights]:
        """For each line, everyone's share of the chance of joining in."""
        signs = [_Signs(people, line) for line in lines]
        earlier = _blend(self._earlier, _SCENE_FADE, {})
        before = []
        for sign in signs:
            earlier = _blend(earlier, sign.fade, _blend(sign.narrated, 1, sign.own))
            earlier |= {who: earlier[who] * _GONE for who in sign.gone if who in earlier}
            before.append(earlier)
        self._earlier = {who: weight for who, weight in earlier.items() if is_entity(who)}
        shares = []
        later: Weights = {}
        for weights, sign in zip(reversed(before), reversed(signs), strict=True):
            shares.append(_shares(_blend(later, _FROM_LATER, weights), people.narrator))
            later = _blend(_blend(later, 1, _blend(sign.narrated, _FROM_LATER, sign.own)), sign.fade, {})
        return shares[::-1]


class _Signs:
    """What one line, and the narration before it, show of who is there."""

    def __init__(self, people: People, line: QuotedLine) -> None:
        self.fade = _fade(line)
        self.own = _in_line(line)
        self.narrated: Weights = {}
        moves: dict[str, Move] = {}
        for token in line.before[-3 * _HALF_LIFE :]:
            if phrase := people.at.get(token.index):
                sighting = sighting_of(people, phrase)
                if sighting and line.tokens[0].index - token.index < _HALF_LIFE:
                    moves[sighting.who] = sighting.move
                weight = (
                    _SHOWN if sighting else _MENTIONED * (2 if phrase.role is SyntacticRole.SUBJECT else 1)
                )
                weight *= 0.5 ** ((line.tokens[0].index - token.index) / _HALF_LIFE)
                for who, chance in _referents(phrase):
                    self.narrated[who] = max(self.narrated.get(who, 0.0), weight * chance)
        self.gone = [who for who, move in moves.items() if move is Move.LEAVES and who not in self.own]


def _fade(line: QuotedLine) -> float:
    lapses = any(map(moves_on, dict.fromkeys(token.sentence for token in line.before)))
    fade: float = (1 if line.joined else _LINE_FADE) * 0.5 ** (len(line.before) / _HALF_LIFE)
    return fade * _LAPSE_FADE if lapses else fade


def _in_line(line: QuotedLine) -> Weights:
    signs = dict.fromkeys(line.addressed, _ADDRESSED)
    for phrase, weight in ((line.tag and line.tag.subject, _SPEAKS), (line.actor_after, _SHOWN)):
        if phrase:
            signs |= {who: weight * chance for who, chance in _referents(phrase)}
    return signs


def _referents(phrase: Phrase) -> Iterable[tuple[str, float]]:
    odds = {} if phrase.beside else phrase.referents
    return ((who, chance if is_entity(who) else chance * _UNNAMED) for who, chance in odds.items())


def _blend(old: Weights, fade: float, new: Weights) -> Weights:
    weights = {who: weight * fade for who, weight in old.items()}
    for who, weight in new.items():
        weights[who] = weights.get(who, 0.0) + weight
    return _heaviest(weights, _REMEMBERED)


def _heaviest(weights: Weights, count: int) -> Weights:
    if len(weights) <= count:
        return weights
    return {who: weights[who] for who in sorted(weights, key=weights.__getitem__, reverse=True)[:count]}


def _shares(weights: Weights, narrator: str | None) -> Weights:
    weights = _heaviest({who: weight for who, weight in weights.items() if weight > 0}, _MOST_PEOPLE)
    total = sum(weights.values())
    shares = {who: weight / total for who, weight in weights.items()} | {ANYONE: _ANYONE_SHARE}
    if narrator:
        shares[narrator] = max(shares.get(narrator, 0.0), _NARRATOR_SHARE)
    return shares
