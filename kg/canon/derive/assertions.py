"""Turn the reader's claims and the author's entries into assertions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from kg.canon.derive.cast import Cast
from kg.canon.derive.identity import Identities
from kg.canon.derive.questions import STATES, Question, plain_wording, question
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import TimedScene, TimedSpan, Timeline
from kg.judges.attributes import interpret
from kg.model.entries import FactEntry, StatementEntry
from kg.model.reading import ReadClaim, Reading, Statement
from kg.model.text import shorten
from kg.model.vocabulary import Attribute, Category, EntityType, Origin
from kg.runtime.memo import memoize_each, reuse

_CAPTION = 80


@dataclass(frozen=True, slots=True, eq=False)
class Assertion:
    """One occurrence of a statement, read or entered, with its entities and its place in time.

    It is the same object from one derivation to the next for as long as it stays the same.
    """

    subject: str | None
    statement: Statement
    other: str | None
    question: Question
    told: int
    when: int
    origin: Origin
    span: TimedSpan | None = None
    confidence: float = 1.0
    # Its origin: the reader's claim, or the id of the author's entry.
    claim: ReadClaim | None = None
    entry: str | None = None
    until: TimedSpan | None = None
    lasting: bool | None = None
    # Where an entry with no quote is told.
    placed: TimedSpan | None = None
    # If a later assertion gave it its end: itself without that end.
    unended: "Assertion | None" = None

    @property
    def as_stated(self) -> "Assertion":
        """The object that the author's decisions are matched to."""
        return self.unended or self

    @property
    def state(self) -> str | None:
        slot = self.question.slot
        return slot if slot in STATES and not self.statement.negated else None

    @property
    def meaning(self) -> tuple[Question, bool]:
        return self.question, self.statement.negated

    @property
    def wording(self) -> str:
        return plain_wording(self.statement.text)

    @property
    def words(self) -> str | None:
        """The words of the quote that state it, where the reader gave them."""
        part = self.span.part(self.claim.words) if self.span and self.claim else None
        return part.quote if part else None

    def fields(self) -> dict[str, Any]:
        """As the properties of a node."""
        said = self.statement
        where = self.span or self.placed
        return (where.fields() if where else {}) | {
            "name": shorten(said.text, _CAPTION),
            "told": self.told,
            "when": self.when,
            "subject": self.subject,
            "other": self.other,
            "text": said.text,
            "category": said.category.value,
            "attribute": said.attribute and str(said.attribute),
            "value": said.value,
            "negated": said.negated,
            "topic": self.question.topic,
            "slot": self.question.slot,
            "answer": self.question.answer,
            "origin": self.origin.value,
            "confidence": self.confidence,
            "words": self.words,
            "weight": self.claim and round(self.claim.weight, 3),
            "entry": self.entry,
            "mention": self.claim and self.claim.mention,
            "until": self.until and self.until.when,
            "until_told": self.until and self.until.told,
        }


class _Party(NamedTuple):
    id: str
    gender: str | None


@memoize_each
def _assertions_of(
    scene: TimedScene, claims: Sequence[ReadClaim], parties: Sequence[tuple[_Party | None, _Party | None]]
) -> Iterator[Assertion]:
    """`parties` has each claim's subject and other entity before merges, unless the author removed them."""
    pairs = sorted(zip(claims, parties, strict=True), key=lambda pair: (pair[0].start, pair[0].mention))
    for claim, (subject, other) in pairs:
        if subject and (other or not claim.other):
            span, said = TimedSpan(scene, claim.start, claim.end), claim.statement
            other_id, gender = other or (None, None)
            asked = question(subject.id, said, other_id, gender)
            # Two changes in one sentence happen in the order of their mentions.
            when = span.when + min(max(claim.mention - claim.start, 0), claim.end - claim.start)
            yield Assertion(
                subject.id,
                said,
                other_id,
                asked,
                span.told,
                when,
                claim.origin,
                span,
                claim.confidence,
                claim,
            )


class AssertionBuilder:
    """Makes assertions of the reader's claims and of the author's entries."""

    def __init__(self, timeline: Timeline, cast: Cast, identities: Identities, rulings: Rulings) -> None:
        self._timeline = timeline
        self._cast = cast
        self._identities = identities
        self._rulings = rulings

    def read(self, reading: Reading) -> Iterator[Assertion]:
        ids = self._cast.entity_ids().by_key
        merged, members = self._identities.links, self._cast.members
        known = {key: _Party(one, members[one].gender) for key, one in ids.items()}
        for scene, found in zip(self._timeline.scenes, reading.scenes, strict=True):
            parties = [(known.get(claim.subject), known.get(claim.other)) for claim in found.claims]
            for one in _assertions_of(scene, found.claims, parties):
                if one.subject in merged or one.other in merged:
                    asked = self._question(one.subject, one.statement, one.other)
                    yield reuse((one, asked), replace(one, question=asked))
                else:
                    yield one

    def entered_facts(self) -> Iterator[Assertion]:
        for key, entry in self._rulings.by_id(FactEntry).items():
            subject = self._cast.require(entry.entity).id
            for index, assertion in enumerate(self.entered(key, entry, subject, entry.text)):
                yield reuse((key, index, assertion.question), replace(assertion, lasting=entry.lasting))

    def entered(self, key: str, entry: StatementEntry, subject: str | None, text: str) -> list[Assertion]:
        """One for each of the entry's quotes that the text still has, or else one with no quote."""
        said, other = self._understand(entry, subject, text)
        asked = self._question(subject, said, other)
        until = self._timeline.find(entry.until)
        spans = [span for anchor in entry.evidence if (span := self._timeline.find(anchor))]
        placed = self._timeline.find(entry.told or entry.since) or self._timeline.scene_of_evidence(entry)
        made = []
        for span in spans or (None,):
            told, when = self._timeline.place(entry, span)
            for entity in filter(None, (subject, other)):
                self._cast.require(entity, told).exists_by(when)
            made.append(
                Assertion(
                    subject,
                    said,
                    other,
                    asked,
                    told,
                    when,
                    Origin.AUTHOR,
                    span,
                    entry=key,
                    until=until,
                    placed=placed,
                )
            )
        return made

    def _understand(
        self, entry: StatementEntry, subject: str | None, text: str
    ) -> tuple[Statement, str | None]:
        said, named = interpret(text)
        other = self._cast.require(entry.other) if entry.other else self._cast.find(named) if named else None
        if entry.attribute and entry.attribute != said.attribute:
            said = Statement(text, _CATEGORIES.get(entry.attribute, said.category), entry.attribute)
        if other is None and named and not said.value:
            said = replace(said, value=named)
        if subject and self._cast.members[subject].type is EntityType.EVENT and not said.attribute:
            said = replace(said, category=Category.EVENT)
        said = replace(said, category=entry.category or said.category, value=entry.value or said.value)
        return said, other.id if other else None

    def _question(self, subject: str | None, said: Statement, other: str | None) -> Question:
        survivor_from_start = self._identities.survivor_from_start
        gender = self._cast.members[other].gender if other else None
        return question(
            subject and survivor_from_start(subject), said, other and survivor_from_start(other), gender
        )


_CATEGORIES: dict[str, Category] = {
    Attribute.LOCATION: Category.WHEREABOUTS,
    Attribute.HOLDER: Category.POSSESSION,
    Attribute.OWNS: Category.POSSESSION,
    Attribute.LIFE: Category.LIFE,
    Attribute.KIN: Category.KINSHIP,
    Attribute.ALLY: Category.RELATIONSHIP,
    Attribute.ENEMY: Category.RELATIONSHIP,
    Attribute.MEMBER: Category.MEMBERSHIP,
}
