"""Time a scan of many invented entities, beside a comparison of every pair."""

import argparse
import itertools
import json
import random
import tempfile
import time
from pathlib import Path

from kg.judges.entities import scan
from kg.judges.entities.naming import likeness, parse
from kg.model.likeness import ADVISED_ABOVE, DEFAULT_THRESHOLD, EntityRecord
from kg.model.reading import Statement
from kg.model.vocabulary import EntityType

SYLLABLES = [
    start + vowel + end for start in "bdfgklmnrstvz" for vowel in "aeiou" for end in ("", "l", "n", "r")
]
TRADES = "guard smith scribe sailor healer miller hunter priest".split()
TOWNS = "Karn Orm Vell Ostrel Thane Brask".split()
PLANTED_SHARE = 0.02
BASELINE_PAIRS = 200_000


def invent(count: int, chance: random.Random) -> list[EntityRecord]:
    """Different people, whose facts are much alike."""

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=chance.randint(2, 3))).title()

    names: dict[str, None] = {}
    while len(names) < count:
        names[word() if chance.random() < 0.3 else f"{word()} {word()}"] = None
    return [
        EntityRecord(
            f"e{number}",
            EntityType.CHARACTER,
            (name,),
            entered=True,
            facts=(Statement(f"is a {chance.choice(TRADES)}"), Statement(f"lives in {chance.choice(TOWNS)}")),
            synopsis=f"Born in the year {chance.randrange(900, 999)}.",
        )
        for number, name in enumerate(names)
    ]


def double(original: EntityRecord, chance: random.Random) -> EntityRecord:
    """A second entry for the same person, under a title or with a typo."""
    name = original.names[0]
    name = f"Captain {name}" if chance.random() < 0.5 else f"{name[:-2]}{name[-1]}{name[-2]}"
    return EntityRecord(
        f"{original.id}b", original.type, (name,), True, None, original.synopsis, original.facts
    )


def seconds_for_every_pair(records: list[EntityRecord]) -> float:
    """Projected from a sample, and for the names alone."""
    names = [parse(record.names[0], is_personal=True) for record in records]
    sample = list(itertools.islice(itertools.combinations(names, 2), BASELINE_PAIRS))
    began = time.process_time()
    for one, other in sample:
        _ = likeness(one, other) or likeness(other, one)
    return (time.process_time() - began) / len(sample) * len(names) * (len(names) - 1) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=10_000)
    args = parser.parse_args()
    chance = random.Random(0)
    planted = int(args.entities * PLANTED_SHARE)
    records = invent(args.entities - planted, chance)
    records += [double(original, chance) for original in records[:planted]]
    figures: dict[str, float] = {"entities": len(records), "planted": planted}
    with tempfile.TemporaryDirectory() as folder:
        for run in ("cold", "cached"):
            began = time.process_time()
            matches = scan(records, [], threshold=DEFAULT_THRESHOLD, cache_folder=Path(folder))
            figures[f"{run}_cpu_seconds"] = round(time.process_time() - began, 1)
    wrong = [match for match in matches if match.b != f"{match.a}b"]
    figures |= {
        "every_pair_cpu_seconds": round(seconds_for_every_pair(records), 1),
        "planted_found": len(matches) - len(wrong),
        "other_candidates": len(wrong),
        "wrongly_joined": sum(match.clear or match.score > ADVISED_ABOVE for match in wrong),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
