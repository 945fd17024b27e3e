"""The formats that a view can be written in. A new format is one row of `FORMATS`."""

import json
from collections.abc import Callable, Mapping

from kg.canon.compendium import compile_view
from kg.canon.export_files import Export
from kg.canon.exporting import export_story
from kg.canon.lens import Lens
from kg.formats.exports import lorebook, markdown, obsidian, table
from kg.model.compendium import Compendium
from kg.model.errors import BadInputError
from kg.model.text import listed

# Given a view and perhaps a character, the text of each file by its path.
Writer = Callable[[Lens, str | None], dict[str, str]]


def _story_file(lens: Lens, character: str | None) -> dict[str, str]:
    return {"story.json": json.dumps(export_story(lens, character), ensure_ascii=False, indent=1) + "\n"}


def _compiled(write: Callable[[Compendium], dict[str, str]]) -> Writer:
    return lambda lens, character: write(compile_view(lens, character))


# Each with whether it is a folder.
FORMATS: dict[str, tuple[Writer, bool]] = {
    "json": (_story_file, False),
    "lorebook": (_compiled(lorebook.write), False),
    "markdown": (_compiled(markdown.write), False),
    "obsidian": (_compiled(obsidian.write), True),
    "csv": (_compiled(table.write), False),
}


def export_as(
    lens: Lens,
    format: str,
    character: str | None = None,
    more: Mapping[str, tuple[Writer, bool]] | None = None,
) -> Export:
    """`more` has the rows of a front end's own formats."""
    formats = {**FORMATS, **(more or {})}
    if (chosen := formats.get(format.strip().lower())) is None:
        raise BadInputError(f'There is no export format called "{format}". Use {listed(formats, "or")}.')
    write, is_folder = chosen
    return Export(write(lens, character), is_folder)
