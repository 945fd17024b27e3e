"""Commands that follow a manuscript as it changes."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from kg.cli.changing import change
from kg.cli.lookups import Everything
from kg.cli.options import AsJson, Keep, StoryName, open_library, open_story
from kg.cli.output import emit, notify, say, table
from kg.cli.style import show_breaches
from kg.model.errors import BadInputError, NeedsConfirmationError, NotFoundError, UnavailableError

commands = typer.Typer()


@commands.command()
def diff(
    before: Annotated[
        int | None,
        typer.Argument(
            metavar="[FROM]", help="A change's number in `kg history`; by default the draft before."
        ),
    ] = None,
    after: Annotated[int | None, typer.Argument(metavar="[TO]", help="By default the current draft.")] = None,
    everything: Everything = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """What changed for the story between two drafts."""
    from kg.canon.base.result_text import SHORT_LIST
    from kg.cli.render import lines
    from kg.cli.render_drafts import change_lines

    with open_story(story) as opened:
        changes = opened.diff(before, after)
    said = change_lines(changes, None if everything else SHORT_LIST)
    emit(changes, as_json, lambda _: lines(said, empty="Nothing changed."))


@commands.command()
def reread(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would change, and save nothing.")
    ] = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """After an upgrade, read a story again with the new reader. Your decisions stay."""
    from kg.cli import render

    with open_story(story) as opened:
        report = opened.reread(dry_run=dry_run)
    emit(report, as_json, render.imported)


@commands.command()
def books(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[BOOK]...", help="Every book, in reading order.")
    ] = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """List the books of a series, or set their order."""
    if names:
        change(story, as_json, lambda opened: opened.order_books(names))
        return
    with open_story(story) as opened:
        found = opened.books()
    emit(found, as_json, lambda _: table(("Book", "Name"), enumerate(found, 1)))


@commands.command()
def lapsed(story: StoryName = None, as_json: AsJson = False) -> None:
    """Your decisions that the current draft gives nothing to apply to."""
    with open_story(story) as opened:
        found = opened.lapsed()
    rows = [(lapse.what, lapse.why) for lapse in found]
    emit(
        found,
        as_json,
        lambda _: table(("Decision", "Why"), rows) if rows else say("All your decisions apply."),
    )


@commands.command()
def watch(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="As for `kg import`.")],
    story: Annotated[
        str | None, typer.Option("--story", "-s", metavar="NAME", help="As for `kg import`.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which book of a series this is.")
    ] = None,
    keep: Keep = None,
) -> None:
    """Import again at every save, and print only what is new. Ctrl-C ends it."""
    from kg.canon.importing.watching import saves
    from kg.cli import render
    from kg.graph.stories import story_uid

    if missing := next((path for path in paths if not path.exists()), None):
        raise BadInputError(f"{missing}: there is no such file. Check the name and the folder.")
    notify(["Watching. Ctrl-C ends it."])
    told: set[str] = set()
    reported: set[tuple[str, str, int]] = set()
    with open_library() as library:
        exists = story is not None and story_uid(story) in {story_uid(one.name) for one in library.stories()}
    for _ in saves(paths):
        try:
            with open_library() as library:
                report = library.import_files(
                    paths, story=story, source=source, keep=keep or (), create=not exists
                )
                breaches = library.story(report.story).check().breaches
        except NotFoundError as error:
            if not exists:
                raise
            raise NotFoundError(f'"{story}" has been deleted, so the watch has ended.') from error
        except (BadInputError, NeedsConfirmationError, UnavailableError) as error:
            # Perhaps half written. The story stays as it was, and the next save is tried.
            notices = [f"Not imported: {error}"]
        else:
            story, exists, notices = report.story, True, list(report.notices)
            if report.changed:
                say(f"{datetime.now():%H:%M:%S}", style="dim")
                render.imported(report)
            # A breach is new if its sentence is: line numbers shift with every edit above it.
            keys = [(breach.rule.id, breach.hit.quote, breach.hit.offset) for breach in breaches]
            show_breaches(breach for breach, key in zip(breaches, keys, strict=True) if key not in reported)
            reported = set(keys)
        notify(notice for notice in notices if notice not in told)
        told = set(notices)
        sys.stdout.flush()
