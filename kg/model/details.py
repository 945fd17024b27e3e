"""Details: the small things that a scene says or shows, kept only so that the checks can compare them.

A detail is read from the parse, and generously. It is no fact, and is never shown unless it clashes.
People and named things are given by where their mention starts, so a merge or a split changes no detail.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from kg.model.text import Span


class Aspect(StrEnum):
    """What a detail tells. The comments say what its `values` are."""

    COLOUR = auto()  # colour words
    MATERIAL = auto()  # words for materials
    SIDE = auto()  # "left" or "right"
    COUNT = auto()  # digits: how many of `noun`
    RANK = auto()  # digits: "the third floor", "Room 12"
    AGE = auto()  # digits
    YEARS_PASS = auto()  # digits, or none for "years later"
    DATE = auto()  # a weekday, a month or a year; `noun` says which
    NAME = auto()  # the name of the owner's `noun`: "her dog, Biscuit"
    PLACE = auto()  # a place's name
    GENDER = auto()  # "female" or "male", by the pronouns of one scene
    ACT = auto()  # none; the owner does `verb`, to `noun` if there is one
    DEATH = auto()  # none; of the owner, or of the owner's `noun`
    ENDING = auto()  # none; `noun` may be destroyed, lost or given away
    USE = auto()  # none; `noun` is named, and another detail ends it or says that there is none
    SAYING = auto()  # none; a sentence of dialogue
    LEARNING = auto()  # none; the owner may learn `terms` here, or not know them yet


class Cue(StrEnum):
    """What the grammar shows about a detail."""

    SPOKEN = auto()
    # It is asked, supposed, intended or compared to.
    UNREAL = auto()
    NEGATED = auto()
    NEVER = auto()
    CAN = auto()
    PAST = auto()
    PERFECT = auto()
    PASSIVE = auto()
    SUBORDINATE = auto()
    # The sentence states it outright, and does not take it for granted as "my red car" does.
    ASSERTED = auto()
    # It comes about or lasts a while: "turned red", "white now", "black with rage".
    CHANGING = auto()
    INDEFINITE = auto()
    PLURAL = auto()
    # The noun is the clause's subject, or its direct object.
    SUBJECT = auto()
    OBJECT = auto()
    # The parse does not tie the value to the noun, or a pronoun to what it stands for. They are only near.
    GUESSED = auto()
    BY_PRONOUN = auto()
    # The count is a lower bound: "my sister".
    AT_LEAST = auto()
    # Its clause has a when-clause: "She was nine when he left".
    DATED = auto()
    # The count is of the years since something: "ten years ago".
    AGO = auto()
    # The noun is a word for a relative.
    RELATIVE = auto()
    # The owner alone knows it.
    SECRET = auto()


class ReadDetail(NamedTuple):
    """One detail. It is a tuple because a novel has tens of thousands, which must load quickly."""

    aspect: Aspect
    values: tuple[str, ...]
    # The word that shows it, its clause, and its sentence.
    word: Span
    clause: Span
    sentence: Span
    cues: frozenset[Cue] = frozenset()
    # Nouns, verbs and terms are lemmas.
    noun: str = ""
    modifiers: tuple[str, ...] = ()
    verb: str = ""
    # The content words around it.
    terms: tuple[str, ...] = ()
    # The mentions of the noun or name itself, of whose it is, and of the clause's subject.
    thing: int | None = None
    owner: int | None = None
    doer: int | None = None
    # The "it" that stands for the noun.
    pronoun: Span | None = None
    # The trained reader's chance that the word tells something lasting, of the kind that the aspect needs.
    weight: float = 0.0


@dataclass(slots=True)
class CapitalisedWord:
    count: int = 0
    # (scene index, offset) of its first uses.
    places: list[tuple[int, int]] = field(default_factory=list)
    # The book has it in lower case too.
    is_ordinary: bool = False


@dataclass(slots=True)
class BookWords:
    """How the whole book uses its words."""

    total: int = 0
    # By lemma: the uses of each content word, and those of each noun that bring in a new one ("a cup").
    uses: dict[str, int] = field(default_factory=dict)
    indefinite_uses: dict[str, int] = field(default_factory=dict)
    capitalised: dict[str, CapitalisedWord] = field(default_factory=dict)
