"""A question that has been understood."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from kg.canon.base.outline import OutlineScene
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Line
from kg.model.bible import Entity


@dataclass(frozen=True, slots=True)
class Asked:
    view_filter: ViewFilter
    # In the order of the rule's slots: x, then y.
    entities: tuple[Entity, ...]
    # What the rule's other slots caught.
    words: Mapping[str, str]
    # For a rule with marks, their positions.
    positions: tuple[str, ...]
    # For any other, the scenes of the position that the question named.
    stops: tuple[OutlineScene, ...]


# No lines means that the bible has nothing to say.
Answerer = Callable[[Asked], Iterable[Line]]
