"""Derive every node of a story. The same ground always gives the same rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.assertions import Asserter, Assertion
from kg.canon.derive.beliefs import BeliefTracker, belief_rows, claim_rows, end_superseded, entered_beliefs
from kg.canon.derive.cast import Cast
from kg.canon.derive.dependencies import DependencyFinder
from kg.canon.derive.dependency_rulings import dependency_rows, entered_needs, standing_needs
from kg.canon.derive.equivalence import Equivalence
from kg.canon.derive.excerpts import FiledExcerpt, excerpt_rows, file_excerpts
from kg.canon.derive.facts import fact_rows, group_exactly, name_facts
from kg.canon.derive.identity import Identities, find_identities
from kg.canon.derive.lapses import lapse_rows
from kg.canon.derive.matching import Matching
from kg.canon.derive.model_findings import add_findings
from kg.canon.derive.passages import passage_rows
from kg.canon.derive.readings import read_story
from kg.canon.derive.recognition import Recogniser
from kg.canon.derive.references import References
from kg.canon.derive.removals import Removals
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.scenes import ResolvedScene, set_stages, stage_rows
from kg.canon.derive.slips.checks import find_slips
from kg.canon.derive.slips.rows import idle_rulings, slip_rows
from kg.canon.derive.slips.values import CheckedStory
from kg.canon.derive.splits import apply_split
from kg.canon.derive.timeline import Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.judges.facts import FactJudge
from kg.model.decisions import FactRuling, Removal, SlipRuling, Split, WorldTime
from kg.model.findings import SceneFinding
from kg.model.ids import content_id
from kg.model.likeness import EntityRecord
from kg.model.merging import FactTally
from kg.model.moments import end_of
from kg.model.progress import Progress
from kg.model.reading import Reading, Statement, Voice
from kg.model.vocabulary import EntityType

_ENTITY_LABELS = {
    EntityType.CHARACTER: nodes.Character,
    EntityType.LOCATION: nodes.Location,
    EntityType.ITEM: nodes.Item,
    EntityType.FACTION: nodes.Faction,
    EntityType.EVENT: nodes.Event,
    EntityType.LORE: nodes.Lore,
}


@dataclass(frozen=True, slots=True)
class Bible:
    rows: list[Row]
    notices: list[str]
    facts: FactTally
    # What a language model could help with: unclear pairs of entities, and of each entity's facts.
    open_matches: list[tuple[EntityRecord, EntityRecord]]
    open_pairs: dict[str, list[tuple[Statement, Statement]]]
    # The names of the entities that each scene mentions.
    names: dict[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class _Tellings:
    asserter: Asserter
    recogniser: Recogniser
    removals: Removals
    narrated: list[Assertion]
    entered: list[Assertion]
    believed: list[Assertion]
    said: list[Assertion]
    excerpts: list[FiledExcerpt]


def derive(inputs: StoryInputs, cache_folder: Path, progress: Progress) -> Bible:
    rulings = Rulings(inputs.decisions)
    timeline = Timeline(inputs)
    reading = read_story(timeline, rulings, cache_folder, progress)
    progress.step("Building the bible")
    add_findings(reading, timeline, rulings.of(SceneFinding))
    for split in rulings.of(Split):
        apply_split(reading, timeline, split)
    flashbacks = [index for index, scene in enumerate(reading.scenes) if scene.flashback]
    timeline.set_world_time(flashbacks, rulings.of(WorldTime))
    cast = Cast(reading, timeline, rulings, inputs.name_uses)
    stages = set_stages(reading, timeline, cast, rulings)

    identities = find_identities(reading, timeline, cast, rulings)
    told = _tellings(reading, timeline, cast, identities, rulings)
    matching = Matching(cast, identities, rulings)
    if matching.run(reading, stages, told.narrated + told.entered, cache_folder, progress):
        # Which question a statement answers depends on who is who.
        told = _tellings(reading, timeline, cast, identities, rulings)

    exact = group_exactly(told.narrated + told.entered, identities, timeline.routes)
    equivalence = Equivalence(
        exact, cast, identities, rulings, FactJudge(cache_folder, progress), told.recogniser
    )
    facts = equivalence.facts
    name_facts(facts)

    minds = BeliefTracker(stages, cast, identities, told.removals)
    minds.follow(told.narrated + told.believed + told.said)
    references = References(told.recogniser, told.removals, facts, minds.beliefs)
    beliefs = minds.beliefs + entered_beliefs(rulings, timeline, cast, told.asserter, references.fact)
    end_superseded(beliefs, rulings, timeline, references.belief)
    needs = [
        *DependencyFinder(cast, facts, beliefs).of_story(stages, minds.recalls),
        *entered_needs(rulings, timeline, cast, references, beliefs),
    ]
    standing = standing_needs(needs, rulings, timeline, references)
    needs += [need for need in standing if need.broken_by]

    dependencies = list(dependency_rows(standing))
    telling = CheckedStory(stages, cast, identities, facts, told.said, beliefs, needs)
    slips = list(find_slips(telling, equivalence.clashes(), dependencies))
    idle: list[Removal | FactRuling | SlipRuling] = [
        *told.removals.idle,
        *equivalence.idle,
        *idle_rulings(slips, telling, rulings),
    ]
    rows = [
        *_source_rows(inputs, timeline),
        *_entity_rows(cast, identities),
        *(
            row
            for stage, found in zip(stages, reading.scenes, strict=True)
            for row in (*stage_rows(stage, cast, timeline), *passage_rows(stage, found.claims))
        ),
        *fact_rows(facts, cast),
        *claim_rows(told.said, stages, cast),
        *excerpt_rows(told.excerpts),
        *belief_rows(beliefs, cast),
        *dependencies,
        *equivalence.rows(),
        *slip_rows(slips, telling, rulings),
        *matching.rows(),
        *lapse_rows(inputs.decisions, timeline, cast, idle),
    ]
    names = {stage.scene.id: _names_in(stage, cast) for stage in stages}
    return Bible(
        rows, reading.notices, equivalence.tally(), matching.open_matches(), equivalence.open_pairs(), names
    )


def _tellings(
    reading: Reading, timeline: Timeline, cast: Cast, identities: Identities, rulings: Rulings
) -> _Tellings:
    """Without what the author has removed."""
    asserter = Asserter(timeline, cast, identities, rulings)
    read, entered = list(asserter.read(reading)), list(asserter.entered_facts())
    excerpts = list(file_excerpts(reading, timeline, cast))
    recogniser = Recogniser([*read, *entered, *excerpts], timeline, cast, identities, rulings)
    removals = Removals(recogniser, rulings)
    by_voice = defaultdict(list)
    for assertion in read:
        if assertion.claim and assertion not in removals.struck:
            by_voice[assertion.claim.voice].append(assertion)
    return _Tellings(
        asserter,
        recogniser,
        removals,
        by_voice[Voice.NARRATED],
        entered,
        by_voice[Voice.BELIEVED],
        by_voice[Voice.SAID],
        [excerpt for excerpt in excerpts if excerpt not in removals.struck],
    )


def _names_in(stage: ResolvedScene, cast: Cast) -> tuple[str, ...]:
    """Only names that are told by then, or a model could word a fact with a later one."""
    end = end_of(stage.scene.order)
    members = (cast.members[key] for key in stage.mentioned_in(0, len(stage.scene.text)))
    return tuple(
        name
        for member in members
        for name, use in member.names.items()
        if use.uses and use.is_told_by(end, cast.routes)
    )


def _source_rows(inputs: StoryInputs, timeline: Timeline) -> Iterator[Row]:
    for order, (name, draft) in enumerate(inputs.drafts.items()):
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
    for key, member in cast.members.items():
        link = identities.links.get(key)
        absorbed = [] if link else identities.members(key)[1:]
        names = dict.fromkeys(name for one in (key, *absorbed) for name in cast.members[one].names)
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
            same_as_retold=list(link.retold) if link and link.retold else None,
            same_as_decision=link and link.decision,
            members=absorbed or None,
        )
        for rank, (name, use) in enumerate(member.names.items()):
            alias = content_id("a", key, name)
            yield Row(
                nodes.Alias,
                id=alias,
                name=name,
                entity=key,
                told=use.told,
                retold=use.retold or None,
                rank=rank,
                uses=use.uses,
            )
