"""The parts of a statement that decide whether it can be the same fact as another."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from kg.judges import lexicon
from kg.judges.normal_form import NAME, normal_form
from kg.judges.numbers import ORDINALS
from kg.judges.verbs import PAST_PARTICIPLES, is_past
from kg.model.reading import Statement
from kg.model.text import words
from kg.model.vocabulary import Category

ARTICLES = frozenset({"a", "an", "the", "his", "her", "its", "their", "some"})
# The model was trained on whole sentences. This name suits either sex.
_SUBJECT = "Alex"
# In characters. A longer statement merges only with an exact copy.
MAX_STATEMENT_LENGTH = 240

_ROOT_LETTERS = 3
FUNCTION_WORDS = frozenset(
    """is was are has had have been can cannot does did not no never s of to in at on for with by from and
    very man woman""".split()
)
_CHANGING = (Category.POSSESSION, Category.AGE, Category.WHEREABOUTS)
_PARTS = lexicon.either(lexicon.BODY - {"head", "face", "eye", "back"})  # Those are verbs too.
_OWN_SUBJECT = re.compile(
    rf"(?:(?:left|right|real|true|first|last|only|best|favou?rite|both|elder|older|younger) )?"
    rf"(?:(?:{lexicon.KIN}|{_PARTS}|parents) "
    r"|(?!(?:is|was|has|never)\b)\w+ (?=(?:is|are|was|were) ))"
)
_ADVERB = re.compile(r"^(?:never|always|often|still|\w+ly) ")
_FORMER = re.compile(r"(?:used to|no longer|once|formerly|\w+ (?:once|formerly|no longer))\b")
_PARTICIPLES = lexicon.either(PAST_PARTICIPLES)
# "has sailed far", though not "has pointed ears".
_TIMELESS = re.compile(
    rf"was born|has (?:never|not|always)\b|has (?:\w{{3,}}ed|{_PARTICIPLES})\b(?! (?:{_PARTS}|eye)s?$)"
)
_NEGATION = re.compile(r"\b(?:not|no(?! longer)|never|cannot|nothing|nobody|neither|none)\b")
# How to take the denial out of a statement whose main verb is denied.
_REMOVE_NEGATION = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^cannot\b", "can"),
        (r"^(?:has )?never learn(?:ed|t) (?:how )?to\b", "can"),
        (r"^never ", ""),
        (r"^(is|was|has|had|does|did|could|can) (?:not|never)\b", r"\1"),
        (r"^(\w+) (?:no 1|nobody)$", r"\1 someone"),
        (r"^(\w+) no\b(?! longer)", r"\1"),
        (r"^(\w+) nothing\b", r"\1 something"),
    )
]


class Tense(Enum):
    PRESENT = auto()
    PAST = auto()
    # "has killed a man", "was born at sea": as true now as it was then.
    EITHER = auto()


@dataclass(frozen=True, slots=True)
class ParsedStatement:
    """A statement with the words, names, tense and negation that the rules compare."""

    statement: Statement
    form: str
    # Of the form, in lower case.
    words: tuple[str, ...]
    names: tuple[str, ...]
    tense: Tense
    former: bool
    # For a denial, what it denies: "can swim" for "cannot swim".
    denies: str | None

    @property
    def bare(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if word not in ARTICLES)

    @property
    def roots(self) -> frozenset[str]:
        """The first letters of its content words: enough to see "swim" in "swimmer"."""
        return frozenset(word[:_ROOT_LETTERS] for word in self.bare if word not in FUNCTION_WORDS)

    @property
    def negations(self) -> int:
        return len(_NEGATION.findall(self.form))

    @property
    def numbers(self) -> list[str]:
        """Without "one", which is often only "a"."""
        return [w for w in self.words if (w[0].isdigit() and w != "1") or w in ORDINALS]

    @property
    def hedged(self) -> bool:
        return not lexicon.HEDGES.isdisjoint(set(self.words).difference(self.names))

    @property
    def unqualified(self) -> bool:
        """Said outright, and not of some time only."""
        for_a_time = not lexicon.OCCASIONS.isdisjoint(self.words) or re.search(r"\bas an? \w+$", self.form)
        return not (self.former or self.hedged or for_a_time)

    @property
    def passing(self) -> bool:
        """A mood, a belonging or something being done, whose opposite may hold a page later."""
        return (
            self.statement.category in _CHANGING
            or not lexicon.PASSING_STATES.isdisjoint(self.bare[-1:])
            or re.match(r"(?:is|was) (?:not )?\w+ing\b|(?:did|has) not ", self.form) is not None
        )


@lru_cache(maxsize=65_536)
def parse_statement(statement: Statement) -> ParsedStatement:
    form = normal_form(statement.text[:MAX_STATEMENT_LENGTH])
    names = tuple(word for name in re.findall(rf"\b{NAME}", form) for word in words(name))
    former = statement.former or _FORMER.match(form) is not None
    return ParsedStatement(
        statement,
        form,
        tuple(words(form)),
        tuple(name for name in names if name not in ("the", "of")),
        Tense.PAST if former else _tense(form),
        former,
        next((pattern.sub(plain, form) for pattern, plain in _REMOVE_NEGATION if pattern.match(form)), None),
    )


def as_sentence(form: str) -> str:
    if form[:1].isupper():
        return f"{form}."
    if _OWN_SUBJECT.match(form):
        return f"{_SUBJECT}'s {form.removeprefix('both ')}."
    return f"{_SUBJECT} {form}."


def _tense(form: str) -> Tense:
    if _TIMELESS.match(form):
        return Tense.EITHER
    subject = _OWN_SUBJECT.match(form)
    verb = words(_ADVERB.sub("", form[subject.end() if subject else 0 :]))[:1]
    return Tense.PAST if any(map(is_past, verb)) else Tense.PRESENT
