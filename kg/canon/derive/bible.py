"""Derive every node of a story. The same inputs always give the same rows."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from kg.canon.base.caches import cache_folder, memory_cache
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.assertions import Assertion, AssertionBuilder
from kg.canon.derive.assumptions import assumed_needs
from kg.canon.derive.beliefs import (
    belief_rows,
    claim_rows,
    entered_beliefs,
    read_beliefs,
    with_superseded_ended,
)
from kg.canon.derive.cast import Cast, CastMember
from kg.canon.derive.cast_rows import entity_rows, source_rows
from kg.canon.derive.dependencies import read_needs
from kg.canon.derive.dependency_rulings import dependency_rows, entered_needs, standing_needs
from kg.canon.derive.equivalence import Equivalence
from kg.canon.derive.excerpts import FiledExcerpt, excerpt_rows, file_excerpts
from kg.canon.derive.facts import assign_fact_ids, fact_rows, group_exactly, with_ended_states
from kg.canon.derive.identity import Identities, find_identities
from kg.canon.derive.lapses import lapse_rows
from kg.canon.derive.matching import Matching
from kg.canon.derive.model_reading.combining import add_findings
from kg.canon.derive.passages import passage_rows
from kg.canon.derive.readings import read_story
from kg.canon.derive.recognition import Recogniser
from kg.canon.derive.references import References
from kg.canon.derive.removals import Removals
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.scenes import ResolvedScene, resolve_scenes, scene_rows
from kg.canon.derive.slips.checks import find_slips
from kg.canon.derive.slips.detailed_story import detailed_story
from kg.canon.derive.slips.found import FoundSlip
from kg.canon.derive.slips.model_slips import model_slips
from kg.canon.derive.slips.rows import idle_rulings, slip_rows
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.splits import apply_split
from kg.canon.derive.timeline import Timeline
from kg.graph.rows import Row
from kg.graph.stories import StoryKey
from kg.judges.facts import FactJudge
from kg.judges.probes import Prober
from kg.model.decisions import FactRuling, Removal, SlipRuling, Split, Variation, WorldTime
from kg.model.findings import ContinuityFinding
from kg.model.likeness import EntityRecord
from kg.model.manuscript import SceneText
from kg.model.merging import FactTally
from kg.model.progress import Progress
from kg.model.reading import Reading, SceneReading, Statement, Voice
from kg.reading import pipeline
from kg.runtime.memo import Uncompared, memoize_last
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
    # Each scene's claims and speakers as our own reader has them, for a language model to correct.
    uncorrected: list[SceneReading]
    # What the continuity checks looked at, which their weights are fitted on.
    checked: CheckedStory


@dataclass(frozen=True, slots=True)
class _Unruled:
    """A bible without the nodes of its slips and lapses, and what those are made from."""

    bible: Bible
    slips: list[FoundSlip]
    timeline: Timeline
    # The decisions that found nothing to apply to.
    idle: list[Removal | FactRuling]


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
    """A ruling on a slip changes only its status, so those are applied last, to a bible that is reused."""
    others = tuple(one for one in inputs.decisions if not isinstance(one.body, SlipRuling | Variation))
    judge = FactJudge(folder, progress)
    unruled = _derive_unruled(
        replace(inputs, decisions=others),
        list(inputs.drafts),
        pipeline.VERSION,
        folder,
        Uncompared((judge, progress)),
    )
    bible, slips, rulings = unruled.bible, unruled.slips, Rulings(inputs.decisions)
    checked = bible.checked
    idle = [*unruled.idle, *idle_rulings(slips, checked, rulings)]
    rows = [
        *bible.rows,
        *slip_rows(slips, checked, rulings),
        *lapse_rows(inputs.decisions, unruled.timeline, checked.cast, checked.identities, idle),
    ]
    return replace(bible, rows=rows, facts=replace(bible.facts, nli_calls=judge.nli_calls))


@memoize_last
def _derive_unruled(
    inputs: StoryInputs,
    _sources: list[str],
    _reader: str,
    folder: Path,
    tools: Uncompared[tuple[FactJudge, Progress]],
) -> _Unruled:
    """It also depends on the order of the sources and on the reader, which `inputs` do not compare."""
    judge, progress = tools.value
    rulings = Rulings(inputs.decisions)
    timeline = Timeline(inputs)
    reading = read_story(timeline, rulings, folder, progress)
    progress.step("Building the bible")
    uncorrected = add_findings(reading, timeline, inputs.decisions, rulings)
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

    facts_stated = with_ended_states(stated.narrated + stated.entered, identities)
    exact = group_exactly(facts_stated, identities, timeline.routes)
    equivalence = Equivalence(exact, cast, identities, rulings, judge, stated.recogniser)
    facts = equivalence.facts
    assign_fact_ids(facts)

    read = [one for one in facts_stated if one.claim] + stated.believed + stated.said
    learned, recalls = read_beliefs(read, scenes, cast, identities, stated.removals)
    references = References(stated.recogniser, stated.removals, facts, learned)
    beliefs = learned + entered_beliefs(rulings, timeline, cast, stated.builder, references.fact)
    beliefs = with_superseded_ended(beliefs, rulings, timeline, references.belief)
    entered = list(entered_needs(rulings, timeline, cast, references, beliefs))
    cast.reuse_members()
    needs = [
        *assumed_needs(reading, timeline, cast, identities, facts, beliefs),
        *read_needs(scenes, cast, facts, beliefs, recalls),
        *entered,
    ]
    standing = standing_needs(needs, rulings, timeline, references)
    needs = needs + [need for need in standing if need.broken_by]

    dependencies = dependency_rows(standing)
    prober = Prober(folder, progress)
    details = detailed_story(reading, scenes, cast, identities, stated.removals.struck, prober)
    checked = CheckedStory(
        scenes, cast, identities, facts, stated.said, stated.excerpts, beliefs, needs, details, prober
    )
    by_models = model_slips(checked, timeline, rulings.of(ContinuityFinding))
    slips = find_slips(checked, equivalence.clashes(), dependencies, by_models)
    rows = [
        *source_rows(inputs, timeline),
        *entity_rows(cast, identities),
        *_rows_of_scenes(scenes, cast.members, timeline.with_lines, Uncompared(timeline)),
        *fact_rows(facts, cast),
        *claim_rows(stated.said, scenes, cast.entity_ids()),
        *excerpt_rows(stated.excerpts),
        *belief_rows(beliefs, cast.members),
        *dependencies,
        *equivalence.rows(),
        *matching.rows(),
    ]
    bible = Bible(
        rows,
        reading.notices,
        equivalence.tally(),
        matching.open_matches(),
        equivalence.open_pairs(),
        uncorrected,
        checked,
    )
    return _Unruled(bible, slips, timeline, [*stated.removals.idle, *equivalence.idle])


@memoize_last
def _rows_of_scenes(
    scenes: list[ResolvedScene],
    members: dict[str, CastMember],
    _written: list[SceneText],
    timeline: Uncompared[Timeline],
) -> list[Row]:
    return [row for one in scenes for row in (*scene_rows(one, members, timeline.value), *passage_rows(one))]


def _statements(
    reading: Reading, timeline: Timeline, cast: Cast, identities: Identities, rulings: Rulings
) -> _Statements:
    builder = AssertionBuilder(timeline, cast, identities, rulings)
    read, entered = list(builder.read(reading)), list(builder.entered_facts())
    excerpts = list(file_excerpts(reading, timeline, cast))
    recogniser = Recogniser([*read, *entered, *excerpts], timeline, cast, identities, rulings)
    removals = Removals(recogniser, rulings, read)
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
