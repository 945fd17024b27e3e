"""Where characters were born, grew up and live."""

import re
from dataclasses import replace

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, Time, subject_of
from kg.reading.claims.finding import Finding, happening, holding
from kg.reading.claims.passage import Passage
from kg.reading.claims.rules.bonds import owner_of
from kg.reading.claims.wording import with_article
from kg.reading.claims.words import HOMES, KIN, words
from kg.reading.tokens import Token

_FIRST_BREATH = re.compile(r"come into the world|draw (his|her|my) first breath|draw breath")
_DWELLINGS = words("home house cottage flat apartment lodging lodgings estate seat mansion farm")
# The lemmas from which `birth` and `dwelling` start.
ORIGIN_WORDS = _DWELLINGS | words("bear born birth birthplace native live reside")
_PLACE_REACH = 12  # tokens


def origin(passage: Passage, clause: Clause) -> list[Finding]:
    is_born = clause.verb.lower == "born" or (
        _FIRST_BREATH.match(f"{clause.lemma} {passage.words_after(clause.verb, 3)}") is not None
        and (
            clause.lemma == "come" or "first" in (passage.word(clause.verb, -1), passage.word(clause.verb, 2))
        )
    )
    if is_born and (place := _place_of_birth(passage, clause.verb)):
        return _born(passage, clause.subject, place, negated=clause.negated)
    is_reared = (clause.passive and clause.lemma in ("raise", "educate", "rear")) or (
        "up" in clause.adverbs and clause.lemma == ("bring" if clause.passive else "grow")
    )
    if not is_born and not is_reared:
        return holding(passage, clause, Category.ORIGIN) if _hails_from(passage, clause) else []
    if clause.noun_after("upon", "before") or not clause.phrases:
        return []
    told = happening(passage, clause, Category.ORIGIN)
    return [replace(found, visible=False) for found in told if _says_more(found)]


def _says_more(found: Finding) -> bool:
    """Everyone "grew up"."""
    return not found.statement.text.endswith(" up")


def _hails_from(passage: Passage, clause: Clause) -> bool:
    """With nothing more said, "came from Karn" is an origin rather than a journey."""
    place = clause.noun_after("from")
    if clause.lemma not in ("come", "hail") or place is None or not _is_place(passage, place):
        return False
    is_bare = passage.word(clause.verb, 1) == "from" and passage.word(place, 1) in (".", ",")
    return clause.lemma == "hail" or "originally" in clause.adverbs or (is_bare and clause.time is Time.NOW)


def _is_place(passage: Passage, noun: Token) -> bool:
    is_unknown_name = noun.pos == "PROPN" and passage.entity(noun) is None and not _is_date(noun)
    return noun.text.istitle() and (is_unknown_name or bool(passage.entity(noun, EntityType.LOCATION)))


def _is_date(noun: Token) -> bool:
    months = "january february march april may june july august september october november december"
    return noun.lower.endswith(("day", "mas")) or noun.lower in months.split()


def _place_of_birth(passage: Passage, verb: Token) -> Token | None:
    """The name in "born and bred in Karn", "born in a hut in Karn" and "Karn, where she was born"."""
    opening = verb.subtree()[0]
    if opening.lower == "where" and opening.index > 1:
        site = passage.tokens[opening.index - 1 - (passage.word(opening, -1) == ",")]
        town = site if _is_place(passage, site) else _same_place(site)
        return town if town and _is_place(passage, town) else None
    for word in passage.tokens[verb.index + 1 : verb.index + _PLACE_REACH]:
        if word.sentence is not verb.sentence or word.lower in ("but", ";", "when", "before", "after", "who"):
            break
        if word.pos == "VERB" and not (word.index == verb.index + 2 and passage.word(word, -1) == "and"):
            break
        is_where = word.head.lower in ("in", "at", "on") or (
            word.head.lower == "of" and word.head.head.lemma in HOMES
        )
        if word.dep == "pobj" and is_where and _is_place(passage, word):
            return word
    return None


def _same_place(noun: Token) -> Token | None:
    """The name in "Karn, the town", "Karn was the town" and "the town was Karn"."""
    if noun.dep == "appos":
        return noun.head
    if noun.head.lemma == "be" and not noun.head.child("neg"):
        return noun.head.child("nsubj" if noun.dep == "attr" else "attr")
    return noun.child("appos") or next((c.child("pobj") for c in noun.children if c.lower == "of"), None)


def _born(
    passage: Passage, person: Token | None, town: Token | None, *, negated: bool = False
) -> list[Finding]:
    who = passage.character(person)
    if person is None or who is None or town is None or not _is_place(passage, town):
        return []
    place = passage.entity(town)
    written = " ".join(word.text for word in (*town.children, town) if word is town or word.dep == "compound")
    name = (place and passage.name(place, town)) or written
    preposition = town.head.lower if town.head.lower in ("at", "on") else "in"
    text = f"was{' not' * negated} born {preposition} {name}"
    statement = Statement(text, Category.ORIGIN, Attribute.BIRTHPLACE, name.lower(), negated)
    return [Finding(who, person, statement, place)]


def birth(passage: Passage, word: Token) -> list[Finding]:
    """A birthplace told without a clause: "Born in Karn, Mara...", "her native Karn", "a native of Karn"."""
    if word.lower == "born" and word.subtree()[0].lower == "where":
        return _born(passage, word.child("nsubj", "nsubjpass"), _place_of_birth(passage, word))
    if word.lower == "born" and word.index > 1 and passage.word(word, 1) in ("and", ",", "."):
        # "Mara was Karn born and bred"
        town = passage.tokens[word.index - 1 - (passage.word(word, -1) == "-")]
        verb = passage.tokens[passage.first_token(town).index - 1]
        if verb.lemma == "be" and verb.index > 0:
            return _born(passage, passage.tokens[verb.index - 1], town)
    if word.lower == "born" and not word.child("nsubj", "nsubjpass", "auxpass"):
        person = word.head if word.dep in ("acl", "amod") else subject_of(word.head)
        return _born(passage, person, _place_of_birth(passage, word)) if word.dep != "conj" else []
    if word.lower == "birthplace":
        return _born(passage, owner_of(word), _same_place(word))
    if word.lower == "birth" and word.head.lower == "of":
        return _born(passage, word.child("poss"), _same_place(word.head.head))
    if word.lower != "native":
        return []
    if word.dep == "amod":
        land = word.head if word.head.text.istitle() else _same_place(word.head)
        return _born(passage, word.head.child("poss"), land)
    return _born(passage, _same_place(word) if word.dep in ("attr", "appos") else None, owner_of(word))


def home(passage: Passage, clause: Clause) -> list[Finding]:
    noun = clause.noun_after("in", "at", "on", "near", "by", "above", "over")
    place = passage.entity(noun, EntityType.LOCATION)
    if noun and (place or noun.pos == "PROPN" or noun.lemma in HOMES):
        found = holding(passage, clause, Category.WHEREABOUTS, Attribute.HOME)
        is_vague = any(f.statement.text.endswith(("time", "then", " in the house")) for f in found)
        return [] if is_vague else [replace(finding, other=place) for finding in found]
    noun = clause.noun_after("with")
    is_housemate = noun is not None and (passage.character(noun) or noun.lemma in KIN)
    return (
        holding(passage, clause, Category.RELATIONSHIP) if is_housemate or "alone" in clause.adverbs else []
    )


def dwelling(passage: Passage, word: Token) -> list[Finding]:
    """A home told in passing: "her house in Karn", "went home to Karn", "Karn, where she lived"."""
    person = town = None
    if word.lower in _DWELLINGS and (person := word.child("poss")):
        sites = (child.child("pobj") for child in word.children if child.lower in ("in", "at", "on"))
        town = next(sites, None) or _same_place(word)
    elif (
        word.lower == "home" and passage.word(word, 1) == "to" and word.head.lemma in ("go", "come", "return")
    ):
        person, town = subject_of(word.head), passage.tokens[word.index + 1].child("pobj")
    elif word.dep == "relcl" and word.lemma in ("live", "reside") and not word.child("aux", "neg"):
        person, town = word.child("nsubj"), word.head if word.subtree()[0].lower == "where" else None
    who, place = passage.character(person), passage.entity(town, EntityType.LOCATION)
    if not (
        person and who and town and place and town.text.istitle() and (name := passage.name(place, town))
    ):
        return []
    is_main = word.lower == "home" or word.pos == "VERB"
    site = f"{passage.preposition(place)} {name}"
    if is_main or word.dep == "appos":
        return [Finding(who, person, Statement(f"lives {site}", Category.WHEREABOUTS, Attribute.HOME), place)]
    thing = word.lower if word.tag == "NNS" else with_article(word.lower)
    return [Finding(who, person, Statement(f"has {thing} {site}", Category.POSSESSION), place)]
