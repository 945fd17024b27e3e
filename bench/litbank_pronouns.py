"""Measure "he" and "she" on LitBank by cross-validation, and train the weights that the reader ships.

LitBank's coreference layer is by Bamman, Lewke and Mansoor (2020), under CC BY 4.0.
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy

from kg.model.reading import Hints
from kg.reading.book import Book, BookScene
from kg.reading.cast import find_cast
from kg.reading.discourse import follow_people
from kg.reading.discourse.phrases import Phrase, PhraseForm
from kg.reading.discourse.referents import WEIGHTS_FILE, Ranker, ReferentOption, ranker_with
from kg.reading.encoder.marking import mark_scenes
from kg.reading.parse import parse_scenes
from kg.reading.pronouns import THIRD_PERSON
from kg.reading.quotes import find_quotes

CREDIT = "Trained on LitBank (Bamman, Lewke and Mansoor, 2020; CC BY 4.0) by bench/litbank_pronouns.py."
FOLDS = 5
STEPS = 300
LEARNING_RATE = 0.5
PENALTY = 1.5

# The features of each option, and whether that option is right.
Example = list[tuple[list[str], bool]]


@dataclass
class Excerpt:
    text: str
    # The annotated clusters, by the offset at which a mention ends .
    ending_at: dict[int, list[tuple[int, str]]]
    # The clusters of people who have a proper name.
    named: set[str]
    cache: Path | None

    def cluster(self, start: int, end: int) -> str | None:
        """That of the shortest mention around these characters."""
        around = [
            (last - first, cluster)
            for last in range(end, end + 120)
            for first, cluster in self.ending_at.get(last, ())
            if first <= start
        ]
        return min(around)[1] if around else None

    def read(self, rank: Ranker) -> Book:
        parses = parse_scenes([self.text], cache_folder=self.cache)
        marks = mark_scenes(parses, cache_folder=self.cache)
        book = Book([BookScene(0, 0, "", parses[0], marks=marks[0])], Hints())
        find_quotes(book)
        find_cast(book)
        follow_people(book, rank)
        return book


def load(path: Path, cache: Path | None) -> list[Excerpt]:
    excerpts = []
    for line in path.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        ending_at = defaultdict(list)
        for mention in row["mentions"] + row["other_mentions"]:
            if mention["cluster"] is not None:
                ending_at[mention["end"]].append((mention["start"], str(mention["cluster"])))
        named = {str(mention["cluster"]) for mention in row["mentions"] if mention["type"] == "PER"}
        excerpts.append(Excerpt(row["text"], ending_at, named, cache))
    return excerpts


def examples_in(excerpt: Excerpt, follow: Ranker | None) -> list[Example]:
    """The choices met while reading. Each is made as `follow` would, or rightly if there is none."""
    examples = []

    def cluster(phrase: Phrase) -> str | None:
        return excerpt.cluster(phrase.head.start, phrase.head.end)

    def rank(phrase: Phrase, options: list[ReferentOption]) -> list[float]:
        gold = cluster(phrase)
        right = [bool(gold and o.referent and cluster(o.referent.anchor) == gold) for o in options]
        named = [
            ok and bool(o.referent and o.referent.anchor.form is PhraseForm.NAME)
            for ok, o in zip(right, options, strict=True)
        ]
        right[0] = not any(right)
        if gold and len(options) > 1:
            examples.append([(option.features, ok) for option, ok in zip(options, right, strict=True)])
        if follow:
            return follow(phrase, options)
        best = named.index(True) if any(named) else right.index(True)
        return [float(index == best) for index in range(len(options))]

    excerpt.read(rank)
    return examples


def fit(examples: list[Example]) -> dict[str, float]:
    """Maximise the chance of the right options, by AdaGrad with an L2 penalty."""
    options = [(n, features, ok) for n, example in enumerate(examples) for features, ok in example]
    names = sorted({name for _, features, _ in options for name in features})
    column = {name: index for index, name in enumerate(names)}
    rows, columns = numpy.array(
        [(r, column[name]) for r, option in enumerate(options) for name in option[1]]
    ).T
    group = numpy.array([n for n, _, _ in options])
    right = numpy.array([ok for _, _, ok in options])
    weights, squares = numpy.zeros(len(names)), numpy.full(len(names), 1e-8)
    for _ in range(STEPS):
        odds = numpy.exp(numpy.bincount(rows, weights[columns], len(options)))
        wanted = odds * right
        error = odds / numpy.bincount(group, odds)[group] - wanted / numpy.bincount(group, wanted)[group]
        gradient = numpy.bincount(columns, error[rows], len(names)) + PENALTY * weights
        squares += gradient**2
        weights -= LEARNING_RATE * gradient / numpy.sqrt(squares)
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def train(excerpts: list[Excerpt], perfect: list[list[Example]]) -> dict[str, float]:
    """Learn from perfect readings, then also from the model's own, so that it recovers from its slips."""
    examples = [example for found in perfect for example in found]
    first = ranker_with(fit(examples))
    return fit(examples + [example for excerpt in excerpts for example in examples_in(excerpt, first)])


def score(excerpt: Excerpt, rank: Ranker) -> Counter[str]:
    scene = excerpt.read(rank).scenes[0]
    votes: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for mention in scene.found.mentions:
        if mention.name:
            votes[mention.entity][excerpt.cluster(mention.end - 1, mention.end)] += 1
    tally: Counter[str] = Counter()
    for token in scene.parsed.tokens:
        gold = excerpt.cluster(token.start, token.end) if token.lower in THIRD_PERSON else None
        found = scene.mention_at.get(token.index)
        if gold in excerpt.named:
            right = found is not None and [gold] == [c for c, _ in votes[found.entity].most_common(1)]
            tally.update(pronouns=1, resolved=found is not None, right=right)
        elif gold and found:
            tally["strays"] += [gold] != [c for c, _ in votes[found.entity].most_common(1)]
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("excerpts", type=Path, help="LitBank's excerpts.jsonl")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses in")
    parser.add_argument("--train", action="store_true", help="train on every excerpt and write the weights")
    args = parser.parse_args()
    excerpts = load(args.excerpts, args.cache)
    perfect = [examples_in(excerpt, None) for excerpt in excerpts]
    if args.train:
        weights = {name: weight for name, weight in train(excerpts, perfect).items() if weight}
        WEIGHTS_FILE.write_text(json.dumps({"credit": CREDIT, "weights": weights}, indent=0) + "\n")
        return
    tally: Counter[str] = Counter()
    for fold in range(FOLDS):
        kept = [index for index in range(len(excerpts)) if index % FOLDS != fold]
        rank = ranker_with(train([excerpts[i] for i in kept], [perfect[i] for i in kept]))
        for excerpt in excerpts[fold::FOLDS]:
            tally.update(score(excerpt, rank))
    print(f"pronouns of named characters  {tally['pronouns']}")
    print(f"resolved                      {tally['resolved'] / tally['pronouns']:.3f}")
    print(f"precision                     {tally['right'] / tally['resolved']:.3f}")
    # Strays are the pronouns of unnamed people that were given to a member of the cast.
    print(f"precision, counting strays    {tally['right'] / (tally['resolved'] + tally['strays']):.3f}")


if __name__ == "__main__":
    main()
