"""Plan the author's edits: add, change and remove things, and correct what was read.

Each method plans one revision. Nothing that was read is changed in place: a decision overrides it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.base.unwritten import unwritten_in
from kg.canon.derive.rulings import Rulings
from kg.canon.editing.effects import refuse_without_effect
from kg.canon.editing.entity_edits import namesakes, plan_entity_edit, warning_of_shared_aliases
from kg.canon.retcons.applying import as_applied
from kg.canon.retcons.preview import preview
from kg.canon.revisions.binding import Binder, entities_of
from kg.canon.revisions.book_order import as_ordered
from kg.canon.revisions.writing import Edit
from kg.canon.views.items import StoredItem, find_item, require_item
from kg.canon.views.resolution import disagreement_with
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.judges.attributes import interpret
from kg.judges.synopses import joined
from kg.model.bible import Entity
from kg.model.decisions import (
    Assumption,
    Attendance,
    Basis,
    Body,
    Decision,
    DependencyRemoval,
    EntityEdit,
    EntityRemoval,
    EntryRemoval,
    Rejection,
    Removal,
    Speaker,
    Split,
    Viewpoint,
    Wording,
    WorldTime,
)
from kg.model.entries import (
    Anchor,
    AnyEntry,
    BeliefEntry,
    DependencyEntry,
    EntityEntry,
    Entry,
    FactEntry,
    PlacedEntry,
    StatementEntry,
)
from kg.model.errors import BadInputError, ConflictError
from kg.model.ids import random_id
from kg.model.retcon import Retcon
from kg.model.text import counted, listed, sentence, shorten
from kg.model.validation import build
from kg.model.vocabulary import Origin

_ENTRY_KINDS = (EntityEntry, FactEntry, BeliefEntry, DependencyEntry)
_PRONOUNS = ("he", "she", "it", "they", "I")
_DERIVED_FROM_TEXT = {"category": None, "attribute": None, "value": None, "other": None}


class Editor:
    """Turns one request of the author's into an `Edit`: the decisions to make and to withdraw."""

    def __init__(self, view_filter: ViewFilter, inputs: StoryInputs) -> None:
        """`view_filter` is the author's view of the whole story, at the revision of `inputs`."""
        self.view_filter = replace(view_filter, stored_wordings=True)
        self.inputs = inputs
        self.binder = Binder(inputs.drafts, view_filter.cast.ref)
        rulings = Rulings(inputs.decisions)
        self._entries: dict[str, AnyEntry] = {}
        for kind in _ENTRY_KINDS:
            self._entries |= rulings.by_id(kind)

    def add(self, entry: AnyEntry) -> Edit:
        if entry.id and (
            entry.id in self._entries
            or self.view_filter.cast.has(entry.id)
            or find_item(self.view_filter, entry.id)
        ):
            raise ConflictError(f'The id "{entry.id}" is taken. Edit that item, or leave the id out.')
        if isinstance(entry, EntityEntry) and not entry.id:
            same = [found for found in self.view_filter.cast.matching(entry.name) if found.type is entry.type]
            if len(same) == 1:
                given = {
                    name: getattr(entry, name)
                    for name in entry.model_fields_set - {"name", "type", "aliases"}
                }
                self._refuse_overwriting(same[0], entry)
                if "synopsis" in given:
                    given["synopsis"] = self.joined_synopsis(same[0], entry.synopsis or "")
                return self.add_to_entity(same[0].id, given | {"add_aliases": entry.aliases})
        entry = self._bound(entry.model_copy(update={"id": entry.id or random_id(entry.kind[0])}))
        summary = f"Added {self._describe(entry)}"
        if isinstance(entry, EntityEntry):
            summary += warning_of_shared_aliases(self.view_filter.cast, entry.id or "", entry.aliases)
        return self.plan("add", summary, [entry], items=[entry.id or ""])

    def add_to_entity(self, key: str, changes: Mapping[str, Any]) -> Edit:
        """An addition with no position is for the author only, even if the existing entry has one."""
        return self._edit_entity(key, changes, in_entry=False)

    def joined_synopsis(self, entity: Entity, text: str) -> str:
        """Entities that were merged into it keep their own synopses, which are shown after this one."""
        own = self.view_filter.cast.stored_synopsis(entity.id)
        return joined(own or "", text, self.view_filter.progress)

    def edit(self, key: str, changes: Mapping[str, Any]) -> Edit:
        if not changes or changes.keys() & {"id", "kind"}:
            raise BadInputError("Say what to change: any field but the id and the kind.")
        item = find_item(self.view_filter, key)
        if item is None:
            return self._edit_entity(key, changes)
        old = self._entries.get(key) or self._as_entry(item)
        fields = listed(changes)
        if isinstance(old, StatementEntry) and changes.get("text", old.text) != old.text:
            category = item.node["category"] if item.label == "Fact" else None
            changes = {**_reworded(changes["text"], category), **changes}
        entry = self._bound(
            build(type(old), **dict(old) | dict(changes)),
            check_quotes=bool({"evidence", "quote"} & changes.keys()),
        )
        made, withdrawn = self._plan_removal(item, keep=key)
        summary = f"Edited {self._describe(entry)} ({fields})"
        return self.plan("edit", summary, [*made, entry], withdrawn, items=[key])

    def remove(self, key: str) -> Edit:
        if item := find_item(self.view_filter, key):
            if item.label == "Excerpt":
                return self.dismiss(key)
            made, withdrawn = self._plan_removal(item)
            return self.plan(
                "remove",
                f'Removed the {item.label.lower()} "{item.node["name"]}"',
                made,
                withdrawn,
                items=[key],
            )
        entity = self.view_filter.cast.find(key)
        ids = self.view_filter.cast.ids([entity.id])
        # Remove the author's entries about it too: they would create the entity again.
        about = {
            key: entry
            for key, entry in self._entries.items()
            if key in ids or self._refers_to(entry, entity.id)
        }
        made, withdrawn = self._drop_entries(list(about))
        for entry in about.values():
            # Keep a belief whose source is removed, without the source.
            if isinstance(entry, BeliefEntry):
                unsourced = entry.model_copy(update={"source": None})
                made += [] if self._refers_to(unsourced, entity.id) else [unsourced]
        # Whoever was split off from it is somebody else, and stays.
        rulings = (d for d in self.inputs.decisions if not d.source and not isinstance(d.body, Entry | Split))
        withdrawn += [decision for decision in rulings if self._refers_to(decision.body, entity.id)]
        made += [
            EntityRemoval(entity=self.view_filter.cast.ref(one))
            for one in ids
            if self.view_filter.cast.has(one)
        ]
        return self.plan("remove", f"Removed {entity.name}", made, withdrawn, items=ids)

    def promote(self, key: str, text: str | None = None) -> Edit:
        """Make a fact of a claim or an excerpt. The claim is kept, and the excerpt is dismissed."""
        item = require_item(self.view_filter, key, "Claim", "Excerpt")
        node, is_claim = item.node, item.label == "Claim"
        if not is_claim and (text is None or text.split() == node["words"].split()):
            text = _without_subject(node["words"], self.view_filter.cast.ref(node["subject"]).names)
        if text is not None:
            node = node | _reworded(text, node["category"])
        entry = self._bound(self._fact_entry(random_id("f"), node, [node]))
        made = [entry] if is_claim else [entry, self._dismissal(node)]
        summary = f"Promoted {'a claim' if is_claim else 'an excerpt'} to {self._describe(entry)}"
        return self.plan("promote", summary, made, items=[entry.id or ""])

    def confirm(self, key: str) -> Edit:
        """Enter a fact that was read as the author's too, so that it stays whatever a later reader finds."""
        first = require_item(self.view_filter, key, "Fact").evidence[0]
        entry = self._bound(self._fact_entry(random_id("f"), first, [first]))
        return self.plan("confirm", f"Confirmed {self._describe(entry)}", [entry], items=[entry.id or ""])

    def dismiss(self, key: str) -> Edit:
        node = require_item(self.view_filter, key, "Excerpt").node
        summary = f'Dismissed the excerpt "{node["name"]}"'
        return self.plan("dismiss", summary, [self._dismissal(node)], items=[key])

    def correct(self, ruling: WorldTime | Viewpoint | Speaker | Attendance) -> Edit:
        if isinstance(ruling, WorldTime) and ruling.before and ruling.after:
            raise BadInputError("A scene happens before one position or after one. Give only one of the two.")
        made = self.binder.bind(ruling)
        if isinstance(ruling, WorldTime) and (beside := ruling.before or ruling.after):
            find = self.view_filter.outline.find
            if all(scene in find(str(beside)) for scene in find(str(ruling.scene))):
                raise BadInputError("A scene cannot happen before or after itself. Choose another position.")
        who = [] if isinstance(ruling, WorldTime) else entities_of(made[0])
        scenes = [getattr(body, "scene", None) or getattr(body, "line", None) for body in made]
        items = [f"{ruling.kind}:{scene}:{who if isinstance(ruling, Attendance) else ''}" for scene in scenes]
        return self.plan("correct", self._correction(ruling), made, items=items)

    def order_books(self, books: Sequence[str]) -> Edit:
        order = as_ordered(self.inputs.drafts, books)
        summary = f"Put the books in the order {listed(order[: len(books)])}"
        return Edit("order", summary, items=["order of books"], order=order)

    def apply_retcon(self, retcon: Retcon) -> Edit:
        applied = as_applied(preview(self.view_filter, retcon))
        count = counted(len(applied.broken) + len(applied.lines), "item")
        return self.plan("retcon", f"Applied the retcon: {applied.description} ({count} to do)", [applied])

    def plan(
        self,
        kind: str,
        summary: str,
        made: Sequence[Body],
        withdrawn: Sequence[Decision] = (),
        *,
        items: Sequence[str] = (),
    ) -> Edit:
        uses = [key for body in (*made, *(d.body for d in withdrawn)) for key in entities_of(body)]
        uses += [
            value
            for body in made
            for name, value in body
            if name in ("fact", "belief", "supersedes") and value
        ]
        if unwritten := [number for body in made for number in unwritten_in(body).values()]:
            summary += f" (chapter {max(unwritten)} is not written yet)"
        decisions = [Decision(random_id("r"), body) for body in made]
        verify = partial(refuse_without_effect, kind, decisions)
        return Edit(
            kind, summary, decisions, withdrawn, items=items, uses=list(dict.fromkeys(uses)), verify=verify
        )

    def _refuse_overwriting(self, entity: Entity, entry: EntityEntry) -> None:
        """An entry under a name in use may describe someone else."""
        properties = (
            key for key, value in entry.properties.items() if entity.properties.get(key, value) != value
        )
        text = entry.synopsis or ""
        clash = next(properties, None) or (text and disagreement_with(self.view_filter, entity, text))
        if clash:
            raise ConflictError(
                f"{entity.name} is in the story already, and the two entries disagree on {clash}. "
                "Edit that one to change it, or resolve and apply the entry to add a namesake."
            )
        # A joined synopsis has one position, which could tell readers the old part too early.
        is_placed = entry.since or entry.told or entry.background
        if is_placed and text and (self.view_filter.cast.stored_synopsis(entity.id) or "") not in text:
            raise ConflictError(
                f"{entity.name} has a synopsis already. Edit it to replace it, or leave out the position."
            )

    def _refers_to(self, body: Body, entity: str) -> bool:
        """A story file's entries may have a name where others have an id."""
        cast = self.view_filter.cast
        meant = (
            [cast.shown(key)] if cast.has(key) else [one.id for one in cast.matching(key)[:1]]
            for key in entities_of(body)
        )
        return [entity] in meant

    def _edit_entity(self, key: str, changes: Mapping[str, Any], *, in_entry: bool = True) -> Edit:
        entity = self.view_filter.cast.find(key)
        entry = self._entries.get(entity.id)
        placed = not changes.keys().isdisjoint(PlacedEntry.model_fields)
        entry = entry if isinstance(entry, EntityEntry) and (in_entry or placed) else None
        made, withdrawn = plan_entity_edit(
            self.view_filter.cast, entity.id, changes, entry, self.inputs.decisions
        )
        bound = [self._bound(body) if isinstance(body, EntityEntry) else body for body in made]
        if any(isinstance(body, EntityEntry) for body in made):
            withdrawn += self._by_hand([entity.id])
        summary = f"Edited {entity.name} ({listed(name.replace('_', ' ') for name in changes)})"
        others = namesakes(self.view_filter.cast, entity.id, changes.get("name"))
        if others:
            summary += f". The {others[0].type} {others[0].name} has that name too, and was not merged"
        aliases = [alias for body in made if isinstance(body, EntityEdit) for alias in body.add_aliases]
        summary += warning_of_shared_aliases(self.view_filter.cast, entity.id, aliases)
        # Without these, the name in common would be enough for the rules to merge them.
        ref = self.view_filter.cast.ref
        apart = [
            Rejection(entity=ref(entity.id), other=ref(one.id), reason="renamed to a name in use")
            for one in others
            if one.type is entity.type
        ]
        return self.plan("edit", summary, [*bound, *apart], withdrawn, items=[entity.id])

    def _bound(self, entry: AnyEntry, *, check_quotes: bool = True) -> AnyEntry:
        for name, label in (("fact", "Fact"), ("belief", "Belief"), ("supersedes", "Belief")):
            if (key := getattr(entry, name, None)) and key not in self._entries and not self._has_basis(key):
                require_item(self.view_filter, key, label)
        [bound] = self.binder.bind(entry, check_quotes=check_quotes)
        assert isinstance(bound, _ENTRY_KINDS)
        ends = (getattr(bound, name, None) for name in ("since", "until"))
        since, until = (
            self.view_filter.outline.by_id.get(end.scene or "") if isinstance(end, Anchor) else None
            for end in ends
        )
        if since and until and until.world_order < since.world_order:
            raise BadInputError(
                '"until" comes before "since", so it would never hold. Give a later position.'
            )
        return bound

    def _has_basis(self, key: str) -> bool:
        """Whether a basis records this id, which an earlier reader may have given."""
        return any(isinstance(d.body, Basis) and d.body.key == key for d in self.inputs.decisions)

    def _plan_removal(self, item: StoredItem, keep: str | None = None) -> tuple[list[Body], list[Decision]]:
        """Remove every statement of an item, except the entry `keep`, which is being rewritten."""
        node, ref = item.node, self.view_filter.cast.ref
        statements = item.evidence or [node]
        entered = [t.get("entry") or t["id"] for t in statements if t["origin"] == Origin.AUTHOR]
        made, withdrawn = self._drop_entries([key for key in entered if key != keep])
        withdrawn += self._by_hand([keep] if keep else [])
        read = [statement for statement in statements if statement["origin"] != Origin.AUTHOR]
        if read and item.label == "Dependency":
            seen = Assumption(scene=node["scene"], assumption=node["name"], quote=node.get("quote"))
            made.append(DependencyRemoval(dependency=seen))
        elif read:
            # "Is in Karn" may be wrong here and right elsewhere. "Has green eyes" is wrong everywhere.
            everywhere = node.get("lasting") or item.label == "Belief"
            wordings = [
                Wording(entity=ref(t["subject"]), text=t["text"], quote=None if everywhere else t["quote"])
                for t in read
            ]
            holder = ref(node["holder"]) if item.label == "Belief" else None
            made.append(
                build(Removal, what=item.label.lower(), wordings=list(dict.fromkeys(wordings)), holder=holder)
            )
        return made, withdrawn

    def _dismissal(self, excerpt: Record) -> Removal:
        subject = self.view_filter.cast.ref(excerpt["subject"])
        wording = Wording(entity=subject, text=excerpt["words"], quote=excerpt["quote"])
        return Removal(what="excerpt", wordings=(wording,))

    def _drop_entries(self, keys: Sequence[str]) -> tuple[list[Body], list[Decision]]:
        from_files = (d.body.id for d in self.inputs.decisions if d.source and isinstance(d.body, Entry))
        return [EntryRemoval(entry=key) for key in from_files if key and key in keys], self._by_hand(keys)

    def _by_hand(self, keys: Sequence[str]) -> list[Decision]:
        return [
            d
            for d in self.inputs.decisions
            if not d.source and isinstance(d.body, Entry) and d.body.id in keys
        ]

    def _as_entry(self, item: StoredItem) -> AnyEntry:
        """What was read, as if the author had entered it."""
        node = item.node
        if item.label == "Fact":
            return self._fact_entry(node["id"], item.evidence[0], item.evidence)
        if item.label == "Belief":
            subject = self.view_filter.cast.ref(node["subject"]).names[0]
            said = _statement(node) | {"text": sentence(subject, node["text"])}
            fields = {name: node.get(name) for name in ("id", "holder", "learned", "source", "confidence")}
            return build(BeliefEntry, **fields | said, about=node["subject"], evidence=_anchors([node]))
        if item.label == "Dependency":
            fields = {name: node.get(name) for name in ("id", "quote", "entity", "fact", "belief")}
            scene = self.binder.anchor(node["scene"])
            return build(
                DependencyEntry, **fields, scene=scene, assumption=node["name"], alive=node["kind"] == "alive"
            )
        if item.label == "Excerpt":
            raise BadInputError("An excerpt is the text's own words. Promote it in yours, or dismiss it.")
        raise BadInputError("A claim is what the text says, and cannot be edited. Promote it, or remove it.")

    def _fact_entry(self, key: str, said: Record, evidence: Sequence[Record]) -> FactEntry:
        return build(
            FactEntry, id=key, entity=said["subject"], evidence=_anchors(evidence), **_statement(said)
        )

    def _describe(self, entry: AnyEntry) -> str:
        if isinstance(entry, EntityEntry):
            return f"the {entry.type} {entry.name}"
        if isinstance(entry, DependencyEntry):
            return f'the dependency "{shorten(entry.assumption)}"'
        who = self.view_filter.cast.find(entities_of(entry.model_copy(update={"other": None}))[0]).name
        if isinstance(entry, FactEntry):
            return f'the fact "{shorten(sentence(who, entry.text))}"'
        return f'{who}\'s belief "{shorten(entry.text)}"'

    def _correction(self, ruling: WorldTime | Viewpoint | Speaker | Attendance) -> str:
        if isinstance(ruling, Speaker):
            return f'Gave the line "{shorten(ruling.line.quote or "")}" to {ruling.character}'
        scene = self.view_filter.outline.find(str(ruling.scene))[0].position.label
        if isinstance(ruling, Viewpoint):
            return f"Made {ruling.character} the viewpoint of {scene}"
        if isinstance(ruling, Attendance):
            return f"Marked {ruling.character} {'present in' if ruling.present else 'absent from'} {scene}"
        if beside := ruling.before or ruling.after:
            label = self.view_filter.outline.find(str(beside))[0].position.label
            return f"Set {scene} to happen {'before' if ruling.before else 'after'} {label}"
        return f"Set {scene} to happen where it is read"


def _statement(node: Record) -> dict[str, Any]:
    return {name: node.get(name) for name in ("text", *_DERIVED_FROM_TEXT)}


def _reworded(text: object, category: str | None) -> dict[str, Any]:
    """The category stays, unless the wording has one of its own, as "is Mara's sister" has."""
    has_own = isinstance(text, str) and interpret(text)[0].attribute
    return _DERIVED_FROM_TEXT | {"text": text, "category": None if has_own else category}


def _without_subject(words: str, names: Sequence[str]) -> str:
    """An excerpt's words as a fact's text: "She had been a sailor." gives "had been a sailor"."""
    subjects = "|".join(map(re.escape, sorted((*names, *_PRONOUNS), key=len, reverse=True)))
    text = " ".join(words.split()).rstrip(".,;:") or words
    return re.sub(f"^(?:{subjects}) ", "", text, flags=re.IGNORECASE)


def _anchors(statements: Sequence[Record]) -> tuple[Anchor, ...]:
    return tuple(
        dict.fromkeys(Anchor(scene=t["scene"], quote=t["quote"]) for t in statements if t.get("quote"))
    )
