"""Resolve "it" to an item and "they" to a faction, only where nothing else could be meant."""

from kg.model.reading import Mention, MentionKind
from kg.model.vocabulary import EntityType
from kg.reading.book import Book
from kg.reading.discourse.phrases import People
from kg.reading.tokens import Token

_PRONOUNS = dict.fromkeys(("it", "its"), EntityType.ITEM) | dict.fromkeys(
    ("they", "them", "their"), EntityType.FACTION
)
_REACH = 30
_CORE = ("nsubj", "nsubjpass", "dobj", "attr")
# "It seemed", "it rained": verbs whose "it" is seldom a thing.
_IMPERSONAL = frozenset(
    "seem appear happen occur take rain snow matter mean turn get grow feel make do".split()
)


def resolve_things(book: Book, people: People) -> None:
    scene = people.scene
    for token in scene.parsed.tokens:
        wanted = _PRONOUNS.get(token.lower)
        if wanted is None or token.index in scene.mention_at or (token.lower == "it" and _is_empty(token)):
            continue
        antecedent = _antecedent(people, token, plural=wanted is EntityType.FACTION)
        mention = scene.mention_at.get(antecedent.index) if antecedent else None
        if mention and book.entities[mention.entity].type is wanted:
            found = Mention(mention.entity, token.start, token.end, MentionKind.PRONOUN)
            scene.add_mention(found, token.index, token.index)


def _is_empty(it: Token) -> bool:
    verb = it.head
    if it.dep == "dobj":
        return verb.lemma in ("do", "mean", "make", "know", "believe", "say", "doubt")
    extraposed = verb.lemma == "be" and verb.child("ccomp", "xcomp", "advcl", "attr") is not None
    return it.dep.startswith("nsubj") and (verb.lemma in _IMPERSONAL or extraposed)


def _antecedent(people: People, pronoun: Token, *, plural: bool) -> Token | None:
    """The nearest subject or object that fits, in the same paragraph and the same voice."""
    scene = people.scene
    layer = scene.speech_at.get(pronoun.index)
    for token in reversed(scene.parsed.tokens[max(0, pronoun.index - _REACH) : pronoun.index]):
        if (
            token.sentence.paragraph != pronoun.sentence.paragraph
            or scene.speech_at.get(token.index) != layer
        ):
            break
        if _PRONOUNS.get(token.lower) is _PRONOUNS[pronoun.lower]:
            return token
        if token.pos not in ("NOUN", "PROPN") or (token.head is pronoun.head and pronoun.dep == "dobj"):
            continue
        if plural and (
            token.tag in ("NNS", "NNPS") or token.dep == "conj" or token.index in scene.mention_at
        ):
            return token
        if not plural and token.dep in _CORE and token.tag != "NNS" and token.index not in people.at:
            return token
    return None
