"""Estimate who is present at each line of a scene's dialogue, and so might speak it."""

from collections.abc import Iterable

from kg.reading.discourse.moves import Move
from kg.reading.discourse.phrases import NON_ENTITY_PREFIX, Phrase, ScenePeople, SyntacticRole, is_entity
from kg.reading.discourse.presence_cues import presence_cue
from kg.reading.discourse.quoted_lines import QuotedLine
from kg.reading.discourse.time_shifts import skips_ahead

PersonScores = dict[str, float]

ANYONE = NON_ENTITY_PREFIX + "anyone"

# The weight of each kind of evidence that someone is present.
_SPEAKS = 1.0
_ADDRESSED = 0.5
_SHOWN = 0.6
_MENTIONED = 0.1
_GONE = 0.05
_UNNAMED = 0.3
_FROM_LATER = 0.5
# Evidence decays with each line, by half over `_HALF_LIFE` tokens of narration, and most at a time skip.
_LINE_FADE = 0.88
_HALF_LIFE = 150
_TIME_SKIP_FADE = 0.2
_SCENE_FADE = 0.05
# What carries over to the next scene is rounded, so that an edit changes few later scenes.
_CARRIED_DIGITS = 3
_NARRATOR_SHARE = 0.2
_ANYONE_SHARE = 0.02
_MOST_PEOPLE = 6
_MAX_TRACKED = 10


def speaker_priors(
    people: ScenePeople, lines: list[QuotedLine], talking: PersonScores
) -> tuple[list[PersonScores], PersonScores]:
    """For each line, each person's prior chance of speaking it; and `talking` for the next scene.

    `talking` is the little that carries over from the scene before, whose talk this one may continue.
    """
    cues = [_LineCues(people, line) for line in lines]
    earlier = talking
    before = []
    for line_cues in cues:
        earlier = _blend(earlier, line_cues.fade, _blend(line_cues.narrated, 1, line_cues.own))
        earlier |= {who: earlier[who] * _GONE for who in line_cues.gone if who in earlier}
        before.append(earlier)
    shares = []
    later: PersonScores = {}
    for weights, line_cues in zip(reversed(before), reversed(cues), strict=True):
        shares.append(_shares(_blend(later, _FROM_LATER, weights), people.narrator))
        later = _blend(
            _blend(later, 1, _blend(line_cues.narrated, _FROM_LATER, line_cues.own)), line_cues.fade, {}
        )
    faded = {who: round(weight * _SCENE_FADE, _CARRIED_DIGITS) for who, weight in earlier.items()}
    return shares[::-1], {who: weight for who, weight in sorted(faded.items()) if weight and is_entity(who)}


class _LineCues:
    """The evidence of who is present from one line and the narration before it."""

    def __init__(self, people: ScenePeople, line: QuotedLine) -> None:
        self.fade = _fade(line)
        self.own = _in_line(line)
        self.narrated: PersonScores = {}
        moves: dict[str, Move] = {}
        for token in line.before[-3 * _HALF_LIFE :]:
            if phrase := people.at.get(token.index):
                cue = presence_cue(people, phrase)
                if cue and line.tokens[0].index - token.index < _HALF_LIFE:
                    moves[cue.who] = cue.move
                weight = _SHOWN if cue else _MENTIONED * (2 if phrase.role is SyntacticRole.SUBJECT else 1)
                weight *= 0.5 ** ((line.tokens[0].index - token.index) / _HALF_LIFE)
                for who, chance in _referents(phrase):
                    self.narrated[who] = max(self.narrated.get(who, 0.0), weight * chance)
        self.gone = [who for who, move in moves.items() if move is Move.LEAVES and who not in self.own]


def _fade(line: QuotedLine) -> float:
    skips_time = any(map(skips_ahead, dict.fromkeys(token.sentence for token in line.before)))
    fade: float = (1 if line.joined else _LINE_FADE) * 0.5 ** (len(line.before) / _HALF_LIFE)
    return fade * _TIME_SKIP_FADE if skips_time else fade


def _in_line(line: QuotedLine) -> PersonScores:
    cues = dict.fromkeys(line.addressed, _ADDRESSED)
    for phrase, weight in ((line.tag and line.tag.subject, _SPEAKS), (line.actor_after, _SHOWN)):
        if phrase:
            cues |= {who: weight * chance for who, chance in _referents(phrase)}
    return cues


def _referents(phrase: Phrase) -> Iterable[tuple[str, float]]:
    chances = {} if phrase.apposed_to else phrase.referents
    return ((who, chance if is_entity(who) else chance * _UNNAMED) for who, chance in chances.items())


def _blend(old: PersonScores, fade: float, new: PersonScores) -> PersonScores:
    weights = {who: weight * fade for who, weight in old.items()}
    for who, weight in new.items():
        weights[who] = weights.get(who, 0.0) + weight
    return _heaviest(weights, _MAX_TRACKED)


def _heaviest(weights: PersonScores, count: int) -> PersonScores:
    if len(weights) <= count:
        return weights
    return {who: weights[who] for who in sorted(weights, key=weights.__getitem__, reverse=True)[:count]}


def _shares(weights: PersonScores, narrator: str | None) -> PersonScores:
    weights = _heaviest({who: weight for who, weight in weights.items() if weight > 0}, _MOST_PEOPLE)
    total = sum(weights.values())
    shares = {who: weight / total for who, weight in weights.items()} | {ANYONE: _ANYONE_SHARE}
    if narrator:
        shares[narrator] = max(shares.get(narrator, 0.0), _NARRATOR_SHARE)
    return shares
