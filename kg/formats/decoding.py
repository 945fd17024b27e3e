"""Bytes to text. chardet alone decides the encoding."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kg.formats.accents import composed
from kg.formats.file_bytes import MAX_BYTES, check_size
from kg.formats.notices import first_few
from kg.formats.unsupported import SAVE_AS_TEXT, SIGNATURES, refuse_other_format
from kg.model.errors import BadInputError

# With Mac Roman, DOS or Baltic code pages here, Windows-1252 with few accents is often taken for them.
_ENCODINGS = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254
    cp1255 cp1256 cp874 koi8-r cp932 euc-jp gb18030 big5 cp949""".split()
_SAMPLE = re.compile(r"\w{0,12}[^\x00-\x7f][\w\x80-\uffff]{0,12}")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
# Terminal colours, control characters and byte order marks.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")


class Decoded(NamedTuple):
    # NFC, with "\n" line ends and no control characters.
    text: str
    # For a file that is not Unicode: the encoding that it was taken to have, and a word that shows it.
    guess: str | None


def decode(name: str, data: bytes) -> Decoded:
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
    sample = None if encoding.lower().startswith(("utf", "ascii")) else _SAMPLE.search(text)
    return Decoded(composed(text), sample and f'{encoding}, as in "{sample[0]}"')


def encoding_notice(guesses: Mapping[str, str]) -> tuple[str, ...]:
    """One notice for the files whose encoding was guessed, or none."""
    files = first_few([f"{file} ({guess})" for file, guess in guesses.items()])
    return (f"The encoding was guessed for {files}. If letters look wrong, save as UTF-8.",) if files else ()
