"""What the network finds in one scene. It depends on the scene's text alone, so it can be cached."""

from dataclasses import dataclass, field

from kg.reading.encoder.scheme import STANCES, ChangeKind, Stance

# Stands for "no word" among a pointer's answers.
NO_WORD = -1
# A pointer's likely answers, the likeliest first: (token index, chance). There is at least one.
Choices = list[tuple[int, float]]


@dataclass(slots=True)
class Mark:
    """A possible statement or change. Each list of chances follows the order of its classes in scheme.py."""

    # The index of the statement's head token.
    anchor: int
    chance: float
    # None for a statement in the text's own words.
    change: ChangeKind | None
    subject: Choices
    stances: list[float]
    # The chance that the statement is negated.
    denied: float
    other: Choices = field(default_factory=list)
    holder: Choices = field(default_factory=list)
    source: Choices = field(default_factory=list)
    kinds: list[float] = field(default_factory=list)
    leads: list[float] = field(default_factory=list)
    grades: list[float] = field(default_factory=list)
    # The chance that each token is in the wording, in reading order. Unlikely ones are left out.
    wording: Choices = field(default_factory=list)

    def chance_of(self, *stances: Stance) -> float:
        return sum(self.stances[STANCES.index(stance)] for stance in stances)


@dataclass(slots=True)
class SceneMarks:
    """All of the network's outputs for one scene. Each dictionary is keyed by token index."""

    # The chance of each of `scheme.TYPES`, for a word that may be in a name, or may be a noun for an entity.
    names: dict[int, list[float]] = field(default_factory=dict)
    nouns: dict[int, list[float]] = field(default_factory=dict)
    # The chance that a word of a person's name is a woman's.
    female: dict[int, float] = field(default_factory=dict)
    antecedents: dict[int, Choices] = field(default_factory=dict)
    aliases: dict[int, Choices] = field(default_factory=dict)
    speakers: dict[int, Choices] = field(default_factory=dict)
    listeners: dict[int, Choices] = field(default_factory=dict)
    statements: list[Mark] = field(default_factory=list)
