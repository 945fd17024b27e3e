"""What someone or something is: by a verb ("Oren was a smith") or in passing ("Oren, the smith")."""

from collections.abc import Iterator
from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Category, EntityType
from kg.reading.cast.lexicon import PLACE_NOUNS
from kg.reading.claims.bonds import bond, bond_word, owner_of
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding, holding
from kg.reading.claims.looks import age_after, feature, measure_after, quality, whole_word
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.wording import is_former, phrase, with_article
from kg.reading.claims.words import ALLIES, ENEMIES, KIN, PEOPLE, ROLES, words
from kg.reading.tokens import Token

Said = tuple[Statement, str | None]

_BOND_NOUNS = frozenset([*KIN, *ALLIES, *ENEMIES])
PERSON_NOUNS = ROLES | PEOPLE | _BOND_NOUNS
_CATEGORIES = {EntityType.LORE: Category.RULE}
_PASSING_NOUNS = words("""
    bit little lot mess sight moment one thing matter way kind sort case time fool idiot cause subject
    object picture image rest deal trifle match reason point problem part question answer step distance mile
    target failure danger terror horror disaster blur wonder error number
""")
_USUALLY = words("always naturally usually habitually notoriously")
_MOODS = words("""
    happy unhappy miserable angry furious glad sorry sad changed different new lucky dead free ready right
    wrong able sure welcome mere marked
""")
_PLACE_KINDS = PLACE_NOUNS | words("home seat capital apartment residence place building")
_DEGREES = words("too as so more less enough how almost half that")
_LASTING_ATTITUDES = {
    "afraid of": Category.TRAIT,
    "fond of": Category.TRAIT,
    "allergic to": Category.TRAIT,
    "famous for": Category.TRAIT,
    "good at": Category.ABILITY,
    "skilled in": Category.ABILITY,
    "skilled at": Category.ABILITY,
    "fluent in": Category.ABILITY,
    "immune to": Category.ABILITY,
    "loyal to": Category.RELATIONSHIP,
    "devoted to": Category.RELATIONSHIP,
    "jealous of": Category.RELATIONSHIP,
    "engaged to": Category.RELATIONSHIP,
    "betrothed to": Category.RELATIONSHIP,
    "related to": Category.KINSHIP,
}


def described(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.passive and clause.happens and passage.word(clause.verb, 1) == "-":
        # The parser takes "was left-handed" for a passive.
        compound = quality(f"{clause.verb.lower}-{passage.word(clause.verb, 2)}")
        return [Finding(clause.who, clause.subject, compound)] if compound else []
    if clause.lemma not in ("be", "become") or clause.modal or clause.ongoing:
        return []
    if clause.verb.dep == "advcl" and is_former(clause):
        return []
    is_person = passage.entities[clause.who].type is EntityType.CHARACTER
    said: list[Said] = []
    if is_person and (measure := measure_after(passage, clause.verb)):
        return (
            [] if is_former(clause) or _is_dated(clause) else [Finding(clause.who, clause.subject, measure)]
        )
    for first in clause.verb.children:
        if first.dep not in ("attr", "acomp") or first.index < clause.verb.index:
            continue
        for word in conjuncts(first):
            if clause.negated and word is not first:
                break
            if word.lower == "one" and is_person:
                said += _one_of(passage, word, clause.who)
            elif word.pos in ("NOUN", "PROPN"):
                said += by_noun(passage, word, clause.who)
            elif is_person:
                said += _by_adjective(passage, word, clause)
    if clause.negated:
        said = said[:1]
    found = [
        Finding(clause.who, clause.subject, _inflect(statement, clause), other) for statement, other in said
    ]
    if not is_person:
        return found
    beside = [] if clause.negated or is_former(clause) else details(passage, clause.verb, clause.who)
    return (found or _by_preposition(passage, clause)) + [
        Finding(clause.who, clause.subject, s) for s in beside
    ]


def _one_of(passage: Passage, word: Token, who: str) -> list[Said]:
    if tie := bond(passage, word, who):
        return [tie]
    group = owner_of(word)
    text = phrase(passage, word, who, without=("conj", "cc"))
    is_people = group is not None and is_person_noun(group, bond_word(passage, group))
    return [(Statement(f"is {text}", Category.ROLE), None)] if text and is_people else []


def _is_dated(clause: Clause) -> bool:
    return clause.verb.dep == "advcl" or clause.verb.child("advcl") is not None


def _inflect(statement: Statement, clause: Clause) -> Statement:
    former = is_former(clause) and clause.lemma == "be"
    if not statement.text.startswith("is "):
        return statement
    verb = (("is", "are"), ("was", "were"))[former][clause.plural]
    text = f"{verb}{' not' * clause.negated}{statement.text.removeprefix('is')}"
    return replace(statement, text=text, negated=clause.negated, former=former)


def _by_adjective(passage: Passage, word: Token, clause: Clause) -> list[Said]:
    if any(child.lower in _DEGREES or child.dep == "neg" for child in word.children):
        return []
    after = passage.word(word, 1)
    if category := _LASTING_ATTITUDES.get(f"{word.lower} {after}"):
        noun = passage.tokens[word.index + 1].child("pobj")
        text = noun and phrase(passage, noun, clause.who)
        return (
            [(Statement(f"is {word.lower} {after} {text}", category), passage.entity(noun))] if text else []
        )
    # "Was proud of her", "was wise to leave" and "was pretty sure" describe nobody.
    if word.child("prep", "xcomp", "ccomp") or after in ("of", "to", "with", "that", "about", "enough", "-"):
        return []
    statement = quality(whole_word(passage, word))
    is_usual = bool(_USUALLY & (clause.adverbs | {child.lower for child in word.children}))
    if statement is None and is_usual and word.tag == "JJ" and word.lower not in _MOODS:
        statement = Statement(f"is {whole_word(passage, word)}", Category.TRAIT)
    return [(statement, None)] if statement and not is_former(clause) else []


def _by_preposition(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.verb.child("attr", "acomp"):
        return []
    if passage.entity(clause.noun_after("from"), EntityType.LOCATION):
        return holding(passage, clause, Category.ORIGIN)
    noun = clause.noun_after("in")
    if noun and noun.lower == "love" and passage.word(noun, 1) == "with":
        return [found for found in holding(passage, clause, Category.RELATIONSHIP) if found.other]
    noun = clause.noun_after("of")
    return holding(passage, clause, Category.LOOKS) if noun and noun.lower in ("height", "build") else []


def by_noun(passage: Passage, noun: Token, who: str) -> list[Said]:
    """What being this noun says of `who`."""
    kind = passage.entities[who].type
    is_person = kind is EntityType.CHARACTER
    if is_person and (tie := bond(passage, noun, who)):
        return [tie]
    if passage.is_name(noun) and passage.entity(noun) == who and noun.lower not in ROLES:
        return []
    word = bond_word(passage, noun)
    if word in ("kind", "sort") and (real := owner_of(noun)):
        word = real.lower
    fits = (
        is_person_noun(noun, word) if is_person else kind is not EntityType.LOCATION or word in _PLACE_KINDS
    )
    if not fits or not _says_what_it_is(passage, noun, word):
        return []
    said: list[Said] = [(statement, None) for statement in details(passage, noun, who)] if is_person else []
    text = phrase(passage, noun, who, without=("conj", "cc", "appos"))
    if text == word and word in ROLES:
        text = with_article(word)
    is_bare = word in PERSON_NOUNS and word not in ROLES and len((text or "").split()) < 3
    if text and not is_bare and not any(child.lower in _DEGREES for child in noun.subtree()):
        category = Category.ROLE if word in ROLES else Category.KINSHIP if word in KIN else Category.TRAIT
        other = passage.entity(owner_of(noun))
        statement = Statement(f"is {text}", category if is_person else _CATEGORIES.get(kind, Category.OTHER))
        said.insert(0, (statement, other if other != who else None))
    return said


def _says_what_it_is(passage: Passage, noun: Token, word: str) -> bool:
    article = noun.child("det")
    is_one_of_many = article is not None and article.lower in ("a", "an")
    names_someone = passage.is_name(noun) and passage.character(noun) and not is_one_of_many
    if word in _PASSING_NOUNS or (names_someone and (word not in ROLES or noun.child("compound"))):
        return False
    # A bond with a known person that `bond` refused is a misreading.
    if (
        word in _BOND_NOUNS
        and (owner := owner_of(noun))
        and (passage.character(owner) or owner.pos == "PRON")
    ):
        return False
    if word in PEOPLE and any(child.lower in _MOODS for child in noun.children):
        return False
    if word in PEOPLE and article and article.lower == "the":
        return any(token.tag in ("JJS", "RBS") for token in noun.subtree())
    return bool(article or noun.child("poss") or word in ROLES or noun.tag == "NNS")


def is_person_noun(noun: Token, word: str) -> bool:
    if word in PERSON_NOUNS or noun.text.istitle():
        return True
    # "A chemist", "a determined talker"; but "the speaker" is so only for the moment.
    article = noun.child("det")
    is_agent = word.endswith(("ist", "ian", "man")) or (
        word.endswith(("er", "or")) and bool(noun.child("amod"))
    )
    return is_agent and article is not None and article.lower != "the"


def details(passage: Passage, noun: Token, who: str) -> Iterator[Statement]:
    """The looks and age in "a tall girl of nineteen with red hair"."""
    for child in noun.children:
        if child.dep == "amod":
            for word in conjuncts(child):
                if (statement := quality(whole_word(passage, word))) and statement.attribute:
                    yield statement
        elif child.lower in ("of", "aged") and noun.pos != "AUX" and (age := age_after(passage, child)):
            yield age
        elif child.lower == "with" and (first := child.child("pobj")):
            for part in conjuncts(first):
                yield from feature(passage, part, who)
