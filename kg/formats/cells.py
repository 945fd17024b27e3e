"""A spreadsheet's cells: numbers as they are saved, and text kept from being run as a formula."""

import re
from decimal import Decimal

# Ends the heading of an exported column that was worked out from the story, and is not imported.
DERIVED_MARK = "(from the story)"

# Spreadsheets skip leading space, and some take the full-width signs too.
_FORMULA = r"'*\s*[=+\-@＝＋－＠]"
_SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,15}E[+-]?|E[+-])\d\d?", re.I)


def without_exponent(cell: str) -> str:
    """A cell in scientific format is saved as it is shown: 24 as "2.4E+01"."""
    return f"{Decimal(cell.replace(',', '.')).normalize():f}" if _SCIENTIFIC.fullmatch(cell) else cell


def escape_formula(text: str) -> str:
    return f"'{text}" if re.match(rf"{_FORMULA}|[\t\r]", text) else text


def unescape_formula(cell: str) -> str:
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell
