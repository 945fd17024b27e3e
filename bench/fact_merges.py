"""How many fewer facts imported stories have than after exact matching, with a sample of the merges.

usage: fact_merges.py STORY... [--sample N] [--seed N]
"""

import argparse
import random

import kg
from kg.model.merging import CandidateKind, Status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stories", nargs="+")
    parser.add_argument("--sample", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    merges = []
    with kg.Library() as library:
        for name in args.stories:
            story = library.story(name)
            tally = story.scan().facts
            fewer = 1 - tally.after / max(tally.before, 1)
            print(f"{name}: {tally.before} facts by wording, {tally.after} by meaning ({fewer:.1%} fewer)")
            merges += story.candidates(Status.MERGED, CandidateKind.FACT)
    for merge in random.Random(args.seed).sample(merges, min(args.sample, len(merges))):
        print(f"{merge.subject and merge.subject.name}: {merge.a.name} = {merge.b.name} ({merge.certainty})")


if __name__ == "__main__":
    main()
