"""Draw facts, excerpts and the leads' first facts from imported stories, to be judged by reading.

Facts and excerpts are drawn from all the stories together. training/JUDGING.md says how to judge.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import kg

LEADS, FIRST_FACTS = 5, 10
BEFORE, AFTER = 700, 200  # characters


def passage(texts: dict[str, str], evidence: dict[str, Any]) -> str:
    before, quote, after = texts[evidence["scene"]].partition(evidence["quote"])
    return " ".join(f"{before[-BEFORE:]}[[{quote}]]{after[:AFTER]}".split())


def items(view: kg.View) -> Iterator[tuple[str, str]]:
    """Each item's kind, and its text with its passage."""
    story = view.export()
    texts = {scene["id"]: scene["text"] for chapter in story["chapters"] for scene in chapter["scenes"]}
    names = {one["id"]: " / ".join([one["name"], *one["aliases"][:3]]) for one in story["entities"]}
    by_id = {fact["id"]: fact for fact in story["facts"]}

    def described(fact: dict[str, Any]) -> str:
        return f"{names[fact['entity']]}: {fact['text']}\n    {passage(texts, fact['evidence'][0])}"

    for fact in story["facts"]:
        yield "fact", described(fact)
    for excerpt in story["excerpts"]:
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
    pools = defaultdict(list)
    with kg.Library() as library:
        for name in options.stories:
            for kind, text in items(library.story(name).view(spoiler_safe=False)):
                pools[kind].append(f"({name}) {text}")
    draw = random.Random(options.seed)
    for kind, count in (("fact", options.facts), ("excerpt", options.excerpts), ("lead", len(pools["lead"]))):
        drawn = sorted(draw.sample(range(len(pools[kind])), min(count, len(pools[kind]))))
        for number, index in enumerate(drawn, 1):
            print(f"{kind}-{number}. {pools[kind][index]}")


if __name__ == "__main__":
    main()
