"""Commands that answer questions: in plain words, of who knows what, and for a writing assistant."""

import sys
from typing import Annotated

import typer

from kg.cli.lookups import Everything, Ids
from kg.cli.options import AsJson, At, EntityName, Llm, SpoilerSafe, StoryName, WorldTime, open_view
from kg.cli.output import emit, notify, say

commands = typer.Typer()

About = Annotated[str, typer.Argument(metavar="ABOUT", help='What there is to know: "the will".')]


@commands.command()
def ask(
    question: Annotated[list[str], typer.Argument(help='"Who has the lantern in chapter 3?"')],
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    world_time: WorldTime = False,
    ids: Ids = False,
    llm: Llm = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question in plain words, with quotes."""
    from kg.cli.render import lines

    with open_view(story, at, spoiler_safe, world_time) as view:
        answer = view.ask(" ".join(question), llm=llm)
    notify(filter(None, [answer.warning]))
    emit(answer, as_json, lambda found: lines(found.lines, ids=ids))


@commands.command()
def knows(
    name: EntityName,
    about: About,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    world_time: WorldTime = False,
    as_json: AsJson = False,
) -> None:
    """Whether a character knows about something, since when and from whom."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    with open_view(story, at, spoiler_safe, world_time) as view:
        found = view.knows(name, about)
    emit(found, as_json, lambda _: lines(result_text.knowledge_lines(found)))


@commands.command()
def who_knows(
    about: About,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    world_time: WorldTime = False,
    everything: Everything = False,
    as_json: AsJson = False,
) -> None:
    """Who knows about something, the earliest first."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    with open_view(story, at, spoiler_safe, world_time) as view:
        found = view.who_knows(about)
    emit(
        found,
        as_json,
        lambda _: lines(result_text.knower_lines(found, None if everything else result_text.SHORT_LIST)),
    )


@commands.command()
def unknown_to(
    name: EntityName,
    story: StoryName = None,
    at: At = None,
    limit: Annotated[int, typer.Option(min=1)] = 10,
    as_json: AsJson = False,
) -> None:
    """What the reader knows and a character does not."""
    from kg.canon.base import result_text
    from kg.cli.render import lines

    with open_view(story, at, None) as view:
        character, found = view.entity(name), view.unknown_to(name, limit=limit)
    emit(found, as_json, lambda _: lines(result_text.unknown_lines(character.name, found)))


@commands.command()
def context(
    text: Annotated[str, typer.Argument(help="The passage being written, or - to read standard input.")],
    story: StoryName = None,
    at: At = None,
    character: Annotated[
        str | None, typer.Option("--for", metavar="NAME", help="Only what this character knows.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(min=1, help="The most characters of prompt text: 2,000 unless given.")
    ] = None,
    spoiler_safe: SpoilerSafe = None,
    as_json: AsJson = False,
) -> None:
    """The spoiler-safe facts that bear on a passage, as text for a writing assistant's prompt."""
    from kg.canon.knowledge.context import DEFAULT_BUDGET

    passage = sys.stdin.read() if text == "-" else text
    with open_view(story, at, spoiler_safe) as view:
        found = view.context(passage, character=character, budget=budget or DEFAULT_BUDGET)
    emit(found, as_json, lambda _: _print_prompt(found.text))


def _print_prompt(text: str) -> None:
    for line in text.splitlines():
        say(line)
