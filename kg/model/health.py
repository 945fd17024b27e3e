"""What `kg doctor` reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Checkup:
    subject: str
    ok: bool
    # If it is not ok, this ends with what to do.
    detail: str
