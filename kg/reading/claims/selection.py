"""Score every mark of the book, and keep it as a claim, as an excerpt, or not at all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kg.model.reading import ReadClaim, ReadExcerpt, Voice
from kg.model.vocabulary import STATE_ATTRIBUTES, Attribute
from kg.reading.book import Book, BookScene
from kg.reading.claims.acceptance import (
    accepted_excerpts,
    is_claim,
    is_fact,
    score_candidate,
    scored_excerpts,
)
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.changes import STATE_CHANGES, ChangeReader, PlacePrepositions
from kg.reading.claims.context import SceneContext
from kg.reading.claims.deaths import is_death, narrated_deaths, without_weak_deaths
from kg.reading.claims.excerpts import Covered, ExcerptCandidate, excerpt_candidates
from kg.reading.claims.family import FamilyTree
from kg.reading.claims.family_claims import family_claims
from kg.reading.claims.kin_names import parents_called_by_kin_word
from kg.reading.claims.proposals import proposals
from kg.reading.claims.reveals import find_reveals
from kg.reading.claims.segments import find_segments, without_disowned_beliefs
from kg.reading.claims.statements import statement_candidates
from kg.reading.claims.subjects import SubjectFinder
from kg.reading.claims.ties import TieReading, tie_readings
from kg.reading.encoder.scheme import ChangeKind
from kg.reading.entity_merge import merge_entities
from kg.reading.scene_cache import book_wide
from kg.reading.told_names import ToldNames

_DEATH_WEIGHT = 0.95

Kept = dict[BookScene, list[FactCandidate]]


@dataclass(frozen=True, slots=True)
class BookCandidates:
    """Every candidate from the book's marks, scored but not yet accepted."""

    contexts: list[SceneContext]
    ties: list[TieReading]
    family: FamilyTree
    candidates: list[FactCandidate]


def find_claims(book: Book) -> None:
    """Fill in each scene's claims, excerpts and reveals."""
    read = read_candidates(book)
    kept = kept_candidates(book, read)
    for context in read.contexts:
        found = context.scene.found
        found.claims += _deduplicated(kept[context.scene])
        found.reveals += find_reveals(context)
        is_chosen = any(index == context.scene.index for index, _ in book.hints.viewpoints)
        found.segments = context.cached(book.cache, find_segments, is_chosen)
        found.claims = without_disowned_beliefs(found.claims, found.segments)
    words = sum(len(scene.parsed.text.split()) for scene in book.scenes)
    scored = [
        context.cached(book.cache, _scored_excerpts, book_wide(read.family), Covered.by(kept[context.scene]))
        for context in read.contexts
    ]
    for scene, excerpts in zip(book.scenes, accepted_excerpts(scored, words), strict=True):
        scene.found.excerpts += excerpts


def _scored_excerpts(
    context: SceneContext, family: FamilyTree, covered: Covered
) -> list[tuple[float, ReadExcerpt]]:
    return scored_excerpts(excerpt_candidates(context, SubjectFinder(family), covered))


def kept_candidates(book: Book, read: BookCandidates) -> Kept:
    kept: Kept = defaultdict(list)
    candidates = without_weak_deaths(read.candidates)
    for candidate in (*_accepted(book, candidates), *family_claims(read.family, read.ties)):
        kept[candidate.context.scene].append(candidate)
    for context in read.contexts:
        kept[context.scene] += proposals(context)
    return kept


def find_excerpt_candidates(read: BookCandidates, kept: Kept) -> Iterator[ExcerptCandidate]:
    subjects = SubjectFinder(read.family)
    for context in read.contexts:
        yield from excerpt_candidates(context, subjects, Covered.by(kept[context.scene]))


def read_candidates(book: Book) -> BookCandidates:
    contexts, ties, family = _read_family(book)
    if pairs := list(parents_called_by_kin_word(book, family)):
        for kin_word, parent in pairs:
            merge_entities(book, kin_word, parent)
        contexts, ties, family = _read_family(book)
    shared = book_wide(family), book_wide(PlacePrepositions(book))
    candidates = [one for context in contexts for one in context.cached(book.cache, _scored, *shared)]
    return BookCandidates(contexts, ties, family, candidates)


def _read_family(book: Book) -> tuple[list[SceneContext], list[TieReading], FamilyTree]:
    names = ToldNames(book)
    contexts = [SceneContext(scene, book.entities, names) for scene in book.scenes]
    ties = [reading for context in contexts for reading in context.cached(book.cache, _ties)]
    same = {frozenset((one.guise, one.true_self)) for context in contexts for one in find_reveals(context)}
    family = FamilyTree(book, (reading for reading in ties if not reading.candidate.statement.negated), same)
    return contexts, ties, family


def _ties(context: SceneContext) -> list[TieReading]:
    marks = context.scene.marks.statements
    return [
        reading
        for mark in marks
        if mark.change in (ChangeKind.KIN, ChangeKind.MARRIED)
        for reading in tie_readings(context, mark)
    ]


def _scored(
    context: SceneContext, family: FamilyTree, prepositions: PlacePrepositions
) -> list[FactCandidate]:
    subjects = SubjectFinder(family)
    changes = ChangeReader(subjects, prepositions)
    found: list[FactCandidate] = []
    for mark in context.scene.marks.statements:
        if mark.change is None:
            found += statement_candidates(context, mark, subjects)
        elif mark.change in STATE_CHANGES:
            found += changes.candidates(context, mark, mark.change)
    _mark_unseen_events(found)
    attributed = [candidate for candidate in found if candidate.attribution.claimants]
    for candidate in attributed:
        score_candidate(candidate)
    return sorted(_without_overlaps(attributed), key=lambda candidate: candidate.position)


def _mark_unseen_events(candidates: list[FactCandidate]) -> None:
    """If nobody present sees a death or destruction, mark the worded statement of it as unseen too."""
    deaths_and_destructions = (
        one for one in candidates if one.mark.change in (ChangeKind.DEAD, ChangeKind.DESTROYED)
    )
    unseen = {one.anchor for one in deaths_and_destructions if not one.visible}
    for one in candidates:
        if one.mark.change is None and one.anchor in unseen:
            one.visible = False


def _without_overlaps(candidates: list[FactCandidate]) -> Iterator[FactCandidate]:
    """Keep only the likeliest candidate where neighbouring words mark the same statement."""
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
        statement, is_narrated = candidate.statement, candidate.attribution.is_narrated
        names_a_killer = statement.attribute == Attribute.KILLER and not statement.negated
        is_decided_elsewhere = is_death(candidate) or (
            names_a_killer and candidate.subject.entity not in dead
        )
        if is_narrated and not is_decided_elsewhere and is_fact(candidate):
            accepted.append(candidate)
        elif is_claim(candidate) and (rest := candidate.beliefs()).attribution.claimants:
            accepted.append(rest)
    yield from _deaths_in_own_words(_without_lost_holdings(accepted))


def _without_lost_holdings(candidates: list[FactCandidate]) -> list[FactCandidate]:
    """Drop a "holds" candidate where the same word says that the same person loses the thing."""
    losses = {
        (one.subject.entity, one.anchor, loser.entity)
        for one in candidates
        if one.mark.change is ChangeKind.LOST and (loser := one.context.party_at(one.anchor.child("nsubj")))
    }
    return [
        one
        for one in candidates
        if one.mark.change is not ChangeKind.HOLDS
        or (one.subject.entity, one.anchor, one.other and one.other.entity) not in losses
    ]


def _deaths_in_own_words(candidates: list[FactCandidate]) -> Iterator[FactCandidate]:
    """Merge a death with the text's wording of it, so that "drowned in the lake" is one claim."""
    deaths = {(one.subject.entity, one.anchor): one for one in candidates if is_death(one)}
    replaced = set()
    for one in (one for one in candidates if one.mark.change is None):
        death = next(filter(None, (deaths.get((one.subject.entity, word)) for word in one.words)), None)
        if death and death.attribution.claimants == one.attribution.claimants:
            replaced.add(death)
            yield replace(one, statement=replace(death.statement, text=one.statement.text))
        else:
            yield one
    yield from (one for one in candidates if one.mark.change and one not in replaced)


def _deduplicated(candidates: list[FactCandidate]) -> list[ReadClaim]:
    """Keep each claim once in a scene. A narrated state is kept each time, since it may change in between."""
    claims: dict[tuple[object, ...], ReadClaim] = {}
    for candidate in sorted(candidates, key=lambda one: one.position):
        for claim in candidate.claims():
            is_state = claim.statement.attribute in STATE_ATTRIBUTES and claim.voice is Voice.NARRATED
            claims.setdefault(
                (claim.subject, claim.statement, claim.voice, claim.by, is_state and claim.start), claim
            )
    return list(claims.values())
