"""A scene with all that the bible has on it: names, speakers, what it establishes and what rests on it."""

from collections.abc import Iterator
from dataclasses import dataclass

from kg.canon.dependencies import dependencies_of, dependency
from kg.canon.facts import facts_about
from kg.canon.lens import Lens
from kg.canon.ranking import ranked
from kg.canon.scenes import scenes, speech
from kg.model.bible import Dependency, Fact, Named, Scene, Speech
from kg.model.errors import NotFoundError
from kg.model.text import name_key
from kg.model.vocabulary import Origin


@dataclass(frozen=True, slots=True)
class NameSpan:
    # In code points of the scene's text, end exclusive.
    start: int
    end: int
    entity: Named


@dataclass(frozen=True, slots=True)
class SceneNotes:
    scene: Scene
    names: tuple[NameSpan, ...]
    speech: tuple[Speech, ...]
    # The facts that are first told here, the weightiest first.
    establishes: tuple[Fact, ...]
    needs: tuple[Dependency, ...]
    # What later scenes in the view take from this one.
    dependants: tuple[Dependency, ...]


def scene_notes(lens: Lens, scene_id: str) -> SceneNotes:
    found = scenes(lens, [scene_id])
    if not found:
        raise NotFoundError("The story has no such scene up to here.")
    [scene] = found
    facts = facts_about(lens, (named.id for named in (*scene.present, *scene.mentioned)), ended=True)
    new = ranked(fact for fact in facts if fact.evidence and fact.evidence[0].position.scene == scene_id)
    later = lens.read("view/dependants", scene=scene_id, facts=[fact.id for fact in new])
    return SceneNotes(
        scene,
        tuple(sorted(_names(lens, scene), key=lambda name: name.start)),
        tuple(speech(lens, [scene_id])),
        tuple(new),
        tuple(dependencies_of(lens, [scene_id])),
        tuple(
            dependency(lens, row["dependency"])
            for row in later
            if not lens.spoiler_safe or row["dependency"]["origin"] != Origin.AUTHOR
        ),
    )


def _names(lens: Lens, scene: Scene) -> Iterator[NameSpan]:
    """Mentions that use a word of one of the entity's names, which leaves out pronouns."""
    for row in lens.read("view/name_spans", scene=scene.id):
        if named := lens.roster.named(row["entity"]):
            entity = lens.roster.entities[named.id]
            known = {word for name in (entity.name, *entity.aliases) for word in name_key(name).split()}
            for start, end in zip(row["starts"] or (), row["ends"] or (), strict=True):
                if known.intersection(name_key(scene.text[start:end]).split()):
                    yield NameSpan(start, end, named)
