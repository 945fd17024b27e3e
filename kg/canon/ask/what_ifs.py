"""Answers about what a retcon would break. The lens is the author's view of the whole story."""

import re
from collections.abc import Iterable
from dataclasses import replace

from kg.canon.ask.asked import Asked
from kg.canon.ask.positions import spelled_out
from kg.canon.base import result_text
from kg.canon.base.terms import terms
from kg.canon.knowledge.subject import subject_of
from kg.canon.retcons.preview import preview
from kg.canon.views.facts import facts_involving
from kg.canon.views.items import find_item
from kg.model.answers import Line
from kg.model.bible import Fact
from kg.model.errors import AmbiguousError
from kg.model.retcon import Retcon, RetconKind
from kg.model.text import listed, sentence

_ENOUGH_WORDS = 0.5
_MOST_CHOICES = 5


def _report(asked: Asked, retcon: Retcon) -> Iterable[Line]:
    return result_text.retcon_lines(preview(asked.view_filter, retcon))


def _positions(asked: Asked) -> list[str]:
    return [spelled_out(asked.view_filter, position) for position in asked.positions]


def _retcon(asked: Asked, kind: RetconKind, target: str) -> Retcon:
    return Retcon(kind, target, since=next(iter(_positions(asked)), None), to=asked.words.get("to"))


def cut(asked: Asked) -> Iterable[Line]:
    return _report(asked, Retcon(RetconKind.CUT_SCENE, _positions(asked)[0]))


def move(asked: Asked) -> Iterable[Line]:
    moved, beside = _positions(asked)
    retcon = Retcon(RetconKind.MOVE_SCENE, moved)
    before = asked.words["side"].lower() == "before"
    return _report(asked, replace(retcon, before=beside) if before else replace(retcon, after=beside))


def kill(asked: Asked) -> Iterable[Line]:
    return _report(asked, _retcon(asked, RetconKind.KILL, asked.entities[0].id))


def delete(asked: Asked) -> Iterable[Line]:
    return _report(asked, _retcon(asked, RetconKind.DELETE_ENTITY, asked.entities[0].id))


def change_state(asked: Asked) -> Iterable[Line]:
    if "to" in asked.words:
        state = "is " + re.sub(r"(?i)^(?:is|was|are|were) ", "", asked.words["to"])
    elif "place" in asked.words:
        state = f"is in {asked.view_filter.cast.find(asked.words['place']).name}"
    else:
        state = f"is held by {asked.view_filter.cast.find(asked.words['holder']).name}"
    return _report(asked, replace(_retcon(asked, RetconKind.CHANGE_STATE, asked.entities[0].id), to=state))


def change_fact(asked: Asked) -> Iterable[Line]:
    fact = _fact_meant(asked)
    return _report(asked, _retcon(asked, RetconKind.CHANGE_FACT, fact)) if fact else ()


def remove_fact(asked: Asked) -> Iterable[Line]:
    fact = _fact_meant(asked)
    return _report(asked, _retcon(asked, RetconKind.REMOVE_FACT, fact)) if fact else ()


def _fact_meant(asked: Asked) -> str | None:
    """By its id, or by its entities and words: "Tam's eye colour", "Ned is Jon's father"."""
    said = asked.words["fact"]
    if (item := find_item(asked.view_filter, said)) and item.label == "Fact":
        return said
    subject = subject_of(asked.view_filter, re.sub(r"(?i)\bno longer\b", "", said))
    wanted = {entity.id for entity in subject.entities}

    def share(fact: Fact) -> float:
        return subject.share_in(terms(" ".join([*fact.wordings, fact.attribute or "", fact.category])))

    facts = facts_involving(asked.view_filter, wanted, ended=True)
    facts = [fact for fact in facts if wanted <= {fact.entity.id, fact.other and fact.other.id}]
    best = max([_ENOUGH_WORDS, *map(share, facts)])
    meant = [fact for fact in facts if share(fact) == best]
    if len(meant) > 1:
        choices = (f'"{sentence(fact.entity.name, fact.text)}" ({fact.id})' for fact in meant[:_MOST_CHOICES])
        raise AmbiguousError(f'"{said}" could be {listed(choices, "or")}. Give its words or its id.')
    return meant[0].id if meant else None
