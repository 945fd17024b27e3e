"""The facts and claims that the book's family ties give."""

from collections.abc import Iterator
from dataclasses import replace

from kg.reading.claims.acceptance import CLAIM_CHANCE
from kg.reading.claims.attribution import NARRATED
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.context import Party
from kg.reading.claims.family import FamilyTree
from kg.reading.claims.ties import TieReading, tie_statement


def family_claims(family: FamilyTree, ties: list[TieReading]) -> list[FactCandidate]:
    return [*_family_facts(family), *_attributed_claims(ties, family)]


def _family_facts(family: FamilyTree) -> Iterator[FactCandidate]:
    """Each tie with its citations, and once the other way round, for the other one's entry."""
    for tie, cited in family.cited.items():
        chance = family.chances[tie]
        for reading in cited:
            read = reading.candidate
            if (read.subject.entity, read.other and read.other.entity) == (
                reading.tie.relative,
                reading.tie.owner,
            ):
                yield replace(
                    read,
                    attribution=read.attribution if read.attribution.is_narrated else NARRATED,
                    chance=chance,
                )
            else:
                yield from _worded_tie(reading, chance)
        yield from _worded_tie(replace(cited[0], tie=cited[0].tie.converse), chance)


def _worded_tie(reading: TieReading, chance: float) -> Iterator[FactCandidate]:
    read, (relative, role, owner) = reading.candidate, reading.tie
    subject, other = (Party(key, read.anchor, 1.0, 1.0) for key in (relative, owner))
    if (name := read.context.name(other, read.anchor)) and read.context.name(subject, read.anchor):
        is_twin = (
            read.statement.value == "twin"
            and read.other
            and {read.subject.entity, read.other.entity} == {relative, owner}
        )
        statement = tie_statement(name, "twin" if is_twin else role.word(read.context.entity(subject).gender))
        yield replace(
            read,
            subject=subject,
            other=other,
            statement=statement,
            attribution=NARRATED,
            chance=chance,
        )


def _attributed_claims(ties: list[TieReading], family: FamilyTree) -> Iterator[FactCandidate]:
    """Denials, and the first time that each speaker tells each listener of a tie."""
    told = set()
    for reading in ties:
        read = reading.candidate
        speech = read.context.speech(read.anchor)
        occasion = (
            reading.tie,
            read.statement.negated,
            read.attribution.claimants,
            speech and speech.addressee,
        )
        is_news = read.anchor.dep == "attr" or reading.tie.key not in family.cited or speech is None
        if reading.chance >= CLAIM_CHANCE and (
            read.statement.negated or (not reading.is_shown and is_news and occasion not in told)
        ):
            told.add(occasion)
            yield read
        elif (
            reading.chance >= CLAIM_CHANCE
            and read.attribution.is_narrated
            and read.beliefs().attribution.claimants
        ):
            yield read.beliefs()
