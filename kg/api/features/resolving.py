"""Find which entity a new entry describes, and apply the entry."""

import strawberry
from strawberry import field

from kg.api.features.history import Change
from kg.api.features.merging import Side, Signal
from kg.api.operation import Info
from kg.api.values import StoryName, described
from kg.canon.story import Story
from kg.model import resolution as model
from kg.model.vocabulary import EntityType


@strawberry.input(description="An entry as a lorebook or an app has it.")
class EntryInput:
    name: str
    type: EntityType | None = field(default=None, description="By default, it may be of any type.")
    keys: list[str] | None = field(
        default=None, description="They find candidates. Those that are forms of the name become aliases."
    )
    text: str | None = None
    into: str | None = field(default=None, description="The entity that it is, if you know. By id or name.")
    new: bool = field(default=False, description="It is none of the candidates.")

    def resolved(self, story: Story, *, apply: bool) -> "Resolution":
        found = story.resolve(
            self.name,
            self.text or "",
            type=self.type,
            keys=self.keys or (),
            into=self.into,
            new=self.new,
            apply=apply,
        )
        return Resolution(
            outcome=found.outcome,
            entity=Side.of(found.entity) if found.entity else None,
            candidates=[
                PossibleEntity(
                    entity=Side.of(c.entity), score=c.score, signals=list(map(Signal.of, c.signals))
                )
                for c in found.candidates
            ],
            synopsis=found.synopsis,
            change=Change.of(found.change) if found.change else None,
        )


@strawberry.type
class PossibleEntity:
    entity: Side
    score: float = field(description="From 0 to 1.")
    signals: list[Signal]


@strawberry.type
class Resolution:
    outcome: model.Outcome
    entity: Side | None = field(description="The known entity, or once the entry is applied, the new one.")
    candidates: list[PossibleEntity] = field(description="Those with a similar name, the likeliest first.")
    synopsis: str = field(description="The entity's synopsis with what the entry adds to it.")
    change: Change | None = field(description="Null unless applying the entry changed the story.")


@strawberry.type
class Queries:
    @described("Which entity an entry describes. Nothing is changed. It gives away the whole story.")
    async def resolve_entry(
        self, info: Info, entry: EntryInput, story: StoryName = None
    ) -> Resolution | None:
        return await info.context.read(lambda library: entry.resolved(library.story(story), apply=False))


@strawberry.type
class Mutations:
    @described("Resolve an entry, and add it to its entity or as a new one. If UNSURE, nothing is saved.")
    async def apply_entry(self, info: Info, entry: EntryInput, story: StoryName = None) -> Resolution | None:
        return await info.context.change(story, lambda found: entry.resolved(found, apply=True))
