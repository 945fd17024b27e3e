"""Weigh every mark of the book, and keep it as a claim, as an excerpt, or not at all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kg.model.reading import ReadClaim, Voice
from kg.model.vocabulary import STATE_ATTRIBUTES, Attribute
from kg.reading.book import Book
from kg.reading.claims.acceptance import CLAIM_CHANCE, accepted_excerpts, is_fact, weigh
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.changes import STATE_CHANGES, Changes
from kg.reading.claims.context import SceneContext
from kg.reading.claims.excerpts import ExcerptCandidate, excerpt_candidates
from kg.reading.claims.family import Family
from kg.reading.claims.family_claims import family_claims
from kg.reading.claims.fate import is_death, narrated_deaths, without_weak_deaths
from kg.reading.claims.proposals import proposals
from kg.reading.claims.reveals import find_reveals
from kg.reading.claims.statements import statement_candidates
from kg.reading.claims.subjects import Subjects
from kg.reading.claims.ties import TieReading, tie_readings
from kg.reading.encoder.scheme import ChangeKind
from kg.reading.told_names import ToldNames

_DEATH_WEIGHT = 0.95

Kept = dict[SceneContext, list[FactCandidate]]


@dataclass(frozen=True, slots=True)
class Readings:
    """All that the book's marks may state, weighed but not yet accepted."""

    contexts: list[SceneContext]
    ties: list[TieReading]
    family: Family
    candidates: list[FactCandidate]


def find_claims(book: Book) -> None:
    """Fill in each scene's claims, excerpts and reveals."""
    read = read_candidates(book)
    kept = kept_candidates(book, read)
    for context in read.contexts:
        found = context.scene.found
        found.claims += _once_each(kept[context])
        found.reveals += find_reveals(context)
    words = sum(len(scene.parsed.text.split()) for scene in book.scenes)
    accepted = accepted_excerpts(find_excerpt_candidates(read, kept), words)
    for one in sorted(accepted, key=lambda one: one.excerpt.start):
        one.context.scene.found.excerpts.append(one.excerpt)


def kept_candidates(book: Book, read: Readings) -> Kept:
    kept: Kept = defaultdict(list)
    candidates = without_weak_deaths(read.candidates)
    for candidate in (*_accepted(book, candidates), *family_claims(read.family, read.ties)):
        kept[candidate.context].append(candidate)
    for context in read.contexts:
        kept[context] += proposals(context)
    return kept


def find_excerpt_candidates(read: Readings, kept: Kept) -> Iterator[ExcerptCandidate]:
    subjects = Subjects(read.family)
    for context in read.contexts:
        yield from excerpt_candidates(context, subjects, kept[context])


def read_candidates(book: Book) -> Readings:
    names = ToldNames(book)
    contexts = [SceneContext(book, scene, names) for scene in book.scenes]
    ties = [
        reading
        for context in contexts
        for mark in context.scene.marks.statements
        if mark.change in (ChangeKind.KIN, ChangeKind.MARRIED)
        for reading in tie_readings(context, mark)
    ]
    same = {frozenset((one.guise, one.true_self)) for context in contexts for one in find_reveals(context)}
    family = Family(book, (reading for reading in ties if not reading.candidate.statement.negated), same)
    subjects = Subjects(family)
    changes = Changes(book, subjects)
    return Readings(
        contexts, ties, family, [one for context in contexts for one in _weighed(context, subjects, changes)]
    )


def _weighed(context: SceneContext, subjects: Subjects, changes: Changes) -> list[FactCandidate]:
    found: list[FactCandidate] = []
    for mark in context.scene.marks.statements:
        if mark.change is None:
            found += statement_candidates(context, mark, subjects)
        elif mark.change in STATE_CHANGES:
            found += changes.candidates(context, mark, mark.change)
    _hide_distant_events(found)
    vouched = [candidate for candidate in found if candidate.vouching.witnesses]
    for candidate in vouched:
        weigh(candidate)
    return sorted(_without_overlaps(vouched), key=lambda candidate: candidate.position)


def _hide_distant_events(candidates: list[FactCandidate]) -> None:
    """A death or a ruin that nobody here sees is not seen in the text's own wording of it either."""
    endings = (one for one in candidates if one.mark.change in (ChangeKind.DEAD, ChangeKind.DESTROYED))
    unseen = {one.anchor for one in endings if not one.visible}
    for one in candidates:
        if one.mark.change is None and one.anchor in unseen:
            one.visible = False


def _without_overlaps(candidates: list[FactCandidate]) -> Iterator[FactCandidate]:
    """Neighbouring words may each anchor the same statement. The likeliest wording stands."""
    taken: set[tuple[str, object, int]] = set()
    for candidate in sorted(candidates, key=lambda one: -one.chance):
        what = candidate.mark.change and candidate.statement.text
        if (candidate.subject.entity, what, candidate.mark.anchor) not in taken:
            taken.update((candidate.subject.entity, what, word.index) for word in candidate.words)
            yield candidate


def _accepted(book: Book, candidates: list[FactCandidate]) -> Iterator[FactCandidate]:
    deaths = list(narrated_deaths(book, list(filter(is_death, candidates))))
    dead = {death.subject.entity for death in deaths}
    yield from (replace(death, weight=_DEATH_WEIGHT) for death in deaths)
    accepted = []
    for candidate in candidates:
        statement, is_narrated = candidate.statement, candidate.vouching.is_narrated
        names_a_killer = statement.attribute == Attribute.KILLER and not statement.negated
        is_settled = is_death(candidate) or (names_a_killer and candidate.subject.entity not in dead)
        if is_narrated and not is_settled and is_fact(candidate):
            accepted.append(candidate)
        elif candidate.chance >= CLAIM_CHANCE and (rest := candidate.beliefs()).vouching.witnesses:
            accepted.append(rest)
    yield from _deaths_in_own_words(_without_lost_holdings(accepted))


def _without_lost_holdings(candidates: list[FactCandidate]) -> list[FactCandidate]:
    """One word cannot tell both that someone loses a thing and that they hold it."""
    losses = {
        (one.subject.entity, one.anchor, loser.entity)
        for one in candidates
        if one.mark.change is ChangeKind.LOST and (loser := one.context.meant(one.anchor.child("nsubj")))
    }
    return [
        one
        for one in candidates
        if one.mark.change is not ChangeKind.HOLDS
        or (one.subject.entity, one.anchor, one.other and one.other.entity) not in losses
    ]


def _deaths_in_own_words(candidates: list[FactCandidate]) -> Iterator[FactCandidate]:
    """One who says "drowned in the lake" makes one claim, which is of a death."""
    deaths = {(one.subject.entity, one.anchor): one for one in candidates if is_death(one)}
    replaced = set()
    for one in (one for one in candidates if one.mark.change is None):
        death = next(filter(None, (deaths.get((one.subject.entity, word)) for word in one.words)), None)
        if death and death.vouching.witnesses == one.vouching.witnesses:
            replaced.add(death)
            yield replace(one, statement=replace(death.statement, text=one.statement.text))
        else:
            yield one
    yield from (one for one in candidates if one.mark.change and one not in replaced)


def _once_each(candidates: list[FactCandidate]) -> list[ReadClaim]:
    """One citation a scene is enough, but a state may come round again."""
    claims: dict[tuple[object, ...], ReadClaim] = {}
    for candidate in sorted(candidates, key=lambda one: one.position):
        for claim in candidate.claims():
            is_state = claim.statement.attribute in STATE_ATTRIBUTES and claim.voice is Voice.NARRATED
            claims.setdefault(
                (claim.subject, claim.statement, claim.voice, claim.by, is_state and claim.start), claim
            )
    return list(claims.values())
