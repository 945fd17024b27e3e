"""Write a view as a static, read-only site, from the templates of the served pages."""

from kg.canon.views.view_filter import ViewFilter
from kg.model.errors import BadInputError
from kg.web import bible_pages
from kg.web.addresses import StaticLinks
from kg.web.assets import ASSETS, asset_text
from kg.web.rendering import render

_SINGLE_PAGES = ("story", "presence", "relationships")


def write_site(view_filter: ViewFilter, character: str | None) -> dict[str, str]:
    """The text of each file, by its name."""
    if character:
        raise BadInputError(
            "A site has the scenes' whole text, so it cannot be --for one character. Use --at."
        )
    links = StaticLinks(view_filter)
    files = {name: asset_text(name) for name in ASSETS}
    for page in _SINGLE_PAGES:
        files[links.page(page)] = render(page, bible_pages.PAGES[page](view_filter, {}), links, view_filter)
    for key, entity in view_filter.cast.entities.items():
        files[links.entity(entity)] = render(
            "entity", bible_pages.entity(view_filter, {"id": key}), links, view_filter
        )
    scenes = {
        one.position: bible_pages.scene(view_filter, {"id": one.id}) for one in view_filter.visible_scenes()
    }
    # Scenes cite each other, so a first rendering collects the quotes that the second one marks.
    for context in scenes.values():
        render("scene", context, links, view_filter)
    for position, context in scenes.items():
        quotes = frozenset(links.cited[position.scene])
        files[links.scene(position)] = render("scene", context | {"quotes": quotes}, links, view_filter)
    return files
