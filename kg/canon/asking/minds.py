"""Answers about what characters know and believe."""

import re
from collections.abc import Iterable

from kg.canon import exposure, exposure_secrets, prose
from kg.canon.asking.asked import Asked
from kg.canon.beliefs import beliefs_of, ranked_beliefs
from kg.canon.exposure_subject import subject_of
from kg.canon.search import named_in
from kg.canon.terms import terms
from kg.canon.time_travel import state
from kg.model.answers import Line
from kg.model.bible import Accuracy, Belief
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES

_MOST_SECRETS = 8


def _beliefs(asked: Asked) -> list[Belief]:
    """Those of x, about y if there is one."""
    holder, *about = asked.entities

    def involved(belief: Belief) -> set[str]:
        return {one.id for one in (belief.about, belief.other, *named_in(asked.lens, belief.text)) if one}

    return [b for b in ranked_beliefs(asked.lens, holder.id) if all(e.id in involved(b) for e in about)]


def beliefs(asked: Asked) -> Iterable[Line]:
    if found := _beliefs(asked):
        yield Line(f"What {asked.entities[0].name} believes {prose.at(asked.lens.position)}", 0)
        yield from prose.belief_lines(found)


def false_beliefs(asked: Asked) -> Iterable[Line]:
    name, at = asked.entities[0].name, prose.at(asked.lens.position)
    wrong = [prose.belief_line(b) for b in _beliefs(asked) if b.accuracy is Accuracy.FALSE]
    if not wrong:
        return [Line(f"None of {name}'s beliefs is known to be false {at}.", 0)]
    return prose.capped(f"What {name} has wrong {at}", wrong, prose.SHORT_LIST)


def where_believed(asked: Asked) -> Iterable[Line]:
    holder, thing = asked.entities
    for belief in beliefs_of(asked.lens, [holder.id]):
        if belief.about and belief.about.id == thing.id and belief.attribute in WHEREABOUTS_ATTRIBUTES:
            yield Line(f"{holder.name} believes: {belief.text}.", 0)
            yield prose.belief_line(belief)
            if belief.accuracy is Accuracy.FALSE:
                truth = state(asked.lens, thing.id).whereabouts
                yield from prose.capped("In fact", [*map(prose.fact_line, truth)], None)


def knows(asked: Asked) -> Iterable[Line]:
    found = exposure.knows(asked.lens, asked.entities[0].id, asked.words["about"])
    return [*prose.knowledge_lines(found), *(() if found.exposures else _misspelt(asked))]


def who_knows(asked: Asked) -> Iterable[Line]:
    found = exposure.who_knows(asked.lens, asked.words["about"])
    return [*prose.knower_lines(found), *(() if found else _misspelt(asked))]


def _misspelt(asked: Asked) -> Iterable[Line]:
    strange = subject_of(asked.lens, asked.words["about"]).required
    for word in re.findall(r"\w+", asked.words["about"]):
        if strange.intersection(terms(word)) and (suggestion := asked.lens.roster.suggestion(word)):
            yield Line(f'Nothing is called "{word}".{suggestion}', 0)


def unknown_to(asked: Asked) -> Iterable[Line]:
    character = asked.entities[0]
    return prose.unknown_lines(
        character.name, exposure_secrets.unknown_to(asked.lens, character.id, limit=_MOST_SECRETS)
    )
