"""Results as text for an assistant, in pages of a bounded size."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from kg.canon.base import result_text
from kg.model.answers import Line
from kg.model.bible import Dependency, Scene
from kg.model.errors import BadInputError
from kg.model.slips import CheckReport, Slip
from kg.model.summaries import SceneSummary
from kg.model.text import counted, listed

# About 3,000 tokens.
PAGE_CHARACTERS = 12_000
_QUOTES_SHOWN = 3


def paged(text: str, page: int = 1) -> str:
    pages = list(_pages(text))
    if page > len(pages):
        raise BadInputError(f"There is no page {page}. The reply has {counted(len(pages), 'page')}.")
    if len(pages) == 1:
        return text
    more = f" Call again with page={page + 1} for more." if page < len(pages) else ""
    return f"{pages[page - 1]}\n[Page {page} of {len(pages)}.{more}]"


def _pages(text: str) -> Iterator[str]:
    """Each ends at a line's end where it can, or else at a word's."""
    while len(text) > PAGE_CHARACTERS:
        breaks = (text.rfind(mark, PAGE_CHARACTERS // 2, PAGE_CHARACTERS) + 1 for mark in "\n ")
        end = next(filter(None, breaks), PAGE_CHARACTERS)
        yield text[:end]
        text = text[end:]
    yield text


def reply(lines: Iterable[Line], page: int = 1, *, ids: bool = False) -> str:
    if ids:
        lines = (replace(one, text=f"{one.text} [{one.item}]") if one.item else one for one in lines)
    return paged(result_text.as_text(lines) or "Nothing was found.", page)


def scene_lines(scene: Scene, needs: Iterable[Dependency]) -> Iterator[Line]:
    yield Line(scene.position.label, 0, item=scene.id)
    people = {"Viewpoint": [scene.viewpoint], "Present": scene.present, "Mentioned": scene.mentioned}
    for label, named in people.items():
        if names := [one.name for one in named if one]:
            yield Line(f"{label}: {listed(names)}")
    if scene.leads_to:
        yield Line(f"Leads to: {listed(target.label for target in scene.leads_to)}")
    yield from (result_text.dependency_line(need) for need in needs if need.position.scene == scene.id)
    yield Line(f"\n{scene.text}\n", 0)


def outline_lines(scene: SceneSummary) -> Iterator[Line]:
    title = f": {scene.title}" if scene.title else ""
    yield Line(f"{scene.position.label}{title}, {counted(scene.words, 'word')}", 0, item=scene.scene)
    if scene.present:
        yield Line(f"Present: {listed(one.name for one in scene.present)}")
    if scene.summary:
        yield Line(f"{'Summary' if scene.is_written else 'Key sentences'}: {scene.summary}")


def check_lines(report: CheckReport) -> Iterator[Line]:
    if report.slips:
        yield Line(f"{counted(len(report.slips), 'slip')} found.", 0)
    else:
        yield Line("No slip was found. The check can miss one, so this does not prove there is none.", 0)
    yield from _slip_lines(report.slips)
    for heading, slips in (("Lie or slip?", report.lies), ("Less sure, worth a look", report.worth_a_look)):
        yield from result_text.capped(heading, list(_slip_lines(slips)), None)
    breaches = [
        Line(f"{one.rule.text}: “{one.hit.quote}” ({one.hit.position.label})") for one in report.breaches
    ]
    yield from result_text.capped("Breaches of the author's style rules", breaches, None)


def _slip_lines(slips: Iterable[Slip]) -> Iterator[Line]:
    for slip in slips:
        yield Line(f"{slip.summary} ({slip.kind}, confidence {slip.confidence:.2f})")
        for side in slip.sides:
            yield Line(side.text if side.evidence else f"{side.text} (the author's entry)", 2)
            yield from (Line("", 3, citation) for citation in side.evidence[:_QUOTES_SHOWN])
