"""A sentence that a retcon touches, before the report groups them by scene."""

from dataclasses import dataclass

from kg.canon.retcons.sentence_index import IndexedSentence
from kg.model.retcon import LineKind


@dataclass(frozen=True, slots=True)
class FoundLine:
    """The fields are those of `AffectedLine`."""

    sentence: IndexedSentence
    kind: LineKind
    reason: str
    likely: bool = False
    source: IndexedSentence | None = None
    rewritten: str | None = None
