"""Three ways to find, by meaning, the `later` sentences that refer back to some `sources` scenes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from kg.canon.base.caches import cache_folder
from kg.canon.base.outline import OutlineScene
from kg.canon.base.terms import terms
from kg.canon.retcons.found_lines import FoundLine
from kg.canon.retcons.sentence_index import IndexedSentence, SentenceIndex, vectors_of
from kg.canon.retcons.suppositions import split_names
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Fact
from kg.model.retcon import LineKind
from kg.model.text import sentence, words
from kg.model.vocabulary import Category, EntityType

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Two sentences score the cosine of their rarer words, plus this much for each new noun in common.
_NOUN_WEIGHT = 0.15
_LEAST_RARITY = 0.5
_LEAST_ECHO = 0.5
_MAX_PAIRS = 2_000
# A passage needs this cosine with a source passage, and this lead over the earlier ones.
_LEAST_PASSAGE = 0.55
_LEAST_LEAD = 0.08
_MAX_PASSAGES = 12
_SHORTEST_PASSAGE = 60
# The kinds of fact that later scenes build on without restating them, and how many of those are followed.
_FOUNDING = (Category.EVENT, Category.ROLE, Category.MEMBERSHIP, Category.RELATIONSHIP, Category.LIFE)
_MAX_FACTS = 12
_LEAST_CONSEQUENCE = 0.35
_MAX_SENTENCES = 1_500


def by_shared_nouns(
    view_filter: ViewFilter, sources: Sequence[OutlineScene], later: Sequence[OutlineScene]
) -> Iterator[FoundLine]:
    """The `later` sentences that share a noun which the `sources` bring in, and are close in meaning."""
    index = SentenceIndex.of(view_filter)
    bonuses = _shared_nouns(view_filter, sources, set(index.in_scenes(later)))
    pairs = sorted(bonuses, key=lambda pair: -bonuses[pair])[:_MAX_PAIRS]
    sentences = list(dict.fromkeys(one for pair in pairs for one in pair))
    vectors = dict(
        zip(sentences, vectors_of(view_filter, [_rare_words(index, one) for one in sentences]), strict=True)
    )
    scores = {(a, b): bonuses[a, b] + float(vectors[a] @ vectors[b]) for a, b in pairs}
    for echo, source in sorted(pairs, key=lambda pair: -scores[pair]):
        if scores[echo, source] >= _LEAST_ECHO + index.chance_margin:
            yield _reference(echo, source)


def by_passage(
    view_filter: ViewFilter, sources: Sequence[OutlineScene], later: Sequence[OutlineScene]
) -> Iterator[FoundLine]:
    """A line of each `later` passage that is closer in meaning to the `sources` than to what comes before."""
    import numpy as np

    index = SentenceIndex.of(view_filter)
    before = [scene for scene in view_filter.outline.scenes if scene.order < sources[0].order]
    rows, all_vectors = view_filter.shared("passages for retcons", lambda: _passages(view_filter))
    groups = [
        [n for n, row in enumerate(rows) if row["scene"] in ids]
        for ids in ({scene.id for scene in scenes} for scenes in (before, sources, later))
    ]
    told, candidates = ([rows[n] for n in group] for group in groups[1:])
    if not (told and candidates):
        return
    old, new, vectors = (all_vectors[group] for group in groups)
    cosines = vectors @ new.T
    best = cosines.max(axis=1)
    # There are more earlier passages to match by chance, so the closest few of them are passed over.
    rank = math.isqrt(len(old) // len(new)) or 1
    near = np.flatnonzero(best >= _LEAST_PASSAGE + index.chance_margin)
    leads = best[near] - (-np.sort(-(vectors[near] @ old.T))[:, rank - 1] if len(old) else 0)
    close = [near[n] for n in (-leads).argsort() if leads[n] >= _LEAST_LEAD]
    for n in close[:_MAX_PASSAGES]:
        here, there = (
            index.between(row["scene"], row["start"], row["end"])
            for row in (candidates[n], told[cosines[n].argmax()])
        )
        ours, theirs = (
            vectors_of(view_filter, [_rare_words(index, one) for one in side]) for side in (here, there)
        )
        line, source = divmod(int((ours @ theirs.T).argmax()), len(there))
        yield _reference(here[line], there[source])


def by_fact(
    view_filter: ViewFilter, sources: Sequence[OutlineScene], later: Sequence[OutlineScene]
) -> Iterator[FoundLine]:
    """For each event or role first told in the `sources`, each later scene's closest line on the same people.

    "She kneaded the dough" shares no word with "hired her at the bakery", but follows from it.
    """
    index = SentenceIndex.of(view_filter)
    facts = _founding_facts(view_filter, sources)
    people = {fact.id: _people(view_filter, source) for fact, source in facts}
    everyone = set().union(*people.values())
    sentences = list(
        islice((one for one in index.in_scenes(later) if one.entities & everyone), _MAX_SENTENCES)
    )
    texts = [
        *(split_names(view_filter, fact.text)[1] for fact, _ in facts),
        *map(index.without_names, sentences),
    ]
    vectors = vectors_of(view_filter, texts)
    for (fact, source), cosines in zip(facts, vectors[: len(facts)] @ vectors[len(facts) :].T, strict=True):
        closest: dict[str, IndexedSentence] = {}
        for n in (-cosines).argsort():
            if (
                cosines[n] >= _LEAST_CONSEQUENCE + index.chance_margin
                and sentences[n].entities & people[fact.id]
            ):
                closest.setdefault(sentences[n].scene.id, sentences[n])
        reason = f"follows from: {sentence(fact.entity.name, fact.text)}"
        yield from (FoundLine(one, LineKind.REFERS_BACK, reason, True, source) for one in closest.values())


def _passages(view_filter: ViewFilter) -> tuple[list[Record], "NDArray[np.float32]"]:
    """All the story's, with their vectors."""
    scenes = [scene.id for scene in view_filter.outline.scenes]
    rows = view_filter.read("retcon/passages", scenes=scenes, shortest=_SHORTEST_PASSAGE)
    return rows, vectors_of(view_filter, [row["quote"] for row in rows])


def _reference(found: IndexedSentence, source: IndexedSentence) -> FoundLine:
    reason = f"refers back to {source.scene.position.label}"
    return FoundLine(found, LineKind.REFERS_BACK, reason, likely=True, source=source)


def _shared_nouns(
    view_filter: ViewFilter, sources: Sequence[OutlineScene], candidates: set[IndexedSentence]
) -> dict[tuple[IndexedSentence, IndexedSentence], float]:
    """By (candidate, source sentence), the worth of the rare nouns in both that nothing earlier has."""
    from kg.reading.parse import parse_scenes

    index = SentenceIndex.of(view_filter)
    # The import has cached these parses.
    parses = parse_scenes(
        [index.texts[one.id] for one in sources], cache_folder=cache_folder(view_filter.story)
    )
    nouns = dict.fromkeys(
        (source, term)
        for scene, parsed in zip(sources, parses, strict=True)
        for token in parsed.tokens
        if token.pos in ("NOUN", "PROPN", "NUM") and (source := index.at(scene.id, token.start))
        for term in terms(token.text)
    )
    bonuses: dict[tuple[IndexedSentence, IndexedSentence], float] = defaultdict(float)
    for source, term in nouns:
        found, rarity = index.by_term.get(term), index.rarity(term)
        is_new = found and found[0].scene.order >= sources[0].order and rarity >= _LEAST_RARITY
        if found and is_new and term in terms(index.without_names(source)):
            for one in filter(candidates.__contains__, found):
                bonuses[one, source] += _NOUN_WEIGHT * rarity
    return bonuses


def _rare_words(index: SentenceIndex, found: IndexedSentence) -> str:
    """Whole sentences would match by their "she said" alone."""
    said = words(index.without_names(found))
    return " ".join(word for word in said if any(index.rarity(term) >= _LEAST_RARITY for term in terms(word)))


def _founding_facts(
    view_filter: ViewFilter, sources: Sequence[OutlineScene]
) -> list[tuple[Fact, IndexedSentence]]:
    """The weightiest that are first told in these scenes, each with its sentence."""
    index, ids = SentenceIndex.of(view_filter), {scene.id for scene in sources}
    subjects = {entity for one in index.in_scenes(sources) for entity in one.entities}
    found = [
        (fact, source)
        for fact in facts_about(view_filter, sorted(subjects), ended=True)
        for cited in fact.evidence[:1]
        if fact.category in _FOUNDING and cited.position.scene in ids
        if (source := index.at(cited.position.scene, cited.start))
    ]
    return sorted(found, key=lambda pair: -pair[0].weight)[:_MAX_FACTS]


def _people(view_filter: ViewFilter, found: IndexedSentence) -> set[str]:
    entities = filter(None, map(view_filter.cast.entities.get, found.entities))
    return {entity.id for entity in entities if entity.type is EntityType.CHARACTER}
