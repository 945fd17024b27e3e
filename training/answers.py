"""Fit the chance that an answer extracted from the text is right, and write the weights.

usage: python -m training.answers SHELF

SHELF is a folder with the public-domain novels that training/questions/novels.json names. The questions of
bench/data/stories/tuning are used too. Each text is imported as a story, unless one has its name already.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import kg
from kg.canon.ask import candidates
from kg.canon.ask.candidates import AnswerCandidate
from kg.canon.ask.names import names_in
from kg.canon.ask.positions import PlacedQuestion
from kg.canon.ask.shortlist import shortlist
from kg.canon.ask.text_answers import LIKELY_CHANCE, PLAIN_CHANCE
from kg.canon.views.view_filter import ViewOptions
from kg.model.progress import SILENT
from kg.model.text import words

_NOVELS = Path(__file__).with_name("questions") / "novels.json"
_STORIES = Path(__file__).parents[1] / "bench" / "data" / "stories" / "tuning"
_STRENGTH = 0.3
_FOLDS = 5

# An answer has a word of each group. None if the story does not say.
Key = list[list[str]] | None


class Example(NamedTuple):
    text: Path
    question: str
    key: Key
    candidates: list[AnswerCandidate]


def main() -> None:
    with kg.Library() as library:
        examples = list(read_examples(library, Path(sys.argv[1])))
    _report(examples)
    weights = {name: round(weight, 4) for name, weight in fit(examples).items()}
    candidates.WEIGHTS.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")


def _questions(shelf: Path) -> Iterator[tuple[Path, str, Key]]:
    for path in sorted(_STORIES.glob("*.json")):
        key = json.loads(path.read_text(encoding="utf-8"))
        yield from ((path.with_name(key["text"]), one["q"], one["words"]) for one in key["questions"])
    for name, questions in json.loads(_NOVELS.read_text(encoding="utf-8")).items():
        for question, answer in questions:
            yield shelf / name, question, answer and [group.split("|") for group in answer.split(",")]


def read_examples(library: kg.Library, shelf: Path) -> Iterator[Example]:
    for text, question, key in _questions(shelf):
        if all(story.name != text.stem for story in library.stories()):
            library.import_files(text, story=text.stem)
        at = PlacedQuestion(question.rstrip("?"), library.view_filter(text.stem, ViewOptions()))
        found = shortlist(at, names_in(at.view_filter.cast, at.text))
        yield Example(text, question, key, candidates.candidates(found, SILENT))


def is_right(answer: str, key: Key) -> bool:
    said = " " + " ".join(words(answer))
    return key is not None and all(any(" " + " ".join(words(one)) in said for one in group) for group in key)


def fit(examples: Sequence[Example]) -> dict[str, float]:
    rows = [
        (one.features, is_right(one.answer, example.key))
        for example in examples
        for one in example.candidates
    ]
    names = [name for name in rows[0][0] if name != "bias"]
    inputs = np.array([[features[name] for name in names] for features, _ in rows])
    scaler = StandardScaler().fit(inputs)
    model = LogisticRegression(C=_STRENGTH).fit(scaler.transform(inputs), [right for _, right in rows])
    weights = model.coef_[0] / scaler.scale_
    return {
        "bias": float(model.intercept_[0] - weights @ scaler.mean_),
        **dict(zip(names, map(float, weights), strict=True)),
    }


def cross_validated(
    examples: Sequence[Example],
) -> Iterator[tuple[Example, list[tuple[float, AnswerCandidate]]]]:
    """Each example's candidates, the best first, by weights that were fitted to other texts."""
    texts = list(dict.fromkeys(example.text for example in examples))
    for fold in range(_FOLDS):
        left_out = texts[fold::_FOLDS]
        weights = fit([example for example in examples if example.text not in left_out])
        for example in (one for one in examples if one.text in left_out):
            scores = [
                sum(weights[name] * x for name, x in one.features.items()) for one in example.candidates
            ]
            chances = 1 / (1 + np.exp(-np.array(scores)))
            yield example, sorted(zip(chances, example.candidates, strict=True), key=lambda pair: -pair[0])


def _report(examples: Sequence[Example]) -> None:
    best = [(example.key, *ranked[0]) for example, ranked in cross_validated(examples) if ranked]
    for name, least, most in (
        ("Plain", PLAIN_CHANCE, 2),
        ("Likely", LIKELY_CHANCE, PLAIN_CHANCE),
        ("None", 0, LIKELY_CHANCE),
    ):
        band = [(key, one) for key, chance, one in best if least <= chance < most]
        right = sum(is_right(one.answer, key) for key, one in band)
        unanswered = sum(not key for key, _ in band)
        print(f"{name}: {len(band)} questions, {right} extracted rightly, {unanswered} with no answer.")


if __name__ == "__main__":
    main()
