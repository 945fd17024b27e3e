"""For each kind of retcon: what it takes away, and the sentences that it touches directly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from kg.canon.base.outline import OutlineScene, chapter_number
from kg.canon.retcons.found_lines import FoundLine
from kg.canon.retcons.references import reached_from, relying_on
from kg.canon.retcons.renaming import Renaming
from kg.canon.retcons.sentence_index import SentenceIndex
from kg.canon.retcons.spread import DirectLoss
from kg.canon.retcons.suppositions import facts_on, sentences_showing, split_names
from kg.canon.retcons.uses import entity_uses, head_noun, noun_uses
from kg.canon.views.facts import facts_about
from kg.canon.views.items import find_fact
from kg.canon.views.view_filter import ViewFilter
from kg.judges.attributes import interpret
from kg.model.bible import Entity, Fact, Need
from kg.model.errors import BadInputError, NotFoundError
from kg.model.moments import ALWAYS, end_of, moment
from kg.model.retcon import LineKind, NameForm, Retcon, RetconKind
from kg.model.text import counted, sentence, words
from kg.model.vocabulary import WHEREABOUTS_ATTRIBUTES, Attribute, EntityType

_ENDS = ("dead", "destroyed")
_STATE_KINDS: tuple[tuple[str, ...], ...] = (WHEREABOUTS_ATTRIBUTES, (Attribute.LIFE,))


@dataclass(frozen=True, slots=True)
class Plan:
    description: str
    loss: DirectLoss
    lines: Sequence[FoundLine] = ()
    # False where things are only told at another time, so that no fact or belief is lost.
    loses: bool = True
    forms: tuple[NameForm, ...] = ()
    warning: str = ""


def plan(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    if not words(str(retcon.target)):
        raise BadInputError("Say what the retcon changes: a name, a chapter or a fact's id.")
    return _PLANNERS[RetconKind(retcon.kind)](view_filter, retcon)


def _start(view_filter: ViewFilter, retcon: Retcon) -> tuple[int, str]:
    """The world time from which it applies, and the words that say so."""
    if retcon.since is None:
        return ALWAYS, ""
    scene = view_filter.outline.find(retcon.since)[0]
    return moment(scene.world_order), f" from {scene.position.label}"


def _subject(
    view_filter: ViewFilter, name: str, *, mentions_may_stand: bool = False
) -> tuple[str, Entity | None, list[FoundLine]]:
    """What to call it, its entity if it has one, and its uses. A thing need not be in the cast."""
    index = SentenceIndex.of(view_filter)
    try:
        entity = view_filter.cast.find(name)
    except NotFoundError:
        if not (lines := list(noun_uses(index, name))):
            raise
        things = [e for e in view_filter.cast.matching(head_noun(name)) if e.type is not EntityType.CHARACTER]
        return name, things[0] if len(things) == 1 else None, lines
    lines = list(entity_uses(index, entity, mentions_may_stand=mentions_may_stand))
    if entity.type is not EntityType.CHARACTER and head_noun(entity.name) in entity.name.split():
        lines += noun_uses(index, entity.name)
    return entity.name, entity, lines


def _delete(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    if chapter_number(retcon.target) and words(retcon.target)[0] == "chapter":
        return _cut(view_filter, retcon)
    name, entity, lines = _subject(view_filter, retcon.target)
    since, phrase = _start(view_filter, retcon)
    needs = None if retcon.since is None else tuple(Need)
    return Plan(
        f"Delete {name}{phrase}", DirectLoss(since, entity=entity.id if entity else None, needs=needs), lines
    )


def _kill(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    # The dead can still be spoken of.
    name, entity, lines = _subject(view_filter, retcon.target, mentions_may_stand=True)
    since, phrase = _start(view_filter, retcon)
    text = "is dead" if entity and entity.type is EntityType.CHARACTER else "is destroyed"
    loss = _state_loss(view_filter, entity, text, since) if entity else DirectLoss(since)
    return Plan(sentence(name, text) + phrase, loss, lines)


def _change_state(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    if not retcon.to:
        raise BadInputError('Say what the state changes to, such as "is in Karn" or "is held by Tam".')
    text = retcon.to if interpret(retcon.to)[0].attribute else f"is {retcon.to}"
    said = interpret(text)[0]
    if not said.attribute:
        raise BadInputError(
            f'"{retcon.to}" is not a state that can be followed. Try "is dead", "is lost", "is in Karn" or '
            '"is held by Tam", or suppose it in your own words.'
        )
    if said.value in _ENDS:
        return _kill(view_filter, retcon)
    name, entity, uses = _subject(view_filter, retcon.target)
    since, phrase = _start(view_filter, retcon)
    loss = _state_loss(view_filter, entity, text, since) if entity else DirectLoss(since)
    lines = _evidence_lines(view_filter, [find_fact(view_filter, key) for key in loss.facts])
    if said.attribute not in WHEREABOUTS_ATTRIBUTES:
        lines += sentences_showing(view_filter, [entity] if entity else [], text, f"bears on “{text}”")
    elif not entity or entity.type is not EntityType.CHARACTER:
        # Whoever handles a thing that is lost or elsewhere has to get it first.
        lines += (replace(line, likely=True) for line in uses if line.kind is LineKind.APPEARS)
    return Plan(sentence(name, text) + phrase, loss, lines)


def _state_loss(view_filter: ViewFilter, entity: Entity, text: str, since: int) -> DirectLoss:
    said, other = interpret(text)
    kind = next((kind for kind in _STATE_KINDS if said.attribute in kind), (said.attribute,))
    others = {named.id for named in view_filter.cast.matching(other or "")}
    stated = facts_about(view_filter, [entity.id], ended=True, attributes=list(map(str, kind)))
    # A death that only comes sooner is still there for the later scenes that rest on it.
    upheld = [f.id for f in stated if (f.other.id in others if f.other else f.value == said.value)]
    replaced = [f.id for f in stated if f.id not in upheld and _is_replaced(view_filter, f, since)]
    loss = DirectLoss(since, facts=replaced, upheld=upheld)
    if said.value in _ENDS:
        loss.entity, loss.needs = entity.id, (Need.ALIVE, Need.ITEM, Need.ENTITY)
    elif entity.type is EntityType.ITEM and said.value == "unknown":
        loss.entity, loss.needs = entity.id, (Need.ITEM,)
    return loss


def _is_replaced(view_filter: ViewFilter, fact: Fact, when: int) -> bool:
    """A new whereabouts replaces only the one that holds at that time. Any other state replaces all."""
    if when == ALWAYS or fact.attribute not in WHEREABOUTS_ATTRIBUTES:
        return True
    since, until = (
        moment(view_filter.outline.by_id[p.scene].world_order) if p else None
        for p in (fact.since, fact.until)
    )
    return (since is None or since <= when) and (until is None or when <= until)


def _evidence_lines(
    view_filter: ViewFilter, facts: Sequence[Fact], *, likely: bool = False
) -> list[FoundLine]:
    index = SentenceIndex.of(view_filter)
    return [
        FoundLine(found, LineKind.SHOWS, f"tells that {sentence(fact.entity.name, fact.text)}", likely)
        for fact in facts
        for cited in fact.evidence
        if (found := index.at(cited.position.scene, cited.start))
    ]


def _change_fact(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    fact = find_fact(view_filter, retcon.target)
    since, phrase = _start(view_filter, retcon)
    said, subject = sentence(fact.entity.name, fact.text), view_filter.cast.entities[fact.entity.id]
    lines = _evidence_lines(view_filter, [fact])
    if fact.attribute not in WHEREABOUTS_ATTRIBUTES:
        matter = split_names(view_filter, fact.text)[1]
        lines += sentences_showing(view_filter, [subject], matter, f"shows that {said}")
    if retcon.kind is RetconKind.REMOVE_FACT:
        description = f'Remove "{said}"'
    else:
        description = f'Change "{said}"' + (f' to "{retcon.to}"' if retcon.to else "")
    return Plan(description + phrase, DirectLoss(since, facts=[fact.id]), lines)


def _suppose(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    entities, matter = split_names(view_filter, retcon.target)
    if not words(matter):
        raise BadInputError(f'Say what would be different, as in "{retcon.target} can swim".')
    since, phrase = _start(view_filter, retcon)
    lines = sentences_showing(view_filter, entities, matter, "bears on this")
    facts = facts_on(view_filter, entities, matter)
    loss = DirectLoss(since, facts=[fact.id for fact in facts])
    return Plan(f'Suppose "{retcon.target}"{phrase}', loss, _evidence_lines(view_filter, facts) + lines)


def _rename(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    new_name = " ".join((retcon.to or "").split())
    if not words(new_name):
        raise BadInputError("Say what the new name is.")
    entity = view_filter.cast.find(retcon.target)
    asked = retcon.target if entity in view_filter.cast.with_words(retcon.target) else entity.name
    renaming = Renaming(SentenceIndex.of(view_filter), view_filter.cast, entity, asked, new_name)
    since, phrase = _start(view_filter, retcon)
    taken = [other.name for other in view_filter.cast.matching(new_name) if other.id != entity.id]
    return Plan(
        f"Rename {asked} to {new_name}{phrase}",
        DirectLoss(since),
        list(renaming.lines()),
        forms=renaming.forms(),
        warning=f'"{new_name}" is already a name of {taken[0]}.' if taken else "",
    )


def _cut(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    try:
        cut = view_filter.outline.find(retcon.target)
    except NotFoundError:
        # A writer also says "cut" of a character.
        if view_filter.cast.matching(str(retcon.target)):
            return _delete(view_filter, retcon)
        raise
    later = reached_from(view_filter, cut[-1], view_filter.outline.scenes)
    lines = relying_on(view_filter, cut, later, moved=False)
    return Plan(f"Cut {_label(cut)}", DirectLoss(scenes=[scene.id for scene in cut]), lines)


def _move(view_filter: ViewFilter, retcon: Retcon) -> Plan:
    moved = view_filter.outline.find(retcon.target)
    if retcon.before is not None:
        beside = view_filter.outline.find(retcon.before)
        side, told = "before", moment(beside[0].order)
    elif retcon.after is not None:
        beside = view_filter.outline.find(retcon.after)
        side, told = "after", end_of(beside[-1].order)
    else:
        raise BadInputError("Say where the scene goes: before or after which position.")
    first, last, ids = moment(moved[0].order), end_of(moved[-1].order), [scene.id for scene in moved]
    passed = [s for s in view_filter.outline.scenes if min(told, last) <= moment(s.order) < max(told, first)]
    passed = [scene for scene in passed if scene not in moved]
    if told <= first:
        rows = view_filter.read("retcon/too_early", scenes=ids, told=told, first=first, ends=_ENDS)
        loss, sources, relying = DirectLoss(until_told=last), passed, moved
    else:
        # For the scenes that it is moved past, it is as if it were cut.
        rows = view_filter.read("retcon/too_late", scenes=ids, told=told, ends=_ENDS)
        loss, sources, relying = DirectLoss(until_told=told, scenes=ids), moved, passed
    loss.dependencies = [row["dependency"] for row in rows]
    lines = relying_on(view_filter, sources, relying, moved=True)
    return Plan(f"Move {_label(moved)} to {side} {_label(beside)}", loss, lines, loses=False)


def _label(scenes: Sequence[OutlineScene]) -> str:
    first, last = scenes[0], scenes[-1]
    if first.chapter != last.chapter:
        return f"{counted(len(scenes), 'scene')} from {first.position.label}"
    if len(scenes) == len(first.chapter.scene_ids):
        return first.chapter.label
    return f"{first.chapter.label}, scene {first.chapter.scene_ids.index(first.id) + 1}"


_PLANNERS: dict[RetconKind, Callable[[ViewFilter, Retcon], Plan]] = {
    RetconKind.DELETE_ENTITY: _delete,
    RetconKind.KILL: _kill,
    RetconKind.CHANGE_STATE: _change_state,
    RetconKind.CHANGE_FACT: _change_fact,
    RetconKind.REMOVE_FACT: _change_fact,
    RetconKind.SUPPOSE: _suppose,
    RetconKind.RENAME: _rename,
    RetconKind.CUT_SCENE: _cut,
    RetconKind.MOVE_SCENE: _move,
}
