"""Decide who dies, from all that the book says and shows of each character."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kg.model.reading import MentionKind, SpeechKind
from kg.model.vocabulary import Attribute
from kg.reading.book import Book
from kg.reading.claims.attribution import NARRATED
from kg.reading.claims.candidates import FactCandidate
from kg.reading.encoder.linear import Features, LinearModel, log
from kg.reading.encoder.scheme import ChangeKind, Stance

_MIN_DEATH_CHANCE = 0.6
# A reading this likely is kept even if its subject speaks again, as a ghost or by the author's mistake.
_CERTAIN = 0.87
# Weak readings support a death, but it needs one clear sentence to cite.
_MIN_CHANCE_TO_CITE, _MIN_CHANCE_TO_COUNT = 0.6, 0.1
# A few lines may be last words, or be given to the wrong speaker.
_STRAY_LINES, _STRAY_SHARE = 3, 0.08
_SURE_OF_SPEAKER = 0.9
_MOST_CITATIONS = 5
# The network's own chance that a death needs if it is an unnamed relative's, or may be a figure of speech.
_STRONG = 0.85
_MIN_FIGURATIVE_CHANCE, _LIKELY = 0.2, 0.5
_TIME_CONJUNCTIONS = ("since", "after", "before", "when")

Position = tuple[int, int]


@dataclass(frozen=True, slots=True)
class DeathEvidence:
    """The citable readings of one character's death, after which they hardly speak, and their features."""

    entity: str
    readings: list[FactCandidate]
    features: Features


def is_death(candidate: FactCandidate) -> bool:
    said = candidate.statement
    return (said.attribute, said.value, said.negated) == (Attribute.LIFE, "dead", False)


def without_weak_deaths(candidates: list[FactCandidate]) -> list[FactCandidate]:
    """Drop each doubtful death, with its killer and the text's own wording of it."""
    weak = {(one.subject.entity, one.anchor) for one in candidates if _is_weak_death(one)}
    return [
        one
        for one in candidates
        if one.mark.change not in (None, ChangeKind.DEAD)
        or weak.isdisjoint((one.subject.entity, word) for word in one.words)
    ]


def _is_weak_death(candidate: FactCandidate) -> bool:
    """Nothing later in the book can refute an unnamed relative's death, so its one reading must be strong."""
    mark = candidate.mark
    if mark.change is not ChangeKind.DEAD or candidate.statement.negated:
        return False
    if mark.chance * candidate.attribution.chance >= _STRONG:
        return False
    return bool(candidate.features.get("of a relative")) or _may_be_figurative(candidate)


def _may_be_figurative(death: FactCandidate) -> bool:
    """Whether it may be a metaphor. Verbs are excepted, since the network doubts even "Oren died"."""
    if death.anchor.pos != "VERB" and death.mark.chance_of(Stance.FIGURATIVE) >= _MIN_FIGURATIVE_CHANCE:
        return True
    return any(
        min(mark.chance, mark.chance_of(Stance.FIGURATIVE)) >= _LIKELY
        and death.context.tokens[mark.anchor].sentence is death.anchor.sentence
        for mark in death.context.scene.marks.statements
    )


def narrated_deaths(book: Book, deaths: list[FactCandidate]) -> Iterator[FactCandidate]:
    """The readings to keep as facts. What characters assert of a death supports them, but is never one."""
    cited = set()
    for evidence in death_evidence(book, deaths):
        if LinearModel.DEATH.chance(evidence.features) >= _MIN_DEATH_CHANCE:
            clear = [one for one in evidence.readings if one.chance >= _MIN_CHANCE_TO_CITE]
            cited.update(clear[:_MOST_CITATIONS])
    kept = (one for one in deaths if one in cited or _is_certain(one))
    return (one if one.attribution.is_narrated else replace(one, attribution=NARRATED) for one in kept)


def _is_shown(death: FactCandidate) -> bool:
    """Narrated, or taken for granted in speech: "at Tom's funeral", "since Tom died", "my late wife"."""
    word = death.anchor
    clause = word.head if word.dep == "acomp" else word
    is_dated = clause.dep in ("advcl", "relcl", "pcomp") and any(
        c.lower in _TIME_CONJUNCTIONS for c in clause.children
    )
    is_known_of = (word.dep == "pobj" and word.child("poss")) or (
        word.dep == "amod" and word.head.dep != "attr"
    )
    is_granted = bool(is_known_of) or (is_dated and clause.tag in ("VBD", "VBN"))
    return death.attribution.is_narrated or (is_granted and death.attribution.stance is Stance.PLAIN)


def _is_certain(death: FactCandidate) -> bool:
    is_stated = death.context.is_name(death.subject.token) and death.anchor.dep not in ("amod", "pobj")
    return death.attribution.is_narrated and is_stated and death.chance >= _CERTAIN


def death_evidence(book: Book, deaths: Iterable[FactCandidate]) -> Iterator[DeathEvidence]:
    lines, actions = _signs_of_life(book)
    by_person: dict[str, list[FactCandidate]] = defaultdict(list)
    for death in deaths:
        by_person[death.subject.entity].append(death)
    for who, readings in by_person.items():
        stray = max(_STRAY_LINES, _STRAY_SHARE * len(lines[who]))
        final = [one for one in readings if _after(lines[who], one) <= stray]
        if narrated := [one for one in final if _is_shown(one) and one.chance >= _MIN_CHANCE_TO_COUNT]:
            yield DeathEvidence(
                who, narrated, _features(narrated, final, lines[who], actions[who], len(book.scenes))
            )


def _features(
    narrated: list[FactCandidate],
    final: list[FactCandidate],
    lines: list[Position],
    actions: list[Position],
    scenes: int,
) -> Features:
    best = max(narrated, key=lambda one: one.chance)
    said = [one.chance for one in final if not _is_shown(one)]
    named = [one.chance for one in final if one.context.is_name(one.subject.token)]
    return {
        "log best": log(best.chance),
        "best": best.chance,
        "best narrated": max((one.chance for one in narrated if one.attribution.is_narrated), default=0),
        "others narrated": math.log1p(sum(one.chance for one in narrated) - best.chance),
        "best said": max(said, default=0),
        "all said": math.log1p(sum(said)),
        "best by name": max(named, default=0),
        "lines after": math.log1p(_after(lines, best)),
        "deeds after": math.log1p(_after(actions, best)),
        "share of deeds after": _after(actions, best) / (len(actions) + 1),
        "lines": math.log1p(len(lines)),
        "deeds": math.log1p(len(actions)),
        "never speaks": not lines,
        "in the last scenes": best.position[0] >= 0.9 * (scenes - 1),
        "log scenes": math.log(scenes),
    }


def _after(positions: list[Position], death: FactCandidate) -> int:
    return len(positions) - bisect_right(positions, (death.position[0], death.anchor.sentence.end))


def _signs_of_life(book: Book) -> tuple[dict[str, list[Position]], dict[str, list[Position]]]:
    """Where each character surely speaks, and where the narration has them act by name."""
    lines, actions = defaultdict(list), defaultdict(list)
    for scene in (scene for scene in book.scenes if not scene.found.flashback):
        for speech, chance in zip(scene.found.speech, scene.speaker_chances, strict=True):
            if speech.speaker and speech.kind is SpeechKind.SPOKEN and chance >= _SURE_OF_SPEAKER:
                lines[speech.speaker].append((scene.index, speech.start))
        for index in sorted(index for index, one in scene.mention_at.items() if one.kind is MentionKind.NAME):
            token = scene.parsed.tokens[index]
            acts = token.dep == "nsubj" and token.head.pos == "VERB" and token.head.tag in ("VBD", "VBZ")
            if acts and index not in scene.speech_at:
                actions[scene.mention_at[index].entity].append((scene.index, token.start))
    return lines, actions
