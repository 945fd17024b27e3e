"""Commands that show the style sheet, and keep the author's rules."""

from collections.abc import Iterable
from itertools import groupby
from typing import Annotated

import typer

from kg.cli.changing import change
from kg.cli.concordance import place_of, speaker_note
from kg.cli.merging import Reason
from kg.cli.options import AsJson, At, SpoilerSafe, StoryName, open_view
from kg.cli.output import emit, heading, say, table
from kg.model.errors import BadInputError
from kg.model.style import Breach, StyleSheet

commands = typer.Typer()
_style = typer.Typer(help="The style sheet, and your rules for terms and voices.", no_args_is_help=True)
commands.add_typer(_style, name="style")

NarrationOnly = Annotated[bool, typer.Option("--narration", help="Characters may still say them.")]


@_style.command()
def show(
    story: StoryName = None, at: At = None, spoiler_safe: SpoilerSafe = None, as_json: AsJson = False
) -> None:
    """Your rules, what is written in two ways, and names and invented terms with their first use."""
    with open_view(story, at, spoiler_safe) as view:
        sheet = view.style_sheet()
    emit(sheet, as_json, _show_sheet)


@_style.command(context_settings={"allow_extra_args": True})
def add(
    context: typer.Context,
    term: Annotated[str, typer.Argument(help="The preferred term.")],
    others: Annotated[
        list[str] | None, typer.Option("--not", metavar="OTHER...", help="What `kg check` should report.")
    ] = None,
    narration: NarrationOnly = False,
    reason: Reason = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Prefer a term to others: kg style add grey --not gray"""
    # An option takes one value, so the rest of `--not a b c` arrive as extra arguments.
    if context.args and not others:
        raise BadInputError("Put a term of several words in quotes, and the terms to avoid after --not.")
    banned = [*(others or ()), *context.args]
    change(
        story, as_json, lambda opened: opened.add_term(term, banned, narration_only=narration, reason=reason)
    )


@_style.command()
def ban(
    terms: Annotated[list[str], typer.Argument(metavar="TERM...")],
    narration: NarrationOnly = False,
    reason: Reason = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Ban terms, with none in their place."""
    change(
        story, as_json, lambda opened: opened.add_term(None, terms, narration_only=narration, reason=reason)
    )


@_style.command()
def voice(
    rule: Annotated[str, typer.Argument(help='"only Oren calls her Mara", "Oren uses no contractions"')],
    reason: Reason = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Add a rule for what a character says."""
    change(story, as_json, lambda opened: opened.add_voice_rule(rule, reason=reason))


@_style.command()
def remove(
    rule: Annotated[str, typer.Argument(metavar="ID_OR_TERM", help="`kg style show` lists them.")],
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Remove a rule."""
    change(story, as_json, lambda opened: opened.remove_style_rule(rule))


def show_breaches(breaches: Iterable[Breach]) -> None:
    for breach in breaches:
        say(f"{place_of(breach.hit)}: “{breach.hit.words}”{speaker_note(breach.hit)}. {breach.rule.text}.")
        say(breach.hit.quote, indent=2, style="dim")


def _show_sheet(sheet: StyleSheet) -> None:
    if not (sheet.rules or sheet.variants or sheet.names or sheet.invented):
        say("The style sheet is empty.")
    if sheet.rules:
        heading("Your rules")
        table(("Rule", "Reason", "Id"), ((rule.text, rule.reason, rule.id) for rule in sheet.rules))
    for kind, group in groupby(sheet.variants, lambda one: one.kind):
        heading(f"Written in two ways: {kind}")
        for variants in group:
            say(", ".join(f"{form.words} ({form.count})" for form in variants.forms), indent=2)
    if sheet.names:
        heading("Names")
        rows = (
            (
                one.entity.name,
                one.entity.type,
                ", ".join(one.entity.aliases),
                one.first and place_of(one.first),
            )
            for one in sheet.names
        )
        table(("Name", "Type", "Also", "First use"), rows)
    if sheet.invented:
        heading("Not in the dictionary")
        table(("Word", "Uses", "First use"), ((w.words, w.count, place_of(w.first)) for w in sheet.invented))
