"""The story as the reader's stages see it, and fill it in."""

from dataclasses import dataclass, field

from kg.model.manuscript import Voices
from kg.model.reading import Hints, Likeness, ReadEntity, ReadMention, SceneReading
from kg.reading.encoder.marks import NO_WORD, SceneMarks
from kg.reading.tokens import ParsedScene

_I = ("i", "me", "my", "mine", "myself")


@dataclass(slots=True, eq=False)
class BookScene:
    index: int
    chapter: int
    chapter_title: str
    parsed: ParsedScene
    voices: Voices = field(default_factory=Voices)
    marks: SceneMarks = field(default_factory=SceneMarks)
    found: SceneReading = field(default_factory=SceneReading)
    # The mention that each token is part of, by token index.
    mention_at: dict[int, ReadMention] = field(default_factory=dict)
    # The index in `found.speech` of the quoted span that each token is inside, by token index.
    speech_at: dict[int, int] = field(default_factory=dict)
    # The chance of each entity that a pronoun or a description may stand for, by token index.
    odds_at: dict[int, dict[str, float]] = field(default_factory=dict)
    # The descriptions among those that only the rest of the book resolves, such as "her father".
    guessed: set[int] = field(default_factory=set)
    # Who says "I" in the narration.
    narrator: str | None = None
    # How sure the speaker and the addressee of each of `found.speech` are.
    speaker_chances: list[float] = field(default_factory=list)
    listener_chances: list[float] = field(default_factory=list)

    def referents(self, token_index: int) -> dict[str, float]:
        if token_index in self.odds_at:
            return self.odds_at[token_index]
        return {mention.entity: 1.0} if (mention := self.mention_at.get(token_index)) else {}

    def narrator_chance(self, token_index: int) -> float:
        """The network's chance that the name that ends at this token is the narrator's own."""
        choices = self.marks.aliases.get(token_index, ())
        return sum(
            chance
            for index, chance in choices
            if index != NO_WORD and index not in self.speech_at and self.parsed.tokens[index].lower in _I
        )

    def add_mention(self, mention: ReadMention, first_token: int, last_token: int) -> None:
        self.found.mentions.append(mention)
        self.mention_at.update(dict.fromkeys(range(first_token, last_token + 1), mention))


@dataclass(slots=True, eq=False)
class Book:
    scenes: list[BookScene]
    hints: Hints
    entities: dict[str, ReadEntity] = field(default_factory=dict)
    likenesses: list[Likeness] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    # Only names are read in other languages.
    english: bool = True
