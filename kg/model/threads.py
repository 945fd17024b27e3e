"""Loose threads: what a story takes up and drops, or uses before it has introduced it."""

from dataclasses import dataclass
from enum import StrEnum

from kg.model.bible import Citation, Named


class ThreadKind(StrEnum):
    PERSON = "person"
    OBJECT = "object"
    AIM = "aim"
    EARLY_USE = "early_use"


THREAD_HEADINGS = {
    ThreadKind.PERSON: "People who drop out",
    ThreadKind.OBJECT: "Objects that drop out",
    ThreadKind.AIM: "Aims that do not come up again",
    ThreadKind.EARLY_USE: "Relied on before it is introduced",
}


@dataclass(frozen=True, slots=True)
class LooseThread:
    """A query for the author. It may well be intended."""

    id: str
    kind: ThreadKind
    entity: Named
    # Why it is listed, in a sentence or two.
    text: str
    # The first and last mention, the aim, or the use and the introduction.
    evidence: tuple[Citation, ...]
