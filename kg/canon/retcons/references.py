"""Find the sentences that rely on what some scenes tell first, for when those are cut or come later."""

from collections.abc import Iterator, Sequence

from kg.canon.base.outline import OutlineScene
from kg.canon.retcons.back_references import by_fact, by_passage, by_shared_nouns
from kg.canon.retcons.found_lines import FoundLine
from kg.canon.retcons.sentence_index import SentenceIndex
from kg.canon.views.view_filter import ViewFilter
from kg.model.moments import moment
from kg.model.retcon import LineKind
from kg.model.vocabulary import EntityType

# A place or a thing with fewer mentions than this needs no introduction.
_MENTIONS_TO_INTRODUCE = 3


def relying_on(
    view_filter: ViewFilter, sources: Sequence[OutlineScene], later: Sequence[OutlineScene], *, moved: bool
) -> list[FoundLine]:
    """Once a scene is cut, one new introduction will do. Once it is moved, each scene before it needs one."""
    if not (sources and later):
        return []
    return [
        *_introductions(view_filter, sources, later, each_scene=moved),
        *by_shared_nouns(view_filter, sources, later),
        *by_passage(view_filter, sources, later),
        *by_fact(view_filter, sources, later),
    ]


def _introductions(
    view_filter: ViewFilter,
    sources: Sequence[OutlineScene],
    later: Sequence[OutlineScene],
    *,
    each_scene: bool,
) -> Iterator[FoundLine]:
    """The first mention in the `later` scenes, or in each of them, of whatever the `sources` introduce."""
    index = SentenceIndex.of(view_filter)
    source_ids, later_ids = {scene.id for scene in sources}, {scene.id for scene in later}
    for key in dict.fromkeys(entity for one in index.in_scenes(sources) for entity in sorted(one.entities)):
        first, entity = index.by_entity[key][0], view_filter.cast.entities.get(key)
        if not entity or first.scene.id not in source_ids:
            continue
        if entity.type is not EntityType.CHARACTER and entity.mentions < _MENTIONS_TO_INTRODUCE:
            continue
        openings = {one.scene.id: one for one in reversed(index.by_entity[key]) if one.scene.id in later_ids}
        for opening in sorted(openings.values(), key=lambda one: one.number)[: None if each_scene else 1]:
            reason = f"{entity.name} has not been introduced"
            yield FoundLine(
                opening, LineKind.INTRODUCES, reason, entity.type is not EntityType.CHARACTER, first
            )


def reached_from(
    view_filter: ViewFilter, source: OutlineScene, scenes: Sequence[OutlineScene]
) -> list[OutlineScene]:
    """Those that a reader can come to after the source."""
    leads = view_filter.outline.routes.leads
    return [s for s in scenes if s.order > source.order and leads(moment(source.order), moment(s.order))]
