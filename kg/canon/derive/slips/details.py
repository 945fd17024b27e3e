"""One of the reading's details, placed in time and with its entities."""

from bisect import bisect_left
from dataclasses import dataclass, field

from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.timeline import TimedSpan
from kg.model.details import Cue, ReadDetail
from kg.model.moments import moment
from kg.model.text import Span

# What the models are told that a detail's owner is called. The name suits either sex.
SOMEONE = "Alex"
# In characters: how much of a sentence the models read on each side of a detail.
_REACH = 130
# In characters. Nearer than this, a writer means two values to differ.
_APART = 1_500
_POSSESSIVES = ("his", "my", "your", "its")
_NOT_HAPPENING = frozenset((Cue.SPOKEN, Cue.UNREAL, Cue.NEGATED, Cue.PERFECT))


@dataclass(slots=True, eq=False)
class Detail:
    """A `ReadDetail` in its scene. Its entities are those that remain after merges."""

    read: ReadDetail
    scene: ResolvedScene
    thing: str | None
    owner: str | None
    doer: str | None
    when: int = field(init=False)

    def __post_init__(self) -> None:
        self.when = moment(self.scene.scene.world_order, self.read.word[0])

    @property
    def span(self) -> TimedSpan:
        return TimedSpan(self.scene.scene, *self.read.sentence)

    @property
    def sentence_when(self) -> int:
        """As `span.when`, without making the span."""
        return self.when - self.read.word[0] + self.read.sentence[0]

    @property
    def told(self) -> int:
        return moment(self.scene.scene.order, self.read.word[0])

    @property
    def value(self) -> str:
        return " and ".join(self.read.values)

    @property
    def speaker(self) -> str | None:
        line = self.scene.line_at(self.read.word[0])
        return line.speaker if line else None

    def has(self, *cues: Cue) -> bool:
        """Any of them."""
        return not self.read.cues.isdisjoint(cues)

    @property
    def is_happening(self) -> bool:
        """The narration tells it as taking place at that point."""
        return self.read.cues.isdisjoint(_NOT_HAPPENING)

    @property
    def is_stated_outright(self) -> bool:
        return self.has(Cue.ASSERTED) and not self.has(Cue.SUBORDINATE)

    def is_apart_from(self, other: "Detail") -> bool:
        return self.scene is not other.scene or abs(self.read.word[0] - other.read.word[0]) > _APART

    def sentence_text(self) -> str:
        """For the models: `SOMEONE` stands for the owner, and the noun for its pronoun."""
        return self._text(self.read.sentence)

    def clause_text(self) -> str:
        return self._text(self.read.clause)

    def _text(self, span: Span) -> str:
        text, at = self.scene.scene.text, self.read.word[0]
        start = max(span[0], text.rfind(" ", 0, max(at - _REACH, 0)) + 1)
        end = span[1] if span[1] <= at + _REACH else max(text.rfind(" ", at, at + _REACH), at + 1)
        edits = [(*self.read.pronoun, f"the {self.read.noun}")] if self.read.pronoun else []
        person = self.read.doer if self.read.owner is None else self.read.owner
        for first, last, _ in (
            self.scene.mentions[self._mention_index(person) :][:1] if person is not None else ()
        ):
            word = text[first:last].lower()
            if word != "her":
                edits.append((first, last, f"{SOMEONE}'s" if word in _POSSESSIVES else SOMEONE))
        parts = []
        for first, last, new in sorted(edits):
            if start <= first and last <= end:
                parts += [text[start:first], new]
                start = last
        return " ".join("".join([*parts, text[start:end]]).replace("*", "").replace("_", "").split())

    def _mention_index(self, start: int) -> int:
        return bisect_left(self.scene.mentions, start, key=lambda mention: mention[0])
