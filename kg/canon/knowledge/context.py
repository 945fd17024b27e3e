"""The facts and beliefs that bear on a passage, for a writing assistant's prompt."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.canon.base import result_text
from kg.canon.base.terms import terms
from kg.canon.knowledge.selection import Selection, select
from kg.canon.views.facts import facts_about
from kg.canon.views.ranking import CATEGORY_WEIGHTS, importance
from kg.canon.views.search import named_in
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Context, ContextItem
from kg.model.bible import Belief, Fact, Named
from kg.model.errors import BadInputError
from kg.model.text import sentence
from kg.model.vocabulary import STATE_ATTRIBUTES

# In characters. A token of English is about four.
DEFAULT_BUDGET = 2_000
_SUBJECT_WEIGHT = 4.0
_OTHER_WEIGHT = 2.0
_TERM_WEIGHT = 3.0
# Who is where, holding what, and alive is what a new scene most often gets wrong.
_STATE_WEIGHT = 4.0
# Each further item on one entity is worth this much of the last, so that all who are named get a turn.
_REPEAT_WORTH = 0.9


class _Passage:
    def __init__(self, view_filter: ViewFilter, text: str) -> None:
        self._named = {entity.id for entity in named_in(view_filter, text)}
        self._terms = set(terms(text))

    def relevance(
        self, text: str, subject: Named | None, other: Named | None, attribute: str | None
    ) -> float:
        """Zero for a statement that has nothing to do with the passage."""
        names = terms(" ".join(named.name for named in (subject, other) if named))
        shared = len(self._terms.intersection(terms(text)).difference(names))
        score = _TERM_WEIGHT * math.sqrt(shared)
        for named, weight in ((subject, _SUBJECT_WEIGHT), (other, _OTHER_WEIGHT)):
            score += weight * (named is not None and named.id in self._named)
        return score + _STATE_WEIGHT * (attribute in STATE_ATTRIBUTES) if score else 0.0


def context(view_filter: ViewFilter, text: str, character: str | None, budget: int) -> Context:
    if budget < 1:
        raise BadInputError("The budget is a number of characters, and must be at least 1.")
    selection = select(view_filter, character) if character else None
    view_filter = selection.view_filter if selection else view_filter
    holder = view_filter.cast.named(selection.character) if selection else None
    beliefs = selection.beliefs() if selection else []
    facts = (
        _facts_known(selection, beliefs) if selection else facts_about(view_filter, view_filter.cast.entities)
    )
    ranked = _ranked(list(_items(_Passage(view_filter, text), facts, beliefs)))
    heading = f"What {f'{holder.name} knows' if holder else 'is so'} {result_text.at(view_filter.position)}:"
    kept, lines, room = [], [heading], budget - len(heading)
    for item in ranked:
        line = _prompt_line(item, holder)
        if len(line) < room:
            kept.append(item)
            lines.append(line)
            room -= len(line) + 1
    prompt = "\n".join(lines) if kept else ""
    return Context(view_filter.position, holder, tuple(kept), prompt, budget, len(ranked) - len(kept))


def _facts_known(selection: Selection, beliefs: Sequence[Belief]) -> list[Fact]:
    """Without those that a belief is about: the two side by side would tell which beliefs are right."""
    judged = {belief.fact for belief in beliefs}
    own = {fact.id for fact in facts_about(selection.view_filter, [selection.character or ""])}
    return [
        fact
        for fact in selection.facts
        if fact.id not in judged
        # Of others' whereabouts and lives they have only their beliefs, which may be out of date.
        and (fact.id in own or fact.attribute not in STATE_ATTRIBUTES)
    ]


def _items(passage: _Passage, facts: Sequence[Fact], beliefs: Sequence[Belief]) -> Iterator[ContextItem]:
    for fact in facts:
        if score := passage.relevance(fact.text, fact.entity, fact.other, fact.attribute):
            said, evidence = sentence(fact.entity.name, fact.text), next(iter(fact.evidence), None)
            yield ContextItem(fact.id, said, False, fact.entity, score + importance(fact), evidence)
    for belief in beliefs:
        if score := passage.relevance(belief.text, belief.about, belief.other, belief.attribute):
            score += CATEGORY_WEIGHTS[belief.category]
            yield ContextItem(belief.id, belief.text, True, belief.about, score, belief.evidence)


def _ranked(items: Sequence[ContextItem]) -> list[ContextItem]:
    turns: Counter[Named | None] = Counter()
    best = max((item.score for item in items), default=1.0)
    spread = []
    for item in sorted(items, key=lambda item: -item.score):
        spread.append(replace(item, score=round(item.score / best * _REPEAT_WORTH ** turns[item.entity], 3)))
        turns[item.entity] += 1
    return sorted(spread, key=lambda item: -item.score)


def _prompt_line(item: ContextItem, holder: Named | None) -> str:
    belief = f"{holder.name} believes: " if holder and item.is_belief else ""
    return f"- {belief}{item.text} [{item.evidence.position.label if item.evidence else 'the author'}]"
