"""Character lists saved as Excel workbooks."""

import io
import warnings
import zipfile
from datetime import datetime, time

from kg.formats.decoding import MAX_BYTES
from kg.formats.inputs import Input
from kg.formats.lore.book import Lorebook
from kg.formats.lore.tables import Rows, find_header, read_rows
from kg.model.errors import BadInputError
from kg.model.text import counted, listed

_MOST_ROWS = 20_000
_MOST_COLUMNS = 200


def matches(given: Input) -> bool:
    return given.data.startswith(b"PK") and (given.suffix == ".xlsx" or b"xl/workbook.xml" in given.data)


def read(given: Input) -> Lorebook:
    """Every sheet that has a column of names."""
    try:
        sheets = _sheets(given)
    except BadInputError:
        raise
    except Exception:  # The library passes on whatever a damaged archive or its XML makes it meet.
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
    return Lorebook(tuple(entry for book in books for entry in book.entries), notices=tuple(notices))


def _sheets(given: Input) -> dict[str, Rows]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(given.data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise BadInputError(f"{given.name}: the workbook is too large. Save the list alone, as CSV.")
    sheets: dict[str, Rows] = {}
    # It warns of styles and extensions that it skips.
    with warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(
            io.BytesIO(given.data), read_only=True, data_only=True
        ).worksheets:
            rows = list(sheet.iter_rows(max_row=_MOST_ROWS + 1, max_col=_MOST_COLUMNS, values_only=True))
            if any(any(row) for row in rows[_MOST_ROWS:]):
                raise BadInputError(f"{given.name}: a sheet has over {counted(_MOST_ROWS, 'row')}. Split it.")
            if any(map(any, rows)):
                sheets[sheet.title] = [[_shown(value) for value in row] for row in rows]
    return sheets


def _shown(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
