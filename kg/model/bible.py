"""What a view of a story returns. Each value holds only what that view may show."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from kg.model.text import shorten
from kg.model.vocabulary import Category, EntityType, Learned, Origin

_UNCERTAIN_BELOW = 0.7


@dataclass(frozen=True, slots=True)
class StorySummary:
    name: str
    revision: int
    sources: tuple[str, ...]
    chapters: int
    words: int
    changed: datetime


@dataclass(frozen=True, slots=True)
class Position:
    """A scene's place in the story."""

    scene: str
    chapter: int | None
    # As the book prints it.
    label: str


@dataclass(frozen=True, slots=True)
class Chapter:
    id: str
    # Counts the numbered chapters through the whole story.
    number: int | None
    printed_number: int | None
    title: str
    parts: tuple[str, ...]
    source: str
    label: str
    scene_ids: tuple[str, ...]

    @property
    def written(self) -> bool:
        """False if it is there only because an entry refers to it, or to a later one. It has no source."""
        return bool(self.source)


@dataclass(frozen=True, slots=True)
class Named:
    """An entity, where something else refers to it."""

    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Scene:
    id: str
    position: Position
    title: str | None
    text: str
    file: str | None
    lines: tuple[int, ...]
    viewpoint: Named | None
    present: tuple[Named, ...]
    mentioned: tuple[Named, ...]
    # In a branching story, the passages in the view that it links to.
    leads_to: tuple[Position, ...] | None = None


@dataclass(frozen=True, slots=True)
class Citation:
    """The text's own words, and where they are."""

    position: Position
    quote: str
    # In code points of the scene's text, end exclusive.
    start: int
    end: int
    file: str | None
    line: int | None

    def shown(self, limit: int) -> str:
        """The quote, cut to `limit` characters, and where it is."""
        line = f", {self.file}:{self.line}" if self.file and self.line else ""
        return f"“{shorten(self.quote, limit)}” ({self.position.label}{line})"


@dataclass(frozen=True, slots=True)
class Entity:
    """A character, location, item, faction, event or piece of lore."""

    id: str
    type: EntityType
    name: str
    aliases: tuple[str, ...]
    origin: Origin
    mentions: int
    scenes: int
    first_told: Position | None
    # The author's own synopsis.
    note: str | None = None
    properties: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Fact:
    """Something true of an entity, with all its wordings and evidence."""

    id: str
    entity: Named
    text: str
    wordings: tuple[str, ...]
    category: Category
    attribute: str | None
    value: str | None
    other: Named | None
    negated: bool
    lasting: bool
    origin: Origin
    confidence: float
    since: Position | None
    until: Position | None
    holds: bool
    evidence: tuple[Citation, ...]
    # In a branching story, whether every route to an ending tells it. Otherwise it is variable.
    constant: bool | None = None
    # How much it matters, from 0 to 1: the highest weight of its evidence in the view.
    weight: float = 0.5
    # The author entered or promoted it, whether or not the text tells it too.
    entered: bool = False
    # The ids of other facts that say the same, if their wordings and evidence are shown with this one's.
    includes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Claim:
    """What a character says. It is not a fact unless the author promotes it."""

    id: str
    entity: Named
    text: str
    category: Category
    by: Named | None
    evidence: Citation
    weight: float = 0.5


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The book's own sentence about an entity. Nothing rests on it unless the author promotes it."""

    id: str
    entity: Named
    category: Category
    # The words of the sentence that matter, and where they start in the scene's text.
    words: str
    words_start: int
    weight: float
    evidence: Citation

    def parts(self) -> tuple[str, str, str]:
        """The sentence before the words that matter, those words, and the rest."""
        start = self.words_start - self.evidence.start
        return self.evidence.quote[:start], self.words, self.evidence.quote[start + len(self.words) :]


@dataclass(frozen=True, slots=True)
class Speech:
    text: Citation
    speaker: Named | None
    addressee: Named | None
    hearers: tuple[Named, ...]


@dataclass(frozen=True, slots=True)
class Profile:
    entity: Entity
    synopsis: str
    facts: tuple[Fact, ...]
    claims: tuple[Claim, ...]
    excerpts: tuple[Excerpt, ...]
    # The fact that tells of its death or destruction.
    fate: Fact | None
    # Its own facts of kinship, then others' that name it where none of its own says the same.
    family: tuple[Fact, ...]


class HitKind(StrEnum):
    ENTITY = "entity"
    FACT = "fact"
    PASSAGE = "passage"
    EXCERPT = "excerpt"


@dataclass(frozen=True, slots=True)
class SearchHit:
    id: str
    kind: HitKind
    text: str
    score: float
    entity: Named | None
    evidence: Citation | None


@dataclass(frozen=True, slots=True)
class Conflict:
    id: str
    facts: tuple[Fact, Fact]
    reason: str


@dataclass(frozen=True, slots=True)
class Change:
    """One revision in a story's history."""

    revision: int
    kind: str
    summary: str
    by: str
    at: datetime
    # The decisions that it withdrew and made, and the drafts that it replaced and brought, as JSON.
    before: str
    after: str
    # The ids of what it made or changed.
    items: tuple[str, ...]
    undone_by: int | None = None


class Accuracy(StrEnum):
    TRUE = "true"
    FALSE = "false"
    UNCERTAIN = "uncertain"
    UNVERIFIED = "unverified"

    @classmethod
    def of(cls, confidence: float, *, right: bool | None) -> "Accuracy":
        """From the holder's confidence, and whether the story bears them out."""
        if confidence < _UNCERTAIN_BELOW:
            return cls.UNCERTAIN
        return cls.UNVERIFIED if right is None else cls.TRUE if right else cls.FALSE


@dataclass(frozen=True, slots=True)
class Belief:
    """What a character takes to be true, and how they learned it."""

    id: str
    holder: Named
    about: Named | None
    text: str
    category: Category
    attribute: str | None
    other: Named | None
    accuracy: Accuracy
    confidence: float
    learned: Learned
    source: Named | None
    origin: Origin
    since: Position | None
    until: Position | None
    # False once it is forgotten or superseded.
    held: bool
    evidence: Citation | None
    # The fact that bears it out or shows it false.
    fact: str | None
    negated: bool = False


class Need(StrEnum):
    """What kind of thing a scene depends on."""

    ALIVE = "alive"
    ENTITY = "entity"
    ITEM = "item"
    FACT = "fact"
    RELATIONSHIP = "relationship"
    EVENT = "event"
    KNOWLEDGE = "knowledge"
    # Only a line that an applied retcon has left to rewrite.
    LINE = "line"


@dataclass(frozen=True, slots=True)
class Dependency:
    """Something that a scene takes for granted, and the sentence that does so."""

    id: str
    position: Position
    kind: Need
    assumption: str
    entity: Named | None
    fact: str | None
    belief: str | None
    evidence: Citation | None
    origin: Origin
    # The applied retcon that broke it.
    broken_by: str | None
