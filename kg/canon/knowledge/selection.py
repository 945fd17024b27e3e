"""The part of a view that goes into an export: all of it, or what one character knows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kg.canon.base.terms import terms
from kg.canon.knowledge.account import Account, account_of
from kg.canon.knowledge.exposure import knowledge_of
from kg.canon.knowledge.segments import Segment
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Belief, Citation, Entity, Fact, Scene
from kg.model.manuscript import PARAGRAPH_BREAK
from kg.model.moments import BACKGROUND
from kg.model.text import Span, sentence, words


@dataclass(frozen=True, slots=True)
class Selection:
    # For a character, it has only the names and the merges that they know.
    view_filter: ViewFilter
    entities: list[Entity]
    facts: list[Fact]
    # The ids of the entities whose own entries may be shown. Merged ones count one by one.
    entries: set[str]
    account: Account | None = None

    @property
    def character(self) -> str | None:
        return self.account.character.id if self.account else None

    def has(self, citation: Citation) -> bool:
        return self.account is None or self.account.has(citation)

    def beliefs(self) -> list[Belief]:
        """Those that the character holds, without any quote that they do not know all of."""
        return [
            belief if belief.evidence is None or self.has(belief.evidence) else replace(belief, evidence=None)
            for belief in beliefs_of(self.view_filter, filter(None, [self.character]))
        ]

    def text_of(self, scene: Scene) -> str:
        """Without the segments that the character does not know."""
        if self.account is None:
            return scene.text
        known = (one for one in self.account.index.by_scene[scene.id] if self.account.known[one.number])
        return PARAGRAPH_BREAK.join(scene.text[start:end] for start, end in _runs(known))


def select(view_filter: ViewFilter, character: str | None) -> Selection:
    if character is not None:
        return _known_to(account_of(view_filter, character))
    entities = view_filter.cast.entities
    facts = facts_about(view_filter, entities, ended=True)
    return Selection(view_filter, list(entities.values()), facts, set(_entries(view_filter)))


def surely_knows(account: Account, fact: Fact) -> bool:
    """As `knows` has it. Its models are asked only where the character has come across the fact's words."""
    if account.source_of(fact):
        return True
    view_filter, index = account.view_filter, account.index
    said = sentence(fact.entity.name, fact.text)
    named = (name.name for name in view_filter.cast.names_in(said))
    wanted = set(terms(said)).difference(*map(terms, named))
    about = index.mentioning(view_filter.cast.ids([fact.entity.id]))
    if not np.all([account.known, about, *map(index.with_term, wanted)], axis=0).any():
        return False
    found = knowledge_of(account, said, view_filter)
    return found.knows and not found.likely


def _entries(view_filter: ViewFilter) -> dict[str, int]:
    return {row["id"]: row["told"] for row in view_filter.read("view/entries")}


def _known_to(account: Account) -> Selection:
    """The background is known to all. Any other note on someone else is for the reader."""
    character, segments = account.character.id, account.index.chosen(account.known)
    heard = f" {' '.join(word for segment in segments for word in words(segment.text))} "
    told = _entries(account.view_filter)
    shown = account.view_filter.cast.shown
    entries = {key for key, at in told.items() if at == BACKGROUND or shown(key) == character}
    private = {shown(key) for key in told.keys() - entries}
    view_filter = account.view_filter.with_names(
        lambda key, name: (
            shown(key) == character
            or (key in entries and not name.uses)
            or f" {' '.join(words(name.name))} " in heard
        )
    )
    facts = [
        # They need not know that it has stopped being so, or what else has been said of it.
        replace(
            fact,
            evidence=tuple(filter(account.has, fact.evidence)),
            until=None,
            holds=True,
            wordings=(fact.text,),
        )
        for fact in facts_about(view_filter, view_filter.cast.entities, ended=True)
        if surely_knows(account, fact)
    ]
    met = {character, *map(shown, entries), *(shown(key) for one in segments for *_, key in one.mentions)}
    met.update(shown(one.speaker) for one in segments if one.speaker)
    met.update(named.id for one in account.beliefs for named in (one.about, one.source) if named)
    met.update(named.id for fact in facts for named in (fact.entity, fact.other) if named)
    entities = [
        entity if entity.id == character else _as_known(entity, with_notes=entity.id not in private)
        for entity in view_filter.cast.entities.values()
        if entity.id in met
    ]
    return Selection(view_filter, entities, facts, entries, account)


def _as_known(entity: Entity, *, with_notes: bool) -> Entity:
    known = replace(entity, scenes=0, first_told=None)
    return known if with_notes else replace(known, note=None, properties={})


def _runs(segments: Iterator[Segment]) -> list[Span]:
    """Neighbours in one paragraph join up again."""
    spans: list[Span] = []
    before = None
    for segment in segments:
        if before and (before.number + 1, before.paragraph) == (segment.number, segment.paragraph):
            spans[-1] = (spans[-1][0], segment.end)
        else:
            spans.append((segment.start, segment.end))
        before = segment
    return spans
