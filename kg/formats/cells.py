"""Text in a spreadsheet's cell, kept from being run as a formula."""

import re

# Ends the heading of an exported column that was worked out from the story, and is not imported.
DERIVED_MARK = "(from the story)"

# Spreadsheets skip leading space, and some take the full-width signs too.
_FORMULA = r"'*\s*[=+\-@＝＋－＠]"


def guarded(text: str) -> str:
    return f"'{text}" if re.match(rf"{_FORMULA}|[\t\r]", text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell
