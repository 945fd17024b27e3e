"""Fit the two models of kg/canon/derive/slips/weighing.py, and write their weights.

The slips are those of plants.txt. Every suspect in the host stories themselves counts as no slip.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kg.canon.derive.slips import weighing
from kg.canon.derive.slips.suspects import Features
from kg.model.slips import DEFAULT_CONFIDENCE, LEAST_CONFIDENCE
from training.slips import fitting
from training.slips.planting import FINE, MOST_PLANTS, Example, Plant, examples, read_plants

_STORIES = Path(__file__).parent.parent / "stories"
# How much a pair that is no slip counts, beside a slip. Real stories have far fewer slips than these.
_DECOY_WEIGHT, _CHANCE_PAIR_WEIGHT, _NOVEL_PAIR_WEIGHT = 2.0, 2.0, 8.0
_NOVEL = 20_000
_FOLDS = 5

Described = tuple[Example, Features]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.slips", description=__doc__)
    parser.add_argument("novels", type=Path, nargs="+", help="long hosts, beside training/stories")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses and the models' answers in")
    options = parser.parse_args()
    plants = list(read_plants())
    with tempfile.TemporaryDirectory() as scratch:
        hosts = collect(plants, options.novels, options.cache or Path(scratch))
        first = fit([row for rows in hosts for row in rows])
        listed = [row for rows in hosts for row in answered(rows, first)]
    weights = {"shortlist": first, "verdict": fit(listed)}
    weighing.WEIGHTS.write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n", encoding="utf-8")
    report(plants, listed)


def collect(plants: Sequence[Plant], novels: Sequence[Path], cache: Path) -> list[list[Described]]:
    """Each host's suspects. Every plant is in a short story, and some are in a novel too."""
    stories, chance = sorted(_STORIES.glob("*.md")), random.Random(1)
    shuffled = chance.sample(plants, len(plants))
    planted = [(story, shuffled[number :: len(stories)]) for number, story in enumerate(stories)]
    planted += [(novel, chance.sample(plants, MOST_PLANTS)) for novel in novels]
    return [
        [(one, weighing.first_features(one.suspect)) for one in examples(host, own, cache)]
        for host, own in planted
    ]


def answered(rows: Sequence[Described], weights: weighing.Weights) -> list[Described]:
    """The rows that the models would read, with the features that their answers add."""
    if not rows:
        return []
    story, by_suspect = rows[0][0].suspect.story, {row[0].suspect: row for row in rows}
    scored = [weighing.Scored.of(one, weights) for one in by_suspect]
    planted = [one for one in scored if by_suspect[one.suspect][0].plant]
    chosen = [*planted, *weighing.shortlist(story, [one for one in scored if one not in planted])]
    answers = weighing.ask(story.prober, [one.suspect for one in chosen])
    return [
        (by_suspect[one.suspect][0], one.features | one.suspect.answered(own))
        for one, own in zip(chosen, answers, strict=True)
    ]


def fit(rows: Sequence[Described]) -> weighing.Weights:
    return fitting.fit([fitting.Row(one.suspect.check, own, one.is_slip, _count(one)) for one, own in rows])


def _count(example: Example) -> float:
    if example.plant is None:
        is_novel = example.suspect.story.words.total > _NOVEL
        return _NOVEL_PAIR_WEIGHT if is_novel else _CHANCE_PAIR_WEIGHT
    return 1.0 if example.is_slip else _DECOY_WEIGHT


def held_out_chances(rows: Sequence[Described]) -> list[float]:
    """Each row's chance, by a model that saw neither its plant nor, for a chance pair, its host."""
    ids: dict[object, int] = {}
    folds = [ids.setdefault(one.plant or one.suspect.story, len(ids)) % _FOLDS for one, _ in rows]
    models = [
        fit([row for row, own in zip(rows, folds, strict=True) if own != fold]) for fold in range(_FOLDS)
    ]
    return [
        weighing.chance(models[fold], one.suspect.check, features)
        for (one, features), fold in zip(rows, folds, strict=True)
    ]


def report(plants: Sequence[Plant], rows: Sequence[Described]) -> None:
    chances = held_out_chances(rows)
    print(f"{'cross-validated':16} planted suspected  listed   slips   false slips")
    for label, count in sorted(Counter(plant.label for plant in plants if plant.label != FINE).items()):
        own = [
            (one, chance)
            for (one, _), chance in zip(rows, chances, strict=True)
            if one.suspect.check == label
        ]
        found = (
            len({one.plant for one, chance in own if one.is_slip and chance >= least})
            for least in (0, LEAST_CONFIDENCE, DEFAULT_CONFIDENCE)
        )
        false = sum(not one.is_slip and chance >= DEFAULT_CONFIDENCE for one, chance in own)
        print(f"{label:16}", *(f"{number:7}" for number in (count, *found, false)))


if __name__ == "__main__":
    main()
