"""What the rules know beyond one scene."""

from collections import Counter
from dataclasses import dataclass, field

from kg.model.reading import MentionKind, Statement
from kg.reading.book import Book
from kg.reading.claims.family import Tie, borne_out

SITING = ("in", "at", "on")
_AIMING = ("look", "stare", "glance", "gaze", "point", "knock", "arrive")


@dataclass(slots=True)
class Memory:
    # The (scene, offset) at which the first use of each (entity, name) ends.
    names: dict[tuple[str, str], tuple[int, int]] = field(default_factory=dict)
    # How often the whole book says "at" or "in" of each entity.
    prepositions: Counter[tuple[str, str]] = field(default_factory=Counter)
    speakers: set[str | None] = field(default_factory=set)
    # The (entity, name) pairs that mostly follow "the".
    definite: set[tuple[str, str]] = field(default_factory=set)
    ties: set[Tie] = field(default_factory=set)
    implied: Counter[tuple[str, Statement]] = field(default_factory=Counter)

    @classmethod
    def of(cls, book: Book) -> "Memory":
        heads = (
            (mention.entity, scene.parsed.tokens[index].head)
            for scene in book.scenes
            for index, mention in scene.mention_at.items()
            if mention.kind is MentionKind.NAME
        )
        # "Looked at the kitchen" and "knocked on the cellar" say nothing of how one is there.
        sited = (
            (key, head.lower)
            for key, head in heads
            if head.lower in SITING and head.head.lemma not in _AIMING
        )
        speakers = {speech.speaker for scene in book.scenes for speech in scene.found.speech}
        return cls(
            prepositions=Counter(sited),
            speakers=speakers,
            definite=_definite_names(book),
            ties=borne_out(book),
        )

    def is_new(self, who: str, statement: Statement, *, needs: int = 1) -> bool:
        """A title or a possessive implies the same at every use, so only the one that settles it is kept."""
        self.implied[who, statement] += 1
        return self.implied[who, statement] == needs

    def is_settled(self, who: str, statement: Statement, *, is_sure: bool) -> bool:
        """True once: at the first sure reading, or else at the second doubtful one."""
        before = self.implied[who, statement]
        self.implied[who, statement] += 1 + is_sure
        return before < 2 <= self.implied[who, statement]


def _definite_names(book: Book) -> set[tuple[str, str]]:
    balance: Counter[tuple[str, str]] = Counter()
    for scene in book.scenes:
        for mention in scene.found.mentions:
            if mention.name:
                before = scene.parsed.text[max(0, mention.start - 5) : mention.start].lower().split()
                balance[mention.entity, mention.name] += 1 if before[-1:] == ["the"] else -1
    return {pair for pair, count in balance.items() if count > 0}
