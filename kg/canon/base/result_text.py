"""Results in a writer's words, as lines of text. The command line and `ask` both use these."""

from collections.abc import Iterable, Iterator, Sequence

from kg.model.answers import Contact, Exposure, Knowledge, Line
from kg.model.bible import (
    Accuracy,
    Belief,
    Conflict,
    Dependency,
    Fact,
    HitKind,
    Need,
    Position,
    SearchHit,
)
from kg.model.text import listed, sentence
from kg.model.time_travel import Difference, State, TimelineEntry, World
from kg.model.vocabulary import Attribute, EntityType, Learned
from kg.reading.claims.kinship import Tie, role_of

SHORT_LIST = 12
_HOW = {Learned.SAW: "saw it", Learned.INFERRED: "worked it out", Learned.RUMOUR: "heard a rumour"}
_CONTACTS = {Contact.SAID: "spoke of it", Contact.THOUGHT: "had it in mind"}
_QUOTE_CHARACTERS = 320
_GROUPS = {
    Accuracy.TRUE: "True",
    Accuracy.FALSE: "False",
    Accuracy.UNCERTAIN: "Uncertain",
    Accuracy.UNVERIFIED: "Unverified (the story has not said)",
}


def at(position: Position | None) -> str:
    return f"at the end of {position.label}" if position else "at the end of the story"


def as_text(lines: Iterable[Line]) -> str:
    said = []
    for line in lines:
        margin = "  " * line.depth
        if line.text:
            said.append(margin + line.text)
        if line.evidence:
            said.append(margin + "  " * bool(line.text) + line.evidence.shown(_QUOTE_CHARACTERS))
    return "\n".join(said)


def capped(heading: str, lines: Sequence[Line], limit: int | None) -> Iterator[Line]:
    """A heading and its items. Nothing, if there are none."""
    if lines:
        yield Line(heading, 0)
        yield from lines[:limit]
        if limit is not None and len(lines) > limit:
            yield Line(f"… and {len(lines) - limit:,} more")


def fact_line(fact: Fact, depth: int = 1, *, subject: bool = True) -> Line:
    text = sentence(fact.entity.name, fact.text) if subject else fact.text
    if not fact.evidence:
        text += f" (the author's entry{f', from {fact.since.label}' if fact.since else ''})"
    if not fact.holds:
        text += f" (until {fact.until.label})" if fact.until else " (no longer)"
    if fact.constant is not None:
        text += " (constant)" if fact.constant else " (variable)"
    return Line(text, depth, next(iter(fact.evidence), None), fact.id)


def state_lines(state: State, limit: int | None = SHORT_LIST) -> Iterator[Line]:
    yield Line(f"{state.entity.name}: {_standing(state)}", 0)
    yield from map(fact_line, [*filter(None, [state.life_fact]), *state.whereabouts])
    yield from capped("Holding", [fact_line(fact) for fact in state.holding], limit)
    yield from capped("Relationships", [fact_line(fact) for fact in one_way([state])], limit)


def one_way(states: Iterable[State]) -> list[Fact]:
    """Their relationships. Of "Ann is Bo's mother" and "Bo is Ann's son", only the first."""
    kept: dict[Tie | str, Fact] = {}
    for fact in (fact for state in states for fact in state.relationships):
        role = role_of(fact.value or "") if fact.attribute == Attribute.KIN else None
        kept.setdefault(
            Tie(fact.entity.id, role, fact.other.id).key if role and fact.other else fact.id, fact
        )
    return list(kept.values())


def _standing(state: State) -> str:
    parts = [state.life if state.life != "unknown" else "only spoken of so far"] if state.life else []
    if parts and state.life_fact and state.life_fact.constant is False:
        parts[0] += " (variable)"
    if state.whereabouts:
        where = state.whereabouts[0]
        parts.append(where.text.removeprefix("is ") + " (variable)" * (where.constant is False))
    elif state.life in ("alive", None) and state.entity.type in (EntityType.CHARACTER, EntityType.ITEM):
        parts.append("whereabouts not told")
    if state.holding:
        parts.append(f"holding {listed(fact.entity.name for fact in state.holding)}")
    return "; ".join(parts) or state.entity.type


def world_lines(world: World, limit: int | None = SHORT_LIST) -> Iterator[Line]:
    yield Line(f"The world {at(world.position)}", 0)
    for kind, heading in ((EntityType.CHARACTER, "Characters"), (EntityType.ITEM, "Items")):
        states = [state for state in world.states if state.entity.type is kind]
        yield from capped(heading, [_state_line(state) for state in states], limit)
    for kind, heading in (
        (EntityType.LOCATION, "Places"),
        (EntityType.FACTION, "Factions"),
        (EntityType.LORE, "Lore"),
    ):
        names = [state.entity.name for state in world.states if state.entity.type is kind]
        more = [f"{len(names) - limit:,} more"] if limit and len(names) > limit else []
        yield from capped(heading, [Line(listed(names[:limit] + more))] if names else [], None)
    yield from capped("Relationships", [fact_line(fact) for fact in one_way(world.states)], limit)
    named = [Line(s.entity.name, item=s.entity.id) for s in world.states if s.entity.type is EntityType.EVENT]
    yield from capped(
        "What has happened, latest first", named + [fact_line(fact) for fact in reversed(world.events)], limit
    )


def _state_line(state: State) -> Line:
    latest = state.life_fact or next(iter(state.whereabouts), None)
    return Line(
        f"{state.entity.name}: {_standing(state)}",
        1,
        fact_line(latest).evidence if latest else None,
        state.entity.id,
    )


def timeline_lines(entries: Iterable[TimelineEntry]) -> Iterator[Line]:
    heading = None
    for entry in entries:
        label = entry.position.label if entry.position else "Background"
        if label != heading:
            yield Line(heading := label, 0)
        yield Line(entry.text, 1, entry.evidence, entry.fact.id if entry.fact else None)


def difference_lines(difference: Difference, limit: int | None = SHORT_LIST) -> Iterator[Line]:
    before = difference.before.label if difference.before else "the start"
    yield Line(f"Changes since {before}, {at(difference.after)}", 0)
    yield from capped(
        "New", [Line(f"{e.name} ({e.type})", item=e.id) for e in difference.new_entities], limit
    )
    yield from capped("Now true", [fact_line(fact) for fact in difference.gained], limit)
    yield from capped("No longer true", [fact_line(fact) for fact in difference.ended], limit)


def how_learned(learned: Learned, source: str | None) -> str:
    if learned is Learned.TOLD:
        return f"told by {source}" if source else "was told"
    if learned is Learned.READ:
        return f"read it from {source}" if source else "read it"
    return _HOW.get(learned, "how is not told")


def belief_line(belief: Belief, depth: int = 1) -> Line:
    notes = (
        [how_learned(belief.learned, belief.source.name if belief.source else None)]
        if belief.learned is not Learned.UNKNOWN
        else []
    )
    if belief.since and not belief.evidence:
        notes.append(f"from {belief.since.label}")
    if not belief.held:
        notes.append(f"until {belief.until.label}" if belief.until else "no longer")
    return Line(belief.text + (f" ({'; '.join(notes)})" if notes else ""), depth, belief.evidence, belief.id)


def belief_lines(beliefs: Sequence[Belief], limit: int | None = SHORT_LIST // 2) -> Iterator[Line]:
    for accuracy, heading in _GROUPS.items():
        yield from capped(heading, [belief_line(b) for b in beliefs if b.accuracy is accuracy], limit)


def how_exposed(exposure: Exposure) -> str:
    source = exposure.source.name if exposure.source else None
    return _CONTACTS.get(exposure.contact) or how_learned(exposure.learned, source)


def _since(knowledge: Knowledge) -> str:
    start = f"since {knowledge.since.label}" if knowledge.since else "from the start"
    return f"{start} ({how_exposed(knowledge.exposures[0])})"


def knowledge_lines(knowledge: Knowledge) -> Iterator[Line]:
    name = knowledge.character.name
    if knowledge.knows:
        yield Line(f"{name} has {'likely ' * knowledge.likely}known {_since(knowledge)}.", 0)
    elif knowledge.exposures:
        yield Line(f"{name} does not know. What they believe of it is false.", 0)
    else:
        yield Line(f"No sign was found that {name} knows this, in what they said, heard, read or saw.", 0)
    for exposure in knowledge.exposures:
        how = how_exposed(exposure)
        text = f"{exposure.text} ({how})" if exposure.text else how[0].upper() + how[1:]
        yield Line(text, 1, exposure.evidence, exposure.belief)
    if closest := knowledge.closest:
        yield Line(f"The closest passage ({how_exposed(closest)})", 1, closest.evidence)


def knower_lines(knowers: Sequence[Knowledge], limit: int | None = SHORT_LIST) -> Iterator[Line]:
    lines = [
        Line(f"{one.character.name}, {'likely ' * one.likely}{_since(one)}", 1, one.exposures[0].evidence)
        for one in knowers
    ]
    yield from capped("Those who know, the earliest first", lines, limit)
    if not knowers:
        yield Line("No sign was found that anyone knows this.", 0)


def unknown_lines(name: str, facts: Sequence[Fact]) -> Iterator[Line]:
    yield from capped(
        f"The reader knows, and there is no sign that {name} does", [*map(fact_line, facts)], None
    )
    if not facts:
        yield Line(f"Nothing was found that the reader knows and {name} does not.", 0)


def conflict_lines(conflicts: Iterable[Conflict]) -> Iterator[Line]:
    for conflict in conflicts:
        yield Line(f"{conflict.facts[0].entity.name}: {conflict.reason}", 0)
        yield from map(fact_line, conflict.facts)


def hit_line(hit: SearchHit) -> Line:
    if hit.kind is HitKind.PASSAGE:
        return Line("", 1, hit.evidence)
    if hit.kind is HitKind.EXCERPT and hit.entity:
        return Line(f"About {hit.entity.name}", 1, hit.evidence, hit.id)
    return Line(hit.text, 1, hit.evidence, hit.id)


def dependency_line(dependency: Dependency, depth: int = 1) -> Line:
    said = dependency.assumption if dependency.kind is Need.LINE else f"assumes that {dependency.assumption}"
    return Line(said, depth, dependency.evidence, dependency.id)
