"""The export command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kg.cli.options import At, SpoilerSafe, StoryName, open_view
from kg.cli.output import notify
from kg.model.text import counted

commands = typer.Typer()


@commands.command()
def export(
    story: StoryName = None,
    format: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="json, lorebook, markdown, obsidian, csv, docx, html or html-with-text."
        ),
    ] = "json",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file or folder. By default, standard output."),
    ] = None,
    at: At = None,
    character: Annotated[
        str | None,
        typer.Option("--for", metavar="CHARACTER", help="Only what this character has been exposed to."),
    ] = None,
    spoiler_safe: SpoilerSafe = None,
) -> None:
    """Write out the story file, a lorebook, a bible or the style sheet. With --at or --for, spoiler-safe."""
    from kg.web.site import SITE_FORMATS

    with open_view(story, at, spoiler_safe) as view:
        exported = view.export_as(format, character=character, more=SITE_FORMATS)
    if output is None or str(output) == "-":
        # As bytes, or Windows would double the line ends of CSV.
        sys.stdout.buffer.write(exported.text.encode())
        sys.stdout.buffer.flush()
        return
    edited = exported.save(output)
    notify(f"{file} is no longer part of the export. You have edited it, so it stays." for file in edited)
    notify(
        [
            f"Wrote {counted(len(exported.files), 'file')} in {output}."
            if exported.is_folder
            else f"Wrote {output}."
        ]
    )
