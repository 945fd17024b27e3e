"""Run every check."""

from collections.abc import Iterable, Iterator

from kg.canon.derive.equivalence import Clash
from kg.canon.derive.slips.branches import on_one_route
from kg.canon.derive.slips.contradictions import contradictions
from kg.canon.derive.slips.dead import walking_dead
from kg.canon.derive.slips.items import used_when_gone
from kg.canon.derive.slips.knowledge import known_too_early
from kg.canon.derive.slips.lies import lies_or_slips
from kg.canon.derive.slips.needs import broken_needs
from kg.canon.derive.slips.notes import contradicted_notes
from kg.canon.derive.slips.spellings import spelled_two_ways
from kg.canon.derive.slips.values import CheckedStory, FoundSlip
from kg.graph.rows import Row


def find_slips(
    telling: CheckedStory, clashes: Iterable[Clash], dependencies: Iterable[Row]
) -> Iterator[FoundSlip]:
    return on_one_route(_checked(telling, clashes, dependencies), telling.cast.routes)


def _checked(
    telling: CheckedStory, clashes: Iterable[Clash], dependencies: Iterable[Row]
) -> Iterator[FoundSlip]:
    yield from contradictions(telling, clashes)
    yield from contradicted_notes(telling)
    yield from walking_dead(telling)
    yield from used_when_gone(telling)
    yield from known_too_early(telling)
    yield from spelled_two_ways(telling)
    yield from broken_needs(telling, dependencies)
    yield from lies_or_slips(telling)
