"""Lay merge candidates and reports out for a terminal."""

from collections.abc import Sequence

from kg.cli import jobs, render
from kg.cli.output import heading, say, table
from kg.model.bible import Fact, Profile
from kg.model.likeness import Signal
from kg.model.merging import Candidate, MergeReport, ScanReport, Status
from kg.model.resolution import Outcome, Resolution
from kg.model.text import counted, listed

_FACTS_SHOWN = 6
_QUOTE_CHARACTERS = 160


def scan(report: ScanReport) -> None:
    facts = report.facts
    verdicts = listed(f"{count} {certainty}" for certainty, count in facts.verdicts.items())
    say(f"Facts: {facts.before:,} after exact matching, {facts.after:,} after merging.")
    say(f"Verdicts by confidence: {verdicts}. The NLI model read {counted(facts.nli_calls, 'new pair')}.")
    if report.job:
        jobs.report(report.job)
    say(f"{counted(report.conflicts, 'conflict')}; `kg conflicts` lists them.")
    for found in report.auto_merged:
        say(f"Merged {found.b.name} into {found.a.name} ({found.score}).")
    say()
    candidates(report.candidates)


def candidates(found: Sequence[Candidate]) -> None:
    for candidate in found:
        say(f"{_title(candidate)}  [{candidate.id}]", style="bold")
        _reasons(candidate)
    if not found:
        say("There are no such candidates.")
    elif found[0].status is Status.PENDING:
        say("`kg review` goes through them side by side.")


def resolution(name: str, found: Resolution, *, applied: bool) -> None:
    if found.outcome is Outcome.SAME and found.entity:
        say(f"{name} is {found.entity.name} [{found.entity.id}].")
    elif found.outcome is Outcome.UNSURE:
        say(f"{name} may be {found.candidates[0].entity.name}.")
    else:
        say(f"{name} is new.")
    if found.synopsis:
        say(f"Synopsis: {found.synopsis}")
    for one in found.candidates:
        say(f"{one.entity.name} ({one.score})  [{one.entity.id}]", style="bold")
        _signals(one.signals)
    if found.change:
        render.change(found.change)
    elif found.outcome is Outcome.UNSURE:
        say("Nothing was saved. To settle it, add --apply with --into NAME or --new.")
    else:
        say("It has nothing new." if applied else "Nothing was saved. --apply saves it.")


def _signals(signals: Sequence[Signal]) -> None:
    for signal in signals:
        say(f"{signal.kind:<14}{signal.strength:+.2f}  {signal.reason}", indent=2)


def _title(candidate: Candidate) -> str:
    about = f"{candidate.subject.name}: " if candidate.subject else ""
    grade = candidate.score or (candidate.certainty and f"{candidate.certainty} confidence")
    notes = ", ".join(str(note) for note in (grade, candidate.advised and "merge advised") if note)
    return f"{about}{candidate.a.name} / {candidate.b.name}" + (f" ({notes})" if notes else "")


def _reasons(candidate: Candidate) -> None:
    _signals(candidate.signals)
    when = f" on {candidate.at.astimezone():%Y-%m-%d %H:%M}" if candidate.at else ""
    said = [f"{candidate.status} by {candidate.by}{when}" if candidate.by else None, candidate.reason]
    if any(said):
        say(": ".join(filter(None, said)), indent=2)


def entity_pair(candidate: Candidate, sides: Sequence[Profile], left: int) -> None:
    heading(f"{_title(candidate)}; {left} to review")
    rows = {
        "Also called": [", ".join(side.entity.aliases) for side in sides],
        "Mentions": [f"{side.entity.mentions} in {counted(side.entity.scenes, 'scene')}" for side in sides],
        "First told": [side.entity.first_told.label if side.entity.first_told else "" for side in sides],
        "Synopsis": [side.synopsis for side in sides],
        "Facts": ["\n".join(fact.text for fact in side.facts[:_FACTS_SHOWN]) for side in sides],
    }
    table(
        ("", candidate.a.name, candidate.b.name),
        ((label, *cells) for label, cells in rows.items() if any(cells)),
    )
    _reasons(candidate)


def fact_pair(candidate: Candidate, sides: Sequence[Fact], left: int) -> None:
    heading(f"{_title(candidate)}; {left} to review")
    quotes = [
        "\n".join(one.shown(_QUOTE_CHARACTERS) for one in side.evidence[:2]) or "the author's entry"
        for side in sides
    ]
    table((candidate.a.name, candidate.b.name), [quotes])
    _reasons(candidate)


def merged(report: MergeReport) -> None:
    counts = (
        ", ".join(f"{what} {count:,}" for what, count in report.counts.items() if count) or "nothing else"
    )
    verb = "Merged" if report.change else "Would merge"
    say(f"{verb} “{report.merged.name}” into “{report.into.name}”, with: {counts}.")
