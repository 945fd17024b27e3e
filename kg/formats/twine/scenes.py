"""Passages to scenes: their prose without its markup, and their links."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kg.formats.notices import notice_of
from kg.formats.twine.conditional_text import conditional_voices
from kg.formats.twine.conditions import MAX_NESTING, TooDeepError
from kg.formats.twine.dialects import dialect_of
from kg.formats.twine.markup import Dialect
from kg.formats.twine.rendering import RenderedPassage
from kg.formats.twine.story import TwinePassage, TwineStory
from kg.formats.twine.targets import LinkTargets
from kg.model.errors import BadInputError
from kg.model.manuscript import PARAGRAPH_BREAK, ChapterText, Manuscript, SceneText
from kg.model.text import shorten

LONGEST_ID = 200
# How often passages may be shown within one another, and how much text that may come to.
MAX_INCLUDES = 2_000_000
MAX_CHARACTERS = 50_000_000

_ENDING_TAGS = frozenset({"end", "ending"})
_LOOP_TAGS = frozenset({"loop"})


def to_manuscript(file: str, stories: Sequence[TwineStory]) -> Manuscript:
    """The stories of an archive follow one another, each as a part."""
    written = [story for story in stories if story.passages]
    if not written:
        raise BadInputError(
            f'{file}: it has no passages. In Twee, each starts with a line such as ":: Start".'
        )
    chapters: list[ChapterText] = []
    notices = [notice for story in stories for notice in story.notices]
    taken: Counter[str] = Counter()
    titles: Counter[str] = Counter()
    for story in written:
        web = _PassageGraph(file, story)
        ids = {name: _unused(name[:LONGEST_ID].strip(), taken) for name in web.passages}
        parts = (_unused(story.title or "Untitled", titles),) if written[1:] else ()
        for name, scene in web.scenes():
            linked = replace(scene, id=ids[name], links=tuple(ids[target] for target in web.links[name]))
            chapters.append(ChapterText(name, (linked,), numbered=False, parts=parts))
        notices += web.notices()
    if written[1:]:
        notices += notice_of(
            file, "read these stories as parts of one", [s.title or "Untitled" for s in written]
        )
    return Manuscript(tuple(chapters), None if written[1:] else written[0].title, tuple(notices))


def _unused(name: str, taken: Counter[str]) -> str:
    """`taken` counts the tries at each name, so that none is tried twice."""
    found = name
    while found in taken:
        taken[name] += 1
        found = f"{name} ({taken[name]})"
    taken[found] = 1
    return found


def _page(dialect: Dialect, passage: TwinePassage) -> RenderedPassage:
    try:
        return dialect.read(passage.source)
    except TooDeepError:
        raise BadInputError(
            f'{passage.file}, line {passage.line}: the macros in "{shorten(passage.name)}" are nested over '
            f"{MAX_NESTING} deep. Close those that are left open, or split the passage."
        ) from None


class _PassageGraph:
    def __init__(self, file: str, story: TwineStory) -> None:
        self._file = file
        self._story = story
        # Of two with one name the later is played. The earlier is kept, under another.
        names: Counter[str] = Counter()
        renamed = [replace(p, name=_unused(p.name or "Untitled", names)) for p in reversed(story.passages)][
            ::-1
        ]
        self._start = _start(story, renamed)
        self.passages = {p.name: p for p in sorted(renamed, key=lambda p: p.name != self._start)}
        dialect = dialect_of(story)
        self._pages = {name: _page(dialect, passage) for name, passage in self.passages.items()}
        self._targets = LinkTargets(renamed)
        self._includes = 0
        with_prose = {name for name, page in self._pages.items() if page.has_prose}
        for include in (include for page in self._pages.values() for include in page.includes):
            if not with_prose.isdisjoint(self._targets.of(include.name)):
                include.side.mark_prose()
        self._within = {name: self._inside(name, conditional=True) for name in self.passages}
        self._always = {
            name: {other for _, other in self._inside(name, conditional=False)} for name in self.passages
        }
        self._taken_for_endings: list[str] = []
        self.links = self._links()

    def scenes(self) -> Iterator[tuple[str, SceneText]]:
        """The start first. A passage that is only ever shown within others has its text in them."""
        own = {name: list(page.paragraphs()) for name, page in self._pages.items()}
        own |= {name: [] for name, passage in self.passages.items() if passage.is_machinery}
        parts, size = self._included() - self._linked(), 0
        for name, passage in self.passages.items():
            shown = [
                replace(p, line=line, optional_passage=None if other in self._always[name] else other)
                for line, other in self._within[name]
                for p in own[other]
            ]
            is_page = name not in parts and not passage.is_machinery
            paragraphs = sorted([*shown, *own[name]], key=lambda p: p.line) if is_page else []
            text = PARAGRAPH_BREAK.join(paragraph.text for paragraph in paragraphs)
            if (size := size + len(text)) > MAX_CHARACTERS:
                raise self._too_many_includes()
            lines = tuple(passage.line + p.line for p in paragraphs)
            voices = conditional_voices(paragraphs)
            yield name, SceneText(text, passage.file, lines, title=name, voices=voices)

    def notices(self) -> Iterator[str]:
        file = self._file
        if self._start != self._story.start:
            yield f'{file}: no passage is called "{self._story.start}", so it starts at "{self._start}".'
        twice = [name for name, uses in Counter(p.name for p in self._story.passages).items() if uses > 1]
        yield from notice_of(file, "links lead to the last of the passages that share a name", twice)
        broken = [t for page in self._pages.values() for t in page.targets if self._targets.is_broken(t)]
        yield from notice_of(file, "found no passage for the links to", list(dict.fromkeys(broken)))
        endings = 'read these as endings (tag one "loop" if its link to the start goes on with the game)'
        yield from notice_of(file, endings, self._taken_for_endings)
        returning = (name for name, targets in self.links.items() if self._start in targets)
        again = [n for n in returning if n != self._start and not self.passages[n].has_tag(_LOOP_TAGS)]
        yield from notice_of(file, 'tag these "ending" if their link to the start begins a new game', again)
        used = self._linked() | self._included()
        unused = [name for name, p in self.passages.items() if name not in used and not p.is_machinery]
        yield from notice_of(file, "no route reaches these passages, as nothing links to them", unused)

    def _inside(self, name: str, *, conditional: bool) -> list[tuple[int, str]]:
        """The passages that it shows, each once, with the line at which it does."""

        def below(outer: str) -> list[tuple[int, str]]:
            includes = (one for one in self._pages[outer].includes if conditional or not one.side.condition)
            return [(one.line, other) for one in includes for other in self._targets.of(one.name)][::-1]

        found, seen, waiting = [], {name}, below(name)
        while waiting:
            line, other = waiting.pop()
            self._includes += 1
            if self._includes > MAX_INCLUDES:
                raise self._too_many_includes()
            if other not in seen:
                seen.add(other)
                found.append((line, other))
                waiting += ((line, inner) for _, inner in below(other))
        return found

    def _too_many_includes(self) -> BadInputError:
        return BadInputError(f"{self._file}: its passages include one another too often. Split it up.")

    def _links(self) -> dict[str, dict[str, None]]:
        written = {
            name: [t for one in (name, *(other for _, other in shown)) for t in self._pages[one].targets]
            for name, shown in self._within.items()
        }
        onward = {name: [found for t in ts for found in self._targets.of(t)] for name, ts in written.items()}
        links = {name: dict.fromkeys(targets) for name, targets in onward.items()}
        returning = {name for name, targets in written.items() if any(map(self._targets.goes_back, targets))}
        for name, targets in onward.items():
            for target in returning.intersection(targets):
                links[target][name] = None
            # "Play again" begins another route.
            if self.passages[name].has_tag(_ENDING_TAGS):
                links[name].pop(self._start, None)
            elif self._only_restarts(name, links):
                links[name].clear()
                self._taken_for_endings.append(name)
        return links

    def _only_restarts(self, name: str, links: Mapping[str, Mapping[str, None]]) -> bool:
        """Its one link is to the start. A passage next to the start is rather a room off a hall."""
        is_next_to_start = name == self._start or name in links[self._start]
        is_loop = is_next_to_start or self.passages[name].has_tag(_LOOP_TAGS)
        return list(links[name]) == [self._start] and not is_loop

    def _linked(self) -> set[str]:
        return {self._start, *(t for name, targets in self.links.items() for t in targets if t != name)}

    def _included(self) -> set[str]:
        return {other for shown in self._within.values() for _, other in shown}


def _start(story: TwineStory, passages: Sequence[TwinePassage]) -> str:
    def unlikeness(passage: TwinePassage) -> tuple[bool, bool, bool]:
        return passage.name != story.start, passage.name.lower() != "start", passage.is_machinery

    return min(passages, key=unlikeness).name
