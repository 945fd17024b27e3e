"""Facts, claims and excerpts about one entity that are near in meaning, and that contradict each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.excerpts import FiledExcerpt
from kg.canon.derive.slips.details import SOMEONE
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.slips.suspects import Answers, Features, Suspect
from kg.canon.derive.timeline import TimedSpan
from kg.judges.probes import Contradicts, Probe, Prober
from kg.judges.statements import parse_statement
from kg.model.slips import SlipKind
from kg.model.text import sentence, shorten
from kg.model.vocabulary import Category
from kg.runtime.memo import Uncompared, memoize_each, memoize_last

_LASTING = (
    Category.LOOKS,
    Category.ROLE,
    Category.ORIGIN,
    Category.ABILITY,
    Category.TRAIT,
    Category.PAST,
    Category.DESCRIPTION,
)
# Only an entity's weightiest statements of each category are compared, each with its nearest.
_MOST_STATEMENTS = 12
_NEAR = 0.3
_LONGEST = 120
_LEAST_CONTRADICTION = 0.5


@dataclass(frozen=True, slots=True)
class _Said:
    text: str
    span: TimedSpan
    weight: float
    is_excerpt: bool = False
    is_spoken: bool = False


def contradicting_statements(story: CheckedStory) -> Iterator[Suspect]:
    for (entity, category), own in _by_entity_and_category(story).items():
        for pair in _nearest((entity, category), own, Uncompared(story.prober)):
            yield _Statements(
                story.details, "statement", entity, category, *pair, min(len(own), _MOST_STATEMENTS)
            )


@memoize_each
def _nearest(
    _key: tuple[str, Category], statements: list[_Said], prober: Uncompared[Prober]
) -> Iterator[tuple[_Said, _Said, float]]:
    """Each statement with the nearest one of an earlier scene, and their cosine."""
    own = sorted(statements, key=lambda one: -one.weight)[:_MOST_STATEMENTS]
    if len({one.span.scene for one in own}) < 2:
        return
    vectors = prober.value.vectors([one.text for one in own])
    for later, cosines in zip(own, vectors @ vectors.T, strict=True):
        row = np.where([one.span.scene.world_order < later.span.scene.world_order for one in own], cosines, 0)
        if row.max() >= _NEAR and (earlier := own[int(row.argmax())]).text != later.text:
            yield earlier, later, float(row.max())


def _by_entity_and_category(story: CheckedStory) -> dict[tuple[str, Category], list[_Said]]:
    groups: dict[tuple[str, Category], list[_Said]] = defaultdict(list)

    def add(one: Assertion, *, is_spoken: bool) -> None:
        if one.statement.category in _LASTING and one.span and one.claim and not one.statement.former:
            said = _Said(parse_statement(one.statement).form, one.span, one.claim.weight, is_spoken=is_spoken)
            groups[story.who(one.subject), one.statement.category].append(said)

    for fact in story.facts:
        add(fact.first, is_spoken=False)
    for claim in story.said:
        add(claim, is_spoken=True)
    for excerpt, said in _lasting_excerpts(story.excerpts):
        groups[story.who(excerpt.subject), excerpt.category].append(said)
    return groups


@memoize_last
def _lasting_excerpts(excerpts: Sequence[FiledExcerpt]) -> Iterator[tuple[FiledExcerpt, _Said]]:
    for one in excerpts:
        if one.category in _LASTING and len(one.words) <= _LONGEST:
            yield one, _Said(" ".join(one.words.split()), one.span, one.weight, is_excerpt=True)


@dataclass(eq=False)
class _Statements(Suspect):
    entity: str
    category: Category
    earlier: _Said
    later: _Said
    cosine: float
    # How many statements of that category the entity has.
    statements: int

    @property
    def spans(self) -> tuple[TimedSpan, TimedSpan]:
        return self.earlier.span, self.later.span

    def features(self) -> Features:
        both = (self.earlier, self.later)
        return {
            f"of {self.category}": 1,
            "near": self.cosine,
            "excerpt": sum(one.is_excerpt for one in both) / 2,
            "spoken": sum(one.is_spoken for one in both) / 2,
            "least weight": min(one.weight for one in both),
            "few statements": 2 / self.statements,
            "same opening": self.earlier.text.split()[:2] == self.later.text.split()[:2],
        }

    def probes(self) -> dict[str, Probe]:
        a, b = (f"{SOMEONE} {one.text}." for one in (self.earlier, self.later))
        return {"forth": Contradicts(a, b), "back": Contradicts(b, a)}

    def answered(self, answers: Answers) -> Features:
        return {"contradiction": min(answers.values()), "sure contradiction": min(answers.values()) > 0.99}

    def is_ruled_out(self, answers: Answers) -> bool:
        return max(answers.values()) < _LEAST_CONTRADICTION

    def slip(self, answers: Answers, confidence: float) -> FoundSlip:
        name, both = self.story.name(self.entity), (self.earlier, self.later)
        topic = f"“{shorten(self.earlier.text, 40)}” against “{shorten(self.later.text, 40)}”"
        sides = [
            FoundSide(one.text if one.is_excerpt else sentence(name, one.text), [one.span]) for one in both
        ]
        kind = SlipKind.LIE if any(one.is_spoken for one in both) else SlipKind.FACTS
        return FoundSlip(kind, self.entity, topic, f"{name}: {topic}", confidence, sides)
