"""Work out who speaks each line of a conversation from all its lines at once.

A hidden Markov model whose state is (speaker, listener). All scores are natural logarithms, set by hand.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

# (speaker, listener); the listener is None until someone else has spoken or been addressed.
State = tuple[str, str | None]

_BEAM = 10
_NEWCOMER_DRIFT = 0.4
_BEAM_WIDTH = 1e-4
_TURNS_TO_ANOTHER = math.exp(-2.0)


@dataclass(frozen=True, slots=True)
class TurnChances:
    """How likely a line is to come from the last speaker, from their listener, and from anyone else."""

    same: float
    reply: float
    other: float
    # The chance that whoever speaks has turned from their listener to someone unnamed.
    drift: float = 0.0


@dataclass(slots=True)
class SpeakerCues:
    """The evidence about one line: log odds for each possible speaker and listener."""

    # None where a new conversation begins.
    link: TurnChances | None
    # Each possible speaker, with their prior chance.
    around: dict[str, float]
    speaker: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    listener: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    # Those whom the line or its tag names as listeners.
    addressed: list[str] = field(default_factory=list)


def decode(lines: list[SpeakerCues]) -> list[dict[State, float]]:
    """The chance of each state at each line, by the forward-backward algorithm."""
    forward: list[dict[State, float]] = []
    steps: list[list[tuple[State | None, State, float]]] = []
    for line in lines:
        previous = forward[-1] if forward else {}
        moves = list(_moves(previous, line))
        reached: dict[State, float] = {}
        for source, state, chance in moves:
            reached[state] = reached.get(state, 0.0) + chance * (previous[source] if source else 1.0)
        forward.append(_pruned(reached))
        steps.append(moves)
    chances = []
    backward: dict[State, float] = {}
    for reached, moves in zip(reversed(forward), reversed(steps), strict=True):
        backward = backward or dict.fromkeys(reached, 1.0)
        chances.append(_normalised({state: p * backward.get(state, 0.0) for state, p in reached.items()}))
        earlier: dict[State, float] = {}
        for source, state, chance in moves:
            if source and state in reached:
                earlier[source] = earlier.get(source, 0.0) + chance * backward.get(state, 0.0)
        backward = _normalised(earlier)
    return chances[::-1]


def _moves(previous: dict[State, float], line: SpeakerCues) -> Iterator[tuple[State | None, State, float]]:
    fit = {who: math.exp(line.speaker.get(who, 0.0)) for who in line.around}
    heard = {who: math.exp(score) for who, score in line.listener.items()}
    if line.link is None or not previous:
        for who, share in line.around.items():
            for listener in (None, *line.addressed):
                if listener != who:
                    yield None, (who, listener), share * fit[who] * heard.get(listener or "", 1.0)
        return
    same, reply, other = map(math.exp, (line.link.same, line.link.reply, line.link.other))
    for source in previous:
        last, partner = source
        for who, share in line.around.items():
            if who == last:
                chance, usual = same, partner
            elif who == partner:
                chance, usual = reply, last
            else:
                chance, usual = share * (other if partner else max(other, reply)), last
            chance *= fit[who]
            yield source, (who, usual), chance * heard.get(usual or "", 1.0)
            drift = max(line.link.drift, 0 if who in source else _NEWCOMER_DRIFT)
            if usual and drift:
                yield source, (who, None), chance * drift
            for listener in line.addressed:
                if listener not in (who, usual):
                    turning = _TURNS_TO_ANOTHER if usual else 1.0
                    yield source, (who, listener), chance * turning * heard.get(listener, 1.0)


def _pruned(chances: dict[State, float]) -> dict[State, float]:
    ranked = sorted(_normalised(chances).items(), key=lambda item: -item[1])[:_BEAM]
    return {state: chance for state, chance in ranked if chance > _BEAM_WIDTH}


def _normalised(chances: dict[State, float]) -> dict[State, float]:
    total = sum(chances.values())
    return {state: chance / total for state, chance in chances.items()} if total else {}
