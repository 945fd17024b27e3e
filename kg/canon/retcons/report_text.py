"""A retcon's report as lines of text, for the command line and for `ask`."""

from collections.abc import Iterator

from kg.canon.base.result_text import SHORT_LIST, capped, fact_line
from kg.model.answers import Line
from kg.model.retcon import AffectedLine, NameForm, RetconReport
from kg.model.text import counted

_LINES_OF_A_SCENE = 4
_LOST_SHOWN = 6


def retcon_lines(report: RetconReport, *, everything: bool = False) -> Iterator[Line]:
    """Every scene is listed. Unless `everything` is asked for, only its hardest lines are."""
    found = [line for scene in report.scenes for line in scene.lines]
    likely = sum(line.likely for line in found)
    counts = f"{counted(len(found), 'line')} in {counted(len(report.scenes), 'scene')}"
    if likely:
        counts += ", each only likely" if likely == len(found) else f", {likely:,} of them only likely"
    summary = f"{report.severity} severity ({counts}). " if found else ""
    yield Line(f"{report.description}: {summary}{report.advice}", 0)
    yield from capped("Forms of the name", [Line(form_text(form)) for form in report.forms], None)
    left_out = 0
    for n, scene in enumerate(report.scenes):
        shown = scene.lines[: None if everything else _LINES_OF_A_SCENE if n < SHORT_LIST else 1]
        left_out += len(scene.lines) - len(shown)
        yield Line(f"{scene.position.label} ({counted(len(scene.lines), 'line')})", 0)
        for line in shown:
            yield from _lines(line)
    if left_out:
        yield Line(f"… and {counted(left_out, 'easier line')}. `kg retcon` with --all lists them.", 0)
    limit = None if everything else _LOST_SHOWN
    lost = [
        Line(f"{one.belief.holder.name}: {one.belief.text}", item=one.belief.id) for one in report.beliefs
    ]
    yield from capped("Beliefs that lose their footing", lost, limit)
    yield from capped("Facts left with no evidence", [fact_line(fact) for fact in report.facts], limit)


def form_text(form: NameForm) -> str:
    if form.bearer:
        return f"{form.old} ×{form.count:,}: also the name of {form.bearer.name}, so check each"
    return f"{form.old} ×{form.count:,}" + (f" → {form.new}" if form.new else ": choose a new form")


def _lines(line: AffectedLine) -> Iterator[Line]:
    yield Line(f"{line.reason}{' (likely)' * line.likely}", 1, line.evidence)
    if line.rewritten:
        yield Line(f"becomes “{line.rewritten}”", 2)
    if line.chain:
        yield Line(f"indirectly: {' → '.join(line.chain)}", 2)
    if line.source:
        yield Line("first told here:", 2, line.source)
