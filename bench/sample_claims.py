"""Draw claims of a book at random, with their passages, to be judged by reading."""

import argparse
import random
from collections import Counter
from pathlib import Path

from kg.formats.manuscripts import read_manuscript
from kg.model.reading import Claim, Reading, SceneInput, Voice
from kg.model.vocabulary import Category, EntityType
from kg.reading.pipeline import read

MAIN_CHARACTERS = 10


def describe(reading: Reading, claim: Claim, text: str, context: int) -> str:
    def name(key: str | None) -> str:
        return reading.entities[key].names[0] if key else "?"

    voice = "" if claim.voice is Voice.NARRATED else f" ({claim.voice} by {name(claim.by)})"
    before, quote = text[max(0, claim.start - context) : claim.start], text[claim.start : claim.end]
    passage = " ".join(f"{before}[[{quote}]]{text[claim.end : claim.end + context // 4]}".split())
    return f"{name(claim.subject)}: {claim.statement.text}{voice}\n    {passage}"


def _gist(claim: Claim) -> object:
    """Two wordings of one value count once: "has blond hair" and "has gold hair"."""
    said = claim.statement
    return (said.attribute, said.value, claim.other) if said.attribute and said.value else said.text


def facts_of_main_characters(reading: Reading) -> dict[str, int]:
    """How many different narrated facts, whereabouts aside, the most mentioned characters have."""
    mentions = Counter(
        mention.entity
        for scene in reading.scenes
        for mention in scene.mentions
        if reading.entities[mention.entity].type is EntityType.CHARACTER
    )
    facts = {
        (claim.subject, _gist(claim))
        for scene in reading.scenes
        for claim in scene.claims
        if claim.voice is Voice.NARRATED and claim.statement.category is not Category.WHEREABOUTS
    }
    counts = Counter(subject for subject, _ in facts)
    return {reading.entities[key].names[0]: counts[key] for key, _ in mentions.most_common(MAIN_CHARACTERS)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--facts", type=int, default=50, help="how many narrated facts to draw")
    parser.add_argument("--beliefs", type=int, default=30, help="how many said or believed claims to draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--context", type=int, default=240, help="characters to show before each quote")
    parser.add_argument("--cache", type=Path, help="a folder that keeps parses between runs")
    options = parser.parse_args()

    scenes = [
        SceneInput(scene.text, number, chapter.title)
        for number, chapter in enumerate(read_manuscript([options.book]).chapters)
        for scene in chapter.scenes
    ]
    reading = read(scenes, cache_folder=options.cache)
    claims = [
        (claim, scene.text)
        for scene, found in zip(scenes, reading.scenes, strict=True)
        for claim in found.claims
    ]
    for heading, narrated, size in (("Facts", True, options.facts), ("Beliefs", False, options.beliefs)):
        pool = [pair for pair in claims if (pair[0].voice is Voice.NARRATED) is narrated]
        drawn = random.Random(options.seed).sample(pool, min(size, len(pool)))
        print(f"# {heading}: {len(drawn)} of {len(pool)}")
        for number, (claim, text) in enumerate(drawn, 1):
            print(f"{number}. {describe(reading, claim, text, options.context)}")
    counts = facts_of_main_characters(reading)
    print("# Facts of the main characters:", ", ".join(f"{name} {count}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
