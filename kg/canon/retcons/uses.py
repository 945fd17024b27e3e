"""Find the sentences that use a person or a thing."""

import re
from collections.abc import Iterable, Iterator

from kg.canon.base.terms import stem, terms
from kg.canon.retcons.found_lines import FoundLine
from kg.canon.retcons.sentence_index import IndexedSentence, SentenceIndex
from kg.model.bible import Entity
from kg.model.names import TITLES
from kg.model.retcon import LineKind
from kg.model.text import words
from kg.model.vocabulary import EntityType

# A noun phrase's head is its last word before any of these.
_AFTER_HEAD = re.compile(r" (?:of|from|in|on|with|to|for|that|which|who) ", re.IGNORECASE)


def entity_uses(
    index: SentenceIndex, entity: Entity, *, mentions_may_stand: bool = False
) -> Iterator[FoundLine]:
    """Each sentence that it speaks, or in which a name, a pronoun or a description means it."""
    is_person = entity.type is EntityType.CHARACTER
    speaks, acts, mentions = f"{entity.name} speaks", f"uses {entity.name}", f"mentions {entity.name}"
    for sentence in index.by_entity.get(entity.id, ()):
        is_there = not is_person or (sentence.scene.id, entity.id) in index.present
        if entity.id in sentence.speakers:
            yield FoundLine(sentence, LineKind.SPEAKS, speaks)
        elif is_there and not sentence.speakers:
            yield FoundLine(sentence, LineKind.APPEARS, f"{entity.name} appears" if is_person else acts)
        else:
            yield FoundLine(sentence, LineKind.MENTIONS, mentions, likely=mentions_may_stand)
    for sentence in _with_unlinked_name(index, entity) if is_person else ():
        yield FoundLine(sentence, LineKind.MENTIONS, mentions, likely=True)
    for title in index.own_titles.get(entity.id, ()) if is_person else ():
        used_alone = re.compile(rf"\b(?:the|my|your|his|her|our|their) {title}\b", re.IGNORECASE)
        for sentence in _without(index, entity, index.by_term.get(stem(title), ())):
            ends = {found.end() for found in used_alone.finditer(sentence.text)}
            if ends.difference(end for _, end, _ in sentence.mentions):
                yield FoundLine(sentence, LineKind.MENTIONS, f"“{title}” may be {entity.name}", likely=True)


def _with_unlinked_name(index: SentenceIndex, entity: Entity) -> Iterator[IndexedSentence]:
    """A name that the reader gave to nobody, or a full name inside another's, as in "Mrs. Tom Pike"."""
    for name in (entity.name, *entity.aliases):
        is_full = sum(word not in TITLES for word in words(name)) > 1
        whole_word = re.compile(rf"\b{re.escape(name)}\b")
        # Those with its rarest word. A name such as "Will" has only words that are not indexed.
        possible = min(
            (index.by_term.get(term, []) for term in terms(name)), key=len, default=index.sentences
        )
        for sentence in _without(index, entity, [one for one in possible if name in one.text]):
            starts = [found.start() for found in whole_word.finditer(sentence.text)]
            # A word that opens a sentence has a capital whether or not it is a name.
            free = (at for at in starts if at > 1 and not any(a <= at < b for a, b, _ in sentence.mentions))
            if starts and (is_full or any(free)):
                yield sentence


def _without(
    index: SentenceIndex, entity: Entity, sentences: Iterable[IndexedSentence]
) -> list[IndexedSentence]:
    """The sentences that neither mention the entity nor are spoken by it."""
    linked = set(index.by_entity.get(entity.id, ()))
    return [sentence for sentence in sentences if sentence not in linked]


def head_noun(phrase: str) -> str:
    """ "clock" for "the racing clock", and "medal" for "the medal of Saint Nicholas"."""
    return next(reversed(words(_AFTER_HEAD.split(phrase)[0])), "")


def noun_uses(index: SentenceIndex, phrase: str) -> Iterator[FoundLine]:
    """Each sentence with the phrase's head noun, for a thing that the reader has not followed everywhere.

    For "the brass key", "the key" is a likely use. "The house key" and the verb "to key" are none.
    """
    from kg.reading.parse import parse_scenes

    head, wanted = head_noun(phrase), set(terms(phrase))
    candidates = index.by_term.get(stem(head), [])
    overlaps = [wanted.intersection(terms(sentence.text)) for sentence in candidates]
    fullest = max(map(len, overlaps), default=0)
    # The words of the sentences that describe it most fully may all be its own modifiers.
    own_terms = wanted.union(
        *(terms(one.text) for one, shared in zip(candidates, overlaps, strict=True) if len(shared) == fullest)
    )
    parses = parse_scenes([sentence.text for sentence in candidates])
    for sentence, shared, parsed in zip(candidates, overlaps, parses, strict=True):
        nouns = (
            token
            for token in parsed.tokens
            if words(token.text) in ([head], [head.removesuffix("s")]) and token.pos != "VERB"
        )
        if shared == wanted and len(wanted) > 1:
            is_use = True
        else:
            compounds = ([one.lower for one in noun.children if one.dep == "compound"] for noun in nouns)
            is_use = any(own_terms.issuperset(terms(" ".join(modifiers))) for modifiers in compounds)
        if is_use:
            kind = LineKind.MENTIONS if sentence.speakers else LineKind.APPEARS
            reason = f"{'mentions' if sentence.speakers else 'uses'} {phrase}"
            yield FoundLine(sentence, kind, reason, likely=shared != wanted)
