"""Kin, friends, enemies and members, as a noun gives them: "Mara's sister", "a member of the Guild"."""

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.passage import Passage
from kg.reading.claims.words import ALLIES, ENEMIES, KIN, ROLES, words
from kg.reading.tokens import Token

_BONDS = (
    (KIN, Category.KINSHIP, Attribute.KIN),
    (ALLIES, Category.RELATIONSHIP, Attribute.ALLY),
    (ENEMIES, Category.RELATIONSHIP, Attribute.ENEMY),
)
_KEPT_MODIFIERS = words(
    "elder eldest older oldest younger youngest twin best only adopted foster second first"
)
_FORMER = words("former ex late old-time onetime")
_UNREAL = words("future intended supposed would-be imaginary pretended prospective possible")


def bond_word(passage: Passage, noun: Token) -> str:
    """The noun in the singular, with the parts that the parser splits off: "half-sister", "son-in-law"."""
    word = noun.lemma.lower() if noun.tag == "NNS" else noun.lower
    if passage.words_after(noun, 4) == "- in - law":
        return f"{word}-in-law"
    if word == "law" and passage.word(noun, -2) == "in" and passage.word(noun, -4) in KIN:
        return f"{passage.word(noun, -4)}-in-law"
    prefix = passage.word(noun, -2 if passage.word(noun, -1) == "-" else -1)
    if word in KIN and prefix in ("half", "step", "great", "grand"):
        return f"{prefix}{word}" if prefix in ("step", "grand") else f"{prefix}-{word}"
    return word


def owner_of(noun: Token) -> Token | None:
    after = (child.child("pobj") for child in noun.children if child.lower in ("of", "to"))
    return noun.child("poss") or next(after, None)


def bond(passage: Passage, noun: Token, who: str) -> tuple[Statement, str] | None:
    """What `who` is to another entity by being this noun, and that entity."""
    owner = owner_of(noun)
    other = passage.entity(owner)
    modifiers = [child.lower for child in noun.children if child.dep in ("amod", "compound", "det")]
    if owner is None or other is None or other == who or not (name := passage.name(other, owner)):
        return None
    if _UNREAL.intersection(modifiers) or "no" in modifiers:
        return None
    word = bond_word(passage, noun)
    if passage.entities[other].type is EntityType.FACTION and (word in ("member", "one") or word in ROLES):
        role = "a member" if word in ("member", "one") else " ".join([*modifiers, word])
        return Statement(f"is {role} of {name}", Category.MEMBERSHIP, Attribute.MEMBER), other
    if passage.entities[other].type is not EntityType.CHARACTER:
        return None
    for roles, category, attribute in _BONDS:
        is_compound_kin = roles is KIN and any(part in KIN for part in word.split("-"))
        if word in roles or is_compound_kin:
            value = roles.get(word, word)
            if not _gender_fits(passage.entities[who].gender, value):
                return None
            role = " ".join([*(m for m in modifiers if m in _KEPT_MODIFIERS), value])
            former = bool(_FORMER.intersection(modifiers) - {"late"})
            text = f"{'was' if former else 'is'} {name}'s {role}"
            return Statement(text, category, attribute, value, former=former), other
    return None


_GENDERED = {
    "male": words("father son brother husband widower uncle nephew grandfather grandson boyfriend"),
    "female": words("mother daughter sister wife widow aunt niece grandmother granddaughter girlfriend"),
}


def _gender_fits(gender: str | None, role: str) -> bool:
    """A sister who is a man shows that the parse or a pronoun is wrong."""
    return gender is None or not any(role in roles for key, roles in _GENDERED.items() if key != gender)
