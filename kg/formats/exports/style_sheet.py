"""Write a style sheet as a Word document, for a copy editor."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from kg.model.concordance import Hit
from kg.model.style import ListedName, StyleSheetExport
from kg.model.text import counted, listed
from kg.model.vocabulary import EntityType

# XML cannot hold these.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_PROPERTY = 255
_NAME_HEADINGS = {
    EntityType.CHARACTER: "Characters",
    EntityType.LOCATION: "Places",
    EntityType.FACTION: "Groups",
    EntityType.ITEM: "Objects",
    EntityType.EVENT: "Events",
    EntityType.LORE: "Lore",
}

# A headword, which is set in bold, and what is said of it.
_Entry = tuple[str, str]


def write(export: StyleSheetExport) -> dict[str, bytes]:
    from docx import Document

    document = Document()
    title = _NOT_XML.sub("", f"{export.story}: style sheet")
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title[:_LONGEST_PROPERTY], "", ""
    document.add_heading(title, 0)
    if export.position:
        document.add_paragraph(_NOT_XML.sub("", f"Up to the end of {export.position.label}."))
    for heading, entries in _sections(export):
        for n, (headword, text) in enumerate(entries):
            if not n:
                document.add_heading(heading, 1)
            paragraph = document.add_paragraph()
            paragraph.add_run(_NOT_XML.sub("", headword)).bold = True
            paragraph.add_run(_NOT_XML.sub("", text and f"  {text}"))
    saved = io.BytesIO()
    document.save(saved)
    return {"style-sheet.docx": saved.getvalue()}


def _sections(export: StyleSheetExport) -> Iterator[tuple[str, Iterable[_Entry]]]:
    sheet = export.sheet
    yield "The author’s rules", ((rule.text, rule.reason or "") for rule in sheet.rules)
    for kind, group in groupby(sheet.variants, lambda one: one.kind):
        entries = [
            (
                " / ".join(form.words for form in one.forms),
                "; ".join(f"{form.words}: {_uses(form.count, form.first)}" for form in one.forms),
            )
            for one in group
        ]
        yield f"Written in two ways: {kind}", entries
    yield "Invented and unusual words", ((w.words, _uses(w.count, w.first)) for w in sheet.invented)
    for entity_type, heading in _NAME_HEADINGS.items():
        names = (one for one in sheet.names if one.entity.type is entity_type)
        yield heading, [_name(one, export.synopses.get(one.entity.id, "")) for one in names]
    yield "Forms of address", _forms_of_address(export)
    yield "Numbers", _numbers(export)
    yield "Timeline", _timeline(export)


def _name(name: ListedName, synopsis: str) -> _Entry:
    also = f"Also {listed(name.entity.aliases)}." if name.entity.aliases else ""
    first = f"First in {name.first.position.label.rstrip('.')}." if name.first else ""
    return name.entity.name, " ".join(filter(None, (also, synopsis, first)))


def _forms_of_address(export: StyleSheetExport) -> Iterator[_Entry]:
    for (speaker, addressee), forms in groupby(export.forms, lambda form: (form.speaker, form.addressee)):
        said = (
            f"“{form.words}”{' (speaker guessed)' * form.guessed}: {_uses(form.count, form.first)}"
            for form in forms
        )
        yield f"{speaker.name} to {addressee.name}", "; ".join(said)


def _numbers(export: StyleSheetExport) -> Iterator[_Entry]:
    for one in export.quantities:
        yield f"{one.entity.name}: {one.hit.words}", f"“{one.hit.quote}” ({one.hit.position.label})"


def _timeline(export: StyleSheetExport) -> Iterator[_Entry]:
    for scene in export.timeline:
        notes = [time.quote for time in scene.times] + ["told out of order"] * scene.out_of_order
        notes += ["changed since this summary"] * scene.outdated
        yield scene.position.label, f"({'; '.join(notes)}) {scene.summary}" if notes else scene.summary


def _uses(count: int, first: Hit) -> str:
    return f"{counted(count, 'use')}, first in {first.position.label.rstrip('.')}"
