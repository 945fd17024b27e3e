"""The formats that a view can be written in. A new format is one row of `FORMATS`."""

import json
from collections.abc import Callable, Mapping

from kg.canon.exporting.articles import build_compendium
from kg.canon.exporting.copyediting import copyedit_export, write_style_sheet
from kg.canon.exporting.saving import Export
from kg.canon.exporting.story_file import export_story
from kg.canon.views.view_filter import ViewFilter
from kg.formats.exports import lorebook, markdown, obsidian, table
from kg.model.compendium import Compendium
from kg.model.errors import BadInputError
from kg.model.text import listed

# Given a view and perhaps a character, the text or bytes of each file by its path.
Writer = Callable[[ViewFilter, str | None], Mapping[str, str | bytes]]


def _story_file(view_filter: ViewFilter, character: str | None) -> dict[str, str]:
    return {
        "story.json": json.dumps(export_story(view_filter, character), ensure_ascii=False, indent=1) + "\n"
    }


def _markdown(view_filter: ViewFilter, character: str | None) -> dict[str, str]:
    """The copy editor's parts draw on the whole text, which no character knows."""
    has_text = not character and view_filter.visible_scenes()
    compendium = build_compendium(view_filter, character)
    return markdown.write(compendium, copyedit_export(view_filter) if has_text else None)


def _from_compendium(write: Callable[[Compendium], dict[str, str]]) -> Writer:
    return lambda view_filter, character: write(build_compendium(view_filter, character))


# Each with whether it is a folder.
FORMATS: dict[str, tuple[Writer, bool]] = {
    "json": (_story_file, False),
    "lorebook": (_from_compendium(lorebook.write), False),
    "markdown": (_markdown, False),
    "obsidian": (_from_compendium(obsidian.write), True),
    "csv": (_from_compendium(table.write), False),
    "docx": (write_style_sheet, False),
}


def export_as(
    view_filter: ViewFilter,
    format: str,
    character: str | None = None,
    more: Mapping[str, tuple[Writer, bool]] | None = None,
) -> Export:
    """`more` has the rows of a front end's own formats."""
    formats = {**FORMATS, **(more or {})}
    if (chosen := formats.get(format.strip().lower())) is None:
        raise BadInputError(f'There is no export format called "{format}". Use {listed(formats, "or")}.')
    write, is_folder = chosen
    return Export(write(view_filter, character), is_folder)
