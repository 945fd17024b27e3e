"""Write a style sheet as a Word document, for a copy editor."""

import io
import re
from collections.abc import Iterator, Mapping

from kg.formats.exports import copyedit_sections as sections
from kg.model.style import CopyeditExport

# XML cannot hold these.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_PROPERTY = 255


def write(export: CopyeditExport, synopses: Mapping[str, str]) -> dict[str, bytes]:
    """`synopses` are by entity id."""
    from docx import Document

    document = Document()
    title = _NOT_XML.sub("", f"{export.story}: style sheet")
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title[:_LONGEST_PROPERTY], "", ""
    document.add_heading(title, 0)
    if export.position:
        document.add_paragraph(_NOT_XML.sub("", f"Up to the end of {export.position.label}."))
    for heading, entries in _sections(export, synopses):
        if entries:
            document.add_heading(heading, 1)
        for headword, text in entries:
            paragraph = document.add_paragraph()
            paragraph.add_run(_NOT_XML.sub("", headword)).bold = True
            paragraph.add_run(_NOT_XML.sub("", text and f"  {text}"))
    saved = io.BytesIO()
    document.save(saved)
    return {"style-sheet.docx": saved.getvalue()}


def _sections(export: CopyeditExport, synopses: Mapping[str, str]) -> Iterator[sections.Section]:
    yield from sections.word_sections(export)
    yield from sections.name_sections(export, synopses)
    yield "Forms of address", sections.forms_of_address(export)
    yield "Numbers", sections.numbers(export)
    yield "Timeline", sections.timeline(export)
    yield from sections.thread_sections(export)
    yield "First look", [entry for _, entries in sections.first_look_sections(export) for entry in entries]
