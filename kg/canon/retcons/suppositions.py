"""Find, by meaning, the sentences that show a trait or tell of an event that the author would change."""

import math
import re
from collections.abc import Iterator, Sequence

from kg.canon.base.terms import FUNCTION_TERMS, terms
from kg.canon.retcons.found_lines import FoundLine
from kg.canon.retcons.sentence_index import IndexedSentence, SentenceIndex, vectors_of
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Entity, Fact
from kg.model.retcon import LineKind
from kg.model.text import words
from kg.model.vocabulary import EntityType

# A sentence's score is its cosine with the matter, plus these: for being about the person, for having the
# matter's rarest word, and for having words like all of them. bench/retcons.py measures them.
_ABOUT_BONUS, _WORD_WEIGHT, _LIKE_WORDS_WEIGHT = 0.16, 0.08, 0.24
# If the supposition names nobody, every sentence has this in place of the first.
_NAMELESS_BONUS = 0.1
# And this, where it also describes a noun of the matter: "her dark eyes" for "has blue eyes".
_DESCRIBED_BONUS = 0.2
_MAX_PARSED = 200
# It loses this share of its distance from the best, and gains this by the log of its number of words: a
# short sentence's cosine is high more often by chance.
_BEHIND_WEIGHT, _LENGTH_WEIGHT = 0.32, 0.066
_MOST_WORDS_COUNTED = 40
_LEAST_SCORE = 0.55
# An event is placed only by a sentence that is this much better.
_SURE_MARGIN = 0.27
_BEST_FEW = 8
_MAX_EMBEDDED = 2_000
# The least cosine between a fact and a supposition that replaces it.
_SAME_MATTER = 0.6


def names_in(view_filter: ViewFilter, text: str) -> list[tuple[int, int, Entity]]:
    """(start, end, entity) for each name. A character's must have its capital, so "will" is not Will."""
    spans = [match.span() for match in re.finditer(r"[^\W_]+", text)]
    # Only a text with capitals after its first word shows that the author uses them.
    has_capitals = any(text[start].isupper() and text[start:end] != "I" for start, end in spans[1:])
    found = []
    for name in view_filter.cast.names_in(text) if len(spans) == len(words(text)) else ():
        start, end = spans[name.start][0], spans[name.end - 1][1]
        entity = max(view_filter.cast.matching(name.name), key=lambda one: one.mentions)
        if not (has_capitals and entity.type is EntityType.CHARACTER and text[start:end].islower()):
            found.append((start, end, entity))
    return found


def split_names(view_filter: ViewFilter, text: str) -> tuple[list[Entity], str]:
    """Whom a supposition is about, and the rest of it: Mara, and "has a limp"."""
    names = names_in(view_filter, text)
    people = [name for name in names if name[2].type is EntityType.CHARACTER]
    for start, end, _ in reversed(people):
        text = text[:start] + re.sub(r"^['’]s\b", "", text[end:])
    # In "I make Mara taller", the author and her verb say nothing of the story.
    matter = re.sub(r"(?i)^(?:\w+ )?(?:I|we)\b.*?(?:  |$)", "", text) if people else text
    return [entity for _, _, entity in people or names], " ".join((matter.strip() or text).split())


def facts_on(view_filter: ViewFilter, entities: Sequence[Entity], matter: str) -> list[Fact]:
    """The facts of the first entity that are about the same matter, and name nobody but the others."""
    others = {entity.id for entity in entities[1:]}
    facts = facts_about(view_filter, [entity.id for entity in entities[:1]], ended=True)
    facts = [fact for fact in facts if not others or not fact.other or fact.other.id in others]
    vectors = vectors_of(view_filter, [matter, *(split_names(view_filter, fact.text)[1] for fact in facts)])
    wanted = set(terms(matter))
    return [
        fact
        for fact, vector in zip(facts, vectors[1:], strict=True)
        # "Eye colour" is the name of an attribute.
        if vector @ vectors[0] >= _SAME_MATTER
        or (fact.attribute and wanted.issuperset(terms(fact.attribute)))
    ]


def sentences_showing(
    view_filter: ViewFilter, entities: Sequence[Entity], matter: str, reason: str
) -> list[FoundLine]:
    """The best first. `matter` leaves out whom it is about: "has a burn scar". Each is only likely."""
    margins = _margins(view_filter, entities, matter)
    # In a long story the best few are listed at a lower score.
    floor = -SentenceIndex.of(view_filter).chance_margin / 2
    ranked = sorted(margins, key=lambda one: -margins[one])
    found = [one for n, one in enumerate(ranked) if margins[one] >= (floor if n < _BEST_FEW else 0)]
    return [FoundLine(sentence, LineKind.SHOWS, reason, likely=True) for sentence in found]


def sentence_of_event(view_filter: ViewFilter, event: str) -> IndexedSentence | None:
    margins = _margins(view_filter, *split_names(view_filter, event))
    best = max(margins, key=lambda one: margins[one], default=None)
    return best if best and margins[best] >= _SURE_MARGIN else None


def _margins(
    view_filter: ViewFilter, entities: Sequence[Entity], matter: str
) -> dict[IndexedSentence, float]:
    """How far each sentence's score is above the least. In a long story, only some are scored."""
    index = SentenceIndex.of(view_filter)
    own = {one for entity in entities for one in index.by_entity.get(entity.id, ())}
    bonus = dict.fromkeys(index.sentences, 0.0 if entities else _NAMELESS_BONUS) | dict.fromkeys(
        own, _ABOUT_BONUS
    )
    for sentence, score in _word_scores(view_filter, matter).items():
        bonus[sentence] += score
    with_terms = dict.fromkeys(
        one for term in terms(matter) for one in index.by_term.get(term, ()) if one in own
    )
    for sentence in _describing(sorted(with_terms, key=lambda one: -bonus[one])[:_MAX_PARSED], matter):
        bonus[sentence] += _DESCRIBED_BONUS
    shortlist = sorted(bonus, key=lambda one: -bonus[one])[:_MAX_EMBEDDED]
    vectors = vectors_of(view_filter, [matter, *map(index.without_names, shortlist)])
    cosines = (vectors[1:] @ vectors[0]).tolist()
    scores = {one: bonus[one] + cosine for one, cosine in zip(shortlist, cosines, strict=True)}
    best, least = max(scores.values(), default=0.0), _LEAST_SCORE + index.chance_margin
    return {
        one: score
        - _BEHIND_WEIGHT * (best - score)
        + _LENGTH_WEIGHT * math.log1p(min(len(one.text.split()), _MOST_WORDS_COUNTED))
        - least
        for one, score in scores.items()
    }


def _word_scores(view_filter: ViewFilter, matter: str) -> dict[IndexedSentence, float]:
    """For having the matter's words, or words like them: "lame" for "limp". Rare ones count for more."""
    # Imported late, so that a retcon which needs no model does not wait for one.
    from kg.canon.views.like_terms import like_terms

    index = SentenceIndex.of(view_filter)
    wanted = {term: word for word in words(matter) for term in terms(word) if term not in FUNCTION_TERMS}
    scores = {
        sentence: _WORD_WEIGHT * index.rarity(term) ** 2
        for term in sorted(wanted, key=index.rarity)
        for sentence in index.by_term.get(term, ())
    }
    for word in wanted.values():
        alike = like_terms(view_filter, index.texts.values(), word)
        by_worth = sorted((likeness * index.rarity(term), term) for term, likeness in alike)
        best = {sentence: worth for worth, term in by_worth for sentence in index.by_term.get(term, ())}
        for sentence, worth in best.items():
            scores[sentence] = scores.get(sentence, 0.0) + _LIKE_WORDS_WEIGHT * worth / len(wanted)
    return scores


def _describing(sentences: Sequence[IndexedSentence], matter: str) -> Iterator[IndexedSentence]:
    """Those in which an adjective describes one of the matter's words."""
    from kg.reading.parse import parse_scenes

    wanted = set(words(matter))
    for sentence, parsed in zip(sentences, parse_scenes([one.text for one in sentences]), strict=True):
        nouns = (token for token in parsed.tokens if token.pos == "NOUN" and token.lower in wanted)
        if any(noun.child("amod") or (noun.dep == "nsubj" and noun.head.child("acomp")) for noun in nouns):
            yield sentence
