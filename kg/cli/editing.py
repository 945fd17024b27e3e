"""Commands by which the author adds, changes and removes entries."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from kg.cli.changing import change
from kg.cli.options import AsJson, EntityName, Position, StoryName, term_option
from kg.model.errors import BadInputError
from kg.model.vocabulary import Category, EntityType, Learned

commands = typer.Typer()
_add = typer.Typer(
    help="Add an entity, fact, relationship, event, belief or dependency.", no_args_is_help=True
)
commands.add_typer(_add, name="add")

Item = Annotated[str, typer.Argument(metavar="NAME_OR_ID", help="`kg show NAME --ids` lists the ids.")]
Id = Annotated[str, typer.Argument(metavar="ID", help="`kg show NAME --ids` lists the ids.")]
Since = Annotated[
    str | None, typer.Option(metavar="POSITION", help="It holds from the start of this position.")
]
Until = Annotated[
    str | None, typer.Option(metavar="POSITION", help="It no longer holds from the start of this one.")
]
Told = Annotated[
    str | None, typer.Option(metavar="POSITION", help="Where the reader learns it, if not where it starts.")
]
Background = Annotated[bool, typer.Option("--background", help="Readers may know it from the start.")]
Quotes = Annotated[list[str] | None, typer.Option("--quote", help="Words of the text that show it.")]
Aliases = Annotated[list[str] | None, typer.Option("--alias", help="Another name for it.")]
Properties = Annotated[
    list[str] | None, typer.Option("--property", metavar="KEY=VALUE", help="An empty value removes it.")
]
Other = Annotated[str | None, typer.Option(metavar="NAME", help="The other entity in it.")]


def _add_entry(kind: str, story: str | None, as_json: bool, **fields: Any) -> None:
    import kg
    from kg.model.validation import build

    entry = build(getattr(kg, kind), **_given(fields))
    change(story, as_json, lambda opened: opened.add(entry))


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _evidence(quotes: Sequence[str] | None) -> list[dict[str, str]] | None:
    return [{"quote": quote} for quote in quotes] if quotes else None


def _pairs(pairs: Sequence[str] | None) -> dict[str, str | None] | None:
    if bad := next((pair for pair in pairs or () if "=" not in pair), None):
        raise BadInputError(f'"{bad}" has no value. Write it as KEY=VALUE.')
    return (
        {key.strip(): value or None for key, _, value in (pair.partition("=") for pair in pairs)}
        if pairs
        else None
    )


@_add.command("entity")
def add_entity(
    name: str,
    type: Annotated[EntityType, term_option(EntityType)] = EntityType.CHARACTER,
    aliases: Aliases = None,
    synopsis: str | None = None,
    properties: Properties = None,
    since: Since = None,
    told: Told = None,
    background: Background = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Add a character, location, item, faction, event or piece of lore."""
    _add_entry(
        "EntityEntry",
        story,
        as_json,
        name=name,
        type=type,
        aliases=aliases,
        synopsis=synopsis,
        properties=_pairs(properties),
        since=since,
        told=told,
        background=background or None,
    )


@_add.command("fact")
def add_fact(
    name: EntityName,
    text: Annotated[
        str, typer.Argument(help='Without its subject: "has red hair", "is Mara\'s brother", "is in Karn".')
    ],
    category: Annotated[Category | None, term_option(Category)] = None,
    other: Other = None,
    quotes: Quotes = None,
    since: Since = None,
    until: Until = None,
    told: Told = None,
    background: Background = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Add a fact. One that names another entity is a relationship; --category event makes it an event."""
    _add_entry(
        "FactEntry",
        story,
        as_json,
        entity=name,
        text=text,
        category=category,
        other=other,
        evidence=_evidence(quotes),
        since=since,
        until=until,
        told=told,
        background=background,
    )


@_add.command("belief")
def add_belief(
    name: EntityName,
    text: Annotated[str, typer.Argument(help='A whole sentence: "Ned is his father".')],
    learned: Annotated[Learned | None, term_option(Learned)] = None,
    source: Annotated[str | None, typer.Option("--from", metavar="NAME", help="Who told them.")] = None,
    confidence: float | None = None,
    true: Annotated[
        bool | None, typer.Option("--true/--false", help="Your word, where no fact settles it.")
    ] = None,
    revealed: Annotated[
        str | None, typer.Option(metavar="POSITION", help="Where the reader learns which.")
    ] = None,
    supersedes: Annotated[str | None, typer.Option(metavar="ID", help="The belief that it ends.")] = None,
    quotes: Quotes = None,
    since: Since = None,
    until: Until = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Add something that a character believes."""
    _add_entry(
        "BeliefEntry",
        story,
        as_json,
        holder=name,
        text=text,
        learned=learned,
        source=source,
        confidence=confidence,
        true=true,
        revealed=revealed,
        supersedes=supersedes,
        evidence=_evidence(quotes),
        since=since,
        until=until,
    )


@_add.command("dependency")
def add_dependency(
    position: Position,
    assumption: Annotated[str, typer.Argument(help='"Mara still has the key".')],
    entity: Annotated[str | None, typer.Option(metavar="NAME", help="The entity that it needs.")] = None,
    alive: Annotated[bool, typer.Option("--alive", help="It needs them alive.")] = False,
    fact: Annotated[str | None, typer.Option(metavar="ID", help="The fact that it needs.")] = None,
    belief: Annotated[str | None, typer.Option(metavar="ID", help="The belief that it needs.")] = None,
    quote: str | None = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Note what a scene takes for granted."""
    _add_entry(
        "DependencyEntry",
        story,
        as_json,
        scene=position,
        assumption=assumption,
        entity=entity,
        alive=alive,
        fact=fact,
        belief=belief,
        quote=quote,
    )


@commands.command()
def edit(
    item: Item,
    fields: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FIELD=VALUE]...", help="name=Mara, text=…, until=9. An empty value clears it."
        ),
    ] = None,
    aliases: Aliases = None,
    remove_aliases: Annotated[list[str] | None, typer.Option("--remove-alias")] = None,
    properties: Properties = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Change an entity, fact, belief or dependency."""
    changes = (_pairs(fields) or {}) | _given(
        {"add_aliases": aliases, "remove_aliases": remove_aliases, "properties": _pairs(properties)}
    )
    change(story, as_json, lambda opened: opened.edit(item, **changes))


@commands.command()
def remove(item: Item, story: StoryName = None, as_json: AsJson = False) -> None:
    """Remove an entity, fact, claim, belief or dependency, from later drafts too."""
    change(story, as_json, lambda opened: opened.remove(item))


@commands.command()
def promote(
    item: Id,
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help='Your own wording, without its subject: "limps".')
    ] = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Make an excerpt, or what a character says, a fact."""
    change(story, as_json, lambda opened: opened.promote(item, text))


@commands.command()
def dismiss(excerpt: Id, story: StoryName = None, as_json: AsJson = False) -> None:
    """Take an excerpt out, of later drafts too."""
    change(story, as_json, lambda opened: opened.dismiss(excerpt))
