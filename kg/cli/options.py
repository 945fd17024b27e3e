"""Options that many commands share, and the story or view that they select."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg.model.errors import BadInputError
from kg.model.vocabulary import Term

if TYPE_CHECKING:
    from kg import Library, Story, View

StoryName = Annotated[
    str | None, typer.Option("--story", "-s", metavar="NAME", help="May be left out when there is only one.")
]
At = Annotated[
    str | None,
    typer.Option(
        "--at",
        metavar="POSITION",
        help='The end of a chapter or scene: 5, "book 2, chapter 3", a title or a scene id.',
    ),
]
SpoilerSafe = Annotated[
    bool | None,
    typer.Option(
        "--spoiler-safe/--author",
        help="Only what the reader has by then, or with the author's notes and hindsight.",
        show_default=False,
    ),
]
WorldTime = Annotated[
    bool, typer.Option("--world-time", help="Go by when things happen, not by when they are told.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Keep = Annotated[
    list[str] | None,
    typer.Option(metavar="TITLE", help="Read this front or back matter as story. Repeatable."),
]
Llm = Annotated[
    str | None, typer.Option("--llm", metavar="MODEL", help="Also use this model. See `kg jobs models`.")
]
Position = Annotated[str, typer.Argument(help="A chapter or a scene.")]
EntityName = Annotated[str, typer.Argument(metavar="NAME", help="A name, alias or id.")]


def term_option(terms: type[Term], help: str = "") -> Any:
    """An option that takes one of the terms, or a writer's word for it."""

    def parse(word: str) -> Term:
        try:
            return terms.parse(word)
        except BadInputError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(parser=parse, metavar=f"[{'|'.join(terms)}]", help=help)


@contextmanager
def open_library() -> Iterator["Library"]:
    from kg.canon.library import Library
    from kg.cli.progress import TerminalProgress

    with TerminalProgress() as progress, Library(progress=progress) as library:
        yield library


@contextmanager
def open_story(name: str | None) -> Iterator["Story"]:
    with open_library() as library:
        yield library.story(name)


@contextmanager
def open_view(
    name: str | None, at: str | None, spoiler_safe: bool | None, world_time: bool = False
) -> Iterator["View"]:
    with open_story(name) as story:
        yield story.view(at, spoiler_safe=spoiler_safe, world_time=world_time)
