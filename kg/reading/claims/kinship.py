"""The words for relatives, and the tie that each stands for."""

import re
from functools import lru_cache
from typing import NamedTuple

from kg.model.names import FEMALE, MALE
from kg.reading.discourse.words import SAME_RELATION
from kg.reading.tokens import Token

# For each role: the word for a man, the word for a woman, and the converse role.
_ROLES = {
    "parent": ("father", "mother", "child"),
    "child": ("son", "daughter", "parent"),
    "spouse": ("husband", "wife", "spouse"),
    "sibling": ("brother", "sister", "sibling"),
    "grandparent": ("grandfather", "grandmother", "grandchild"),
    "grandchild": ("grandson", "granddaughter", "grandparent"),
    "uncle or aunt": ("uncle", "aunt", "nephew or niece"),
    "nephew or niece": ("nephew", "niece", "uncle or aunt"),
    "cousin": ("cousin", "cousin", "cousin"),
}
_WORDS: dict[str, tuple[str, str | None]] = {
    **{male: (role, MALE) for role, (male, _, _) in _ROLES.items()},
    **{female: (role, FEMALE) for role, (_, female, _) in _ROLES.items()},
    **{role: (role, None) for role in _ROLES},
    "twin": ("sibling", None),
    "widow": ("spouse", FEMALE),
    "widower": ("spouse", MALE),
}
_AFFIXES = re.compile(r"((?:step-?|half-|great-|foster-|god|ex-)*)(.*?)(-in-law)?")
_AS_PREFIX = {
    "step": "step",
    "half": "half-",
    "great": "great-",
    "foster": "foster-",
    "ex": "ex-",
    "former": "ex-",
}


class KinRole(NamedTuple):
    """A family role without gender: "stepmother" is ("parent", "step", "")."""

    name: str
    prefix: str = ""
    suffix: str = ""

    @property
    def converse(self) -> "KinRole":
        return KinRole(_ROLES[self.name][2], self.prefix, self.suffix)

    def word(self, gender: str | None) -> str:
        male, female, _ = _ROLES[self.name]
        return self.prefix + {MALE: male, FEMALE: female}.get(gender or "", self.name) + self.suffix


class Tie(NamedTuple):
    """`relative` is the `role` of `owner`."""

    relative: str
    role: KinRole
    owner: str

    @property
    def converse(self) -> "Tie":
        return Tie(self.owner, self.role.converse, self.relative)

    @property
    def key(self) -> "Tie":
        """The same for a tie and its converse."""
        return self if self.relative < self.owner else min(self, self.converse)


PARENT, CHILD, SPOUSE, SIBLING = map(KinRole, ("parent", "child", "spouse", "sibling"))


def kin_word(noun: Token) -> str:
    """The noun in its plain singular form, with the parts that the parser splits off: "half-sister"."""
    words = noun.sentence.tokens
    at = noun.index - words[0].index
    if noun.lower == "law" and at >= 4 and words[at - 2].lower == "in":
        return kin_word(words[at - 4])
    plain = (noun.lemma if noun.tag in ("NNS", "NNPS") else noun.text).lower()
    before = [word.lower for word in words[max(0, at - 2) : at] if word.text != "-"]
    after = [word.lower for word in words[at + 1 : at + 5] if word.text != "-"]
    is_hyphened = at > 0 and words[at - 1].text == "-"
    prefix = _AS_PREFIX.get(before[-1], "") if before and (is_hyphened or before[-1] != "great") else ""
    return prefix + SAME_RELATION.get(plain, plain) + "-in-law" * (after[:2] == ["in", "law"])


def role_of(word: str) -> KinRole | None:
    prefix, plain, suffix = _parts(word)
    return KinRole(_WORDS[plain][0], prefix.replace("step-", "step"), suffix) if plain in _WORDS else None


def gender_of(word: str) -> str | None:
    return _WORDS.get(_parts(word)[1], ("", None))[1]


@lru_cache(maxsize=4096)
def _parts(word: str) -> tuple[str, str, str]:
    prefix, plain, suffix = _AFFIXES.fullmatch(word).groups("")  # type: ignore[union-attr]
    return prefix, SAME_RELATION.get(plain, plain), suffix
