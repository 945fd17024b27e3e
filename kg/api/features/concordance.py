"""Exact hits, each character's lines, forms of address, and quantities."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from kg.api.bible import Entity
from kg.api.operation import InView, Scope
from kg.api.paging import PAGE, Connection, First, Pager, by_quote
from kg.api.values import EntityName, Evidence, Position, described
from kg.canon.concordance.hits import HitQuery, find_occurrences
from kg.canon.concordance.prose import Occurrence, as_hit, reading_order
from kg.canon.concordance.quantities import quantities_of, quantity_order
from kg.canon.concordance.strips import count_by_chapter
from kg.canon.concordance.voices import forms_of_address, line_occurrences
from kg.model import concordance as model
from kg.model.reading import SpeechKind

# A hit is recognised after an edit by this much of the text that follows it.
_FOLLOWING_CHARACTERS = 30


@strawberry.type(description="Some words of the text, in their sentence.")
class Hit:
    evidence: Evidence = field(description="For a hit in a heading, its span is empty.")
    words: str
    offset: int = field(description="Where the words start in the quote.")
    speech: SpeechKind | None = field(description="Null in narration.")
    speaker: Entity | None
    guessed: bool = field(description="The text does not plainly say who speaks.")

    @staticmethod
    def of(scope: Scope, hit: model.Hit) -> "Hit":
        return Hit(
            evidence=Evidence.of(hit.evidence),
            words=hit.words,
            offset=hit.offset,
            speech=hit.speech,
            speaker=Entity.maybe(scope, hit.speaker),
            guessed=hit.guessed,
        )


@strawberry.type
class ChapterCount:
    position: Position = field(description="The chapter's first scene.")
    count: int


@strawberry.type
class Concordance(InView):
    found: strawberry.Private[list[Occurrence]]
    pager: strawberry.Private[Pager[Occurrence, Hit]]

    @described("In reading order.")
    def hits(self, first: First = PAGE, after: str | None = None) -> Connection[Hit]:
        return self.pager.page(self.scope, self.found, first, after)

    @described("The hits in each chapter of the view, including those with none.")
    def chapters(self) -> list[ChapterCount]:
        counts = count_by_chapter(self.scope.view_filter, self.found)
        self.scope.operation.count(len(counts))
        return [ChapterCount(position=Position.of(one.position), count=one.count) for one in counts]


@strawberry.type(description="What one character calls another to their face.")
class FormOfAddress:
    speaker: Entity
    addressee: Entity
    words: str
    count: int
    first: Hit
    last: Hit
    guessed: bool = field(description="The text does not plainly say who speaks, or to whom.")

    @staticmethod
    def of(scope: Scope, form: model.FormOfAddress) -> "FormOfAddress":
        return FormOfAddress(
            speaker=Entity.of(scope, form.speaker),
            addressee=Entity.of(scope, form.addressee),
            words=form.words,
            count=form.count,
            first=Hit.of(scope, form.first),
            last=Hit.of(scope, form.last),
            guessed=form.guessed,
        )


@strawberry.type(description="A number with its unit, which are the words of the hit.")
class Quantity:
    entity: Entity
    kind: model.QuantityKind
    hit: Hit
    stated: bool = field(description="False if its sentence only mentions the entity.")

    @staticmethod
    def of(scope: Scope, one: model.Quantity) -> "Quantity":
        return Quantity(
            entity=Entity.of(scope, one.entity), kind=one.kind, hit=Hit.of(scope, one.hit), stated=one.stated
        )


def _by_following_text(one: Occurrence) -> str:
    return one.scene.id + (one.heading or one.scene.text[one.start : one.end + _FOLLOWING_CHARACTERS])


HITS = Pager[Occurrence, Hit](
    "hits", reading_order, lambda s, one: Hit.of(s, as_hit(s.view_filter, one)), _by_following_text
)
_LINES = Pager[Occurrence, Hit](
    "lines",
    reading_order,
    lambda s, one: Hit.of(s, as_hit(s.view_filter, one, in_sentence=False)),
    lambda one: (one.scene.id, one.words),
)
_FORMS = Pager[model.FormOfAddress, FormOfAddress](
    "forms of address", lambda _, form: (form.speaker.id, form.addressee.id, form.words), FormOfAddress.of
)
_QUANTITIES = Pager[model.Quantity, Quantity](
    "numbers", quantity_order, Quantity.of, lambda one: (one.entity.id, *by_quote(one.hit.evidence))
)


@strawberry.type
class StoryFields(InView):
    @described("Every exact hit of a word or a phrase. Text in lower case matches any case.")
    async def find(
        self,
        text: str,
        all_names: Annotated[bool, argument(description="`text` is an entity: find each name.")] = False,
        whole_words: bool = False,
        narration: Annotated[bool, argument(description="Only outside speech.")] = False,
        speaker: Annotated[str | None, argument(description="Only in what they say.")] = None,
    ) -> Concordance | None:
        query = HitQuery(text, all_names, whole_words, narration, speaker)
        return Concordance(scope=self.scope, found=await self.scope.read(find_occurrences, query), pager=HITS)

    @described("All that one character says.")
    async def lines(self, name: EntityName) -> Concordance | None:
        return Concordance(
            scope=self.scope, found=await self.scope.read(line_occurrences, name), pager=_LINES
        )

    @described("Who calls whom what: everyone, or by and to one character.")
    async def forms_of_address(
        self, name: str | None = None, first: First = PAGE, after: str | None = None
    ) -> Connection[FormOfAddress] | None:
        return _FORMS.page(self.scope, await self.scope.read(forms_of_address, name), first, after)

    @described("The quantities stated of each entity. With a name, also those beside a mention of it.")
    async def numbers(
        self, name: str | None = None, first: First = PAGE, after: str | None = None
    ) -> Connection[Quantity] | None:
        return _QUANTITIES.page(self.scope, await self.scope.read(quantities_of, name), first, after)
