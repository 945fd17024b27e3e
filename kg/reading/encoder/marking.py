"""Run the network over scenes, and cache each scene's marks by its text."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from kg.judges.inference import in_parallel
from kg.model.ids import content_id
from kg.model.progress import SILENT, Progress
from kg.reading.encoder import scheme, shipped
from kg.reading.encoder.linear import BIAS, LinearModel
from kg.reading.encoder.marks import NO_WORD, Choices, Mark, SceneMarks
from kg.reading.encoder.scheme import ChangeKind, Pointer
from kg.reading.encoder.windows import SAME_SENTENCE, Window, cut, word_pieces
from kg.reading.tokens import ParsedScene
from kg.runtime.files import keep_if_possible
from kg.runtime.memo import memoize_each

# Raise it when a change to the parse, the windows or this file makes cached marks wrong.
_VERSION = 2
# Outputs with a lower chance than these are dropped.
_LEAST_MENTION, _LEAST_STATEMENT, _LEAST_CHOICE = 0.05, 0.06, 0.01
_LEAST_NAME_FOR_ALIAS = 0.5
_MOST_CHOICES = 8
_DIGITS = 3
_LINKED_PRONOUNS = frozenset(
    "he him his himself she her hers herself it its itself they them their theirs themselves".split()
)
_STATEMENT_POINTERS = (Pointer.SUBJECT, Pointer.HOLDER, Pointer.SOURCE)

Floats = NDArray[np.float32]
# (row, pointer, the change that it is asked about)
_Query = tuple[int, Pointer, ChangeKind | None]


def mark_scenes(
    scenes: Sequence[ParsedScene],
    *,
    cache_folder: Path | None = None,
    progress: Progress = SILENT,
    weights: Path | None = None,
) -> list[SceneMarks]:
    weights = weights or shipped.FOLDER
    gender_weights = LinearModel.GENDER.weights
    version = f"{_VERSION}.{content_id('marks', shipped.weights_id(weights), dict(gender_weights))}"
    files = [cache_folder and cache_folder / f"{_digest(scene.text)}.{version}.json" for scene in scenes]
    found = {index: marks for index, file in enumerate(files) if file and (marks := _load(file))}
    missing = [index for index in range(len(scenes)) if index not in found]
    if missing:
        network = shipped.open_network(weights)
        gender = np.array(
            [gender_weights[BIAS], *(gender_weights[str(n)] for n in range(len(gender_weights) - 1))],
            dtype=np.float32,
        )
        windows = [list(cut(scenes[i], word_pieces(scenes[i], network.tokenizer))) for i in missing]
        marked = in_parallel(
            lambda window: _mark(window, network, gender), [one for own in windows for one in own]
        )
        for done, (index, own) in enumerate(zip(missing, windows, strict=True)):
            progress.step("Reading scenes", done, len(missing))
            found[index] = _merged([next(marked) for _ in own])
            if file := files[index]:
                keep_if_possible(file, _adapter().dump_json(found[index]))
    return [found[index] for index in range(len(scenes))]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@cache
def _adapter() -> TypeAdapter[SceneMarks]:
    return TypeAdapter(SceneMarks)


def _load(file: Path) -> SceneMarks | None:
    with suppress(OSError, ValueError):
        return _read(file)
    return None


@memoize_each
def _read(file: Path) -> SceneMarks:
    return _adapter().validate_json(file.read_bytes())


def _merged(parts: Sequence[SceneMarks]) -> SceneMarks:
    whole = SceneMarks()
    for part in parts:
        whole.names |= part.names
        whole.nouns |= part.nouns
        whole.female |= part.female
        whole.antecedents |= part.antecedents
        whole.aliases |= part.aliases
        whole.speakers |= part.speakers
        whole.listeners |= part.listeners
        whole.statements += part.statements
    return whole


def _mark(window: Window, network: shipped.OnnxNetwork, gender: Floats) -> SceneMarks:
    # One window a run: quantised activations would otherwise depend on the rest of the batch.
    vectors, outputs = network.encoder.run(None, window.inputs())
    edges = list(accumulate(scheme.WORD_OUTPUTS.values()))[:-1]
    chances = {
        group: _sigmoid(logits) if group in ("speech", "statement", "change") else _softmax(logits)
        for group, logits in zip(scheme.WORD_OUTPUTS, np.split(outputs, edges, axis=1), strict=True)
    }
    marks, shift = SceneMarks(), window.tokens[0].index - 1
    for group, kept in (("name", marks.names), ("noun", marks.nouns)):
        for row in _rows(window, 1 - chances[group][:, -1], _LEAST_MENTION):
            kept[row + shift] = _rounded(chances[group][row, :-1])
    people = _rows(window, chances["name"][:, 0], _LEAST_MENTION)
    female = _sigmoid((vectors[people] * gender[1:]).sum(axis=1) + gender[0])
    marks.female = {row + shift: chance for row, chance in zip(people, _rounded(female), strict=True)}
    queries = list(_queries(window, chances))
    if not queries:
        return marks
    rows = np.array([row for row, _, _ in queries], dtype=np.int64)
    asked, inverse = np.unique(rows, return_inverse=True)
    pairs = window.pair_features(asked)[inverse]
    scores, classes = network.pointers.run(
        None,
        {
            "vectors": vectors,
            "rows": rows,
            "pointers": np.array([pointer for _, pointer, _ in queries], dtype=np.int64),
            "topics": np.array([scheme.topic_of(change) for _, _, change in queries], dtype=np.int64),
            "pairs": pairs,
        },
    )
    links = {
        Pointer.ANTECEDENT: marks.antecedents,
        Pointer.ALIAS: marks.aliases,
        Pointer.SPEAKER: marks.speakers,
        Pointer.LISTENER: marks.listeners,
    }
    for n, (choices, (row, pointer, change)) in enumerate(zip(_choices(scores, shift), queries, strict=True)):
        if pointer in links:
            links[pointer][row + shift] = choices
        elif pointer is Pointer.SUBJECT:
            marks.statements.append(_statement(row, shift, change, choices, chances, classes[n]))
        elif pointer is Pointer.WORDING:
            kept = _sigmoid(scores[n]) * (pairs[n, :, 1] == SAME_SENTENCE)
            words = np.flatnonzero(kept >= _LEAST_CHOICE)
            marks.statements[-1].wording = list(
                zip((words + shift).tolist(), _rounded(kept[words]), strict=True)
            )
        else:
            setattr(marks.statements[-1], pointer.name.lower(), choices)
    return marks


def _rows(window: Window, chances: Floats, least: float) -> list[int]:
    """The rows whose chance is at least `least`, except those that the previous window has marked."""
    return [row for row in np.flatnonzero(chances >= least).tolist() if row > window.context]


def _queries(window: Window, chances: dict[str, Floats]) -> Iterator[_Query]:
    """The pointer queries to run. A statement's subject query comes first, and its others follow directly."""
    pronouns = np.array([0, *(token.lower in _LINKED_PRONOUNS for token in window.tokens)], dtype=np.float32)
    for row in _rows(window, pronouns + 1 - chances["noun"][:, -1], _LEAST_MENTION):
        yield row, Pointer.ANTECEDENT, None
    people = _rows(window, chances["name"][:, 0], _LEAST_NAME_FOR_ALIAS)
    yield from ((row, Pointer.ALIAS, None) for row in people if row + 1 not in people)
    for row in _rows(window, chances["speech"][:, 0], _LEAST_MENTION):
        yield from ((row, Pointer.SPEAKER, None), (row, Pointer.LISTENER, None))
    for row in _rows(window, chances["statement"][:, 0], _LEAST_STATEMENT):
        yield from ((row, pointer, None) for pointer in (*_STATEMENT_POINTERS, Pointer.WORDING))
    for column, change in enumerate(scheme.CHANGES):
        for row in _rows(window, chances["change"][:, column], _LEAST_STATEMENT):
            yield from ((row, pointer, change) for pointer in (*_STATEMENT_POINTERS, Pointer.OTHER))


def _statement(
    row: int,
    shift: int,
    change: ChangeKind | None,
    subject: Choices,
    chances: dict[str, Floats],
    classes: Floats,
) -> Mark:
    own = chances["change"][row, scheme.CHANGES.index(change)] if change else chances["statement"][row, 0]
    stances, denied = _rounded(_softmax(classes[:-1])), _rounded(_sigmoid(classes[-1:]))[0]
    mark = Mark(row + shift, round(float(own), _DIGITS), change, subject, stances, denied)
    if change is None:
        mark.kinds, mark.leads, mark.grades = (
            _rounded(chances[group][row]) for group in ("kind", "lead", "grade")
        )
    return mark


def _choices(scores: Floats, shift: int) -> Iterator[Choices]:
    chances = _softmax(scores)
    best = np.argsort(-chances, axis=1, kind="stable")[:, :_MOST_CHOICES]
    tokens = np.where(best == 0, NO_WORD, best + shift).tolist()
    best_chances = np.take_along_axis(chances, best, axis=1).astype(float).round(_DIGITS).tolist()
    for indexes, own in zip(tokens, best_chances, strict=True):
        first, *others = zip(indexes, own, strict=True)
        yield [first, *(pair for pair in others if pair[1] >= _LEAST_CHOICE)]


def _rounded(chances: Floats) -> list[float]:
    rounded: list[float] = chances.astype(float).round(_DIGITS).tolist()
    return rounded


def _sigmoid(logits: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(logits / 2)) / 2
    return chances


def _softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return chances
