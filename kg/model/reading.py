"""What the reader finds in a story. Offsets count code points in the scene's text, end exclusive.

Entities are named by a `key` that means something only within one `Reading`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from kg.model.details import BookWords, ReadDetail
from kg.model.manuscript import Voices
from kg.model.text import Span
from kg.model.vocabulary import Category, EntityType, Learned, Origin


class MentionKind(StrEnum):
    NAME = "name"
    PRONOUN = "pronoun"
    DESCRIPTION = "description"


class SpeechKind(StrEnum):
    SPOKEN = "spoken"
    LETTER = "letter"
    THOUGHT = "thought"


class Voice(StrEnum):
    """Who vouches for a claim. Only the narration makes facts."""

    NARRATED = "narrated"
    SAID = "said"
    BELIEVED = "believed"


@dataclass(slots=True)
class ReadEntity:
    key: str
    type: EntityType
    # Every name that the text uses for it, the best one to show first.
    names: list[str]
    gender: str | None = None  # "female" or "male"
    # The index in `Hints.entities` of the author's entry that this is.
    known: int | None = None


@dataclass(frozen=True, slots=True)
class ReadMention:
    entity: str
    start: int
    end: int
    kind: MentionKind = MentionKind.NAME
    # For a name: which of the entity's `names` this is.
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Presence:
    """A stretch of the scene during which a character is there to see and hear."""

    entity: str
    start: int
    end: int
    # The widest stretch that the text leaves open, since it may not show them come or go.
    bounds: tuple[int, int] | None = field(default=None, compare=False)


@dataclass(slots=True)
class ReadSpeech:
    """One quoted span, without its quotation marks."""

    start: int
    end: int
    speaker: str | None = None
    addressee: str | None = None
    # Everyone who hears or reads it, the addressee included and the speaker not.
    hearers: tuple[str, ...] = ()
    kind: SpeechKind = SpeechKind.SPOKEN
    # No tag plainly says who speaks.
    guessed: bool = False
    # The names and terms by which it addresses somebody: "Ann", "sir".
    addresses: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Statement:
    """What is claimed of a subject. `text` leaves the subject out: "has red hair"."""

    text: str
    category: Category = Category.OTHER
    attribute: str | None = None
    value: str | None = None
    negated: bool = False
    # It held once and holds no longer: "used to live in Karn".
    former: bool = False


@dataclass(frozen=True, slots=True)
class ReadClaim:
    subject: str
    statement: Statement
    # The quote: a sentence, or a clause of a long one.
    start: int
    end: int
    # Where the subject's mention starts.
    mention: int
    other: str | None = None
    voice: Voice = Voice.NARRATED
    # Who says or believes it; None for the narration or an unknown speaker.
    by: str | None = None
    # For a belief: how it was learned, and from whom.
    learned: Learned = Learned.UNKNOWN
    source: str | None = None
    # The narration shows it happening, so those present see it.
    witnessed: bool = False
    # How sure the reader is of its reading; for a belief, how sure its holder is.
    confidence: float = 0.9
    origin: Origin = Origin.READ
    # How much it matters to the subject's entry, from 0 to 1.
    weight: float = 0.5
    # The words of the quote that state it, as (start, end) in the scene's text.
    words: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class ReadExcerpt:
    """A sentence that seems to describe an entity or tell its past. Nothing else rests on it."""

    entity: str
    category: Category
    start: int
    end: int
    # The words in it that matter, as (start, end) in the scene's text.
    words: tuple[int, int]
    # How much it matters to the entity's entry, from 0 to 1.
    weight: float = 0.5


@dataclass(frozen=True, slots=True)
class ReadSegment:
    """The part of a sentence that is in one voice: speech with its quotation marks, or narration."""

    start: int
    end: int
    # How much it would matter to someone who learned it, from 0 to 1.
    weight: float
    # Its questions, conditions and wishes, as (start, end) in the scene's text.
    unreal: tuple[tuple[int, int], ...] = ()
    # Those who may well know it too, though the text does not show that they are there.
    possible: tuple[str, ...] = ()
    # The rest is for narration. Whoever is present sees it.
    is_seen: bool = False
    # The text says that it is kept from someone.
    is_secret: bool = False
    # It is their own deed or thought, or the scene is told through their mind.
    knowers: tuple[str, ...] = ()
    # The narration says that they are told it, and by whom.
    told: tuple[str, ...] = ()
    teller: str | None = None
    # The narration says that they do not know it.
    unaware: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reveal:
    """The text says that `guise` and `true_self`, two entities until now, are one."""

    guise: str
    true_self: str
    start: int
    end: int
    voice: Voice = Voice.NARRATED


@dataclass(frozen=True, slots=True)
class ReadAssumption:
    """A quote that takes for granted what an earlier scene told of `subject`."""

    subject: str
    # Without the subject: "hid the key".
    text: str
    start: int
    end: int


@dataclass(slots=True)
class SceneReading:
    viewpoint: str | None = None
    # The scene says that it takes place before the story's present.
    flashback: bool = False
    mentions: list[ReadMention] = field(default_factory=list)
    presence: list[Presence] = field(default_factory=list)
    speech: list[ReadSpeech] = field(default_factory=list)
    claims: list[ReadClaim] = field(default_factory=list)
    excerpts: list[ReadExcerpt] = field(default_factory=list)
    reveals: list[Reveal] = field(default_factory=list)
    segments: list[ReadSegment] = field(default_factory=list)
    # In reading order.
    details: list[ReadDetail] = field(default_factory=list)
    # The entity that each of the names in the scene's `Voices` stands for.
    credited: dict[str, str] = field(default_factory=dict)
    # Only a language model gives these two.
    summary: str | None = None
    assumptions: list[ReadAssumption] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Likeness:
    """Two entities that the reader kept apart, though they may be one."""

    a: str
    b: str
    score: float
    reason: str


@dataclass(slots=True)
class Reading:
    entities: dict[str, ReadEntity]
    # One for each scene that was given, in the same order.
    scenes: list[SceneReading]
    likenesses: list[Likeness] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    words: BookWords = field(default_factory=BookWords)


@dataclass(frozen=True, slots=True)
class SceneInput:
    text: str
    # Scenes of one chapter share this number.
    chapter: int = 0
    chapter_title: str = ""
    voices: Voices = field(default_factory=Voices)


@dataclass(frozen=True, slots=True)
class KnownEntity:
    """An entity that the author entered. Each of its names in the text is a mention of it."""

    type: EntityType
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Hints:
    """The author's decisions that change how the text is read."""

    entities: tuple[KnownEntity, ...] = ()
    # (scene index, a name of its viewpoint character)
    viewpoints: tuple[tuple[int, str], ...] = ()
    # (scene index, an offset inside the quoted span, a name of its speaker)
    speakers: tuple[tuple[int, int, str], ...] = ()


def lines_in(speech: Iterable[ReadSpeech], span: Span) -> list[ReadSpeech]:
    return [line for line in speech if line.start < span[1] and span[0] < line.end]


def line_quoted(speech: Iterable[ReadSpeech], quote: Span) -> ReadSpeech | None:
    """The first line of a quote, if over a third of the quote is speech."""
    lines = lines_in(speech, quote)
    spoken = sum(min(line.end, quote[1]) - max(line.start, quote[0]) for line in lines)
    return lines[0] if 3 * spoken > quote[1] - quote[0] else None
