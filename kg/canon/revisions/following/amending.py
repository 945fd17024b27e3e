"""Rewrite the names, quotes and positions in decisions, so that they fit a new draft."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from kg.canon.base.drafts import Draft
from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.timeline import Timeline
from kg.canon.revisions.binding import TOLD_FIELDS, WHO_FIELDS, entities_of
from kg.canon.revisions.decision_diff import entry_id
from kg.canon.revisions.following.alignment import Alignment
from kg.canon.revisions.following.anchors import (
    AnchorFollower,
    RewordingTest,
    any_rewording,
    no_rewording,
    still_stating,
)
from kg.canon.revisions.following.renames import NameUse, Renames, find_renames
from kg.graph.store import Store
from kg.graph.stories import StoryKey
from kg.model.decisions import (
    AppliedRetcon,
    Attendance,
    Basis,
    Decision,
    EntityRemoval,
    LineToRewrite,
    SlipRuling,
    Split,
    Viewpoint,
    Wording,
    WorldTime,
)
from kg.model.entries import Anchor, EntityRef, Model, StatementEntry
from kg.model.findings import ContinuityFinding, SceneFinding
from kg.model.lore import LoreRecord, LoreSettings
from kg.model.text import name_key

M = TypeVar("M", bound=Model)

# The fields that hold names, or text that may have names in it.
_TEXT_FIELDS = frozenset(
    """name names aliases add_aliases remove_aliases synopsis properties text value key words beside
    assumption description topic sides true a b entity other holder about source character into""".split()
)
_NEVER_AMENDED = (SceneFinding, ContinuityFinding, LoreRecord, LoreSettings)
# The fields that mean all of a scene, and not its start.
_WHOLE_SCENES = {(Viewpoint, "scene"), (Attendance, "scene"), (Split, "scenes")}
_WHOLE_SCENES |= {(WorldTime, "scene"), (WorldTime, "after")}


class DraftFollower:
    """Carries a story's decisions and entity ids from its drafts over to other drafts."""

    def __init__(
        self, store: Store, story: StoryKey, inputs: StoryInputs, drafts: Mapping[str, Draft]
    ) -> None:
        self._inputs = inputs
        self._drafts = drafts
        self._stored = [NameUse(*one) for one in store.read("story/name_uses", story=story.id)[0]["names"]]
        old, new = _texts(inputs.drafts), _texts(drafts)
        self._alignment = Alignment(old, new)
        self._entry_ids = {entry_id(decision.body) for decision in inputs.decisions}
        decided_on = {key for decision in inputs.decisions for key in entities_of(decision.body)}
        # A removed entity is not stored, and must stay out under a new name too.
        removed = (d.body.entity for d in inputs.decisions if isinstance(d.body, EntityRemoval))
        names = [
            NameUse(ref.id, name, 1) for ref in removed if isinstance(ref, EntityRef) for name in ref.names
        ]
        self.renames = find_renames(
            self._alignment, [*self._stored, *names], old.values(), new.values(), decided_on | self._entry_ids
        )

    def name_uses(self) -> dict[str, Counter[str]]:
        """As in `StoryInputs`, under the new names, so that a renamed entity keeps its id."""
        if not self.renames:
            return self._inputs.name_uses
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        for one in self._stored:
            uses[name_key(self.renames.apply(one.name))][one.entity] += one.uses + 1
        return dict(uses)

    def forwards(self, decisions: Sequence[Decision]) -> list[Decision]:
        """Decisions that were made on the story's drafts, as they read for the other drafts."""
        if not decisions or not self._alignment.old.texts:
            return list(decisions)
        return self._amended(
            decisions, AnchorFollower(*self._timelines, self._alignment, self.renames), self.renames
        )

    def backwards(self, decisions: Sequence[Decision]) -> list[Decision]:
        """Decisions that were made on the other drafts, as they read for the story's."""
        alignment = Alignment(_texts(self._drafts), _texts(self._inputs.drafts))
        own, other = self._timelines
        renames = self.renames.reversed()
        return self._amended(decisions, AnchorFollower(other, own, alignment, renames), renames)

    @cached_property
    def _timelines(self) -> tuple[Timeline, Timeline]:
        return Timeline(self._inputs), Timeline(replace(self._inputs, drafts=dict(self._drafts)))

    def _amended(
        self, decisions: Sequence[Decision], anchors: AnchorFollower, renames: Renames
    ) -> list[Decision]:
        amender = _Amender(anchors, renames, self._entry_ids, {one.name for one in self._stored})
        return [replace(decision, body=amender.amend(decision.body)) for decision in decisions]


def with_new_names(body: M, renames: Renames, ids: Collection[str]) -> M:
    """Rename, and leave quotes and positions alone. `ids` are those of entries, which may look like names."""

    def renamed(field: str, value: Any) -> Any:
        if isinstance(value, Model):
            return with_new_names(value, renames, ids)
        if isinstance(value, tuple):
            return tuple(renamed(field, part) for part in value)
        if isinstance(value, dict):
            return {key: renamed(field, part) for key, part in value.items()}
        return renames.apply(value) if _holds_names(field, value, ids) else value

    if isinstance(body, _NEVER_AMENDED):
        return body
    changed = {field: new for field, value in body if (new := renamed(field, value)) != value}
    return body.model_copy(update=changed) if changed else body


def _holds_names(field: str, value: object, ids: Collection[str]) -> bool:
    return type(value) is str and field in _TEXT_FIELDS and not (field in WHO_FIELDS and value in ids)


class _Amender:
    def __init__(self, anchors: AnchorFollower, renames: Renames, ids: set[str], names: set[str]) -> None:
        """`ids` are those of entries, which may look like names. `names` are those that entities have."""
        self._anchors = anchors
        self._renames = renames
        self._rename = renames.apply
        self._ids = ids
        self._names = names

    def amend(self, body: M, holds: RewordingTest = any_rewording) -> M:
        if isinstance(body, _NEVER_AMENDED):
            return body
        # If this draft makes the rename that a retcon asked for, its lines are done and must not follow.
        if isinstance(body, AppliedRetcon) and self._renames.is_named_in(body.description):
            return body
        holds = self._rewording_test(body) or holds
        fields = {name: self._value(body, name, value, holds) for name, value in body}
        if isinstance(body, EntityRef):
            fields["names"] = tuple(dict.fromkeys(fields["names"]))
        if fields.get("quote"):
            fields |= self._quote_fields(body, holds)
        if isinstance(body, LineToRewrite):
            line = self._anchors.quote(Anchor(scene=body.scene, quote=body.sentence), holds)
            fields |= {"scene": line.scene, "sentence": line.quote, "reason": self._rename(body.reason)}
        changed = {name: value for name, value in fields.items() if value != getattr(body, name)}
        return body.model_copy(update=changed) if changed else body

    def _rewording_test(self, body: Model) -> RewordingTest | None:
        if isinstance(body, StatementEntry | Wording | Basis):
            return still_stating(self._rename(body.text))
        if isinstance(body, SlipRuling):
            return still_stating(self._rename(" ".join(body.sides)))
        # Rewriting a passage is how the author takes it off a retcon's to-do list.
        return no_rewording if isinstance(body, AppliedRetcon) else None

    def _value(self, body: Model, field: str, value: Any, holds: RewordingTest) -> Any:
        if isinstance(value, Anchor):
            if value.quote:
                return self._anchors.quote(value, holds)
            # An entry with no other position is told where it starts, and so in any part of that scene.
            if field in (*TOLD_FIELDS, "since"):
                return self._anchors.told(value)
            is_whole = (type(body), field) in _WHOLE_SCENES
            return self._anchors.whole_scene(value) if is_whole else self._anchors.position(value)
        if isinstance(value, Model):
            return self.amend(value, holds)
        if isinstance(value, tuple):
            return tuple(self._value(body, field, part, holds) for part in value)
        if isinstance(value, dict):
            return {key: self._value(body, field, part, holds) for key, part in value.items()}
        if field == "quotes":
            return self._anchors.quote(Anchor(quote=value), holds).quote
        if not _holds_names(field, value, self._ids):
            return value
        renamed = self._rename(value)
        # She may have renamed the entity by hand, and removed the old name, before changing the manuscript.
        return value if field == "remove_aliases" and renamed in self._names else renamed

    def _quote_fields(self, body: Any, holds: RewordingTest) -> dict[str, str | None]:
        """For a body that has its quote in one field, and perhaps its scene in another."""
        where = getattr(body, "scene", None)
        scene = where.scene if isinstance(where, Anchor) else where
        found = self._anchors.quote(Anchor(scene=scene, quote=body.quote), holds)
        return {"quote": found.quote} | ({"scene": found.scene} if isinstance(where, str) else {})


def _texts(drafts: Mapping[str, Draft]) -> dict[str, str]:
    return {scene.id or "": scene.text for draft in drafts.values() for scene in draft.scenes()}
