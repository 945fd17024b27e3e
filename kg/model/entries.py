"""What the author enters. The same classes serve the Python API, the story file and the stored decisions.

The author writes names and positions. Before an entry is stored they are bound to `EntityRef`s and
`Anchor`s, which keep their meaning in the next draft.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from kg.model.vocabulary import Category, EntityType, Learned

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Confidence = Annotated[float, Field(ge=0, le=1)]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class EntityRef(Model):
    """An entity, by the names that it had when the author meant it."""

    id: Name
    type: EntityType = EntityType.CHARACTER
    names: Annotated[tuple[Name, ...], Field(min_length=1)]


class Anchor(Model):
    """A place in the text: a scene, words of it, or both."""

    scene: Name | None = None
    quote: Text | None = None
    # The scene's first words, which find the place again after scenes are split or joined.
    opening: Text | None = None
    # How many times the scene has the quote before the one that is meant.
    repeat: Annotated[int, Field(ge=0)] = 0
    # The words around a repeated quote whose own occurrence was cut. `repeat` then counts within them.
    context: Text | None = None
    # For a ruling on a whole scene: the scenes that have since been split off from it.
    continues: tuple[Name, ...] = ()


# An id or a name.
Who = Name | EntityRef
# A chapter number, "book 3, chapter 5", a chapter title or a scene id.
Where = Name | Anchor


class Entry(Model):
    """Saving an entry with the id of an earlier one replaces it."""

    id: Name | None = None

    @field_validator("since", "told", "until", "revealed", "scene", mode="before", check_fields=False)
    @classmethod
    def _whole_number(cls, value: object) -> object:
        """Tools that work in tables write chapter 3 as 3.0."""
        return int(value) if isinstance(value, float) and value.is_integer() else value


class PlacedEntry(Entry):
    """With neither a position nor evidence, and unless it is background, it is for the author's eyes only."""

    since: Where | None = Field(default=None, description="It holds from the start of this position.")
    told: Where | None = Field(
        default=None, description="Where the reader learns it, if not where it starts."
    )
    background: bool = Field(default=False, description="Every reader may know it from the start.")


class EntityEntry(PlacedEntry):
    kind: Literal["entity"] = "entity"
    name: Name
    type: EntityType = EntityType.CHARACTER
    aliases: tuple[Name, ...] = ()
    synopsis: str | None = None
    properties: dict[Name, str] = Field(default_factory=dict)


class StatementEntry(PlacedEntry):
    """Category, attribute, value and other entity are worked out from the text where they are left out."""

    text: Text
    category: Category | None = None
    attribute: Name | None = None
    value: Name | None = None
    other: Who | None = None
    evidence: tuple[Anchor, ...] = ()
    until: Where | None = Field(
        default=None, description="It no longer holds from the start of this position."
    )


class FactEntry(StatementEntry):
    """`text` leaves the subject out: "has red hair". With another entity in it, it is a relationship."""

    kind: Literal["fact"] = "fact"
    entity: Who
    lasting: bool | None = None


class BeliefEntry(StatementEntry):
    """`text` is a whole sentence: "Ned is his father"."""

    kind: Literal["belief"] = "belief"
    holder: Who
    about: Who | None = None
    learned: Learned | None = None
    source: Who | None = Field(default=None, description="Who told the holder.")
    confidence: Confidence = 1.0
    fact: Name | None = Field(default=None, description="The id of the fact that is believed.")
    supersedes: Name | None = Field(default=None, description="The id of the belief that this one ends.")
    true: bool | None = Field(default=None, description="The author's word on it, which beats the facts.")
    revealed: Where | None = Field(default=None, description="Where the reader learns whether it is true.")


class DependencyEntry(Entry):
    """A scene needs an entity, a fact or a belief."""

    kind: Literal["dependency"] = "dependency"
    scene: Where
    assumption: Text
    quote: Text | None = None
    entity: Who | None = None
    fact: Name | None = None
    belief: Name | None = None
    alive: bool = Field(default=False, description="The entity must be alive, not merely exist.")


AnyEntry = EntityEntry | FactEntry | BeliefEntry | DependencyEntry
