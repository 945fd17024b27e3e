"""Character lists saved as CSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice
from pathlib import PurePath

from kg.formats.inputs import Input
from kg.formats.lore.book import Lorebook
from kg.formats.lore.tables import find_header, read_rows
from kg.model.errors import BadInputError

_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",;\t|"
_SNIFFED_CHARACTERS = 20_000
_SNIFFED_ROWS = 30
# Excel's hint, on a line of its own.
_SEPARATOR_LINE = re.compile(r'\A"?sep=."?\n')


def matches(given: Input) -> bool:
    """Under another name, such as Excel's "Unicode text", the table must start at once and be regular."""
    if given.suffix in _SUFFIXES:
        return True
    delimiter = _delimiter(given.text_or_empty)
    rows = [row for row in _first_rows(given.text_or_empty, delimiter) if row]
    # The last may be cut short.
    is_regular = len(rows) > 1 and len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows[:-1])
    return is_regular and delimiter != "|" and find_header(rows) == 0


def read(given: Input) -> Lorebook:
    text = _SEPARATOR_LINE.sub("\n", given.text)
    reader = csv.reader(io.StringIO(text), delimiter=_delimiter(text), skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num + 1
    except csv.Error:
        raise BadInputError(
            f"{given.name}, line {line}: a quotation mark is out of place, or a cell is far too long. "
            "Fix it, or save the file again from the spreadsheet."
        ) from None
    return read_rows(given.name, rows, PurePath(given.name).stem)


def _delimiter(text: str) -> str:
    """The one that splits the header into the most columns."""

    def columns(delimiter: str) -> int:
        rows = _first_rows(text, delimiter)
        header = find_header(rows)
        return 0 if header is None else len(rows[header])

    # In a single column, a comma is part of a name.
    best = max(_DELIMITERS, key=columns)
    return best if columns(best) > 1 else "\t"


def _first_rows(text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    reader = csv.reader(io.StringIO(text[:_SNIFFED_CHARACTERS]), delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        rows.extend(islice(reader, _SNIFFED_ROWS))
    return rows
