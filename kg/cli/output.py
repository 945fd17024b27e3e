"""Print results as text or JSON. A writer's words are never read as markup or terminal codes."""

import dataclasses
import json
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import TypeVar

from kg.model.bible import Citation

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_WIDEST = 110
_QUOTE_CHARACTERS = 320


def emit(result: T, as_json: bool, render: Callable[[T], None]) -> None:
    if as_json:
        print(to_json(result))
    else:
        render(result)


def to_json(result: object) -> str:
    return json.dumps(result, default=_plain, ensure_ascii=False, indent=1)


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value.isoformat() if isinstance(value, datetime) else str(value)


def say(text: str = "", *, indent: int = 0, style: str = "") -> None:
    """One paragraph, wrapped in a terminal and left whole for other programs."""
    text = _CONTROL.sub("", " ".join(text.split("\n")))
    margin = " " * indent
    if not sys.stdout.isatty():
        print(margin + text)
        return
    import typer

    width = min(shutil.get_terminal_size().columns, _WIDEST)
    wrapped = textwrap.fill(
        text, width, initial_indent=margin, subsequent_indent=margin + "  " * bool(indent)
    )
    typer.secho(wrapped, bold=style == "bold", dim=style == "dim")


def heading(text: str) -> None:
    say()
    say(text, style="bold")


def notify(messages: Iterable[str]) -> None:
    for message in messages:
        print(_CONTROL.sub("", message), file=sys.stderr)


def cite(citation: Citation | None, *, indent: int = 4) -> None:
    if citation:
        say(citation.shown(_QUOTE_CHARACTERS), indent=indent, style="dim")


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        drawn.add_column(Text(_CONTROL.sub("", column)), overflow="fold")
    for row in rows:
        drawn.add_row(*(Text(_CONTROL.sub("", "" if cell is None else str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 2 * _WIDEST).print(drawn)
