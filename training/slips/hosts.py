"""Which stories each model learns from. The verdicts are fitted on stories that the pair model never saw."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from training.slips.labels import read_continuations, read_plants
from training.slips.planting import MOST_PLANTS, Host, host

_STORIES = Path(__file__).parent.parent / "stories"
# Of the stories with continuations, one in so many is kept from the pair model.
_KEPT_BACK = 4


def hosts_for_pairs(novels: Sequence[Path], cache: Path) -> Iterator[Host]:
    """Each story once with each wording of its continuations, and the novels as they are."""
    continuations = read_continuations()
    for path in _stories_for_pairs():
        for wording in range(max(len(one.wordings) for one in continuations[path.stem])):
            yield host(path, [], continuations[path.stem], wording, cache)
    yield from (host(novel, [], [], 0, cache) for novel in novels)


def hosts_for_verdicts(novels: Sequence[Path], cache: Path) -> Iterator[Host]:
    """Every plant is in a short story, and some are in a novel too."""
    continuations, plants, chance = read_continuations(), list(read_plants()), random.Random(1)
    stories = sorted(set(_STORIES.glob("*.md")).difference(_stories_for_pairs()))
    shuffled = chance.sample(plants, len(plants))
    for number, path in enumerate(stories):
        own = continuations.get(path.stem, [])
        yield host(path, shuffled[number :: len(stories)], own, 0, cache)
        for wording in range(1, max((len(one.wordings) for one in own), default=0)):
            yield host(path, [], own, wording, cache)
    yield from (host(novel, chance.sample(plants, MOST_PLANTS), [], 0, cache) for novel in novels)


def _stories_for_pairs() -> list[Path]:
    names = sorted(read_continuations())
    return [_STORIES / f"{name}.md" for number, name in enumerate(names) if number % _KEPT_BACK]
