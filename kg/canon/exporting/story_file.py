"""Write a view as a story file."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from kg.canon.base.story_inputs import StoryInputs, load_inputs
from kg.canon.exporting.author_entries import AuthorEntries, Json, as_json
from kg.canon.knowledge.selection import Selection, select
from kg.canon.revisions.bases import keys_in
from kg.canon.revisions.decision_diff import export_key
from kg.canon.views import facts as fact_views
from kg.canon.views.beliefs import beliefs_of
from kg.canon.views.candidates import candidates
from kg.canon.views.dependencies import dependencies_of
from kg.canon.views.excerpts import excerpts_about
from kg.canon.views.id_masks import entity_mask
from kg.canon.views.ranking import ranked, synopsis
from kg.canon.views.scenes import chapters, scenes, speech
from kg.canon.views.view_filter import ViewFilter
from kg.formats.story_file import FORMAT_VERSION
from kg.model.bible import Belief, Citation, Dependency, Entity, Excerpt, Fact, Named, Position, Scene
from kg.model.decisions import Basis, Decision
from kg.model.entries import BeliefEntry, DependencyEntry, Entry
from kg.model.findings import ModelFinding
from kg.model.manuscript import Voices
from kg.model.merging import CandidateKind, Status

_ENTITY_FIELDS = ("entity", "other", "holder", "about", "source", "by", "speaker")


def export_story(view_filter: ViewFilter, character: str | None = None) -> Json:
    """The author's view of the whole story carries every decision, so that importing it loses nothing."""
    selection = select(view_filter, character)
    view_filter = selection.view_filter
    whole = character is None and view_filter.last_scene is None and not view_filter.spoiler_safe
    inputs = load_inputs(view_filter.store, view_filter.story) if whole else StoryInputs()
    decisions = inputs.decisions
    author = AuthorEntries(view_filter, inputs)
    scene_ids = [scene.id for scene in view_filter.visible_scenes()]
    by_entity: dict[str, list[Fact]] = {entity.id: [] for entity in selection.entities}
    repeats = {group[0].id: group for group in fact_views.repeats(selection.facts)}
    for fact in ranked(map(fact_views.combined, repeats.values())):
        by_entity.setdefault(fact.entity.id, []).append(fact)
    # The id that each fact is listed under.
    fact_ids = {fact.id: key for key, group in repeats.items() for fact in group}
    holders = [selection.character] if selection.character else view_filter.cast.entities
    story: Json = {
        "format_version": FORMAT_VERSION,
        "chapters": _chapters(view_filter, selection),
        "entities": [_entity(e, by_entity[e.id], selection) | author.entity(e) for e in selection.entities],
        "facts": [
            _fact(fact, selection) | author.fact(repeats[fact.id])
            for facts in by_entity.values()
            for fact in facts
        ],
        "excerpts": [
            _excerpt(excerpt, selection)
            for excerpt in excerpts_about(view_filter, (entity.id for entity in selection.entities))
            if selection.has(excerpt.evidence)
        ],
        "claims": [
            {
                "id": c.id,
                "entity": c.entity.id,
                "text": c.text,
                "by": _id(c.by),
                "evidence": [_evidence(c.evidence, selection)],
                "origin": "read",
            }
            for c in fact_views.claims_about(view_filter, (entity.id for entity in selection.entities))
            if selection.has(c.evidence)
        ],
        "beliefs": [
            _belief(b, selection) | author.belief(b) for b in beliefs_of(view_filter, holders, ended=True)
        ],
        "dependencies": [
            _dependency(d, fact_ids) | author.dependency(d)
            for d in dependencies_of(view_filter, () if character else scene_ids)
        ],
        "speech": [
            {
                "scene": line.text.position.scene,
                "text": line.text.quote,
                "speaker": _id(line.speaker),
                "origin": "read",
            }
            for line in speech(view_filter, scene_ids)
            if selection.has(line.text)
        ],
        "conflicts": [
            {
                "facts": [fact_ids[fact.id] for fact in c.facts],
                "reason": c.reason,
                "evidence": [
                    _evidence(e, selection) for f in c.facts for e in f.evidence if selection.has(e)
                ],
            }
            for c in fact_views.conflicts(view_filter)
            if all(fact.id in fact_ids for fact in c.facts)
        ],
        "candidates": _candidates(view_filter) if character is None and not view_filter.spoiler_safe else [],
    }
    if whole:
        story["beliefs"] += author.unlisted(BeliefEntry, story["beliefs"])
        story["dependencies"] += author.unlisted(DependencyEntry, story["dependencies"])
        _add_voices_and_layouts(story, inputs)
        story["brought_by"] = _brought_by(view_filter, decisions)
        used = {key for decision in decisions for key in keys_in(decision.body)}
        story["decisions"] = [
            as_json(d.body) | {"kind": d.body.kind}
            for d in decisions
            if not isinstance(d.body, Entry | ModelFinding)
            and not author.has_removed(d.body)
            and (not isinstance(d.body, Basis) or d.body.key in used)
        ]
    return _with_masked_ids(story) if character else story


def _add_voices_and_layouts(story: Json, inputs: StoryInputs) -> None:
    written = {scene.id: scene for draft in inputs.drafts.values() for scene in draft.scenes()}
    for scene in (scene for chapter in story["chapters"] for scene in chapter["scenes"]):
        if (voices := written[scene["id"]].voices) != Voices():
            scene["voices"] = asdict(voices)
        if layout := written[scene["id"]].layout.to_json():
            scene["layout"] = layout


def _brought_by(view_filter: ViewFilter, decisions: Sequence[Decision]) -> dict[str, str]:
    """A lone book is "", since it takes its name from the file that it is imported from."""
    books = {chapter.source for chapter in view_filter.outline.chapters if chapter.written}
    owners = {export_key(decision.body): decision.source for decision in decisions}
    return {key: "" if books == {source} else source for key, source in owners.items() if source}


def _with_masked_ids(story: Json) -> Json:
    """A character may know fewer of an entity's names than the view's masks allow for."""
    masks = {
        entity["id"]: mask
        for entity in story["entities"]
        if (mask := entity_mask(entity["id"], [entity["name"], *entity["aliases"]]))
    }
    for kind, items in story.items():
        for item in items if masks and isinstance(items, list) else ():
            fields = ("id",) if kind == "entities" else _ENTITY_FIELDS
            item.update(
                {
                    field: masks[item[field]]
                    for field in fields
                    if item.get(field) in masks and kind != "chapters"
                }
            )
    return story


def _chapters(view_filter: ViewFilter, selection: Selection) -> list[Json]:
    shown = [chapter for chapter in chapters(view_filter) if chapter.written]
    texts = {
        scene.id: scene
        for scene in scenes(view_filter, [key for chapter in shown for key in chapter.scene_ids])
    }
    series = len({chapter.source for chapter in shown}) > 1
    return [
        {
            "number": chapter.number,
            "title": chapter.title,
            "printed_number": chapter.printed_number,
            "parts": chapter.parts,
        }
        | ({"source": chapter.source} if series else {})
        | {"scenes": [_scene(texts[key], selection) for key in chapter.scene_ids]}
        for chapter in shown
    ]


def _scene(scene: Scene, selection: Selection) -> Json:
    links = {} if scene.leads_to is None else {"links": [target.scene for target in scene.leads_to]}
    if selection.character:
        return {"id": scene.id, "text": selection.text_of(scene)} | links
    return _without_nulls(
        {"id": scene.id, "title": scene.title, "text": scene.text, "file": scene.file, "lines": scene.lines}
        | links
    )


def _entity(entity: Entity, facts: Sequence[Fact], selection: Selection) -> Json:
    return _without_nulls(
        {
            "id": entity.id,
            "type": entity.type,
            "name": entity.name,
            "aliases": entity.aliases,
            "origin": entity.origin,
            "mentions": None if selection.character else entity.mentions,
            "summary": synopsis(entity, facts) or None,
            "synopsis": entity.note,
            "properties": entity.properties or None,
        }
    )


def _fact(fact: Fact, selection: Selection) -> Json:
    return _without_nulls(
        {
            "id": fact.id,
            "entity": fact.entity.id,
            "text": fact.text,
            "wordings": fact.wordings,
            "category": fact.category,
            "attribute": fact.attribute,
            "value": fact.value,
            "other": _id(fact.other),
            "lasting": fact.lasting,
            "constant": fact.constant,
            "weight": fact.weight,
            "since": _scene_id(fact.since),
            "until": _scene_id(fact.until),
            "origin": fact.origin,
            "evidence": [_evidence(citation, selection) for citation in fact.evidence],
        }
    )


def _excerpt(excerpt: Excerpt, selection: Selection) -> Json:
    return {
        "id": excerpt.id,
        "entity": excerpt.entity.id,
        "category": excerpt.category,
        **_evidence(excerpt.evidence, selection),
        "words": excerpt.words,
        "weight": excerpt.weight,
    }


def _belief(belief: Belief, selection: Selection) -> Json:
    return _without_nulls(
        {
            "id": belief.id,
            "holder": belief.holder.id,
            "about": _id(belief.about),
            "text": belief.text,
            # A character does not know which of their beliefs are false.
            "accuracy": None if selection.character else belief.accuracy,
            "confidence": belief.confidence,
            "learned": belief.learned,
            "source": _id(belief.source),
            "since": _scene_id(belief.since),
            "until": _scene_id(belief.until),
            "origin": belief.origin,
            "evidence": [_evidence(belief.evidence, selection)]
            if belief.evidence and selection.has(belief.evidence)
            else [],
        }
    )


def _dependency(dependency: Dependency, fact_ids: Mapping[str, str]) -> Json:
    scene = dependency.position.scene
    return _without_nulls(
        {
            "id": dependency.id,
            "scene": {"scene": scene} if scene.isdigit() else scene,
            "need": dependency.kind,
            "assumption": dependency.assumption,
            "quote": dependency.evidence and dependency.evidence.quote,
            "entity": _id(dependency.entity),
            "fact": fact_ids.get(dependency.fact or "", dependency.fact),
            "belief": dependency.belief,
            "broken_by": dependency.broken_by,
            "origin": dependency.origin,
        }
    )


def _candidates(view_filter: ViewFilter) -> list[Json]:
    return [
        {"a": found.a.id, "b": found.b.id, "score": found.score}
        for found in candidates(view_filter, Status.PENDING, CandidateKind.ENTITY)
        if found.a.id in view_filter.cast.entities and found.b.id in view_filter.cast.entities
    ]


def _evidence(citation: Citation, selection: Selection) -> Json:
    quoted = {"scene": citation.position.scene, "quote": citation.quote}
    # A character's text has gaps, so the offsets would not fit it.
    return (
        quoted
        if selection.character
        else _without_nulls(quoted | {"start": citation.start, "end": citation.end, "line": citation.line})
    )


def _id(named: Named | None) -> str | None:
    return named.id if named else None


def _scene_id(position: Position | None) -> str | None:
    return position.scene if position else None


def _without_nulls(item: Mapping[str, Any]) -> Json:
    return {name: value for name, value in item.items() if value is not None}
