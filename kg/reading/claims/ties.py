"""Read a family tie where the network marks one, and word it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.attribution import attribution
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.kin_phrases import is_kin_noun
from kg.reading.claims.kinship import SPOUSE, Tie, gender_of, kin_word, role_of
from kg.reading.claims.relatives import possible_relatives
from kg.reading.discourse.phrases import is_address
from kg.reading.encoder.linear import Features
from kg.reading.encoder.marks import NO_WORD, Mark
from kg.reading.encoder.scheme import TAKEN_AS_TRUE, ChangeKind
from kg.reading.noun_phrases import owner_of
from kg.reading.tokens import Token

_LIKELY, _LEAST_CHANCE = 0.5, 0.2
_SENIORITY = frozenset("elder eldest older oldest younger youngest twin".split())
_WEIGHT = 0.9
# These name a relative only where the network marks a tie.
_AMBIGUOUS_KIN_WORDS = {"boy": "son", "girl": "daughter", "kid": "child", "baby": "child"}


@dataclass(frozen=True, slots=True)
class TieReading:
    """One interpretation of one sentence as a family tie between two entities."""

    tie: Tie
    candidate: FactCandidate
    # It is narrated, or speech takes it for granted, so that it may be cited for a fact.
    is_shown: bool

    # The chance that the sentence speaks of such a relative of the owner, whoever that is.
    role_chance: float = 1.0
    # Other evidence for this relative, besides the network's pointer.
    features: Features = field(default_factory=dict)

    @property
    def chance(self) -> float:
        return self.candidate.chance


def tie_readings(context: SceneContext, mark: Mark) -> Iterator[TieReading]:
    """One reading for each possible relative. Its chance is 0 if the network does not point at them."""
    anchor, attributed = context.tokens[mark.anchor], attribution(context, mark)
    word = (
        _AMBIGUOUS_KIN_WORDS.get(kin_word(anchor), kin_word(anchor)) if mark.change is ChangeKind.KIN else ""
    )
    role = role_of(word) if word else SPOUSE
    if role is None or not attributed.claimants or mark.chance < _LEAST_CHANCE:
        return
    is_addressed = bool(
        word and context.speech(anchor) and is_address(context.scene, anchor.index, anchor.index)
    )
    is_shown = attributed.is_narrated or is_addressed or _is_taken_for_granted(anchor, mark)
    for owner in _owners(context, mark):
        if not (name := context.name(owner, anchor)):
            continue
        role_chance = mark.chance * owner.chance * attributed.chance
        for relative, features in possible_relatives(
            context, mark, owner, gender_of(word), is_addressed=is_addressed
        ):
            gender = context.entity(relative).gender
            own = word if gender_of(word) or word.endswith("twin") else role.word(gender)
            # The whole book may confirm that Ann is a daughter, but not that she is this "eldest daughter".
            seniority = _seniority(anchor) if features.get("stated", 0) >= _LIKELY else ""
            statement = tie_statement(name, own, seniority, denied=mark.denied >= _LIKELY)
            candidate = FactCandidate(context, mark, relative, statement, attributed, [anchor], owner)
            candidate.chance, candidate.weight = role_chance * relative.chance, _WEIGHT
            yield TieReading(
                Tie(relative.entity, role, owner.entity), candidate, is_shown, role_chance, features
            )


def _is_taken_for_granted(noun: Token, mark: Mark) -> bool:
    """Whether the tie is presupposed ("My sister Ann is late"), and not asserted ("Ann is my sister")."""
    while noun.dep in ("appos", "conj"):
        noun = noun.head
    subject = noun.head.child("nsubj")
    is_introduction = subject is not None and subject.lower == "this"
    is_asserted = noun.dep in ("attr", "oprd") and not is_introduction
    return mark.change is ChangeKind.KIN and not is_asserted and mark.chance_of(*TAKEN_AS_TRUE) >= _LIKELY


def tie_statement(owner: str, word: str, seniority: str = "", *, denied: bool = False) -> Statement:
    former, value = word.startswith("ex-"), word.removeprefix("ex-")
    text = " ".join(filter(None, ("was" if former else "is", "not" * denied, f"{owner}'s", seniority, value)))
    return Statement(text, Category.KINSHIP, Attribute.KIN, value, denied, former)


def _owners(context: SceneContext, mark: Mark) -> list[Party]:
    """The people whose relative it is. For a bare "Dad", that is the speaker."""
    anchor = context.tokens[mark.anchor]
    if (owner := owner_of(anchor)) and is_kin_noun(owner):
        # The son of Ann's sister is not Ann's son, wherever the network points.
        return [party] if (party := context.party_at(owner, EntityType.CHARACTER)) else []
    is_bare = mark.change is ChangeKind.KIN and anchor.child("poss", "det", "prep") is None
    speaker = (
        context.speaker(anchor) if is_bare and (anchor.text.istitle() or context.speech(anchor)) else None
    )
    nobody = sum(chance for index, chance in mark.other if index == NO_WORD)
    pointed = context.party(mark.other, EntityType.CHARACTER)
    owners = context.with_conjuncts(pointed, mark.other, anchor) if pointed else []
    if speaker and (not owners or owners[0].entity == speaker.entity or nobody > owners[0].pointer_chance):
        pointer_chance = nobody + sum(
            owner.pointer_chance for owner in owners if owner.entity == speaker.entity
        )
        return [Party(speaker.entity, anchor, max(pointer_chance, _LIKELY), speaker.referent_chance)]
    return owners


def _seniority(noun: Token) -> str:
    return next(
        (child.lower for child in noun.children if child.lower in _SENIORITY and child.index < noun.index), ""
    )
