"""Commands that list the text itself: exact hits, lines, forms of address and numbers."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

import typer

from kg.cli.lookups import OptionalName
from kg.cli.options import AsJson, At, EntityName, SpoilerSafe, StoryName, open_view
from kg.cli.output import emit, heading, say, table
from kg.model.concordance import Concordance, FormOfAddress, Hit, Quantity, text_strip
from kg.model.reading import SpeechKind
from kg.model.text import counted

commands = typer.Typer()


@commands.command()
def find(
    text: Annotated[str, typer.Argument(help="In lower case it matches any case.")],
    all_names: Annotated[
        bool, typer.Option("--all-names", help="TEXT is an entity: find each of its names.")
    ] = False,
    whole_words: Annotated[
        bool, typer.Option("--whole-words", "-w", help="Not inside longer words.")
    ] = False,
    narration: Annotated[bool, typer.Option("--narration", help="Only outside speech.")] = False,
    speaker: Annotated[str | None, typer.Option(metavar="NAME", help="Only in what they say.")] = None,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    as_json: AsJson = False,
) -> None:
    """List every exact hit of a word, a phrase or a name."""
    with open_view(story, at, spoiler_safe) as view:
        found = view.find(
            text, all_names=all_names, whole_words=whole_words, narration=narration, speaker=speaker
        )
    emit(found.hits, as_json, lambda _: _show_hits(found))


@commands.command()
def lines(
    name: EntityName,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    as_json: AsJson = False,
) -> None:
    """List all that one character says."""
    with open_view(story, at, spoiler_safe) as view:
        found = view.lines(name)
    emit(found.hits, as_json, lambda _: _show_lines(found))


@commands.command()
def calls(
    name: OptionalName = None,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    as_json: AsJson = False,
) -> None:
    """Who calls whom what, and from when."""
    with open_view(story, at, spoiler_safe) as view:
        found = view.forms_of_address(name)
    emit(found, as_json, _show_forms)


@commands.command()
def numbers(
    name: OptionalName = None,
    story: StoryName = None,
    at: At = None,
    spoiler_safe: SpoilerSafe = None,
    as_json: AsJson = False,
) -> None:
    """Ages, measures, sums, dates and counts, with their quotes."""
    with open_view(story, at, spoiler_safe) as view:
        found = view.numbers(name)
    emit(found, as_json, _show_quantities)


def place_of(hit: Hit) -> str:
    """As `file:line` where there is a file, which editors can open."""
    return f"{hit.file}:{hit.line} ({hit.position.label})" if hit.file and hit.line else hit.position.label


def speaker_note(hit: Hit) -> str:
    return f" [{hit.speaker.name}{', guessed' if hit.guessed else ''}]" if hit.speaker else ""


def _show_hits(found: Concordance) -> None:
    for hit in found.hits:
        say(f"{place_of(hit)}: {hit.quote}{speaker_note(hit)}")
    _summary(found, "hit")


def _show_lines(found: Concordance) -> None:
    for hit in found.hits:
        notes = [str(hit.speech)] * (hit.speech is not SpeechKind.SPOKEN) + ["guessed"] * hit.guessed
        say(f"{place_of(hit)}: “{hit.quote}”" + "".join(f" [{note}]" for note in notes))
    _summary(found, "line")


def _summary(found: Concordance, noun: str) -> None:
    if not found.hits:
        say(f"No {noun}s.")
        return
    having = sum(one.count > 0 for one in found.chapters)
    heading(f"{counted(len(found.hits), noun)} in {having} of {counted(len(found.chapters), 'chapter')}.")
    say(text_strip(found.chapters))


def _show_forms(forms: Sequence[FormOfAddress]) -> None:
    if not forms:
        say("No form of address was found.")
        return
    rows = (
        (
            f.speaker.name + " (guessed)" * f.guessed,
            f.addressee.name,
            f.words,
            f.count,
            f.first.position.label,
            f.last.position.label,
        )
        for f in forms
    )
    table(("Speaker", "Calls", "As", "Times", "First", "Last"), rows)


def _show_quantities(quantities: Sequence[Quantity]) -> None:
    if not quantities:
        say("No numbers were found.")
    for (entity, stated), group in groupby(quantities, lambda one: (one.entity, one.stated)):
        heading(entity.name if stated else f"In other sentences that mention {entity.name}")
        for one in group:
            say(f"{one.kind.replace('_', ' ')}: {one.hit.words}", indent=2)
            say(f"{place_of(one.hit)}: {one.hit.quote}", indent=4, style="dim")
