"""What a phrase takes for granted: "Oren, the smith", "her brother Tam", "Captain Vale"."""

from collections.abc import Iterator

from kg.model.reading import MentionKind, Statement
from kg.model.vocabulary import Category
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.rules.ages import age_beside
from kg.reading.claims.rules.bonds import Said, bond_word, bonds
from kg.reading.claims.rules.looks import quality, whole_word
from kg.reading.claims.rules.nouns import PERSON_NOUNS, by_noun, details
from kg.reading.claims.wording import with_article
from kg.reading.claims.words import (
    KIN,
    PEOPLE,
    ROLES,
    SOLE_KIN,
    TITLES,
    words,
)
from kg.reading.tokens import Token

_NEARBY = 80  # tokens
_ENDEARMENTS = {f"is {word}" for word in words("poor little old young small big silly stupid lovely gentle")}


def in_passing(passage: Passage, token: Token) -> list[Finding]:
    """What the phrase that names or describes a character says of them."""
    mention = passage.mention(token)
    who = passage.character(token)
    if mention is None or who is None or (token.head is not token and passage.mention(token.head) is mention):
        return []
    # "The bearded man" is as likely to bring in someone new.
    is_anyone = mention.kind is not MentionKind.NAME and token.lower in PEOPLE
    is_told = not (is_anyone or passage.speech(token) or token.dep == "attr")
    statements = _epithets(passage, token, who) if is_told else []
    said: list[Said] = [(statement, None) for statement in statements]
    if mention.kind is MentionKind.NAME:
        if age := age_beside(passage, token):
            said.append((age, None))
        for noun in _nouns_beside(passage, token):
            said += by_noun(passage, noun, who)
    return [Finding(who, token, statement, other) for statement, other in said]


def _epithets(passage: Passage, noun: Token, who: str) -> list[Statement]:
    adjectives = (word for child in noun.children if child.dep == "amod" for word in conjuncts(child))
    beside = (word for word in adjectives if word.index < noun.index or passage.word(noun, 1) == ",")
    qualities = (quality(whole_word(passage, word)) for word in beside)
    lasting = [found for found in qualities if found and found.text not in _ENDEARMENTS]
    return [*details(passage, noun, who), *lasting]


def _nouns_beside(passage: Passage, name: Token) -> Iterator[Token]:
    beside = [child for child in name.children if child.dep == "appos"]
    if name.dep == "appos":
        beside.append(name.head)
    # "Her sister Mara" is plain from the order of the words, however it was parsed.
    before = passage.tokens[passage.first_token(name).index - 1]
    if before.index < name.index and before.lower in KIN and before.child("poss"):
        yield before
    for noun in beside:
        word = bond_word(passage, noun)
        is_person = noun.tag == "NN" and (word in PERSON_NOUNS or word.endswith("maid"))
        if is_person and passage.same_voice(noun, name) and _are_one(passage, name, noun):
            yield noun


def _are_one(passage: Passage, name: Token, noun: Token) -> bool:
    """The parser also takes lists, and the name of the one spoken to, for appositions."""
    first, second = sorted((noun, name), key=lambda token: token.index)
    rest = second.subtree()
    gap = passage.tokens[first.index + 1 : rest[0].index]
    if any(token.text != "," for token in gap) or first.child("conj") or second.child("conj", "cc"):
        return False
    if not gap:
        return second is name
    is_closed = rest[-1].pos == "PUNCT" or not passage.word(rest[-1], 1).isalpha()
    return is_closed and (
        passage.speech(name) is None
        or first.dep in ("nsubj", "nsubjpass", "pobj")
        or passage.word(first.head, -1) == "this"
    )


def titled(passage: Passage, token: Token) -> list[Finding]:
    """The calling in "Captain Oren", the first time that it is told."""
    title = TITLES.get(token.lower.rstrip("."))
    if title is None or not token.text.istitle() or token.index + 1 == len(passage.tokens):
        return []
    name = passage.tokens[token.index + 1]
    who = passage.character(name)
    if who is None or not passage.is_name(name) or not name.text.istitle() or passage.speech(token):
        return []
    statement = Statement(f"is {with_article(title)}", Category.ROLE)
    return [Finding(who, name, statement)] if passage.memory.is_new(who, statement) else []


def called(passage: Passage, noun: Token) -> list[Finding]:
    """What the narration keeps calling a character: "the elf", "her mother"."""
    mention = passage.mention(noun)
    if mention is None or mention.kind is not MentionKind.DESCRIPTION or passage.speech(noun):
        return []
    # "Could not be his wife" takes nothing for granted.
    if noun.dep in ("attr", "oprd", "appos") or passage.name(mention.entity, noun) is None:
        return []
    who = mention.entity
    # In "she saw his mother" there are two women.
    if any(
        word is not noun and word.dep == "nsubj" and passage.entity(word) == who for word in passage.run(noun)
    ):
        return []
    said: list[Said] = []
    if KIN.get(noun.lower) in SOLE_KIN and _is_named_nearby(passage, who, noun):
        said = bonds(passage, noun, who)
    elif noun.lower in ROLES and not noun.child("poss", "relcl") and _is_named_last(passage, who, noun):
        said = [(Statement(f"is {with_article(whole_word(passage, noun))}", Category.ROLE), None)]
    is_own_name = passage.name(who, noun) == f"the {noun.lower}"
    return [
        Finding(who, noun, *one) for one in said if not is_own_name and passage.memory.is_new(who, one[0])
    ]


def _is_named_last(passage: Passage, who: str, token: Token) -> bool:
    earlier = reversed(passage.tokens[max(0, token.index - _NEARBY) : token.index])
    named = (
        passage.character(word) for word in earlier if passage.is_name(word) and not passage.speech(word)
    )
    return next(filter(None, named), None) == who


def _is_named_nearby(passage: Passage, who: str, token: Token) -> bool:
    near = passage.tokens[max(0, token.index - _NEARBY) : token.index + _NEARBY]
    return any(passage.is_name(word) and passage.entity(word) == who for word in near)
