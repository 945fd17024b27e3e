"""Answers to a writer's questions, and context for a writing assistant."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Citation, Named, Position
from kg.model.vocabulary import Learned


@dataclass(frozen=True, slots=True)
class Line:
    """Depth 0 is a heading or a sentence that stands alone; deeper lines are items under it."""

    text: str
    depth: int = 1
    evidence: Citation | None = None
    # The id by which the item can be edited.
    item: str | None = None


class Contact(StrEnum):
    """What a character had to do with a passage."""

    SAID = "said"
    HEARD = "heard"
    READ = "read"
    SAW = "saw"
    THOUGHT = "thought"
    # A recorded belief, read from the text or entered by the author.
    BELIEVED = "believed"


@dataclass(frozen=True, slots=True)
class Exposure:
    """One time that a character came across a subject."""

    contact: Contact
    learned: Learned
    source: Named | None
    # None for an entry of the author's that has no position.
    position: Position | None
    evidence: Citation | None
    # The belief's wording and id, if it is one.
    text: str | None = None
    belief: str | None = None


@dataclass(frozen=True, slots=True)
class Knowledge:
    """Whether a character knows about a subject. False means that no sign of it was found."""

    character: Named
    about: str
    knows: bool
    # Those of the first exposure.
    since: Position | None
    learned: Learned | None
    source: Named | None
    # The earliest few, in order. For one who does not know, the false beliefs that they hold of it, if any.
    exposures: tuple[Exposure, ...]
    # The first exposure puts it in other words, or is only a suspicion.
    likely: bool = False
    # For one of whom no sign was found: the passage that came closest, if any did.
    closest: Exposure | None = None


class QuestionKind(StrEnum):
    BELIEFS = "beliefs"
    FALSE_BELIEFS = "false_beliefs"
    KNOWS = "knows"
    WHO_KNOWS = "who_knows"
    UNKNOWN_TO = "unknown_to"
    WHERE = "where"
    WHERE_BELIEVED = "where_believed"
    WHERE_BEFORE = "where_before"
    HOLDER = "holder"
    HOLDING = "holding"
    LIFE = "life"
    PROFILE = "profile"
    ATTRIBUTE = "attribute"
    RELATIVE = "relative"
    RELATIONSHIP = "relationship"
    IDENTITY = "identity"
    CAST = "cast"
    STATE = "state"
    WORLD = "world"
    CHANGES = "changes"
    TIMELINE = "timeline"
    CONFLICTS = "conflicts"
    RETCON = "retcon"
    # The graph has no answer, so the text was searched. The first line says what was found.
    SEARCH = "search"
    # A name or position fits nothing or several things, or the view may not answer: the text says which.
    UNCLEAR = "unclear"


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    kind: QuestionKind
    # None at the end of the story.
    position: Position | None
    # The lines with their quotes, as plain text.
    text: str
    lines: tuple[Line, ...]
    # The language model that wrote the first line.
    worded_by: str | None = None
    # Which model could not be used, and why.
    warning: str | None = None


@dataclass(frozen=True, slots=True)
class ContextItem:
    """A fact, or a belief of the character's."""

    id: str
    text: str
    is_belief: bool
    entity: Named | None
    # From 0 to 1, against the best.
    score: float
    evidence: Citation | None


@dataclass(frozen=True, slots=True)
class Context:
    position: Position | None
    character: Named | None
    # Those that fit the budget, the best first.
    items: tuple[ContextItem, ...]
    # The same, for a prompt. It has at most `budget` characters.
    text: str
    budget: int
    left_out: int
