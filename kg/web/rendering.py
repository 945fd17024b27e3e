"""Fill the templates. Everything that comes from a story is escaped."""

from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from kg.canon.lens import Lens
from kg.model.text import counted, listed, sentence, shorten
from kg.web.addresses import Links
from kg.web.typesetting import typeset

Context = dict[str, Any]

_templates = Environment(
    loader=PackageLoader("kg.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "counted": counted,
    "listed": listed,
    "shorten": shorten,
    "said": lambda fact: sentence(fact.entity.name, fact.text),
    "upper_first": lambda text: text[:1].upper() + text[1:],
}
_templates.globals["typeset"] = typeset


@dataclass(frozen=True, slots=True)
class Slider:
    # One for each chapter. A spoiler-safe view has no titles for those ahead.
    labels: tuple[str, ...]
    # Counted from 1.
    step: int


def render(template: str, context: Context, links: Links, lens: Lens | None = None) -> str:
    frame = {
        "page": template,
        "links": links,
        "story": lens.story.name if lens else None,
        "position": lens.position if lens else None,
        "spoiler_safe": lens is not None and lens.spoiler_safe,
        # An edit's forms and its report draw on the whole story.
        "editable": lens is not None and not lens.spoiler_safe and not links.is_static,
        "slider": _slider(lens) if lens and not links.is_static else None,
        "done": None,
    }
    return _templates.get_template(f"{template}.html").render(frame | context)


def _slider(lens: Lens) -> Slider:
    chapters = lens.outline.chapters
    step = chapters.index(lens.stop.chapter) + 1 if lens.stop else len(chapters)
    labels = [chapter.label for chapter in chapters]
    if lens.spoiler_safe:
        labels[step:] = (f"Chapter {c.number}" if c.number else "Further on" for c in chapters[step:])
        for n, chapter in enumerate(chapters[:step]):
            if lens.outline.by_id[chapter.scene_ids[0]].order in lens.bounds.unseen:
                labels[n] = "Another branch"
    return Slider(tuple(labels), step)
