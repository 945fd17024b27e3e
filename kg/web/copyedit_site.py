"""The outline and copyediting pages of a static site, where a list is whole and nothing is searched."""

from collections.abc import Sequence

from kg.canon.concordance.voices import count_lines, lines_of
from kg.canon.exporting.copyediting import copyedit_export
from kg.canon.summaries.recap import recap
from kg.canon.views.view_filter import ViewFilter
from kg.model.first_look import LOOK_HEADINGS
from kg.model.threads import THREAD_HEADINGS
from kg.web.addresses import StaticLinks
from kg.web.copyedit_pages import ListPage
from kg.web.rendering import Context, render

_OWN_TEMPLATES = {"voices": "addresses"}


def copyedit_files(view_filter: ViewFilter, links: StaticLinks, *, with_text: bool) -> dict[str, str]:
    """The characters' lines are much of the text, so they come only `with_text`."""
    export, speakers = copyedit_export(view_filter), count_lines(view_filter)
    lines = {one: _whole(lines_of(view_filter, one.id).hits) for one, _ in speakers if with_text}
    pages: dict[str, Context] = {
        "outline": {"scenes": _whole(export.outline)},
        "timeline": {"scenes": _whole(export.timeline)},
        "recap": {"lines": recap(view_filter)},
        "concordance": {"found": None, "strips": export.strips},
        "style": {"sheet": export.sheet, "breaches": _whole(export.breaches)},
        "voices": {"speakers": speakers, "lines": lines, "forms": export.forms},
        "numbers": {"who": None, "found": _whole(export.quantities)},
        "threads": {"threads": export.threads, "headings": THREAD_HEADINGS},
        "first-look": {"items": export.first_look, "headings": LOOK_HEADINGS},
    }
    return {
        links.page(page): render(_OWN_TEMPLATES.get(page, page), context | {"page": page}, links, view_filter)
        for page, context in pages.items()
    }


def _whole(items: Sequence[object]) -> ListPage[object]:
    return ListPage(items, 0, len(items), size=len(items))
