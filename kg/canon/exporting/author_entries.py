"""The fields of a story file that let the author's entries be imported again unchanged."""

from collections.abc import Iterable, Sequence
from typing import Any

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import Timeline
from kg.canon.revisions.binding import entities_of
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Belief, Dependency, Entity, Fact
from kg.model.decisions import EntityEdit
from kg.model.entries import Anchor, BeliefEntry, DependencyEntry, EntityEntry, FactEntry, Model
from kg.model.lore import LoreRecord
from kg.model.vocabulary import Origin

Json = dict[str, Any]
_PLACING = ("since", "told", "until", "revealed", "background")


class AuthorEntries:
    """The author's entries behind a view's items, as they were entered."""

    def __init__(self, view_filter: ViewFilter, inputs: StoryInputs) -> None:
        decisions = inputs.decisions
        self._view_filter = view_filter
        self._timeline = Timeline(inputs)
        self._rulings = Rulings(decisions)
        self._whole = bool(decisions)
        rows = view_filter.read("view/fact_entries") if decisions else []
        self._fact_entries = {row["fact"]: row for row in rows}

    def entity(self, entity: Entity) -> Json:
        if not self._whole:
            return {}
        entries = self._rulings.by_id(EntityEntry)
        ids = self._view_filter.cast.ids([entity.id])
        found = [entries[key] for key in ids if key in entries]
        if len(ids) == 1 and found:
            # Export the entry unedited: later edits have no position, and must not inherit this one's.
            edited = any(entity.id in entities_of(edit) for edit in self._rulings.of(EntityEdit))
            entered = {"members": [self._member(found[0])]}
            return entered if edited else self._placing(found[0])
        return (
            {"members": [self._member(entry) for entry in found]}
            if found or entity.origin is Origin.AUTHOR
            else {}
        )

    def fact(self, group: Sequence[Fact]) -> Json:
        """For facts that are listed as one. Its `members` keep whom each entry was about, and from when."""
        rows = [self._fact_entries[fact.id] for fact in group if fact.id in self._fact_entries]
        if not rows:
            return {}
        found = [self._rulings.by_id(FactEntry)[key] for row in rows for key in row["entries"]]
        is_one_entry = len(group) == len(found) == 1 and not rows[0]["also_read"]
        is_merged = len(self._view_filter.cast.ids([group[0].entity.id])) > 1
        if not is_one_entry or is_merged or len(found[0].evidence) != len(group[0].evidence):
            return {"members": [self._member(entry) for entry in found]}
        return self._given(found[0], "category", "attribute", "value", "lasting")

    def belief(self, belief: Belief) -> Json:
        entry = self._rulings.by_id(BeliefEntry).get(belief.id)
        return (
            self._given(entry, "category", "attribute", "value", "fact", "supersedes", "true")
            if entry
            else {}
        )

    def dependency(self, dependency: Dependency) -> Json:
        entry = self._rulings.by_id(DependencyEntry).get(dependency.id)
        return {"alive": entry.alive, "fact": entry.fact, "belief": entry.belief} if entry else {}

    def has_removed(self, body: Model) -> bool:
        """Whether this is the lorebook record of an entity that the author removed."""
        return isinstance(body, LoreRecord) and body.entity not in (None, *self._rulings.by_id(EntityEntry))

    def unlisted(self, kind: type[BeliefEntry | DependencyEntry], listed: Iterable[Json]) -> list[Json]:
        """Entries that the view does not show, such as a dependency whose scene was cut."""
        shown = {item["id"] for item in listed}
        return [self._member(entry) for key, entry in self._rulings.by_id(kind).items() if key not in shown]

    def _given(self, entry: Model, *names: str) -> Json:
        """The fields that the author set. Those left unset are inferred again on import."""
        return self._placing(entry) | {
            name: getattr(entry, name) for name in names if getattr(entry, name) is not None
        }

    def _placing(self, entry: Model) -> Json:
        return {name: self._where(value) for name, value in entry if name in _PLACING}

    def _where(self, value: object) -> object:
        if not isinstance(value, Anchor):
            return value
        place = self._timeline.find(value)
        if (
            place
            and not place.start
            and not (value.quote or value.continues)
            and not place.scene.id.isdigit()
        ):
            return place.scene.id
        return as_json(value) | ({"scene": place.scene.id} if place else {})

    def _member(self, entry: Model) -> Json:
        return as_json(entry) | self._placing(entry)


def as_json(body: Model) -> Json:
    return body.model_dump(mode="json", exclude_defaults=True)
