"""The story's outline: what happens in each scene, and the story so far."""

from dataclasses import dataclass

from kg.model.bible import Citation, Named, Position


@dataclass(frozen=True, slots=True)
class SummaryLine:
    """A weighty sentence of a scene, or a summary of it by the author or a language model."""

    position: Position
    # The sentence, with its speaker before it and names in brackets after "he" and "she".
    text: str
    # None for a summary.
    evidence: Citation | None
    # How much it matters, from 0 to 1.
    weight: float
    by_author: bool = False


@dataclass(frozen=True, slots=True)
class SceneSummary:
    """One scene's entry in the outline."""

    chapter: int | None
    scene: str
    # The author's, or a language model's, or else the weightiest of `events`, in the order told.
    summary: str
    by_author: bool
    by_model: bool
    # The scene's text has changed since the author wrote its summary.
    outdated: bool
    position: Position
    title: str | None
    words: int
    viewpoint: Named | None
    present: tuple[Named, ...]
    places: tuple[Named, ...]
    # The narration names the places, but was not read as putting anyone there.
    places_guessed: bool
    # The days, dates and times that the narration states.
    times: tuple[Citation, ...]
    # It does not happen where it is read, as with a flashback.
    out_of_order: bool
    # The weightiest sentence of each stretch of the scene, in the order told.
    events: tuple[SummaryLine, ...]

    @property
    def is_written(self) -> bool:
        """Its summary is somebody's own words, and not the scene's sentences."""
        return self.by_author or self.by_model

    @property
    def headline(self) -> SummaryLine | None:
        """The scene in one line: its written summary, or else the weightiest event."""
        if self.is_written:
            return SummaryLine(self.position, self.summary, None, 1.0, self.by_author)
        return max(self.events, key=lambda event: event.weight, default=None)
