"""Who vouches for a marked statement, given the network's verdict on whether it is real."""

from dataclasses import dataclass

from kg.model.reading import SpeechKind, Voice
from kg.model.vocabulary import EntityType, Learned
from kg.reading.claims.context import SceneContext
from kg.reading.encoder.linear import Features, Linear
from kg.reading.encoder.marks import Choices, Mark
from kg.reading.encoder.scheme import STANCES, TAKEN_AS_TRUE, UNREAL, Stance
from kg.reading.tokens import Token

# How firmly a belief is held.
_SURE, _FAIRLY_SURE, _UNSURE = 0.9, 0.75, 0.5
_LIKELY = 0.5


@dataclass(frozen=True, slots=True)
class Witness:
    """One who vouches for a statement. The fields are those of `Claim`."""

    voice: Voice = Voice.NARRATED
    by: str | None = None
    learned: Learned = Learned.UNKNOWN
    source: str | None = None
    # For a belief or a rumour: how firmly it is held.
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Vouching:
    stance: Stance
    # The chance that the stance is right.
    chance: float
    # Empty if nobody vouches for it.
    witnesses: tuple[Witness, ...]

    @property
    def is_narrated(self) -> bool:
        return any(witness.voice is Voice.NARRATED for witness in self.witnesses)


NARRATED = Vouching(Stance.PLAIN, 1.0, (Witness(),))


def vouching(context: SceneContext, mark: Mark) -> Vouching:
    chances = dict(zip(STANCES, mark.stances, strict=True))
    stance = max(chances, key=chances.__getitem__)
    chance = mark.chance_of(*TAKEN_AS_TRUE) if stance in TAKEN_AS_TRUE else chances[stance]
    if stance in UNREAL:
        return Vouching(stance, chance, ())
    holder, source = _person(context, mark.holder), _person(context, mark.source)
    anchor = context.tokens[mark.anchor]
    if stance in (Stance.BELIEVED, Stance.SUSPECTED) and _is_under_a_denial(anchor) and mark.denied < _LIKELY:
        return Vouching(stance, chance, ())
    if stance in (Stance.BELIEVED, Stance.SUSPECTED):
        stance = (
            Stance.SUSPECTED if Linear.DOUBT.chance(doubt_features(anchor)) >= _LIKELY else Stance.BELIEVED
        )
    if speech := context.speech(anchor):
        speaker = context.speaker(anchor)
        by = speaker.entity if speaker else None
        is_thought = speech.kind is SpeechKind.THOUGHT
        return Vouching(stance, chance, _in_speech(stance, by, holder, source, is_thought=is_thought))
    # "Known" may be the likeliest stance while the stances that leave it open are likelier together.
    is_open = stance is Stance.KNOWN and chance < _LIKELY
    return Vouching(stance, chance, _in_narration(Stance.BELIEVED if is_open else stance, holder, source))


def doubt_features(word: Token) -> Features:
    """The words that a belief hangs under. The network itself hardly tells a suspicion from a conviction."""
    features: Features = {}
    while word.head is not word:
        word = word.head
        features |= {f"under {one.lemma.lower()}": 1 for one in (word, word.child("acomp", "advmod")) if one}
    return features


def _is_under_a_denial(word: Token) -> bool:
    """As the death is in "did not believe that he was dead"."""
    while word.head is not word:
        if word.dep == "ccomp" and word.head.child("neg"):
            return True
        word = word.head
    return False


def _person(context: SceneContext, choices: Choices) -> str | None:
    party = context.party(choices, EntityType.CHARACTER)
    return party.entity if party and party.chance >= _LIKELY else None


def _in_narration(stance: Stance, holder: str | None, source: str | None) -> tuple[Witness, ...]:
    if stance is Stance.PLAIN:
        return (Witness(),)
    if stance is Stance.RUMOUR:
        return (Witness(Voice.SAID, None, Learned.RUMOUR, None, _UNSURE),)
    found = {
        Stance.KNOWN: [Witness()],
        Stance.REPORTED: [Witness(Voice.SAID, source)] * bool(source or not holder),
    }
    beliefs = [_belief(stance, holder, source)] if holder and holder != source else []
    return (*found.get(stance, ()), *beliefs)


def _belief(stance: Stance, holder: str, source: str | None) -> Witness:
    if stance is Stance.SUSPECTED:
        return Witness(Voice.BELIEVED, holder, Learned.INFERRED, None, _UNSURE)
    learned = Learned.TOLD if source or stance is Stance.REPORTED else Learned.UNKNOWN
    return Witness(Voice.BELIEVED, holder, learned, source, _SURE if stance is Stance.KNOWN else _FAIRLY_SURE)


def _in_speech(
    stance: Stance, speaker: str | None, holder: str | None, source: str | None, *, is_thought: bool
) -> tuple[Witness, ...]:
    """A speaker vouches for their own views and for what they pass on, not for what others think."""
    if stance in (Stance.BELIEVED, Stance.SUSPECTED) or is_thought:
        is_own = speaker and (is_thought or holder == speaker)
        return (_belief(stance, speaker, None),) if speaker and is_own else ()
    if stance is Stance.RUMOUR:
        return (Witness(Voice.SAID, speaker, Learned.RUMOUR, None, _UNSURE),)
    if stance is Stance.REPORTED and source != speaker:
        return (Witness(Voice.SAID, speaker, Learned.TOLD, source, _FAIRLY_SURE),)
    return (Witness(Voice.SAID, speaker),)
