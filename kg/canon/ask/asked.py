"""A question that has been routed, as its answerer gets it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from kg.canon.base.outline import OutlineScene
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Line
from kg.model.bible import Entity


@dataclass(frozen=True, slots=True)
class Asked:
    # At the position that the question names, if it names one.
    view_filter: ViewFilter
    # The entities that it names, in order.
    entities: tuple[Entity, ...]
    # "question" is its text without the position. For a question of knowledge, "about" is what is known.
    words: Mapping[str, str]
    # The positions that it names, as `Outline.find` takes them.
    positions: tuple[str, ...]
    # The scenes of the position that it is asked at.
    scenes: tuple[OutlineScene, ...]


# No lines means that the graph has nothing to say, and the text is searched.
Answerer = Callable[[Asked], Iterable[Line]]
