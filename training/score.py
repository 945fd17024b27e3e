"""Score the network's marks against the labels of passages that it was not trained on."""

import argparse
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kg.reading.encoder import scheme, shipped
from kg.reading.encoder.marking import mark_scenes
from kg.reading.encoder.marks import NO_WORD, Choices, SceneMarks
from kg.reading.encoder.scheme import Pointer
from training.examples import NO_TYPE, PointerQuery, TrainingExample, load_examples
from training.sheets import sheet_names

HELD_OUT_BOOKS = ("the-secret-garden", "the-circular-staircase", "the-prisoner-of-zenda")
# Each modern passage is from a different imagined book. One in this many is held out, as are all of
# the sheets modern-focus-J, whose passages have these names.
_MODERN_SHARE = 25
_HELD_OUT_MODERN = ("j1-", "j2-", "j3-", "j4-", "j5-")
_LIKELY = 0.4


def is_held_out(example: TrainingExample) -> bool:
    return is_held_out_name(example.passage.name)


def is_held_out_name(passage: str) -> bool:
    book, numbered, _ = passage.partition(".")
    if numbered:
        return book in HELD_OUT_BOOKS
    return book.startswith(_HELD_OUT_MODERN) or zlib.crc32(book.encode()) % _MODERN_SHARE == 0


def report(examples: Sequence[TrainingExample], weights: Path) -> None:
    tally: Counter[tuple[str, str]] = Counter()
    for example, marks in zip(
        examples, mark_scenes([e.parsed for e in examples], weights=weights), strict=True
    ):
        for what, (true, found) in _sets(example, marks).items():
            tally.update(
                {(what, "true"): len(true), (what, "found"): len(found), (what, "right"): len(true & found)}
            )
    print(f"{len(examples)} passages, {sum(len(e.passage.text.split()) for e in examples):,} words")
    for what in dict.fromkeys(what for what, _ in tally):
        true, found, right = (tally[what, count] for count in ("true", "found", "right"))
        shares = right / max(found, 1), right / max(true, 1), 2 * right / max(true + found, 1)
        print(f"{what:12} {true:5} labelled; precision, recall and F:", *(f"{share:.2f}" for share in shares))


def _sets(example: TrainingExample, marks: SceneMarks) -> dict[str, tuple[set[object], set[object]]]:
    """What the labels hold and what the network finds, for each thing that is scored."""
    tokens = example.parsed.tokens

    def who(choices: Choices) -> object:
        votes: Counter[object] = Counter()
        for index, chance in choices:
            votes[example.entity.get(index, index)] += chance  # type: ignore[assignment]
        return max(votes, key=votes.__getitem__, default=NO_WORD)

    def answer(query: PointerQuery) -> object:
        return who([(index, 1) for index in query.targets])

    def asked(pointer: Pointer) -> list[PointerQuery]:
        return [query for query in example.queries if query.pointer is pointer and query.targets]

    found: dict[str, tuple[set[object], set[object]]] = {
        "names": (
            {(index, kind) for index, kind in enumerate(example.words["name"]) if kind != NO_TYPE},
            {(index, np.argmax(types)) for index, types in marks.names.items() if sum(types) > 0.5},
        )
    }
    personal = [
        query for query in asked(Pointer.ANTECEDENT) if tokens[query.token].lower.startswith(("h", "she"))
    ]
    for what, queries, links in (
        ("he and she", [query for query in personal if tokens[query.token].pos == "PRON"], marks.antecedents),
        (
            "nouns",
            [query for query in asked(Pointer.ANTECEDENT) if tokens[query.token].pos != "PRON"],
            marks.antecedents,
        ),
        ("speakers", asked(Pointer.SPEAKER), marks.speakers),
    ):
        answers = {(query.token, who(links.get(query.token, []))) for query in queries}
        found[what] = (
            {(q.token, answer(q)) for q in queries},
            {pair for pair in answers if pair[1] != NO_WORD},
        )
    likely = [mark for mark in marks.statements if mark.chance >= _LIKELY]
    for change in (None, *scheme.CHANGES):
        found[change or "statements"] = (
            {
                (tokens[q.token].sentence.start, answer(q))
                for q in asked(Pointer.SUBJECT)
                if q.change is change
            },
            {(tokens[m.anchor].sentence.start, who(m.subject)) for m in likely if m.change is change},
        )
    wordings = {
        query.token: frozenset(query.targets) for query in asked(Pointer.WORDING) if query.weight == 1
    }
    shared = [mark for mark in likely if mark.change is None and mark.anchor in wordings]
    found["same wording"] = (
        {wordings[mark.anchor] for mark in shared},
        {
            frozenset(i for i, chance in mark.wording if chance > 0.5 and tokens[i].text[-1].isalnum())
            for mark in shared
        },
    )
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, nargs="?", default=shipped.FOLDER)
    report(list(filter(is_held_out, load_examples(sheet_names()))), parser.parse_args().weights)
