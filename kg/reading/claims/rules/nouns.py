"""What it says of someone or something to be called by a noun: "a tall girl of nineteen"."""

import re
from collections.abc import Iterator

from kg.model.reading import Statement
from kg.model.vocabulary import Category, EntityType
from kg.reading.cast.lexicon import PLACE_NOUNS
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.rules.ages import age_around, measure_after
from kg.reading.claims.rules.bonds import Said, bond_word, bonds, owner_of
from kg.reading.claims.rules.looks import feature, part_in, quality, whole_word
from kg.reading.claims.wording import phrase, with_article
from kg.reading.claims.words import ALLIES, DEGREES, ENEMIES, KIN, MOODS, PEOPLE, ROLES, words
from kg.reading.discourse.words import PERSON_NOUNS as ANYONE
from kg.reading.discourse.words import PLAIN_NOUNS
from kg.reading.tokens import Token

_BOND_NOUNS = frozenset([*KIN, *ALLIES, *ENEMIES])
PERSON_NOUNS = ROLES | PEOPLE | _BOND_NOUNS
_PASSING_NOUNS = words("""
    bit little lot mess sight moment one thing matter way kind sort case time fool idiot cause subject
    object picture image rest deal trifle match reason point problem part question answer step distance mile
    target failure danger terror horror disaster blur wonder error number victim guest visitor speaker witness
    newcomer stranger factor
""")
# A calling "of" one of these is a figure of speech: "the servant of circumstances".
_ABSTRACTIONS = words("""
    circumstance fate fortune destiny chance habit passion love evil misfortune misery ruin woe happiness
    idea fashion duty
""")
_DEITIES = words("god goddess")
_SOULS = words("soul spirit sort type bastard devil mixture")
_WHAT_IS_WORN = re.compile(r",? in (a|an|the) .*\b(dress|gown|coat|suit|frock|hat|cloak)\b.*")
_PORTRAYED = words("face features countenance complexion figure eyes hair nose chin mouth voice beard")
_FLEETING_LOOK = re.compile(r"\b(red|pale|white|flushed|moist|stained|tired|happy|sad|angry|\w+ing)\b")
_PLACE_KINDS = PLACE_NOUNS | words("home seat capital apartment residence place building spot settlement")


def by_noun(passage: Passage, noun: Token, who: str) -> list[Said]:
    """What being this noun says of `who`."""
    kind = passage.entities[who].type
    is_person = kind is EntityType.CHARACTER
    if is_person and (ties := bonds(passage, noun, who)):
        return ties
    if passage.is_name(noun) and passage.entity(noun) == who and noun.lower not in ROLES:
        return []
    word = bond_word(passage, noun)
    if word in ("kind", "sort", "one") and (real := owner_of(noun)):
        word = bond_word(passage, real)
    if is_person and (look := quality(whole_word(passage, noun))) and look.attribute:
        return [(look, None)]
    if not _fits(kind, noun, word) or not _says_what_it_is(passage, noun, word):
        return []
    said: list[Said] = [(statement, None) for statement in details(passage, noun, who)] if is_person else []
    text = phrase(passage, noun, who, without=("conj", "cc", "appos"))
    if text is None and word in PEOPLE and any(quality(whole_word(passage, c)) for c in noun.children):
        # "A stout woman of about his own age" is still a stout woman.
        text = phrase(passage, noun, who, without=("conj", "cc", "appos", "prep", "relcl", "acl"))
    # "A man named Oren" says nothing of Oren, and "a man of more..." breaks off.
    if text and (text.split()[-1] in DEGREES or _names(passage, noun, who)):
        text = None
    if text and word in PEOPLE:
        text = _WHAT_IS_WORN.sub("", text)
    if text and text.lower() == word:
        text = None if word in ("head", "master", "mistress") else with_article(word)
    is_bare = word in PERSON_NOUNS and word not in ROLES and len((text or "").split()) < 3
    if (
        text is None
        or is_bare
        or (DEGREES - {"half"} if word in ROLES else DEGREES).intersection(text.split()[:3])
    ):
        return said
    other = passage.entity(owner_of(noun))
    return [(Statement(f"is {text}", _category(kind, word)), other if other != who else None), *said]


def _names(passage: Passage, noun: Token, who: str) -> bool:
    clauses = (child for child in noun.children if child.lower in ("named", "called"))
    return any(passage.entity(word) == who for clause in clauses for word in clause.subtree())


def _fits(kind: EntityType, noun: Token, word: str) -> bool:
    """A woman who "was a waterfall" and a lane that "was a sea of mud" are figures of speech."""
    if kind is EntityType.CHARACTER:
        return _is_person_noun(noun, word)
    if kind is EntityType.FACTION and word in PEOPLE:
        return noun.tag == "NNS"
    return kind is not EntityType.LOCATION or (word in _PLACE_KINDS and noun.tag != "NNS")


def _category(kind: EntityType, word: str) -> Category:
    if kind is not EntityType.CHARACTER:
        return Category.RULE if kind is EntityType.LORE else Category.OTHER
    return (
        Category.ROLE
        if word in ROLES
        else Category.KINSHIP
        if word in KIN and word not in PEOPLE
        else Category.TRAIT
    )


def _says_what_it_is(passage: Passage, noun: Token, word: str) -> bool:
    article = noun.child("det")
    is_one_of_many = article is not None and article.lower in ("a", "an")
    names_someone = passage.is_name(noun) and passage.character(noun) and not is_one_of_many
    if word in _PASSING_NOUNS or (names_someone and (word not in ROLES or noun.child("compound"))):
        return False
    is_figure = (owner := owner_of(noun)) is not None and owner.lemma in _ABSTRACTIONS
    if (is_figure and word not in PEOPLE | _DEITIES) or passage.word(noun, -1) == "deal":
        return False
    # A bond with a known person that `bonds` refused is a misreading.
    if (
        word in _BOND_NOUNS
        and (owner := owner_of(noun))
        and (passage.character(owner) or owner.pos == "PRON")
    ):
        return False
    if noun.subtree()[0].lower in ("only", "all") or (
        word in PEOPLE and any(child.lower in MOODS for child in noun.children)
    ):
        return False
    # "You're a fool, dad"
    if word in KIN and KIN[word] != word and owner_of(noun) is None:
        return False
    if word in PEOPLE and article and article.lower == "the":
        is_post = noun.dep != "attr" and any(
            child.tag in ("VBN", "NN") for child in noun.children if child.index < noun.index
        )
        return is_post or any(token.tag in ("JJS", "RBS") for token in noun.subtree())
    return bool(article or noun.child("poss") or word in ROLES or noun.tag == "NNS" or noun.lower == "one")


def is_for_a_person(passage: Passage, noun: Token) -> bool:
    word = bond_word(passage, noun)
    is_kin = any(part in KIN for part in word.split("-"))
    return is_kin or word in PERSON_NOUNS or (noun.tag == "NN" and _is_person_noun(noun, word))


def _is_person_noun(noun: Token, word: str) -> bool:
    if (
        word in PERSON_NOUNS
        or (word in ANYONE and word not in PLAIN_NOUNS)
        or noun.text.istitle()
        or word.endswith("maid")
    ):
        return True
    # "A chemist", "a determined talker"; but "the speaker" is so only for the moment.
    article = noun.child("det")
    is_agent = word.endswith(("ist", "ian", "man")) or (
        word.endswith(("er", "or")) and bool(noun.child("amod"))
    )
    is_agent = is_agent or (word in _SOULS and noun.child("amod") is not None)
    is_trade = noun.dep == "appos" and word.endswith(("er", "or", "ist", "man")) and noun.child("compound")
    return bool(is_trade) or (is_agent and article is not None and article.lower != "the")


def details(passage: Passage, noun: Token, who: str) -> Iterator[Statement]:
    """The looks and age in "a tall girl of nineteen with red hair"."""
    if noun.lower in PEOPLE and (age := age_around(passage, noun)):
        yield age
    for child in noun.children:
        if child.dep == "amod":
            for word in conjuncts(child):
                # "Short of breath" is no height.
                statement = None if passage.word(word, 1) == "of" else quality(whole_word(passage, word))
                if statement and statement.attribute:
                    yield statement
        elif child.lower in ("of", "aged") and noun.pos != "AUX" and (age := measure_after(passage, child)):
            yield age
        elif child.lower == "with" and (first := child.child("pobj")):
            for part in conjuncts(first):
                yield from feature(passage, part_in(part), who) or _as_written(passage, noun, part, who)


def _as_written(passage: Passage, person: Token, part: Token, who: str) -> list[Statement]:
    """In "a tall woman, with strongly marked features" any adjective is part of the portrait."""
    is_portrait = (
        (person.lower in PEOPLE or person.child("attr"))
        and part.lower in _PORTRAYED
        and part.child("amod")
        and not part.child("poss")
    )
    text = phrase(passage, part, who, without=("conj", "cc", "relcl", "acl", "prep")) if is_portrait else None
    if text is None or text.startswith(("the ", "no ")) or _FLEETING_LOOK.search(text):
        return []
    is_bare = part.tag == "NN" and part.lower != "hair" and not part.child("det")
    return [Statement(f"has {with_article(text) if is_bare else text}", Category.LOOKS)]
