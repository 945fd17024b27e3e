"""The outline of a view, in reading order and in world time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.canon.base.revision_cache import cached
from kg.canon.concordance.prose import visible_prose
from kg.canon.derive.questions import UNKNOWN
from kg.canon.knowledge.segments import Segment, segment_index
from kg.canon.summaries.events import Weighed, event_text, key_segments, weighed_segments
from kg.canon.summaries.rewritten import author_summaries
from kg.canon.summaries.times import stated_times
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation, Named
from kg.model.summaries import SceneSummary, SummaryLine
from kg.model.text import Span
from kg.model.vocabulary import Attribute, EntityType

_EVENTS_IN_SUMMARY = 5
_MOST_GUESSED_PLACES = 3


@dataclass(frozen=True, slots=True)
class _SceneParts:
    """What every view's summary of a scene is made from. Entities are stored ids."""

    viewpoint: str | None
    # A language model's.
    summary: str | None
    present: Sequence[str]
    # Those that the narration mentions, the most mentioned first.
    narrated: Sequence[str]
    segments: Sequence[Weighed]
    times: Sequence[tuple[Segment, Span]]


def outline(view_filter: ViewFilter) -> list[SceneSummary]:
    """In reading order."""
    key = ("scene summaries", view_filter.bounds)
    return list(cached(view_filter.story, key, lambda: list(_summaries(view_filter))))


def story_timeline(view_filter: ViewFilter) -> list[SceneSummary]:
    """In the order in which the scenes happen."""
    return sorted(outline(view_filter), key=lambda one: view_filter.outline.by_id[one.scene].world_order)


def main_events(events: Sequence[SummaryLine]) -> list[SummaryLine]:
    """The few that make a summary, in the order told."""
    chosen = sorted(events, key=lambda event: -event.weight)[:_EVENTS_IN_SUMMARY]
    return [event for event in events if event in chosen]


def _summaries(view_filter: ViewFilter) -> Iterator[SceneSummary]:
    cast, scenes = view_filter.cast, view_filter.visible_scenes()
    all_parts = view_filter.shared("summary parts", lambda: _load_parts(view_filter))
    chosen = view_filter.shared("key segments", lambda: _key_segments(view_filter, all_parts))
    rewritten, stated_places = author_summaries(view_filter), _stated_places(view_filter)
    in_world = sorted(scenes, key=lambda scene: scene.world_order)
    for scene, happening, prose in zip(scenes, in_world, visible_prose(view_filter), strict=True):
        parts, own, position = all_parts[scene.id], rewritten.get(scene.id), scene.position
        events = tuple(
            SummaryLine(position, event_text(cast, one), _cite(view_filter, one), weight)
            for one, weight in chosen[scene.id]
        )
        written = own.text if own else parts.summary and view_filter.worded(parts.summary)
        stated = tuple(stated_places.get(scene.id, ()))
        places = stated or _locations(view_filter, parts.narrated)[:_MOST_GUESSED_PLACES]
        yield SceneSummary(
            chapter=position.chapter,
            scene=scene.id,
            summary=written or " ".join(event.text for event in main_events(events)),
            by_author=own is not None,
            by_model=own is None and written is not None,
            outdated=own is not None and own.outdated,
            position=position,
            title=scene.title,
            words=len(prose.text.split()),
            viewpoint=cast.named(parts.viewpoint),
            present=cast.all_named(parts.present),
            places=places,
            places_guessed=bool(places) and not stated,
            times=tuple(filter(None, (_cite(view_filter, *time) for time in parts.times))),
            out_of_order=scene.world_order != scene.order and scene is not happening,
            events=events,
        )


def _load_parts(view_filter: ViewFilter) -> dict[str, _SceneParts]:
    index, parts = segment_index(view_filter), {}
    for row in view_filter.read("summaries/scenes"):
        segments = index.by_scene[row["id"]]
        mentions = Counter(who for one in segments if not one.is_speech for *_, who in one.mentions)
        narrated = [who for who, _ in mentions.most_common()]
        parts[row["id"]] = _SceneParts(
            row["viewpoint"],
            row["summary"],
            row["present"],
            narrated,
            weighed_segments(segments),
            stated_times(segments),
        )
    return parts


def _key_segments(view_filter: ViewFilter, parts: Mapping[str, _SceneParts]) -> dict[str, list[Weighed]]:
    """Apart from the parts, which are kept when the author edits a fact."""
    rows = view_filter.read("summaries/happenings")
    return {row["id"]: key_segments(parts[row["id"]].segments, row["happenings"]) for row in rows}


def _stated_places(view_filter: ViewFilter) -> dict[str, list[Named]]:
    """By scene id, the places that its narration puts somebody in."""
    entities = view_filter.cast.entities
    people = (key for key, entity in entities.items() if entity.type is EntityType.CHARACTER)
    places: dict[str, list[Named]] = defaultdict(list)
    for fact in facts_about(view_filter, people, ended=True, attributes=[Attribute.LOCATION]):
        if fact.other and not fact.negated and fact.value != UNKNOWN:
            for scene in (citation.position.scene for citation in fact.evidence):
                places[scene] += [] if fact.other in places[scene] else [fact.other]
    return places


def _locations(view_filter: ViewFilter, ids: Sequence[str]) -> tuple[Named, ...]:
    cast = view_filter.cast
    return tuple(one for one in cast.all_named(ids) if cast.entities[one.id].type is EntityType.LOCATION)


def _cite(view_filter: ViewFilter, segment: Segment, span: Span | None = None) -> Citation | None:
    start, end = span or (segment.start, segment.end)
    quote = segment.text[start - segment.start : end - segment.start]
    return view_filter.cite(
        {"scene": segment.scene, "paragraph": segment.paragraph, "start": start, "end": end, "quote": quote}
    )
