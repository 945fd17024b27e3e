"""Work out what a statement in the author's own words is about."""

import re
from collections.abc import Callable
from functools import lru_cache

from kg.judges.lexicon import KIN, MONTHS, SENIORITY
from kg.judges.numbers import with_digits
from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category

_COLOUR = "red|black|brown|blonde?|white|gr[ae]y|silver|golden|auburn|green|blue|hazel|amber|violet|yellow"
_ALLY = "friend|ally|servant|mentor|apprentice|lover|partner|squire|guardian|ward|companion|master"
_CAPITAL = r"(?-i:[^\Wa-z\d])"
_ENEMY = "enemy|rival|foe"
_SPELLINGS = {"gray": "grey", "blonde": "blond"}
_LIFE = {"died": "dead", "dies": "dead", "killed": "dead", "murdered": "dead", "living": "alive"}
_NEGATION = re.compile(r"\b(is|was|does|did|has|can)(?: not|n['’]t|not)\b", re.IGNORECASE)
_FORMER = re.compile(r"used to |(?:is |was )?(?:no longer|once|formerly) ", re.IGNORECASE)


def _role(roles: str) -> list[str]:
    rank = rf"(?:(?:{SENIORITY}|real|true|best|sworn) )?"
    return [
        rf"(?:is|was) (?P<other>.+?)['’]s? {rank}(?P<value>{roles})",
        rf"(?:is|was) (?:an? |the )?{rank}(?P<value>{roles}) (?:of|to) (?P<other>.+)",
    ]


def _colour_of(part: str, adjective: str) -> list[str]:
    return [
        rf"has (?:(?!(?:an?|no|with|and|or|dyed|had)\b)\w+,? ){{0,3}}?(?P<value>{_COLOUR}) {part}",
        rf"(?:(?:his|her|their) )?{part} (?:is|are) (?:(?!never|dyed|sometimes)\w+ )?(?P<value>{_COLOUR})",
        rf"is (?P<value>{_COLOUR})[- ]{adjective}",
    ]


# (category, attribute, the value if the pattern has none, patterns for the whole statement)
_RULES: list[tuple[Category, Attribute, str | None, list[str]]] = [
    (Category.LIFE, Attribute.KILLER, None, [r"(?:is|was) (?:killed|murdered|slain) by (?P<other>.+)"]),
    (Category.LIFE, Attribute.LIFE, None, [
        r"(?:is |was |has |has been )?(?:now |still |an? )?"
        r"(?P<value>dead|alive|living|ghost|destroyed|killed|murdered)",
        r"(?:has )?(?P<value>died|dies)\b.*",
        r"(?:has |is )?(?P<value>returned) (?:from the dead|to life)",
    ]),
    (Category.LOOKS, Attribute.EYE_COLOUR, None, _colour_of("eyes", "eyed")),
    (Category.LOOKS, Attribute.HAIR_COLOUR, None, _colour_of("hair", "haired")),
    (Category.LOOKS, Attribute.HEIGHT, None, [r"is (?:very )?(?P<value>tall|short)"]),
    (Category.LOOKS, Attribute.HANDEDNESS, None, [r"is (?P<value>left|right)[- ]handed"]),
    (Category.AGE, Attribute.AGE, None, [r"is (?:aged )?(?P<value>\d+)(?: years (?:old|of age))?"]),
    (Category.ORIGIN, Attribute.BIRTHPLACE, None, [
        rf"(?:was born (?:in|at|on)|is a native of) (?!(?:{MONTHS})\b)(?P<other>(?:the )?{_CAPITAL}\D*)",
    ]),
    (Category.KINSHIP, Attribute.KIN, None, _role(KIN)),
    (Category.KINSHIP, Attribute.KIN, "spouse", [r"is married to (?P<other>.+)"]),
    (Category.RELATIONSHIP, Attribute.ALLY, None, _role(_ALLY)),
    (Category.RELATIONSHIP, Attribute.ENEMY, None, _role(_ENEMY)),
    (Category.MEMBERSHIP, Attribute.MEMBER, None, [r"(?:is a member of|joins|joined) (?P<other>.+)"]),
    (Category.POSSESSION, Attribute.HOLDER, None, [r"is (?:held|carried|kept) by (?P<other>.+)"]),
    (Category.POSSESSION, Attribute.OWNS, None, [r"(?:owns|is the owner of) (?P<other>.+)"]),
    (Category.WHEREABOUTS, Attribute.HOME, None, [r"lives (?:in|at|on) (?P<other>.+)"]),
    (Category.WHEREABOUTS, Attribute.LOCATION, "unknown", [r"is (?:lost|missing)"]),
    (Category.WHEREABOUTS, Attribute.LOCATION, None, [
        # A name or "the …", since "is in love" and "is at war" are not places.
        r"(?:is (?:hidden )?(?:in|at|inside|aboard)|(?:goes|went|travels|moves) to|arrives (?:in|at))"
        rf" (?P<other>(?:the |{_CAPITAL}).*)"
    ]),
]  # fmt: skip
_MATCHERS: list[tuple[Category, Attribute, str | None, Callable[[str], re.Match[str] | None]]] = [
    (category, attribute, value, re.compile(pattern, re.IGNORECASE).fullmatch)
    for category, attribute, value, patterns in _RULES
    for pattern in patterns
]


def is_alliance(role: str | None) -> bool:
    return role in _ALLY.split("|")


@lru_cache(maxsize=65_536)
def interpret(text: str) -> tuple[Statement, str | None]:
    """The statement, and the words in it that may name another entity. `text` leaves its subject out."""
    plain, negations = _NEGATION.subn(r"\1", " ".join(text.split()).rstrip("."))
    if _FORMER.match(plain):
        return Statement(text, former=True), None
    for category, attribute, default, matches in _MATCHERS:
        if match := matches(with_digits(plain) if attribute is Attribute.AGE else plain):
            found = match.groupdict()
            value = found["value"].lower() if found.get("value") else default
            value = (_SPELLINGS | _LIFE).get(value or "", value)
            return Statement(text, category, attribute.value, value, bool(negations)), found.get("other")
    return Statement(text, negated=bool(negations)), None
