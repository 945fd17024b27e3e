"""Train the two models that judge a pair of sentences: the one that picks pairs, and the one that reads them.

It needs PyTorch. Afterwards fit the verdicts again, with `python -m training.slips`.
"""

import argparse
import json
import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from kg.canon.derive.slips.pair_text import SHARED_NAMES, pair_text
from kg.canon.derive.slips.sentence_pairs import sentence_pairs
from kg.canon.derive.slips.sentences import PAIR_WEIGHTS
from kg.judges.pair_models import SLIP_FINDER
from training.slips import adapter
from training.slips.hosts import hosts_for_pairs
from training.slips.labels import SentencePair, read_pairs
from training.slips.planting import Host

_EPOCHS = 3
# The share of chance pairs that the linear model is fitted on.
_SAMPLED = 0.15
# How many of its likeliest chance pairs a short story and a novel give. Each is seen in one epoch.
_FROM_A_STORY, _FROM_A_NOVEL = 42, 600
_PERSON = re.compile(r"\b[FGMX]\b")
_WOMEN = "Nora Greta Hester Lucia Mabel Odette Petra Rhoda Tessa Vera".split()
_MEN = "Basil Conrad Edgar Felix Hugo Ivor Jasper Lionel Oscar Simon".split()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.slips.pair_model", description=__doc__)
    parser.add_argument("novels", type=Path, nargs="+", help="more stories that are taken to have no slip")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        train(list(hosts_for_pairs(options.novels, options.cache or Path(scratch))))


def train(hosts: Sequence[Host]) -> None:
    weights = fit_picker([host for host in hosts if host.wording == 0 and any(host.origins)])
    PAIR_WEIGHTS.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
    added = list(dict.fromkeys(pair for host in hosts for pair in _continued(host)))
    by_chance = list(dict.fromkeys(pair for host in hosts for pair in _chance_pairs(host, weights)))
    chance = random.Random(1)
    epochs = [
        [*added, *by_chance[epoch::_EPOCHS], *(_named(pair, chance) for pair in read_pairs())]
        for epoch in range(_EPOCHS)
    ]
    print(f"{len(epochs[0])} pairs an epoch, and {sum(pair.is_slip for pair in epochs[0])} slips", flush=True)
    assert SLIP_FINDER.adapter
    adapter.train(epochs, SLIP_FINDER.adapter)


def fit_picker(hosts: Sequence[Host]) -> dict[str, float]:
    rows, labels, chance = [], [], random.Random(1)
    for host in hosts:
        pairs = sentence_pairs(host.story.details)
        spans = [one.span for one in pairs.sentences]
        for earlier, first in enumerate(pairs.first_apart()):
            for later in range(first, len(spans)):
                label = host.label(spans[earlier], spans[later])
                if label and (label.is_slip or chance.random() < _SAMPLED):
                    rows.append(pairs.features(earlier, later))
                    labels.append(label.is_slip)
    fitted = LogisticRegression(C=3, max_iter=500).fit(np.array([[*row.values()] for row in rows]), labels)
    weights = dict(zip(rows[0], fitted.coef_[0], strict=True)) | {"bias": fitted.intercept_[0]}
    return {name: round(float(weight), 2) for name, weight in weights.items()}


def _continued(host: Host) -> Iterator[SentencePair]:
    """Each continuation, with the sentence that it answers."""
    story = host.story.details
    spans = [one.span for one in sentence_pairs(story).sentences]
    for later in (span for span in spans if host.origins[span.scene.index]):
        for earlier in spans:
            if (label := host.label(earlier, later)) and label.source:
                yield SentencePair(*pair_text(story, earlier, later), label.is_slip)


def _chance_pairs(host: Host, weights: dict[str, float]) -> Iterator[SentencePair]:
    story = host.story.details
    pairs = sentence_pairs(story)
    for indexes in pairs.best(weights, _FROM_A_STORY if any(host.origins) else _FROM_A_NOVEL):
        earlier, later = (pairs.sentences[index].span for index in indexes)
        if (label := host.label(earlier, later)) and not label.source:
            yield SentencePair(*pair_text(story, earlier, later), is_slip=False)


def _named(pair: SentencePair, chance: random.Random) -> SentencePair:
    """With names for the letters, as `pair_text` gives them, and in either order if that makes no odds."""
    if pair.is_symmetric and chance.random() < 1 / 3:
        pair = replace(pair, earlier=pair.later, later=pair.earlier)
    names = dict(zip("FGMX", (*chance.sample(_WOMEN, 2), *chance.sample(_MEN, 2)), strict=True))
    shared = dict.fromkeys(one for one in _PERSON.findall(pair.earlier) if one in _PERSON.findall(pair.later))
    names.update(zip(shared, SHARED_NAMES, strict=False))
    earlier, later = (
        _PERSON.sub(lambda letter: names[letter[0]], text).replace('"', "")
        for text in (pair.earlier, pair.later)
    )
    return SentencePair(earlier, later, pair.is_slip)


if __name__ == "__main__":
    main()
