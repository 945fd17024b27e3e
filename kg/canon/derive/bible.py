"""Derive every node of a story. The same ground always gives the same rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kg.canon.derive.assertions import Asserter, Assertion
from kg.canon.derive.beliefs import Minds, belief_rows, claim_rows, end_superseded, entered_beliefs
from kg.canon.derive.cast import Cast
from kg.canon.derive.conflicts import conflict_rows
from kg.canon.derive.dependencies import Needs, dependency_rows, entered_needs
from kg.canon.derive.facts import fact_rows, group_exactly, name_facts
from kg.canon.derive.identity import Identities, find_identities
from kg.canon.derive.passages import passage_rows
from kg.canon.derive.readings import read_story
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.scenes import set_stages, stage_rows
from kg.canon.derive.timeline import Timeline
from kg.canon.ground import Ground
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.decisions import WorldTime
from kg.model.ids import content_id
from kg.model.progress import Progress
from kg.model.reading import Reading, Voice
from kg.model.text import listed
from kg.model.vocabulary import EntityType

_ENTITY_LABELS = {
    EntityType.CHARACTER: nodes.Character,
    EntityType.LOCATION: nodes.Location,
    EntityType.ITEM: nodes.Item,
    EntityType.FACTION: nodes.Faction,
    EntityType.EVENT: nodes.Event,
    EntityType.LORE: nodes.Lore,
}
_CANDIDATE_SCORE = 0.75
_LOST_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Bible:
    rows: list[Row]
    notices: list[str]


def derive(ground: Ground, cache_folder: Path, progress: Progress) -> Bible:
    rulings = Rulings(ground.decisions)
    timeline = Timeline(ground)
    reading = read_story(timeline, rulings, cache_folder, progress)
    progress.step("Building the bible")
    flashbacks = [index for index, scene in enumerate(reading.scenes) if scene.flashback]
    timeline.set_world_time(flashbacks, rulings.of(WorldTime))
    cast = Cast(reading, timeline, rulings, ground.name_uses)
    identities = find_identities(reading, timeline, cast)
    stages = set_stages(reading, timeline, cast, rulings)

    asserter = Asserter(timeline, cast, identities, rulings)
    read = list(asserter.read(reading))
    narrated = [a for a in _voiced(read, Voice.NARRATED) if not asserter.is_removed("fact", a)]
    said = [a for a in _voiced(read, Voice.SAID) if not asserter.is_removed("claim", a)]
    facts = group_exactly([*narrated, *asserter.entered_facts()], identities)
    name_facts(facts)
    facts_by_id = {key: fact for fact in facts for key in (fact.id, *(m.entry for m in fact.members)) if key}

    minds = Minds(stages, cast, identities, asserter)
    minds.follow([*narrated, *_voiced(read, Voice.BELIEVED), *said])
    beliefs = minds.beliefs + entered_beliefs(rulings, timeline, cast, asserter, facts_by_id)
    end_superseded(beliefs, rulings, timeline)
    needs = [
        *Needs(cast, facts, beliefs).of_story(stages, minds.recalls),
        *entered_needs(rulings, timeline, cast, facts_by_id, {belief.id: belief for belief in beliefs}),
    ]

    rows = [
        *_source_rows(ground, timeline),
        *_entity_rows(cast, identities),
        *(row for stage in stages for row in (*stage_rows(stage, cast), *passage_rows(stage))),
        *fact_rows(facts, cast),
        *claim_rows(said, stages, cast),
        *belief_rows(beliefs, cast),
        *dependency_rows(needs, rulings),
        *conflict_rows(facts, identities),
        *_candidate_rows(reading, cast, identities),
    ]
    return Bible(rows, reading.notices + _lost_notices(timeline))


def _voiced(assertions: Sequence[Assertion], voice: Voice) -> list[Assertion]:
    return [assertion for assertion in assertions if assertion.claim and assertion.claim.voice is voice]


def _lost_notices(timeline: Timeline) -> list[str]:
    lost = list(dict.fromkeys(timeline.lost))
    if not lost:
        return []
    more = [f"{len(lost) - _LOST_SHOWN} more"] if len(lost) > _LOST_SHOWN else []
    places = listed(lost[:_LOST_SHOWN] + more)
    return [f"The text no longer has {places}. Your decisions about them are kept, without that position."]


def _source_rows(ground: Ground, timeline: Timeline) -> Iterator[Row]:
    for order, (name, draft) in enumerate(ground.drafts.items()):
        chapters = sum(chapter.numbered for chapter in draft.chapters)
        yield Row(
            nodes.Source,
            id=name,
            name=name,
            order=order,
            draft=draft.id,
            chapters=chapters,
            words=draft.words(),
        )
    for chapter in timeline.chapters:
        yield Row(
            nodes.Chapter,
            id=chapter.id,
            name=chapter.label,
            source=chapter.source,
            title=chapter.title,
            number=chapter.number,
            printed_number=chapter.printed_number,
            parts=list(chapter.parts),
        )


def _entity_rows(cast: Cast, identities: Identities) -> Iterator[Row]:
    absorbed = defaultdict(list)
    for key in sorted(identities.links):
        absorbed[identities.survivor(key)].append(key)
    for key, member in cast.members.items():
        link = identities.links.get(key)
        names = dict.fromkeys(name for one in (key, *absorbed[key]) for name in cast.members[one].names)
        yield Row(
            _ENTITY_LABELS[member.type],
            id=key,
            name=member.name,
            type=member.type.value,
            origin=member.origin.value,
            aliases=list(names)[1:],
            synopsis=member.synopsis,
            properties=member.properties or None,
            told=member.told,
            when=None if member.told is None else member.when,
            same_as=link and link.into,
            same_as_told=link and link.told,
            members=absorbed[key] or None,
        )
        for rank, (name, use) in enumerate(member.names.items()):
            alias = content_id("a", key, name)
            yield Row(nodes.Alias, id=alias, name=name, entity=key, told=use.told, rank=rank, uses=use.uses)


def _candidate_rows(reading: Reading, cast: Cast, identities: Identities) -> Iterator[Row]:
    seen = set()
    for likeness in reading.likenesses:
        pair = sorted({identities.survivor(key) for key in cast.ids_of((likeness.a, likeness.b))})
        if len(pair) == 2 and likeness.score >= _CANDIDATE_SCORE and tuple(pair) not in seen:
            seen.add(tuple(pair))
            yield Row(
                nodes.MergeCandidate,
                id=content_id("k", *pair),
                name=" / ".join(cast.members[key].name for key in pair),
                entities=pair,
                score=likeness.score,
                signals={"name": likeness.reason},
                status="pending",
            )
