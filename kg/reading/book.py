"""The story as the reader's stages see it, and fill it in."""

from dataclasses import dataclass, field

from kg.model.manuscript import Voices
from kg.model.reading import Hints, Likeness, Mention, ReadEntity, SceneReading
from kg.reading.tokens import ParsedScene


@dataclass(slots=True, eq=False)
class Scene:
    index: int
    chapter: int
    chapter_title: str
    parsed: ParsedScene
    voices: Voices = field(default_factory=Voices)
    found: SceneReading = field(default_factory=SceneReading)
    # The mention that each token is part of, by token index.
    mention_at: dict[int, Mention] = field(default_factory=dict)
    # The index in `found.speech` of the quoted span that each token is inside, by token index.
    speech_at: dict[int, int] = field(default_factory=dict)

    def add_mention(self, mention: Mention, first_token: int, last_token: int) -> None:
        self.found.mentions.append(mention)
        self.mention_at.update(dict.fromkeys(range(first_token, last_token + 1), mention))


@dataclass(slots=True, eq=False)
class Book:
    scenes: list[Scene]
    hints: Hints
    entities: dict[str, ReadEntity] = field(default_factory=dict)
    likenesses: list[Likeness] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    # Only names are read in other languages.
    english: bool = True
