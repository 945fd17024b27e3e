"""A scene with all that the bible has on it: names, speakers, what it establishes and what rests on it."""

from collections.abc import Iterator
from dataclasses import dataclass

from kg.canon.views.dependencies import dependencies_of, dependency
from kg.canon.views.facts import facts_about
from kg.canon.views.ranking import ranked
from kg.canon.views.scenes import scenes, speech
from kg.canon.views.view_filter import ViewFilter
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


def scene_notes(view_filter: ViewFilter, scene_id: str) -> SceneNotes:
    found = scenes(view_filter, [scene_id])
    if not found:
        raise NotFoundError("The story has no such scene up to here.")
    [scene] = found
    facts = facts_about(view_filter, (named.id for named in (*scene.present, *scene.mentioned)), ended=True)
    new = ranked(fact for fact in facts if fact.evidence and fact.evidence[0].position.scene == scene_id)
    later = view_filter.read("view/dependants", scene=scene_id, facts=[fact.id for fact in new])
    return SceneNotes(
        scene,
        tuple(sorted(_names(view_filter, scene), key=lambda name: name.start)),
        tuple(speech(view_filter, [scene_id])),
        tuple(new),
        tuple(dependencies_of(view_filter, [scene_id])),
        tuple(
            dependency(view_filter, row["dependency"])
            for row in later
            if not view_filter.spoiler_safe or row["dependency"]["origin"] != Origin.AUTHOR
        ),
    )


def _names(view_filter: ViewFilter, scene: Scene) -> Iterator[NameSpan]:
    """Mentions that use a word of one of the entity's names, which leaves out pronouns."""
    for row in view_filter.read("view/name_spans", scene=scene.id):
        if named := view_filter.cast.named(row["entity"]):
            entity = view_filter.cast.entities[named.id]
            known = {word for name in (entity.name, *entity.aliases) for word in name_key(name).split()}
            for start, end in zip(row["starts"] or (), row["ends"] or (), strict=True):
                if known.intersection(name_key(scene.text[start:end]).split()):
                    yield NameSpan(start, end, named)
