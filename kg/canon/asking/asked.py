"""A question that has been understood."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from kg.canon.lens import Lens
from kg.canon.outline import Stop
from kg.model.answers import Line
from kg.model.bible import Entity


@dataclass(frozen=True, slots=True)
class Asked:
    lens: Lens
    # In the order of the rule's slots: x, then y.
    entities: tuple[Entity, ...]
    # What the rule's other slots caught.
    words: Mapping[str, str]
    # For a rule with marks, their positions.
    positions: tuple[str, ...]
    # For any other, the scenes of the position that the question named.
    stops: tuple[Stop, ...]


# No lines means that the bible has nothing to say.
Answerer = Callable[[Asked], Iterable[Line]]
