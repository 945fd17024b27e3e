"""What someone or something is: by a verb ("Oren was a smith") or in passing ("Oren, the smith")."""

from collections.abc import Iterator
from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.bonds import bond, bond_word, owner_of
from kg.reading.claims.clauses import Clause, Time, subject_of
from kg.reading.claims.finding import Finding, holding
from kg.reading.claims.looks import age_after, feature, is_feature, quality, whole_word
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.wording import is_former, phrase, with_article
from kg.reading.claims.words import ALLIES, ENEMIES, KIN, PEOPLE, ROLES, TITLES, words
from kg.reading.tokens import Token

_Said = tuple[Statement, str | None]

_PERSON_NOUNS = ROLES | PEOPLE | set(KIN) | set(ALLIES) | set(ENEMIES)
_PASSING_NOUNS = words("""
    bit little lot mess sight moment one thing matter way kind sort case time fool idiot cause subject object
    picture image rest deal trifle match reason point problem part question answer step distance mile target
""")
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
    if clause.lemma not in ("be", "become") or clause.modal or clause.ongoing:
        return []
    is_person = passage.entities[clause.who].type is EntityType.CHARACTER
    said: list[_Said] = []
    if is_person and (age := age_after(passage, clause.verb)):
        return [] if is_former(clause) or _is_dated(clause) else [Finding(clause.who, clause.subject, age)]
    for first in clause.verb.children:
        if first.dep not in ("attr", "acomp") or first.index < clause.verb.index:
            continue
        for word in conjuncts(first):
            if clause.negated and word is not first:
                break
            if word.pos in ("NOUN", "PROPN") or word.lower == "one":
                said += _by_noun(passage, word, clause.who)
            elif is_person:
                said += _by_adjective(passage, word, clause)
    if clause.negated:
        said = said[:1]
    found = [
        Finding(clause.who, clause.subject, _inflect(statement, clause), other) for statement, other in said
    ]
    return found or (_by_preposition(passage, clause) if is_person else [])


def _is_dated(clause: Clause) -> bool:
    return clause.verb.dep == "advcl" or clause.verb.child("advcl") is not None


def _inflect(statement: Statement, clause: Clause) -> Statement:
    former = is_former(clause) and clause.lemma == "be"
    if not statement.text.startswith("is "):
        return statement
    verb = (("is", "are"), ("was", "were"))[former][clause.plural]
    text = f"{verb}{' not' * clause.negated}{statement.text.removeprefix('is')}"
    return replace(statement, text=text, negated=clause.negated, former=former)


def _by_adjective(passage: Passage, word: Token, clause: Clause) -> list[_Said]:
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
    return [(statement, None)] if statement and clause.time is not Time.BEFORE else []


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


def _by_noun(passage: Passage, noun: Token, who: str) -> list[_Said]:
    """What being this noun says of `who`."""
    is_person = passage.entities[who].type is EntityType.CHARACTER
    if is_person and (tie := bond(passage, noun, who)):
        return [tie]
    word = bond_word(passage, noun)
    if word in _PASSING_NOUNS or (passage.is_name(noun) and passage.character(noun) and word not in ROLES):
        return []
    if not (noun.child("det", "poss") or word in ROLES) or (is_person and not _is_person_noun(noun, word)):
        return []
    said: list[_Said] = [(statement, None) for statement in _details(passage, noun, who)] if is_person else []
    text = phrase(passage, _without_conjuncts(noun), who)
    is_bare = word in PEOPLE and not noun.child("amod", "prep", "relcl", "compound", "acl")
    if text and not is_bare and not any(child.lower in _DEGREES for child in noun.subtree()):
        category = Category.ROLE if word in ROLES else Category.TRAIT if is_person else Category.OTHER
        other = passage.entity(owner_of(noun))
        said.insert(0, (Statement(f"is {text}", category), other if other != who else None))
    return said


def _is_person_noun(noun: Token, word: str) -> bool:
    return word in _PERSON_NOUNS or word.endswith(("ist", "ian", "man", "mancer")) or noun.text.istitle()


def _without_conjuncts(noun: Token) -> Token:
    bare = replace(noun, children=[c for c in noun.children if c.dep not in ("conj", "cc", "appos")])
    return bare


def _details(passage: Passage, noun: Token, who: str) -> Iterator[Statement]:
    """The looks and age in "a tall girl of nineteen with red hair"."""
    for child in noun.children:
        if child.dep == "amod":
            for word in conjuncts(child):
                if (statement := quality(whole_word(passage, word))) and statement.attribute:
                    yield statement
        elif child.lower in ("of", "aged") and (age := age_after(passage, child)):
            yield age
        elif child.lower == "with" and (first := child.child("pobj")):
            for part in conjuncts(first):
                yield from feature(passage, part, who)


def in_passing(passage: Passage, token: Token) -> list[Finding]:
    """What a name's own phrase says of it."""
    mention = passage.mention(token)
    if (
        mention is None
        or not passage.is_name(token)
        or passage.mention(token.head) is mention
        and (token.head is not token)
    ):
        return []
    who = mention.entity
    if not passage.character(token):
        return []
    said: list[_Said] = [(statement, None) for statement in _details(passage, token, who)]
    for noun in _nouns_beside(passage, token):
        said += _by_noun(passage, noun, who)
    return [Finding(who, token, statement, other) for statement, other in said]


def _nouns_beside(passage: Passage, name: Token) -> Iterator[Token]:
    beside = [child for child in name.children if child.dep == "appos"]
    if name.dep == "appos":
        beside.append(name.head)
    for noun in beside:
        word = bond_word(passage, noun)
        if noun.tag != "NN" or word not in _PERSON_NOUNS or not passage.same_voice(noun, name):
            continue
        first, second = sorted((noun, name), key=lambda token: token.index)
        gap = passage.tokens[first.index + 1 : second.subtree()[0].index]
        if any(token.text != "," for token in gap) or first.child("conj") or second.child("conj", "cc"):
            continue
        # In speech, "my friend, Oren" and "Oren, my son" may be said to Oren about another.
        if passage.speech(name) and gap and name.dep not in ("nsubj", "pobj", "dobj", "appos"):
            continue
        yield noun


def titled(passage: Passage, token: Token) -> list[Finding]:
    """The calling in "Captain Oren", the first time that it is told."""
    title = TITLES.get(token.lower.rstrip("."))
    if title is None or not token.text.istitle() or token.index + 1 == len(passage.tokens):
        return []
    name = passage.tokens[token.index + 1]
    who = passage.character(name)
    if who is None or not passage.is_name(name) or not name.text.istitle():
        return []
    return [Finding(who, name, Statement(f"is {with_article(title)}", Category.ROLE, "title", title))]


def owned(passage: Passage, noun: Token) -> list[Finding]:
    """What a possessive says: "her red hair", "her hair was red", "Tam's lantern"."""
    owner = noun.child("poss")
    who = passage.character(owner)
    if owner is None or who is None:
        return []
    if is_feature(noun):
        return [Finding(who, owner, statement) for statement in feature(passage, noun, who)]
    item = passage.entity(noun, EntityType.ITEM)
    if item is None or not passage.is_name(noun):
        return []
    name = noun.lower if noun.tag == "NNS" else with_article(noun.lower)
    text = f"has {name}" if noun.text.islower() else f"owns {passage.name(item, noun)}"
    return [Finding(who, owner, Statement(text, Category.POSSESSION, Attribute.OWNS), item)]


def feature_described(passage: Passage, verb: Token) -> list[Finding]:
    """ "Her eyes were green"."""
    noun = subject_of(verb)
    owner = noun and noun.child("poss")
    first = verb.child("acomp", "attr")
    who = passage.character(owner)
    if noun is None or owner is None or who is None or first is None or not is_feature(noun):
        return []
    if verb.child("neg", "aux") or passage.word(first, 1) in ("with", "from"):
        return []
    return [Finding(who, owner, found) for found in feature(passage, noun, who, list(conjuncts(first)))]
