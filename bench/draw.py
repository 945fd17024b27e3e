"""Draw facts, excerpts and the leads' first facts from imported stories, to be judged by reading.

Each story gives an equal share. training/JUDGING.md says how to judge.
"""

import argparse
import random
from collections.abc import Iterator
from typing import Any

import kg

LEADS, FIRST_FACTS = 5, 10
BEFORE, AFTER = 700, 200  # characters


def passage(texts: dict[str, str], evidence: dict[str, Any]) -> str:
    before, quote, after = texts[evidence["scene"]].partition(evidence["quote"])
    return " ".join(f"{before[-BEFORE:]}[[{quote}]]{after[:AFTER]}".split())


def items(view: kg.View, facts: int, excerpts: int, draw: random.Random) -> Iterator[tuple[str, str]]:
    story = view.export()
    texts = {scene["id"]: scene["text"] for chapter in story["chapters"] for scene in chapter["scenes"]}
    names = {one["id"]: " / ".join([one["name"], *one["aliases"][:3]]) for one in story["entities"]}
    by_id = {fact["id"]: fact for fact in story["facts"]}

    def described(fact: dict[str, Any]) -> str:
        return f"{names[fact['entity']]}: {fact['text']}\n    {passage(texts, fact['evidence'][0])}"

    for fact in draw.sample(story["facts"], facts):
        yield "fact", described(fact)
    for excerpt in draw.sample(story["excerpts"], excerpts):
        yield "excerpt", f"{names[excerpt['entity']]}\n    {passage(texts, excerpt)}"
    for lead in view.entities(kg.EntityType.CHARACTER)[:LEADS]:
        for first in view.profile(lead.id).facts[:FIRST_FACTS]:
            yield "lead", described(by_id[first.id])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="+")
    parser.add_argument("--facts", type=int, default=200)
    parser.add_argument("--excerpts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    draw, count = random.Random(options.seed), len(options.stories)
    with kg.Library() as library:
        for name in options.stories:
            view = library.story(name).view(spoiler_safe=False)
            drawn = items(view, options.facts // count, options.excerpts // count, draw)
            for number, (kind, text) in enumerate(drawn, 1):
                print(f"{name}-{number} {kind}. {text}")


if __name__ == "__main__":
    main()
