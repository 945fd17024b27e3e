"""Where an entity appears: in scenes, in the text and in the history.

Scenes and hits refer back to entities, so their modules are imported only when a field is resolved.
"""

from operator import itemgetter
from typing import TYPE_CHECKING, Annotated

import strawberry

from kg.api.features.history import CHANGES, Change
from kg.api.ids import Identified
from kg.api.operation import Batch, InView
from kg.api.paging import PAGE, Connection, First
from kg.api.values import described
from kg.canon.concordance.prose import Occurrence, mentions_of_each
from kg.canon.revisions.history import histories
from kg.canon.views.appearances import presence_by_scene
from kg.model import bible

if TYPE_CHECKING:
    from kg.api.features.concordance import Hit
    from kg.api.features.text import Scene

_Scene = Annotated["Scene", strawberry.lazy("kg.api.features.text")]
_Hit = Annotated["Hit", strawberry.lazy("kg.api.features.concordance")]
_Present = Annotated[
    bool | None,
    strawberry.argument(description="True: where it is there. False: where it is only spoken of."),
]

_SCENES_OF = Batch[tuple[str, dict[str, bool]]](
    lambda *given: presence_by_scene(*given).items(), itemgetter(0)
)
_MENTIONS_OF = Batch[tuple[str, list[Occurrence]]](
    lambda *given: mentions_of_each(*given).items(), itemgetter(0)
)
_CHANGES_TO = Batch[tuple[str, bible.Change]](histories, itemgetter(0))


@strawberry.type
class Appearances(Identified, InView):
    @described("Those that it is present or mentioned in, in reading order.")
    async def scenes(
        self, present: _Present = None, first: First = PAGE, after: str | None = None
    ) -> Connection[_Scene]:
        from kg.api.features.text import SCENES

        [(_, is_present)] = await self.scope.load(_SCENES_OF, self.stored_id)
        by_id = self.scope.view_filter.outline.by_id
        found = (by_id[key] for key in is_present if present in (None, is_present[key]))
        return SCENES.page(self.scope, found, first, after)

    @described("Each time that the text refers to it, by name or pronoun, in reading order.")
    async def mentions(self, first: First = PAGE, after: str | None = None) -> Connection[_Hit]:
        from kg.api.features.concordance import HITS

        [(_, found)] = await self.scope.load(_MENTIONS_OF, self.stored_id)
        return HITS.page(self.scope, found, first, after)

    @described("The changes that made a difference to it, the newest first. Null in a spoiler-safe view.")
    async def history(self, first: First = PAGE, after: str | None = None) -> Connection[Change] | None:
        if self.scope.view_filter.spoiler_safe:
            return None
        found = await self.scope.load(_CHANGES_TO, self.stored_id)
        return CHANGES.page(self.scope, (change for _, change in found), first, after)
