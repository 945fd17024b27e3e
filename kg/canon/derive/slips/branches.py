"""In a branching story, two sides make a slip only where one route can meet both."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kg.canon.base.routes import Routes
from kg.canon.derive.slips.found import FoundSide, FoundSlip


def on_one_route(slips: Iterable[FoundSlip], routes: Routes) -> Iterator[FoundSlip]:
    for found in slips:
        if not routes.branches or not found.sides[1:]:
            yield found
        elif sides := [met for side in found.sides if (met := _on_shared_routes(side, found.sides, routes))]:
            yield replace(found, sides=sides)


def _on_shared_routes(side: FoundSide, sides: Sequence[FoundSide], routes: Routes) -> FoundSide | None:
    """The side with only its quotes that share a route with another side. No quote means every route."""
    others = [other for other in sides if other is not side]
    if not side.spans or not all(other.spans for other in others):
        return side
    rivals = [span.told for other in others for span in other.spans]
    spans = [span for span in side.spans if any(routes.meet(span.told, rival) for rival in rivals)]
    return replace(side, spans=spans) if spans else None
