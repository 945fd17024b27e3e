"""Write a view as a static, read-only site, from the templates of the served pages."""

from functools import partial

from kg.canon.exporting.formats import Writer
from kg.canon.views.view_filter import ViewFilter
from kg.model.errors import BadInputError
from kg.web import bible_pages
from kg.web.addresses import StaticLinks
from kg.web.assets import ASSETS, asset_text
from kg.web.copyedit_site import copyedit_files
from kg.web.rendering import render

_SINGLE_PAGES = ("story", "presence", "relationships")


def write_site(view_filter: ViewFilter, character: str | None, *, with_text: bool = False) -> dict[str, str]:
    """The text of each file, by its name. Without `with_text`, a scene's page has only the quotes cited."""
    if character:
        raise BadInputError("A site shows every scene, so it cannot be --for one character. Use --at.")
    links = StaticLinks(view_filter)
    files = {name: asset_text(name) for name in ASSETS}
    for page in _SINGLE_PAGES:
        files[links.page(page)] = render(page, bible_pages.PAGES[page](view_filter, {}), links, view_filter)
    for key, entity in view_filter.cast.entities.items():
        files[links.entity(entity)] = render(
            "entity", bible_pages.entity(view_filter, {"id": key}), links, view_filter
        )
    files |= copyedit_files(view_filter, links, with_text=with_text)
    scenes = {
        one.position: bible_pages.scene(view_filter, {"id": one.id}) | {"only_quotes": not with_text}
        for one in view_filter.visible_scenes()
    }
    # Scenes cite each other, so a first rendering collects the quotes that the second one marks.
    for context in scenes.values():
        render("scene", context, links, view_filter)
    for position, context in scenes.items():
        quotes = frozenset(links.cited[position.scene])
        files[links.scene(position)] = render("scene", context | {"quotes": quotes}, links, view_filter)
    return files


# As rows of `kg.canon.exporting.formats.FORMATS`.
SITE_FORMATS: dict[str, tuple[Writer, bool]] = {
    "html": (write_site, True),
    "html-with-text": (partial(write_site, with_text=True), True),
}
