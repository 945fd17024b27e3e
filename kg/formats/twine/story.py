"""A Twine story as its file has it, markup and all."""

from dataclasses import dataclass

# Code and styles, which are no passages of the story.
CODE_TAGS = frozenset({"script", "stylesheet", "twine.private", "twine.image"})

_MACHINERY_TAGS = frozenset(
    "startup header footer debug-startup debug-header debug-footer widget init annotation".split()
) | {"twine.audio", "twine.video", "twine.vtt"}
_MACHINERY_NAMES = frozenset(
    """StoryInit StoryAuthor StoryBanner StoryCaption StoryDisplayTitle StoryIncludes StoryInterface StoryMenu
    StorySettings StoryShare StorySubtitle PassageHeader PassageFooter PassageReady PassageDone""".split()
)


@dataclass(frozen=True, slots=True)
class TwinePassage:
    name: str
    tags: tuple[str, ...]
    source: str
    file: str
    # Of the source's first line in the file.
    line: int

    @property
    def is_machinery(self) -> bool:
        """A start-up, header or footer passage, which holds no story."""
        return self.name in _MACHINERY_NAMES or self.has_tag(_MACHINERY_TAGS)

    def has_tag(self, tags: frozenset[str]) -> bool:
        return any(tag.lower() in tags for tag in self.tags)


@dataclass(frozen=True, slots=True)
class TwineStory:
    # In the file's order.
    passages: tuple[TwinePassage, ...]
    title: str | None = None
    # "Harlowe", "SugarCube" and so on.
    story_format: str | None = None
    start: str = "Start"
    notices: tuple[str, ...] = ()
