"""Turn the words that the network points at into the people whom those words stand for."""

from collections import defaultdict

from kg.reading.discourse.phrases import People
from kg.reading.encoder.marks import Choices

Odds = dict[str, float]


def people_pointed_at(people: People, choices: Choices) -> Odds:
    """The chances sum to less than 1 where it points at no word, or at one that is not resolved."""
    odds: Odds = defaultdict(float)
    for index, chance in choices:
        if phrase := people.within.get(index):
            for who, share in phrase.referents.items():
                odds[who] += chance * share
    return dict(odds)


def chance_of_other_noun(people: People, choices: Choices) -> float:
    """That it points at a noun that was not taken for a person, and so at nobody in the cast."""
    tokens = people.scene.parsed.tokens
    return sum(
        chance
        for index, chance in choices
        if index >= 0 and index not in people.within and tokens[index].pos == "NOUN"
    )
