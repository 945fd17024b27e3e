"""Commands that show the outline, the timeline of the whole story, and the story so far."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Annotated

import typer

from kg.cli.options import AsJson, At, SpoilerSafe, StoryName, open_view
from kg.cli.output import emit, heading, say
from kg.model.bible import Named
from kg.model.summaries import SceneSummary, SummaryLine
from kg.model.text import counted

commands = typer.Typer()


@commands.command()
def outline(
    timeline: Annotated[
        bool, typer.Option("--timeline", help="In the order in which the scenes happen, a line for each.")
    ] = False,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    as_json: AsJson = False,
) -> None:
    """Each scene: who is there, where, when, how long, and what happens."""
    with open_view(story, at, spoiler_safe) as view:
        scenes = view.story_timeline() if timeline else view.outline()
    emit(scenes, as_json, lambda _: _show_scenes(scenes, brief=timeline))


@commands.command()
def recap(
    story: StoryName = None, at: At = None, spoiler_safe: SpoilerSafe = None, as_json: AsJson = False
) -> None:
    """The story so far."""
    with open_view(story, at, spoiler_safe) as view:
        lines = view.recap()
    emit(lines, as_json, _show_recap)


def _show_scenes(scenes: Sequence[SceneSummary], *, brief: bool) -> None:
    if not scenes:
        say("The story has no manuscript yet.")
    for scene in scenes:
        heading(scene.position.label + (" (told out of order)" if scene.out_of_order else ""))
        when = {"When": "; ".join(time.quote for time in scene.times)}
        details = {
            "Length": counted(scene.words, "word"),
            "Viewpoint": scene.viewpoint.name if scene.viewpoint else "",
            "Present": _names(scene.present),
            "Places named" if scene.places_guessed else "Where": _names(scene.places),
        }
        for name, value in (when if brief else details | when).items():
            if value:
                say(f"{name}: {value}", indent=2, style="dim")
        for line in filter(None, [scene.headline] if brief or scene.is_written else scene.events):
            say(f"- {line.text}", indent=2)
        if scene.outdated:
            say("The scene has changed since you wrote this summary.", indent=2, style="bold")


def _show_recap(lines: Sequence[SummaryLine]) -> None:
    if not lines:
        say("Nothing has been told yet.")
    for position, group in groupby(lines, lambda line: line.position):
        heading(position.label)
        for line in group:
            say(f"- {line.text}", indent=2)


def _names(entities: Iterable[Named]) -> str:
    return ", ".join(one.name for one in entities)
