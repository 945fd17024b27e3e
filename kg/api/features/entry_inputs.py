"""What the author enters. In changes, a field that is left out stays as it is, and null clears it."""

from typing import Any

import strawberry
from strawberry import ID, UNSET, field

from kg.api.values import Where
from kg.model.vocabulary import Category, EntityType, Learned

_CHANGES = "A field that is left out stays as it is; null clears it. Entities are given by id or name."


def _optional(description: str) -> Any:
    return field(default=UNSET, description=description)


@strawberry.input
class PropertyInput:
    name: str
    value: str | None = field(description="Null removes the property.")


@strawberry.input(description="A place in the text: a scene, words of it, or both.")
class EvidenceInput:
    scene: Where | None = None
    quote: str | None = None


@strawberry.input
class _Placed:
    since: Where | None = _optional("It holds from the start of here.")
    told: Where | None = _optional("Where the reader learns it, if not where it starts.")
    background: bool | None = _optional(
        "Every reader may know it from the start. With no position or evidence, only the author does."
    )


@strawberry.input
class _Entity(_Placed):
    type: EntityType | None = _optional("A new entity is a character unless this says otherwise.")
    synopsis: str | None = UNSET
    properties: list[PropertyInput] | None = _optional("Those not named stay as they are.")


@strawberry.input(
    description="If one of that name and type exists, this adds to it, or is refused if they disagree."
)
class EntityInput(_Entity):
    name: str
    aliases: list[str] | None = UNSET


@strawberry.input(description=_CHANGES)
class EntityChanges(_Entity):
    name: str | None = UNSET
    add_aliases: list[str] | None = UNSET
    remove_aliases: list[str] | None = UNSET


@strawberry.input
class _Statement(_Placed):
    until: Where | None = _optional("It no longer holds from the start of here.")
    evidence: list[EvidenceInput] | None = UNSET
    category: Category | None = _optional("Worked out from the text if left out, as are the next three.")
    attribute: str | None = UNSET
    value: str | None = UNSET
    other: str | None = _optional("The entity on the other side of a relationship.")


@strawberry.input
class _Fact(_Statement):
    lasting: bool | None = UNSET


@strawberry.input(description="A fact, a relationship, or with the category EVENT, an event.")
class FactInput(_Fact):
    entity: str = field(description="The subject's id or name.")
    text: str = field(description='Without its subject: "has red hair".')


@strawberry.input(description=_CHANGES)
class FactChanges(_Fact):
    entity: str | None = UNSET
    text: str | None = UNSET


@strawberry.input
class _Belief(_Statement):
    about: str | None = UNSET
    learned: Learned | None = UNSET
    source: str | None = _optional("Who told the holder.")
    confidence: float | None = _optional("From 0 to 1.")
    fact: ID | None = _optional("The fact that is believed.")
    supersedes: ID | None = _optional("The belief that this one ends.")
    true: bool | None = _optional("The author's word on it, which beats the facts.")
    revealed: Where | None = _optional("Where the reader learns whether it is true.")


@strawberry.input(description="Entities are given by id or name.")
class BeliefInput(_Belief):
    holder: str
    text: str = field(description='A whole sentence: "Ned is his father".')


@strawberry.input(description=_CHANGES)
class BeliefChanges(_Belief):
    holder: str | None = UNSET
    text: str | None = UNSET


@strawberry.input
class _Dependency:
    quote: str | None = UNSET
    entity: str | None = UNSET
    fact: ID | None = UNSET
    belief: ID | None = UNSET
    alive: bool | None = _optional("The entity must be alive, not merely exist.")


@strawberry.input(description="A scene needs an entity, a fact or a belief.")
class DependencyInput(_Dependency):
    scene: Where
    assumption: str


@strawberry.input(description=_CHANGES)
class DependencyChanges(_Dependency):
    scene: Where | None = UNSET
    assumption: str | None = UNSET


def changed_fields(entered: object) -> dict[str, Any]:
    """Those that were given, as the entries of `kg.model` take them."""
    fields = {name: value for name, value in vars(entered).items() if value is not UNSET}
    if "properties" in fields:
        fields["properties"] = {given.name: given.value for given in fields["properties"] or ()}
    if "evidence" in fields:
        fields["evidence"] = [vars(given) for given in fields["evidence"] or ()]
    # These are cleared by a value of their own.
    cleared = {"synopsis": "", "background": False, "alive": False, "confidence": 1.0}
    return {name: cleared.get(name) if value is None else value for name, value in fields.items()}


def new_fields(entered: object) -> dict[str, Any]:
    return {
        name: value for name, value in changed_fields(entered).items() if getattr(entered, name) is not None
    }
