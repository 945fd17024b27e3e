"""Scalars, enums and small values that every feature uses."""

from collections.abc import Callable
from typing import Annotated, Any, NewType

import strawberry
from graphql import GraphQLError
from strawberry import ID, field
from strawberry.types.enum import EnumValue

from kg.model import bible, vocabulary

Where = NewType("Where", str)
StoryName = Annotated[str | None, strawberry.argument(description="May be left out when there is only one.")]
EntityName = Annotated[str, strawberry.argument(description="An entity's id, name or alias.")]
At = Annotated[Where | None, strawberry.argument(description="At the end of this chapter or scene.")]
WorldTime = Annotated[
    bool, strawberry.argument(description="Go by when things happen, not when they are told.")
]


def described(description: str) -> Callable[[Callable[..., Any]], Any]:
    """Makes a method a field. `strawberry.field(description=...)` does the same, but is untyped."""
    return lambda resolver: field(resolver, description=description)


def _parse_where(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise GraphQLError('A position is a whole number or a string, such as 5 or "book 2, chapter 3".')
    return str(value)


WHERE = strawberry.scalar(
    name="Where",
    description='A position, as an integer or string: 5, "book 3, chapter 5", a chapter title or a scene id.',
    parse_value=_parse_where,
)


def _enum_with_synonyms(terms: type[vocabulary.Term], description: str | None = None) -> None:
    # Strawberry returns the first name of a value, so the synonyms go last.
    registered: Any = strawberry.enum(terms, description=description)
    registered.__strawberry_definition__.values += [
        EnumValue(word.upper(), term.value, description=f"Input only: the same as {term.name}.")
        for word, term in vocabulary.SYNONYMS[terms].items()
    ]


_enum_with_synonyms(vocabulary.EntityType)
_enum_with_synonyms(vocabulary.Category, "What a fact, claim, excerpt or belief is about.")
_enum_with_synonyms(vocabulary.Learned, "How a character came by a belief.")
strawberry.enum(vocabulary.Origin, description="Read by rules, read by a language model, or entered.")
strawberry.enum(bible.Accuracy, description="UNCERTAIN: confidence is under 0.7. UNVERIFIED: nothing says.")
strawberry.enum(bible.Need, description="What kind of thing a scene depends on.")


@strawberry.type(description="A scene's place in the story.")
class Position:
    scene: ID = field(description="It can be given wherever a position is asked for.")
    chapter: int | None = field(description="Null in a preface, prologue, letter or epilogue.")
    label: str = field(description="As the book prints it.")

    @staticmethod
    def of(position: bible.Position) -> "Position":
        return Position(scene=ID(position.scene), chapter=position.chapter, label=position.label)

    @staticmethod
    def maybe(position: bible.Position | None) -> "Position | None":
        return Position.of(position) if position else None


@strawberry.type(description="The text's own words, and where they are.")
class Evidence:
    quote: str
    position: Position
    start: int = field(description="In Unicode code points of the scene's text.")
    end: int = field(description="Exclusive.")
    file: str | None
    line: int | None = field(
        description="Where the paragraph starts in `file`. In a `Hit`, where its words do."
    )

    @staticmethod
    def of(citation: bible.Citation) -> "Evidence":
        return Evidence(
            quote=citation.quote,
            position=Position.of(citation.position),
            start=citation.start,
            end=citation.end,
            file=citation.file,
            line=citation.line,
        )

    @staticmethod
    def maybe(citation: bible.Citation | None) -> "Evidence | None":
        return Evidence.of(citation) if citation else None


def maybe_id(key: str | None) -> ID | None:
    return ID(key) if key else None
