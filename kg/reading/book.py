"""The book and its scenes: the shared state that each step of the reader adds to."""

from dataclasses import dataclass, field

from kg.model.manuscript import Voices
from kg.model.reading import Hints, Likeness, ReadEntity, ReadMention, SceneReading
from kg.reading.encoder.marks import NO_WORD, SceneMarks
from kg.reading.pronouns import FIRST_PERSON
from kg.reading.scene_cache import SceneCache
from kg.reading.tokens import ParsedScene


@dataclass(slots=True, eq=False)
class BookScene:
    """One scene, with its parse, the network's marks and everything read from it so far."""

    index: int
    chapter: int
    chapter_title: str
    parsed: ParsedScene
    voices: Voices = field(default_factory=Voices)
    marks: SceneMarks = field(default_factory=SceneMarks)
    # The result for this scene, which the reader's steps fill in.
    found: SceneReading = field(default_factory=SceneReading)
    # The mention that each token is part of, by token index.
    mention_at: dict[int, ReadMention] = field(default_factory=dict)
    # The index in `found.speech` of the quoted span that each token is inside, by token index.
    speech_at: dict[int, int] = field(default_factory=dict)
    # The chance of each entity that a pronoun or a description may stand for, by token index.
    referent_chances: dict[int, dict[str, float]] = field(default_factory=dict)
    # The tokens of descriptions, such as "her father", that were resolved from the rest of the book.
    guessed: set[int] = field(default_factory=set)
    # Who says "I" in the narration.
    narrator: str | None = None
    # For each item of `found.speech`, the chance that its speaker and its addressee are right.
    speaker_chances: list[float] = field(default_factory=list)
    listener_chances: list[float] = field(default_factory=list)

    def referents(self, token_index: int) -> dict[str, float]:
        """The chance of each entity that the token may refer to."""
        if token_index in self.referent_chances:
            return self.referent_chances[token_index]
        return {mention.entity: 1.0} if (mention := self.mention_at.get(token_index)) else {}

    def narrator_chance(self, token_index: int) -> float:
        """The network's chance that the name that ends at this token is the narrator's own."""
        choices = self.marks.aliases.get(token_index, ())
        return sum(
            chance
            for index, chance in choices
            if index != NO_WORD
            and index not in self.speech_at
            and self.parsed.tokens[index].lower in FIRST_PERSON
        )

    def add_mention(self, mention: ReadMention, first_token: int, last_token: int) -> None:
        self.found.mentions.append(mention)
        self.mention_at.update(dict.fromkeys(range(first_token, last_token + 1), mention))


@dataclass(slots=True, eq=False)
class Book:
    """A whole story while it is being read: its scenes, the author's hints and the entities found so far."""

    scenes: list[BookScene]
    hints: Hints
    entities: dict[str, ReadEntity] = field(default_factory=dict)
    likenesses: list[Likeness] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    # Only names are read in other languages.
    english: bool = True
    cache: SceneCache = field(default_factory=SceneCache)
