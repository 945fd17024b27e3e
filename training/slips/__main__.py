"""Fit the two models of kg/canon/derive/slips/weighing.py, and write their weights.

The slips are those of plants.txt and continuations.txt. A suspect in a host story itself counts as no slip.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kg.canon.derive.slips import weighing
from kg.canon.derive.slips.checks import find_suspects
from kg.canon.derive.slips.sentences import SENTENCE
from kg.canon.derive.slips.suspects import Features, Suspect
from kg.model.slips import DEFAULT_CONFIDENCE, LEAST_CONFIDENCE
from training.slips import fitting
from training.slips.hosts import hosts_for_verdicts
from training.slips.labels import Continuation, Plant
from training.slips.planting import Host, Label

# How much a pair that is no slip counts, beside a slip. Real stories have far fewer slips than these.
_DECOY_WEIGHT, _CHANCE_PAIR_WEIGHT, _NOVEL_PAIR_WEIGHT = 2.0, 2.0, 8.0
# The labelled slips are plainer than real ones, which flatters the pair model, so its mistakes count more.
_READ_PAIR_WEIGHT, _SENTENCE_PAIR_WEIGHT = 6.0, 12.0
_NOVEL = 20_000
_FOLDS = 5


@dataclass(frozen=True, slots=True)
class Example:
    host: str
    suspect: Suspect
    label: Label
    features: Features


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.slips", description=__doc__)
    parser.add_argument("novels", type=Path, nargs="+", help="long hosts that the pair model has not seen")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses and the models' answers in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        train(hosts_for_verdicts(options.novels, options.cache or Path(scratch)))


def train(hosts: Iterable[Host]) -> None:
    by_host = [list(examples(host)) for host in hosts]
    first = fit(distinct(one for own in by_host for one in own if one.suspect.check != SENTENCE))
    listed = distinct(one for own in by_host for one in answered(own, first))
    weights = {"shortlist": first, "verdict": fit(listed)}
    weighing.WEIGHTS.write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n", encoding="utf-8")
    report(listed)


def examples(host: Host) -> Iterator[Example]:
    for suspect in find_suspects(host.story):
        label = host.label(*sorted(suspect.spans, key=lambda span: span.told))
        # A continuation is a scene of one sentence, which is too little to tell who is who or who knows what.
        is_continued = any(isinstance(host.source(span), Continuation) for span in suspect.spans)
        if label is None or (is_continued and not suspect.clash()):
            continue
        # Another check may have the right passages by chance.
        if (
            label.is_slip
            and isinstance(label.source, Plant)
            and suspect.check not in (label.source.label, SENTENCE)
        ):
            continue
        yield Example(host.name, suspect, label, weighing.first_features(suspect))


def distinct(rows: Iterable[Example]) -> list[Example]:
    """A story is a host once for each wording, and its own pairs must count once."""
    kept: dict[object, Example] = {}
    for one in rows:
        quotes = (span.quote for span in one.suspect.spans)
        kept.setdefault((one.host, one.suspect.check, *quotes), one)
    return list(kept.values())


def answered(rows: Sequence[Example], weights: weighing.Weights) -> Iterator[Example]:
    """The rows of one host that the models would read, with the features that their answers add."""
    if not rows:
        return
    story, by_suspect = rows[0].suspect.story, {row.suspect: row for row in rows}
    chosen, others = [], []
    for row in rows:
        is_read = row.label.source or row.suspect.check == SENTENCE
        (chosen if is_read else others).append(weighing.Scored.of(row.suspect, weights))
    for one in weighing.ask(story.prober, [*chosen, *weighing.shortlist(story, others)]):
        yield replace(by_suspect[one.suspect], features=one.features)


def fit(rows: Sequence[Example]) -> weighing.Weights:
    return fitting.fit(
        [fitting.Row(one.suspect.check, one.features, one.label.is_slip, _count(one)) for one in rows]
    )


def _count(example: Example) -> float:
    if example.label.source:
        return 1.0 if example.label.is_slip else _DECOY_WEIGHT
    if example.suspect.check == SENTENCE:
        return _SENTENCE_PAIR_WEIGHT
    if example.suspect.story.words.total > _NOVEL:
        return _NOVEL_PAIR_WEIGHT
    return _READ_PAIR_WEIGHT if "clash" in example.features else _CHANCE_PAIR_WEIGHT


def held_out_chances(rows: Sequence[Example]) -> list[float]:
    """Each row's chance, by a model that did not see its host."""
    ids: dict[str, int] = {}
    folds = [ids.setdefault(one.host, len(ids)) % _FOLDS for one in rows]
    models = [
        fit([row for row, own in zip(rows, folds, strict=True) if own != fold]) for fold in range(_FOLDS)
    ]
    return [
        weighing.chance(models[fold], one.suspect.check, one.features)
        for one, fold in zip(rows, folds, strict=True)
    ]


def report(rows: Sequence[Example]) -> None:
    scored = list(zip(rows, held_out_chances(rows), strict=True))
    print(f"{'cross-validated':16} suspected  listed   slips  decoys  chance pairs")
    for check in [*sorted({one.suspect.check for one in rows}), "any"]:
        own = [(one.label, chance) for one, chance in scored if check in (one.suspect.check, "any")]
        found = (
            len({label.source for label, chance in own if label.is_slip and chance >= least})
            for least in (0, LEAST_CONFIDENCE, DEFAULT_CONFIDENCE)
        )
        false = Counter(
            label.source is None
            for label, chance in own
            if not label.is_slip and chance >= DEFAULT_CONFIDENCE
        )
        print(f"{check:18}", *(f"{number:7}" for number in (*found, false[False], false[True])))


if __name__ == "__main__":
    main()
