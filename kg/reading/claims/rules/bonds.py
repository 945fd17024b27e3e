"""Kin, friends, enemies and members, as a noun gives them: "Mara's sister", "a member of the Guild"."""

from collections.abc import Sequence

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage, conjuncts
from kg.reading.claims.words import ALLIES, ENEMIES, KIN, ROLES, words
from kg.reading.tokens import Token

# A statement, and the other entity that it involves.
Said = tuple[Statement, str | None]

_NEARBY = 80  # tokens
_BONDS = (
    (KIN, Category.KINSHIP, Attribute.KIN),
    (ALLIES, Category.RELATIONSHIP, Attribute.ALLY),
    (ENEMIES, Category.RELATIONSHIP, Attribute.ENEMY),
)
_KEPT_MODIFIERS = words(
    "elder eldest older oldest younger youngest twin best only adopted foster second first"
)
_FORMER = words("former ex onetime")
_UNREAL = words("no future intended supposed imaginary pretended prospective possible hand")
_GENDERED = {
    "male": words("father son brother husband widower uncle nephew grandfather grandson boyfriend"),
    "female": words("mother daughter sister wife widow aunt niece grandmother granddaughter girlfriend"),
}


def bond_word(passage: Passage, noun: Token) -> str:
    """The noun in the singular, with the parts that the parser splits off: "half-sister", "son-in-law"."""
    word = noun.lemma.lower() if noun.tag == "NNS" else noun.lower
    if passage.words_after(noun, 4) == "- in - law":
        return f"{word}-in-law"
    if word == "law" and passage.word(noun, -2) == "in" and passage.word(noun, -4) in KIN:
        return f"{passage.word(noun, -4)}-in-law"
    prefix = passage.word(noun, -2 if passage.word(noun, -1) == "-" else -1)
    if word in KIN and prefix in ("half", "step", "great", "grand", "god"):
        return f"{prefix}{word}" if prefix in ("step", "grand", "god") else f"{prefix}-{word}"
    return word


def owner_of(noun: Token) -> Token | None:
    after = (child.child("pobj") for child in noun.children if child.lower in ("of", "to"))
    return noun.child("poss") or next(after, None)


def bonds(passage: Passage, noun: Token, who: str) -> list[Said]:
    """What `who` is to other entities by being this noun."""
    first = owner_of(noun)
    modifiers = [child.lower for child in noun.children if child.dep in ("amod", "compound", "det")]
    word = bond_word(passage, noun)
    if (
        first is None
        or _UNREAL.intersection(modifiers)
        or not _gender_fits(passage.entities[who].gender, word)
    ):
        return []
    found: list[Said] = []
    for owner in conjuncts(first) if word in ("son", "daughter", "child") else [first]:
        other = passage.entity(owner)
        if other is None or other == who or not (name := passage.name(other, owner)):
            continue
        statement = None
        if passage.entities[other].type is EntityType.FACTION:
            statement = _membership(word, name, modifiers)
        elif passage.entities[other].type is EntityType.CHARACTER:
            statement = tie(word, name, modifiers, former=bool(_FORMER.intersection(modifiers)))
        if statement:
            found.append((statement, other))
    return found


def relative(passage: Passage, noun: Token) -> list[Finding]:
    """That Oren is Mara's father, where "her father" stands for him."""
    mention, owner = passage.scene.mention_at.get(noun.index), passage.character(noun.child("poss"))
    if (
        mention is None
        or owner is None
        or (owner, KIN.get(noun.lower), mention.entity) not in passage.memory.ties
    ):
        return []
    # "Could not be his wife" takes nothing for granted.
    if noun.dep in ("attr", "oprd", "appos") or noun.child("amod") or passage.speech(noun):
        return []
    who = mention.entity
    near = passage.tokens[max(0, noun.index - _NEARBY) : noun.index + _NEARBY]
    if passage.name(who, noun) is None or not any(
        passage.is_name(w) and passage.entity(w) == who for w in near
    ):
        return []
    said = bonds(passage, noun, who)
    return [Finding(who, noun, *one) for one in said if passage.memory.is_new(who, one[0])]


def tie(word: str, name: str, modifiers: Sequence[str] = (), *, former: bool = False) -> Statement | None:
    for roles, category, attribute in _BONDS:
        if word in roles or (roles is KIN and any(part in KIN for part in word.split("-"))):
            value = roles.get(word, word)
            role = " ".join([*(modifier for modifier in modifiers if modifier in _KEPT_MODIFIERS), value])
            former = former and (roles is not KIN or value in ("wife", "husband"))
            text = f"{'was' if former else 'is'} {name}'s {role}"
            return Statement(text, category, attribute, value, former=former)
    return None


def spouse(passage: Passage, who: str, name: str) -> Statement:
    role = {"female": "wife", "male": "husband"}.get(passage.entities[who].gender or "", "spouse")
    return Statement(f"is {name}'s {role}", Category.KINSHIP, Attribute.KIN, role)


def _membership(word: str, name: str, modifiers: list[str]) -> Statement | None:
    if word not in ROLES and word not in ("member", "one"):
        return None
    role = " ".join([*modifiers, word]) if word in ROLES else "a member"
    return Statement(f"is {role} of {name}", Category.MEMBERSHIP, Attribute.MEMBER)


def _gender_fits(gender: str | None, word: str) -> bool:
    """A sister who is a man shows that the parse or a pronoun is wrong."""
    role = KIN.get(word, word)
    return gender is None or not any(role in roles for key, roles in _GENDERED.items() if key != gender)
