"""Write a view as a static, read-only site, from the templates of the served pages."""

from kg.canon.lens import Lens
from kg.model.errors import BadInputError
from kg.web import reference
from kg.web.addresses import StaticLinks
from kg.web.assets import ASSETS, asset_text
from kg.web.rendering import render

_SINGLE_PAGES = ("story", "presence", "relationships")


def write_site(lens: Lens, character: str | None) -> dict[str, str]:
    """The text of each file, by its name."""
    if character:
        raise BadInputError(
            "A site has the scenes' whole text, so it cannot be --for one character. Use --at."
        )
    links = StaticLinks(lens)
    files = {name: asset_text(name) for name in ASSETS}
    for page in _SINGLE_PAGES:
        files[links.page(page)] = render(page, reference.PAGES[page](lens, {}), links, lens)
    for key, entity in lens.roster.entities.items():
        files[links.entity(entity)] = render("entity", reference.entity(lens, {"id": key}), links, lens)
    scenes = {stop.position: reference.scene(lens, {"id": stop.id}) for stop in lens.stops()}
    # Scenes cite each other, so only after one round is every quote to be marked known.
    for context in scenes.values():
        render("scene", context, links, lens)
    for position, context in scenes.items():
        quotes = frozenset(links.cited[position.scene])
        files[links.scene(position)] = render("scene", context | {"quotes": quotes}, links, lens)
    return files
