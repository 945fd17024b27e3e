"""Who is making a change, for the history and for signed rulings."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_acting: ContextVar[str | None] = ContextVar("acting user", default=None)


@contextmanager
def acting_as(name: str | None) -> Iterator[None]:
    """Record the changes made within as this user's. None stands for the user who runs the process."""
    previous = _acting.set(name)
    try:
        yield
    finally:
        _acting.reset(previous)


def current_user() -> str:
    try:
        return _acting.get() or getpass.getuser()
    except (KeyError, OSError):
        return "author"
