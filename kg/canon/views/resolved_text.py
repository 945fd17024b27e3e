"""Stretches of a scene with names put in for pronouns and speakers, so that a model can read them alone."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.canon.views.retrieval import PassageSpan
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Citation
from kg.model.text import Span, sentence_spans

_FIRST_PERSON = frozenset("i me my".split())
_PERSONAL = frozenset("i me he him she her".split())
_POSSESSIVE = frozenset("my his".split())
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

    def in_scene(self, start: int, end: int) -> Span:
        """The span of the scene that `text[start:end]` comes from."""
        return self.offsets[start], self.offsets[end - 1] + 1

    def sentences(self) -> list[Span]:
        """As spans of the scene."""
        passages = (span for span in self.scene.passages if self.start <= span[0] < self.end)
        return [span for passage in passages for span in sentence_spans(self.scene.text, passage)]

    def in_text(self, span: Span) -> Span:
        """The span of `text` that a span of the scene has become."""
        return bisect_right(self.offsets, span[0] - 1), bisect_right(self.offsets, span[1] - 1)

    def part(self, span: Span) -> str:
        """The resolved text of a span of the scene."""
        return self.text[slice(*self.in_text(span))]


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

    def names_in(self, span: Span) -> list[str]:
        """Of those who are mentioned there, by name or by a pronoun."""
        names = (self._name(who, {}) for start, _, who in self._mentions if span[0] <= start < span[1])
        return list(dict.fromkeys(filter(None, names)))

    def resolve(self, first: int, last: int, names: Mapping[str, str]) -> ResolvedText:
        """The passages from `first` to `last`. `names` gives the name to use for an entity, by its id."""
        start, end = self.passages[first][0], self.passages[last][1]
        text, offsets, at = "", list[int](), start
        replacements = self._replacements(self.passages[first : last + 1], names)
        for one in [*replacements, _Replacement(end, end, "")]:
            if one.start >= at:
                text += self.text[at : one.start] + one.text
                offsets += [*range(at, one.start), *[one.start] * len(one.text)]
                at = one.end
        return ResolvedText(self, start, end, text.replace("\n", " "), offsets)

    def _replacements(self, passages: Sequence[Span], names: Mapping[str, str]) -> Iterator[_Replacement]:
        """An entity is named once, and a narrator once a passage: more changes make the models misread."""
        named: set[str] = set()
        for passage in passages:
            mentions = [one for one in self._mentions if passage[0] <= one[0] < passage[1]]
            speech = [one for one in self._speech if one[0] < passage[1] and passage[0] < one[1]]
            narrated = [one for one in mentions if not any(a <= one[0] < b for a, b, _ in speech)]
            is_tagged = bool(speech) and any(who == speech[0][2] for _, _, who in narrated)
            if speech and not is_tagged and (name := self._name(speech[0][2], names)):
                yield _Replacement(passage[0], passage[0], f"{name} said: ")
            narrators: set[str] = set()
            for start, end, who in mentions:
                is_first_person = self.text[start:end].lower() in _FIRST_PERSON
                done = narrators if is_first_person else named
                if who in done or (is_first_person and (start, end, who) not in narrated):
                    continue
                name = self._name(who, names)
                text = name and (
                    self._for_pronoun(start, end, name) or self._for_alias(start, end, who, names)
                )
                if text:
                    yield _Replacement(start, end, text)
                if text or not self.text[start:end].islower():
                    done.add(who)

    def _name(self, entity: str, names: Mapping[str, str]) -> str | None:
        found = self._view_filter.cast.named(entity)
        return names.get(entity, found.name) if found else None

    def _for_pronoun(self, start: int, end: int, name: str) -> str | None:
        word, after = self.text[start:end].lower(), self.text[end : end + 20]
        if after.startswith(("'", "’")) and after[1:2].isalpha():
            return None
        if word == "her" and after[:1].isspace() and _AFTER_OBJECT.isdisjoint(after.split()[:1]):
            return f"{name}'s"
        return f"{name}'s" if word in _POSSESSIVE else name if word in _PERSONAL else None

    def _for_alias(self, start: int, end: int, entity: str, names: Mapping[str, str]) -> str | None:
        """Both names stay, as the other one may be the answer."""
        written, wanted = self.text[start:end], names.get(entity)
        is_name = written.istitle() and written.lower() not in _PERSONAL | _POSSESSIVE | {"you", "your"}
        if wanted and is_name and set(wanted.lower().split()).isdisjoint(written.lower().split()):
            return f"{written} ({wanted})"
        return None


def referenced_scenes(view_filter: ViewFilter, passages: Iterable[PassageSpan]) -> dict[str, ReferencedScene]:
    """The scenes of passages that were found in this view, by id."""
    rows = view_filter.read("view/scene_references", scenes=list({passage.scene for passage in passages}))
    return {row["id"]: ReferencedScene(view_filter, row) for row in rows}
