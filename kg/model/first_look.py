"""First look: what matters most in a bible, for the author to confirm."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Citation, Named


class LookKind(StrEnum):
    PERSON = "person"
    FAMILY = "family"
    FATE = "fate"


LOOK_HEADINGS = {LookKind.PERSON: "The main people", LookKind.FAMILY: "Families", LookKind.FATE: "Fates"}


@dataclass(frozen=True, slots=True)
class LookItem:
    """One statement, to which the author says yes or no."""

    id: str
    kind: LookKind
    entity: Named
    text: str
    evidence: Citation | None
    # The author has said yes to it, or entered it.
    confirmed: bool
    # What answering no does.
    if_wrong: str
    # The ids of the facts that it rests on.
    facts: tuple[str, ...] = ()
