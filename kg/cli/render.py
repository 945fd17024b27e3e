"""Lay results out for a terminal."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from kg.canon.base import result_text
from kg.cli import jobs
from kg.cli.output import cite, heading, say, table
from kg.cli.render_drafts import change_lines
from kg.model.answers import Line
from kg.model.bible import Change, Dependency, Entity, Scene, StorySummary
from kg.model.draft_changes import ImportReport
from kg.model.text import counted, listed, shorten

_ALIASES = 4


def lines(found: Iterable[Line], *, ids: bool = False, empty: str = "Nothing was found.") -> None:
    shown = list(found)
    for n, line in enumerate(shown):
        if line.depth == 0 and n:
            say()
        if line.text:
            text = f"{line.text}  [{line.item}]" if ids and line.item else line.text
            say(text, indent=2 * line.depth, style="" if line.depth else "bold")
        cite(line.evidence, indent=2 * line.depth + 2 * bool(line.text))
    if not shown:
        say(empty)


def imported(report: ImportReport) -> None:
    counts = [
        *[counted(report.chapters, "chapter")] * bool(report.chapters or not report.scenes),
        counted(report.scenes, "scene"),
        counted(report.entities, "entity", "entities"),
        counted(report.facts, "fact"),
    ]
    counts += [counted(report.conflicts, "conflict")] * bool(report.conflicts)
    counts += [counted(report.slips, "slip")] * bool(report.slips)
    counts += [counted(report.candidates, "merge candidate")] * bool(report.candidates)
    say(f"{report.story}: {', '.join(counts)}" + ("." if report.changed else ". Nothing changed."))
    if (
        report.changed
        and report.changes
        and (changes := list(change_lines(report.changes, result_text.SHORT_LIST)))
    ):
        say()
        lines(changes)
    if report.dry_run:
        say()
        say("This was a dry run: nothing was saved.")
    if report.job:
        jobs.report(report.job)


def stories(found: Sequence[StorySummary]) -> None:
    if not found:
        say("There are no stories yet. Import one: kg import FILE --story NAME")
        return
    rows = (
        (s.name, listed(s.sources), s.chapters, f"{s.words:,}", f"{s.changed.astimezone():%Y-%m-%d %H:%M}")
        for s in found
    )
    table(("Story", "Sources", "Chapters", "Words", "Changed"), rows)


def cast(entities: Sequence[Entity], *, limit: int | None, ids: bool) -> None:
    rows = (
        (
            e.name,
            e.type,
            e.mentions,
            e.first_told and shorten(e.first_told.label, 30),
            ", ".join(e.aliases[:_ALIASES]),
            *[e.id] * ids,
        )
        for e in entities[:limit]
    )
    table(("Name", "Type", "Mentions", "First told", "Also called", *["Id"] * ids), rows)
    if limit is not None and len(entities) > limit:
        say(f"… and {len(entities) - limit:,} more. --all shows them.")


def scenes(found: Sequence[tuple[Scene, Sequence[Dependency]]]) -> None:
    for scene, needs in found:
        heading(f"{scene.position.label}  [{scene.id}]")
        say(shorten(scene.text, 200), indent=2, style="dim")
        for label, named in (
            ("Viewpoint", [scene.viewpoint]),
            ("Present", scene.present),
            ("Mentioned", scene.mentioned),
        ):
            if names := [one.name for one in named if one]:
                say(f"{label}: {listed(names)}", indent=2)
        if scene.leads_to:
            say(f"Leads to: {listed(target.label for target in scene.leads_to)}", indent=2)
        lines(map(result_text.dependency_line, needs), ids=True, empty="  It assumes nothing.")


def to_do(needs: Sequence[Dependency]) -> None:
    shown = []
    for (retcon, position), group in groupby(needs, key=lambda need: (need.broken_by, need.position)):
        shown += [
            Line(f"{position.label}, after the retcon “{retcon}”", 0),
            *map(result_text.dependency_line, group),
        ]
    lines(shown, empty="No applied retcon has left anything to mend.")


def change(made: Change) -> None:
    new = f" Its id is {made.items[0]}." if made.kind in ("add", "promote") else ""
    # A bare `kg undo` passes over undos, and would take back the change before.
    back = f"`kg undo {made.revision}` reverses this" if made.kind == "undo" else "`kg undo` takes it back"
    say(f"{made.summary}.{new} {back}.")


def history(changes: Sequence[Change]) -> None:
    rows = (
        (
            c.revision,
            f"{c.at.astimezone():%Y-%m-%d %H:%M}",
            c.by,
            c.summary + (f" (undone by {c.undone_by})" if c.undone_by else ""),
        )
        for c in changes
    )
    table(("Change", "When", "Who", "What"), rows)
