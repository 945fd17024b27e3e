"""Commands on whole stories."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg.cli.confirming import confirming
from kg.cli.options import AsJson, Keep, Llm, StoryName, open_library
from kg.cli.output import emit, notify, say
from kg.model.errors import BadInputError

if TYPE_CHECKING:
    from kg.model.draft_changes import ImportReport

commands = typer.Typer()


@commands.command("import")
def import_(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Manuscripts, projects, lore or story files, or folders."),
    ] = None,
    story: Annotated[
        str | None,
        typer.Option(
            "--story",
            "-s",
            metavar="NAME",
            help="By default, the story that it is a draft of, or else the file's name.",
        ),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which book of a series this is.")
    ] = None,
    each: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Make one story of each file in the folder.")
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as docx or fountain. By default, it is detected.")
    ] = None,
    background: Annotated[
        bool | None,
        typer.Option(
            "--background/--no-background",
            help="Readers know the file's entries from the start. By default, as at its last import.",
            show_default=False,
        ),
    ] = None,
    keep: Keep = None,
    llm: Llm = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would change, and save nothing.")
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Go on though it looks like the wrong file.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Read a manuscript. Importing again makes a new draft."""
    from kg.cli import render

    if each:
        if paths or story or source or background or keep or dry_run or yes:
            raise BadInputError("--each names the stories after their files. Give it only the folder.")
        _import_each(each, format, llm, as_json)
        return

    def run(force: bool) -> "ImportReport":
        with open_library() as library:
            return library.import_files(
                paths or [],
                story=story,
                source=source,
                format=format,
                background=background,
                keep=keep or (),
                llm=llm,
                force=force,
                dry_run=dry_run,
            )

    report = confirming(run, yes=yes)
    notify(report.notices)
    emit(report, as_json, render.imported)
    if report.chapters and report.changed and not (report.changes or dry_run or as_json):
        notify(["Next, `kg first-look` asks you to confirm the main people, their families and fates."])


def _import_each(folder: Path, format: str | None, llm: str | None, as_json: bool) -> None:
    from kg.cli import render

    results = []
    with open_library() as library:
        for result in library.import_each(folder, format=format, llm=llm):
            results.append(result)
            notify(
                [f"kg: {result.error}"] if result.error else result.report.notices if result.report else []
            )
            if result.report and not as_json:
                render.imported(result.report)
    failed = sum(result.error is not None for result in results)
    done = sum(result.report is not None for result in results)
    emit(
        results,
        as_json,
        lambda _: say(f"{done} imported, {len(results) - done - failed} already done, {failed} failed."),
    )
    if failed:
        raise typer.Exit(1)


@commands.command()
def stories(as_json: AsJson = False) -> None:
    """List the stories."""
    from kg.cli import render

    with open_library() as library:
        found = library.stories()
    emit(found, as_json, render.stories)


@commands.command()
def create(story: Annotated[str, typer.Option(metavar="NAME", help="The new story's name.")]) -> None:
    """Start an empty story, to fill with `kg add`. An import creates its story itself."""
    with open_library() as library:
        say(f'Created "{library.create(story).name}".')


@commands.command()
def delete(
    story: StoryName = None, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False
) -> None:
    """Delete a story, with its decisions and history."""
    with open_library() as library:
        name = library.story(story).name
    if not yes:
        if not sys.stdin.isatty():
            raise BadInputError(f'Deleting "{name}" cannot be undone. Add --yes if you mean it.')
        typer.confirm(f'Delete "{name}" with its decisions and history? This cannot be undone.', abort=True)
    with open_library() as library:
        library.delete(name)
    say(f'Deleted "{name}".')
