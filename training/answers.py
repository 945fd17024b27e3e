"""Fit the chances that an answer from the text is right and that a sentence holds it, and write the weights.

usage: python -m training.answers SHELF

SHELF is a folder with the public-domain novels that training/questions/novels.json names. The questions of
bench/data/stories/tuning are used too. Each text is imported as a story, unless one has its name already.
The present weights choose each answer's sentence, so run it twice after changing the features of sentences.
"""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import kg
from kg.canon.ask import chances
from kg.canon.ask.candidates import candidates
from kg.canon.ask.close_reading import CloseReading, read_closely
from kg.canon.ask.closest import close_sentences
from kg.canon.ask.names import names_in
from kg.canon.ask.positions import PlacedQuestion
from kg.canon.ask.shortlist import shortlist
from kg.canon.ask.text_answers import LIKELY_CHANCE, PLAIN_CHANCE
from kg.canon.views.view_filter import ViewOptions
from kg.model.progress import SILENT
from kg.model.text import words

_NOVELS = Path(__file__).with_name("questions") / "novels.json"
_STORIES = Path(__file__).parents[1] / "bench" / "data" / "stories" / "tuning"
_STRENGTH = 0.1
_FOLDS = 5
_MOST_RIGHT_SENTENCES = 5

# An answer has a word of each group. None if the story does not say.
Key = list[list[str]] | None


class Row(NamedTuple):
    features: Mapping[str, float]
    is_right: bool


class Example(NamedTuple):
    text: Path
    key: Key
    answers: list[Row]
    sentences: list[Row]


def main() -> None:
    with kg.Library() as library:
        examples = list(_read_examples(library, Path(sys.argv[1])))
    report(examples)
    write_weights(examples)


def write_weights(examples: Sequence[Example]) -> None:
    weights = {
        "answer": _fit([row for example in examples for row in example.answers]),
        "sentence": _fit([row for example in examples for row in example.sentences]),
    }
    chances.WEIGHTS.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")


def _questions(shelf: Path) -> Iterator[tuple[Path, str, Key]]:
    for path in sorted(_STORIES.glob("*.json")):
        key = json.loads(path.read_text(encoding="utf-8"))
        yield from ((path.with_name(key["text"]), one["q"], one["words"]) for one in key["questions"])
    for name, questions in json.loads(_NOVELS.read_text(encoding="utf-8")).items():
        for question, answer in questions:
            yield shelf / name, question, answer and [group.split("|") for group in answer.split(",")]


def _read_examples(library: kg.Library, shelf: Path) -> Iterator[Example]:
    for text, question, key in _questions(shelf):
        if all(story.name != text.stem for story in library.stories()):
            library.import_files(text, story=text.stem)
        at = PlacedQuestion(question.rstrip("?"), library.view_filter(text.stem, ViewOptions()))
        found = shortlist(at, names_in(at.view_filter.cast, at.text))
        yield example_of(text, key, read_closely(found, SILENT))


def example_of(text: Path, key: Key, reading: CloseReading) -> Example:
    closest = close_sentences(reading)
    answers = [Row(one.features, _is_right(one.answer, key)) for one in candidates(reading, closest)]
    sentences = [Row(one.features, _is_right(one.sentence.text, key)) for one in closest]
    # Where a name is the answer, most sentences that have it do not answer the question.
    is_specific = 0 < sum(row.is_right for row in sentences) <= _MOST_RIGHT_SENTENCES
    return Example(text, key, answers, sentences if is_specific or key is None else [])


def _is_right(answer: str, key: Key) -> bool:
    said = " " + " ".join(words(answer))
    return key is not None and all(any(" " + " ".join(words(one)) in said for one in group) for group in key)


def _fit(rows: Sequence[Row]) -> dict[str, float]:
    names = [name for name in rows[0].features if name != "bias"]
    inputs = np.array([[row.features[name] for name in names] for row in rows])
    scaler = StandardScaler().fit(inputs)
    model = LogisticRegression(C=_STRENGTH).fit(scaler.transform(inputs), [row.is_right for row in rows])
    weights = model.coef_[0] / scaler.scale_
    return {
        "bias": round(float(model.intercept_[0] - weights @ scaler.mean_), 4),
        **{name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)},
    }


def best_rows(
    examples: Sequence[Example], rows: Callable[[Example], list[Row]]
) -> Iterator[tuple[Example, float, bool]]:
    """The chance of each example's best row by weights fitted to other texts, and whether it is right."""
    texts = list(dict.fromkeys(example.text for example in examples))
    for fold in range(_FOLDS):
        left_out = texts[fold::_FOLDS]
        weights = _fit([row for one in examples if one.text not in left_out for row in rows(one)])
        for example in (one for one in examples if one.text in left_out and rows(one)):
            scores = [sum(weights[name] * x for name, x in row.features.items()) for row in rows(example)]
            yield example, 1 / (1 + np.exp(-max(scores))), rows(example)[np.argmax(scores)].is_right


def report(examples: Sequence[Example]) -> None:
    best = list(best_rows(examples, lambda example: example.answers))
    for name, least, most in (
        ("Plain", PLAIN_CHANCE, 2),
        ("Likely", LIKELY_CHANCE, PLAIN_CHANCE),
        ("None", 0, LIKELY_CHANCE),
    ):
        band = [(example.key, is_right) for example, chance, is_right in best if least <= chance < most]
        right, unanswered = sum(is_right for _, is_right in band), sum(not key for key, _ in band)
        print(f"{name}: {len(band)} questions, {right} answered rightly, {unanswered} with no answer.")
    firsts = [right for one, _, right in best_rows(examples, lambda example: example.sentences) if one.key]
    print(f"The first sentence holds the answer to {sum(firsts)} of {len(firsts)} questions.")


if __name__ == "__main__":
    main()
