"""The single-valued traits that an assertion gives someone, in a form that can be compared with no model."""

import re
from collections.abc import Iterator

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.story import CheckedStory
from kg.judges.lexicon import TIES
from kg.judges.statements import parse_statement
from kg.judges.traits import Trait, traits_of
from kg.model.vocabulary import Attribute
from kg.runtime.memo import memoize_each

FAMILY_TIE = "family tie"
SIDE = "side of the body"
_MARK = re.compile(r"\b(?P<mark>scar|birthmark|tattoo|mole)\b.{0,30}?\b(?P<side>left|right) (?P<part>\w+)")
# Each tie, and what the other is in return.
_MIRRORED = (
    ("father mother", "son daughter"),
    ("brother sister", "brother sister"),
    ("husband wife", "husband wife"),
    ("uncle aunt", "nephew niece"),
    ("grandfather grandmother", "grandson granddaughter"),
    ("cousin", "cousin"),
)
_IN_RETURN = {
    tie: frozenset(back.split())
    for pair in _MIRRORED
    for ties, back in (pair, pair[::-1])
    for tie in ties.split()
}
_BY_ENTITY = ("father", "mother", Attribute.KILLER)


def traits_in(story: CheckedStory, assertion: Assertion) -> Iterator[tuple[str, Trait]]:
    """Each trait with the entity that has it. A relative or a killer is compared by entity, not by name."""
    return _traits(assertion, story.details, assertion.question.answer in story.cast.members)


@memoize_each
def _traits(
    assertion: Assertion, story: DetailedStory, answer_is_entity: bool
) -> Iterator[tuple[str, Trait]]:
    subject, said, asked = story.who(assertion.subject), assertion.statement, assertion.question
    if said.negated or said.former or assertion.until or assertion.lasting is False:
        return
    settled = {FAMILY_TIE}
    if asked.slot in _BY_ENTITY and answer_is_entity:
        settled.add(asked.slot)
        yield story.who(asked.topic), Trait(asked.slot, frozenset({story.who(asked.answer)}))
    if said.attribute == Attribute.KIN and assertion.other and (ties := TIES.get(said.value or "")):
        other = story.who(assertion.other)
        # One tie between two people, whichever of them the sentence starts from.
        if other < subject:
            subject, other, ties = other, subject, frozenset().union(*(_IN_RETURN[tie] for tie in ties))
        yield subject, Trait(FAMILY_TIE, frozenset(ties), other)
    if mark := _MARK.search(said.text):
        settled.add(SIDE)
        yield (
            story.who(assertion.subject),
            Trait(SIDE, frozenset({mark["side"]}), mark.group("mark", "part")),
        )
    for trait in traits_of(parse_statement(said)).values():
        if trait.name not in settled:
            yield story.who(assertion.subject), trait
