"""Fill the templates. Everything that comes from a story is escaped."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined

from kg.canon.views.view_filter import ViewFilter
from kg.model.text import counted, listed, sentence, shorten
from kg.model.vocabulary import Category
from kg.web.addresses import Links, quote_id
from kg.web.messages import without_command_line_advice
from kg.web.typesetting import clipped, typeset

Context = dict[str, Any]
T = TypeVar("T")
K = TypeVar("K")

_templates = Environment(
    loader=PackageLoader("kg.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "clipped": clipped,
    "counted": counted,
    "listed": listed,
    "shorten": shorten,
    "without_command_line_advice": without_command_line_advice,
    "said": lambda fact: sentence(fact.entity.name, fact.text),
    "upper_first": lambda text: text[:1].upper() + text[1:],
}
_templates.globals |= {"typeset": typeset, "quote_id": quote_id, "categories": list(Category)}


@dataclass(frozen=True, slots=True)
class Slider:
    # One for each chapter. A spoiler-safe view has no titles for those ahead.
    labels: tuple[str, ...]
    # Counted from 1.
    step: int


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """In the order of each group's first item. A missing key gives an empty list."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def render(template: str, context: Context, links: Links, view_filter: ViewFilter | None = None) -> str:
    frame = {
        "page": template,
        "links": links,
        "story": view_filter.story.name if view_filter else None,
        "position": view_filter.position if view_filter else None,
        "spoiler_safe": view_filter is not None and view_filter.spoiler_safe,
        # An edit's forms and its report draw on the whole story.
        "editable": view_filter is not None and not view_filter.spoiler_safe and not links.is_static,
        "slider": _slider(view_filter) if view_filter and not links.is_static else None,
        "done": None,
    }
    return _templates.get_template(f"{template}.html").render(frame | context)


def _slider(view_filter: ViewFilter) -> Slider:
    chapters = view_filter.outline.chapters
    step = chapters.index(view_filter.last_scene.chapter) + 1 if view_filter.last_scene else len(chapters)
    labels = [chapter.label for chapter in chapters]
    if view_filter.spoiler_safe:
        labels[step:] = (f"Chapter {c.number}" if c.number else "Further on" for c in chapters[step:])
        for n, chapter in enumerate(chapters[:step]):
            if view_filter.outline.by_id[chapter.scene_ids[0]].order in view_filter.bounds.unseen:
                labels[n] = "Another branch"
    return Slider(tuple(labels), step)
