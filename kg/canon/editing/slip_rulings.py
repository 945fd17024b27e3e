"""Plan the author's rulings on continuity slips."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from kg.canon.base.users import current_user
from kg.canon.editing.editor import Editor
from kg.canon.revisions.writing import Edit
from kg.canon.views.items import require_item
from kg.canon.views.slips import require_slip, stored_slips
from kg.graph.store import Record
from kg.model.decisions import Body, Decision, Merge, Removal, SlipRuling, Variation, Wording
from kg.model.errors import BadInputError, ConflictError
from kg.model.slips import SlipStatus
from kg.model.text import listed, name_key
from kg.model.validation import build
from kg.model.vocabulary import Attribute, Origin

_USUAL_ATTRIBUTES = (Attribute.EYE_COLOUR, Attribute.HAIR_COLOUR, Attribute.HEIGHT, Attribute.HANDEDNESS)


class SlipRuler:
    """Plans a ruling on a slip: it is intentional, one side is true, or the attribute varies."""

    def __init__(self, editor: Editor, reason: str | None) -> None:
        self._editor = editor
        self._view_filter = editor.view_filter
        self._ref = editor.view_filter.cast.ref
        self._signed: dict[str, Any] = {"by": current_user(), "at": datetime.now(UTC), "reason": reason}

    def mark_intentional(self, key: str) -> Edit:
        slip = self._open(key)
        summary = f'Marked "{slip["name"]}" as intentional'
        return self._editor.plan("rule", summary, [self._ruling(slip)], items=[slip["id"]])

    def pick_side(self, key: str, number: int) -> Edit:
        slip = self._open(key)
        sides = slip["sides"]
        if not 1 <= number <= len(sides):
            raise BadInputError(f"That slip has no side {number}. Give a number from 1 to {len(sides)}.")
        true = sides[number - 1]
        made: list[Body] = [self._ruling(slip, true["text"]), *self._merges(true, sides)]
        withdrawn: list[Decision] = []
        for fact in self._refuted(slip, true):
            evidence = require_item(self._view_filter, fact, "Fact").evidence
            if any(one["origin"] == Origin.AUTHOR for one in evidence):
                removal = self._editor.remove(fact)
                made += [decision.body for decision in removal.made]
                withdrawn += removal.withdrawn
            else:
                made.append(self._misstated(evidence))
        summary = f'Settled "{slip["name"]}": {true["text"]}'
        return self._editor.plan("rule", summary, made, withdrawn, items=[slip["id"]])

    def let_vary(self, item: str, attribute: str | None) -> Edit:
        if attribute is None:
            slip = self._open(item)
            if "attribute" not in slip:
                raise BadInputError(f'"{slip["name"]}" is about no attribute. Mark it intentional instead.')
            item, attribute = slip["entity"], slip["attribute"]
        entity = self._view_filter.cast.find(item)
        attribute = self._attribute(attribute)
        variation = build(Variation, entity=self._ref(entity.id), attribute=attribute, **self._signed)
        summary = f"Ruled that {entity.name}'s {attribute} varies"
        return self._editor.plan("rule", summary, [variation], items=[f"{entity.id}:{attribute}"])

    def _attribute(self, given: str) -> str:
        known = [
            *map(str, _USUAL_ATTRIBUTES),
            *(row.get("attribute") for row in stored_slips(self._view_filter)),
        ]
        by_key = {name_key(name): name for name in known if name}
        if found := by_key.get(name_key(given).replace("color", "colour")):
            return found
        raise BadInputError(f'No check looks at "{given}". Give {listed(by_key.values(), "or")}.')

    def _open(self, key: str) -> Record:
        slip = require_slip(self._view_filter, key)
        if slip["status"] != SlipStatus.OPEN:
            raise ConflictError(
                f'You have ruled on "{slip["name"]}" already. `kg history` has its number for `kg undo`.'
            )
        return slip

    def _ruling(self, slip: Record, true: str | None = None) -> SlipRuling:
        return SlipRuling(
            slip=slip["kind"],
            entity=self._ref(slip["entity"]) if "entity" in slip else None,
            topic=slip["topic"],
            sides=tuple(side["text"] for side in slip["sides"]),
            quotes=tuple(one["quote"] for side in slip["sides"] for one in side["evidence"]),
            true=true,
            **self._signed,
        )

    def _refuted(self, slip: Record, true: Record) -> list[str]:
        """Of three facts, one may agree with the true one: "has emerald eyes", beside green and brown."""
        pairs = list(zip(slip["pairs"][::2], slip["pairs"][1::2], strict=True))
        rivals = [b if a == true["fact"] else a for a, b in pairs if true["fact"] in (a, b)]
        return rivals or [key for key in slip["facts"] if key != true["fact"]]

    def _misstated(self, evidence: list[Record]) -> Removal:
        """Remove the fact from these quotes only, so that the same slip in a new passage is reported."""
        wordings = (
            Wording(entity=self._ref(e["subject"]), text=e["text"], quote=e["quote"]) for e in evidence
        )
        return Removal(what="fact", wordings=tuple(wordings))

    def _merges(self, true: Record, sides: list[Record]) -> Iterator[Merge]:
        for side in sides:
            if true["entity"] and side["entity"] not in (None, true["entity"]):
                yield Merge(entity=self._ref(side["entity"]), into=self._ref(true["entity"]), **self._signed)
