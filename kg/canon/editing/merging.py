"""Plan merges, unmerges and splits, of entities and of facts."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import combinations, product
from typing import Any

from kg.canon.base.users import current_user
from kg.canon.derive.identity import Identities, IdentityLink
from kg.canon.derive.questions import plain_wording
from kg.canon.derive.rulings import Rulings
from kg.canon.editing.editor import Editor
from kg.canon.revisions.binding import entities_of
from kg.canon.revisions.writing import Edit
from kg.canon.views.candidates import candidates, stored_candidates
from kg.canon.views.facts import conflicts
from kg.canon.views.items import find_fact, find_item
from kg.graph.store import Record
from kg.model.bible import Entity, Fact, Named
from kg.model.decisions import (
    SPLIT_ID_PREFIX,
    Body,
    Decision,
    FactRuling,
    Merge,
    Rejection,
    ScanOptions,
    Split,
    Wording,
)
from kg.model.errors import AmbiguousError, BadInputError, ConflictError, NotFoundError
from kg.model.ids import random_id
from kg.model.merging import CandidateKind, MergeReport, Status
from kg.model.text import counted, listed, name_key
from kg.model.validation import build
from kg.model.vocabulary import STATE_ATTRIBUTES

_COUNTED = {
    "Alias": "aliases",
    "Mention": "mentions",
    "Speech": "speech",
    "Fact": "facts",
    "Claim": "claims",
    "Excerpt": "excerpts",
    "Belief": "beliefs",
    "Dependency": "dependencies",
    "MergeCandidate": "candidates",
}


class Merger:
    """Plans merges and their reversal. An `item` is an entity's name or id, or a fact's id."""

    def __init__(self, editor: Editor, reason: str | None = None) -> None:
        self._editor = editor
        self._view_filter = editor.view_filter
        self._cast = editor.view_filter.cast
        self._anchor = editor.binder.anchor
        self._signed: dict[str, Any] = {"by": current_user(), "at": datetime.now(UTC), "reason": reason}

    def merge(self, item: str, into: str, reveal: str | int | None = None) -> tuple[Edit, MergeReport]:
        if find_item(self._view_filter, item) or find_item(self._view_filter, into):
            return self._merge_facts(
                find_fact(self._view_filter, item), find_fact(self._view_filter, into), reveal
            )
        absorbed, survivor = self._cast.find(item), self._cast.find(into)
        if absorbed.id == survivor.id:
            raise BadInputError(f'"{item}" and "{into}" are one entity already: {survivor.name}.')
        if absorbed.type is not survivor.type:
            raise BadInputError(
                f"{absorbed.name} ({absorbed.type}) and {survivor.name} ({survivor.type}) "
                "are of different types. If one is wrong, edit it first."
            )
        scene = None if reveal is None else self._anchor(self._view_filter.outline.find(reveal)[0].id)
        merge = Merge(
            entity=self._cast.ref(absorbed.id),
            into=self._cast.ref(survivor.id),
            reveal=scene,
            **self._signed,
        )
        ids = [absorbed.id, survivor.id]
        summary = f"Merged {absorbed.name} into {survivor.name}"
        edit = self._editor.plan("merge", summary, [merge], self._rejections(absorbed, survivor), items=ids)
        found = {
            row["label"]: row["count"]
            for row in self._view_filter.read("identity/holdings", entity=absorbed.id)
        }
        counts = {name: found.get(label, 0) for label, name in _COUNTED.items()}
        return edit, MergeReport(
            Named(absorbed.id, absorbed.name), Named(survivor.id, survivor.name), counts, None
        )

    def unmerge(self, item: str) -> Edit:
        if find_item(self._view_filter, item):
            fact = self._merged_fact(item)
            return self._rule_on_facts(fact.entity.id, list(combinations(fact.wordings, 2)), same=False)
        ref = self._cast.ref(item)
        links = self._view_filter.read("identity/links", entities=self._cast.ids([ref.id]))
        own = [link for link in links if link["id"] == ref.id] or links
        if not own:
            raise BadInputError(f"{ref.names[0]} is not merged with anything. To part its names, split it.")
        if len(own) > 1:
            names = listed((self._cast.ref(link["id"]).names[0] for link in own), "or")
            raise AmbiguousError(
                f"Several entities are merged into {ref.names[0]}. Name the one to part: {names}."
            )
        return self._plan_unmerge(own[0])

    def split(self, item: str, name: str | None, aliases: Sequence[str], scenes: Sequence[str | int]) -> Edit:
        if find_item(self._view_filter, item):
            return self._split_fact(self._merged_fact(item), aliases)
        entity = self._cast.find(item)
        known = {name_key(one): one for one in (entity.name, *entity.aliases)}
        if unknown := next((alias for alias in aliases if name_key(alias) not in known), None):
            raise NotFoundError(
                f'{entity.name} is not called "{unknown}". Its names are {listed(known.values())}.'
            )
        if not scenes and len({name_key(alias) for alias in aliases}) in (0, len(known)):
            raise BadInputError(f"Choose some of {entity.name}'s names, but not all, or some scenes.")
        chosen_scenes = [scene for position in scenes for scene in self._view_filter.outline.find(position)]
        mentions = self._view_filter.read("view/appearances", entities=self._cast.ids([entity.id]))
        if scenes and not {scene.id for scene in chosen_scenes} & {
            row["mention"]["scene"] for row in mentions
        }:
            raise BadInputError(f"{entity.name} is not mentioned there. `kg timeline` shows where they are.")
        source, *members = map(self._cast.ref, self._cast.ids([entity.id]))
        split = build(
            Split,
            entity=source,
            members=members,
            new_id=random_id(SPLIT_ID_PREFIX),
            name=name,
            aliases=[known[name_key(alias)] for alias in aliases],
            scenes=[self._anchor(scene.id) for scene in chosen_scenes],
        )
        moved = listed(
            [*split.aliases, *[counted(len(chosen_scenes), "scene")] * bool(chosen_scenes)],
            "in" if len(aliases) == 1 else "and",
        )
        return self._editor.plan(
            "split", f"Split {moved} off {entity.name}", [split], items=[split.new_id, entity.id]
        )

    def approve(self, keys: Sequence[str]) -> Edit:
        if not keys:
            raise BadInputError("No candidate was chosen. Choose at least one to merge.")
        edits: list[Edit] = []
        identities = Identities()
        for key in dict.fromkeys(keys):
            found = self._candidate(key, but=Status.MERGED)
            if found["kind"] == CandidateKind.FACT:
                edits.append(self._rule_on_facts(found["subject"], [tuple(found["sides"])], same=True))
                continue
            into, absorbed = found["entities"]
            # Of three pairs among three entities, the first two leave nothing for the third to merge.
            if identities.may_join(absorbed, into):
                identities.join(absorbed, IdentityLink(into))
                edits.append(self.merge(absorbed, into, found.get("reveal"))[0])
        if len(edits) == 1:
            return edits[0]
        return self._editor.plan(
            "merge",
            f"Merged {counted(len(edits), 'pair')}",
            [decision.body for edit in edits for decision in edit.made],
            [decision for edit in edits for decision in edit.withdrawn],
            items=list(dict.fromkeys(item for edit in edits for item in edit.items)),
        )

    def reject(self, candidate: str) -> Edit:
        found = self._candidate(candidate, but=Status.REJECTED)
        if found["kind"] == CandidateKind.FACT:
            return self._rule_on_facts(found["subject"], [tuple(found["sides"])], same=False)
        one, other = found["entities"]
        rejection = Rejection(entity=self._cast.ref(one), other=self._cast.ref(other), **self._signed)
        merges = [
            link["decision"]
            for link in self._view_filter.read("identity/links", entities=[other])
            if link["into"] == one
        ]
        withdrawn = [
            decision
            for decision in self._editor.inputs.decisions
            if decision.id in merges and not decision.source
        ]
        return self._editor.plan(
            "reject", f"Kept {listed(found['sides'])} apart", [rejection], withdrawn, items=[one, other]
        )

    def set_options(self, **given: object) -> Edit:
        """Store the scan's options, which every later import uses too."""
        given = {name: value for name, value in given.items() if value is not None}
        current = Rulings(self._editor.inputs.decisions).latest(ScanOptions)
        options = build(ScanOptions, **dict(current) | given)
        if options == current:
            return Edit("scan", "Scanned")
        summary = f"Set the scan's {listed(f'{name} to {value}' for name, value in given.items())}"
        return self._editor.plan("scan", summary, [options], items=["scan options"])

    def merge_advised(self) -> Edit:
        made: list[Body] = []
        moved: set[str] = set()
        rows = {row["id"]: row for row in stored_candidates(self._view_filter, Status.PENDING)}
        for found in candidates(self._view_filter, Status.PENDING, CandidateKind.ENTITY):
            # Merge each entity at most once: two that each resemble a third may still differ.
            if found.advised and not moved & {found.a.id, found.b.id}:
                moved |= {found.a.id, found.b.id}
                reveal = rows[found.id].get("reveal")
                signed: dict[str, Any] = self._signed | {
                    "reason": f"auto-merged, at a score of {found.score}"
                }
                refs = self._cast.ref(found.b.id), self._cast.ref(found.a.id)
                made.append(
                    Merge(entity=refs[0], into=refs[1], reveal=reveal and self._anchor(reveal), **signed)
                )
        return self._editor.plan(
            "merge", f"Auto-merged {counted(len(made), 'pair')}", made, items=sorted(moved)
        )

    def _plan_unmerge(self, link: Record) -> Edit:
        """Withdraw a merge made by hand. Any other would be derived again, so it needs a rejection."""
        one, other = self._cast.ref(link["id"]), self._cast.ref(link["into"])
        merges = [d for d in self._editor.inputs.decisions if d.id == link["decision"] and not d.source]
        made = [] if merges else [Rejection(entity=other, other=one, **self._signed)]
        summary = f"Unmerged {one.names[0]} from {other.names[0]}"
        return self._editor.plan("unmerge", summary, made, merges, items=[one.id, other.id])

    def _rejections(self, one: Entity, other: Entity) -> list[Decision]:
        standing = (
            d for d in self._editor.inputs.decisions if isinstance(d.body, Rejection) and not d.source
        )
        return [d for d in standing if set(map(self._cast.shown, entities_of(d.body))) == {one.id, other.id}]

    def _candidate(self, key: str, *, but: Status) -> Record:
        found = next((row for row in stored_candidates(self._view_filter) if row["id"] == key), None)
        if found is None:
            raise NotFoundError(f'No candidate has the id "{key}". `kg candidates` lists them.')
        if found["status"] == but:
            raise ConflictError(f"{listed(found['sides'])} are {but} already.")
        return found

    def _merge_facts(self, fact: Fact, into: Fact, reveal: str | int | None) -> tuple[Edit, MergeReport]:
        if reveal is not None:
            raise BadInputError("Only a merge of entities has a reveal position.")
        if fact.id == into.id or fact.entity != into.entity:
            raise BadInputError("Give two different facts about one entity.")
        if any(one.attribute in STATE_ATTRIBUTES or one.until for one in (fact, into)):
            raise BadInputError(
                "A fact that holds for a stretch of time cannot be merged. Edit or remove it."
            )
        for conflict in conflicts(self._view_filter):
            if {side.id for side in conflict.facts} == {fact.id, into.id}:
                raise ConflictError(
                    f"These facts contradict each other ({conflict.reason}). Edit or remove one."
                )
        edit = self._rule_on_facts(fact.entity.id, [(into.text, fact.text)], same=True)
        counts = {"wordings": len(fact.wordings), "evidence": len(fact.evidence)}
        return edit, MergeReport(Named(fact.id, fact.text), Named(into.id, into.text), counts, None)

    def _merged_fact(self, key: str) -> Fact:
        fact = find_fact(self._view_filter, key)
        if len(set(map(plain_wording, fact.wordings))) < 2 or fact.attribute in STATE_ATTRIBUTES:
            raise BadInputError(f'"{fact.text}" has only one wording, so there is nothing to part.')
        return fact

    def _split_fact(self, fact: Fact, wordings: Sequence[str]) -> Edit:
        def shown(text: str) -> str:
            return plain_wording(self._cast.with_chosen_names(text, fact.entity.id))

        chosen = set(map(plain_wording, wordings))
        leaving = [text for text in fact.wordings if chosen & {plain_wording(text), shown(text)}]
        staying = [text for text in fact.wordings if text not in leaving]
        if not leaving or not staying:
            raise BadInputError(f"Choose some of its wordings, but not all: {_quoted(fact.wordings)}.")
        return self._rule_on_facts(fact.entity.id, list(product(staying, leaving)), same=False)

    def _rule_on_facts(self, entity: str, pairs: Sequence[tuple[str, ...]], *, same: bool) -> Edit:
        ref = self._cast.ref(entity)
        made = [
            FactRuling(
                a=Wording(entity=ref, text=a), b=Wording(entity=ref, text=b), same=same, **self._signed
            )
            for a, b in pairs
        ]
        wordings = list(dict.fromkeys(text for pair in pairs for text in pair))
        summary = f"{'Merged' if same else 'Parted'} {ref.names[0]}'s facts {_quoted(wordings)}"
        return self._editor.plan(
            "merge" if same else "unmerge", summary, made, items=[f"{entity}:{text}" for text in wordings]
        )


def _quoted(wordings: Sequence[str]) -> str:
    return listed(f'"{text}"' for text in wordings)
