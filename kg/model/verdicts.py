"""What a judge says of two facts about one subject."""

from dataclasses import dataclass
from enum import StrEnum


class Relation(StrEnum):
    EQUIVALENT = "equivalent"
    CONTRADICTORY = "contradictory"
    COMPATIBLE = "compatible"


class Certainty(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"

    def reaches(self, least: "Certainty") -> bool:
        ranking = list(Certainty)
        return ranking.index(self) <= ranking.index(least)


@dataclass(frozen=True, slots=True)
class Verdict:
    relation: Relation
    certainty: Certainty
    # One short phrase in a writer's words: "eye colour differs".
    reason: str
    # False where the pair is left open, so that a language model may be asked.
    settled: bool = True
