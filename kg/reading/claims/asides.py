"""What a phrase takes for granted: "Oren, the smith", "her red hair", "Captain Vale"."""

from collections.abc import Iterator

from kg.model.reading import MentionKind, Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.ages import age_beside
from kg.reading.claims.bonds import Said, bond_word, bonds, owner_of
from kg.reading.claims.clauses import subject_of
from kg.reading.claims.finding import Finding
from kg.reading.claims.looks import feature, is_feature, quality, whole_word
from kg.reading.claims.nouns import PERSON_NOUNS, by_noun, details
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.wording import with_article
from kg.reading.claims.words import (
    BELONGINGS,
    EYEWEAR,
    KIN,
    NATURES,
    ON_THE_PERSON,
    ROLES,
    SOLE_KIN,
    TITLES,
    words,
)
from kg.reading.tokens import Token

_NEARBY = 80  # tokens
_MARK_REACH = 10
_LOOKING = words("look gaze stare regard watch study peer glare")
_BODY = words(
    "face cheek brow forehead eyebrow temple chin jaw lip neck throat shoulder arm wrist hand palm chest"
)
_INHUMAN_PARTS = words("wings scales tail fangs claws talons horns tusks hooves gills")
# Everyone has a mother, and a cup now and then.
_TELLING_KIN = words("brother sister wife husband son daughter child uncle aunt cousin nephew niece")
_TOO_COMMON = words("letter note paper cup glass plate chair seat book hat coat box bag bottle")
_ENDEARMENTS = {f"is {word}" for word in words("poor little old young small big silly stupid lovely gentle")}

_UNREAL = words("future intended imaginary")
_UNTELLING = words("own other usual real true whole same such very present former natural general up")


def in_passing(passage: Passage, token: Token) -> list[Finding]:
    """What a name's own phrase says of it."""
    who = passage.character(token)
    is_head = token.head is token or passage.mention(token.head) is not passage.mention(token)
    if who is None or not passage.is_name(token) or not is_head:
        return []
    said: list[Said] = [(statement, None) for statement in details(passage, token, who)]
    epithets = (quality(whole_word(passage, child)) for child in token.children if child.dep == "amod")
    said += [(epithet, None) for epithet in epithets if epithet and epithet.text not in _ENDEARMENTS]
    said = [] if passage.speech(token) else said
    if age := age_beside(passage, token):
        said.append((age, None))
    for noun in _nouns_beside(passage, token):
        said += by_noun(passage, noun, who)
    return [Finding(who, token, statement, other) for statement, other in said]


def _nouns_beside(passage: Passage, name: Token) -> Iterator[Token]:
    beside = [child for child in name.children if child.dep == "appos"]
    if name.dep == "appos":
        beside.append(name.head)
    # "Her sister Mara" is plain from the order of the words, however it was parsed.
    before = passage.tokens[passage.first_token(name).index - 1]
    if before.index < name.index and before.lower in KIN and before.child("poss"):
        yield before
    for noun in beside:
        is_person = noun.tag == "NN" and bond_word(passage, noun) in PERSON_NOUNS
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
    return [Finding(who, name, statement)] if _count(passage, who, statement) == 1 else []


def called(passage: Passage, noun: Token) -> list[Finding]:
    """What the narration keeps calling a character: "the elf", "her mother"."""
    mention = passage.mention(noun)
    if mention is None or mention.kind is not MentionKind.DESCRIPTION or passage.speech(noun):
        return []
    who = mention.entity
    said: Said | None = None
    if KIN.get(noun.lower) in SOLE_KIN and _is_named_nearby(passage, who, noun):
        said = next(iter(bonds(passage, noun, who)), None)
    elif noun.lower in ROLES and not noun.child("poss") and noun.dep not in ("attr", "appos"):
        said = Statement(f"is {with_article(noun.lower)}", Category.ROLE), None
    name = passage.name(who, noun)
    if said is None or name is None or name == f"the {noun.lower}" or _count(passage, who, said[0]) > 1:
        return []
    return [Finding(who, noun, *said)]


def _is_named_nearby(passage: Passage, who: str, token: Token) -> bool:
    near = passage.tokens[max(0, token.index - _NEARBY) : token.index + _NEARBY]
    return any(passage.is_name(word) and passage.entity(word) == who for word in near)


def _count(passage: Passage, who: str, statement: Statement) -> int:
    passage.memory.implied[who, statement.text] += 1
    return passage.memory.implied[who, statement.text]


def owned(passage: Passage, noun: Token) -> list[Finding]:
    """What a possessive says: "her red hair", "his brother", "Tam's lantern"."""
    owner = noun.child("poss")
    who = passage.character(owner)
    if owner is None or who is None:
        return []
    if is_feature(noun):
        parts = (part for part in conjuncts(noun) if part is noun or not part.child("poss", "det"))
        if found := [Finding(who, owner, look) for part in parts for look in feature(passage, part, who)]:
            return found
    if noun.lower in NATURES:
        return _nature(passage, owner, noun, [child for child in noun.children if child.dep == "amod"])
    statement = _belonging(passage, noun)
    if statement is None or passage.speech(noun) or _count(passage, who, statement) > 1:
        return []
    return [Finding(who, owner, statement, passage.entity(noun, EntityType.ITEM))]


def _belonging(passage: Passage, noun: Token) -> Statement | None:
    item = passage.entity(noun, EntityType.ITEM) if passage.is_name(noun) else None
    if item and not noun.text.islower():
        return Statement(f"owns {passage.name(item, noun)}", Category.POSSESSION, Attribute.OWNS)
    word = bond_word(passage, noun)
    if (
        passage.word(noun, 1) == "-"
        or noun.child("conj")
        or any(child.lower in _UNREAL for child in noun.children)
    ):
        return None
    kind = [child.lower for child in noun.children if child.dep == "compound" and child.text.islower()]
    thing = " ".join([*kind, whole_word(passage, noun)])
    if noun.tag != "NNS":
        thing = with_article(thing)
    if noun.lower in EYEWEAR:
        return Statement(f"wears {thing}", Category.LOOKS)
    if noun.lower in _INHUMAN_PARTS:
        return Statement(f"has {thing}", Category.LOOKS)
    if word in _TELLING_KIN and not noun.child("appos") and not passage.mention(noun) and noun.dep != "attr":
        return Statement(f"has {thing}", Category.KINSHIP)
    if noun.lower in BELONGINGS or (item and noun.lemma not in _TOO_COMMON | ON_THE_PERSON):
        return Statement(f"has {thing}", Category.POSSESSION, Attribute.OWNS)
    return None


def feature_described(passage: Passage, verb: Token) -> list[Finding]:
    """What "her eyes were green" and "her temper was mild" say of her."""
    noun = subject_of(verb)
    owner = noun and noun.child("poss")
    first = verb.child("acomp", "attr")
    who = passage.character(owner)
    if noun is None or owner is None or who is None or first is None:
        return []
    if first.lower in ("colour", "color") and (shade := owner_of(first)):
        first = shade
    if (
        verb.lemma != "be"
        or verb.child("neg", "aux")
        or first.child("prep", "xcomp", "ccomp", "advcl")
        or verb.child("prep")
    ):
        return []
    if noun.lower in NATURES:
        return _nature(passage, owner, noun, list(conjuncts(first)))
    return [Finding(who, owner, found) for found in feature(passage, noun, who, list(conjuncts(first)))]


def marked(passage: Passage, noun: Token) -> list[Finding]:
    """Whose face it is in "a scar ran across his cheek", and whose eyes in "looked up with green eyes"."""
    if noun.lower == "eyes" and noun.head.lower == "with" and noun.head.head.lemma in _LOOKING:
        owner = subject_of(noun.head.head)
        who = passage.character(owner)
        return [Finding(who, owner, look) for look in feature(passage, noun, who)] if who and owner else []
    if noun.lower not in ("scar", "tattoo", "birthmark") or noun.dep not in ("nsubj", "attr", "pobj"):
        return []
    for part in passage.tokens[noun.index : noun.index + _MARK_REACH]:
        owner = part.child("poss")
        if owner and part.lower in _BODY and (who := passage.character(owner)):
            side = passage.word(part, -1)
            where = f"{side} {part.lower}" if side in ("left", "right") else part.lower
            return [Finding(who, owner, Statement(f"has a {noun.lower} on the {where}", Category.LOOKS))]
    return []


def _nature(passage: Passage, owner: Token, noun: Token, adjectives: list[Token]) -> list[Finding]:
    who = passage.character(owner)
    kept = [
        whole_word(passage, word)
        for word in adjectives
        if word.tag == "JJ" and word.lower not in _UNTELLING and not word.child("neg", "nsubj")
    ]
    if who is None or not kept:
        return []
    text = f"{', '.join(kept)} {noun.lower}"
    statement = Statement(f"has {text if noun.tag == 'NNS' else with_article(text)}", Category.TRAIT)
    return [Finding(who, owner, statement)]
