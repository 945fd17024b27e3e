"""The elements that publishers, serial sites and downloaders mark as no part of the story."""

import re
from itertools import pairwise
from xml.etree.ElementTree import Element

from kg.formats.blocks import AUTHORS_NOTES, TAGS
from kg.formats.web_pages.elements import text_of

# Values of epub:type and role.
_MATTER_TYPES = frozenset(
    "acknowledgments afterword appendix bibliography contributors credits dedication errata foreword "
    "glossary other-credits seriespage".split()
)
# Of Royal Road, Scribble Hub, FanFicFare, WebToEpub and the Archive of Our Own.
_NOTE_NAME = re.compile(
    r"author['s]{0,2}[-_]?notes?|fff_(?:chapter|head|foot)_notes|endnote-link|^endnotes\d+$", re.I
)
# The Archive quotes every summary and note so, under a label. Calibre adds a digit to the class.
_ARCHIVE_CLASS = re.compile(r"\b(?:userstuff|toc-heading)")
_ARCHIVE_LABEL = re.compile(r"(?:chapter )?(?:summary|(?:end )?notes):?", re.I)
_ARCHIVE_PAGES = {"preface": TAGS, "afterword": AUTHORS_NOTES, "endnotes": AUTHORS_NOTES}


def marked_asides(root: Element) -> dict[Element, str]:
    """Each with the title that it is set aside under."""
    is_archives = any(_ARCHIVE_CLASS.search(element.get("class", "")) for element in root.iter())
    asides = {}
    for element in root.iter():
        if types := _MATTER_TYPES.intersection(types_of(element)):
            asides[element] = min(types).capitalize()
        elif _NOTE_NAME.search(element.get("class", "")) or _NOTE_NAME.search(element.get("id", "")):
            asides[element] = AUTHORS_NOTES
        elif is_archives and element.get("id") in _ARCHIVE_PAGES:
            asides[element] = _ARCHIVE_PAGES[element.attrib["id"]]
        for above, child in pairwise(element):
            is_quoted = child.tag == "blockquote" and _ARCHIVE_CLASS.search(child.get("class", ""))
            is_note = is_quoted or "endnote-link" in child.get("class", "")
            if is_note and _ARCHIVE_LABEL.fullmatch(text_of(above).strip()):
                asides[above] = asides[child] = AUTHORS_NOTES
    return asides


def types_of(element: Element) -> list[str]:
    return f"{element.get('epub:type', '')} {element.get('role', '')}".replace("doc-", "").split()
