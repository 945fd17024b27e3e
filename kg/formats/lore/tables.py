"""Character lists: a row for each entity, under a header that has a column of names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from kg.formats.cells import DERIVED_MARK, unescape_formula, without_exponent
from kg.formats.lore.book import Lorebook, LoreEntry, can_be_name, tidy
from kg.formats.lore.entity_types import named_type
from kg.formats.lore.surname_first import given_name_first
from kg.model.errors import BadInputError
from kg.model.text import listed, shorten, words
from kg.model.vocabulary import EntityType

Rows = Sequence[Sequence[str]]

_ROWS_ABOVE_HEADER = 20
_LONGEST_HEADING = 100
_MOST_HEADINGS = 200
_NAME, _GIVEN, _SURNAME, _TYPE, _ALIASES, _TEXT = "name", "given", "surname", "type", "aliases", "text"
_HEADINGS = {
    _NAME: "name, names, full name, character, characters, character name, npc, npc name, person, entity, "
    "location, location name, place, place name, item, item name, faction, faction name, term, title",
    _GIVEN: "first name, given name, forename, firstname",
    _SURNAME: "last name, surname, family name, lastname",
    _TYPE: "type, kind, category, entity type",
    _ALIASES: "alias, aliases, aka, a k a, also known as, nickname, nicknames, nickname s, other names",
    _TEXT: "description, synopsis, summary, notes, note, bio, biography, backstory, background, "
    "content, text",
}
# Heading to (the column's role, a rank). Of several name columns, the lowest rank is used.
_ROLES = {
    heading: (role, rank)
    for role, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(", "))
}
_EMPTY_CELLS = frozenset({"-", "–", "—", "?", "n/a", "null", "tbd"}).union(
    "#n/a #ref! #value! #name? #div/0! #num! #null! #spill!".split()
)
_TRAITS = re.compile(r"age|(?:eyes?|hair)(?: colou?r)?|height|gender|sex|role|occupation|born|birthplace")
_FOOTER = re.compile(r"(?:grand |sub)?totals?\b(?:[\s:]*\d*|:.*)", re.IGNORECASE)


def find_header(rows: Rows) -> int | None:
    """A title above the table may well read "Characters", so the row with the most headings is taken."""
    roles = [[_role(cell) for cell in row if cell.strip()] for row in rows[:_ROWS_ABOVE_HEADER]]
    best = max(roles, key=lambda row: (sum(map(bool, row)), len(row)), default=[])
    return roles.index(best) if _NAME in best or _GIVEN in best else None


def read_rows(name: str, rows: Rows, title: str = "") -> Lorebook:
    """`title`, such as a sheet's name, may say what kind of thing the table lists."""
    start = find_header(rows)
    if start is None:
        raise BadInputError(f'{name}: no column is headed "Name". Add a header row that has one.')
    if _is_transposed(rows[start:]):
        rows, start = [row for row in zip_longest(*rows[start:], fillvalue="") if any(row)], 0
    table = _Table(rows[start], title)
    entries, nameless = [], []
    for number, row in enumerate(rows[start + 1 :], start + 2):
        cells = [unescape_formula(cell).strip() for cell in row]
        if not any(cells) or table.is_header(cells):
            continue
        if any(cells[len(rows[start]) :]):
            raise BadInputError(
                f"{name}, row {number}: it has more cells than the header. "
                "Put text that holds a comma in quotation marks, or add a heading."
            )
        entry = table.entry(cells)
        if can_be_name(entry.title) and not _FOOTER.fullmatch(entry.title):
            entries.append(entry)
        else:
            nameless.append(str(number))
    if nameless and not entries:
        raise BadInputError(f"{name}: the column of names is empty. Fill it in.")
    notices = [f"{name}: skipped rows that name nobody: {shorten(listed(nameless))}."] if nameless else []
    return Lorebook(tuple(entries), notices=tuple(notices))


def _is_transposed(rows: Rows) -> bool:
    """Whether the names run along the top, and the headings down the side."""

    def is_heading(cell: str) -> bool:
        return bool(_role(cell) or _TRAITS.fullmatch(_key(cell)))

    column = next(n for n, cell in enumerate(rows[0]) if cell.strip())
    side = {
        row[column] for row in rows[1:_ROWS_ABOVE_HEADER] if row[column:] and row[column] != rows[0][column]
    }
    is_headed = len(rows) <= _MOST_HEADINGS and sum(map(is_heading, side)) >= max(2, len(side) / 4)
    return is_headed and not any(map(is_heading, rows[0][column + 1 :]))


class _Table:
    def __init__(self, header: Sequence[str], title: str) -> None:
        self._header = [tidy(unescape_formula(cell)) for cell in header]
        self._labels = _labels(self._header)
        self._roles = [_role(cell) for cell in header]
        named = [(_ROLES[_key(cell)][1], n) for n, cell in enumerate(header) if self._roles[n] == _NAME]
        rank, column = min(named, default=(0, None))
        # Beside the names, a "Title" or a "Location" is something about each of them.
        if _GIVEN in self._roles and rank >= _ROLES["location"][1]:
            column = None
        self._roles = [None if role == _NAME and n != column else role for n, role in enumerate(self._roles)]
        heading = "" if column is None else self._header[column]
        self._type = named_type(heading) or named_type(title) or EntityType.CHARACTER

    def is_header(self, cells: Sequence[str]) -> bool:
        return [tidy(cell) for cell in cells if cell] == list(filter(None, self._header))

    def entry(self, cells: Sequence[str]) -> LoreEntry:
        by_role: dict[str, list[str]] = {role: [] for role in _HEADINGS}
        properties = {}
        for label, role, cell in zip_longest(self._labels, self._roles, cells[: len(self._header)]):
            if not cell or cell.casefold() in _EMPTY_CELLS or label.endswith(DERIVED_MARK):
                continue
            if role and (role != _TYPE or named_type(cell)):
                by_role[role].append(cell)
            else:
                properties[label] = without_exponent(cell)
        aliases = (tidy(alias) for cell in by_role[_ALIASES] for alias in re.split(r"[;,|/\n]", cell))
        category, name = next(iter(by_role[_TYPE]), self._type), _full_name(by_role)
        return LoreEntry(
            given_name_first(name) if named_type(category) is EntityType.CHARACTER else name,
            "\n\n".join(by_role[_TEXT]),
            category=category,
            aliases=tuple(filter(can_be_name, aliases)),
            properties=properties,
        )


def _labels(header: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    labels = []
    for number, heading in enumerate(header, 1):
        label = shorten(heading, _LONGEST_HEADING) or f"Column {number}"
        seen[label] += 1
        labels.append(label if seen[label] == 1 else f"{label} {seen[label]}")
    return labels


def _full_name(by_role: Mapping[str, Sequence[str]]) -> str:
    name = " ".join(by_role[_NAME] or by_role[_GIVEN])
    return tidy(" ".join([name, *(surname for surname in by_role[_SURNAME] if surname not in name)]))


def _key(heading: str) -> str:
    return " ".join(words(heading[:_LONGEST_HEADING]))


def _role(heading: str) -> str | None:
    return _ROLES.get(_key(heading), (None, 0))[0]
