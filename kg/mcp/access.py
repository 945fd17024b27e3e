"""Which stories a server offers, and how far into them."""

from kg.canon.library import Library
from kg.canon.story import Story
from kg.canon.view import View
from kg.canon.views.scenes import find_scenes
from kg.canon.views.view_filter import ViewFilter, ViewOptions
from kg.model.errors import AmbiguousError, BadInputError, NotFoundError


class StoryAccess:
    """Every tool gets its story and view here, so that none can pass the server's `--story` or `--at`."""

    def __init__(self, library: Library, story: str | None, limit: str | None) -> None:
        self.library = library
        # The position at whose end a spoiler-safe server stops.
        self.limit = limit
        # A position belongs to one story, so a server with a limit offers only that one.
        self.only = None if story is None and limit is None else library.story(story)
        if self.only:
            # Fail at the start if the position does not exist.
            self.only.view_filter(ViewOptions(limit))

    def story(self, name: str | None) -> Story:
        if self.only is None:
            try:
                return self.library.story(name)
            except AmbiguousError:
                raise AmbiguousError("Say which `story`. list_stories names them.") from None
        if name is not None and name.casefold() != self.only.name.casefold():
            raise NotFoundError(f'This server offers only the story "{self.only.name}".')
        return self.only

    def view(self, name: str | None, at: str | int | None = None) -> View:
        """With a position or a limit it is spoiler-safe. Otherwise it is the author's view."""
        story = self.story(name)
        if at is None or at == "":
            return story.view(self.limit, spoiler_safe=None if self.limit is None else True)
        if self.limit is not None:
            wanted = at
            at = story.read(ViewOptions(self.limit), lambda view_filter: _reached(view_filter, wanted))
        return story.view(at, spoiler_safe=True)


def _reached(view_filter: ViewFilter, at: str | int) -> str | int:
    """A position for the last scene of `at` that is in the view."""
    scene = find_scenes(view_filter, at)[-1]
    # A scene id that is a number would be taken for a chapter, which may lie past the limit.
    position = at if scene.id.isdigit() else scene.id
    if view_filter.outline.find(position)[-1].id != scene.id:
        raise BadInputError(f'"{at}" does not end within this view. Leave `at` out.')
    return position
