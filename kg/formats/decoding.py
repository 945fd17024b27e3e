"""Bytes to text. chardet alone decides the encoding."""

import re

from kg.formats.accents import composed
from kg.formats.file_bytes import MAX_BYTES, check_size
from kg.formats.unsupported import SAVE_AS_TEXT, SIGNATURES, refuse_other_format
from kg.model.errors import BadInputError

# With any other code page here, short texts in Windows-1252 are sometimes taken for it.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
# Terminal colours, control characters and byte order marks.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")


def decode(name: str, data: bytes) -> str:
    """The text of a file: NFC, with "\\n" line ends and no control characters."""
    import chardet

    check_size(name, data)
    if data.startswith(tuple(SIGNATURES)):
        refuse_other_format(name, data)
    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise BadInputError(f"{name}: this is binary data, not text. {SAVE_AS_TEXT}")
    try:
        text = _NOT_TEXT.sub("", _LINE_END.sub("\n", data.decode(encoding)))
    except UnicodeDecodeError as error:
        line = len(_LINE_END.findall(data[: error.start].decode(encoding, errors="ignore"))) + 1
        raise BadInputError(
            f"{name}, line {line}: a character is not valid {encoding.upper()}. "
            "Retype it, or save the file again as UTF-8."
        ) from None
    if not text.strip():
        raise BadInputError(f"{name}: the file is empty. Check that it was saved, or choose another.")
    return composed(text)
