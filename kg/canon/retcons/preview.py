"""Report what a retcon would break: every line that would have to change, the hardest first."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from kg.canon.retcons.found_lines import FoundLine
from kg.canon.retcons.plans import plan
from kg.canon.retcons.sentence_index import SentenceIndex
from kg.canon.retcons.spread import Spread, affected_scenes, spread
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.dependencies import dependency
from kg.canon.views.facts import facts_with_ids
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Fact
from kg.model.retcon import (
    AffectedLine,
    AffectedScene,
    Break,
    LineKind,
    LostBelief,
    Retcon,
    RetconKind,
    RetconReport,
    Severity,
)

_HIGH_ABOVE = 10
_MEDIUM_ABOVE = 3
_ADVICE = {
    Severity.HIGH: "Much rests on this. Plan it as a revision of its own, or find a smaller change.",
    Severity.MEDIUM: "Several passages rest on this. Mend them in order: one fix may settle later ones.",
    Severity.LOW: "Little was found to rest on this.",
}
_RENAME_ADVICE = "Only names change."
_NO_SIGN = "No sign was found that any line rests on this."
_CAVEAT = "An indirect reference can be missed."
# How much rewriting a line of each kind takes. A line that is only likely counts half.
_EFFORT = {
    LineKind.ASSUMES: 4,
    LineKind.SHOWS: 4,
    LineKind.REFERS_BACK: 4,
    LineKind.INTRODUCES: 3,
    LineKind.SPEAKS: 3,
    LineKind.APPEARS: 2,
    LineKind.MENTIONS: 1,
    LineKind.NAMES: 1,
}


def preview(view_filter: ViewFilter, retcon: Retcon) -> RetconReport:
    """`view_filter` is the author's view of the whole story."""
    planned = plan(view_filter, retcon)
    reach = affected_scenes(view_filter, planned.loss)
    found = spread(view_filter, planned.loss, reach)
    breaks = [Break(dependency(view_filter, row), chain) for row, chain in found.broken]
    scenes, uses = _scenes(
        view_filter, breaks, (hit for hit in planned.lines if hit.sentence.scene.id in reach)
    )
    is_rename = retcon.kind == RetconKind.RENAME
    severity = Severity.LOW if is_rename else _severity(uses)
    advice = _RENAME_ADVICE if is_rename else f"{_ADVICE[severity] if scenes else _NO_SIGN} {_CAVEAT}"
    changed = reach | set(planned.loss.scenes)
    return RetconReport(
        planned.description,
        severity,
        f"{advice} {planned.warning}".rstrip(),
        scenes,
        _lost_beliefs(view_filter, found, changed) if planned.loses else (),
        _lost_facts(view_filter, found, changed) if planned.loses else (),
        sum(all(line.kind is LineKind.MENTIONS for line in scene.lines) for scene in scenes),
        planned.forms,
    )


def _scenes(
    view_filter: ViewFilter, breaks: Iterable[Break], found: Iterable[FoundLine]
) -> tuple[tuple[AffectedScene, ...], int]:
    """The scenes, and the number of uses in them. A sentence is one line, and a paragraph one use."""
    index = SentenceIndex.of(view_filter)
    lines: dict[str, dict[Hashable, AffectedLine]] = defaultdict(dict)
    scene_breaks: dict[str, list[Break]] = defaultdict(list)
    uses: set[Hashable] = set()

    def keep_hardest(scene: str, key: Hashable, line: AffectedLine) -> None:
        if key not in lines[scene] or _hardest_first(line) < _hardest_first(lines[scene][key]):
            lines[scene][key] = line

    for one in breaks:
        need, scene = one.dependency, one.dependency.position.scene
        sentence = index.at(scene, need.evidence.start) if need.evidence else None
        line = AffectedLine(
            LineKind.ASSUMES, f"assumes that {need.assumption}", need.evidence, chain=one.chain
        )
        keep_hardest(scene, sentence or need.id, line)
        scene_breaks[scene].append(one)
        uses.add((scene, sentence.paragraph) if sentence else need.id)
    for hit in found:
        scene, source = hit.sentence.scene.id, hit.source.citation if hit.source else None
        line = AffectedLine(
            hit.kind, hit.reason, hit.sentence.citation, hit.likely, (), source, hit.rewritten
        )
        keep_hardest(scene, hit.sentence, line)
        if not (hit.likely and hit.kind is LineKind.MENTIONS):
            uses.add((scene, hit.sentence.paragraph))
    scenes = [
        AffectedScene(
            scene.position,
            tuple(scene_breaks[scene.id]),
            tuple(sorted(lines[scene.id].values(), key=_hardest_first)),
        )
        for scene in view_filter.outline.scenes
        if scene.id in lines
    ]
    return tuple(sorted(scenes, key=lambda scene: -sum(map(_effort, scene.lines)))), len(uses)


def _effort(line: AffectedLine) -> float:
    return _EFFORT[line.kind] / (2 if line.likely or line.chain else 1)


def _hardest_first(line: AffectedLine) -> tuple[bool, float]:
    return line.likely, -_effort(line)


def _severity(uses: int) -> Severity:
    return Severity.HIGH if uses > _HIGH_ABOVE else Severity.MEDIUM if uses > _MEDIUM_ABOVE else Severity.LOW


def _lost_beliefs(view_filter: ViewFilter, found: Spread, scenes: set[str]) -> tuple[LostBelief, ...]:
    holders = {holder for holder, _ in found.beliefs.values()}
    held = beliefs_of(view_filter, holders, ended=True, only=found.beliefs) if holders else []
    return tuple(
        LostBelief(belief, found.beliefs[belief.id][1])
        for belief in held
        if not belief.since or belief.since.scene in scenes
    )


def _lost_facts(view_filter: ViewFilter, found: Spread, scenes: set[str]) -> tuple[Fact, ...]:
    """Without those that are told before the retcon starts, which keep their evidence."""
    facts = facts_with_ids(view_filter, found.facts, ended=True)
    return tuple(fact for fact in facts if all(cited.position.scene in scenes for cited in fact.evidence))
