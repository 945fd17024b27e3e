"""The part of a view that goes into an export: all of it, or what one character has been exposed to."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Accuracy, Citation, Entity, Fact, Scene
from kg.model.manuscript import PARAGRAPH_BREAK
from kg.model.moments import BACKGROUND
from kg.model.text import Span, words


@dataclass(slots=True)
class Selection:
    entities: list[Entity] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    # The ids of the entities whose own entries may be shown. Merged ones count one by one.
    entries: set[str] = field(default_factory=set)
    character: str | None = None
    # By scene: the stretches that the character was exposed to.
    exposed: dict[str, list[Span]] = field(default_factory=dict)

    def has(self, citation: Citation) -> bool:
        spans = self.exposed.get(citation.position.scene, ())
        return self.character is None or any(a <= citation.start and citation.end <= b for a, b in spans)

    def text_of(self, scene: Scene) -> str:
        return PARAGRAPH_BREAK.join(scene.text[start:end] for start, end in self.exposed.get(scene.id, ()))


def select(view_filter: ViewFilter, character: str | None) -> Selection:
    if character is not None:
        return known_to(view_filter, view_filter.cast.find(character).id)
    entities = view_filter.cast.entities
    return Selection(
        list(entities.values()), facts_about(view_filter, entities, ended=True), set(_entries(view_filter))
    )


def _entries(view_filter: ViewFilter) -> dict[str, int]:
    return {row["id"]: row["told"] for row in view_filter.read("view/entries")}


def known_to(view_filter: ViewFilter, character: str) -> Selection:
    """The background is known to all. Any other note on someone else is for the reader."""
    told = _entries(view_filter)
    shown = view_filter.cast.shown
    entries = {key for key, at in told.items() if at == BACKGROUND or shown(key) == character}
    private = {shown(key) for key in told.keys() - entries}
    selection = Selection(entries=entries, character=character, exposed=defaultdict(list))
    met, heard = {character, *map(shown, entries)}, []
    for row in view_filter.read("knowledge/exposure", holders=view_filter.cast.ids([character])):
        passage = row["passage"]
        _extend(selection.exposed[passage["scene"]], passage)
        met.update(map(view_filter.cast.shown, passage["involves"]))
        heard += words(passage["quote"])
    beliefs = beliefs_of(view_filter, [character], ended=True)
    believed = {belief.fact for belief in beliefs if belief.accuracy is Accuracy.TRUE}
    met.update(named.id for belief in beliefs for named in (belief.about, belief.source) if named)
    for fact in facts_about(view_filter, view_filter.cast.entities, ended=True):
        evidence = tuple(filter(selection.has, fact.evidence))
        background = fact.since is None and not fact.evidence and view_filter.spoiler_safe
        if evidence or background or fact.id in believed:
            # They need not know that it has stopped being so.
            known = replace(fact, evidence=evidence, until=None, holds=True, wordings=(fact.text,))
            selection.facts.append(known)
            met.update(named.id for named in (fact.entity, fact.other) if named)
    said = f" {' '.join(heard)} "
    in_background = {shown(key) for key in entries} - private
    for entity in view_filter.cast.entities.values():
        if entity.id == character or (entity.id in in_background and not entity.mentions):
            selection.entities.append(entity)
        elif entity.id in met:
            selection.entities.append(_as_known(entity, said, with_notes=entity.id not in private))
    return selection


def _extend(spans: list[Span], passage: dict[str, int]) -> None:
    """Passages of one paragraph join up again, so that a speech that runs across them is whole."""
    if spans and passage["start"] - spans[-1][1] < len(PARAGRAPH_BREAK):
        spans[-1] = (spans[-1][0], passage["end"])
    else:
        spans.append((passage["start"], passage["end"]))


def _as_known(entity: Entity, heard: str, *, with_notes: bool) -> Entity:
    """Under the names that the character has come across, or else the plainest one."""
    names = [name for name in (entity.name, *entity.aliases) if f" {' '.join(words(name))} " in heard]
    name, *aliases = names or [entity.name]
    known = replace(entity, name=name, aliases=tuple(aliases), scenes=0, first_told=None)
    return known if with_notes else replace(known, note=None, properties={})
