"""Fit the router of `kg ask` to the questions in training/questions, and write its weights."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from kg.judges import routing
from kg.judges.embeddings import embed
from kg.judges.routing import PERSON, POSITION, TEXT_ROUTE, THING, question_words, word_features

_FOLDER = Path(__file__).with_name("questions")
_CACHE = Path("build/training")
_NAMES = {
    "P": [PERSON] * 9 + ["the {person}"],
    "N": [THING],
    "T": [THING, THING, "the {noun}"],
    "L": [THING, THING, THING, "the {noun}"],
    "X": [PERSON, PERSON, PERSON, THING, THING, "the {noun}"],
    "@": [POSITION],
}
# Fillers whose words tell the route. The others' words mostly count as unknown.
_FRAMING_FILLERS = ("kin", "kins", "edit", "editing", "colour")
_SUBJECT_SLOT = re.compile(r"\{(?:news|topic|indirect)\}")
_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{([^{}]+)\}")
_OPENERS = (
    "so ",
    "please ",
    "remind me, ",
    "tell me ",
    "can you tell me ",
    "and ",
    "ok, ",
    "quick question: ",
)
_POSITION_CUES = ("in", "at", "by", "at the end of", "as of", "before", "in")
_POSITIONLESS_ROUTES = ("retcon", "changes", "changes_within", "present")
_DRAWS = 16
_LEAST_USES = 3
_LEAST_TEXT_TEMPLATES = 4
_STRENGTH = 6.0
_EMBEDDING_SCALE = 3.0
_FOLDS = 5


class Example(NamedTuple):
    route: str
    template: int
    text: str


def main() -> None:
    templates = [(route, line) for route, lines in _sections("routes.txt").items() for line in lines]
    fillers = {
        name: [one.strip() for one in " ".join(lines).split(";")]
        for name, lines in _sections("fillers.txt").items()
    }
    examples = list(_examples(templates, fillers | _NAMES))
    vocabulary = _vocabulary(templates, fillers)
    found = [word_features(example.text, vocabulary) for example in examples]
    uses = Counter(name for names in found for name in names)
    features = sorted(name for name, count in uses.items() if count >= _LEAST_USES)
    words = _matrix(found, features)
    vectors = embed([" ".join(question_words(example.text)) for example in examples], _CACHE)
    both = sparse.hstack([words, vectors * _EMBEDDING_SCALE]).tocsr()
    routes = np.array([example.route for example in examples])
    unseen = np.array([example.template % _FOLDS == 0 for example in examples])
    for name, inputs in (("words alone", words), ("words and meaning", both)):
        right = _fit(inputs[~unseen], routes[~unseen]).score(inputs[unseen], routes[unseen])
        print(f"By {name}: {right:.2f} right on {unseen.sum()} questions whose templates were left out.")
    with_meaning = _fit(both, routes).coef_.T
    with_meaning[len(features) :] *= _EMBEDDING_SCALE
    np.savez_compressed(
        routing.WEIGHTS,
        routes=np.unique(routes),
        vocabulary=sorted(vocabulary),
        lead_words=sorted(_lead_words(templates)),
        features=features,
        words_only=_rounded(_fit(words, routes).coef_.T),
        with_meaning=_rounded(with_meaning),
    )
    print(f"Fitted to {len(examples)} questions from {len(templates)} templates.")


def _sections(name: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in (_FOLDER / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            lines.append(line)
    return sections


def _examples(templates: Sequence[tuple[str, str]], fillers: Mapping[str, list[str]]) -> Iterator[Example]:
    for number, (route, template) in enumerate(templates):
        draw = random.Random(template)
        # The templates of these routes stand for far more questions than the others.
        draws = _DRAWS * (2 if route in (TEXT_ROUTE, "retcon", "knows") else 1)
        for _ in range(draws):
            yield Example(route, number, _question(route, template, fillers, draw))


def _question(route: str, template: str, fillers: Mapping[str, list[str]], draw: random.Random) -> str:
    text = _chosen(template, draw)
    if draw.random() < 0.3:
        # The reader makes an entity of any thing that matters.
        text = text.replace("the {noun}", THING)
    while _SLOT.search(text):
        text = _SLOT.sub(lambda slot: draw.choice(fillers[slot[1]]), text)
    if route not in _POSITIONLESS_ROUTES and POSITION not in text and draw.random() < 0.25:
        position = f"{draw.choice(_POSITION_CUES)} {POSITION}"
        text = f"{position}, {text}" if draw.random() < 0.2 else f"{text} {position}"
    return draw.choice(_OPENERS) + text if draw.random() < 0.08 else text


def _chosen(template: str, draw: random.Random) -> str:
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda choice: draw.choice(choice[1].split("|")), template)
    return template


def _literal_words(template: str) -> set[str]:
    return set(question_words(_SLOT.sub(" ", template)))


def _vocabulary(templates: Sequence[tuple[str, str]], fillers: Mapping[str, list[str]]) -> set[str]:
    """The rarer words of text questions stay unknown, so that an unknown word points to the text."""
    framing = [line for route, line in templates if route != TEXT_ROUTE]
    framing += [*_OPENERS, *_POSITION_CUES, PERSON, THING, POSITION]
    framing += [one for name in _FRAMING_FILLERS for one in fillers[name]]
    in_text = Counter(
        word for route, line in templates if route == TEXT_ROUTE for word in _literal_words(line)
    )
    common = {word for word, count in in_text.items() if count >= _LEAST_TEXT_TEMPLATES}
    return common.union(*map(_literal_words, framing))


def _lead_words(templates: Sequence[tuple[str, str]]) -> set[str]:
    draw = random.Random(0)
    asked = (line for route, line in templates if route in ("knows", "how_learned", "who_knows"))
    chosen = (_chosen(line, draw) for line in asked for _ in range(10 * _DRAWS))
    leads = (_SUBJECT_SLOT.split(text)[0] for text in chosen if _SUBJECT_SLOT.search(text))
    return set().union(*map(_literal_words, leads))


def _matrix(found: Sequence[set[str]], features: Sequence[str]) -> sparse.csr_matrix:
    columns = {name: column for column, name in enumerate(features)}
    cells = [(row, columns[name]) for row, names in enumerate(found) for name in names if name in columns]
    return sparse.csr_matrix((np.ones(len(cells), np.float32), np.array(cells).T))


def _fit(inputs: sparse.csr_matrix, routes: NDArray[np.str_]) -> LogisticRegression:
    return LogisticRegression(C=_STRENGTH, fit_intercept=False, max_iter=200).fit(inputs, routes)


def _rounded(weights: NDArray[np.float64]) -> NDArray[np.float16]:
    """Rounded weights compress better."""
    return weights.round(2).astype(np.float16)


if __name__ == "__main__":
    main()
