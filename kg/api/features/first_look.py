"""First look: the main people, their families and their fates, for the author to confirm."""

import strawberry
from strawberry import field

from kg.api.bible import Entity
from kg.api.features.history import Change, revise
from kg.api.operation import Info, InView, Scope
from kg.api.values import Evidence, StoryName, described
from kg.canon.first_look.items import first_look
from kg.model import first_look as model


@strawberry.type(description="One statement, to which the author says yes or no.")
class LookItem:
    key: str = field(description="For `answerFirstLook`.")
    kind: model.LookKind
    entity: Entity
    text: str
    evidence: Evidence | None
    confirmed: bool
    if_wrong: str = field(description="What answering no does.")

    @staticmethod
    def of(scope: Scope, item: model.LookItem) -> "LookItem":
        return LookItem(
            key=item.id,
            kind=item.kind,
            entity=Entity.of(scope, item.entity),
            text=item.text,
            evidence=Evidence.maybe(item.evidence),
            confirmed=item.confirmed,
            if_wrong=item.if_wrong,
        )


@strawberry.type
class StoryFields(InView):
    @described("The main people, then their families, then their fates.")
    async def first_look(self) -> list[LookItem] | None:
        items = await self.scope.read(first_look)
        self.scope.operation.count(len(items))
        return [LookItem.of(self.scope, one) for one in items]


@strawberry.type
class Mutations:
    @described("Confirm an item of the whole story's `firstLook`, or do what its `ifWrong` says.")
    async def answer_first_look(
        self, info: Info, key: str, right: bool, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.answer_first_look(key, right=right))
