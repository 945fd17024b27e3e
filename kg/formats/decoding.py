"""Files to clean text: size, encoding, line ends, and a clear refusal of what is not text."""

import re
from pathlib import Path, PurePath

from kg.formats.accents import composed
from kg.model.errors import BadInputError

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024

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
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich text (RTF) file",
    OFFICE_SIGNATURE: "a Word or other Office document in the old format",
    ZIP_SIGNATURE: "a zipped file",
}
# With any other code page here, short texts in Windows-1252 are sometimes taken for it.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")


def read_file(path: Path) -> bytes:
    """The bytes of a file of at most `MAX_BYTES`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise BadInputError(f"{path}: there is no such file. Check the name and the folder.") from None
    except OSError as error:
        reason = "it is a folder" if path.is_dir() else (error.strerror or str(error)).lower()
        raise BadInputError(f"{path}: cannot be read ({reason}). Name a file that you can open.") from None
    _check_size(str(path), data)
    return data


def decode(name: str, data: bytes) -> str:
    """The text of a file: NFC, with "\\n" line ends and no byte order mark or control characters."""
    _check_size(name, data)
    if data.startswith(tuple(_SIGNATURES)):
        refuse_other_format(name, data)
    text = _LINE_END.sub("\n", _in_its_encoding(name, data))
    text = _TERMINAL_COLOUR.sub("", text)
    text = _CONTROL.sub("", text).replace("\ufeff", "")
    if not text.strip():
        raise BadInputError(f"{name}: the file is empty. Check that it was saved, or choose another.")
    return composed(text)


def is_blank(data: bytes) -> bool:
    """Whether it is only white space and byte order marks, in UTF-8 or UTF-16."""
    return not data.strip(b" \t\r\n\x00\xef\xbb\xbf\xfe\xff")


def refuse_other_format(name: str, data: bytes = b"") -> None:
    """Say what to save a file as, if its name or first bytes show a format that is not read."""
    by_content = next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)
    suffix = PurePath(name).suffix.lower()
    if kind := OTHER_FORMATS.get(suffix, by_content):
        fix = _OTHER_FIXES.get(suffix, SAVE_AS_TEXT)
        raise BadInputError(f"{name}: this is {kind}, which Loregraph does not read. {fix}")


def _check_size(name: str, data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise BadInputError(f"{name}: the file is over the limit of {MAX_MEGABYTES} MB. Split it into books.")


def _in_its_encoding(name: str, data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise BadInputError(f"{name}: this is binary data, not text. {SAVE_AS_TEXT}")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(_LINE_END.findall(data[: error.start].decode(encoding, errors="ignore"))) + 1
        raise BadInputError(
            f"{name}, line {line}: a character is not valid {encoding.upper()}. "
            "Retype it, or save the file again as UTF-8."
        ) from None
