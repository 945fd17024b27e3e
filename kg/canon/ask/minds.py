"""Answers about what characters know and believe."""

import re
from collections.abc import Iterable

from kg.canon.ask.asked import Asked
from kg.canon.base import result_text
from kg.canon.base.terms import terms
from kg.canon.knowledge import exposure, secrets
from kg.canon.knowledge.subject import subject_of
from kg.canon.views.beliefs import beliefs_of, ranked_beliefs
from kg.canon.views.search import named_in
from kg.canon.views.time_travel import state
from kg.model.answers import Line
from kg.model.bible import Accuracy, Belief
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES

_MOST_SECRETS = 8


def _beliefs(asked: Asked) -> list[Belief]:
    """Those of x, about y if there is one."""
    holder, *about = asked.entities

    def involved(belief: Belief) -> set[str]:
        return {
            one.id for one in (belief.about, belief.other, *named_in(asked.view_filter, belief.text)) if one
        }

    return [
        b for b in ranked_beliefs(asked.view_filter, holder.id) if all(e.id in involved(b) for e in about)
    ]


def beliefs(asked: Asked) -> Iterable[Line]:
    if found := _beliefs(asked):
        yield Line(f"What {asked.entities[0].name} believes {result_text.at(asked.view_filter.position)}", 0)
        yield from result_text.belief_lines(found)


def false_beliefs(asked: Asked) -> Iterable[Line]:
    name, at = asked.entities[0].name, result_text.at(asked.view_filter.position)
    wrong = [result_text.belief_line(b) for b in _beliefs(asked) if b.accuracy is Accuracy.FALSE]
    if not wrong:
        return [Line(f"None of {name}'s beliefs is known to be false {at}.", 0)]
    return result_text.capped(f"What {name} has wrong {at}", wrong, result_text.SHORT_LIST)


def where_believed(asked: Asked) -> Iterable[Line]:
    holder, thing = asked.entities
    for belief in beliefs_of(asked.view_filter, [holder.id]):
        if belief.about and belief.about.id == thing.id and belief.attribute in WHEREABOUTS_ATTRIBUTES:
            yield Line(f"{holder.name} believes: {belief.text}.", 0)
            yield result_text.belief_line(belief)
            if belief.accuracy is Accuracy.FALSE:
                truth = state(asked.view_filter, thing.id).whereabouts
                yield from result_text.capped("In fact", [*map(result_text.fact_line, truth)], None)


def knows(asked: Asked) -> Iterable[Line]:
    found = exposure.knows(asked.view_filter, asked.entities[0].id, asked.words["about"])
    return [*result_text.knowledge_lines(found), *(() if found.exposures else _misspelt(asked))]


def who_knows(asked: Asked) -> Iterable[Line]:
    found = exposure.who_knows(asked.view_filter, asked.words["about"])
    return [*result_text.knower_lines(found), *(() if found else _misspelt(asked))]


def _misspelt(asked: Asked) -> Iterable[Line]:
    strange = subject_of(asked.view_filter, asked.words["about"]).required
    for word in re.findall(r"\w+", asked.words["about"]):
        if strange.intersection(terms(word)) and (suggestion := asked.view_filter.cast.suggestion(word)):
            yield Line(f'Nothing is called "{word}".{suggestion}', 0)


def unknown_to(asked: Asked) -> Iterable[Line]:
    character = asked.entities[0]
    return result_text.unknown_lines(
        character.name, secrets.unknown_to(asked.view_filter, character.id, limit=_MOST_SECRETS)
    )
