"""The style sheet, the author's style rules, and their breaches."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from kg.api.bible import Entity
from kg.api.features.concordance import Hit
from kg.api.features.history import Change, revise
from kg.api.features.merging import Reason
from kg.api.ids import Identified
from kg.api.operation import Info, InView, Scope
from kg.api.paging import PAGE, Connection, First, Pager, by_quote
from kg.api.values import StoryName, described
from kg.canon.style.breaches import breach_order
from kg.canon.style.sheet import style_sheet
from kg.model import style as model
from kg.model.text import name_key


@strawberry.type(description="One of the author's rules for terms or voices.")
class StyleRule(Identified):
    text: str
    reason: str | None

    @staticmethod
    def of(rule: model.StyleRule) -> "StyleRule":
        return StyleRule(stored_id=ID(rule.id), variant=rule, text=rule.text, reason=rule.reason)


@strawberry.type(description="A place where the text breaks a style rule.")
class Breach:
    rule: StyleRule
    hit: Hit


@strawberry.type(description="One way of writing a word.")
class WordUse:
    words: str
    count: int
    first: Hit

    @staticmethod
    def of(scope: Scope, use: model.WordUse) -> "WordUse":
        return WordUse(words=use.words, count=use.count, first=Hit.of(scope, use.first))


@strawberry.type(description="A word that the book writes in more than one way.")
class Variants:
    kind: model.VariantKind
    forms: list[WordUse] = field(description="The commonest first.")


@strawberry.type
class ListedName:
    entity: Entity
    first: Hit | None = field(description="Null if only the author's notes have it.")

    @staticmethod
    def of(scope: Scope, use: model.ListedName) -> "ListedName":
        return ListedName(
            entity=Entity.of(scope, use.entity), first=Hit.of(scope, use.first) if use.first else None
        )


BREACHES = Pager[model.Breach, Breach](
    "breaches",
    breach_order,
    lambda scope, b: Breach(rule=StyleRule.of(b.rule), hit=Hit.of(scope, b.hit)),
    lambda b: (b.rule.id, *by_quote(b.hit.evidence)),
)
_VARIANTS = Pager[model.Variants, Variants](
    "variants",
    lambda _, one: (one.kind, *sorted(form.words for form in one.forms)),
    lambda scope, one: Variants(kind=one.kind, forms=[WordUse.of(scope, form) for form in one.forms]),
)
_NAMES = Pager[model.ListedName, ListedName](
    "names",
    lambda _, one: (name_key(one.entity.name), one.entity.id),
    ListedName.of,
    lambda one: one.entity.id,
)
_INVENTED = Pager[model.WordUse, WordUse]("invented", lambda _, one: (one.words,), WordUse.of)


@strawberry.type
class StyleSheet(InView):
    sheet: strawberry.Private[model.StyleSheet]
    rules: list[StyleRule] = field(description="Empty in a spoiler-safe view.")

    @described("What is written in two ways.")
    def variants(self, first: First = PAGE, after: str | None = None) -> Connection[Variants]:
        return _VARIANTS.page(self.scope, self.sheet.variants, first, after)

    @described("In alphabetical order.")
    def names(self, first: First = PAGE, after: str | None = None) -> Connection[ListedName]:
        return _NAMES.page(self.scope, self.sheet.names, first, after)

    @described("Recurring words that are in no name and not in the English dictionary.")
    def invented(self, first: First = PAGE, after: str | None = None) -> Connection[WordUse]:
        return _INVENTED.page(self.scope, self.sheet.invented, first, after)


@strawberry.type
class StoryFields(InView):
    @described("Drafted from the text of the view.")
    async def style_sheet(self) -> StyleSheet | None:
        sheet = await self.scope.read(style_sheet)
        return StyleSheet(scope=self.scope, sheet=sheet, rules=list(map(StyleRule.of, sheet.rules)))


@strawberry.type
class Mutations:
    @described("Prefer a term to the banned ones, which `check` then reports. Either may be left out.")
    async def add_term(
        self,
        info: Info,
        preferred: str | None = None,
        banned: list[str] | None = None,
        narration_only: Annotated[bool, argument(description="Characters may still say them.")] = False,
        reason: Reason = None,
        story: StoryName = None,
    ) -> Change | None:
        return await revise(
            info,
            story,
            lambda found: found.add_term(
                preferred, banned or (), narration_only=narration_only, reason=reason
            ),
        )

    @described('Add a rule such as "only Oren calls her Mara" or "Oren uses no contractions".')
    async def add_voice_rule(
        self, info: Info, rule: str, reason: Reason = None, story: StoryName = None
    ) -> Change | None:
        return await revise(info, story, lambda found: found.add_voice_rule(rule, reason=reason))

    @described("By its id, or by one of its terms.")
    async def remove_style_rule(self, info: Info, rule: str, story: StoryName = None) -> Change | None:
        return await revise(info, story, lambda found: found.remove_style_rule(rule))
