"""Time shortlisting and judging with no cache: on the facts read from a book, or on made-up subjects."""

import argparse
import json
import random
import time
from collections import defaultdict
from pathlib import Path

from kg.judges.attributes import interpret
from kg.judges.facts import FactJudge
from kg.model.reading import SceneInput, Statement, Voice
from kg.model.verdicts import Certainty, Relation
from kg.model.vocabulary import Attribute

PAIRS = Path(__file__).parent / "data" / "fact_pairs_tuning.jsonl"
STATES = (Attribute.LOCATION, Attribute.HOLDER, Attribute.LIFE)


def made_up(subjects: int, facts: int) -> dict[str, list[Statement]]:
    """Each subject gets both sides of labelled pairs, so most facts have a rival. Wordings recur."""
    rows = [json.loads(line) for line in PAIRS.read_text(encoding="utf-8").splitlines()]
    drawn = random.Random(1)
    found = {}
    for subject in range(subjects):
        texts: dict[str, None] = {}
        while len(texts) < facts:
            row = drawn.choice(rows)
            place = f" in Town{drawn.randrange(facts)}" if row["a"] in texts else ""
            texts |= dict.fromkeys((row["a"] + place, row["b"] + place))
        found[str(subject)] = [interpret(text)[0] for text in texts][:facts]
    return found


def read_from(book: Path, cache: Path | None) -> dict[str, list[Statement]]:
    from kg.formats.manuscripts import read_manuscript
    from kg.reading.pipeline import read

    chapters = enumerate(read_manuscript([book]).chapters)
    scenes = [SceneInput(scene.text, n, chapter.title) for n, chapter in chapters for scene in chapter.scenes]
    reading = read(scenes, cache_folder=cache)
    found: dict[str, dict[str, Statement]] = defaultdict(dict)
    for claim in (claim for scene in reading.scenes for claim in scene.claims):
        if claim.voice is Voice.NARRATED and claim.statement.attribute not in STATES:
            found[reading.entities[claim.subject].names[0]][claim.statement.text] = claim.statement
    return {name: list(said.values()) for name, said in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--book", type=Path, help="also lists the merges and flags")
    source.add_argument("--made-up", type=int, nargs=2, metavar=("SUBJECTS", "FACTS"))
    parser.add_argument("--cache", type=Path, help="a folder that keeps parses between runs")
    args = parser.parse_args()
    subjects = read_from(args.book, args.cache) if args.book else made_up(*args.made_up)

    began, judge = time.process_time(), FactJudge()
    shortlists = zip(subjects.items(), judge.shortlist(list(subjects.values())), strict=True)
    pairs = [(name, said[a], said[b]) for (name, said), listed in shortlists for a, b in listed]
    verdicts = judge.judge([(a, b) for _, a, b in pairs])
    seconds = time.process_time() - began
    for (name, a, b), verdict in zip(pairs, verdicts, strict=True):
        if (
            args.book
            and verdict.relation != Relation.COMPATIBLE
            and verdict.certainty.reaches(Certainty.MEDIUM)
        ):
            print(f"{verdict.relation}: {name} {a.text} | {b.text} ({verdict.reason})")
    facts = sum(map(len, subjects.values()))
    print(f"{facts} facts, {len(pairs)} pairs, {judge.nli_calls} NLI calls, {seconds:.1f} s of CPU")


if __name__ == "__main__":
    main()
