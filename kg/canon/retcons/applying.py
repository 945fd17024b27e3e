"""Turn a retcon's report into the decision that keeps its to-do list."""

from kg.model.decisions import AppliedRetcon, Assumption, LineToRewrite
from kg.model.retcon import LineKind, RetconReport

# A likely line of these kinds can often stand, so it would stay on the list for ever.
_OFTEN_STANDS = (LineKind.MENTIONS, LineKind.NAMES)


def as_applied(report: RetconReport) -> AppliedRetcon:
    needs = (one.dependency for scene in report.scenes for one in scene.breaks)
    broken = (
        Assumption(
            scene=need.position.scene,
            assumption=need.assumption,
            quote=need.evidence.quote if need.evidence else None,
        )
        for need in needs
    )
    lines = (
        LineToRewrite(scene=scene.position.scene, sentence=line.evidence.quote, reason=line.reason)
        for scene in report.scenes
        for line in scene.lines
        if line.evidence
        and line.kind is not LineKind.ASSUMES
        and not (line.likely and line.kind in _OFTEN_STANDS)
    )
    return AppliedRetcon(description=report.description, broken=tuple(broken), lines=tuple(lines))
