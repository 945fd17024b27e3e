"""Find the dependencies that a retcon breaks, and the beliefs and facts that go with them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Need
from kg.model.moments import ALWAYS, BACKGROUND, END, key_of, moment

Chain = tuple[str, ...]


@dataclass(slots=True)
class DirectLoss:
    """What a retcon takes away directly."""

    # Only what happens from this world time on, and is told by this moment, is affected.
    since: int = ALWAYS
    until_told: int = END
    scenes: list[str] = field(default_factory=list)
    entity: str | None = None
    # With these, the entity has existed, and only dependencies of these kinds break.
    needs: tuple[Need, ...] | None = None
    facts: list[str] = field(default_factory=list)
    # The retcon itself states these facts, so they hold whatever becomes of their evidence.
    upheld: list[str] = field(default_factory=list)
    # Dependencies that are known to break.
    dependencies: list[Record] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Spread:
    # In the order told, each with the steps that lead to it.
    broken: list[tuple[Record, Chain]]
    # By id: (holder, chain)
    beliefs: dict[str, tuple[str, Chain]]
    # The ids of those left with no evidence.
    facts: list[str]


def affected_scenes(view_filter: ViewFilter, loss: DirectLoss) -> set[str]:
    """The scenes that can break. A change from one passage on leaves other branches alone."""
    routes = view_filter.outline.routes
    start = view_filter.outline.happening_at(loss.since) if routes.branches else None
    return {
        scene.id
        for scene in view_filter.outline.scenes
        if moment(scene.world_order) >= loss.since
        and moment(scene.order) < loss.until_told
        and (start is None or routes.leads(moment(start.order), moment(scene.order)))
    }.difference(loss.scenes)


def spread(view_filter: ViewFilter, loss: DirectLoss, affected: Iterable[str]) -> Spread:
    scenes = dict.fromkeys(affected, True)
    entities = view_filter.cast.ids([loss.entity] if loss.entity else [])
    [removed] = view_filter.read(
        "retcon/removed",
        scenes=loss.scenes,
        entities=[] if loss.needs else entities,
        facts=loss.facts,
        start=loss.since,
    )
    direct = (one for one in _direct_breaks(view_filter, loss, entities, removed) if one["scene"] in scenes)
    broken: dict[str, tuple[Record, Chain]] = {one["id"]: (one, ()) for one in (*loss.dependencies, *direct)}
    upheld = dict.fromkeys(loss.upheld, True)
    paths = view_filter.read(
        "retcon/spread", broken=dict.fromkeys(broken, True), ids=list(broken), scenes=scenes, upheld=upheld
    )
    for row in paths:
        last = row["dependencies"][-1]
        broken[last["id"]] = last, tuple(_steps(view_filter, row["dependencies"], row["links"]))
    [lost] = view_filter.read(
        "retcon/lost",
        ids=list(broken),
        evidence=removed["evidence"],
        beliefs=removed["beliefs"],
        upheld=upheld,
    )
    beliefs: dict[str, tuple[str, Chain]] = {}
    for key, holder, cause in lost["beliefs"]:
        chain = (*broken[cause][1], _assumes(view_filter, broken[cause][0])) if cause else ()
        if key not in beliefs or (len(chain), chain) < (len(beliefs[key][1]), beliefs[key][1]):
            beliefs[key] = holder, chain
    in_order = sorted(broken.values(), key=lambda one: (one[0]["told"], one[0]["id"]))
    return Spread(in_order, beliefs, lost["facts"])


def _direct_breaks(
    view_filter: ViewFilter, loss: DirectLoss, entities: list[str], removed: Record
) -> Iterable[Record]:
    rows = view_filter.read(
        "retcon/needing",
        entities=entities,
        kinds=[kind.value for kind in loss.needs] if loss.needs else None,
        beliefs=removed["beliefs"],
        evidence=removed["evidence"],
        lost=dict.fromkeys(removed["evidence"], True),
    )
    if view_filter.outline.routes.branches:
        rows += _unsupported_on_a_route(view_filter, removed["evidence"])
    return (row["dependency"] for row in rows)


def _unsupported_on_a_route(view_filter: ViewFilter, evidence: list[str]) -> Iterator[Record]:
    """Evidence on another branch does not help a player who came through the passage that loses it."""
    routes = view_filter.outline.routes
    for row in view_filter.read(
        "retcon/partly_supported", evidence=evidence, lost=dict.fromkeys(evidence, True)
    ):
        kept, here = row["kept"], key_of(row["dependency"]["told"])
        reached = (
            at for at in row["lost"] if at > BACKGROUND and routes.avoids_after(BACKGROUND, kept, key_of(at))
        )
        if any(routes.avoids_after(at, kept, here) for at in reached):
            yield row


def _steps(view_filter: ViewFilter, dependencies: list[Record], links: list[Record]) -> Iterator[str]:
    for (earlier, later), link in zip(pairwise(dependencies), links, strict=True):
        yield _assumes(view_filter, earlier)
        holder = view_filter.cast.named(link["holder"])
        yield (
            f"that is where {holder.name} learns it"
            if holder
            else f"that is where it is told that {later['name']}"
        )


def _assumes(view_filter: ViewFilter, dependency: Record) -> str:
    return (
        f"{view_filter.outline.by_id[dependency['scene']].position.label} assumes that {dependency['name']}"
    )
