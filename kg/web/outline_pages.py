"""The data of the outline, timeline and story-so-far pages."""

from collections.abc import Callable

from kg.canon.summaries.recap import recap
from kg.canon.summaries.scene_summaries import outline, story_timeline
from kg.canon.views.view_filter import ViewFilter
from kg.web.addresses import Query
from kg.web.copyedit_pages import page_of
from kg.web.rendering import Context

PAGES: dict[str, Callable[[ViewFilter, Query], Context]] = {
    "outline": lambda view_filter, query: {"scenes": page_of(outline(view_filter), query)},
    "timeline": lambda view_filter, query: {"scenes": page_of(story_timeline(view_filter), query)},
    "recap": lambda view_filter, _: {"lines": recap(view_filter)},
}
