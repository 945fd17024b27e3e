"""Stretches of a scene with names put in for pronouns and speakers, so that a model can read them alone."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.canon.views.retrieval import PassageSpan
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Citation
from kg.model.text import Span, sentence_spans

_PERSONAL = frozenset("i me he him she her you".split())
_POSSESSIVE = frozenset("my his your".split())
# After these, "her" is the object and owns nothing.
_AFTER_OBJECT = frozenset(
    "a an the to in into on at for from with by of and but that as up down out off".split()
)


@dataclass(frozen=True, slots=True)
class _Replacement:
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class ResolvedText:
    """A run of passages. `text` is for models: only `cite` gives the book's own words."""

    scene: "ReferencedScene"
    start: int
    end: int
    text: str
    # For each character of `text`, its offset in the scene.
    offsets: Sequence[int]

    def sentences(self) -> list[Span]:
        """As spans of the scene."""
        passages = (span for span in self.scene.passages if self.start <= span[0] < self.end)
        return [span for passage in passages for span in sentence_spans(self.scene.text, passage)]

    def part(self, span: Span) -> str:
        """The resolved text of a span of the scene."""
        first, last = (bisect_right(self.offsets, at - 1) for at in span)
        return self.text[first:last]


class ReferencedScene:
    """A scene's text, with whom its names and pronouns refer to and who speaks."""

    def __init__(self, view_filter: ViewFilter, row: Record) -> None:
        self._view_filter = view_filter
        self.id: str = row["id"]
        self.text: str = row["text"]
        passages = sorted(row["passages"])
        self.passages: list[Span] = [(start, end) for start, end, _ in passages]
        self._paragraphs: list[int] = [paragraph for _, _, paragraph in passages]
        shown = view_filter.cast.shown
        self._mentions: list[tuple[int, int, str]] = sorted(
            (start, end, shown(entity))
            for entity, starts, ends in row["mentions"]
            for start, end in zip(starts or (), ends or (), strict=True)
        )
        self._speech = sorted((start, end, shown(speaker)) for start, end, speaker in row["speech"])

    def passage_at(self, offset: int) -> int:
        return max(bisect_right(self.passages, offset, key=lambda span: span[0]) - 1, 0)

    def cite(self, span: Span) -> Citation | None:
        start, end = span
        paragraph = self._paragraphs[self.passage_at(start)]
        return self._view_filter.cite(
            {
                "scene": self.id,
                "start": start,
                "end": end,
                "quote": self.text[start:end],
                "paragraph": paragraph,
            }
        )

    def involved(self, span: Span) -> set[str]:
        """The entities that are mentioned in a span, or speak in it."""
        return {
            who for start, end, who in (*self._mentions, *self._speech) if start < span[1] and span[0] < end
        }

    def resolve(self, first: int, last: int, names: Mapping[str, str]) -> ResolvedText:
        """The passages from `first` to `last`. `names` gives the name to use for an entity, by its id."""
        start, end = self.passages[first][0], self.passages[last][1]
        text, offsets, at = "", list[int](), start
        replacements = [
            one for n in range(first, last + 1) for one in self._replacements(self.passages[n], names)
        ]
        for one in [*replacements, _Replacement(end, end, "")]:
            if one.start >= at:
                text += self.text[at : one.start] + one.text
                offsets += [*range(at, one.start), *[one.start] * len(one.text)]
                at = one.end
        return ResolvedText(self, start, end, text.replace("\n", " "), offsets)

    def _replacements(self, passage: Span, names: Mapping[str, str]) -> Iterator[_Replacement]:
        """An entity is named at its first mention in a passage. Its later pronouns stay."""
        mentions = [one for one in self._mentions if passage[0] <= one[0] < passage[1]]
        speech = [one for one in self._speech if one[0] < passage[1] and passage[0] < one[1]]
        narrated = {who for start, _, who in mentions if not any(a <= start < b for a, b, _ in speech)}
        if speech and speech[0][2] not in narrated and (name := self._name(speech[0][2], names)):
            yield _Replacement(passage[0], passage[0], f"{name} said: ")
        named: set[str] = set()
        for start, end, who in mentions:
            if who not in named and (name := self._name(who, names)):
                if (text := self._for_pronoun(start, end, name)) or (
                    text := self._for_alias(start, end, who, names)
                ):
                    yield _Replacement(start, end, text)
                named.add(who)

    def _name(self, entity: str, names: Mapping[str, str]) -> str | None:
        found = self._view_filter.cast.named(entity)
        return names.get(entity, found.name) if found else None

    def _for_pronoun(self, start: int, end: int, name: str) -> str | None:
        word, after = self.text[start:end].lower(), self.text[end : end + 20]
        if word == "her" and after[:1].isspace() and _AFTER_OBJECT.isdisjoint(after.split()[:1]):
            return f"{name}'s"
        return f"{name}'s" if word in _POSSESSIVE else name if word in _PERSONAL else None

    def _for_alias(self, start: int, end: int, entity: str, names: Mapping[str, str]) -> str | None:
        """Both names stay, as the other one may be the answer."""
        written, wanted = self.text[start:end], names.get(entity)
        if wanted is None or not set(wanted.lower().split()).isdisjoint(written.lower().split()):
            return None
        return f"{written} ({wanted})"


def referenced_scenes(view_filter: ViewFilter, passages: Iterable[PassageSpan]) -> dict[str, ReferencedScene]:
    """The scenes of passages that were found in this view, by id."""
    rows = view_filter.read("view/scene_references", scenes=list({passage.scene for passage in passages}))
    return {row["id"]: ReferencedScene(view_filter, row) for row in rows}
