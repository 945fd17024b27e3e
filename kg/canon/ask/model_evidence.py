"""What a language model is shown for a question. All of it is read through the view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kg.canon.ask.answering import ask, shortlist_for
from kg.canon.ask.quotes import quote_around
from kg.canon.views.resolved_text import ReferencedScene, ResolvedText
from kg.canon.views.view_filter import ViewFilter
from kg.judges.llm.answers import AnswerStep, EvidenceItem, SearchResults
from kg.model.answers import Answer, Line, QuestionKind
from kg.model.bible import Citation
from kg.model.errors import AmbiguousError, BadInputError, NotFoundError
from kg.model.text import Span

# More would leave a long list no room for passages.
_MOST_LINES = 20
_LONGEST_STRETCH = 1500


@dataclass(frozen=True, slots=True)
class _Stretch:
    """A run of a scene's passages, by their indexes."""

    scene: ReferencedScene
    first: int
    last: int

    @property
    def span(self) -> Span:
        return self.scene.passages[self.first][0], self.scene.passages[self.last][1]

    @property
    def text(self) -> str:
        return self.scene.text[slice(*self.span)]

    def holds(self, cited: Citation | None) -> bool:
        start, end = self.span
        return bool(cited and cited.position.scene == self.scene.id and start <= cited.start < end)

    def joined(self, other: "_Stretch") -> "_Stretch | None":
        """None if they do not touch, or would be too long together."""
        both = _Stretch(self.scene, min(self.first, other.first), max(self.last, other.last))
        touch = self.scene is other.scene and self.first <= other.last + 1 and other.first <= self.last + 1
        return both if touch and len(both.text) <= _LONGEST_STRETCH else None


class ModelEvidence:
    """The results of the question and of the model's searches, at the position that the question names."""

    def __init__(self, view_filter: ViewFilter, plain: Answer) -> None:
        if plain.position and plain.position != view_filter.position:
            view_filter = view_filter.moved_to(plain.position.scene)
        self._view_filter = view_filter
        self._sources: dict[EvidenceItem, Line | _Stretch] = {}
        self.results = [self._results(plain)]

    @property
    def is_empty(self) -> bool:
        return not self._sources

    def extend(self, step: AnswerStep) -> bool:
        """Run the step's searches. False if it has none that is new."""
        made = {found.search for found in self.results}
        searches = [search for search in step.searches if search not in made]
        # What the model cited goes first, since each search now has less room.
        cited, first = [item for item, _ in step.cited], self.results[0]
        self.results[0] = replace(first, items=[*cited, *first.items])
        self.results += [self._results(ask(self._view_filter, search)) for search in searches]
        return bool(searches)

    def cited_lines(self, step: AnswerStep) -> list[Line]:
        return list(dict.fromkeys(_cited_line(self._sources[item], span) for item, span in step.cited))

    def _results(self, answer: Answer) -> SearchResults:
        try:
            found = shortlist_for(self._view_filter, answer.question)
            entries, stretches = found.entries, _best_first(_stretches(found.windows), answer)
        except (AmbiguousError, BadInputError, NotFoundError):
            entries, stretches = [], []
        # The guess of a search would sway the model, and a bare quote would repeat a stretch.
        lines = [
            line
            for line in ([] if answer.kind is QuestionKind.SEARCH else answer.lines[:_MOST_LINES])
            if line.text or not any(stretch.holds(line.evidence) for stretch in stretches)
        ]
        sources: list[Line | _Stretch] = [*lines, *entries, *stretches]
        return SearchResults(answer.question, [*map(self._item, sources)])

    def _item(self, source: Line | _Stretch) -> EvidenceItem:
        if isinstance(source, _Stretch):
            cited, names = source.scene.cite(source.span), source.scene.names_in(source.span)
            mentions = f"; mentions {', '.join(names)}" * bool(names)
            item = EvidenceItem(f"{cited.position.label if cited else 'passage'}{mentions}", source.text)
        elif cited := source.evidence:
            item = EvidenceItem(f"bible, {cited.position.label}", f"{source.text} “{cited.quote}”".strip())
        elif source.depth or source.item:
            item = EvidenceItem("bible", source.text)
        else:
            return EvidenceItem("", source.text, is_heading=True)
        self._sources.setdefault(item, source)
        return item


def _stretches(windows: Sequence[ResolvedText]) -> list[_Stretch]:
    """Each window with a passage more on either side, joined to an earlier one that it touches.

    They have the book's own words. The names that a window has for pronouns are wrong too often, and a
    language model can work those out.
    """
    found: list[_Stretch] = []
    for window in windows:
        scene = window.scene
        first, last = scene.passage_at(window.start), scene.passage_at(window.end - 1)
        new = _Stretch(scene, max(first - 1, 0), min(last + 1, len(scene.passages) - 1))
        for index, earlier in enumerate(found):
            if both := earlier.joined(new):
                found[index] = both
                break
        else:
            found.append(new)
    return found


def _best_first(stretches: Sequence[_Stretch], answer: Answer) -> list[_Stretch]:
    """Those that the answer quotes come first, as the reranker chose them."""

    def rank(stretch: _Stretch) -> int:
        places = (n for n, line in enumerate(answer.lines) if stretch.holds(line.evidence))
        return next(places, len(answer.lines))

    return sorted(stretches, key=rank)


def _cited_line(source: Line | _Stretch, quoted: Span) -> Line:
    """With the book's own words, never the model's copy of them."""
    if isinstance(source, Line):
        return replace(source, depth=1)
    window = source.scene.resolve(source.first, source.last, {})
    span = window.start + quoted[0], window.start + quoted[1]
    return Line("", 1, source.scene.cite(quote_around(window, span, {})))
