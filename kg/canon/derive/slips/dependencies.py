"""Scenes that take for granted what no longer holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kg.canon.derive.dependencies import DerivedDependency
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.questions import LIFE
from kg.canon.derive.slips.found import FoundSide, FoundSlip, spans_of
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.timeline import TimedSpan
from kg.graph.rows import Row
from kg.model.bible import Need
from kg.model.moments import ALWAYS, key_of
from kg.model.slips import SlipKind
from kg.model.text import counted

# The author said what the scene needs, or applied the retcon.
_CONFIDENCE = 0.95


def broken_dependencies(story: CheckedStory, dependencies: Iterable[Row]) -> Iterator[FoundSlip]:
    broken_by = {
        row.values["id"]: row.values["broken_by"] for row in dependencies if "broken_by" in row.values
    }
    causes: dict[str, dict[str, DerivedDependency]] = defaultdict(dict)
    for need in sorted(
        (need for need in story.needs if broken_by or need.entry), key=lambda need: need.span.told
    ):
        if need.id in broken_by:
            causes[broken_by[need.id]].setdefault(need.id, need)
        elif need.entry and (against := _against(story, need)):
            summary = f'A scene needs "{need.assumption}", which does not hold then'
            entity = need.entity and story.who(need.entity)
            yield FoundSlip(
                SlipKind.DEPENDENCY, entity, need.assumption, summary, _CONFIDENCE, [against, _side([need])]
            )
    for cause, broken in causes.items():
        summary = f"{counted(len(broken), 'dependency is', 'dependencies are')} broken: {cause}"
        sides = [FoundSide(cause), _side(list(broken.values()))]
        yield FoundSlip(SlipKind.DEPENDENCY, None, cause, summary, _CONFIDENCE, sides)


def _against(story: CheckedStory, need: DerivedDependency) -> FoundSide | None:
    scene = need.span.scene.world_order
    for belief in story.beliefs if need.belief else ():
        if belief.id == need.belief and key_of(belief.assertion.when) > scene:
            return FoundSide(
                f"{story.name(belief.holder)} learns it only later", spans_of([belief.assertion])
            )
    for fact in story.facts:
        has_ended = fact.until is not None and fact.until <= need.span.when
        if fact.id == need.fact and (has_ended or (not fact.lasting and key_of(fact.since) > scene)):
            when = "no longer" if has_ended else "only later"
            return FoundSide(f"{story.worded(fact.first)} ({when})", spans_of(fact.members))
        if need.kind in (Need.ALIVE, Need.ITEM) and _is_end_of(story, fact, need) and not has_ended:
            return story.side(fact)
    return None


def _is_end_of(story: CheckedStory, fact: FactGroup, need: DerivedDependency) -> bool:
    is_end = fact.first.state == LIFE and fact.first.statement.value in ("dead", "destroyed")
    is_earlier = fact.since != ALWAYS and key_of(fact.since) < need.span.scene.world_order
    return is_end and is_earlier and story.who(need.entity) == story.who(fact.subject)


def _side(needs: Sequence[DerivedDependency]) -> FoundSide:
    """A dependency with no quote is shown by its scene's first paragraph."""
    spans = (
        need.span
        if need.span.quote
        else TimedSpan(need.span.scene, *next(iter(need.span.scene.paragraphs), (0, 0)))
        for need in needs
    )
    assumptions = list(dict.fromkeys(need.assumption for need in needs))
    more = f", and {len(assumptions) - 1} more" if assumptions[1:] else ""
    return FoundSide(assumptions[0] + more, list(dict.fromkeys(spans)))
