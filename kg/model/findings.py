"""What a language model found, once checked. Findings are stored as decisions are, so they outlive drafts
and can be undone, but every decision of the author's beats them.
"""

import re
from typing import Literal

from kg.model.entries import EntityRef, Model, Name, Text
from kg.model.ids import content_id
from kg.model.slips import SlipKind
from kg.model.verdicts import Certainty, Relation
from kg.model.vocabulary import Attribute, Category, EntityType, Learned


class ModelFinding(Model):
    model: Name
    # A hash of the prompt and options that it was asked with. Empty if a part of the question got no reply.
    prompt: str = ""


def owner_in(name: str) -> str | None:
    """Ann, if the name is "Ann's mother", as models call one whom the text never names."""
    match = re.fullmatch(r"(.+)['’]s ([^A-Z]+)", name)
    return match[1] if match else None


class FoundEntity(Model):
    """Someone or something in a scene. The rest of the scene's finding calls it by `name`."""

    name: Name
    type: EntityType
    aliases: tuple[Name, ...] = ()
    # Where the scene does not name it, the words that first stand for it: "a girl".
    described_as: Name | None = None
    gender: Literal["female", "male"] | None = None
    # Whether a character is there in person. None if the model did not say.
    present: bool | None = None


class FoundReveal(Model):
    """The scene shows that two entities are one."""

    guise: Name
    true_self: Name
    quote: Text


class FoundStatement(Model):
    """A fact or an event; with a holder, a belief. The quote is the scene's own words."""

    entity: Name
    # Without its subject: "has red hair".
    text: Text
    quote: Text
    category: Category | None = None
    attribute: Attribute | None = None
    value: Name | None = None
    other: Name | None = None
    negated: bool = False
    former: bool = False
    minor: bool = False
    # Who says it, and whether the story gives cause to doubt them.
    speaker: Name | None = None
    doubtful: bool = False
    holder: Name | None = None
    learned: Learned = Learned.UNKNOWN
    source: Name | None = None


class FoundAssumption(Model):
    """The quote takes for granted something that an earlier scene told of `entity`."""

    entity: Name
    text: Text
    quote: Text


class FoundMisreading(Model):
    """A statement of our own reader's that the scene does not make."""

    entity: Name
    text: Text


class FoundSpeaker(Model):
    quote: Text
    speaker: Name


class SceneFinding(ModelFinding):
    """A model's reading of a scene. It counts for as long as a scene has the text with this `scene_digest`.

    Format 1 stored only `statements`.
    """

    kind: Literal["scene_finding"] = "scene_finding"
    digest: str
    # Whether the model was shown our own reader's statements, so that its own may replace them.
    saw_draft: bool = False
    summary: Text | None = None
    viewpoint: Name | None = None
    entities: tuple[FoundEntity, ...] = ()
    reveals: tuple[FoundReveal, ...] = ()
    statements: tuple[FoundStatement, ...] = ()
    assumptions: tuple[FoundAssumption, ...] = ()
    misreadings: tuple[FoundMisreading, ...] = ()
    speakers: tuple[FoundSpeaker, ...] = ()
    # Names that our own reader took for entities, wrongly.
    not_entities: tuple[Name, ...] = ()


class FoundAccount(Model):
    text: Text
    quote: Text


class FoundContradiction(Model):
    """Two accounts that cannot both be true. It counts for as long as the story has both quotes."""

    entity: Name | None = None
    topic: Name
    summary: Text
    slip: SlipKind = SlipKind.FACTS
    certainty: Certainty
    accounts: tuple[FoundAccount, FoundAccount]


class ContinuityFinding(ModelFinding):
    """What a model found in one part of the continuity pass: an entity's statements, or a short text."""

    kind: Literal["continuity_finding"] = "continuity_finding"
    part: str
    # Of all that the model was shown of that part.
    digest: str
    contradictions: tuple[FoundContradiction, ...] = ()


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
