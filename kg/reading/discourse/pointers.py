"""Turn the words that the network points at into the people whom those words stand for."""

from collections import defaultdict

from kg.reading.discourse.phrases import ScenePeople
from kg.reading.encoder.marks import Choices

Chances = dict[str, float]


def people_pointed_at(people: ScenePeople, choices: Choices) -> Chances:
    """Each person's chance. They sum to less than 1 if the pointer may mean no word, or an unresolved one."""
    chances: Chances = defaultdict(float)
    for index, chance in choices:
        if phrase := people.within.get(index):
            for who, share in phrase.referents.items():
                chances[who] += chance * share
    return dict(chances)


def chance_of_other_noun(people: ScenePeople, choices: Choices) -> float:
    """The chance that it points at a noun that is not a person's phrase, and so at no character."""
    tokens = people.scene.parsed.tokens
    return sum(
        chance
        for index, chance in choices
        if index >= 0 and index not in people.within and tokens[index].pos == "NOUN"
    )
