"""The phrases of a scene that stand for one person: names, descriptions and pronouns."""

from dataclasses import dataclass, field
from enum import StrEnum

from kg.model.vocabulary import EntityType
from kg.reading.book import BookScene
from kg.reading.discourse import words
from kg.reading.discourse.characters import Characters
from kg.reading.encoder.scheme import TYPES
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON, THIRD_PERSON
from kg.reading.tokens import Token

# Starts the key of a person who is not an entity ("a porter"), so that their pronouns go to no character.
NON_ENTITY_PREFIX = "~"
_SURE = 0.55
_MIN_PERSON_CHANCE = 0.25


class PhraseForm(StrEnum):
    NAME = "name"
    THIRD = "third"
    FIRST = "first"
    SECOND = "second"
    DEFINITE = "definite"
    POSSESSED = "possessed"
    INDEFINITE = "indefinite"


class SyntacticRole(StrEnum):
    SUBJECT = "subject"
    OBJECT = "object"
    OWNER = "owner"
    # Acts through a part of themselves: "Ann's eyes narrowed".
    AGENT = "agent"
    OBLIQUE = "oblique"
    ADDRESS = "address"
    OTHER = "other"


_ROLES = {
    "nsubj": SyntacticRole.SUBJECT,
    "nsubjpass": SyntacticRole.SUBJECT,
    "dobj": SyntacticRole.OBJECT,
    "dative": SyntacticRole.OBJECT,
    "poss": SyntacticRole.OWNER,
    "pobj": SyntacticRole.OBLIQUE,
}
_ANYONE = frozenset("someone somebody anyone anybody everyone everybody nobody".split())
_STAND_ALONE = _ANYONE.union(THIRD_PERSON, FIRST_PERSON, SECOND_PERSON)
_PAUSES = frozenset(", . ! ? ; : -- — – ... … \" ' ( )".split())
_BEFORE_ADDRESS = frozenset(
    "my dear dearest darling good little old young sweet own poor oh o ah well now hey hi hello yes no why"
    " please thanks sorry".split()
)


@dataclass(slots=True, eq=False)
class Phrase:
    """A name, pronoun or description that refers to one person, and who that may be."""

    head: Token
    # The indexes of its first and last token.
    first: int
    last: int
    form: PhraseForm
    role: SyntacticRole
    gender: str | None = None
    # The index of the quoted span that it is in.
    quote: int | None = None
    # An entity's key or a non-entity key, once known.
    who: str | None = None
    # How likely each referent is, for a phrase that needed resolving.
    chances: dict[str, float] = field(default_factory=dict)
    # Resolved by speaker attribution, which the pronoun resolver must not overrule.
    pinned: bool = False
    # Resolved from what the rest of the book says, and not from the words around it.
    guessed: bool = False
    # The phrase that this one only describes: for "her sister" in "her sister Ann", the name.
    apposed_to: "Phrase | None" = None

    @property
    def referents(self) -> dict[str, float]:
        """How likely it is to stand for each person, as far as is known."""
        phrase = self.apposed_to or self
        return phrase.chances or ({phrase.who: 1.0} if phrase.who else {})

    @property
    def is_sure(self) -> bool:
        """Whether it refers to an entity surely enough to be recorded as a mention."""
        return is_entity(self.who) and (self.pinned or self.chances.get(self.who or "", 1) >= _SURE)


@dataclass(slots=True, eq=False)
class ScenePeople:
    """A scene with its phrases, in reading order and by the index of their head."""

    scene: BookScene
    characters: Characters
    phrases: list[Phrase]
    at: dict[int, Phrase]
    # As `at`, but with every token of a name.
    within: dict[int, Phrase] = field(init=False)
    narrator: str | None = None

    def __post_init__(self) -> None:
        names = (phrase for phrase in self.phrases if phrase.form is PhraseForm.NAME)
        self.within = self.at | {index: name for name in names for index in range(name.first, name.last + 1)}

    @property
    def narrating(self) -> list[Phrase]:
        """Each "I", "me" and "my" outside the quoted spans."""
        return [phrase for phrase in self.phrases if phrase.form is PhraseForm.FIRST and phrase.quote is None]

    def set_narrator(self, who: str | None) -> None:
        self.narrator = who
        for phrase in self.narrating:
            phrase.who = who

    def owner_of(self, phrase: Phrase) -> "Phrase | None":
        owner = phrase.head.child("poss")
        return self.at.get(owner.index) if owner else None


def is_entity(who: str | None) -> bool:
    return who is not None and not who.startswith(NON_ENTITY_PREFIX)


def find_people(scene: BookScene, characters: Characters) -> ScenePeople:
    phrases = []
    tokens, mention_at = scene.parsed.tokens, scene.mention_at
    for token in tokens:
        mention = mention_at.get(token.index)
        if mention is None:
            if token.index not in scene.marks.nouns and token.lower not in _STAND_ALONE:
                continue
            phrase = _pronoun(token) or _description(scene, token)
        elif mention_at.get(token.index - 1) is not mention:
            phrase = _name(scene, characters, token)
        else:
            continue
        if phrase:
            phrase.quote = scene.speech_at.get(token.index)
            if (
                phrase.quote is not None
                and phrase.form is PhraseForm.NAME
                and (is_address(scene, phrase.first, phrase.last) or _is_you(phrase.head))
            ):
                phrase.role = SyntacticRole.ADDRESS
            phrases.append(phrase)
    return ScenePeople(scene, characters, phrases, {phrase.head.index: phrase for phrase in phrases})


def _role(token: Token) -> SyntacticRole:
    while token.dep in ("conj", "appos") and token.head.pos in ("NOUN", "PROPN", "PRON"):
        token = token.head
    if token.dep == "poss" and token.head.dep == "nsubj" and token.head.lemma in words.PERSONAL_PARTS:
        return SyntacticRole.AGENT
    return _ROLES.get(token.dep, SyntacticRole.OTHER)


def _name(scene: BookScene, characters: Characters, first: Token) -> Phrase | None:
    mention = scene.mention_at[first.index]
    if not characters.has(who := mention.entity):
        return None
    last = first.index
    while scene.mention_at.get(last + 1) is mention:
        last += 1
    span = scene.parsed.tokens[first.index : last + 1]
    outward = (t for t in reversed(span) if t.head is t or not first.index <= t.head.index <= last)
    head = next(outward, span[-1])
    return Phrase(head, first.index, last, PhraseForm.NAME, _role(head), characters.gender(who), who=who)


def _pronoun(token: Token) -> Phrase | None:
    if token.lower in THIRD_PERSON:
        form = PhraseForm.THIRD
    elif token.lower in FIRST_PERSON and token.pos == "PRON":
        form = PhraseForm.FIRST
    elif token.lower in SECOND_PERSON:
        form = PhraseForm.SECOND
    else:
        return None
    role = SyntacticRole.SUBJECT if token.lower in ("he", "she", "i") else _role(token)
    return Phrase(token, token.index, token.index, form, role, THIRD_PERSON.get(token.lower))


def _description(scene: BookScene, token: Token) -> Phrase | None:
    if token.lower in _ANYONE:
        return Phrase(token, token.index, token.index, PhraseForm.INDEFINITE, _role(token))
    chances = scene.marks.nouns.get(token.index)
    if chances is None or chances[TYPES.index(EntityType.CHARACTER)] < _MIN_PERSON_CHANCE:
        return None
    opener = token.child("det", "poss") or token
    if opener.dep == "poss" and opener is not token:
        form = PhraseForm.POSSESSED
    else:
        form = (
            PhraseForm.DEFINITE
            if opener is token or opener.lower in ("the", "this", "that")
            else PhraseForm.INDEFINITE
        )
    first = min(opener.index, token.index)
    return Phrase(token, first, token.index, form, _role(token), words.gender_of(token.lower))


def _is_you(name: Token) -> bool:
    """ "You must be Ann."."""
    subject = name.head.child("nsubj") if name.dep == "attr" and not name.head.child("neg") else None
    return subject is not None and subject.lower == "you" and not name.child("det")


def is_address(scene: BookScene, first: int, last: int) -> bool:
    """Whether these tokens of a speech address the listener: "Come here, my dear Ann, and sit."."""
    tokens, quote = scene.parsed.tokens, scene.speech_at[first]

    def word(index: int) -> str:
        return tokens[index].lower if scene.speech_at.get(index) == quote else '"'

    before = first - 1
    while word(before) in _BEFORE_ADDRESS:
        before -= 1
    if word(before) not in _PAUSES or word(last + 1) not in _PAUSES:
        return False
    # A name alone is as often an answer or an echo.
    if before == first - 1 and word(before) != "," and word(last + 1) not in (",", "!"):
        return False
    # "Poor Ann!" laments her, and "Ann, of course" answers a question.
    laments = word(first - 1) == "poor" and word(last + 1) == "!"
    if word(before) != "," and (laments or (word(before) == "?" and word(last + 2) == "of")):
        return False
    if word(before) == "," and word(before - 1) in ("i", "me"):
        return False
    # One name beside another is a list or an apposition.
    beside_name = word(before) == "," and before - 1 in scene.mention_at and word(before - 1) != '"'
    return not (beside_name and word(last + 1) == ",") and word(last + 2) not in ("who", "whom", "whose")
