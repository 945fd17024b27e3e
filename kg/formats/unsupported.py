"""Formats that are not read, and what to save each of them as."""

from pathlib import PurePath

from kg.model.errors import BadInputError

ZIP_SIGNATURE = b"PK\x03\x04"
OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
SAVE_AS_TEXT = "Save or export it as Word (.docx), plain text (.txt) or Markdown (.md), and import that."
OTHER_FORMATS = {
    ".pdf": "a PDF",
    ".doc": "a Word document in the old format",
    ".rtf": "a rich text (RTF) file",
    ".pages": "a Pages document",
    ".mobi": "a Kindle book",
    ".azw": "a Kindle book",
    ".azw3": "a Kindle book",
    ".kfx": "a Kindle book",
    ".gdoc": "a link to a Google document",
    ".fdx": "a Final Draft script",
    ".xls": "an Excel workbook in the old format",
    ".xlsb": "a binary Excel workbook",
    ".ods": "an OpenDocument spreadsheet",
    ".numbers": "a Numbers spreadsheet",
    ".gsheet": "a link to a Google spreadsheet",
    **dict.fromkeys((".webp", ".jpg", ".jpeg"), "a picture"),
}
_OTHER_FIXES = {
    ".fdx": "Export it as Fountain or plain text, and import that.",
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers", ".gsheet"), "Save it as .xlsx or CSV."),
    **dict.fromkeys((".webp", ".jpg", ".jpeg"), "If it is a character card, export it as PNG or JSON."),
}
SIGNATURES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich text (RTF) file",
    OFFICE_SIGNATURE: "a Word or other Office document in the old format",
    ZIP_SIGNATURE: "a zipped file",
}


def refuse_other_format(name: str, data: bytes = b"") -> None:
    """Say what to save a file as, if its name or first bytes show a format that is not read."""
    by_content = next((kind for start, kind in SIGNATURES.items() if data.startswith(start)), None)
    suffix = PurePath(name).suffix.lower()
    if kind := OTHER_FORMATS.get(suffix, by_content):
        fix = _OTHER_FIXES.get(suffix, SAVE_AS_TEXT)
        raise BadInputError(f"{name}: this is {kind}, which Loregraph does not read. {fix}")
