"""Derive every node of a story. The same inputs always give the same rows."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kg.canon.base.caches import cache_folder, memory_cache
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.assertions import Assertion, AssertionBuilder
from kg.canon.derive.beliefs import BeliefTracker, belief_rows, claim_rows, end_superseded, entered_beliefs
from kg.canon.derive.cast import Cast
from kg.canon.derive.cast_rows import entity_rows, source_rows
from kg.canon.derive.dependencies import DependencyFinder
from kg.canon.derive.dependency_rulings import dependency_rows, entered_needs, standing_needs
from kg.canon.derive.equivalence import Equivalence
from kg.canon.derive.excerpts import FiledExcerpt, excerpt_rows, file_excerpts
from kg.canon.derive.facts import assign_fact_ids, fact_rows, group_exactly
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
from kg.canon.derive.scenes import ResolvedScene, resolve_scenes, scene_rows
from kg.canon.derive.slips.checks import find_slips
from kg.canon.derive.slips.detailed_story import detailed_story
from kg.canon.derive.slips.rows import idle_rulings, slip_rows
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.splits import apply_split
from kg.canon.derive.timeline import Timeline
from kg.graph.rows import Row
from kg.graph.stories import StoryKey
from kg.judges.facts import FactJudge
from kg.judges.probes import Prober
from kg.model.decisions import FactRuling, Removal, SlipRuling, Split, WorldTime
from kg.model.findings import SceneFinding
from kg.model.likeness import EntityRecord
from kg.model.merging import FactTally
from kg.model.moments import end_of
from kg.model.progress import Progress
from kg.model.reading import Reading, Statement, Voice
from kg.runtime.memory import collector_paused


@dataclass(frozen=True, slots=True)
class Bible:
    """All the derived nodes of one revision, and what the derivation has to report."""

    rows: list[Row]
    notices: list[str]
    facts: FactTally
    # What a language model could help with: unclear pairs of entities, and of each entity's facts.
    open_matches: list[tuple[EntityRecord, EntityRecord]]
    open_pairs: dict[str, list[tuple[Statement, Statement]]]
    # Gives the names of the entities that a scene mentions, by its id.
    names_in: Callable[[str], tuple[str, ...]]
    # What the continuity checks looked at, which their weights are fitted on.
    checked: CheckedStory


@dataclass(frozen=True, slots=True)
class _Statements:
    """The assertions by who vouches for them, and the excerpts, less those that the author removed."""

    builder: AssertionBuilder
    recogniser: Recogniser
    removals: Removals
    narrated: list[Assertion]
    entered: list[Assertion]
    believed: list[Assertion]
    said: list[Assertion]
    excerpts: list[FiledExcerpt]


def derive_story(story: StoryKey, inputs: StoryInputs, progress: Progress) -> Bible:
    """As `derive`, but it reuses what this process last derived of the story."""
    cache = memory_cache(story)
    with collector_paused(), cache.memo.active():
        bible = derive(inputs, cache_folder(story), progress)
    cache.nodes = len(bible.rows)
    return bible


def derive(inputs: StoryInputs, folder: Path, progress: Progress) -> Bible:
    rulings = Rulings(inputs.decisions)
    timeline = Timeline(inputs)
    reading = read_story(timeline, rulings, folder, progress)
    progress.step("Building the bible")
    add_findings(reading, timeline, rulings.of(SceneFinding))
    for split in rulings.of(Split):
        apply_split(reading, timeline, split)
    flashbacks = [index for index, scene in enumerate(reading.scenes) if scene.flashback]
    timeline.set_world_time(flashbacks, rulings.of(WorldTime))
    timeline.reuse_scenes()
    cast = Cast(reading, timeline, rulings, inputs.name_uses)
    scenes = resolve_scenes(reading, timeline, cast, rulings)

    identities = find_identities(reading, timeline, cast, rulings)
    stated = _statements(reading, timeline, cast, identities, rulings)
    matching = Matching(cast, identities, rulings)
    if matching.run(reading, scenes, stated.narrated + stated.entered, folder, progress):
        # Which question a statement answers depends on who is who.
        stated = _statements(reading, timeline, cast, identities, rulings)

    exact = group_exactly(stated.narrated + stated.entered, identities, timeline.routes)
    equivalence = Equivalence(
        exact, cast, identities, rulings, FactJudge(folder, progress), stated.recogniser
    )
    facts = equivalence.facts
    assign_fact_ids(facts)

    tracker = BeliefTracker(scenes, cast, identities, stated.removals)
    tracker.follow(stated.narrated + stated.believed + stated.said)
    references = References(stated.recogniser, stated.removals, facts, tracker.beliefs)
    beliefs = tracker.beliefs + entered_beliefs(rulings, timeline, cast, stated.builder, references.fact)
    end_superseded(beliefs, rulings, timeline, references.belief)
    needs = [
        *DependencyFinder(cast, facts, beliefs).of_story(scenes, tracker.recalls),
        *entered_needs(rulings, timeline, cast, references, beliefs),
    ]
    standing = standing_needs(needs, rulings, timeline, references)
    needs += [need for need in standing if need.broken_by]

    dependencies = list(dependency_rows(standing))
    prober = Prober(folder, progress)
    details = detailed_story(reading, scenes, cast, identities, stated.removals.struck, prober)
    checked = CheckedStory(
        scenes, cast, identities, facts, stated.said, stated.excerpts, beliefs, needs, details, prober
    )
    slips = find_slips(checked, equivalence.clashes(), dependencies)
    idle: list[Removal | FactRuling | SlipRuling] = [
        *stated.removals.idle,
        *equivalence.idle,
        *idle_rulings(slips, checked, rulings),
    ]
    rows = [
        *source_rows(inputs, timeline),
        *entity_rows(cast, identities),
        *(row for one in scenes for row in (*scene_rows(one, cast, timeline), *passage_rows(one))),
        *fact_rows(facts, cast),
        *claim_rows(stated.said, scenes, cast),
        *excerpt_rows(stated.excerpts),
        *belief_rows(beliefs, cast),
        *dependencies,
        *equivalence.rows(),
        *slip_rows(slips, checked, rulings),
        *matching.rows(),
        *lapse_rows(inputs.decisions, timeline, cast, identities, idle),
    ]
    by_id = {resolved.scene.id: resolved for resolved in scenes}
    return Bible(
        rows,
        reading.notices,
        equivalence.tally(),
        matching.open_matches(),
        equivalence.open_pairs(),
        lambda key: _names_in(by_id[key], cast),
        checked,
    )


def _statements(
    reading: Reading, timeline: Timeline, cast: Cast, identities: Identities, rulings: Rulings
) -> _Statements:
    builder = AssertionBuilder(timeline, cast, identities, rulings)
    read, entered = list(builder.read(reading)), list(builder.entered_facts())
    excerpts = list(file_excerpts(reading, timeline, cast))
    recogniser = Recogniser([*read, *entered, *excerpts], timeline, cast, identities, rulings)
    removals = Removals(recogniser, rulings)
    by_voice = defaultdict(list)
    for assertion in read:
        if assertion.claim and assertion not in removals.struck:
            by_voice[assertion.claim.voice].append(assertion)
    return _Statements(
        builder,
        recogniser,
        removals,
        by_voice[Voice.NARRATED],
        entered,
        by_voice[Voice.BELIEVED],
        by_voice[Voice.SAID],
        [excerpt for excerpt in excerpts if excerpt not in removals.struck],
    )


def _names_in(resolved: ResolvedScene, cast: Cast) -> tuple[str, ...]:
    """Only names told by the scene's end, so that a model cannot word a fact with a later name."""
    end = end_of(resolved.scene.order)
    members = (cast.members[key] for key in resolved.mentioned_in(0, len(resolved.scene.text)))
    return tuple(
        name
        for member in members
        for name, use in member.names.items()
        if use.uses and use.is_told_by(end, cast.routes)
    )
