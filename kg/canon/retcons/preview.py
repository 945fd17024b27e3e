"""Preview what a retcon breaks, and turn that into a to-do list."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kg.canon.base.outline import OutlineScene
from kg.canon.retcons.spread import Spread
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.dependencies import dependency
from kg.canon.views.facts import facts_about
from kg.canon.views.items import find_fact
from kg.canon.views.view_filter import ViewFilter
from kg.judges.attributes import interpret
from kg.model.bible import Entity, Fact, Need
from kg.model.errors import BadInputError
from kg.model.moments import ALWAYS, end_of, moment
from kg.model.retcon import AffectedScene, Break, LostBelief, Retcon, RetconKind, RetconReport, Severity
from kg.model.text import counted, sentence
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES, Attribute, EntityType

_HIGH_ABOVE = 10
_MEDIUM_ABOVE = 3
_ADVICE = {
    Severity.HIGH: "This runs through the story. Plan it as a revision of its own, or find a smaller change.",
    Severity.MEDIUM: "Several passages rest on this. Mend them in order: one fix may settle later ones.",
    Severity.LOW: "Little rests on this. A few small edits will cover it.",
}
_NOTHING_BREAKS = "Nothing that was read or entered rests on this."
_BLOWS = {Need.ALIVE: 3, Need.KNOWLEDGE: 3, Need.EVENT: 3, Need.ITEM: 3}
_ENDS = ("dead", "destroyed")
_NEEDS_IT_WHOLE = (Need.ALIVE, Need.ITEM)
_STATE_KINDS: tuple[tuple[str, ...], ...] = (WHEREABOUTS_ATTRIBUTES, (Attribute.LIFE,))


@dataclass(frozen=True, slots=True)
class _Plan:
    description: str
    fallout: Spread
    # Whose mere mentions are worth counting, from which world time.
    entity: str | None = None
    since: int = ALWAYS
    # False where things are only told at another time.
    loses: bool = True


def preview(view_filter: ViewFilter, retcon: Retcon) -> RetconReport:
    """`lens` is the author's view of the whole story."""
    plan = _PLANNERS[retcon.kind](view_filter, retcon)
    fallout = plan.fallout.spread()
    by_scene: dict[str, list[Break]] = defaultdict(list)
    for row, chain in sorted(fallout.broken.values(), key=lambda found: (found[0]["told"], found[0]["id"])):
        by_scene[row["scene"]].append(Break(dependency(view_filter, row), chain))
    scenes = [
        AffectedScene(view_filter.outline.by_id[key].position, tuple(breaks))
        for key, breaks in by_scene.items()
    ]
    scenes.sort(key=_blow, reverse=True)
    beliefs = _lost_beliefs(view_filter, fallout) if plan.loses else []
    count = len(fallout.broken) + len(beliefs)
    severity = (
        Severity.HIGH if count > _HIGH_ABOVE else Severity.MEDIUM if count > _MEDIUM_ABOVE else Severity.LOW
    )
    gone = fallout.facts if plan.loses else {}
    return RetconReport(
        plan.description,
        severity,
        _ADVICE[severity] if count else _NOTHING_BREAKS,
        tuple(scenes),
        tuple(beliefs),
        tuple(facts_about(view_filter, gone.values(), ended=True, only=gone) if gone else ()),
        len(_mentioning(view_filter, plan) - by_scene.keys()),
    )


def _mentioning(view_filter: ViewFilter, plan: _Plan) -> set[str]:
    if plan.entity is None:
        return set()
    [row] = view_filter.read(
        "retcon/mentions", entities=view_filter.cast.ids([plan.entity]), start=plan.since
    )
    return {scene for scene, told in row["mentions"] if plan.fallout.reaches(told)}


def _blow(scene: AffectedScene) -> float:
    return sum(_BLOWS.get(hit.dependency.kind, 1) / (1 + len(hit.chain)) for hit in scene.breaks)


def _lost_beliefs(view_filter: ViewFilter, fallout: Spread) -> list[LostBelief]:
    holders = {holder for holder, _ in fallout.beliefs.values()}
    held = beliefs_of(view_filter, holders, ended=True, only=fallout.beliefs) if holders else []
    return [
        LostBelief(belief, fallout.beliefs[belief.id][1])
        for belief in held
        if not belief.since or fallout.reaches(moment(view_filter.outline.by_id[belief.since.scene].order))
    ]


def _start(view_filter: ViewFilter, retcon: Retcon) -> tuple[int, str]:
    if retcon.since is None:
        return ALWAYS, ""
    stop = view_filter.outline.find(retcon.since)[0]
    return moment(stop.world_order), f" from {stop.position.label}"


def _delete_entity(view_filter: ViewFilter, retcon: Retcon) -> _Plan:
    entity = view_filter.cast.find(retcon.target)
    since, phrase = _start(view_filter, retcon)
    fallout = Spread(view_filter, since=since)
    fallout.lose_entity(entity.id, None if retcon.since is None else tuple(Need))
    return _Plan(f"Delete {entity.name}{phrase}", fallout, entity.id, since)


def _kill(view_filter: ViewFilter, retcon: Retcon) -> _Plan:
    entity = view_filter.cast.find(retcon.target)
    return _new_state(
        view_filter, retcon, entity, "is dead" if entity.type is EntityType.CHARACTER else "is destroyed"
    )


def _change_state(view_filter: ViewFilter, retcon: Retcon) -> _Plan:
    if not retcon.to:
        raise BadInputError('Say what the state changes to, such as "is in Karn" or "is held by Tam".')
    return _new_state(view_filter, retcon, view_filter.cast.find(retcon.target), retcon.to)


def _new_state(view_filter: ViewFilter, retcon: Retcon, entity: Entity, text: str) -> _Plan:
    said, other = interpret(text)
    if not said.attribute:
        said, other = interpret(text := f"is {text}")
    if not said.attribute:
        raise BadInputError(
            f'"{retcon.to}" is not a state that can be followed. Try "is dead", "is lost", "is in Karn" or '
            '"is held by Tam", or change a fact by its id.'
        )
    since, phrase = _start(view_filter, retcon)
    fallout = Spread(view_filter, since=since)
    kind = next((kind for kind in _STATE_KINDS if said.attribute in kind), (said.attribute,))
    answers = {named.id for named in view_filter.cast.matching(other or "")}
    stated = facts_about(view_filter, [entity.id], ended=True, attributes=list(map(str, kind)))
    agreeing = {f.id for f in stated if (f.other.id in answers if f.other else f.value == said.value)}
    # A death that only comes sooner is still there for the later scenes that rest on it.
    fallout.uphold(agreeing)
    fallout.lose_facts(f.id for f in stated if f.id not in agreeing and _holds_at(view_filter, f, since))
    if said.value in _ENDS:
        fallout.lose_entity(entity.id, (*_NEEDS_IT_WHOLE, Need.ENTITY))
    elif entity.type is EntityType.ITEM and said.value == "unknown":
        fallout.lose_entity(entity.id, (Need.ITEM,))
    return _Plan(sentence(entity.name, text) + phrase, fallout, entity.id, since)


def _holds_at(view_filter: ViewFilter, fact: Fact, when: int) -> bool:
    """A new state replaces the one that it interrupts. Later changes still happen, unless it is for good."""
    if when == ALWAYS or fact.attribute not in _STATE_KINDS[0]:
        return True
    since, until = (
        moment(view_filter.outline.by_id[p.scene].world_order) if p else None
        for p in (fact.since, fact.until)
    )
    return (since is None or since <= when) and (until is None or when <= until)


def _alter_fact(view_filter: ViewFilter, retcon: Retcon) -> _Plan:
    fact = find_fact(view_filter, retcon.target)
    since, phrase = _start(view_filter, retcon)
    fallout = Spread(view_filter, since=since)
    fallout.lose_facts([fact.id])
    said = sentence(fact.entity.name, fact.text)
    if retcon.kind is RetconKind.REMOVE_FACT:
        return _Plan(f'Remove "{said}"{phrase}', fallout)
    return _Plan(f'Change "{said}"' + (f' to "{retcon.to}"' if retcon.to else "") + phrase, fallout)


def _cut_scene(view_filter: ViewFilter, retcon: Retcon) -> _Plan:
    stops = view_filter.outline.find(retcon.target)
    fallout = Spread(view_filter)
    fallout.cut(stop.id for stop in stops)
    return _Plan(f"Cut {_label(stops)}", fallout)


def _move_scene(view_filter: ViewFilter, retcon: Retcon) -> _Plan:
    stops = view_filter.outline.find(retcon.target)
    if retcon.before is not None:
        beside = view_filter.outline.find(retcon.before)
        side, told = "before", moment(beside[0].order)
    elif retcon.after is not None:
        beside = view_filter.outline.find(retcon.after)
        side, told = "after", end_of(beside[-1].order)
    else:
        raise BadInputError("Say where the scene goes: before or after which position.")
    first, moved = moment(stops[0].order), [stop.id for stop in stops]
    if told <= first:
        fallout = Spread(view_filter, until_told=end_of(stops[-1].order))
        for row in view_filter.read("retcon/too_early", scenes=moved, told=told, first=first, ends=_ENDS):
            fallout.break_(row["dependency"], ())
    else:
        # To the scenes that it is moved past, it is as if it were cut.
        fallout = Spread(view_filter, until_told=told)
        for row in view_filter.read("retcon/too_late", scenes=moved, told=told, ends=_ENDS):
            fallout.break_(row["dependency"], ())
        fallout.cut(moved)
    return _Plan(f"Move {_label(stops)} to {side} {_label(beside)}", fallout, loses=False)


def _label(stops: Sequence[OutlineScene]) -> str:
    first, last = stops[0], stops[-1]
    if first.chapter != last.chapter:
        return f"{counted(len(stops), 'scene')} from {first.position.label}"
    if len(stops) == len(first.chapter.scene_ids):
        return first.chapter.label
    return f"{first.chapter.label}, scene {first.chapter.scene_ids.index(first.id) + 1}"


_PLANNERS: dict[RetconKind, Callable[[ViewFilter, Retcon], _Plan]] = {
    RetconKind.DELETE_ENTITY: _delete_entity,
    RetconKind.KILL: _kill,
    RetconKind.CHANGE_STATE: _change_state,
    RetconKind.CHANGE_FACT: _alter_fact,
    RetconKind.REMOVE_FACT: _alter_fact,
    RetconKind.CUT_SCENE: _cut_scene,
    RetconKind.MOVE_SCENE: _move_scene,
}
