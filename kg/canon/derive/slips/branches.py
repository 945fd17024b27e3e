"""In a branching story, two sides make a slip only where one route can meet both."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kg.canon.base.routes import Routes
from kg.canon.derive.slips.values import FoundSlip, SlipSide


def on_one_route(findings: Iterable[FoundSlip], routes: Routes) -> Iterator[FoundSlip]:
    for found in findings:
        if not routes.branches or not found.sides[1:]:
            yield found
        elif sides := [met for side in found.sides if (met := _met(side, found.sides, routes))]:
            yield replace(found, sides=sides)


def _met(side: SlipSide, sides: Sequence[SlipSide], routes: Routes) -> SlipSide | None:
    """With only the quotes that share a route with another side. A side with no quote is on them all."""
    others = [other for other in sides if other is not side]
    if not side.spots or not all(other.spots for other in others):
        return side
    rivals = [spot.told for other in others for spot in other.spots]
    spots = [spot for spot in side.spots if any(routes.meet(spot.told, rival) for rival in rivals)]
    return replace(side, spots=spots) if spots else None
