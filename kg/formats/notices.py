"""Wording that several readers' notices share."""

from collections.abc import Sequence

MAX_NAMES_IN_NOTICE = 5


def first_few(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES_IN_NOTICE
    return ", ".join(names[:MAX_NAMES_IN_NOTICE]) + (f" and {more} more" if more > 0 else "")


def notice_of(place: str, what: str, names: Sequence[str]) -> tuple[str, ...]:
    """One notice that names the first few, or none if there are no names."""
    return (f"{place}: {what}: {first_few(names)}.",) if names else ()
