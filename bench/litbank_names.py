"""Score proper names, with their types, against LitBank's annotations.

A found name matches an annotated one if they overlap and end on the same word, since LitBank's spans
take in articles and adjectives ("the argumentative Mr. Ash"). Each is matched at most once. Lower-case
things, events and lore are left out: LitBank has no proper names of those kinds.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from kg.model.reading import MentionKind, Reading, SceneInput
from kg.reading.pipeline import read

TYPES = {
    "PER": "character",
    "GPE": "location",
    "LOC": "location",
    "FAC": "location",
    "ORG": "faction",
    "VEH": "item",
}

Span = tuple[int, int, str]


def proper_names(reading: Reading, text: str) -> list[Span]:
    return [
        (mention.start, mention.end, kind)
        for mention in reading.scenes[0].mentions
        if mention.kind is MentionKind.NAME
        and (kind := reading.entities[mention.entity].type.value) in TYPES.values()
        and text[mention.start : mention.end].split()[-1][0].isupper()
    ]


def score(excerpt: dict[str, Any], cache: Path | None, *, show_errors: bool) -> Counter[str]:
    text = excerpt["text"]
    found = proper_names(read([SceneInput(text)], cache_folder=cache), text)
    gold = [(mention["start"], mention["end"], TYPES[mention["type"]]) for mention in excerpt["mentions"]]
    tally = Counter(found=len(found), gold=len(gold), exact=len(set(found) & set(gold)))
    errors = []
    for start, end, kind in found:
        matches = [span for span in gold if span[2] == kind and span[0] < end and 0 <= span[1] - end <= 1]
        if matches:
            gold.remove(max(matches))
            tally["right"] += 1
        else:
            errors.append(f"+{text[start:end]}/{kind}")
    errors += [f"-{text[start:end]}/{kind}" for start, end, kind in gold]
    if show_errors:
        print(excerpt["id"], *(f"{' '.join(error.split())} x{n};" for error, n in Counter(errors).items()))
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("excerpts", type=Path, help="LitBank's excerpts.jsonl")
    parser.add_argument("--cache", type=Path, help="a folder to keep parses in")
    parser.add_argument("--half", choices=["even", "odd"], help="score every other excerpt, counting from 0")
    parser.add_argument("--errors", action="store_true", help="list the wrong (+) and missed (-) names")
    args = parser.parse_args()
    lines = args.excerpts.read_text(encoding="utf-8").splitlines()
    if args.half:
        lines = lines[args.half == "odd" :: 2]
    tally: Counter[str] = Counter()
    for line in lines:
        tally.update(score(json.loads(line), args.cache, show_errors=args.errors))
    both = tally["found"] + tally["gold"]
    figures = {
        "precision": tally["right"] / tally["found"],
        "recall": tally["right"] / tally["gold"],
        "f1": 2 * tally["right"] / both,
        "f1_exact_spans": 2 * tally["exact"] / both,
    }
    print(json.dumps({"excerpts": len(lines), **{name: round(value, 3) for name, value in figures.items()}}))


if __name__ == "__main__":
    main()
