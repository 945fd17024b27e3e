"""Score merges and conflict flags on labelled pairs of facts, with no database."""

import argparse
import json
from collections import Counter
from pathlib import Path

from kg.judges.attributes import interpret
from kg.judges.facts import FactJudge
from kg.model.verdicts import Certainty, Relation


def score(file: Path, *, show_misses: bool) -> dict[str, float]:
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    pairs = [(interpret(row["a"])[0], interpret(row["b"])[0]) for row in rows]
    judge = FactJudge()
    listed = [index for index, found in enumerate(judge.shortlist(pairs)) if found]
    verdicts = dict(zip(listed, judge.judge([pairs[index] for index in listed]), strict=True))
    tally: Counter[tuple[str, str]] = Counter()
    for index, row in enumerate(rows):
        verdict = verdicts.get(index)
        acted_on = verdict and verdict.certainty.reaches(Certainty.MEDIUM)
        got = verdict.relation if verdict and acted_on else Relation.COMPATIBLE
        tally[row["label"], got] += 1
        if show_misses and got != row["label"]:
            why = verdict.reason if verdict else "not shortlisted"
            print(f"{row['label']} taken as {got} ({why}): {row['a']} | {row['b']}")

    def share(relation: Relation, axis: int) -> float:
        total = sum(count for key, count in tally.items() if key[axis] == relation)
        return round(tally[relation, relation] / max(total, 1), 3)

    return {
        "pairs": len(rows),
        "merge_p": share(Relation.EQUIVALENT, 1),
        "merge_r": share(Relation.EQUIVALENT, 0),
        "flag_p": share(Relation.CONTRADICTORY, 1),
        "flag_r": share(Relation.CONTRADICTORY, 0),
        "contradictions_merged": tally[Relation.CONTRADICTORY, Relation.EQUIVALENT],
        "nli_calls": judge.nli_calls,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="one {a, b, label} a line")
    parser.add_argument("--misses", action="store_true", help="list the wrong verdicts")
    args = parser.parse_args()
    for file in args.files:
        print(file.name, json.dumps(score(file, show_misses=args.misses)))


if __name__ == "__main__":
    main()
