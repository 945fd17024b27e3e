"""Commands that list continuity slips, and rule on them."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg.cli.changing import change
from kg.cli.merging import Reason
from kg.cli.options import AsJson, StoryName, open_story
from kg.cli.output import cite, emit, notify, say
from kg.cli.style import show_breaches
from kg.model.errors import LoregraphError
from kg.model.slips import DEFAULT_CONFIDENCE, CheckReport, Settlement, Slip, SlipStatus
from kg.model.text import counted

if TYPE_CHECKING:
    from kg import Story

commands = typer.Typer()
_rule = typer.Typer(help="Rule on what `kg check` found. It lasts through drafts.", no_args_is_help=True)
commands.add_typer(_rule, name="rule")

SlipId = Annotated[str, typer.Argument(metavar="ID", help="`kg check` lists them.")]
MinConfidence = Annotated[
    float, typer.Option(help="A slip that is less sure than this is only worth a look.")
]
Beside = Annotated[str | None, typer.Option(metavar="POSITION", help="Where it would go. Else at the end.")]

_SLIPS_FOUND = 1
_COULD_NOT_CHECK = 2
_QUOTES_SHOWN = 3


@commands.command()
def check(
    min_confidence: MinConfidence = DEFAULT_CONFIDENCE,
    dismissed: Annotated[bool, typer.Option("--dismissed", help="Also list what you have ruled on.")] = False,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """List continuity slips and style breaches. Exits with 1 if there are any, and with 2 on an error."""
    _run_check(
        story,
        as_json,
        lambda opened: opened.check(min_confidence),
        lambda report: _show(report, dismissed=dismissed),
    )


@commands.command()
def check_passage(
    file: Annotated[str, typer.Argument(help="A plain text file, or - to read standard input.")],
    before: Beside = None,
    after: Beside = None,
    min_confidence: MinConfidence = DEFAULT_CONFIDENCE,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Check new prose against the story without saving it. The exit codes are those of `kg check`."""
    from kg.formats.decoding import decode, encoding_notice

    def run(opened: "Story") -> CheckReport:
        text, guess = decode(file, sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
        notify(encoding_notice({file: guess} if guess else {}))
        return opened.check_passage(text, before=before, after=after, min_confidence=min_confidence)

    _run_check(story, as_json, run, _show_passage)


def _run_check(
    story: str | None,
    as_json: bool,
    run: Callable[["Story"], CheckReport],
    show: Callable[[CheckReport], None],
) -> None:
    try:
        with open_story(story) as opened:
            report = run(opened)
    except (LoregraphError, OSError) as error:
        notify([f"kg: {' '.join(str(error).splitlines())}"])
        raise typer.Exit(_COULD_NOT_CHECK) from None
    emit(report, as_json, show)
    if report.slips or report.breaches:
        raise typer.Exit(_SLIPS_FOUND)


@_rule.command()
def intentional(
    slip: SlipId, reason: Reason = None, story: StoryName = None, as_json: AsJson = False
) -> None:
    """Keep the text as it is, and stop listing the slip."""
    change(story, as_json, lambda opened: opened.mark_intentional(slip, reason=reason))


@_rule.command()
def true(
    slip: SlipId,
    side: Annotated[int, typer.Argument(help="Its number in the slip.")],
    reason: Reason = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Pick the true side. The facts that clash with it leave the bible."""
    change(story, as_json, lambda opened: opened.pick_side(slip, side, reason=reason))


@_rule.command()
def varies(
    item: Annotated[str, typer.Argument(metavar="ID_OR_NAME", help="A slip, or an entity.")],
    attribute: Annotated[str | None, typer.Argument(help='After an entity: "eye colour".')] = None,
    reason: Reason = None,
    story: StoryName = None,
    as_json: AsJson = False,
) -> None:
    """Let an attribute of one entity change, so that no value of it is a slip."""
    change(story, as_json, lambda opened: opened.let_vary(item, attribute, reason=reason))


def _show_open(report: CheckReport) -> None:
    _section(None, report.slips)
    _section("Lie or slip?", report.lies)
    _section("Worth a look", report.worth_a_look)


def _show_passage(report: CheckReport) -> None:
    _show_open(report)
    say(f"{counted(len(report.slips), 'slip') if report.slips else 'No slips'} found. Nothing was saved.")


def _show(report: CheckReport, *, dismissed: bool) -> None:
    _show_open(report)
    if dismissed:
        _section("Ruled on", report.dismissed)
        _show_settled(report.settled)
    if report.breaches:
        say("Style", style="bold")
        show_breaches(report.breaches)
        say()
    counts = [counted(len(report.slips), "slip") if report.slips else "No slips"]
    if report.breaches:
        counts.append(counted(len(report.breaches), "style breach", "style breaches"))
    if report.lies:
        counts.append(counted(len(report.lies), "clash in dialogue", "clashes in dialogue"))
    if ruled_on := len(report.dismissed) + len(report.settled):
        counts.append(f"{ruled_on} ruled on (--dismissed)")
    if report.worth_a_look:
        counts.append(f"{len(report.worth_a_look)} worth a look")
    if unlisted := report.unsure - len(report.worth_a_look):
        counts.append(f"{unlisted} less sure (--min-confidence 0)")
    is_open = report.slips or report.lies or report.worth_a_look
    say(f"{', '.join(counts)}.{' `kg rule` settles one.' if is_open else ''}")


def _section(title: str | None, slips: Sequence[Slip]) -> None:
    if title and slips:
        say(title, style="bold")
        say()
    for slip in slips:
        status = "" if slip.status is SlipStatus.OPEN else f", {slip.status}"
        say(f"{_where(slip)}: {slip.summary} [{slip.kind}, {slip.confidence:.2f}{status}, {slip.id}]")
        for number, side in enumerate(slip.sides, 1):
            say(f"{number}. {side.text}", indent=2)
            for citation in side.evidence[:_QUOTES_SHOWN]:
                cite(citation, indent=5)
            if more := side.evidence[_QUOTES_SHOWN:]:
                say(f"and {len(more)} more", indent=5, style="dim")
        if slip.reason:
            say(f"Reason: {slip.reason}", indent=2)
        say()


def _show_settled(settled: Sequence[Settlement]) -> None:
    for one in settled:
        say(f"Settled as true: {one.true_side}")
        for side in one.false_sides:
            say(f"Not: {side}", indent=2)
        if one.reason:
            say(f"Reason: {one.reason}", indent=2)
        say()


def _where(slip: Slip) -> str:
    if (place := slip.place) is None:
        return "notes"
    return f"{place.file}:{place.line}" if place.file and place.line else place.position.label
