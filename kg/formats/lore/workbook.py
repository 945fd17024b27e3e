"""Character lists saved as Excel workbooks."""

import io
import warnings
from collections.abc import Iterable, Sequence
from datetime import datetime, time

from kg.formats.file_bytes import MAX_BYTES, MAX_MEGABYTES
from kg.formats.inputs import Input
from kg.formats.lore.book import Lorebook
from kg.formats.lore.tables import Rows, find_header, read_rows
from kg.formats.notices import notice_of
from kg.formats.unsupported import OFFICE_SIGNATURE
from kg.formats.xml_trees import read_xml
from kg.model.errors import BadInputError
from kg.model.text import counted, listed

_MOST_ROWS = 20_000
_MOST_COLUMNS = 200
_LAST_ROW = 1_048_576


def matches(given: Input) -> bool:
    if given.data.startswith(OFFICE_SIGNATURE):
        return given.suffix == ".xlsx"
    return given.data.startswith(b"PK") and (given.suffix == ".xlsx" or b"xl/workbook.xml" in given.data)


def read(given: Input) -> Lorebook:
    """Every sheet that has a column of names."""
    if given.data.startswith(OFFICE_SIGNATURE):
        raise BadInputError(
            f"{given.name}: this workbook has a password or is in the old format. "
            "Save it as .xlsx with no password."
        )
    try:
        _check_parts(given)
        sheets, hidden = _sheets(given)
    except BadInputError:
        raise
    except Exception:  # openpyxl raises many kinds of exception for a damaged file.
        raise BadInputError(f"{given.name}: the workbook cannot be read. Save it again, or as CSV.") from None
    skipped = [title for title, rows in sheets.items() if find_header(rows) is None]
    if len(skipped) == len(sheets):
        raise BadInputError(f'{given.name}: no sheet has a column headed "Name". Add a header row.')
    books = [
        read_rows(f"{given.name}, {title}", rows, title)
        for title, rows in sheets.items()
        if title not in skipped
    ]
    notices = [notice for book in books for notice in book.notices]
    if skipped:
        notices.append(f'{given.name}: skipped sheets with no column headed "Name": {listed(skipped)}.')
    notices += notice_of(given.name, "skipped hidden sheets", hidden)
    return Lorebook(tuple(entry for book in books for entry in book.entries), notices=tuple(notices))


def _check_parts(given: Input) -> None:
    """Apply our limits on size and XML nesting, since openpyxl has none."""
    size = 0
    for file in given.tree.files:
        if file.lower().endswith((".xml", ".rels")):
            data = given.tree.read(file)
            if (size := size + len(data)) > MAX_BYTES:
                raise BadInputError(
                    f"{given.name}: it unpacks to over the limit of {MAX_MEGABYTES} MB. Save the list as CSV."
                )
            if data:
                read_xml(given.tree, file)


def _sheets(given: Input) -> tuple[dict[str, Rows], list[str]]:
    """Those that are shown and hold anything, and the titles of the hidden ones."""
    import openpyxl

    sheets: dict[str, Rows] = {}
    hidden = []
    # It warns of styles and extensions that it skips.
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(given.data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            cells = sheet.iter_rows(max_row=_LAST_ROW, max_col=_MOST_COLUMNS + 1, values_only=True)
            if sheet.sheet_state != "visible":
                hidden.append(sheet.title)
            elif rows := _rows(f"{given.name}, {sheet.title}", cells):
                sheets[sheet.title] = rows
    return sheets, hidden


def _rows(place: str, cells: Iterable[Sequence[object]]) -> Rows:
    """Without the empty rows and columns that formatting leaves beyond the table."""
    filled = {}
    for index, row in enumerate(cells):
        if row.count(None) == len(row):
            continue
        if row[-1] is not None or (index >= _MOST_ROWS and any(row)):
            limits = f"{counted(_MOST_ROWS, 'row')} or {counted(_MOST_COLUMNS, 'column')}"
            raise BadInputError(f"{place}: the sheet has over {limits}. Split it.")
        if index < _MOST_ROWS:
            filled[index] = row
    width = max(
        (n + 1 for row in filled.values() for n, cell in enumerate(row) if cell is not None), default=0
    )
    return [[_shown(cell) for cell in filled.get(n, ())[:width]] for n in range(max(filled, default=-1) + 1)]


def _shown(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    # Excel spells out the carriage returns of pasted text.
    return "" if value is None else str(value).replace("_x000D_\n", "\n").replace("_x000D_", "\n")
