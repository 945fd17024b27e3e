"""Attribute a marked statement to the narration, a speaker or a believer, from the network's stance."""

from dataclasses import dataclass

from kg.model.reading import SpeechKind, Voice
from kg.model.vocabulary import EntityType, Learned
from kg.reading.claims.context import SceneContext
from kg.reading.encoder.linear import Features, LinearModel
from kg.reading.encoder.marks import Choices, Mark
from kg.reading.encoder.scheme import STANCES, TAKEN_AS_TRUE, UNREAL, Stance
from kg.reading.tokens import Token

# How firmly a belief is held.
_SURE, _FAIRLY_SURE, _UNSURE = 0.9, 0.75, 0.5
_LIKELY = 0.5


@dataclass(frozen=True, slots=True)
class Claimant:
    """One source of a statement: the narration, a speaker or a believer. The fields are `ReadClaim`'s."""

    voice: Voice = Voice.NARRATED
    by: str | None = None
    learned: Learned = Learned.UNKNOWN
    source: str | None = None
    # For a belief or a rumour: how firmly it is held.
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Attribution:
    """A statement's stance, and everyone who asserts or believes it."""

    stance: Stance
    # The chance that the stance is right.
    chance: float
    # Empty if nobody asserts or believes it.
    claimants: tuple[Claimant, ...]

    @property
    def is_narrated(self) -> bool:
        return any(claimant.voice is Voice.NARRATED for claimant in self.claimants)


NARRATED = Attribution(Stance.PLAIN, 1.0, (Claimant(),))


def attribution(context: SceneContext, mark: Mark) -> Attribution:
    chances = dict(zip(STANCES, mark.stances, strict=True))
    stance = max(chances, key=chances.__getitem__)
    chance = mark.chance_of(*TAKEN_AS_TRUE) if stance in TAKEN_AS_TRUE else chances[stance]
    if stance in UNREAL:
        return Attribution(stance, chance, ())
    holder, source = _person(context, mark.holder), _person(context, mark.source)
    anchor = context.tokens[mark.anchor]
    if stance in (Stance.BELIEVED, Stance.SUSPECTED) and _is_under_a_denial(anchor) and mark.denied < _LIKELY:
        return Attribution(stance, chance, ())
    if stance in (Stance.BELIEVED, Stance.SUSPECTED):
        stance = (
            Stance.SUSPECTED
            if LinearModel.DOUBT.chance(doubt_features(anchor)) >= _LIKELY
            else Stance.BELIEVED
        )
    if speech := context.speech(anchor):
        speaker = context.speaker(anchor)
        by = speaker.entity if speaker else None
        is_thought = speech.kind is SpeechKind.THOUGHT
        return Attribution(stance, chance, _in_speech(stance, by, holder, source, is_thought=is_thought))
    # "Known" may be the likeliest single stance and still have a chance below one half.
    is_open = stance is Stance.KNOWN and chance < _LIKELY
    return Attribution(stance, chance, _in_narration(Stance.BELIEVED if is_open else stance, holder, source))


def doubt_features(word: Token) -> Features:
    """The words above a belief in the parse. The network alone hardly tells suspicion from conviction."""
    features: Features = {}
    while word.head is not word:
        word = word.head
        features |= {f"under {one.lemma.lower()}": 1 for one in (word, word.child("acomp", "advmod")) if one}
    return features


def _is_under_a_denial(word: Token) -> bool:
    """Whether it is in the clause of a negated verb, as "dead" is in "did not believe that he was dead"."""
    while word.head is not word:
        if word.dep == "ccomp" and word.head.child("neg"):
            return True
        word = word.head
    return False


def _person(context: SceneContext, choices: Choices) -> str | None:
    party = context.party(choices, EntityType.CHARACTER)
    return party.entity if party and party.chance >= _LIKELY else None


def _in_narration(stance: Stance, holder: str | None, source: str | None) -> tuple[Claimant, ...]:
    if stance is Stance.PLAIN:
        return (Claimant(),)
    if stance is Stance.RUMOUR:
        return (Claimant(Voice.SAID, None, Learned.RUMOUR, None, _UNSURE),)
    found = {
        Stance.KNOWN: [Claimant()],
        Stance.REPORTED: [Claimant(Voice.SAID, source)] * bool(source or not holder),
    }
    beliefs = [_belief(stance, holder, source)] if holder and holder != source else []
    return (*found.get(stance, ()), *beliefs)


def _belief(stance: Stance, holder: str, source: str | None) -> Claimant:
    if stance is Stance.SUSPECTED:
        return Claimant(Voice.BELIEVED, holder, Learned.INFERRED, None, _UNSURE)
    learned = Learned.TOLD if source or stance is Stance.REPORTED else Learned.UNKNOWN
    return Claimant(
        Voice.BELIEVED, holder, learned, source, _SURE if stance is Stance.KNOWN else _FAIRLY_SURE
    )


def _in_speech(
    stance: Stance, speaker: str | None, holder: str | None, source: str | None, *, is_thought: bool
) -> tuple[Claimant, ...]:
    """A speaker is a claimant of their own views and of what they pass on, not of what others think."""
    if stance in (Stance.BELIEVED, Stance.SUSPECTED) or is_thought:
        is_own = speaker and (is_thought or holder == speaker)
        return (_belief(stance, speaker, None),) if speaker and is_own else ()
    if stance is Stance.RUMOUR:
        return (Claimant(Voice.SAID, speaker, Learned.RUMOUR, None, _UNSURE),)
    if stance is Stance.REPORTED and source != speaker:
        return (Claimant(Voice.SAID, speaker, Learned.TOLD, source, _FAIRLY_SURE),)
    return (Claimant(Voice.SAID, speaker),)
