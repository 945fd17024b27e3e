"""Where each page is: on the server, where the address holds the view, or in a static site."""

from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import urlencode

from kg.canon.views.view_filter import ViewFilter, ViewOptions
from kg.model.bible import Chapter, Citation, Entity, Named, Position
from kg.model.ids import content_id
from kg.model.text import Span

Query = Mapping[str, str]

VIEW_KEYS = ("story", "at", "view")
_SPOILER_SAFE = {"reader": True, "author": False}


def address(page: str, query: Mapping[str, object]) -> str:
    given = urlencode({key: value for key, value in query.items() if value not in (None, "")})
    return f"/{page}?{given}" if given else f"/{page}"


def options_of(query: Query) -> ViewOptions:
    return ViewOptions(query.get("at") or None, _SPOILER_SAFE.get(query.get("view", "")))


def end_of_chapter(chapter: Chapter) -> str:
    return chapter.scene_ids[-1] if chapter.number is None else str(chapter.number)


def quote_id(span: Span) -> str:
    return f"q{span[0]}-{span[1]}"


class Links:
    """Links that stay in the view of the page that they are on."""

    is_static = False

    def __init__(
        self, view_filter: ViewFilter | None = None, page: str = "", query: Query | None = None
    ) -> None:
        self._view_filter = view_filter
        self._page = page
        self.query = dict(query or {})
        # The change just made is announced only once, and a line's form is opened only once.
        self.query.pop("done", None)
        self.line_to_edit = self.query.pop("edit", None)
        self.view = {key: self.query[key] for key in VIEW_KEYS if self.query.get(key)}
        self._reached = {scene.id for scene in view_filter.visible_scenes()} if view_filter else set()

    def asset(self, name: str) -> str:
        return f"/static/{name}"

    def page(self, name: str, **query: object) -> str:
        return address(name, self.view | query)

    def here(self, **query: object) -> str:
        return address(self._page, self.query | query)

    def action(self, name: str) -> str:
        """Where a form posts a change, to come back to this page."""
        return address(f"change/{name}", self.query | {"page": self._page})

    def entity(self, entity: Named | Entity) -> str:
        in_view = self._view_filter is not None and self._view_filter.cast.named(entity.id) is not None
        return self.page("entity", id=entity.id, **self._beyond_slider(in_view=in_view))

    def scene(self, position: Position, **query: object) -> str:
        wider = self._beyond_slider(in_view=position.scene in self._reached)
        return self.page("scene", id=position.scene, **wider, **query)

    def quote(self, citation: Citation) -> str:
        mark = quote_id((citation.start, citation.end))
        return f"{self.scene(citation.position, quote=mark)}#{mark}"

    def _beyond_slider(self, *, in_view: bool) -> dict[str, None]:
        """In the author's view, a link to something past the slider's position drops the position."""
        return {} if in_view or (self._view_filter and self._view_filter.spoiler_safe) else {"at": None}


class StaticLinks(Links):
    """Links between the files of one folder. It notes each quote cited, for the scene's page to mark."""

    is_static = True

    def __init__(self, view_filter: ViewFilter) -> None:
        super().__init__(view_filter)
        self.cited: dict[str, set[Span]] = defaultdict(set)

    def asset(self, name: str) -> str:
        return name

    def page(self, name: str, **query: object) -> str:
        # An id may be any text that the author chose, so it is no file name.
        stem = content_id(name, str(query["id"])) if "id" in query else name
        return "index.html" if name == "story" else f"{stem}.html"

    def quote(self, citation: Citation) -> str:
        self.cited[citation.position.scene].add((citation.start, citation.end))
        return super().quote(citation)
