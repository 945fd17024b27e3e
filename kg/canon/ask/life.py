"""Answers about life and death. That no death was read does not make anyone alive."""

from collections.abc import Iterable

from kg.canon.ask import trust
from kg.canon.ask.asked import Asked
from kg.canon.ask.sightings import last_appearance
from kg.canon.base import result_text
from kg.canon.views import facts, time_travel
from kg.model.answers import Line
from kg.model.bible import Claim, Fact
from kg.model.text import listed, words
from kg.model.time_travel import State
from kg.model.vocabulary import Attribute, Category, EntityType

_LONG_LIST = 40


def _told_of_life(asked: Asked) -> tuple[list[Fact], list[Claim]]:
    who = [asked.entities[0].id]
    told = facts.facts_about(asked.view_filter, who, ended=True)
    said = facts.claims_about(asked.view_filter, who)
    return [f for f in told if f.category is Category.LIFE], [c for c in said if c.category is Category.LIFE]


def is_alive(asked: Asked) -> Iterable[Line]:
    state = time_travel.state(asked.view_filter, asked.entities[0].id)
    told, claims = _told_of_life(asked)
    name, at = state.entity.name, result_text.at(asked.view_filter.position)
    if state.life_fact:
        life = "a ghost" if state.life == "ghost" else state.life
        lines = [trust.first_line(f"{name} is {life} {at}.", sure=trust.is_sure([state.life_fact]))]
    elif seen := last_appearance(asked.view_filter, state.entity.id, in_person=True):
        scene, quote = seen
        doubt = "Only what is said tells of a death" if claims else "No death was read"
        lines = [Line(f"{name} is likely alive, and was last seen in {scene.position.label}. {doubt}.", 0)]
        lines += [Line("", 1, quote)] * bool(quote)
    else:
        lines = [Line(f"{trust.NO_ANSWER}: no end of {name} was read, nor a scene with {name} present.", 0)]
    return trust.with_claims([*lines, *map(result_text.fact_line, told)], claims)


def death(asked: Asked) -> Iterable[Line]:
    """The graph has the chapter of a death. Its cause, place and date are in the text."""
    told, claims = _told_of_life(asked)
    ends = [fact for fact in told if not fact.negated and fact.value != "alive"]
    if not ends:
        return trust.with_claims([Line(f"{trust.NO_SIGN} of {asked.entities[0].name}'s death.", 0)], claims)
    since = f", in {ends[0].since.label}" if ends[0].since else ""
    if all(fact.entered for fact in ends):
        opening = f"{trust.stated(ends)}{since}."
    elif {"when", "chapter"}.intersection(words(asked.words["question"])):
        opening = f"{trust.LIKELY}: {trust.stated(ends)}{since}."
    else:
        opening = f"{trust.NO_ANSWER}, beyond this: {trust.stated(ends)}{since}."
    return trust.with_claims([Line(opening, 0), *map(result_text.fact_line, ends)], claims)


def killer(asked: Asked) -> Iterable[Line]:
    told, claims = _told_of_life(asked)
    killings = [fact for fact in told if fact.attribute == Attribute.KILLER]
    lines = trust.fact_answer(asked.view_filter, killings)
    return trust.with_claims(lines, [claim for claim in claims if "by" in words(claim.text)])


def _characters(asked: Asked, *lives: str) -> list[State]:
    states = time_travel.world(asked.view_filter).states
    return [state for state in states if state.entity.type is EntityType.CHARACTER and state.life in lives]


def living(asked: Asked) -> Iterable[Line]:
    lines = [
        result_text.fact_line(state.life_fact)
        if state.life_fact
        else Line(state.entity.name, item=state.entity.id)
        for state in _characters(asked, "alive", "returned")
    ]
    heading = f"Likely alive {result_text.at(asked.view_filter.position)}: they appear, and no death was read"
    return result_text.capped(heading, lines, _LONG_LIST)


def _deaths(asked: Asked) -> list[Fact]:
    return [state.life_fact for state in _characters(asked, "dead", "ghost") if state.life_fact]


def dead(asked: Asked) -> Iterable[Line]:
    return _death_list(_deaths(asked), result_text.at(asked.view_filter.position))


def dying(asked: Asked) -> Iterable[Line]:
    """ "Who dies in chapter 3?" is about that chapter alone."""
    if not asked.scenes:
        return dead(asked)
    here = {scene.position for scene in asked.scenes}
    return _death_list([f for f in _deaths(asked) if f.since in here], f"in {asked.scenes[0].position.label}")


def _death_list(deaths: list[Fact], when: str) -> Iterable[Line]:
    if not deaths:
        return [Line(f"{trust.NO_SIGN} of a death {when}.", 0)]
    names = listed(fact.entity.name for fact in deaths[:_LONG_LIST])
    heading = trust.first_line(f"Dead {when}: {names}.", sure=trust.is_sure(deaths))
    return result_text.capped(heading.text, [*map(result_text.fact_line, deaths)], _LONG_LIST)
