"""Draw automatic fact merges from manuscripts, with their quotes, to be judged by reading.

It needs no database. Statements with the same wording are one fact already, and are not drawn.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from kg.canon.base.drafts import Draft, next_draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.bible import derive
from kg.formats.manuscripts import read_manuscript
from kg.graph import nodes
from kg.model.merging import CandidateKind, Status
from kg.model.progress import SILENT


def merges(file: Path, cache: Path) -> list[str]:
    draft = next_draft("book", read_manuscript([file]).chapters, Draft(), [])
    bible = derive(StoryInputs({"book": draft}), cache, SILENT)
    print(f"{file}: {bible.facts.before} facts by wording, {bible.facts.after} by meaning", file=sys.stderr)
    names = {row.values["id"]: row.values["name"] for row in bible.rows if issubclass(row.node, nodes.Entity)}
    evidence = [row.values for row in bible.rows if row.node is nodes.Evidence]
    quotes = {(one["fact"], one["text"]): " ".join(one["quote"].split()) for one in evidence}
    return [
        f"({file.stem}) **{names[pair['subject']]}**"
        + "".join(f"\n    - {side}\n      > {quotes[pair['facts'][0], side]}" for side in pair["sides"])
        for pair in (row.values for row in bible.rows if row.node is nodes.MergeCandidate)
        if (pair["kind"], pair["status"]) == (CandidateKind.FACT, Status.MERGED)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="each is one book")
    parser.add_argument("--sample", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the readings for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        found = [one for file in args.files for one in merges(file, Path(args.cache or scratch, file.stem))]
    drawn = random.Random(args.seed).sample(found, min(args.sample, len(found)))
    print(f"{len(drawn)} of {len(found)} merges in {len(args.files)} books, seed {args.seed}.\n")
    for number, merge in enumerate(drawn, 1):
        print(f"{number}. {merge}\n")


if __name__ == "__main__":
    main()
