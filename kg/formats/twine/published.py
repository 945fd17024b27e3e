"""Twine 2 HTML: a published story, or an archive of several."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from kg.formats.inputs import Input
from kg.formats.layout import tidy
from kg.formats.twine.story import CODE_TAGS, TwinePassage, TwineStory
from kg.model.errors import BadInputError

_STORY = "tw-storydata"
_PASSAGE = "tw-passagedata"
_OPENS_STORY = re.compile(rf"<{_STORY}[\s>]", re.I)
_TWINE_1 = re.compile(r"<div[^<>]* tiddler=")


@dataclass(slots=True)
class _Element:
    attributes: dict[str, str]
    line: int
    text: list[str] = field(default_factory=list)
    passages: list["_Element"] = field(default_factory=list)


class _Collector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.stories: list[_Element] = []
        self.is_in_story = False
        self._passage: _Element | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = _Element({name: tidy(value or "") for name, value in attrs}, self.getpos()[0])
        if tag == _STORY:
            self.stories.append(element)
            self.is_in_story = True
        elif tag == _PASSAGE and self.is_in_story:
            self.stories[-1].passages.append(element)
            self._passage = element

    def handle_endtag(self, tag: str) -> None:
        if tag in (_STORY, _PASSAGE):
            self._passage = None
            self.is_in_story &= tag != _STORY

    def handle_data(self, data: str) -> None:
        if self._passage:
            self._passage.text.append(data)


def is_published(given: Input) -> bool:
    text = given.text_or_empty
    return text.lstrip().startswith("<") and bool(_OPENS_STORY.search(text) or _TWINE_1.search(text))


def read_stories(given: Input) -> list[TwineStory]:
    collector = _Collector()
    try:
        collector.feed(given.text)
    # The standard parser asserts on some malformed declarations.
    except (AssertionError, ValueError):
        raise _damaged(given.name) from None
    if collector.is_in_story:
        raise _damaged(given.name)
    if not collector.stories:
        raise BadInputError(
            f"{given.name}: it has no Twine 2 story. From Twine 1, export Twee source and import that."
        )
    return [_story(given.name, element) for element in collector.stories]


def _story(file: str, story: _Element) -> TwineStory:
    passages = [
        TwinePassage(
            p.attributes.get("name", ""),
            tuple(p.attributes.get("tags", "").split()),
            "".join(p.text),
            file,
            p.line,
        )
        for p in story.passages
    ]
    names = {p.attributes.get("pid"): p.attributes.get("name") for p in story.passages}
    return TwineStory(
        tuple(p for p in passages if p.name != "StoryTitle" and not p.has_tag(CODE_TAGS)),
        story.attributes.get("name") or None,
        story.attributes.get("format") or None,
        names.get(story.attributes.get("startnode", "")) or "Start",
    )


def _damaged(name: str) -> BadInputError:
    return BadInputError(f"{name}: the file is damaged or incomplete. Publish or download it again.")
