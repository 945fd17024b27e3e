"""What people do, who dies, and what happens to things."""

from collections.abc import Container, Iterator

from kg.model.details import Aspect, Cue, ReadDetail
from kg.model.vocabulary import EntityType
from kg.reading.details.grammar import (
    NOUNS,
    SUBJECTS,
    clause_cues,
    clause_head,
    is_verb,
    lemma,
    object_of,
    subject_of,
)
from kg.reading.details.scene import DetailScene
from kg.reading.discourse.words import PERSON_NOUNS
from kg.reading.encoder.marks import NO_WORD, Mark
from kg.reading.encoder.scheme import UNREAL, ChangeKind, StatementKind
from kg.reading.tokens import Token

_LEAST_CHANCE = 0.05
_LASTING = (StatementKind.ABILITY, StatementKind.TRAIT, StatementKind.PAST)
_OF_THINGS = (ChangeKind.DESTROYED, ChangeKind.LOST, ChangeKind.HOLDS, ChangeKind.AT)
# The reader marks a thing as lost when it is only put down, too.
_ENDS: dict[ChangeKind | None, float] = {ChangeKind.DESTROYED: 1.0, ChangeKind.LOST: 0.4}
_DENYING = frozenset({Cue.NEGATED, Cue.NEVER, Cue.CAN})


def acts(scene: DetailScene) -> Iterator[ReadDetail]:
    for verb in scene.tokens:
        if verb.pos != "VERB" or not is_verb(verb) or verb.lemma == "have":
            continue
        doer = scene.doer(verb) or _speaker_after(scene, verb)
        if doer is None:
            continue
        weight, cues = scene.weight(verb, *_LASTING), set()
        governor = clause_head(verb.head) if verb.dep == "xcomp" else verb
        if governor is not verb and Cue.NEGATED in (outer := clause_cues(governor)):
            # "Never learned to drive" and "did not know how to swim" deny the second verb.
            weight, cues = max(weight, scene.weight(governor, *_LASTING)), outer & _DENYING
            cues |= {Cue.CAN} if governor.lemma in ("learn", "know") else set()
        if _continues_perfect(verb):
            cues.add(Cue.PERFECT)
        noun = object_of(verb)
        target = noun if noun and noun.pos in NOUNS else None
        if noun and noun.dep == "dobj":
            cues.add(Cue.OBJECT)
        detail = scene.detail(Aspect.ACT, verb, noun=target, owner=doer, weight=weight, cues=cues)
        is_denial = Cue.NEGATED in detail.cues
        if (
            (weight >= _LEAST_CHANCE or Cue.CAN in detail.cues)
            if is_denial
            else Cue.UNREAL not in detail.cues
        ):
            yield detail


def _continues_perfect(verb: Token) -> bool:
    """In "had cut the ash and bound the handle" the parser takes the second verb for a simple past.

    A comma, as in "had finished, and walked out", starts a new clause.
    """
    if verb.dep != "conj" or verb.child(*SUBJECTS, "aux"):
        return False
    joiners = [child.text for child in verb.head.children if verb.head.index < child.index < verb.index]
    return "," not in joiners and (Cue.PERFECT in clause_cues(verb.head) or _continues_perfect(verb.head))


def _speaker_after(scene: DetailScene, verb: Token) -> Token | None:
    """In '"Go," said Oren' the parser may take the speaker for an object."""
    if verb.index < 2 or not any(map(scene.is_spoken, scene.tokens[verb.index - 2 : verb.index])):
        return None
    after = scene.tokens[verb.index + 1 : verb.index + 2]
    return after[0] if after and not scene.is_spoken(verb) and scene.is_person(after[0]) else None


def _real_chance(mark: Mark) -> float:
    return mark.chance * (1 - mark.chance_of(*UNREAL)) * (1 - mark.denied)


def deaths(scene: DetailScene) -> Iterator[ReadDetail]:
    for mark in scene.scene.marks.statements:
        if mark.change is not ChangeKind.DEAD or mark.chance < _LEAST_CHANCE or mark.subject[0][0] == NO_WORD:
            continue
        word, dead = scene.tokens[mark.anchor], scene.tokens[mark.subject[0][0]]
        weight = _real_chance(mark)
        cues = [Cue.ASSERTED] * is_verb(word)
        if owner := scene.person(dead):
            yield scene.detail(Aspect.DEATH, word, owner=owner, weight=weight, cues=cues)
        if dead.pos == "NOUN" and scene.owner(dead):
            yield scene.detail(Aspect.DEATH, word, noun=dead, weight=weight, cues=cues)


def endings(scene: DetailScene) -> Iterator[ReadDetail]:
    """Whatever the trained reader sees happen to a thing. The check asks whether that is the end of it."""
    best: dict[tuple[Token, Token], tuple[float, Token, bool]] = {}
    for mark in scene.scene.marks.statements:
        verb = scene.tokens[mark.anchor]
        if mark.chance < _LEAST_CHANCE or not is_verb(verb) or verb.lemma in ("be", "have"):
            continue
        if mark.change in _OF_THINGS and mark.subject[0][0] != NO_WORD:
            target: Token | None = scene.tokens[mark.subject[0][0]]
        elif mark.change is None:
            target = verb.child("dobj", "nsubjpass") or subject_of(verb)
        else:
            continue
        weight = _real_chance(mark) * _ENDS.get(mark.change, 0)
        for noun, is_guess in scene.things(target):
            is_thing = scene.type_of(noun) is not EntityType.CHARACTER and lemma(noun) not in PERSON_NOUNS
            is_likely = weight >= _LEAST_CHANCE or scene.item_chance(noun) >= _LEAST_CHANCE
            if target and is_thing and is_likely and weight >= best.get((verb, noun), (0.0,))[0]:
                best[verb, noun] = weight, target, is_guess
    for (verb, noun), (weight, target, is_guess) in best.items():
        pronoun = target if target.tag == "PRP" else None
        cues = [Cue.GUESSED] * is_guess
        detail = scene.detail(Aspect.ENDING, verb, noun=noun, pronoun=pronoun, weight=weight, cues=cues)
        if detail.cues.isdisjoint((Cue.UNREAL, Cue.NEGATED)):
            yield detail


def uses(scene: DetailScene, nouns: Container[str]) -> Iterator[ReadDetail]:
    """Each use of one of the nouns, or of a word for an object that has an entry."""
    for noun in scene.tokens:
        if noun.pos not in NOUNS or noun.dep == "compound":
            continue
        if lemma(noun) in nouns or scene.type_of(noun) is EntityType.ITEM:
            yield scene.detail(Aspect.USE, noun, noun=noun, weight=scene.item_chance(noun))
