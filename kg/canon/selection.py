"""The part of a view that goes into an export: all of it, or what one character has been exposed to."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from kg.canon.beliefs import beliefs_of
from kg.canon.facts import facts_about
from kg.canon.lens import Lens
from kg.model.bible import Accuracy, Citation, Entity, Fact, Scene
from kg.model.manuscript import PARAGRAPH_BREAK
from kg.model.text import Span, words


@dataclass(slots=True)
class Selection:
    entities: list[Entity] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    character: str | None = None
    # By scene: the stretches that the character was exposed to.
    exposed: dict[str, list[Span]] = field(default_factory=dict)

    def has(self, citation: Citation) -> bool:
        spans = self.exposed.get(citation.position.scene, ())
        return self.character is None or any(a <= citation.start and citation.end <= b for a, b in spans)

    def text_of(self, scene: Scene) -> str:
        return PARAGRAPH_BREAK.join(scene.text[start:end] for start, end in self.exposed.get(scene.id, ()))


def everything(lens: Lens) -> Selection:
    return Selection(list(lens.roster.entities.values()), facts_about(lens, lens.roster.entities, ended=True))


def known_to(lens: Lens, character: str) -> Selection:
    selection = Selection(character=character, exposed=defaultdict(list))
    met, heard = {character}, []
    for row in lens.read("knowledge/exposure", holders=lens.roster.ids([character])):
        passage = row["passage"]
        _extend(selection.exposed[passage["scene"]], passage)
        met.update(map(lens.roster.shown, passage["involves"]))
        heard += words(passage["quote"])
    beliefs = beliefs_of(lens, [character], ended=True)
    believed = {belief.fact for belief in beliefs if belief.accuracy is Accuracy.TRUE}
    met.update(named.id for belief in beliefs for named in (belief.about, belief.source) if named)
    for fact in facts_about(lens, lens.roster.entities, ended=True):
        evidence = tuple(filter(selection.has, fact.evidence))
        background = fact.since is None and not fact.evidence and lens.spoiler_safe
        if evidence or background or fact.id in believed:
            # They need not know that it has stopped being so.
            selection.facts.append(replace(fact, evidence=evidence, until=None, wordings=(fact.text,)))
            met.update(named.id for named in (fact.entity, fact.other) if named)
    said = f" {' '.join(heard)} "
    selection.entities = [_as_known(e, said, character) for e in lens.roster.entities.values() if e.id in met]
    return selection


def _extend(spans: list[Span], passage: dict[str, int]) -> None:
    """Passages of one paragraph join up again, so that a speech that runs across them is whole."""
    if spans and passage["start"] - spans[-1][1] < len(PARAGRAPH_BREAK):
        spans[-1] = (spans[-1][0], passage["end"])
    else:
        spans.append((passage["start"], passage["end"]))


def _as_known(entity: Entity, heard: str, character: str) -> Entity:
    """Under the names that the character has come across, or else the plainest one."""
    if entity.id == character:
        return entity
    names = [name for name in (entity.name, *entity.aliases) if f" {' '.join(words(name))} " in heard]
    name, *aliases = names or [entity.name]
    return replace(entity, name=name, aliases=tuple(aliases))
