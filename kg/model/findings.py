"""What a language model found, once checked. Findings are stored as decisions are, so they outlive drafts
and can be undone, but every decision of the author's beats them.
"""

from typing import Literal

from kg.model.entries import EntityRef, Model, Name, Text
from kg.model.ids import content_id
from kg.model.verdicts import Certainty, Relation
from kg.model.vocabulary import Category, Learned


class ModelFinding(Model):
    model: Name
    # A hash of the prompt and options that it was asked with.
    prompt: str = ""


class FoundStatement(Model):
    """A fact or an event; with a holder, a belief. Names and the quote are the scene's own words."""

    entity: Name
    # Without its subject: "has red hair".
    text: Text
    quote: Text
    category: Category | None = None
    holder: Name | None = None
    learned: Learned = Learned.UNKNOWN


class SceneFinding(ModelFinding):
    """It counts for as long as a scene has the text with this `scene_digest`."""

    kind: Literal["scene_finding"] = "scene_finding"
    digest: str
    statements: tuple[FoundStatement, ...] = ()


class EntityFinding(ModelFinding):
    kind: Literal["entity_finding"] = "entity_finding"
    a: EntityRef
    b: EntityRef
    same: bool
    reason: str = ""
    # For the two as one, where they are the same.
    synopsis: str | None = None


class FactFinding(ModelFinding):
    """A verdict on two wordings. It counts only where the rules and NLI left the pair open."""

    kind: Literal["fact_finding"] = "fact_finding"
    a: Text
    b: Text
    relation: Relation
    certainty: Certainty
    reason: str = ""


def scene_digest(text: str) -> str:
    return content_id("scene", text)
