"""Check the places that a story file's decisions point to."""

from collections.abc import Collection, Mapping
from functools import cached_property

from kg.canon.base.drafts import Draft
from kg.canon.base.outline import Outline
from kg.canon.base.unwritten import unwritten_number
from kg.model.decisions import Body
from kg.model.entries import Anchor, DependencyEntry, Model
from kg.model.errors import BadInputError
from kg.model.ids import is_generated
from kg.model.moments import moment
from kg.model.text import locate, shorten


class PlaceChecker:
    """Refuses a bound decision that points nowhere, or that ends before it starts."""

    def __init__(self, drafts: Mapping[str, Draft], moved: Collection[str]) -> None:
        """`moved` are the scenes that have a world time of their own."""
        self._drafts = drafts
        self._moved = moved
        self._texts = {scene.id or "": scene.text for draft in drafts.values() for scene in draft.scenes()}

    @cached_property
    def _outline(self) -> Outline:
        return Outline.of_drafts(self._drafts)

    def check(self, body: Body) -> None:
        anchors = ((field, one) for field, _ in body for one in anchors_in(body, field))
        found = {field: self._find(field, one) for field, one in anchors if not self._is_exempt(field, one)}
        if isinstance(body, DependencyEntry) and body.quote and "scene" in found:
            self._find("scene", Anchor(scene=found["scene"][0], quote=body.quote))
        since, until = found.get("since"), found.get("until")
        if since and until and self._is_before(until, since):
            raise BadInputError(
                '"until" comes before "since", so it would never hold. Swap them, '
                'or give a flashback its "world_time" under "decisions".'
            )

    def _is_exempt(self, field: str, anchor: Anchor) -> bool:
        """An anchor copied from a story's history may have moved or lapsed, which is no error."""
        if unwritten_number(anchor.scene):
            return True
        if anchor.opening:
            return not self._texts.get(anchor.scene or "", "").lstrip().startswith(anchor.opening)
        return field == "line" and is_generated(anchor.scene or "")

    def _find(self, field: str, anchor: Anchor) -> tuple[str, int]:
        """Its scene, and its offset there."""
        if anchor.scene and anchor.scene not in self._texts:
            raise BadInputError(
                f'"{field}" is in the scene "{anchor.scene}", which is no scene\'s id. Correct it, '
                "or give a chapter's number without the braces."
            )
        words = anchor.quote
        if anchor.scene and not words:
            return anchor.scene, 0
        if not words:
            raise BadInputError(f'"{field}" names no place. Give it a "scene" or a "quote".')
        for key in [anchor.scene] if anchor.scene else self._texts:
            if span := locate(self._texts[key], words):
                # A later repeat of the words may be anywhere after the first.
                return key, span[0] if field == "since" or not anchor.repeat else len(self._texts[key])
        where = f'"{anchor.scene}"' if anchor.scene else "the story"
        raise BadInputError(
            f'the quote "{shorten(words)}" of "{field}" is not in {where}. Copy it from the text exactly.'
        )

    def _is_before(self, one: tuple[str, int], other: tuple[str, int]) -> bool:
        if one[0] != other[0] and (one[0] in self._moved or other[0] in self._moved):
            return False
        first, second = (moment(self._outline.by_id[key].order, offset) for key, offset in (one, other))
        routes = self._outline.routes
        if routes.branches and one[0] != other[0]:
            return routes.leads(first, second) and not routes.leads(second, first)
        return first < second


def anchors_in(body: Model, field: str) -> list[Anchor]:
    value = getattr(body, field)
    return [one for one in (value if isinstance(value, tuple) else [value]) if isinstance(one, Anchor)]
